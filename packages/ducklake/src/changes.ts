/**
 * What DuckLake's metadata says of a table's changes between two snapshots. Its own `ducklake_table_deletions` gives other
 * rows' values once the table has been compacted, so deletions are found by the files and positions that they name.
 */
import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "./ledger.ts";
import { latestTables } from "./stored-tables.ts";

/** The snapshots after `from`, up to and including `to`. */
export interface ChangeRange {
  tableId: number;
  from: number;
  to: number;
  /** Those of upkeep, which moves rows and changes none. */
  compactions: number[];
}

/** A data file that lost rows in the range. DuckLake merges no such file, so it stays while its history does. */
export interface ThinnedFile {
  /** Without its folder. */
  name: string;
  /** The snapshot at which all of its remaining rows went. */
  end: number | null;
  /** Their paths are relative to the data path. Each names the positions that are deleted from its `begin` on. */
  deletes: { path: string; begin: number }[];
}

export interface ChangedFiles {
  /** The project's first snapshot in the range, if a file may have rows from there. */
  firstSnapshot: number | null;
  thinned: ThinnedFile[];
  /** The names of the files that upkeep wrote in the range, and that lost no row in it. */
  moved: string[];
}

/** Undefined if the table has rows or deletes that aren't in plain files, which only a writer outside Lakehouse can cause. */
export async function changedFiles(
  ledger: Queryable,
  project: string,
  { tableId, from, to, compactions }: ChangeRange,
): Promise<ChangedFiles | undefined> {
  const lake = metadataSchema(project);
  const [found] = await ledger.query<ChangedFiles>(
    `WITH files AS (
       SELECT data_file_id, split_part(path, '/', -1) AS name, begin_snapshot, end_snapshot, partial_max,
         end_snapshot <= $3 AND end_snapshot <> ALL($4) OR data_file_id IN (
           SELECT data_file_id FROM ${lake}.ducklake_delete_file
           WHERE table_id = $1 AND begin_snapshot <= $3 AND greatest(begin_snapshot, partial_max) > $2) AS is_thinned
       FROM ${lake}.ducklake_data_file WHERE table_id = $1 AND begin_snapshot <= $3 AND (end_snapshot > $2) IS NOT FALSE
     ), deletes AS (
       SELECT * FROM ${lake}.ducklake_delete_file
       WHERE table_id = $1 AND begin_snapshot <= $3 AND (end_snapshot > $2) IS NOT FALSE
     )
     SELECT (SELECT min(snapshot_id) FROM ${lake}.ducklake_snapshot WHERE snapshot_id > $2 AND snapshot_id <= $3
         AND EXISTS (SELECT FROM files WHERE greatest(begin_snapshot, partial_max) > $2)) AS "firstSnapshot",
       array(
         SELECT json_build_object('name', name, 'end', f.end_snapshot, 'deletes', coalesce(d.list, '[]'))
         FROM files f LEFT JOIN (
           SELECT data_file_id, json_agg(json_build_object('path', folder || path, 'begin', begin_snapshot)) AS list
           FROM deletes GROUP BY 1) d USING (data_file_id) WHERE is_thinned
       ) AS thinned,
       array(SELECT name FROM files WHERE begin_snapshot = ANY($4) AND partial_max IS NULL AND is_thinned IS NOT TRUE) AS moved
     FROM ${latestTables(project)} t WHERE table_id = $1 AND folder IS NOT NULL
       AND NOT EXISTS (SELECT FROM deletes WHERE NOT path_is_relative OR format <> 'parquet' OR encryption_key IS NOT NULL)
       AND NOT EXISTS (SELECT FROM ${lake}.ducklake_inlined_data_tables WHERE table_id = $1)
       AND to_regclass($5::text || $1) IS NULL`,
    [tableId, from, to, compactions, `${lake}.ducklake_inlined_delete_`],
  );
  return found;
}

/**
 * The snapshot that made a table, and the last one up to `to` at which a column or a field came, went, or got another name
 * or type. Making the table counts as that too.
 */
export async function columnChanges(
  ledger: Queryable,
  project: string,
  tableId: number,
  to: number,
): Promise<{ created: number; lastChange: number }> {
  const [found] = await ledger.query<{ created: number; lastChange: number }>(
    `SELECT min(snapshot) AS created, max(snapshot) AS "lastChange" FROM (
       SELECT snapshot FROM ${metadataSchema(project)}.ducklake_column,
         LATERAL (VALUES (begin_snapshot, 1), (end_snapshot, -1)) edge(snapshot, sign)
       WHERE table_id = $1 AND snapshot <= $2 GROUP BY snapshot, column_id, column_name, column_type HAVING sum(sign) <> 0
     ) changes`,
    [tableId, to],
  );
  return found as { created: number; lastChange: number };
}
