/** Which types a table holds without changing a value, and which changes of type keep every value. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { variantsAsJson } from "./conversions.ts";
import { foldName } from "./quote.ts";
import { mapType, parseType, printType, type SqlType, scalar } from "./types.ts";

/** The bits that each integer type has for a positive value, and the decimal digits that it needs. */
const integers: Record<string, { bits: number; digits: number } | undefined> = {
  TINYINT: { bits: 7, digits: 3 },
  UTINYINT: { bits: 8, digits: 3 },
  SMALLINT: { bits: 15, digits: 5 },
  USMALLINT: { bits: 16, digits: 5 },
  INTEGER: { bits: 31, digits: 10 },
  UINTEGER: { bits: 32, digits: 10 },
  BIGINT: { bits: 63, digits: 19 },
  UBIGINT: { bits: 64, digits: 20 },
};

const exact = new Set([
  ...Object.keys(integers),
  ..."BOOLEAN FLOAT DOUBLE DECIMAL VARCHAR JSON BLOB UUID DATE TIME VARIANT GEOMETRY".split(" "),
  "TIMESTAMP",
  "TIMESTAMP_S",
  "TIMESTAMP_MS",
  "TIMESTAMP_NS",
  "TIMESTAMP WITH TIME ZONE",
]);

/** Types that Parquet would change or can't hold, with one that keeps the same values. A sum of integers is a HUGEINT. */
const substitutes: Record<string, string | undefined> = {
  HUGEINT: "DECIMAL(38,0)",
  UHUGEINT: "DECIMAL(38,0)",
  ENUM: "VARCHAR",
};

const isVariant = (type: SqlType): boolean => type.kind === "scalar" && type.name === "VARIANT";

function toStored(type: SqlType, otherwise: (type: SqlType) => SqlType): string {
  const stored = mapType(type, (part) => {
    if (part.kind === "list") return { ...part, size: undefined };
    // Parquet's writer takes a VARIANT only as a whole column.
    if (type.kind !== "scalar" && isVariant(part)) return otherwise(part);
    if (part.kind === "scalar" && exact.has(part.name)) return part;
    if (part.kind === "map" || (part.kind === "struct" && part.fields.every((field) => field.name))) return part;
    const substitute = part.kind === "scalar" && substitutes[part.name];
    return substitute ? scalar(substitute) : otherwise(part);
  });
  return printType(stored);
}

function unstorable(column: string, type: string, instead: string): LakehouseError {
  const message = `Column "${column}": a table can't hold ${type} without changing values.`;
  return new LakehouseError("UNSUPPORTED_TYPE", message, { hint: `Use ${instead}.` });
}

/** The type in which a table keeps a query's column. A value that doesn't fit it fails the cast. */
export function storedType(column: string, type: string): string {
  return toStored(parseType(type), (part) => {
    if (isVariant(part))
      throw unstorable(column, "a VARIANT inside another type", "JSON there, or make the whole column a VARIANT");
    const name = printType(part);
    const instead = name === "INTERVAL" ? "a number of seconds, as epoch() gives, or VARCHAR" : "VARCHAR";
    throw unstorable(column, name, instead);
  });
}

/** A type that the user spelt out is taken as it is, or refused. */
export function declaredType(column: string, type: string): string {
  const stored = storedType(column, type);
  if (stored !== printType(parseType(type))) throw unstorable(column, type, stored);
  return stored;
}

/** The type in which a Parquet download holds a column: text, where nothing else keeps the value. */
export function downloadedType(type: string): string {
  return toStored(parseType(type), (part) => scalar(isVariant(part) ? "JSON" : "VARCHAR"));
}

/** SQL that gives a column in that type. */
export function castForDownload(column: string, type: string): string {
  return `CAST(${type === "VARIANT" ? column : variantsAsJson(column, type)} AS ${downloadedType(type)})`;
}

/** Whether every value of `from` is the same value in `to`, and old files' statistics stay true. */
export function widens(from: SqlType, to: SqlType): boolean {
  if (from.kind === "scalar" && to.kind === "scalar") return from.text === to.text || widensNumber(from.text, to.text);
  if (from.kind === "list" && to.kind === "list") return widens(from.element, to.element);
  if (from.kind === "map" && to.kind === "map") return widens(from.key, to.key) && widens(from.value, to.value);
  if (from.kind !== "struct" || to.kind !== "struct") return false;
  return from.fields.every(({ name, type }) =>
    to.fields.some((field) => foldName(field.name) === foldName(name) && widens(type, field.type)),
  );
}

// FLOAT to DOUBLE is missing on purpose: the old bounds are rounded text, so filters would then skip matching files.
function widensNumber(from: string, to: string): boolean {
  const narrow = integers[from];
  const wide = integers[to];
  if (narrow && wide) return wide.bits > narrow.bits && (from.startsWith("U") || !to.startsWith("U"));
  const before = narrow ? { whole: narrow.digits, scale: 0 } : decimalDigits(from);
  const after = decimalDigits(to);
  return !!before && !!after && after.whole >= before.whole && after.scale >= before.scale;
}

function decimalDigits(type: string): { whole: number; scale: number } | undefined {
  const [, width, scale] = /^DECIMAL\((\d+),\s*(\d+)\)$/.exec(type) ?? [];
  return width ? { whole: Number(width) - Number(scale), scale: Number(scale) } : undefined;
}
