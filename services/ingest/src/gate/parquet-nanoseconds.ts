/**
 * DuckDB cuts the nanoseconds off Parquet's times of day, its timestamps in UTC and its legacy INT96 timestamps. In a
 * copy whose footer calls them plain integers, local timestamps and bytes, they can be read whole.
 */
import { constants, copyFile, open } from "node:fs/promises";
import { refusal } from "@lakehouse/delimited/refusal";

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

/** `marked` and `int96` count the fields of either kind. With 0 for the latter, any INT96 fields stay as they are. */
export async function unmarkNanoseconds(path: string, copy: string, marked: number, int96: number): Promise<string> {
  await copyFile(path, copy, constants.COPYFILE_FICLONE);
  await using file = await open(copy, "r+");
  const end = (await file.stat()).size - 8;
  const length = (await file.read(Buffer.alloc(4), 0, 4, end)).buffer.readUInt32LE();
  let footer = (await file.read(Buffer.alloc(length), 0, length, end - length)).buffer.toString("latin1");
  let replaced = 0;
  for (const [mark, replacement] of replacements) {
    replaced += footer.split(mark).length - 1;
    footer = footer.replaceAll(mark, replacement);
  }
  if (int96 > 0) {
    replaced += footer.match(int96Field)?.length ?? 0;
    footer = footer.replace(int96Field, bytesField);
  }
  if (replaced !== marked + int96) throw refusal("The file's times can't be read to the nanosecond.");
  const ending = Buffer.from(`${footer}\0\0\0\0PAR1`, "latin1");
  ending.writeUInt32LE(footer.length, footer.length);
  await file.write(ending, 0, ending.length, end - length);
  return copy;
}

interface Restored {
  hasNanoseconds: string;
  /** For a column in which no value has any. */
  usual: { sql: string; type: string };
  exact: { sql: string; type: string };
}

/** What an unmarked column becomes. Within a list or a struct, values stay as they are read. */
export function restore(sql: string, type: string): Restored | undefined {
  if (type === "TIMESTAMP_NS") {
    const usual = { sql: `${sql}::TIMESTAMP::TIMESTAMPTZ`, type: "TIMESTAMP WITH TIME ZONE" };
    return { hasNanoseconds: `epoch_ns(${sql}) % 1000 <> 0`, usual, exact: { sql, type } };
  }
  if (type === "BLOB") return restoreInt96(sql);
  if (type !== "BIGINT") return undefined;
  const stamp = `make_timestamp_ns(${sql})`;
  return {
    hasNanoseconds: `${sql} % 1000 <> 0`,
    usual: { sql: `${stamp}::TIMESTAMP::TIME`, type: "TIME" },
    exact: { sql: `substr(${stamp}::VARCHAR, 12)`, type: "VARCHAR" },
  };
}

/** Eight bytes count the nanoseconds of the day, and four the Julian day, each with its lowest byte first. */
function restoreInt96(sql: string): Restored {
  const integer = (start: number, size: number): string => {
    const bytes = Array.from({ length: size }, (_, at) => `substr(hex(${sql}), ${2 * (start + size - at) - 1}, 2)`);
    return `CAST('0x' || ${bytes.join(" || ")} AS BIGINT)`;
  };
  const days = `(${integer(8, 4)} - 2440588)`;
  const nanoseconds = integer(0, 8);
  return {
    hasNanoseconds: `${nanoseconds} % 1000 <> 0`,
    usual: { sql: `make_timestamp(${days} * 86400000000 + ${nanoseconds} // 1000)`, type: "TIMESTAMP" },
    exact: { sql: `make_timestamp_ns(${days} * 86400000000000 + ${nanoseconds})`, type: "TIMESTAMP_NS" },
  };
}
