/** Every table that DuckLake still knows, dropped ones included, and where its files lie. */
import type { Queryable } from "@lakehouse/database";
import { metadataSchema, snapshotById } from "./ledger.ts";

/** DuckLake's data path, under a project's root. */
export const dataPath = "_tables/";

export interface StoredTable {
  id: number;
  /** DuckLake's id. */
  schemaId: number;
  /** In lower case. A dropped table has the last name that it had. */
  name: string;
  /** Relative to the data path, with a final `/`, or null if it lies elsewhere. Tables can share one. */
  folder: string | null;
  droppedAt: number | null;
  oldest: number;
}

/** SQL for each table's latest row, with its `folder`. */
export function latestTables(project: string): string {
  const lake = metadataSchema(project);
  return `(SELECT DISTINCT ON (table_id) t.*,
      CASE WHEN t.path_is_relative AND s.path_is_relative THEN s.path || t.path END AS folder
    FROM ${lake}.ducklake_table t LEFT JOIN ${lake}.ducklake_schema s USING (schema_id)
    ORDER BY table_id, t.begin_snapshot DESC)`;
}

export async function storedTables(ledger: Queryable, project: string): Promise<StoredTable[]> {
  if (!(await snapshotById(ledger, project, 0))) return [];
  return ledger.query<StoredTable>(
    `SELECT t.table_id AS id, schema_id AS "schemaId", lower(table_name) AS name, folder, end_snapshot AS "droppedAt",
       coalesce(f.snapshot_id, 0) AS oldest
     FROM ${latestTables(project)} t LEFT JOIN ledger.floors f ON (f.project, f.table_id) = ($1, t.table_id) ORDER BY id`,
    [project],
  );
}

/** SQL for the last part of a path. DuckLake's names are unique, so this finds a file however its path is spelt. */
export const fileName = (path: string): string => `split_part(${path}, '/', -1)`;

/** SQL for the `name` of every data and delete file that any snapshot or any session's branch uses. */
export function namedFiles(project: string): string {
  const lake = metadataSchema(project);
  return `(SELECT ${fileName("path")} AS name FROM ${lake}.ducklake_data_file
    UNION ALL SELECT ${fileName("path")} FROM ${lake}.ducklake_delete_file
    UNION ALL SELECT ${fileName("path")} FROM ledger.branch_files)`;
}

export async function foldersOf(ledger: Queryable, project: string, tableIds: number[]): Promise<string[]> {
  return (await storedTables(ledger, project)).flatMap(({ id, folder }) => (tableIds.includes(id) && folder) || []);
}

/** The names, in lower case, that tables have given up since a snapshot. */
export function namesGivenUp(
  ledger: Queryable,
  project: string,
  snapshotId: number,
): Promise<{ id: number; name: string }[]> {
  return ledger.query(
    `SELECT table_id AS id, lower(table_name) AS name FROM ${metadataSchema(project)}.ducklake_table WHERE end_snapshot > $1`,
    [snapshotId],
  );
}
