/** Finds the other tables that may hold an erased table's rows: those written by a statement that read it, and so on. */
import { metadataSchema, storedTables } from "@lakehouse/ducklake";
import type { ProjectContext } from "../../core/guard/context.ts";
import { type Place, placeIn } from "../../core/guard/resolve.ts";
import type { Catalog } from "../../core/service/index.ts";
import type { Past } from "./past.ts";

/** Rows went from one table to another. Both are named as `schema.table`. */
export interface Flow {
  from: string;
  to: string;
  first: Date;
  last: Date;
}

/** Follows flows by name, so it can over-report. A source's name counts only while the erased table had it. */
export function reachedBy(flows: Flow[], sources: Past["fullNames"]): Set<string> {
  const direct = flows.filter(({ from, first, last }) =>
    sources.some(({ name, start, end }) => name === from && +first < end && +last >= start),
  );
  const onward = Map.groupBy(flows, ({ from }) => from);
  const reached = new Set(direct.map(({ to }) => to));
  for (const name of reached) for (const { to } of onward.get(name) ?? []) reached.add(to);
  return reached;
}

/** Includes dropped tables that still have data files. */
export async function copiesOf(
  { database, ledger }: Catalog,
  context: ProjectContext,
  erased: Past[],
): Promise<Place[]> {
  const project = context.project.name;
  const flows = await database.query<Flow>(
    `SELECT source AS "from", target AS "to", first_time AS first, last_time AS last FROM catalog.row_flows WHERE project = $1
     UNION ALL SELECT * FROM (
       SELECT lag(name || '.' || table_name) OVER life AS "from", name || '.' || table_name, lag(time) OVER life, time
       FROM catalog.table_versions JOIN catalog.schemas ON id = schema_id
       WHERE project = $1 AND operation IN ('create', 'replace', 'rename')
       WINDOW life AS (PARTITION BY table_id ORDER BY snapshot_id)
     ) renames WHERE "from" IS NOT NULL`,
    [project],
  );
  const renamedSchemas = await database.query<{ former: string; name: string }>(
    `SELECT DISTINCT fact ->> 'name' AS former, name FROM catalog.history JOIN catalog.schemas s ON to_jsonb(s.id) = fact -> 'id'
     WHERE source = 'schemas' AND project = $1 AND fact ->> 'name' <> name`,
    [project],
  );
  const moves = flows.flatMap((flow) =>
    renamedSchemas
      .filter(({ former }) => flow.to.startsWith(`${former}.`))
      .map(({ former, name }) => ({ ...flow, to: name + flow.to.slice(former.length) })),
  );
  const sources = erased.flatMap(({ fullNames }) => fullNames);
  const reached = reachedBy([...flows, ...moves], sources);
  if (reached.size === 0) return [];

  const filled = await ledger.query<{ id: number }>(
    `SELECT DISTINCT table_id AS id FROM ${metadataSchema(project)}.ducklake_data_file WHERE table_id <> ALL($1)`,
    [erased.flatMap(({ tableIds }) => tableIds)],
  );
  const filledIds = new Set(filled.map(({ id }) => id));
  const copies = new Map<string, Place>();
  for (const { id, schemaId, name } of await storedTables(ledger, project)) {
    const schema = context.project.schemas.values().find(({ lakeIds }) => lakeIds.includes(schemaId));
    const full = `${schema?.name}.${name}`;
    if (schema && filledIds.has(id) && reached.has(full)) copies.set(full, placeIn(context, schema, name));
  }
  return [...copies.keys()].sort().flatMap((name) => copies.get(name) ?? []);
}
