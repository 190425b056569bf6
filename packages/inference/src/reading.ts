import { quoteText } from "@lakehouse/sql";
import type { SourceColumn } from "./column.ts";

/** A way of writing that changes what a value means: the decimal separator, or the order of day and month. */
export type Convention = "." | "," | "dmy" | "mdy";

/** One way to take all of a column's values as one type. */
export interface Reading {
  type: string;
  /** SQL for the value in that type, or for NULL if it doesn't convert without loss. It never fails. */
  convert(column: SourceColumn): string;
  /** Matches every value that converts, and perhaps others. A sample that doesn't match rules the reading out. */
  pattern?: RegExp;
  /** It takes every value, so needs no check. */
  total?: boolean;
  /** Only a column without any value has this reading. */
  empty?: boolean;
  convention?: Convention;
  /**
   * The reading accepts values that are valid in its convention but exceed the type's range or precision. If it is
   * chosen, the file is refused. Without it, 1.555 would be loaded as 1555 into a column with two decimals.
   */
  unfit?: boolean;
  /** Tells the user what was changed. It completes a sentence that begins "Column x". */
  note?: string;
  /** For a type whose size depends on the values: aggregates to compute first, and the reading that they lead to. */
  sizing?: { measures(column: SourceColumn): string[]; sized(measured: number[]): Reading };
}

export const textReading: Reading = { type: "VARCHAR", total: true, convert: (column) => column.text };

export function emptyReading(type: string): Reading {
  return { type, empty: true, pattern: /(?!)/, convert: () => `CAST(NULL AS ${type})` };
}

/** SQL for the converted value, which fails with `message` on one that the reading doesn't take. */
export function checked(column: SourceColumn, { total, empty, convert }: Reading, message: string): string {
  const value = convert(column);
  const fail = `error(${quoteText(message)})`;
  if (total) return value;
  if (empty) return `CASE WHEN ${column.trimmed} IS NULL THEN ${value} ELSE ${fail} END`;
  return `CASE WHEN ${column.trimmed} IS NOT NULL THEN coalesce(${value}, ${fail}) END`;
}

/** A reading of the values that match `pattern`, which must mean the same to JavaScript and to DuckDB. */
export function matching(pattern: string, type: string, convert: (value: string) => string): Reading {
  return {
    type,
    pattern: new RegExp(`^(?:${pattern})$`),
    convert: ({ trimmed }) => `CASE WHEN ${matches(trimmed, pattern)} THEN ${convert(trimmed)} END`,
  };
}

export function matches(value: string, pattern: string): string {
  return `regexp_full_match(${value}, ${quoteText(pattern)})`;
}

/** `value` as another type, if it comes back unchanged. */
export function roundTrip(value: string, from: string, to: string): string {
  const cast = `TRY_CAST(${value} AS ${to})`;
  return `CASE WHEN TRY_CAST(${cast} AS ${from}) IS NOT DISTINCT FROM ${value} THEN ${cast} END`;
}

export function anyCase(words: string): string {
  return words.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
