/** Removes the records that no table's history needs any more. */
import { type Database, escapeIdentifier, type Queryable } from "@lakehouse/database";
import { metadataSchema, metadataSchemaName } from "./ledger.ts";
import { inHistoryTurn, listPins } from "./pins.ts";
import { latestTables } from "./stored-tables.ts";

const batchSize = 20_000;

const ofTable = [
  "table",
  "table_stats",
  "table_column_stats",
  "column",
  "column_tag",
  "column_mapping",
  "schema_versions",
  "partition_info",
  "partition_column",
  "sort_info",
  "sort_expression",
  "inlined_data_tables",
];

/**
 * Removes snapshots before `horizon`, and the tables, views and schemas that ended by then. The caller must ensure that
 * catalog has applied every commit up to the horizon, and that no table changed between its oldest readable version and
 * the horizon. Each table's oldest readable snapshot is kept, so that a lookup by a time in the pruned range finds an
 * earlier snapshot at which the table was the same.
 */
export async function pruneSnapshots(ledger: Database, project: string, horizon: number) {
  const lake = metadataSchema(project);
  const pruned = { snapshots: 0, tables: 0 };
  for (let count = batchSize; count === batchSize; pruned.snapshots += count) {
    count = await inHistoryTurn(ledger, project, async (turn) => {
      const below = Math.min(horizon, ...(await listPins(turn, project)).map(({ snapshotId }) => snapshotId));
      pruned.tables += await forgetEnded(turn, project, below);
      const [gone] = await turn.query<{ count: number }>(
        `WITH commits AS (
           DELETE FROM ledger.commits WHERE project = $1 AND snapshot_id IN (
             SELECT snapshot_id FROM ledger.commits c WHERE project = $1 AND snapshot_id > 0 AND snapshot_id < $2
               AND NOT EXISTS (SELECT FROM ledger.floors WHERE (project, snapshot_id) = ($1, c.snapshot_id))
             ORDER BY snapshot_id LIMIT $3
           ) RETURNING snapshot_id
         ), snapshots AS (DELETE FROM ${lake}.ducklake_snapshot WHERE snapshot_id IN (TABLE commits)),
         changes AS (DELETE FROM ${lake}.ducklake_snapshot_changes WHERE snapshot_id IN (TABLE commits))
         SELECT count(*) FROM commits`,
        [project, below, batchSize],
      );
      return gone?.count ?? 0;
    });
  }
  return pruned;
}

async function forgetEnded(turn: Queryable, project: string, horizon: number): Promise<number> {
  const lake = metadataSchema(project);
  // An erasure finds freed files through their table's folder. So keep a dropped table until those files are deleted,
  // unless a live table has the same folder.
  const ended = await turn.query<{ id: number }>(
    `WITH tables AS ${latestTables(project)}
     SELECT table_id AS id FROM tables t JOIN ledger.floors f USING (table_id)
     WHERE f.project = $1 AND t.end_snapshot <= least($2, f.snapshot_id) AND (
       folder IN (SELECT folder FROM tables WHERE end_snapshot IS NULL)
       OR NOT EXISTS (SELECT FROM ledger.freed_files WHERE project = $1 AND path ^@ folder))`,
    [project, horizon],
  );
  const ids = ended.map(({ id }) => id);
  if (ids.length > 0) await forgetTables(turn, project, ids);
  await turn.query(
    `WITH views AS (DELETE FROM ${lake}.ducklake_view WHERE end_snapshot <= $1)
     DELETE FROM ${lake}.ducklake_tag WHERE end_snapshot <= $1`,
    [horizon],
  );
  // Keep a schema that any row still references: a merge opens a table in the schema that it had at its oldest file.
  await turn.query(
    `DELETE FROM ${lake}.ducklake_schema WHERE end_snapshot <= $1 AND schema_id NOT IN (
       SELECT schema_id FROM ${lake}.ducklake_table UNION SELECT schema_id FROM ${lake}.ducklake_view
       UNION SELECT schema_id FROM ${lake}.ducklake_macro)`,
    [horizon],
  );
  return ids.length;
}

async function forgetTables(turn: Queryable, project: string, ids: number[]): Promise<void> {
  const lake = metadataSchema(project);
  await turn.query(
    `DELETE FROM ${lake}.ducklake_name_mapping
     WHERE mapping_id IN (SELECT mapping_id FROM ${lake}.ducklake_column_mapping WHERE table_id = ANY($1))`,
    [ids],
  );
  for (const table of ofTable)
    await turn.query(`DELETE FROM ${lake}.ducklake_${table} WHERE table_id = ANY($1)`, [ids]);
  for (const table of ["floors", "token_tables"])
    await turn.query(`DELETE FROM ledger.${table} WHERE project = $1 AND table_id = ANY($2)`, [project, ids]);
  const inlined = await turn.query<{ tablename: string }>(
    String.raw`SELECT tablename FROM pg_tables WHERE schemaname = $1
      AND substring(tablename FROM '^ducklake_inlined_(?:data|delete)_(\d+)')::bigint = ANY($2)`,
    [metadataSchemaName(project), ids],
  );
  for (const { tablename } of inlined) await turn.query(`DROP TABLE ${lake}.${escapeIdentifier(tablename)}`);
}

/** Deletes receipts older than `days`, or older than `keyDays` if they have an idempotency key. */
export async function pruneReceipts(ledger: Queryable, project: string, days: number, keyDays: number) {
  const [gone] = await ledger.query<{ count: number }>(
    `WITH gone AS (
       DELETE FROM ledger.receipts WHERE project = $1
         AND created_at < now() - CASE WHEN idempotency_key IS NULL THEN $2::integer ELSE $3::integer END * interval '1 day'
       RETURNING 1
     ) SELECT count(*) FROM gone`,
    [project, days, keyDays],
  );
  return gone?.count ?? 0;
}
