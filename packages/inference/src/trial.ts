/** The search for one column's reading. Each value that is found not to convert narrows it. Pure. */
import type { Cell, SourceColumn } from "./column.ts";
import type { Convention, Reading } from "./reading.ts";

export interface Trial {
  column: SourceColumn;
  /** Not yet ruled out, best first. */
  readings: Reading[];
  /** Those known to take every value. */
  proven: Reading[];
  /** The value that last ruled out a reading, for messages. Unset if the column is plainly text. */
  misfit?: Cell;
  /** For each convention, the last value on which the engine found one of its readings to fail. */
  failures: Partial<Record<Convention, Cell>>;
}

export function startTrial(column: SourceColumn, readings: Reading[]): Trial {
  const trial: Trial = { column, readings, failures: {}, proven: readings.filter(({ total }) => total) };
  const share = ({ pattern }: Reading): number => column.samples.filter(({ value }) => pattern?.test(value)).length;
  const narrowed = column.samples.reduce((each, sample) => ruleOut(each, sample), trial);
  const isText = narrowed.readings[0]?.total;
  // In a column of plain text, no value is to blame.
  return isText && !readings.some((reading) => 2 * share(reading) >= Math.max(1, column.samples.length))
    ? { ...narrowed, misfit: undefined }
    : narrowed;
}

/** Drops the readings whose pattern rejects the value, and the one that the engine found to fail on it. */
export function ruleOut(trial: Trial, cell: Cell, failed?: Reading): Trial {
  const readings = trial.readings.filter(
    (reading) => reading !== failed && reading.pattern?.test(cell.value) !== false,
  );
  const failures = failed?.convention ? { ...trial.failures, [failed.convention]: cell } : trial.failures;
  return readings.length < trial.readings.length ? { ...trial, readings, failures, misfit: cell } : trial;
}

/** The best reading, and the best of the opposite convention, if that is still possible. */
export function contenders({ readings }: Trial): Reading[] {
  const [best] = readings;
  if (!best) return [];
  const opposite = best.convention && { ".": ",", ",": ".", dmy: "mdy", mdy: "dmy" }[best.convention];
  const rival = opposite && readings.find(({ convention }) => convention === opposite);
  return rival ? [best, rival] : [best];
}

export function unproven(trial: Trial): Reading[] {
  return contenders(trial).filter((reading) => !trial.proven.includes(reading));
}
