import { type Json, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import type { CatalogColumn } from "@lakehouse/sql/postgres";

export type Row = Partial<Record<string, Json>>;

/**
 * A query that gives these rows. `blanks` has, by Postgres's type, what stands for a missing value in place of NULL.
 * Each column is one list, or one value if all rows have the same, which keeps the text short for thousands of tables.
 */
export function builtTable(columns: CatalogColumn[], rows: Row[], blanks: Row = {}): string {
  const list = columns.map(({ name, type, engine }, index) => {
    const values = rows.map((row) => row[name] ?? blanks[type] ?? null);
    const [first = null] = values;
    const sql =
      index > 0 && values.every((value) => value === first)
        ? `CAST(${quoteValue(first)} AS ${engine})`
        : `unnest(from_json(${quoteText(JSON.stringify(values))}, '["${engine}"]'))`;
    return `${sql} AS ${quoteName(name)}`;
  });
  return `SELECT ${list.join(", ")}`;
}
