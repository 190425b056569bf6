import { quoteValue } from "./quote.ts";

/** Reads Parquet files, with no column taken from their folders' names. */
export function parquetScan(files: string | string[], ...options: string[]): string {
  return `read_parquet(${[quoteValue(files), "hive_partitioning = false", ...options].join(", ")})`;
}
