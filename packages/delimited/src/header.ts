/** Finds where the table starts in the first rows of a CSV file or a sheet. */
import { refusal, shown } from "./refusal.ts";

/** What JSON or a workbook says that a value is. Every CSV value is `unknown`. */
export type Kind = "unknown" | "string" | "number" | "boolean" | "nested";

export interface Row {
  line: number;
  cells: string[];
  /** What a workbook says of each cell. */
  kinds?: Kind[];
}

export interface Layout {
  /** Empty texts, if the file has no header. */
  headers: string[];
  body: Row[];
}

/** How many rows, blank ones aside, are looked at, and how many of them may be above the header. */
export const headSize = 200;
export const maxPreamble = 20;

export function isBlank({ cells }: Row): boolean {
  return cells.every((cell) => !cell.trim());
}

export function commonest<Value>(values: Value[]): Value | undefined {
  const groups = [...Map.groupBy(values, (value) => value)];
  return groups.sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

export function findHeader(rows: Row[], options: { header?: boolean; skipRows?: number }, notes: string[]): Layout {
  const start = options.skipRows === undefined && options.header !== false ? countPreamble(rows) : 0;
  const [header, ...body] = rows.slice(start);
  if (!header) throw refusal("The file has no rows.");
  if (options.header === false) return { headers: header.cells.map(() => ""), body: rows };
  const isData = body.length > 0 ? contrast(header, body) === "alike" : !filled(header).some(isText);
  if (options.header === undefined && isData) {
    throw refusal(
      { line: header.line, value: header.cells.join(", "), reason: "looks like data, not like column names." },
      "Say which it is with --no-header or --header. If the table starts elsewhere, give --skip-rows.",
    );
  }
  for (const row of rows.slice(0, start)) notes.push(`Skipped line ${row.line}, above the header: ${excerpt(row)}.`);
  const [first, ...rest] = body;
  if (options.header !== undefined || !first || !holdsUnits(first, rest)) return { headers: header.cells, body };
  notes.push(`Skipped line ${first.line}, which holds units: ${excerpt(first)}. To load it, give --header.`);
  return { headers: header.cells, body: rest };
}

export function excerpt(row: Row): string {
  return shown(filled(row).join(", "));
}

function filled({ cells }: Row): string[] {
  return cells.map((cell) => cell.trim()).filter(Boolean);
}

/** Rows are skipped only with a sign that they are no part of the table. Otherwise it is refused as ragged. */
function countPreamble(rows: Row[]): number {
  const fullest = Math.max(...rows.map((row) => filled(row).length));
  const isRemark = (row: Row): boolean => /^(#|\/\/|--)\s|^```|:$/.test(filled(row)[0] ?? "");
  const isSparse = (row: Row): boolean =>
    filled(row).length < fullest && filled(row).length <= Math.max(2, fullest / 2);
  const start = rows.findIndex((row) => !isSparse(row) && !/^#\s/.test(row.cells[0] ?? ""));
  const [header, last, above] = [rows[start], rows[start - 1], rows.slice(0, start)];
  if (!header || !last || start > maxPreamble) return 0;

  const evidence = contrast(header, rows.slice(start + 1));
  const isNames = evidence === "distinct" || filled(header).every(isText);
  if (!isNames) return 0;
  const isSetApart = header.line > last.line + 1;
  const isTitle = (row: Row): boolean =>
    filled(row).length === 1 && (evidence === "distinct" || /\s/.test(filled(row)[0] ?? ""));
  const namesGroups = (row: Row): boolean =>
    row === last &&
    evidence === "distinct" &&
    row.cells.includes("") &&
    (!!row.kinds || row.cells.length >= fullest - 1);
  return isSetApart || above.every((row) => isRemark(row) || isTitle(row) || namesGroups(row)) ? start : 0;
}

function holdsUnits({ cells }: Row, below: Row[]): boolean {
  const unit = /^([[(]\D{1,15}[\])]|\p{Sc}|%|°[CF]?|[kcmµ]?[gmlsAVW]|k?Wh|h|min|km\/h|m\/s|h?Pa|EUR|USD|GBP|pcs)$/u;
  const isOverNumbers = (index: number): boolean => {
    const values = below.map((row) => row.cells[index]?.trim() ?? "").filter(Boolean);
    return values.length > 1 && !values.some(isText);
  };
  return (
    cells.length > 1 && cells.every((cell, index) => !cell.trim() || (unit.test(cell.trim()) && isOverNumbers(index)))
  );
}

export function isText(cell: string): boolean {
  return looksOf(cell) === "text";
}

function looksOf(cell: string): "year" | "number" | "date" | "text" {
  const value = cell.trim();
  if (/^(19|20)\d\d$/.test(value)) return "year";
  if (/^\d{1,4}([-/.])\d\d?\1\d{1,4}\b/.test(value)) return "date";
  return /^[-+(]?\.?\d[\d.,\s]*(e[-+]?\d+)?\)?$/i.test(value) ? "number" : "text";
}

/** How a row compares with the columns of numbers and dates below it. Text above text says nothing. */
function contrast(row: Row, below: Row[]): "distinct" | "alike" | "unknown" {
  const matches = row.cells.flatMap((cell, index) => {
    const values = below.map(({ cells }) => cells[index] ?? "").filter((value) => value.trim());
    const usual = commonest(values.map(looksOf)) ?? "text";
    const looks = looksOf(cell);
    return usual === "text" || !cell.trim() ? [] : [looks === usual || (looks === "number" && usual === "year")];
  });
  if (matches.length === 0) return "unknown";
  return matches.filter(Boolean).length > matches.length / 2 && !countsUp(row) ? "alike" : "distinct";
}

/** Such as `name, 1, 2, 3` above a column for each month. */
function countsUp({ cells }: Row): boolean {
  const numbers = cells.filter((cell) => !isText(cell)).map(Number);
  const isNamed = numbers.length < cells.length;
  return isNamed && numbers.length > 3 && numbers.every((number, index) => number === (numbers[0] ?? 0) + index);
}
