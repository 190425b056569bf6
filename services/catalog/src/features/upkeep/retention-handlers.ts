import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { RetentionService, RetentionSource, type SetRetentionRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { findSchema, mayRead, oversees, seesSchema } from "../../core/governance/access.ts";
import { dottedName, targetKey } from "../../core/governance/names.ts";
import type { SchemaRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { placeIn, tableNotFound } from "../../core/guard/resolve.ts";
import { managedSchema } from "../../core/management/managed.ts";
import type { ActionHandlers } from "../../core/service/actions.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import {
  type Catalog,
  type Definition,
  type Feature,
  inProject,
  type ProjectCaller,
  requireVersion,
  serve,
  versionOf,
} from "../../core/service/index.ts";
import { type RetentionSettings, readRetentionSettings, retentionOf } from "./retention.ts";

const maxDays = 36_500;
const sources = { default: RetentionSource.DEFAULT, schema: RetentionSource.SCHEMA, table: RetentionSource.TABLE };

export const setRetention = projectCommand(
  ({ schema: schemaName, table: given, days }: Fields<SetRetentionRequest>) => {
    const table = foldName(given);
    const target = foldName(schemaName) + (table && `.${table}`);
    return { action: "lakehouse.retention.set", target, details: { days: days ?? null } };
  },
  async (changing, request) => {
    const { schema: schemaName, table: given, days } = request;
    const table = foldName(given);
    const { catalog, context, transaction } = changing;
    const schema = managedSchema(changing, schemaName, "owner or administrator");
    if (days !== undefined && (days < 0 || days > maxDays))
      throw new LakehouseError("INVALID_REQUEST", "A retention is from 0 to 36,500 days.");
    const before = await readRetentionSettings(transaction, context.project.name);
    if (table) requireTable(changing, before, schema, table);
    requireVersion(catalog, request, definitionOf(before, schema, table));
    await transaction.query(
      `INSERT INTO catalog.retentions VALUES ($1, $2, $3, $4) ON CONFLICT (schema_id, table_name)
           DO UPDATE SET days = $3, former_days = $4, changed_at = now() WHERE retentions.days IS DISTINCT FROM $3`,
      [schema.id, table, days, retentionOf(context.project, before, schema, table).daysInForce],
    );
    const after = await readRetentionSettings(transaction, context.project.name);
    return { retention: message(catalog, context, after, schema, table) };
  },
);

export const retentionActions: ActionHandlers = {
  async setRetention(change, request) {
    await setRetention(change, { ...request, ifVersion: "" });
  },
};

export const retentionDefinition: Feature["definitionOf"] = async ({ database }, { context }, { schema, name }) => {
  const days = (await readRetentionSettings(database, context.project.name)).get(targetKey(schema, name))?.days;
  return { clauses: typeof days === "number" ? [`SET RETENTION ${days} DAYS`] : [] };
};

export const retentionApi = serve(RetentionService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { setRetention }),

  async listRetentions(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { context, caller } = asking;
    const settings = await readRetentionSettings(catalog.database, context.project.name);
    const sees = (schema: SchemaRules): boolean => oversees(caller) || seesSchema(caller, schema);
    const schemas =
      request.schema || request.table
        ? [findSchema(context.project, request.schema, sees)]
        : [...context.project.schemas.values()].filter(sees);
    const rows = schemas.flatMap((schema) => {
      if (request.table)
        return message(catalog, context, settings, schema, requireTable(asking, settings, schema, request.table));
      const prefix = targetKey(schema, "");
      const own = [...settings.keys()]
        .flatMap((key) => (key.startsWith(prefix) && key.slice(prefix.length)) || [])
        .filter((table) => oversees(caller) || mayRead(caller, schema, table))
        .map((table) => message(catalog, context, settings, schema, table));
      const differs = own.filter(({ source, graceEndTime }) => source === sources.table || graceEndTime);
      return [message(catalog, context, settings, schema, ""), ...differs];
    });
    const { items, nextPageToken } = pageByKey(request, rows, ({ schema, table }) => `${schema} ${table}`);
    return { retentions: items, nextPageToken };
  },
}));

/** Also accepts a name that has a retention setting but no table at present. */
function requireTable(
  { context, caller }: ProjectCaller,
  settings: RetentionSettings,
  schema: SchemaRules,
  given: string,
) {
  const { name, relation } = placeIn(context, schema, given);
  const known = relation || settings.has(targetKey(schema, name));
  if (!known || !(oversees(caller) || mayRead(caller, schema, name)))
    throw tableNotFound(context, caller, [schema.name, given]);
  if (relation?.kind === "view")
    throw new LakehouseError("INVALID_REQUEST", `"${schema.name}.${name}" is a view, and has no history of its own.`);
  return name;
}

function definitionOf(settings: RetentionSettings, schema: SchemaRules, table: string): Definition {
  const value = settings.get(targetKey(schema, table))?.days ?? undefined;
  return { name: `the retention of "${dottedName(schema.name, table)}"`, value };
}

function message(
  catalog: Catalog,
  { project }: ProjectContext,
  settings: RetentionSettings,
  schema: SchemaRules,
  table: string,
) {
  const { days, source, daysInForce, graceEnd } = retentionOf(project, settings, schema, table);
  const graceEndTime = graceEnd && timestampFromDate(graceEnd);
  return {
    schema: schema.name,
    table,
    days,
    source: sources[source],
    daysInForce,
    graceEndTime,
    version: versionOf(catalog, definitionOf(settings, schema, table)),
  };
}
