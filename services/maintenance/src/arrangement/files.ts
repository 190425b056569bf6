/** Reads statistics on a table's live files from DuckLake's catalog. No column value leaves the service. */
import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "@lakehouse/ducklake";
import type { ArrangedTable } from "@lakehouse/proto/internal";
import { type Bounds, filesOpened } from "./look-ups.ts";

export interface Files {
  count: number;
  bytes: number;
  /** Not counting the deleted ones. */
  rows: number;
  deletedRows: number;
  partitions: number;
  /** Written under another partitioning than the table has now. */
  misplaced: number;
  /** Written other than by the last clustering. */
  unclustered: number;
}

export const hasManyDeleted = ({ rows, deletedRows }: Files): boolean => deletedRows > 0 && deletedRows >= rows / 4;

/** Whether clustering them again would change much. */
export const hasDrifted = (files: Files): boolean => files.unclustered + files.misplaced > 0 || hasManyDeleted(files);

export async function readFiles(
  ledger: Queryable,
  table: { project: string; id: number | bigint; clusteredSnapshotId: bigint },
): Promise<Files> {
  const lake = metadataSchema(table.project);
  const [files] = await ledger.query<Files>(
    `WITH files AS (
       SELECT *, (SELECT sum(delete_count) FROM ${lake}.ducklake_delete_file d
           WHERE (d.table_id, d.data_file_id) = (f.table_id, f.data_file_id) AND d.end_snapshot IS NULL) AS deleted,
         row(partition_id, place)::text AS part
       FROM ${lake}.ducklake_data_file f LEFT JOIN (
         SELECT data_file_id, array_agg(partition_value ORDER BY partition_key_index) AS place
         FROM ${lake}.ducklake_file_partition_value WHERE table_id = $1 GROUP BY 1
       ) v USING (data_file_id) WHERE table_id = $1 AND end_snapshot IS NULL
     ), present AS (
       SELECT partition_id FROM ${lake}.ducklake_partition_info JOIN ${lake}.ducklake_partition_column USING (partition_id, table_id)
       WHERE table_id = $1 AND end_snapshot IS NULL LIMIT 1
     )
     SELECT count(*), coalesce(sum(file_size_bytes), 0)::bigint AS bytes,
       coalesce(sum(record_count - coalesce(deleted, 0)), 0)::bigint AS rows, coalesce(sum(deleted), 0)::bigint AS "deletedRows",
       count(DISTINCT part) AS partitions,
       count(*) FILTER (WHERE partition_id IS DISTINCT FROM (TABLE present)) AS misplaced,
       count(*) FILTER (WHERE begin_snapshot <> $2) AS unclustered
     FROM files`,
    [table.id, table.clusteredSnapshotId],
  );
  return files as Files;
}

/** How many files a look-up on the column opens, on average. */
export async function lookUpCost(ledger: Queryable, table: ArrangedTable, name: string): Promise<number> {
  const column = table.columns.find((each) => each.name === name);
  return Math.round(10 * filesOpened(await readBounds(ledger, table, column?.id), column?.type ?? "")) / 10;
}

export function readBounds(ledger: Queryable, table: ArrangedTable, columnId: bigint | undefined): Promise<Bounds[]> {
  const lake = metadataSchema(table.project);
  return ledger.query<Bounds>(
    `SELECT min_value AS min, max_value AS max, coalesce(value_count, record_count) AS values, bucket
     FROM ${lake}.ducklake_data_file f
     LEFT JOIN ${lake}.ducklake_file_column_stats s ON (s.table_id, s.column_id, s.data_file_id) = ($1, $2, f.data_file_id)
     LEFT JOIN (
       SELECT data_file_id, partition_id, min(partition_value) AS bucket
       FROM ${lake}.ducklake_partition_column JOIN ${lake}.ducklake_file_partition_value USING (table_id, partition_key_index)
       WHERE table_id = $1 AND column_id = $2 AND starts_with(transform, 'bucket') GROUP BY 1, 2
     ) b ON (b.data_file_id, b.partition_id) = (f.data_file_id, f.partition_id)
     WHERE f.table_id = $1 AND f.end_snapshot IS NULL`,
    [table.id, columnId],
  );
}
