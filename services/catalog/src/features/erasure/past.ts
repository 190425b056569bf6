/** Finds every table that has had a given name, and every name that those tables have had. */
import type { Queryable } from "@lakehouse/database";
import { metadataSchema, snapshotById } from "@lakehouse/ducklake";
import type { ProjectContext } from "../../core/guard/context.ts";
import type { Place } from "../../core/guard/resolve.ts";
import type { Catalog } from "../../core/service/index.ts";
import { overlap, type Period } from "../audit/history.ts";

export type TimedName = Period & { name: string };

export interface Past {
  place: Place;
  /** The table with this name, and dropped tables that had it. Excludes a live table that was renamed away. */
  tableIds: number[];
  /** Without the schema. */
  names: TimedName[];
  /** As the audit trail has them: `schema.table`. */
  fullNames: TimedName[];
}

export async function pastOf({ database, ledger }: Catalog, context: ProjectContext, place: Place): Promise<Past> {
  const tableIds = (await namesakes(ledger, context, place)).filter(
    (id) => id === place.relation?.id || !context.shape.byId.has(id),
  );
  const former = await database.query<{ name: string; until: Date }>(
    `SELECT table_name AS name, max(until) AS until FROM (
       SELECT table_name, lead(time) OVER (PARTITION BY table_id ORDER BY snapshot_id) AS until FROM catalog.table_versions
       WHERE schema_id = $1 AND table_id = ANY($2) AND operation IN ('create', 'replace', 'rename', 'drop')
     ) named WHERE until IS NOT NULL AND table_name <> $3 GROUP BY 1`,
    [place.schema.id, tableIds, place.name],
  );
  const names = [
    { name: place.name, start: 0, end: Infinity },
    ...former.map(({ name, until }) => ({ name, start: 0, end: until.getTime() + 1 })),
  ];
  const fullNames = (await schemaNames(database, context, place)).flatMap((schema) =>
    names.flatMap((table) =>
      overlap(schema, table).map((period) => ({ ...period, name: `${schema.name}.${table.name}` })),
    ),
  );
  return { place, tableIds, names, fullNames };
}

/** Ids of the tables that have had this name, also in a dropped schema of the same name: their files may remain. */
async function namesakes(ledger: Queryable, { project }: ProjectContext, { schema, name }: Place): Promise<number[]> {
  if (!(await snapshotById(ledger, project.name, 0))) return [];
  const context = metadataSchema(project.name);
  const liveIds = [...project.schemas.values()].flatMap(({ lakeIds }) => lakeIds);
  const rows = await ledger.query<{ id: number }>(
    `SELECT DISTINCT table_id AS id FROM ${context}.ducklake_table t JOIN ${context}.ducklake_schema s USING (schema_id)
     WHERE lower(table_name) = $1 AND t.begin_snapshot <= $5
       AND (schema_id = ANY($2) OR (lower(schema_name) = $3 AND schema_id <> ALL($4))) ORDER BY 1`,
    [name, schema.lakeIds, schema.name, liveIds, project.shapeId],
  );
  return rows.map(({ id }) => id);
}

/** Every name the schema has had. Each counts from when another existing schema last gave it up, or else from 0. */
async function schemaNames(database: Queryable, { project }: ProjectContext, { schema }: Place): Promise<TimedName[]> {
  const rows = await database.query<{ name: string; since: Date | null; until: Date | null }>(
    `SELECT fact ->> 'name' AS name, ended_at AS until, (
       SELECT max(other.ended_at) FROM catalog.history other JOIN catalog.schemas s ON s.id = (other.fact ->> 'id')::bigint
       WHERE other.source = 'schemas' AND s.project = $1 AND s.id <> $2 AND other.fact ->> 'name' = own.fact ->> 'name'
         AND other.ended_at <= own.started_at
     ) AS since FROM catalog.history own WHERE source = 'schemas' AND fact -> 'id' = to_jsonb($2::bigint)`,
    [project.name, schema.id],
  );
  return rows.map(({ name, since, until }) => ({
    name,
    start: since?.getTime() ?? 0,
    end: until?.getTime() ?? Infinity,
  }));
}

export function namesAt(names: TimedName[], time: Date): string[] {
  return names.filter(({ start, end }) => start <= +time && +time < end).map(({ name }) => name);
}
