/** Keeps the nanoseconds that DuckDB would truncate, by reading a copy of the file without those type annotations. */
import { constants, copyFile } from "node:fs/promises";
import { refusal } from "@lakehouse/delimited";
import { type Engine, findCutColumns, int96Parts, unmarkNanoseconds } from "@lakehouse/engine";

const unreadable = "The file's times can't be read to the nanosecond.";

/** `marked` and `int96` count the fields to unmark. */
export async function unmarkedCopy(path: string, copy: string, marked: number, int96: number): Promise<string> {
  await copyFile(path, copy, constants.COPYFILE_FICLONE);
  if (!(await unmarkNanoseconds(copy, marked, int96))) throw refusal(unreadable);
  return copy;
}

/** Nested INT96 timestamps, and those in a VARIANT, are read only to the microsecond. Refuses a value that this would cut. */
export async function refuseCutColumns(
  path: string,
  copy: string,
  engine: Engine,
  signal?: AbortSignal,
  variants?: string[],
): Promise<void> {
  await copyFile(path, copy, constants.COPYFILE_FICLONE);
  const columns = await findCutColumns(engine, copy, signal);
  if (!columns) throw refusal(unreadable);
  const column = columns.find((name) => !variants || variants.includes(name));
  if (column === undefined) return;
  const reason = variants
    ? "It has a timestamp in UTC with nanoseconds, which a VARIANT can't hold."
    : "It has INT96 timestamps with nanoseconds, which can't be read from a file that nests that type.";
  throw refusal({ column, reason }, "Write the file again with columns of INT64 timestamps of nanoseconds.");
}

interface Restored {
  /** For a column in which no value has nanoseconds. */
  usual: { sql: string; type: string };
  exact: { sql: string; type: string };
}

/** SQL that converts an unmarked column back to a time. Undefined for a list or a struct, which stays as read. */
export function restore(sql: string, type: string): Restored | undefined {
  if (type === "TIMESTAMP_NS") {
    const usual = { sql: `${sql}::TIMESTAMP::TIMESTAMPTZ`, type: "TIMESTAMP WITH TIME ZONE" };
    return { usual, exact: { sql, type } };
  }
  if (type === "BLOB") {
    const { days, nanoseconds } = int96Parts(sql);
    return {
      usual: { sql: `make_timestamp(${days} * 86400000000 + ${nanoseconds} // 1000)`, type: "TIMESTAMP" },
      exact: { sql: `make_timestamp_ns(${days} * 86400000000000 + ${nanoseconds})`, type: "TIMESTAMP_NS" },
    };
  }
  if (type !== "BIGINT") return undefined;
  const stamp = `make_timestamp_ns(${sql})`;
  return {
    usual: { sql: `${stamp}::TIMESTAMP::TIME`, type: "TIME" },
    exact: { sql: `substr(${stamp}::VARCHAR, 12)`, type: "VARCHAR" },
  };
}
