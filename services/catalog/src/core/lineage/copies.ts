/** Traces for the writes that have no query to follow. Pure. */
import type { Trace } from "@lakehouse/engine";

/** Each row is one of the first read's, in which only the `kept` columns have their old values. */
export function keeping(columns: string[], kept: string[]): Trace {
  return {
    columns: columns.map((column) => ({
      sources: kept.includes(column) ? [{ read: 0, column, kind: "copy" }] : [],
      isText: true,
    })),
    uses: [
      { read: 0, chooses: false, carried: kept.map((column) => [column, [columns.indexOf(column)]]), grouping: "" },
    ],
  };
}
