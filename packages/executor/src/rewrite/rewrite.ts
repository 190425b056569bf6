/**
 * Writes rows into a table in order, one file for each range of them. DuckLake sorts only within a file, so the rows
 * are sorted into a scratch file, which also shows how large they will be, and each range of that is inserted by
 * itself.
 */
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Rewrite, Write } from "@lakehouse/proto/internal";
import { parquetScan, quoteText } from "@lakehouse/sql";
import { cured } from "../cures.ts";
import type { Transaction } from "../engines.ts";
import { converted } from "../exact/values.ts";
import { type Enclosed, runGuarded, tableName } from "../guarded-sql.ts";
import { checkBoundPlan } from "../plan-check.ts";
import { fileSpans, quantiles, type Span } from "./cuts.ts";
import { orderOf, sortKey } from "./order.ts";
import { dropSlabs, slabsOf } from "./slabs.ts";

/** Gives the number of rows written. */
export async function runRewrite(transaction: Transaction, write: Write, step: Rewrite): Promise<number> {
  const order = orderOf(step);
  const table = tableName(transaction, step.table);
  const sorting = [...order.partition, ...order.keys].map((term) => `${term} NULLS LAST`);
  // A sort and a scratch file would change the values that DuckLake would, so those are converted first.
  const stored = step.columns.map(({ type }, index) => `${converted(transaction, type, `c${index}`)} AS c${index}`);
  if (step.query) {
    await checkBoundPlan(transaction, write, step.query);
    const after = `) AS result(${order.columns})) ORDER BY ${sorting}`;
    const query = await cured(transaction, step.query);
    return writeSorted(transaction, table, step, [`FROM (SELECT ${stored} FROM (`, query, after]);
  }

  // The rows that this transaction has written have no snapshot yet.
  const rows = `(SELECT *, rowid AS arrival FROM ${table} AS old(${order.columns}) WHERE snapshot_id IS NOT NULL)`;
  let rowCount = 0;
  for (const slab of await slabsOf(transaction, rows, order)) {
    const text = `SELECT ${order.columns} FROM (SELECT ${stored}, arrival FROM ${rows} WHERE ${slab}) ORDER BY ${[...sorting, "arrival"]}`;
    rowCount += await writeSorted(transaction, table, step, ["", await cured(transaction, { text, spans: [] }), ""]);
  }
  await dropSlabs(transaction);
  return rowCount;
}

async function writeSorted(
  { engine, settings, signal }: Transaction,
  table: string,
  step: Rewrite,
  [before, sorted, after]: Enclosed,
): Promise<number> {
  const { columns, partition, keys, range } = orderOf(step);
  const ask = (sql: string) => engine.query(sql, {}, signal);
  const path = join(engine.folder, `${crypto.randomUUID()}.parquet`);
  const file = parquetScan(path);
  async function spansBy(terms: string[], condition = "true"): Promise<Span[]> {
    const spans = await ask(`SELECT min(file_row_number), max(file_row_number) + 1 FROM ${file}
      WHERE ${condition} GROUP BY ${sortKey(terms)} ORDER BY 1`);
    return spans.map(([start, end]) => [Number(start), Number(end)]);
  }

  try {
    const into = `) TO ${quoteText(path)} (FORMAT parquet, COMPRESSION zstd, GEOPARQUET_VERSION 'NONE')`;
    const rowCount = Number((await runGuarded([`COPY (${before}`, sorted, after + into], ask))[0]?.[0]);
    if (rowCount === 0) return 0;
    const rowsPerFile =
      (rowCount * Number(step.fileBytes || settings.LAKEHOUSE_CLUSTER_FILE_BYTES)) / (await stat(path)).size;
    // A file with a row group of nothing but NULLs gets no bounds, and every look-up would open it.
    const partitions = await spansBy([...partition, ...keys.slice(0, 1).map((key) => `${key} IS NULL`)]);
    const places = `SELECT unnest([${quantiles(partitions, rowsPerFile)}]::BIGINT[])`;
    const atPlaces = `SELECT ${sortKey(range)} FROM ${file} WHERE file_row_number IN (${places})`;
    const runs = await spansBy(range, `${sortKey(range)} IN (${atPlaces})`);
    for (const [start, end] of fileSpans(partitions, runs, rowsPerFile)) {
      // A window function keeps the insert on one thread. On several, the file's rows would lose their order.
      await ask(`INSERT INTO ${table} SELECT ${columns} FROM ${file}
        WHERE file_row_number >= ${start} AND file_row_number < ${end} QUALIFY row_number() OVER () > 0`);
    }
    return rowCount;
  } finally {
    await rm(path, { force: true });
  }
}
