/**
 * What a table's rows were built from. It names every ancestor, not only the tables that were read, so it needs nothing of
 * them afterwards. It says nothing of policies, and so holds for those that are set later. All names are in lower case.
 */
import { hash } from "node:crypto";
import type { DerivationKind } from "@lakehouse/engine";

export interface Lineage {
  ancestors: Ancestor[];
  /** Only those that have a source. */
  columns: ColumnLineage[];
  uses: Use[];
  /** A digest of each way in which its rows were made: from which table, and by what grouping. */
  steps: string[];
  /** It changes with the grouping and the sources. A release of the rows is tied to it. */
  fingerprint: string;
}

/** A table or a view, known by its name, as policies are. */
export interface Ancestor {
  /** As `targetKey` gives it, for the name that it had when it was read. */
  key: string;
  schemaId: number;
  /** That name, and those that it has been given since. */
  names: string[];
  columns: [name: string, type: string][];
}

export interface ColumnLineage {
  name: string;
  sources: ColumnSource[];
  /** A digest of each way in which it was computed, here or in the ancestors. */
  steps: string[];
  /** It changes with the expressions and the sources. A release of the column is tied to it. */
  fingerprint: string;
}

/** One way from an ancestor. */
export interface Path {
  ancestor: string;
  /** The `passage` of each table or column on the way. A release of any of them frees it. */
  via: string[];
  /** The rules of the ancestor that had narrowed what a writer on the way read, as `shownMarks` gives them. */
  shown: string[];
}

/** A source of the kind `row` made text. Any other value of one row counts as `computed`. */
export interface ColumnSource extends Path {
  column: string;
  kind: DerivationKind;
}

/** One way in which the table depends on an ancestor's rows. */
export interface Use extends Path {
  /** It only chooses among rows that come from that ancestor by another use. */
  chooses: boolean;
  /** `TracedUse` explains it. */
  carried: [column: string, carriers: string[]][];
  /** Set if the table's columns are named after values: of this column of the ancestor or, if empty, of its rows. */
  names?: string;
}

export const noLineage: Lineage = { ancestors: [], columns: [], uses: [], steps: [], fingerprint: "" };

/** The one step, and the fingerprint, of what was made in too many ways to tell apart. It can't be released. */
export const manyWays = "many";

/** A step of whatever was made by a statement that couldn't be traced, or from such a table. */
export const untracedStep = "untraced";

export const digest = (...parts: unknown[]): string => hash("sha256", JSON.stringify(parts), "base64url").slice(0, 16);

/** Stands for a column as it is made now, or with no column for a table's rows. */
export function passage(table: string, column: string, fingerprint: string): string {
  return digest(table, column, fingerprint);
}

/**
 * Leaves out what the table's own policy already governs: a column that comes from itself, and a choice among its own
 * rows. A table that is built under another name and then renamed has these too.
 */
export function withoutSelf(lineage: Lineage, key: string): Lineage {
  if (!lineage.ancestors.some((ancestor) => ancestor.key === key)) return lineage;
  const columns = lineage.columns.map((column) => ({
    ...column,
    sources: column.sources.filter((source) => source.ancestor !== key || source.column !== column.name),
  }));
  const isPlain = ({ carried }: Use): boolean =>
    lineage.ancestors
      .find((ancestor) => ancestor.key === key)
      ?.columns.every(([name]) => carried.some(([column, carriers]) => column === name && carriers.includes(name))) ??
    false;
  return {
    ...lineage,
    columns: columns.filter(({ sources }) => sources.length > 0),
    uses: lineage.uses.filter((use) => use.ancestor !== key || !(use.chooses || isPlain(use))),
  };
}
