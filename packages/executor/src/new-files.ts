/** What must be done with a transaction's new Parquet files before it commits. */
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { templateToken } from "@lakehouse/ducklake/template-tokens";
import { quoteText, quoteValue } from "@lakehouse/sql/quote";
import { isUpkeep, type Transaction } from "./lakes.ts";

const logs = {
  PhysicalOperator: `SELECT DISTINCT
      (message::STRUCT(operator_type VARCHAR, parameters VARCHAR, class VARCHAR, event VARCHAR, info MAP(VARCHAR, VARCHAR))).info['file']
    FROM duckdb_logs() WHERE message LIKE '%''class'': ParquetWriter, ''event'': FlushRowGroup%'`,
  FileSystem: `SELECT DISTINCT regexp_extract(message, '"path":"(.*)","op"', 1) FROM duckdb_logs()
    WHERE message LIKE '%.parquet","op":"WRITE"%'`,
};

/** Also gives the data and delete files that `work` wrote. The engine's log is the only way to learn them. */
export async function withNewFiles<T>(
  { engine, plan }: Transaction,
  work: () => Promise<T>,
): Promise<{ result: T; files: string[] }> {
  // A compaction writes through an operator that logs nothing, so it takes the much longer log of every read and write.
  const log = isUpkeep(plan) ? "FileSystem" : "PhysicalOperator";
  await engine.query("CALL truncate_duckdb_logs()");
  await engine.query(`CALL enable_logging('${log}')`);
  const result = await work();
  const rows = await engine.query(logs[log]);
  await engine.query("CALL disable_logging()");
  return { result, files: rows.map(([file]) => String(file)).filter((file) => !file.startsWith(engine.folder)) };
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

/** One of DuckLake's template tokens that the new data files hold as text, if there is any. */
export async function findTemplateToken(transaction: Transaction, files: string[]): Promise<string | undefined> {
  const dataFiles = files.filter((file) => !file.endsWith("-delete.parquet"));
  // Upkeep writes each file with the columns that its rows were written with.
  for (const alike of isUpkeep(transaction.plan) ? dataFiles.map((file) => [file]) : [dataFiles]) {
    const token = alike.length > 0 && (await tokenIn(transaction, alike));
    if (token) return token;
  }
  return undefined;
}

async function tokenIn({ engine, signal }: Transaction, dataFiles: string[]): Promise<string | undefined> {
  const scan = `read_parquet(${quoteValue(dataFiles)}, hive_partitioning = false)`;
  const columns = await engine.describe(`FROM ${scan}`, {}, signal);
  const texts = columns.flatMap(({ type }, index) =>
    /VARCHAR|JSON|VARIANT/.test(type) ? [`#${index + 1}::VARCHAR`] : [],
  );
  if (texts.length === 0) return undefined;
  const [[token] = []] = await engine.query(
    `SELECT token FROM (
       SELECT regexp_extract(concat_ws(' ', ${texts}), ${quoteText(templateToken.source)}) AS token FROM ${scan}
       WHERE ${texts.map((text) => `contains(${text}, '{')`).join(" OR ")}
     ) WHERE token <> '' LIMIT 1`,
    {},
    signal,
  );
  return token ? String(token) : undefined;
}
