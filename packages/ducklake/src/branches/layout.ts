/**
 * Where branches lie, and how each of DuckLake's tables is copied into one and committed from it. A branch's engine is
 * attached to views that look like a project's DuckLake, so a write to a branch is an ordinary commit there.
 */

/** The name that the views go by wherever a project's is expected. No project's begins with `_`. */
export const branchViews = "_branch";

/** The rows of all branches, in a table for each of DuckLake's. */
export const rowsOf = (table: string): string => `project__branch_rows.ducklake_${table}`;

/** Ids from here on were given out in a branch. A commit turns them into the project's next ones. */
export const firstBranchId = 2 ** 48;

/** Holds a session's temporary tables and views. It is in every branch, and never committed. */
export const temporarySchema = { id: firstBranchId, name: "pg_temp", path: "_temporary/" };

/** A file that begins at this snapshot is seen by no statement. */
export const hidden = 2 ** 52;

export interface Copied {
  table: string;
  /** The column that names the schema, table or view that a row belongs to. */
  owner: string;
  /** For a table whose rows begin and end at snapshots: what tells a live row from the others. */
  key?: string;
  /** Files rely on its ended rows too: a column's id must never be used again. */
  keepsEnded?: boolean;
  /** A row is changed in place. */
  isTotal?: boolean;
  /** A row describes a data file. */
  ofFile?: boolean;
}

/** A file comes before the rows that describe it. */
export const copiedTables: Copied[] = [
  { table: "schema", owner: "schema_id", key: "schema_id" },
  { table: "table", owner: "table_id", key: "table_id" },
  { table: "view", owner: "view_id", key: "view_id" },
  { table: "tag", owner: "object_id", key: "object_id, key" },
  { table: "column", owner: "table_id", key: "table_id, column_id", keepsEnded: true },
  { table: "column_tag", owner: "table_id", key: "table_id, column_id, key" },
  { table: "partition_info", owner: "table_id", key: "table_id, partition_id", keepsEnded: true },
  { table: "partition_column", owner: "table_id" },
  { table: "sort_info", owner: "table_id", key: "table_id, sort_id", keepsEnded: true },
  { table: "sort_expression", owner: "table_id" },
  { table: "table_stats", owner: "table_id", isTotal: true },
  { table: "table_column_stats", owner: "table_id", isTotal: true },
  { table: "data_file", owner: "table_id", key: "table_id, data_file_id" },
  { table: "delete_file", owner: "table_id", key: "table_id, delete_file_id" },
  { table: "file_column_stats", owner: "table_id", ofFile: true },
  { table: "file_variant_stats", owner: "table_id", ofFile: true },
  { table: "file_partition_value", owner: "table_id", ofFile: true },
];

/** DuckLake writes these too, and reads the others, which stay empty. */
export const writtenTables = [
  ...copiedTables.map(({ table }) => table),
  "snapshot",
  "schema_versions",
  "files_scheduled_for_deletion",
];
export const emptyTables = [
  "column_mapping",
  "name_mapping",
  "inlined_data_tables",
  "macro",
  "macro_impl",
  "macro_parameters",
];
