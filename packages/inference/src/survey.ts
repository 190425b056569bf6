/** Checks readings against every value of the file. */
import type { Json } from "@lakehouse/sql";
import type { Cell, SourceColumn } from "./column.ts";
import type { Reading } from "./reading.ts";
import { contenders, ruleOut, type Trial, unproven } from "./trial.ts";

/** Computes aggregates over the whole file, in one scan. */
export type Aggregate = (expressions: string[]) => Promise<Json[]>;

/** Scans until each column's best readings are proven, or it has none left. A scan covers all open columns at once. */
export async function survey(given: Trial[], aggregate: Aggregate): Promise<Trial[]> {
  const trials = [...given];
  for (;;) {
    const checks = trials.flatMap((trial, index) => unproven(trial).map((reading) => ({ ...trial, index, reading })));
    if (checks.length === 0) return trials;
    const results = await aggregate(checks.map(({ column, reading }) => question(column, reading)));
    for (const [at, { index, reading }] of checks.entries()) {
      trials[index] = learn(trials[index] as Trial, reading, results[at] ?? null);
    }
  }
}

function question(column: SourceColumn, { sizing, empty, convert }: Reading): string {
  if (sizing) return `[${sizing.measures(column)}]`;
  return firstCell(column, empty ? "true" : `(${convert(column)}) IS NULL`);
}

function learn(trial: Trial, reading: Reading, answer: Json): Trial {
  if (reading.sizing) {
    const sized = reading.sizing.sized((answer as Json[]).map(Number));
    return { ...trial, readings: trial.readings.map((each) => (each === reading ? sized : each)) };
  }
  const cell = toCell(answer);
  if (!cell) return { ...trial, proven: [...trial.proven, reading] };
  const narrowed = ruleOut(trial, cell, reading);
  return reading.empty && narrowed.readings[0]?.total ? { ...narrowed, misfit: undefined } : narrowed;
}

/** For each column, the first value that its two contending readings convert differently. */
export async function findDoubts(trials: Trial[], aggregate: Aggregate): Promise<Map<Trial, Cell>> {
  const contested = trials.filter((trial) => contenders(trial).length > 1);
  if (contested.length === 0) return new Map();
  const results = await aggregate(
    contested.map((trial) => {
      const values = contenders(trial).map(({ convert }) => `(${convert(trial.column)})`);
      return firstCell(trial.column, values.join(" <> "));
    }),
  );
  const cells = contested.map((trial, index) => [trial, toCell(results[index] ?? null)] as const);
  return new Map(cells.filter((entry): entry is [Trial, Cell] => entry[1] !== undefined));
}

/** SQL for a cell as text that sorts by line. The line number goes first, so a value keeps a leading BOM. */
export function cellSql({ trimmed }: SourceColumn): string {
  return `lpad(CAST(line AS VARCHAR), 15, '0') || left(${trimmed}, 500)`;
}

/** SQL for the first cell that meets `condition`. */
function firstCell(column: SourceColumn, condition: string): string {
  return `min(CASE WHEN ${column.trimmed} IS NULL THEN NULL WHEN ${condition} THEN ${cellSql(column)} END)`;
}

export function toCell(answer: Json): Cell | undefined {
  return typeof answer === "string" ? { line: Number(answer.slice(0, 15)), value: answer.slice(15) } : undefined;
}
