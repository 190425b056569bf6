/** Runs a source's checks on a file that has been read. */

import { counted, FileRefusal, type Finding } from "@lakehouse/delimited";
import { type Engine, isEngineError } from "@lakehouse/engine";
import { type Check, countFailures, describeCheck, failingRows, parquetScan, quoteName } from "@lakehouse/sql";
import { matchName } from "./names.ts";

export interface Checked {
  /** The Parquet file. */
  path: string;
  names: string[];
  rowCount: number;
  /** A relation with the same rows in the same order, and the column `line`. */
  lines: string;
}

const findingsPerCheck = 20;
const lineColumn = "__lakehouse_line";

/** Gives a note for each warning. Fails with a FileRefusal that tells of every blocking check that failed. */
export async function runChecks(
  checks: Check[],
  file: Checked,
  engine: Engine,
  signal?: AbortSignal,
): Promise<string[]> {
  const [findings, summaries]: [Finding[], string[]] = [[], []];
  const notes: string[] = [];
  const badLines: string[] = [];
  for (const check of checks) {
    const failure = await findFailure(check, file, (sql) => engine.query(sql, {}, signal));
    if (!failure) continue;
    if (check.warn) notes.push(`Warning: ${failure.summary}`);
    else {
      summaries.push(failure.summary);
      if (failure.lines) badLines.push(`(${failure.lines})`);
      findings.push(...(failure.rows ?? [{ reason: failure.summary }]));
    }
  }
  if (findings.length === 0) return notes;
  const count = `SELECT count(DISTINCT ${lineColumn}) FROM (${badLines.join(" UNION ALL ")})`;
  const badRowCount = badLines.length > 0 ? Number((await engine.query(count, {}, signal))[0]?.[0]) : 0;
  throw new FileRefusal(findings, summaries.join(" "), badRowCount);
}

async function findFailure(
  given: Check,
  { path, names, rowCount, lines }: Checked,
  query: (sql: string) => ReturnType<Engine["query"]>,
): Promise<{ summary: string; rows?: Finding[]; lines?: string } | undefined> {
  const demand = `the check that ${describeCheck(given)}`;
  const missing = given.columns.find((column) => !matchName(column, names));
  if (missing !== undefined) return { summary: `The file has no column ${missing}, for ${demand}.` };
  const check = { ...given, columns: given.columns.map((column) => matchName(column, names) ?? column) };
  const file = parquetScan(path);
  try {
    const count = Number((await query(countFailures(check, file)))[0]?.[0]);
    if (count === 0) return undefined;
    if (check.kind === "row_count")
      return { summary: `The file has ${counted(rowCount, "row")}, and fails ${demand}.` };
    const summary = `${counted(count, "row")} ${count === 1 ? "fails" : "fail"} ${demand}.`;
    if (check.warn) return { summary };

    const values = check.columns.map((name) => `coalesce(left(CAST(${quoteName(name)} AS VARCHAR), 200), '')`);
    const failing = `SELECT ${lineColumn}, ${values.join(" || ', ' || ") || "NULL"}
       FROM (FROM ${file} POSITIONAL JOIN (SELECT line AS ${lineColumn} FROM ${lines})) ${failingRows(check)}`;
    const rows = await query(`${failing} ORDER BY 1 LIMIT ${findingsPerCheck}`);
    const column = check.columns.join(", ") || undefined;
    const finding = (line: number, value?: string): Finding =>
      value
        ? { line, column, value, reason: `fails ${demand}.` }
        : { line, column, reason: `The row fails ${demand}.` };
    return {
      summary,
      lines: failing,
      rows: rows.map(([line, value]) => finding(Number(line), (value as string | null) ?? undefined)),
    };
  } catch (error) {
    if (!isEngineError(error) || ["Lost", "Out of Memory", "IO"].includes(error.type)) throw error;
    return { summary: `The file's columns and their types don't allow ${demand} (${error.type} error).` };
  }
}
