/** Finds and clears the deleted values that DuckLake still stores after a table's history has been cut. */
import { escapeIdentifier, type Queryable } from "@lakehouse/database";
import { metadataSchema, metadataSchemaName } from "./ledger.ts";
import { fileName } from "./stored-tables.ts";

export interface RemnantFile {
  /** Without its folder. */
  name: string;
  bytes: number;
  /** Deleted ones too. */
  rows: number;
}

/**
 * Up to `limit` live files of a table that hold a dropped column, or that hold a deleted row and were added by
 * `snapshotId`. A new file can hold a dropped column too, because DuckLake's rewrite keeps a file's original columns.
 */
export function filesWithRemnants(
  ledger: Queryable,
  project: string,
  tableId: number,
  snapshotId: number,
  limit: number,
): Promise<RemnantFile[]> {
  const lake = metadataSchema(project);
  return ledger.query<RemnantFile>(
    `WITH dropped AS (
       SELECT column_id FROM ${lake}.ducklake_column WHERE table_id = $1 GROUP BY 1 HAVING count(end_snapshot) = count(*)
     )
     SELECT ${fileName("path")} AS name, file_size_bytes AS bytes, record_count AS rows FROM ${lake}.ducklake_data_file
     WHERE table_id = $1 AND end_snapshot IS NULL AND data_file_id IN (
       SELECT data_file_id FROM ${lake}.ducklake_file_column_stats JOIN dropped USING (column_id) WHERE table_id = $1
       UNION SELECT data_file_id FROM ${lake}.ducklake_delete_file JOIN ${lake}.ducklake_data_file f USING (table_id, data_file_id)
       WHERE table_id = $1 AND f.begin_snapshot <= $2
     ) ORDER BY data_file_id LIMIT $3`,
    [tableId, snapshotId, limit],
  );
}

/**
 * A table's min/max statistics never narrow, so they can hold an erased row's values. This sets a column's bounds to
 * NULL unless live files have the same bounds, and returns how many columns it changed. It doesn't recompute them: an
 * engine would write its cached bounds back, and the ledger's trigger prevents that only for NULL bounds.
 */
export async function forgetStaleBounds(ledger: Queryable, project: string, tableIds: number[]): Promise<number> {
  const lake = metadataSchema(project);
  // `extra_stats` holds the bounds of a variant's fields, or of a geometry.
  const bounds = ["min_value", "max_value", "extra_stats"];
  const isShared = (bound: string): string => `(t.${bound} IS NULL OR EXISTS (
    SELECT FROM ${lake}.ducklake_file_column_stats f JOIN ${lake}.ducklake_data_file USING (table_id, data_file_id)
    WHERE (table_id, column_id, f.${bound}) = (t.table_id, t.column_id, t.${bound}) AND end_snapshot IS NULL))`;
  const forgotten = await ledger.query(
    `UPDATE ${lake}.ducklake_table_column_stats t SET ${bounds.map((bound) => `${bound} = NULL`)}
     WHERE table_id = ANY($1) AND NOT (${bounds.map(isShared).join(" AND ")}) RETURNING column_id`,
    [tableIds],
  );
  return forgotten.length;
}

/** The folders that new tables with these names would use. A failed CREATE may have left files there. */
export async function foldersNamed(ledger: Queryable, project: string, names: { schema: string; table: string }[]) {
  const rows = await ledger.query<{ folder: string }>(
    `SELECT path || "table" || '/' AS folder FROM json_to_recordset($1) AS named(schema text, "table" text)
     JOIN ${metadataSchema(project)}.ducklake_schema ON lower(schema_name) = schema AND end_snapshot IS NULL AND path_is_relative`,
    [JSON.stringify(names.map(({ schema, table }) => ({ schema, table })))],
  );
  return rows.map(({ folder }) => folder);
}

/** Deletes inlined rows that no readable version holds. Flushing wouldn't do: DuckLake can't flush a dropped table. */
export async function deleteDeadInlinedRows(ledger: Queryable, project: string, tableIds: number[]): Promise<void> {
  const lake = metadataSchema(project);
  const inlined = await ledger.query<{ name: string; oldest: number; dropped: boolean }>(
    `SELECT i.table_name AS name, f.snapshot_id AS oldest, NOT EXISTS (
       SELECT FROM ${lake}.ducklake_table t WHERE t.table_id = i.table_id AND (end_snapshot <= f.snapshot_id) IS NOT TRUE
     ) AS dropped
     FROM ${lake}.ducklake_inlined_data_tables i JOIN ledger.floors f ON (f.project, f.table_id) = ($1, i.table_id)
       JOIN pg_tables ON (schemaname, tablename) = ($2, i.table_name)
     WHERE i.table_id = ANY($3)`,
    [project, metadataSchemaName(project), tableIds],
  );
  for (const { name, oldest, dropped } of inlined)
    await ledger.query(`DELETE FROM ${lake}.${escapeIdentifier(name)} WHERE ${dropped} OR end_snapshot <= ${oldest}`);
}
