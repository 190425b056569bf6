import { type Json, quoteText } from "./quote.ts";

/**
 * A query that gives these rows, in order. `columns` maps each name to its type; a missing value is NULL.
 * The rows are one constant, which costs the parser nothing however many there are.
 */
export function inlineRows(columns: Record<string, string>, rows: Partial<Record<string, Json>>[]): string {
  const [values, types] = [rows, [columns]].map((json) => quoteText(JSON.stringify(json)));
  return `SELECT unnest(from_json(${values}, ${types}), max_depth := 2)`;
}
