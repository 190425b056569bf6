/**
 * DuckDB cuts the nanoseconds off Parquet's times of day, its timestamps in UTC and its legacy INT96 timestamps. In a
 * copy whose footer calls them plain integers, local timestamps and bytes, they can be read whole.
 */
import { open, rename, rm } from "node:fs/promises";
import { parquetScan, parseType, printType, quoteText, type SqlType } from "@lakehouse/sql";
import type { Engine } from "../engine.ts";

/** A condition on `parquet_schema`. */
export const nanosecondFields =
  "regexp_matches(logical_type, '^(TimeType|TimestampType\\(isAdjustedToUTC=1).*NanoSeconds')";

/** Thrift's compact encoding: TIMESTAMP (8) or TIME (7), in UTC (0x11) or not (0x12), of NANOS. Type 9 is unassigned. */
const nanos = "\x1c\x3c\0\0";
const replacements = [
  [`\x8c\x11${nanos}`, `\x8c\x12${nanos}`],
  [`\x7c\x11${nanos}`, `\x9c\x11${nanos}`],
  [`\x7c\x12${nanos}`, `\x9c\x12${nanos}`],
] as const;

/** A field's type, INT96 (3), and its length if it has one, before its repetition and its name. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a footer is bytes
const int96Field = /\x15\x06(?:\x25|\x15[\x80-\xff]?[\0-\x7f]\x15)(?=[\0\x02\x04]\x18)/g;
/** FIXED_LEN_BYTE_ARRAY (7), of 12 bytes. */
const bytesField = "\x15\x0e\x15\x18\x15";

/**
 * Changes the file's footer in place, and returns false if it can't. `marked` is how many fields match
 * `nanosecondFields`, and `int96` how many are INT96. If `int96` is 0, any INT96 fields stay as they are.
 */
export function unmarkNanoseconds(path: string, marked: number, int96: number): Promise<boolean> {
  return changeFooter(path, (original) => {
    let footer = original;
    let replaced = 0;
    for (const [mark, replacement] of replacements) {
      replaced += footer.split(mark).length - 1;
      footer = footer.replaceAll(mark, replacement);
    }
    if (int96 > 0) {
      replaced += footer.match(int96Field)?.length ?? 0;
      footer = footer.replace(int96Field, bytesField);
    }
    return replaced === marked + int96 ? footer : undefined;
  });
}

/** A group's logical type VARIANT (16), with or without its version. Without that mark, its parts can be read as bytes. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a footer is bytes
const variantMark = /(?<=[\x1c\x5c]\x0c)\x20(?=(\x13\x01)?\0\0\0)/g;
const unassignedType = "\x12";

/** `change` takes and gives the footer's bytes as Latin-1. If it gives undefined, the file stays as it is. */
async function changeFooter(path: string, change: (footer: string) => string | undefined): Promise<boolean> {
  await using file = await open(path, "r+");
  const end = (await file.stat()).size - 8;
  const length = (await file.read(Buffer.alloc(4), 0, 4, end)).buffer.readUInt32LE();
  const footer = change((await file.read(Buffer.alloc(length), 0, length, end - length)).buffer.toString("latin1"));
  if (footer === undefined) return false;
  const ending = Buffer.from(`${footer}\0\0\0\0PAR1`, "latin1");
  ending.writeUInt32LE(footer.length, footer.length);
  await file.write(ending, 0, ending.length, end - length);
  return true;
}

/**
 * The columns in which a value, at any depth, has nanoseconds that DuckDB would truncate. It deletes the file, which
 * must be a local copy. Returns undefined if the footer can't be changed to expose the nanoseconds.
 */
export async function findCutColumns(
  engine: Engine,
  copy: string,
  signal?: AbortSignal,
): Promise<string[] | undefined> {
  await changeFooter(copy, (footer) => footer.replace(variantMark, unassignedType));
  const meant = await engine.describe(`FROM ${parquetScan(copy)}`, {}, signal);
  const counts = `SELECT count(*) FILTER (${nanosecondFields}), count(*) FILTER (type = 'INT96')`;
  const [[marked, int96] = []] = await engine.query(`${counts} FROM parquet_schema(${quoteText(copy)})`, {}, signal);
  // The engine may remember the footer of a path that it has read.
  const unmarked = `${copy}.unmarked`;
  await rename(copy, unmarked);
  try {
    if (!(await unmarkNanoseconds(unmarked, Number(marked), Number(int96)))) return undefined;
    const scan = parquetScan(unmarked);
    const read = await engine.describe(`FROM ${scan}`, {}, signal);
    const names = read.map((_, index) => `c${index}`);
    const tests = read.map(({ type }, index) => hasNanoseconds(`c${index}`, type, meant[index]?.type ?? type));
    const list = tests.map((test) => `bool_or(${test ?? "false"})`);
    const [found = []] = await engine.query(`SELECT ${list} FROM ${scan} AS file(${names})`, {}, signal);
    return meant.filter((_, index) => found[index]).map(({ name }) => name);
  } finally {
    await rm(unmarked);
  }
}

/** A SQL test for nanoseconds in a value of type `read` in the copy and `meant` in the original, if those differ. */
export function hasNanoseconds(sql: string, read: string, meant: string): string | undefined {
  return leafTests(sql, parseType(read), parseType(meant)).join(" OR ") || undefined;
}

function leafTests(sql: string, read: SqlType, meant: SqlType, inVariant = false): string[] {
  const inList = (list: string, readItem: SqlType, meantItem: SqlType): string[] =>
    leafTests("item", readItem, meantItem, inVariant).map(
      (test) => `list_bool_or(list_transform(${list}, lambda item: ${test}))`,
    );
  if (read.kind === "list" && meant.kind === "list") return inList(sql, read.element, meant.element);
  if (read.kind === "map" && meant.kind === "map")
    return [
      ...inList(`map_keys(${sql})`, read.key, meant.key),
      ...inList(`map_values(${sql})`, read.value, meant.value),
    ];
  if (read.kind === "struct" && meant.kind === "struct")
    return read.fields.flatMap(({ name, type }, index) => {
      const field = `struct_extract_at(${sql}, ${index + 1})`;
      const isPart = inVariant || /^STRUCT\("?metadata"? BLOB, "?value"? BLOB/.test(printType(read));
      if (isPart && name === "value" && printType(type) === "BLOB")
        return `__lakehouse_has_nanoseconds(${field}) <> ''`;
      return leafTests(field, type, meant.fields[index]?.type ?? type, isPart);
    });
  if (read.kind !== "scalar" || meant.kind !== "scalar" || read.text === meant.text) return [];
  const counts: Record<string, string> = { TIMESTAMP_NS: `epoch_ns(${sql})`, BLOB: int96Parts(sql).nanoseconds };
  return [`${counts[read.name] ?? sql} % 1000 <> 0`];
}

/** Eight bytes count the nanoseconds of the day, and four the Julian day, each with its lowest byte first. */
export function int96Parts(sql: string): { days: string; nanoseconds: string } {
  const integer = (start: number, size: number): string => {
    const bytes = Array.from({ length: size }, (_, at) => `substr(hex(${sql}), ${2 * (start + size - at) - 1}, 2)`);
    return `CAST('0x' || ${bytes.join(" || ")} AS BIGINT)`;
  };
  return { days: `(${integer(8, 4)} - 2440588)`, nanoseconds: integer(0, 8) };
}
