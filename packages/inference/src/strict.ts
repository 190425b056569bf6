/**
 * Infers types for text files that are queried in place, as a mount's are. Only the type is stored between statements,
 * so each type accepts one format, and a column in any other format stays text.
 */
import type { SourceColumn } from "./column.ts";
import { newNumberReadings, significant } from "./numbers.ts";
import { emptyReading, matching, type Reading, textReading } from "./reading.ts";
import { type Aggregate, findDoubts, survey } from "./survey.ts";
import { startTrial } from "./trial.ts";
import { verdictsOn } from "./verdict.ts";

/** The type of a column's values before conversion. A column that fits no other type keeps it. */
export type Holder = "VARCHAR" | "JSON";

const date = String.raw`\d{4}-\d\d-\d\d`;
const time = String.raw`${date}[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?`;
/** No more digits than a DOUBLE is ever printed with, and no whole number that it would round. */
const digits = Array.from({ length: 15 }, (_, more) => String.raw`[1-9]\d{${more}}(\.\d{1,${16 - more}})?`);

/** Narrowest first. DuckDB's own casts would round `1.5` into an integer and drop the zeros of `007`. */
export const textTypes: { type: string; pattern: string; quotedInJson: boolean }[] = [
  { type: "BOOLEAN", pattern: "true|false|True|False|TRUE|FALSE", quotedInJson: false },
  { type: "BIGINT", pattern: String.raw`0|-?[1-9]\d{0,18}`, quotedInJson: false },
  {
    type: "DOUBLE",
    pattern: String.raw`-?(0(\.0{0,20}\d{1,17})?|${digits.join("|")})([eE][+-]?[0-2]?\d{1,2})?`,
    quotedInJson: false,
  },
  { type: "DATE", pattern: date, quotedInJson: true },
  { type: "TIMESTAMP", pattern: time, quotedInJson: true },
  { type: "TIMESTAMP WITH TIME ZONE", pattern: String.raw`${time}(Z|[+-]\d\d(:?\d\d)?)`, quotedInJson: true },
];

/** SQL for whether a number, given as SQL for its text, prints back from a DOUBLE with the same digits. */
export function survivesDouble(text: string): string {
  const double = `TRY_CAST(${text} AS DOUBLE)`;
  return `CASE WHEN length(${text}) < 16 AND abs(${double}) BETWEEN 1e-300 AND 1e300 THEN true
    ELSE coalesce(${significant(text)} = ${significant(`CAST(${double} AS VARCHAR)`)}, false) END`;
}

function exactly(text: string, type: string): string {
  const cast = `TRY_CAST(${text} AS ${type})`;
  return type === "DOUBLE" ? `CASE WHEN ${survivesDouble(text)} THEN ${cast} END` : cast;
}

const jsonReadings: Reading[] = [
  ...textTypes.map(({ type, pattern, quotedInJson }) =>
    matching(quotedInJson ? `"(${pattern})"` : pattern, type, (value) => exactly(`(${value} ->> '$')`, type)),
  ),
  { type: "VARCHAR", convert: ({ text }) => `CASE WHEN json_type(${text}) = 'VARCHAR' THEN ${text} ->> '$' END` },
  { ...textReading, type: "JSON" },
];

/** Keeps `1E5` as text: it is more likely a code than a number, unless the column also holds a fraction. */
const codes = matching(String.raw`(0|-?[1-9]\d*)([eE]\d+)?`, "VARCHAR", (value) => value);

/** These leave a column as text. They compete with the plain reading of `1.234`, and reveal the file's convention. */
const styledNumbers = newNumberReadings(false)
  .filter(({ note, type }) => note && type === "DOUBLE")
  .map((reading) => ({ ...reading, type: "VARCHAR" }));

const csvReadings: Reading[] = [
  ...textTypes.flatMap(({ type, pattern }): Reading[] => {
    const reading = matching(pattern, type, (value) => exactly(value, type));
    return type === "DOUBLE" ? [codes, { ...reading, convention: "." }, ...styledNumbers] : [reading];
  }),
  textReading,
];

const readings: Record<Holder, Reading[]> = { VARCHAR: csvReadings, JSON: jsonReadings };

/** Checks every value, so that a late one can't fail a type that the first ones suggest. */
export async function strictTypes(
  columns: SourceColumn[],
  holder: Holder,
  delimiter: string | undefined,
  aggregate: Aggregate,
): Promise<string[]> {
  // Text is checked too, since reading it is what finds a damaged row.
  const candidates = [emptyReading(holder), ...readings[holder].map((reading) => ({ ...reading, total: false }))];
  const started = columns.map((column) => startTrial(column, candidates));
  const trials = await survey(started, aggregate);
  const verdicts = verdictsOn(trials, { doubts: await findDoubts(trials, aggregate), wanted: [], delimiter });
  return verdicts.map((verdict) => ("type" in verdict ? verdict.type : holder));
}

/** The reading of a column that `strictTypes` gave this type. */
export function strictReading(type: string, holder: Holder): Reading {
  // Where several readings have this type, the last accepts every value that the others do.
  return readings[holder].findLast((reading) => reading.type === type) ?? emptyReading(type);
}
