/** Parsers for the values of arguments and options. */
import { type Timestamp, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { InvalidArgumentError } from "@commander-js/extra-typings";

const maxInt32 = 2 ** 31 - 1;
const unitMs: Record<string, number> = { ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5 };

export interface TableName {
  schema: string;
  table: string;
}

/** `SCHEMA` or `SCHEMA.TABLE`. A part with a dot in it goes in double quotes, as in SQL. */
export function schemaOrTable(text: string): TableName {
  const match = /^("(?:[^"]|"")+"|[^".]+)(?:\.("(?:[^"]|"")+"|[^".]+))?$/.exec(text);
  if (!match) throw new InvalidArgumentError("Expected SCHEMA or SCHEMA.TABLE. For another project, use --project.");
  const unquote = (part = "") => (part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : part);
  return { schema: unquote(match[1]), table: unquote(match[2]) };
}

export function tableName(text: string): TableName {
  const name = schemaOrTable(text);
  if (!name.table) throw new InvalidArgumentError("Expected SCHEMA.TABLE.");
  return name;
}

export type ColumnName = TableName & { column: string };

export function schemaTableOrColumn(text: string): ColumnName {
  const parts: string[] = text.match(/"(?:[^"]|"")+"|[^".]+/g) ?? [];
  if (!text || parts.length > 3 || parts.join(".") !== text) {
    throw new InvalidArgumentError("Expected SCHEMA, SCHEMA.TABLE or SCHEMA.TABLE.COLUMN.");
  }
  const [schema = "", table = "", column = ""] = parts.map((part) => schemaOrTable(part).schema);
  return { schema, table, column };
}

export function tableOrColumn(text: string): ColumnName {
  const name = schemaTableOrColumn(text);
  if (!name.table) throw new InvalidArgumentError("Expected SCHEMA.TABLE or SCHEMA.TABLE.COLUMN.");
  return name;
}

export const dotted = ({ schema, table, column }: Partial<ColumnName>): string =>
  [schema, table, column].filter(Boolean).join(".");

export function positiveInteger(text: string): number {
  if (/^0*[1-9]\d*$/.test(text) && Number(text) <= maxInt32) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from 1 to ${maxInt32}.`);
}

/** Reads a length of time such as `30s` or `90d` into whole units. A bare number is seconds. */
export function durationIn(unit: "ms" | "s"): (text: string) => number {
  return (text) => {
    const amount = Math.ceil(milliseconds(text) / (unitMs[unit] ?? 1));
    if (amount > maxInt32) throw new InvalidArgumentError("That is too long.");
    if (amount > 0) return amount;
    throw new InvalidArgumentError("Expected a length of time such as 500ms, 30s, 5m, 12h or 90d.");
  };
}

/** A date, a time, or how long ago. Without a zone it is UTC, in which times are printed too. */
export function pointInTime(text: string): Timestamp {
  const [, date, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const ms = date ? Date.parse(`${date}T${time}${zone}`) : Date.now() - milliseconds(text);
  const isDate = !date || new Date(date).toJSON()?.startsWith(date);
  if (ms >= 0 && isDate && !/^[\d.]+$/.test(text)) return timestampFromMs(Math.round(ms));
  throw new InvalidArgumentError(
    "Expected a time such as 2030-01-31 or 2030-01-31T09:00Z, or how long ago, such as 2h.",
  );
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** An enum's values as they are typed, such as `create-schema`, without its zero. */
export function wordsOf<Value extends number>(values: Record<string, Value>): Map<string, Value> {
  const named = Object.entries(values).filter(([, value]) => value !== 0);
  return new Map(named.map(([name, value]) => [name.toLowerCase().replaceAll("_", "-"), value]));
}

function milliseconds(text: string): number {
  const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?)(ms|[smhd])?$/.exec(text) ?? [];
  return Number(amount) * (unitMs[unit] ?? 1);
}

export function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}
