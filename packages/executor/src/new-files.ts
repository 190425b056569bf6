/** What must be done with a transaction's new Parquet files before it commits. */
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { isEngineError, loggedDownloads, unfinishedFile } from "@lakehouse/engine";
import { readStandIns } from "@lakehouse/engine/faults";
import { parquetScan, quoteName } from "@lakehouse/sql";
import { isUpkeep, type Transaction } from "./engines.ts";
import { standInsOf, standInsWantedBy } from "./exact/tries.ts";

const flushed = `SELECT DISTINCT
    (message::STRUCT(operator_type VARCHAR, parameters VARCHAR, class VARCHAR, event VARCHAR, info MAP(VARCHAR, VARCHAR))).info['file']
  FROM duckdb_logs() WHERE message LIKE '%''class'': ParquetWriter, ''event'': FlushRowGroup%'`;

/**
 * Runs `work`, and then `prepare` with the data and delete files that it wrote. The engine's log is the only way to
 * learn them. A rollback leaves unfinished files and a compaction's. So this deletes the files if the write must be
 * retried with stand-ins, and after any failure on a local disk, which they may have filled.
 */
export async function withNewFiles<T, Prepared>(
  transaction: Transaction,
  work: () => Promise<T>,
  prepare: (files: string[]) => Promise<Prepared>,
): Promise<[T, Prepared]> {
  const { engine, plan, root } = transaction;
  await engine.query("CALL truncate_duckdb_logs()");
  // A compaction writes through an operator that logs nothing, so it takes the much longer log of every read and write.
  await engine.query(`CALL enable_logging(['${isUpkeep(plan) ? "FileSystem" : "PhysicalOperator"}', 'HTTP'])`);
  async function written(): Promise<string[]> {
    const files = await (isUpkeep(plan) ? loggedFiles(transaction, "WRITE") : lakeFiles(transaction, flushed));
    await engine.query("CALL disable_logging()");
    return files;
  }

  async function discard(unfinished?: string): Promise<void> {
    await engine.ask("rollback", {});
    const files = [...(await written()), ...(unfinished?.startsWith(root.url("_tables/")) ? [unfinished] : [])];
    await root.delete(files.map((file) => keyOf(transaction, file)));
  }

  try {
    const done = await work();
    await countDownloads(transaction);
    return [done, await prepare(await written())];
  } catch (error) {
    if (standInsWantedBy(error)) await discard();
    // An engine that has died can't name its files, so those are left to the sweep.
    else if (root.url("").startsWith("/"))
      await discard(isEngineError(error) ? unfinishedFile(error) : undefined).catch(() => {});
    throw error;
  }
}

/** A write of constants is spared the query, and so is one that reads only local files. */
async function countDownloads({ engine, plan, root, mounted, meter }: Transaction): Promise<void> {
  const { work } = plan;
  if ((work.case === "write" && work.value.append) || (root.url("").startsWith("/") && !mounted)) return;
  const [[bytes] = []] = await engine.query(loggedDownloads);
  meter.add({ bytesDownloaded: Number(bytes) });
}

export function keyOf({ root }: Transaction, file: string): string {
  return file.slice(root.url("").length);
}

/** The files that upkeep has read or written so far, inside `withNewFiles`. */
export function loggedFiles(transaction: Transaction, operation: "READ" | "WRITE"): Promise<string[]> {
  const sql = `SELECT DISTINCT regexp_extract(message, '"path":"(.*)","op"', 1) FROM duckdb_logs()
    WHERE message LIKE '%.parquet","op":"${operation}"%'`;
  return lakeFiles(transaction, sql);
}

async function lakeFiles({ engine }: Transaction, sql: string): Promise<string[]> {
  return (await engine.query(sql)).map(([file]) => String(file)).filter((file) => !file.startsWith(engine.folder));
}

export function isDataFile(file: string): boolean {
  return !file.endsWith("-delete.parquet");
}

/** SQL for the rows in the new files of this table, with its columns, and with values in place of their stand-ins. */
export async function rowsIn(transaction: Transaction, table: string, files: string[]): Promise<string> {
  const dataFiles = files.filter(isDataFile);
  if (dataFiles.length === 0) return `(FROM ${table} LIMIT 0)`;
  const standIns = standInsOf(transaction);
  const list = (await transaction.engine.describe(`FROM ${table}`, {}, transaction.signal)).map(({ name, type }) => {
    const stored = `CAST(${quoteName("stored", name)} AS ${type})`;
    return `${readStandIns(type, standIns)?.(stored) ?? stored} AS ${quoteName(name)}`;
  });
  return `(SELECT ${list.join(", ")} FROM ${parquetScan(dataFiles)} AS stored)`;
}

/** DuckDB leaves local files in the system's cache, where a power cut would lose what the commit points at. */
export async function syncLocalFiles({ root }: Transaction, files: string[]): Promise<void> {
  const top = root.url("");
  if (!top.startsWith("/")) return;
  const paths = new Set<string>();
  for (let path of files) for (; `${path}/`.startsWith(top); path = dirname(path)) paths.add(path);
  for (const path of paths) {
    await using handle = await open(path);
    await handle.sync();
  }
}
