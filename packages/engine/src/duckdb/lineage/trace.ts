/** What is asked of the analysis of lineage, and what it answers. */
import { quoteName } from "@lakehouse/sql";

/**
 * How a value comes from a source column, from the least telling to the most. A `copy` is the same value. One that is
 * `computed` may draw on many rows, and one of `row` only on its own.
 */
export const derivationKinds = ["count", "copy", "row", "computed"] as const;
export type DerivationKind = (typeof derivationKinds)[number];

export interface TraceRequest {
  /** A query in which each table or view is read through `markedColumn`. */
  sql: string;
  /** A name for each read, by its index. It goes into formulas. */
  labels: string[];
  /** The read whose rows the query updates. It counts only for the columns that keep a value of it. */
  updated?: number;
}

export interface Trace {
  columns: TracedColumn[];
  uses: TracedUse[];
}

export interface TracedColumn {
  sources: { read: number; column: string; kind: DerivationKind }[];
  /** A digest of the expression that makes it. Absent for a plain copy. */
  formula?: string;
  isText: boolean;
}

/** One way in which the result depends on the rows of a read. */
export interface TracedUse {
  read: number;
  /** It only decides which rows there are. */
  chooses: boolean;
  /** The reads whose rows it chooses among. */
  among?: number[];
  /**
   * For a column of the read, the positions of the result that carry it: each row of the result depends only on rows
   * of the read that have that very value in that column.
   */
  carried: [column: string, positions: number[]][];
  /** A digest of how its rows were grouped. Empty if they weren't. */
  grouping: string;
}

const prefix = "__lakehouse_read_";
const marker = new RegExp(`^${prefix}(\\d+)([_!])(.*)$`, "s");

/**
 * The alias by which the analysis knows a column of a read. Give all of a read's columns theirs in one select list.
 * An alias only adds to a value's lineage, so a statement gains nothing by forging one.
 */
export function markedColumn(read: number, column: string, masked = false): string {
  return quoteName(`${prefix}${read}${masked ? "!" : "_"}${column}`);
}

export function markOf(alias = ""): { read: number; masked: boolean; column: string } | undefined {
  const [, read, sign, column = ""] = marker.exec(alias) ?? [];
  return read === undefined ? undefined : { read: Number(read), masked: sign === "!", column };
}
