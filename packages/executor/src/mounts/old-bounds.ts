/**
 * Finds the Parquet columns whose bounds are of the deprecated kind, as parquet-mr 1.8 wrote them. It
 * compared bytes as signed numbers, so that `é` came before `a`, and DuckDB trusts them.
 */
import type { Engine } from "@lakehouse/engine";
import { foldName, quoteValue } from "@lakehouse/sql";

/** An aggregate of a file's `parquet_schema`. Newer writers give logical types, except for DuckDB. */
export const mayBeOld = `bool_or(logical_type IS NULL AND type LIKE '%BYTE_ARRAY') AND NOT bool_or(name = 'duckdb_schema')`;

/** Gives a test of a column's name. It holds however deep the field with such bounds lies. */
export async function findOldBounds(engine: Engine, urls: string[], signal: AbortSignal) {
  const sql = `SELECT DISTINCT path_in_schema FROM parquet_metadata(${quoteValue(urls)})
    WHERE stats_min IS NOT NULL AND stats_min_value IS NULL AND type LIKE '%BYTE_ARRAY'`;
  const paths = urls.length > 0 ? (await engine.query(sql, {}, signal)).map(([path]) => foldName(`${path}, `)) : [];
  return (column: string): boolean => paths.some((path) => path.startsWith(foldName(`${column}, `)));
}
