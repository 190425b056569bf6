import { type Json, quoteName, quoteText } from "./quote.ts";
import type { Column } from "./types.ts";

/**
 * A query that gives these rows, in order. `columns` maps each name to its type; a missing value is NULL.
 * The rows are one constant, which costs the parser nothing however many there are.
 */
export function inlineRows(columns: Record<string, string>, rows: Partial<Record<string, Json>>[]): string {
  const [values, types] = [rows, [columns]].map((json) => quoteText(JSON.stringify(json)));
  return `SELECT unnest(from_json(${values}, ${types}), max_depth := 2)`;
}

/** A query that gives one row of typed NULLs. */
export function nullRow(columns: Column[]): string {
  return `SELECT ${columns.map(({ name, type }) => `CAST(NULL AS ${type}) AS ${quoteName(name)}`).join(", ")}`;
}
