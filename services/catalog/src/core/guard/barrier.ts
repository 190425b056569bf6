/** What keeps a reader's expressions away from the rows and values that a policy or a view hides. Pure. */

/** Ends a query, so that the optimiser can't move the reader's conditions into it, where they would meet hidden rows. */
export const rowBarrier = "OFFSET 0";

/**
 * A column's visible values, and nothing else. Left as it is, a column that was filtered still carries its file's
 * statistics, and Parquet's whole dictionary: DuckDB runs some functions on every entry of that, and their errors quote
 * the entry. TRY copies the selected values into a new vector, and has no statistics.
 */
export function detached(column: string): string {
  return `TRY(${column})`;
}
