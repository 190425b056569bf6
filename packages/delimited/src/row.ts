/** A row of a CSV file or a sheet. */
import { shown } from "./refusal.ts";
import { countLineBreaks } from "./window.ts";

/** What JSON or a workbook says that a value is. Every CSV value is `unknown`. */
export type Kind = "unknown" | "string" | "number" | "boolean" | "nested";

export interface Row {
  line: number;
  cells: string[];
  /** What a workbook says of each cell. */
  kinds?: Kind[];
}

export function isBlank({ cells }: Row): boolean {
  return cells.every((cell) => !cell.trim());
}

export function cellAt({ cells }: Row, column: number): string {
  return cells[column]?.trim() ?? "";
}

/** The row's values, without its blank cells. */
export function filled({ cells }: Row): string[] {
  return cells.map((cell) => cell.trim()).filter(Boolean);
}

/** A column's values, without its blank cells. */
export function valuesAt(rows: Row[], column: number): string[] {
  return rows.map((row) => cellAt(row, column)).filter(Boolean);
}

/** Whether a blank row lies between the two. A CSV row takes a line more for each line break in its values. */
export function isSetApart(upper: Row, lower: Row): boolean {
  const lines = upper.kinds ? 1 : 1 + countLineBreaks(upper.cells.join(","));
  return lower.line > upper.line + lines;
}

export function excerpt(row: Row): string {
  return shown(filled(row).join(", "));
}
