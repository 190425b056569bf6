/**
 * Carries the values of Arrow's columns into DuckDB unchanged: as exact text in JSON, and SQL that reads it back. Pure.
 *
 * The buffers are read directly. Arrow's own getters round timestamps, and drop a byte-order mark that begins a string.
 */
import { isUtf8 } from "node:buffer";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Json, quoteName } from "@lakehouse/sql";
import { type Data, DataType, type Field, IntervalUnit, Precision, TimeUnit } from "apache-arrow";

export interface Carrier {
  /** The type in which DuckDB reads the JSON. */
  carried: string;
  /** For a value that is not NULL. */
  write(data: Data, index: number): Json;
  /** SQL that gives the value from what was carried. */
  restore(sql: string): string;
}

function carry(carrier: Carrier, data: Data | undefined, index: number): Json {
  return data && !DataType.isNull(data.type) && data.getValid(index) ? carrier.write(data, index) : null;
}

function text(restore: string | Carrier["restore"], write: Carrier["write"] = number): Carrier {
  return {
    carried: "VARCHAR",
    write,
    restore: typeof restore === "string" ? (sql) => `CAST(${sql} AS ${restore})` : restore,
  };
}

function number({ values }: Data, index: number): string {
  return Object.is(values[index], -0) ? "-0.0" : String(values[index]);
}

function bytes({ values, valueOffsets }: Data, index: number): Buffer {
  const start = Number(valueOffsets[index]);
  const end = Number(valueOffsets[index + 1]);
  return Buffer.from(values.buffer, values.byteOffset + start, end - start);
}

const hex = (data: Data, index: number): string => bytes(data, index).toString("hex");

function string(data: Data, index: number): string {
  const value = bytes(data, index);
  if (isUtf8(value)) return value.toString();
  throw new LakehouseError("INVALID_VALUE", "A string in the result is not UTF-8.", { hint: "Cast it to BINARY." });
}

function decimal({ values }: Data, index: number, scale: number): string {
  const words: number[] = [...values.subarray(4 * index, 4 * index + 4)];
  const unsigned = words.reduceRight((sum, word) => (sum << 32n) + BigInt(word), 0n);
  const unscaled = BigInt.asIntN(128, unsigned);
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0 ? "-" : ""}${scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

/** DuckDB keeps the infinities as the greatest number and its negative, and they pass through Spark as those. */
function moment(type: string, greatest: bigint, finite: Carrier["restore"]): Carrier {
  return text(
    (sql) => `CASE ${sql} WHEN '${greatest}' THEN ${type} 'infinity' WHEN '-${greatest}' THEN ${type} '-infinity'
    ELSE ${finite(`CAST(${sql} AS BIGINT)`)} END`,
  );
}

const integers: Record<number, string> = { 8: "TINYINT", 16: "SMALLINT", 32: "INTEGER", 64: "BIGINT" };
const microsPerDay = 86_400_000_000;

function carrierOf(field: Field, depth = 0): Carrier {
  const type: DataType = field.type;
  if (DataType.isNull(type)) return text("INTEGER");
  if (DataType.isBool(type)) return text("BOOLEAN", ({ values }, at) => String((values[at >> 3] >> (at & 7)) & 1));
  if (DataType.isInt(type) && type.isSigned) return text(integers[type.bitWidth] ?? "");
  if (DataType.isFloat(type)) return text(type.precision === Precision.DOUBLE ? "DOUBLE" : "FLOAT");
  if (DataType.isDecimal(type))
    return text(`DECIMAL(${type.precision},${type.scale})`, (data, at) => decimal(data, at, type.scale));
  if (DataType.isUtf8(type) || DataType.isLargeUtf8(type)) return text("VARCHAR", string);
  if (DataType.isBinary(type) || DataType.isLargeBinary(type)) return text((sql) => `unhex(${sql})`, hex);
  if (DataType.isDate(type))
    return moment("DATE", 2n ** 31n - 1n, (days) => `DATE '1970-01-01' + CAST(${days} AS INTEGER)`);
  if (DataType.isTimestamp(type) && type.unit === TimeUnit.MICROSECOND) {
    const name = type.timezone ? "timestamptz" : "timestamp";
    return moment(name, 2n ** 63n - 1n, (micros) => `make_${name}(${micros})`);
  }
  if (DataType.isDuration(type) && type.unit === TimeUnit.MICROSECOND)
    return text(
      (sql) =>
        `to_days(CAST(${sql}::BIGINT // ${microsPerDay} AS INTEGER)) + to_microseconds(${sql}::BIGINT % ${microsPerDay})`,
    );
  if (DataType.isInterval(type) && type.unit === IntervalUnit.YEAR_MONTH)
    return text((sql) => `to_months(${sql}::INTEGER)`);
  if (DataType.isList(type)) return list(carrierOf(type.valueField, depth + 1), depth);
  if (DataType.isMap(type) && type.children[0]) {
    const entries = list(carrierOf(type.children[0], depth + 1), depth);
    return { ...entries, restore: (sql) => `map_from_entries(${entries.restore(sql)})` };
  }
  if (DataType.isStruct(type) && type.children.length > 0) return struct(type.children, depth);
  throw new LakehouseError("UNSUPPORTED_TYPE", `A result from Spark can't hold the type of "${field.name}".`, {
    hint: "Cast it to STRING.",
  });
}

function list(element: Carrier, depth: number): Carrier {
  return {
    carried: `${element.carried}[]`,
    write({ valueOffsets, children }, index) {
      const start = Number(valueOffsets[index]);
      const end = Number(valueOffsets[index + 1]);
      return Array.from({ length: end - start }, (_, at) => carry(element, children[0], start + at));
    },
    restore: (sql) => `list_transform(${sql}, lambda element${depth}: ${element.restore(`element${depth}`)})`,
  };
}

/** A row is carried as one too, and its fields are named by position. */
export function struct(fields: Field[], depth = 0): Carrier & { members: Carrier[] } {
  const members = fields.map((field) => carrierOf(field, depth));
  return {
    members,
    carried: `STRUCT(${members.map(({ carried }, at) => `c${at} ${carried}`).join(", ")})`,
    write: ({ children }, index) =>
      Object.fromEntries(members.map((member, at) => [`c${at}`, carry(member, children[at], index)])),
    restore(sql) {
      const packed = members.map(({ restore }, at) => `${nameOf(fields[at])} := ${restore(`(${sql}).c${at}`)}`);
      return `CASE WHEN ${sql} IS NOT NULL THEN struct_pack(${packed.join(", ")}) END`;
    },
  };
}

/** Spark names a constant's column by its value, which DuckDB may not take for a name. */
export function nameOf(field: Field | undefined): string {
  return quoteName(field?.name.replaceAll("\0", "\\0") || "''");
}
