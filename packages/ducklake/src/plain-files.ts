import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "./ledger.ts";

const maxFiles = 16;

/**
 * A table's files at a snapshot, in order and relative to the data path, if a plain scan of them gives exactly its
 * rows: nothing is deleted or inlined, no column has ever changed, and no file holds rows of a later snapshot. Returns
 * undefined otherwise, or if there are so many files that DuckLake's pruning by statistics is worthwhile.
 */
export async function plainFiles(
  ledger: Queryable,
  project: string,
  tableId: number,
  snapshotId: number,
): Promise<string[] | undefined> {
  const lake = metadataSchema(project);
  const live = (table: string): string =>
    `(SELECT * FROM ${lake}.ducklake_${table} WHERE table_id = $1 AND begin_snapshot <= $2 AND (end_snapshot > $2) IS NOT FALSE)`;
  const [table] = await ledger.query<{ files: (string | null)[] }>(
    `SELECT array(
       SELECT CASE WHEN f.path_is_relative AND file_format = 'parquet' AND encryption_key IS NULL AND mapping_id IS NULL
         AND (partial_max > $2) IS NOT TRUE THEN s.path || t.path || f.path END
       FROM ${live("data_file")} f ORDER BY row_id_start, data_file_id LIMIT $3
     ) AS files
     FROM ${live("table")} t JOIN ${lake}.ducklake_schema s USING (schema_id)
     WHERE t.path_is_relative AND s.path_is_relative AND NOT EXISTS ${live("delete_file")}
       AND NOT EXISTS (SELECT FROM ${lake}.ducklake_inlined_data_tables WHERE table_id = $1)
       AND NOT EXISTS (SELECT FROM ledger.floors WHERE project = $5 AND table_id = $1 AND snapshot_id > $2)
       AND to_regclass($4::text || $1) IS NULL
       AND (SELECT count(DISTINCT begin_snapshot) = 1 AND count(end_snapshot) = 0 FROM ${lake}.ducklake_column WHERE table_id = $1)`,
    [tableId, snapshotId, maxFiles + 1, `${lake}.ducklake_inlined_delete_`, project],
  );
  // DuckDB would treat a path with some other characters as a glob.
  const plain =
    table && table.files.length <= maxFiles && table.files.every((file) => file && /^[\w./=-]+$/.test(file));
  return plain ? (table.files as string[]) : undefined;
}
