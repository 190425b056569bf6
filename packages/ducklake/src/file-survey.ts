/** Queries DuckLake's catalog for the files that need compaction, and for tables' sizes. */
import { escapeIdentifier, type Queryable } from "@lakehouse/database";
import { metadataSchema, metadataSchemaName } from "./ledger.ts";
import { fileName } from "./stored-tables.ts";

/** Totals for a table's files in one size tier that compaction could merge. */
export interface Mergeable {
  tableId: number;
  /** How many of the table's `bounds` each file's size reaches. */
  tier: number;
  /** How many groups the files form. Only files of the same partition and schema version can be merged. */
  groups: number;
  files: number;
  bytes: number;
  largest: number;
}

/** Counts only files added by `snapshotId` that are smaller than the last of their table's ascending `bounds`. */
export function mergeableFiles(
  ledger: Queryable,
  project: string,
  tables: { id: number; bounds: number[] }[],
  snapshotId = Number.MAX_SAFE_INTEGER,
): Promise<Mergeable[]> {
  return ledger.query<Mergeable>(
    `SELECT table_id AS "tableId", tier, count(DISTINCT first_id) AS groups, count(*) AS files, sum(bytes)::bigint AS bytes,
       max(bytes) AS largest
     FROM (${mergeable(project)}) files GROUP BY 1, 2 ORDER BY 1, 2`,
    [tables.map(({ id }) => id), JSON.stringify(tables), snapshotId],
  );
}

/** Names the files of one tier to merge next, group by group, up to the limits on groups, files and bytes. */
export async function filesToMerge(
  ledger: Queryable,
  project: string,
  table: { id: number; bounds: number[] },
  snapshotId: number,
  { tier, groups, files, bytes }: Pick<Mergeable, "tier" | "groups" | "files" | "bytes">,
): Promise<string[]> {
  const chosen = await ledger.query<{ name: string }>(
    `SELECT name FROM (
       SELECT name, dense_rank() OVER (ORDER BY first_id) AS groups, count(*) OVER so_far AS files, sum(bytes) OVER so_far AS bytes
       FROM (${mergeable(project)}) files WHERE tier = $4 WINDOW so_far AS (ORDER BY first_id, id)
     ) counted WHERE groups <= $5 AND files <= $6 AND bytes <= $7`,
    [[table.id], JSON.stringify([table]), snapshotId, tier, groups, files, bytes],
  );
  return chosen.map(({ name }) => name);
}

/** SQL for the files in groups of two or more. `first_id` identifies a group. $1 is ids, $2 tables, $3 a snapshot. */
function mergeable(project: string): string {
  const lake = metadataSchema(project);
  return `WITH versions AS (
       SELECT table_id, begin_snapshot AS since, lead(begin_snapshot) OVER (PARTITION BY table_id ORDER BY begin_snapshot) AS until
       FROM ${lake}.ducklake_schema_versions WHERE table_id = ANY($1)
     ), partitions AS (
       SELECT data_file_id, array_agg(partition_value ORDER BY partition_key_index) AS keys
       FROM ${lake}.ducklake_file_partition_value WHERE table_id = ANY($1) GROUP BY 1
     ), small AS (
       SELECT f.table_id, tier, data_file_id AS id, ${fileName("path")} AS name, file_size_bytes AS bytes,
         min(data_file_id) OVER alike AS first_id, count(*) OVER alike AS alike
       FROM ${lake}.ducklake_data_file f JOIN json_to_recordset($2) AS t(id bigint, bounds bigint[]) ON t.id = f.table_id
       JOIN versions v ON v.table_id = f.table_id AND since <= begin_snapshot AND (begin_snapshot < until) IS NOT FALSE
       LEFT JOIN partitions USING (data_file_id), width_bucket(file_size_bytes, bounds) AS tier
       WHERE f.table_id = ANY($1) AND end_snapshot IS NULL AND begin_snapshot <= $3
         AND file_size_bytes < bounds[cardinality(bounds)]
         AND NOT EXISTS (SELECT FROM ${lake}.ducklake_delete_file d WHERE d.table_id = ANY($1) AND d.data_file_id = f.data_file_id)
       WINDOW alike AS (PARTITION BY f.table_id, tier, since, partition_id, keys)
     )
     SELECT * FROM small WHERE alike > 1`;
}

export interface Holed {
  tableId: number;
  /** Without its folder. */
  name: string;
  rows: number;
  deleted: number;
  bytes: number;
}

/** For each table, the 1,000 live files added by `snapshotId` that have the largest share of deleted rows. */
export function holedFiles(
  ledger: Queryable,
  project: string,
  tableIds: number[],
  snapshotId = Number.MAX_SAFE_INTEGER,
): Promise<Holed[]> {
  const lake = metadataSchema(project);
  return ledger.query<Holed>(
    `SELECT "tableId", name, rows, deleted, bytes FROM (
       SELECT f.table_id AS "tableId", ${fileName("f.path")} AS name, record_count AS rows, delete_count AS deleted,
         f.file_size_bytes AS bytes,
         row_number() OVER (PARTITION BY f.table_id ORDER BY delete_count::float8 / record_count DESC) AS rank
       FROM ${lake}.ducklake_data_file f JOIN ${lake}.ducklake_delete_file d USING (table_id, data_file_id)
       WHERE table_id = ANY($1) AND f.end_snapshot IS NULL AND d.end_snapshot IS NULL AND f.begin_snapshot <= $2
         AND delete_count > 0 AND record_count > 0
     ) ranked WHERE rank <= 1000 ORDER BY "tableId", rank`,
    [tableIds, snapshotId],
  );
}

/** By table: how many rows and deletions another writer has left in DuckLake's database. */
export async function inlinedRows(
  ledger: Queryable,
  project: string,
  tableIds: number[],
): Promise<Map<number, number>> {
  const inlined = await ledger.query<{ id: number; name: string }>(
    String.raw`SELECT id, tablename AS name FROM pg_tables,
      CAST(substring(tablename FROM '^ducklake_inlined_(?:data|delete)_(\d+)') AS bigint) id WHERE schemaname = $1 AND id = ANY($2)`,
    [metadataSchemaName(project), tableIds],
  );
  const counts = new Map<number, number>();
  for (const { id, name } of inlined) {
    const text = `SELECT count(*) FROM ${metadataSchema(project)}.${escapeIdentifier(name)}`;
    const [{ count = 0 } = {}] = await ledger.query<{ count: number }>(text);
    if (count > 0) counts.set(id, count + (counts.get(id) ?? 0));
  }
  return counts;
}

export async function liveFileCount(ledger: Queryable, project: string, tableId: number): Promise<number> {
  const text = `SELECT count(*) FROM ${metadataSchema(project)}.ducklake_data_file WHERE table_id = $1 AND end_snapshot IS NULL`;
  return (await ledger.query<{ count: number }>(text, [tableId]))[0]?.count ?? 0;
}

/** By table: the rows of its live files, without the deleted ones, and the files' bytes. */
export async function tableSizes(
  ledger: Queryable,
  project: string,
  tableIds: number[],
): Promise<Map<number, { rows: number; bytes: number }>> {
  // A project that has never had a table has no DuckLake tables yet.
  if (tableIds.length === 0) return new Map();
  const lake = metadataSchema(project);
  const sizes = await ledger.query<{ id: number; rows: number; bytes: number }>(
    `SELECT t.id, coalesce(sum(f.file_size_bytes), 0)::bigint AS bytes,
       coalesce(sum(record_count - coalesce(delete_count, 0)), 0)::bigint AS rows
     FROM unnest($1::bigint[]) t(id) LEFT JOIN ${lake}.ducklake_data_file f ON f.table_id = t.id AND f.end_snapshot IS NULL
     LEFT JOIN ${lake}.ducklake_delete_file d ON d.data_file_id = f.data_file_id AND d.end_snapshot IS NULL GROUP BY 1`,
    [tableIds],
  );
  return new Map(sizes.map(({ id, ...size }) => [id, size]));
}
