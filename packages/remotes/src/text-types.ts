/**
 * The types that text in a CSV file, a JSON file or a partition's folder can be given. DuckDB's own casts would round
 * `1.5` into an integer and drop the zeros of `007`, so a value must first match its type's pattern. Pure.
 */

const date = String.raw`\d{4}-\d\d-\d\d`;
const time = String.raw`${date}[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?`;

/** Narrowest first. The patterns mean the same to JavaScript and to DuckDB. */
export const textTypes: { type: string; pattern: string; quotedInJson: boolean }[] = [
  { type: "BOOLEAN", pattern: "true|false|True|False|TRUE|FALSE", quotedInJson: false },
  { type: "BIGINT", pattern: String.raw`0|-?[1-9]\d{0,18}`, quotedInJson: false },
  {
    type: "DOUBLE",
    // No more digits than a DOUBLE is ever printed with, and no whole number that it would round.
    pattern: String.raw`-?(0(\.0{0,20}\d{1,17})?|${Array.from(
      { length: 15 },
      (_, more) => String.raw`[1-9]\d{${more}}(\.\d{1,${16 - more}})?`,
    ).join("|")})([eE][+-]?[0-2]?\d{1,2})?`,
    quotedInJson: false,
  },
  { type: "DATE", pattern: date, quotedInJson: true },
  { type: "TIMESTAMP", pattern: time, quotedInJson: true },
  { type: "TIMESTAMP WITH TIME ZONE", pattern: String.raw`${time}(Z|[+-]\d\d(:?\d\d)?)`, quotedInJson: true },
];

/** SQL for whether a number, given as SQL for its text, prints back from a DOUBLE with the same digits. */
export function survivesDouble(text: string): string {
  const digits = (number: string): string => String.raw`trim(regexp_replace(${number}, '[eE].*|\D', '', 'g'), '0')`;
  const double = `TRY_CAST(${text} AS DOUBLE)`;
  return `CASE WHEN length(${text}) < 16 AND abs(${double}) BETWEEN 1e-300 AND 1e300 THEN true
    ELSE coalesce(${digits(text)} = ${digits(`CAST(${double} AS VARCHAR)`)}, false) END`;
}

/**
 * What a CSV column shows of how its writer spells numbers: a `point` or a `comma` that can only be decimal, or else
 * values that may not be what a DOUBLE makes of them. `1.234` may be `grouped` by thousands, which is likelier for
 * a `1.500` that is `padded` while `12` is not. `1E5` may be a `code`.
 */
export function numberHabits(column: string): string {
  const all = (pattern: string): string => `bool_and(regexp_full_match(${column}, '${pattern}'))`;
  const some = (pattern: string): string => `bool_or(regexp_full_match(${column}, '${pattern}'))`;
  const whole = String.raw`-?\d+`;
  const grouped = (mark: string): string => String.raw`-?[1-9]\d{0,2}([${mark}]\d{3})+`;
  return `CASE WHEN ${all(whole)} THEN 'none'
    WHEN ${all(`${whole}|${grouped(".")}`)} THEN if(${some(String.raw`.*\.\d\d0`)} AND ${some(String.raw`-?[1-9]\d*`)}, 'padded', 'grouped')
    WHEN ${all(`${whole}|${grouped(",")}`)} THEN 'none'
    WHEN ${all(String.raw`${whole}([eE]\d+)?`)} THEN 'code'
    WHEN ${all(String.raw`(${whole}|${grouped(".")})(,\d+)?`)} THEN 'comma'
    WHEN ${all(String.raw`(${whole}|${grouped(",")})(\.\d+)?([eE][+-]?\d+)?`)} THEN 'point' ELSE 'none' END`;
}

/** Whether the column at `index` holds fractions, by the `numberHabits` of all columns. It decides as an import does. */
export function isSurelyDouble(habits: string[], index: number, delimiters: string[]): boolean {
  const habit = habits[index];
  if (habit !== "grouped" && habit !== "padded") return habit !== "code";
  if (habits.includes("comma")) return false;
  if (habits.includes("point")) return true;
  return delimiters.every((delimiter) => delimiter === "," || (delimiter !== ";" && habit !== "padded"));
}

function isOfType(value: string, type: string): boolean {
  if (type === "BIGINT") return /^(0|-?[1-9]\d{0,17})$/.test(value);
  if (type === "DATE") return new RegExp(`^${date}$`).test(value) && !!new Date(value).toJSON()?.startsWith(value);
  return type === "VARCHAR";
}

export function partitionFits(values: Set<string>, type: string): boolean {
  return values.values().every((value) => isOfType(value, type));
}

export function partitionType(values: Set<string>): string {
  return (values.size > 0 && ["BIGINT", "DATE"].find((type) => partitionFits(values, type))) || "VARCHAR";
}
