/** Plans a crawl, and then the commit that makes a mount's views match what it found. */
import { isDeepStrictEqual } from "node:util";
import { toJson } from "@bufbuild/protobuf";
import type { MountWork } from "@lakehouse/proto/internal";
import { CsvOptionsSchema, type Dataset } from "@lakehouse/proto/v1";
import type { CsvOptions } from "@lakehouse/remotes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import { type Asker, definition, type WriteDecision } from "../../core/decide/decision.ts";
import {
  denied,
  findSchema,
  mayCreateSchema,
  owns,
  requireWritingToken,
  seesSchema,
} from "../../core/governance/access.ts";
import { validName } from "../../core/governance/names.ts";
import type { RemoteRules } from "../../core/governance/remotes.ts";
import { findRemote, mayUse, remoteOf, requireAnswering, validNamespace } from "../../core/governance/remotes.ts";
import { definitionOf, storedViewSql, type ViewDefinition } from "../../core/guard/view-definition.ts";
import { accessTo } from "../../core/planning/remote-access.ts";
import type { WorkKind } from "../../core/service/index.ts";

interface Mounting {
  remote: RemoteRules;
  namespace: string;
  schema: string;
}

export const mountWork: WorkKind<MountWork> = (work, _, catalog) => ({
  known: {
    action: work.found ? `lakehouse.mount.${work.remote ? "create" : "refresh"}` : "lakehouse.remote.crawl",
    sql: work.found ? "-- Mount what the crawl found" : "-- Crawl a remote",
    details: { remote: work.remote, namespace: work.namespace, schema: work.schema },
  },
  prepare: (_, facts) => ({
    async decide(asker) {
      const mounting = work.remote ? newMount(asker, work) : existingMount(asker, work.schema);
      const { remote, namespace, schema } = mounting;
      facts.details = remote.iceberg ? { catalog: remote.name, namespace, schema } : { remote: remote.name, schema };
      requireAnswering(remote);
      if (!work.found) {
        const csv = csvOptions(asker, schema, work.csv);
        const value = { remote: await accessTo(catalog, asker.context.governance, remote), namespace, csv };
        return { read: { case: "crawl", value }, warnings: [] };
      }
      if (remote.iceberg) facts.action = `lakehouse.iceberg.${work.remote ? "mount" : "refresh"}`;
      const { datasets } = work.found;
      const unknown = Object.keys(work.csv).find((name) => !datasets.some((each) => each.name === name && each.csv));
      if (unknown !== undefined) throw new LakehouseError("NOT_FOUND", `The remote has no CSV dataset "${unknown}".`);
      facts.details = { ...facts.details, tables: datasets.filter(({ problem }) => !problem).map(({ name }) => name) };
      return matchViews(asker, mounting, datasets);
    },
  }),
});

function newMount(asker: Asker, { remote: name, namespace, schema }: MountWork): Mounting {
  const remote = findRemote(asker.context.project, asker.caller, name);
  if (remote.iceberg ? schema && !namespace : namespace) {
    const problem = remote.iceberg ? "is an Iceberg catalog, so name a namespace" : "has no namespaces";
    throw new LakehouseError("INVALID_REQUEST", `The remote "${remote.name}" ${problem}.`);
  }
  return { remote, namespace: validNamespace(namespace), schema: schema && freeName(asker, schema) };
}

/** A grant on a remote lets the caller create a mount's schema, except under a layer's or personal schema's name. */
function freeName({ context, caller }: Asker, given: string): string {
  requireWritingToken(caller);
  const name = validName("schema", given);
  const kept =
    context.project.layout.layers.some((layer) => layer.name === name) ||
    context.governance.principals.values().some(({ personalSchema }) => personalSchema === name);
  if (context.shape.schemas.has(name) || (kept && !mayCreateSchema(caller, context.project)))
    throw new LakehouseError("ALREADY_EXISTS", `The name "${name}" is taken.`);
  return name;
}

function existingMount({ context, caller }: Asker, name: string): Mounting {
  requireWritingToken(caller);
  const schema = findSchema(context.project, name, (each) => seesSchema(caller, each));
  if (!schema.mount) throw new LakehouseError("FAILED_PRECONDITION", `The schema "${schema.name}" is not a mount.`);
  if (!owns(caller, schema)) throw denied(`Only the owner of the mount "${schema.name}" may refresh it.`);
  const remote = remoteOf(context.project, schema);
  if (!remote || !mayUse(caller, remote)) throw denied("The mount's remote was removed, or you have no grant on it.");
  return { remote, namespace: schema.mount.namespace, schema: schema.name };
}

/** The given CSV options, plus those stored in the views of the mount's other datasets. */
function csvOptions({ context }: Asker, schema: string, given: MountWork["csv"]): Record<string, CsvOptions> {
  const counts = Object.values(given).flatMap(({ skipRows = 0, skipAfterHeader = 0 }) => [skipRows, skipAfterHeader]);
  if (counts.some((count) => count < 0 || count > 100))
    throw new LakehouseError(
      "INVALID_REQUEST",
      "The options skipRows and skipAfterHeader take a count of at most 100.",
    );
  const kept = [...(context.shape.schemas.get(schema)?.relations ?? [])].flatMap(([name, relation]) => {
    const csv = relation.kind === "view" && definitionOf(relation)?.dataset?.csv;
    return csv ? [[name, csv]] : [];
  });
  return { ...Object.fromEntries(kept), ...given };
}

/** A dataset with a problem keeps its existing view, since the problem may be temporary. */
function matchViews(
  { context, caller }: Asker,
  { remote, namespace, schema }: Mounting,
  found: Dataset[],
): WriteDecision {
  const existing = context.shape.schemas.get(schema);
  const named = (...parts: string[]): string => quoteName(context.project.name, schema, ...parts);
  const decision: WriteDecision = { steps: [], targets: [{ schema, table: "" }], plainValues: true, warnings: [] };
  const apply = (table: string, sql: string): void => {
    decision.steps.push(definition(sql));
    decision.targets.push({ schema, table });
  };
  if (!existing) {
    decision.steps.push(definition(`CREATE SCHEMA ${named()}`));
    decision.intent = { ownerId: caller.id, mount: { remoteId: remote.id, namespace } };
  }
  for (const { name, origin, format, columns, problem, csv } of found) {
    if (problem) continue;
    const dataset = { origin, format, ...(csv && { csv: toJson(CsvOptionsSchema, csv) as CsvOptions }) };
    const view: ViewDefinition = {
      sql: "",
      searchPath: [],
      columnNames: [],
      reads: [],
      authorId: "",
      dataset,
      columns: columns.map((column) => ({ name: column.name, type: column.type })),
    };
    const old = existing?.relations.get(validName("table", name));
    if (old?.kind !== "view" || !isDeepStrictEqual(definitionOf(old), view))
      apply(name, `CREATE OR REPLACE VIEW ${named(name)} AS ${storedViewSql(view)}`);
  }
  for (const name of existing?.relations.keys() ?? []) {
    if (found.some((dataset) => dataset.name === name)) continue;
    apply(name, `DROP VIEW ${named(name)}`);
    decision.warnings?.push(`"${schema}.${name}" is gone from the remote, so its view was dropped.`);
  }
  return decision;
}
