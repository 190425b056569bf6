/** Sets and shows a project's layout, and its tables' checks. */

import { LayoutService, type SetChecksRequest, type SetLayoutRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Check, countFailures, describeCheck, foldName, quoteName } from "@lakehouse/sql";
import { validChecks } from "../../core/decide/checks.ts";
import { isValidPattern } from "../../core/decide/layers.ts";
import { denied, findProject, requireAdministrator } from "../../core/governance/access.ts";
import { readsWhole } from "../../core/governance/effective-policy.ts";
import { isRaw, type Layout, presets } from "../../core/governance/layout.ts";
import { validName } from "../../core/governance/names.ts";
import { managedSchema } from "../../core/management/managed.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import { type Definition, inProject, requireVersion, serve, signedIn, versionOf } from "../../core/service/index.ts";
import { readLineage } from "../../core/store/lineage.ts";
import { beginGrace } from "../upkeep/retention.ts";
import { lint } from "./lint.ts";

const invalid = (message: string) => new LakehouseError("INVALID_REQUEST", message);

const layoutDefinition = (layout: Layout): Definition => ({ name: "the project's layout", value: layout });

function checksDefinition(table: string, checks: Check[] = []): Definition {
  return { name: `the list of checks on "${table}"`, value: checks.length > 0 ? checks : undefined };
}

function validLayout(given: Layout | undefined): Layout {
  if (!given) throw invalid("Give a layout.");
  const layers = given.layers.map(({ name, raw, pattern }) => ({ name: validName("schema", name), raw, pattern }));
  if (new Set(layers.map(({ name }) => name)).size < layers.length) throw invalid("Two layers have the same name.");
  if (!layers.every(({ pattern }) => isValidPattern(pattern)))
    throw invalid("A pattern is a name with up to four placeholders, such as stg_<source>__<entity>.");
  const environment = given.environment || "dev";
  if (!/^[a-z][a-z0-9_]{0,31}$/.test(environment)) throw invalid("The environment is a short lower-case name.");
  return { layers, uniqueNames: given.uniqueNames, environment };
}

export const setLayout = projectCommand(
  () => ({ action: "lakehouse.layout.set" }),
  async (changing, request: Fields<SetLayoutRequest>) => {
    const { catalog, context, caller, transaction, act } = changing;
    requireAdministrator(caller);
    requireVersion(catalog, request, layoutDefinition(context.project.layout));
    const layout = validLayout(request.layout);
    Object.assign(act, { target: context.project.name, details: layout });
    await transaction.query("UPDATE catalog.projects SET layout = $2 WHERE name = $1", [context.project.name, layout]);
    for (const schema of context.project.schemas.values()) {
      const staysRaw = layout.layers.some(({ name, raw }) => raw && name === schema.name);
      if (isRaw(context.project, schema.name) && !staysRaw) await beginGrace(transaction, context.project, schema);
    }
    return { layout, version: versionOf(catalog, layoutDefinition(layout)) };
  },
);

export const setChecks = projectCommand(
  ({ schema, table }: Fields<SetChecksRequest>) => ({
    action: "lakehouse.checks.set",
    target: foldName(`${schema}.${table}`),
  }),
  async (changing, request) => {
    const { catalog, context, transaction } = changing;
    const schema = managedSchema(changing, request.schema, "owner");
    const name = `${schema.name}.${foldName(request.table)}`;
    requireVersion(catalog, request, checksDefinition(name, context.project.checks.get(name)));
    const checks = await validChecks(context, request.checks);
    if (checks.length > 0 && isRaw(context.project, schema.name))
      throw new LakehouseError("FAILED_PRECONDITION", "A raw table's checks belong to its sources.");
    // Whether someone else's write passes a check would tell this owner of the rows and values that are hidden.
    if (checks.length > 0 && !readsWhole(changing.caller, context.project, schema, foldName(request.table)))
      throw denied(`An inherited policy restricts you on "${name}", so you may not set its checks.`);
    const table = [schema.id, validName("table", request.table)];
    changing.act.details = { checks };
    await transaction.query("DELETE FROM catalog.table_checks WHERE (schema_id, table_name) = ($1, $2)", table);
    const insert = "INSERT INTO catalog.table_checks VALUES ($1, $2, $3)";
    if (checks.length > 0) await transaction.query(insert, [...table, JSON.stringify(checks)]);
    return { version: versionOf(catalog, checksDefinition(name, checks)) };
  },
);

export const layoutApi = serve(LayoutService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { setLayout, setChecks }),

  async getLayout({ project }, call) {
    const { governance, caller } = await signedIn(catalog, call);
    const { layout } = findProject(governance, caller, project);
    return { layout, presets, version: versionOf(catalog, layoutDefinition(layout)) };
  },

  async listChecks(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const visible = [...context.project.checks].flatMap(([name, checks]) => {
      const [schema = "", table = ""] = name.split(".");
      const rules = context.project.schemas.get(schema);
      return rules && readsWhole(caller, context.project, rules, table) ? [{ schema, table, checks }] : [];
    });
    const { items, nextPageToken } = pageByKey(request, visible, ({ schema, table }) => `${schema}.${table}`);
    const tables = items.map((item) => ({
      ...item,
      version: versionOf(catalog, checksDefinition(`${item.schema}.${item.table}`, item.checks)),
      queries: item.checks.map((check) => ({
        description: describeCheck(check),
        sql: countFailures(check, quoteName(item.schema, item.table)),
        warn: check.warn,
      })),
    }));
    return { tables, nextPageToken };
  },

  async lintProject(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const remarks = lint(context, caller, await readLineage(catalog.database, context.project.name));
    const { items, nextPageToken } = pageByKey(request, remarks, (each) => `${each.table} ${each.column} ${each.rule}`);
    return { remarks: items, nextPageToken };
  },
}));
