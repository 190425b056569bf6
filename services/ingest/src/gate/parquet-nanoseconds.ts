/**
 * DuckDB cuts the nanoseconds off Parquet's times of day, and off its timestamps in UTC. In a copy whose footer
 * calls them plain integers and local timestamps, they can be read whole.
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

export async function unmarkNanoseconds(path: string, copy: string, expected: number): Promise<string> {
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
  if (replaced !== expected) throw refusal("The file's times can't be read to the nanosecond.");
  await file.write(Buffer.from(footer, "latin1"), 0, length, end - length);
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
  if (type !== "BIGINT") return undefined;
  const stamp = `make_timestamp_ns(${sql})`;
  return {
    hasNanoseconds: `${sql} % 1000 <> 0`,
    usual: { sql: `${stamp}::TIMESTAMP::TIME`, type: "TIME" },
    exact: { sql: `substr(${stamp}::VARCHAR, 12)`, type: "VARCHAR" },
  };
}
