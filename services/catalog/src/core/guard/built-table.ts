import { inlineRows, type Json, quoteName } from "@lakehouse/sql";
import type { CatalogColumn } from "@lakehouse/sql/postgres";

export type Row = Partial<Record<string, Json>>;

/**
 * A query that gives these rows. `blanks` has, by Postgres's type, what stands for a missing value in place of NULL.
 * A column that is the same in all rows is given once, which keeps the text short for a project of thousands of tables.
 */
export function builtTable(columns: CatalogColumn[], rows: Row[], blanks: Row = {}): string {
  const [first = {}] = rows;
  const valueIn = (row: Row, { name, type }: CatalogColumn): Json => row[name] ?? blanks[type] ?? null;
  const varying = columns.filter(
    (column, index) => index === 0 || rows.some((row) => valueIn(row, column) !== valueIn(first, column)),
  );
  const constant = columns.filter((column) => !varying.includes(column));
  const part = (own: CatalogColumn[], of: Row[]): string =>
    inlineRows(
      Object.fromEntries(own.map(({ name, engine }) => [name, engine])),
      of.map((row) => Object.fromEntries(own.map((column) => [column.name, valueIn(row, column) ?? undefined]))),
    );
  const parts = [part(varying, rows), ...(constant.length > 0 ? [part(constant, [first])] : [])];
  return `SELECT ${columns.map(({ name }) => quoteName(name))} FROM ${parts.map((each) => `(${each})`)}`;
}
