/** Comparisons. They cast a column only where they must, so that its files can still be skipped by their bounds. Pure. */
import { coerce, held, settled } from "./casts.ts";
import {
  bool,
  commonType,
  distance,
  float8,
  isFloat,
  isInteger,
  isNumber,
  isQuotient,
  isText,
  mistake,
  spelling,
  type Type,
  text,
  unsupported,
} from "./types.ts";
import { fill, type Locale, runtime, type Value } from "./values.ts";

export const comparisonSymbols = ["=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"];

/** The operands in types that the engine compares as Postgres would compare the given ones. */
export function comparable(given: Value[], locale: Locale): Value[] {
  const known = given.filter(({ type }) => type.name !== "unknown").map(({ type }) => type);
  if (known.some(({ name }) => name === "other")) return given;
  // A `character` ignores its trailing spaces, and so does a string that is compared with one.
  if (
    known.length > 0 &&
    known.every(({ name }) => name === "bpchar" || name === "varchar") &&
    known.some(({ name }) => name === "bpchar")
  )
    return given.map((value) => coerce(coerce(value, { ...text, name: "bpchar" }, locale), text, locale));
  const common = known.every(isText) ? text : commonType(known);
  const read = given.map((value) => settled(value.type.name === "unknown" ? coerce(value, common, locale) : value));
  const types = read.map(({ type }) => type);
  if (!types.every(isNumber))
    return read.map((value) => (common.element ? held(value, common, locale) : coerce(value, common, locale)));
  if (types.every(({ name }) => name === "float4") || types.every(isInteger)) return read;
  if (types.some((type) => isFloat(type) || isQuotient(type)))
    return read.map((value) => coerce(value, float8, locale));
  return read;
}

export function compare(symbol: string, left: Value, right: Value, locale: Locale): Value {
  if (left.fields && right.fields) return compareRows(symbol, left.fields, right.fields, locale);
  if (!areComparable(left.type, right.type)) {
    const operation = `${spelling(left.type)} ${symbol.startsWith("IS") ? "=" : symbol} ${spelling(right.type)}`;
    throw mistake(`operator does not exist: ${operation}`, "You might need to add explicit type casts.");
  }
  const [a, b] = comparable([left, right], locale) as [Value, Value];
  if (!/^json/.test(a.type.name)) return { sql: `(${a.sql} ${symbol} ${b.sql})`, type: bool };
  if (/[<>]/.test(symbol.replace("<>", ""))) throw unorderable(a.type);
  const same = `CAST(${runtime("jsonb_equal", "$1", "$2")} AS BOOLEAN)`;
  const equal = symbol.startsWith("IS") ? `coalesce(${same}, $1 IS NULL AND $2 IS NULL)` : same;
  return { sql: fill(symbol === "=" || symbol.includes("NOT") ? equal : `NOT ${equal}`, a.sql, b.sql), type: bool };
}

function areComparable(a: Type, b: Type): boolean {
  if (a.element && b.element) return areComparable(a.element, b.element);
  const isOpen = [a, b].some(({ name }) => name === "unknown" || name === "other");
  return isOpen || (isText(a) && isText(b)) || (distance(a, b.name) ?? distance(b, a.name)) !== undefined;
}

export function unorderable(type: Type): Error {
  return unsupported(
    `Values of the type ${spelling(type)} have no order here.`,
    "Cast them to text, or take a field with ->>.",
  );
}

function compareRows(symbol: string, left: Value[], right: Value[], locale: Locale): Value {
  if (left.length !== right.length || left.length === 0) throw mistake("unequal number of entries in row expressions");
  if (left.length > 100) throw unsupported("A row that is compared has at most 100 fields.");
  const at = (index: number, as: string): string =>
    compare(as, left[index] as Value, right[index] as Value, locale).sql;
  const each = left.map((_, index) => at(index, symbol));
  if (!/^[<>]=?$/.test(symbol))
    return { sql: `(${each.join(symbol === "=" || symbol.includes("NOT") ? " AND " : " OR ")})`, type: bool };
  // The first pair that is unequal, or has a NULL, decides.
  const decided = each.slice(0, -1).map((sql, index) => `WHEN ${at(index, "=")} IS NOT TRUE THEN ${sql}`);
  return {
    sql: decided.length > 0 ? `(CASE ${decided.join(" ")} ELSE ${each.at(-1)} END)` : (each[0] as string),
    type: bool,
  };
}
