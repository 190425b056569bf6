/**
 * DuckLake's compaction writes values without showing them. So its work is thrown away if its files hold one that it
 * may have changed, and the next try moves the rows by an INSERT.
 */
import type { CommitNote } from "@lakehouse/ducklake";
import { mayHold, toStandIns } from "@lakehouse/engine/faults";
import type { Compaction } from "@lakehouse/proto/internal";
import { parquetScan, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import type { Transaction } from "../engines.ts";
import { positionalNames } from "../guarded-sql.ts";
import { isDataFile, loggedFiles } from "../new-files.ts";
import { groupByColumns } from "./files.ts";
import { standInsOf } from "./tries.ts";
import { columnsOf } from "./values.ts";

/** In a branch, DuckLake would mark the rows with snapshots that the project never has. */
const movesByInsert = (transaction: Transaction): boolean =>
  standInsOf(transaction).kinds.length > 0 || !!transaction.plan.branch;

/** The files that the ledger must end, because this try has inserted their rows. */
export function compactionNote(transaction: Transaction): Pick<CommitNote, "replaces" | "replacedFiles"> {
  const { work } = transaction.plan;
  const step = work.case === "write" ? work.value.steps[0]?.kind : undefined;
  if (step?.case !== "compaction" || !movesByInsert(transaction)) return {};
  return { replaces: Number(step.value.tableId), replacedFiles: step.value.files };
}

export async function runCompaction(transaction: Transaction, step: Compaction): Promise<void> {
  const { engine, project, signal } = transaction;
  const { schema = "", table = "" } = step.table ?? {};
  const name = quoteName(project.name, schema, table);
  const columns = await columnsOf(transaction, name);
  if (!movesByInsert(transaction)) {
    await engine.query(step.call, {}, signal);
    return watchForNegativeZeros(transaction);
  }

  // Columns go by position, so that none hides DuckLake's `filename`.
  const values = columns.map(({ convert }, index) => convert?.(`c${index}`) ?? `c${index}`);
  const rows = `SELECT ${values.join(", ")} FROM ${name} AS old(${positionalNames(columns)})
    WHERE split_part(filename, '/', -1) IN (${step.files.map(quoteText)})`;
  const [[count] = []] = await engine.query(`INSERT INTO ${name} ${rows}`, {}, signal);
  if (Number(count) > 0) return;
  // An insert of nothing makes no commit. DuckLake can end files that have no row left without writing a value.
  const on = `${quoteText(project.name)}, ${quoteText(table)}, schema => ${quoteText(schema)}`;
  await engine.query(`SELECT count(*) FROM ducklake_rewrite_data_files(${on}, delete_threshold => 1)`, {}, signal);
}

/** Passes the floats that were read through the conversion that raises the alarm, if a sign could have been lost. */
async function watchForNegativeZeros(transaction: Transaction): Promise<void> {
  const { engine, signal } = transaction;
  const written = await loggedFiles(transaction, "WRITE");
  const read = await loggedFiles(transaction, "READ");
  if (written.length === 0 || !(await mayHaveZeroInDictionary(transaction, written))) return;
  for (const alike of await groupByColumns(transaction, read.filter(isDataFile))) {
    const columns = await engine.describe(`FROM ${parquetScan(alike)}`, {}, signal);
    const watched = columns.flatMap(({ type }, index) =>
      mayHold(type, "zero") ? `count(${toStandIns(type, standInsOf(transaction))?.(`#${index + 1}`)})` : [],
    );
    if (watched.length > 0) await engine.query(`SELECT ${watched.join(", ")} FROM ${parquetScan(alike)}`, {}, signal);
  }
}

async function mayHaveZeroInDictionary({ engine, signal }: Transaction, files: string[]): Promise<boolean> {
  const sql = `SELECT 1 FROM parquet_metadata(${quoteValue(files)})
    WHERE type IN ('FLOAT', 'DOUBLE') AND contains(encodings, 'DICTIONARY')
      AND (TRY_CAST(stats_min_value AS DOUBLE) > 0 OR TRY_CAST(stats_max_value AS DOUBLE) < 0) IS NOT TRUE LIMIT 1`;
  return (await engine.query(sql, {}, signal)).length > 0;
}
