/** Has an engine write a query's rows to storage as Parquet in Delta's types, and then writes their manifest. */
import { mkdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { type ColumnStatistics, type ExportedFile, type Manifest, manifestKey } from "@lakehouse/plans";
import type { Export } from "@lakehouse/proto/internal";
import { castForDelta, quoteName, quoteText } from "@lakehouse/sql";
import { cured } from "./cures.ts";
import { exactParquet } from "./download.ts";
import type { Transaction } from "./engines.ts";
import { type Enclosed, positionalNames, queryGuarded } from "./guarded-sql.ts";
import type { Result } from "./read.ts";

type Entries<Value> = { key: string; value: Value }[];

/** A row of `RETURN_STATS`. */
type Written = [
  path: string,
  rows: string,
  bytes: string,
  footerBytes: string,
  columns: Entries<Entries<string>>,
  partition: Entries<string | null> | null,
];

export async function writeExport(
  transaction: Transaction,
  { sql, columns, prefix, fileBytes, partitionColumns }: Export,
): Promise<Result["outcome"]> {
  const { root, settings, snapshotId } = transaction;
  if (!sql) throw new Error("The plan's export is incomplete.");
  const folder = dirname(prefix);
  if (settings.LAKEHOUSE_STORAGE_DIR) await mkdir(root.url(folder), { recursive: true });
  const list = columns.map(({ name, type }, index) => `${castForDelta(`c${index}`, type)} AS ${quoteName(name)}`);
  const options = [
    exactParquet(columns),
    partitionColumns.length > 0
      ? // Values stay out of the keys, which are listed and logged.
        `PARTITION_BY (${partitionColumns.map((name) => quoteName(name))}), WRITE_PARTITION_COLUMNS, HIVE_FILE_PATTERN false`
      : `FILE_SIZE_BYTES ${fileBytes}`,
    `FILENAME_PATTERN ${quoteText(`${basename(prefix)}part-{${partitionColumns.length > 0 ? "uuid" : "i"}}`)}`,
    // The folder holds other exports.
    "OVERWRITE_OR_IGNORE",
    "RETURN_STATS",
  ];
  const after = `) AS result(${positionalNames(columns)})) TO ${quoteText(root.url(folder))} (${options.join(", ")})`;
  const copy: Enclosed = [`COPY (SELECT ${list.join(", ")} FROM (`, await cured(transaction, sql), after];
  const written = (await queryGuarded({ ...transaction, parameters: {} }, copy)) as Written[];

  const files = written.map(([path, rows, bytes, , statistics, partition]): ExportedFile => {
    const byColumn = new Map(statistics.map(({ key, value }) => [key, value]));
    return {
      key: `${folder}/${basename(path)}`,
      size: Number(bytes),
      rowCount: Number(rows),
      partition: partition?.length ? Object.fromEntries(partition.map(({ key, value }) => [key, value])) : undefined,
      columns: columns.map(({ name }) => statisticsOf(byColumn.get(quoteName(name)))),
    };
  });
  // DuckDB may begin a file that gets no rows, which some clients would show as a row of nulls.
  await root.delete(files.filter(({ rowCount }) => rowCount === 0).map(({ key }) => key));
  const manifest: Manifest = { files: files.filter(({ rowCount }) => rowCount > 0) };
  await root.put(manifestKey(prefix), Buffer.from(JSON.stringify(manifest)));
  const rowCount = BigInt(files.reduce((sum, file) => sum + file.rowCount, 0));
  return { snapshotId: BigInt(snapshotId), rowCount, exportPrefix: prefix };
}

function statisticsOf(entries: Entries<string> = []): ColumnStatistics | null {
  const { min, max, null_count, has_nan } = Object.fromEntries(entries.map(({ key, value }) => [key, value]));
  if (null_count === undefined) return null;
  // NaN is greater than any number, and is left out of the bounds.
  const known = min !== undefined && max !== undefined && has_nan !== "true";
  return { nullCount: Number(null_count), bounds: known ? [min, max] : undefined };
}
