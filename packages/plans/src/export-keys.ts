/**
 * Where a share's exports lie under a project's root, and what is known of each. Pure.
 *
 * The keys of one export are `_system/shares/<tables>/<statement>.<attempt>.<part>`. The folder is named for the ids of
 * the tables that it read, so a listing alone finds all that an erasure must remove.
 */
export const exportsFolder = "_system/shares/";

/** What is exported for a statement on Spark lies here, in the same way. */
export const sparkFolder = "_system/spark/";

/** The folder's name when the tables' ids are too long for one. Such an export counts as holding every table. */
const manyTables = "many";

/** Written last. It holds rows' values, so it stays in storage with the files. */
export interface Manifest {
  files: ExportedFile[];
}

export interface ExportedFile {
  key: string;
  size: number;
  rowCount: number;
  /** Its value of each partition column, as DuckDB prints it. */
  partition?: Record<string, string | null>;
  /** For each column, in order. Null for a nested one. */
  columns: (ColumnStatistics | null)[];
}

export interface ColumnStatistics {
  nullCount: number;
  /** As DuckDB prints them. No value is outside them, but a long text's may be cut. Absent if unknown. */
  bounds?: [min: string, max: string];
}

/** What every key of an export begins with. */
export function exportPrefix(tableIds: number[], statementId: string, attempt: number, folder = exportsFolder): string {
  const tables = [...new Set(tableIds)].sort((a, b) => a - b).join("-") || "none";
  return `${folder}${tables.length > 200 ? manyTables : tables}/${statementId}.${attempt}.`;
}

/** A published table's rows are exported here, and then copied to their place. */
export const stagedCopiesFolder = "_system/copies/";

export const stagedCopyFolder = (schema: string, table: string): string => `${stagedCopiesFolder}${schema}.${table}/`;

export const manifestKey = (prefix: string): string => `${prefix}manifest.json`;

function partsOf(key: string): { tables: string; name: string } {
  const [tables = "", name = ""] = key.split("/").slice(2);
  return { tables, name };
}

/** The id of the statement that wrote an object. */
export function writerOf(key: string): string {
  return partsOf(key).name.split(".")[0] ?? "";
}

export function mayHoldRowsOf(key: string, tableIds: number[]): boolean {
  const { tables } = partsOf(key);
  return tables === manyTables || tables.split("-").some((id) => tableIds.includes(Number(id)));
}
