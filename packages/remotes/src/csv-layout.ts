/** Tells from a CSV file's first rows how to read the rest. DuckDB's guess makes one column of a file with a fault. Pure. */
import { detectDialect, takeDeclaredDelimiter } from "@lakehouse/delimited/csv-dialect";
import { type Dialect, rowParser } from "@lakehouse/delimited/csv-rows";
import { findHeader, headSize, isBlank, type Row } from "@lakehouse/delimited/header";
import { FileRefusal } from "@lakehouse/delimited/refusal";
import { openWindow } from "@lakehouse/delimited/window";
import { foldName } from "@lakehouse/sql/quote";
import { remoteFailed } from "./failure.ts";

export interface CsvLayout extends Dialect {
  headers: string[];
  /** The rows above the first of values, blank ones included. */
  skip: number;
}

/** `whole` says that `head` is all of the file. Undefined if the file is blank. */
export function csvLayout(head: string, whole: boolean): CsvLayout | undefined {
  const window = { ...openWindow([head].values()), final: whole };
  const declared = takeDeclaredDelimiter(window);
  const dialect = detectDialect(window, { delimiter: declared });
  const takeRow = rowParser(dialect);
  const rows: Row[] = [];
  unlessRefused(() => {
    while (rows.length < headSize && window.at < head.length) rows.push(takeRow(window));
  });
  const filled = rows.filter((row) => !isBlank(row));
  if (filled.length === 0) {
    if (whole && window.at === head.length && !head.includes('"')) return undefined;
    throw remoteFailed("A CSV file's header is too long, too far down, or has a stray quote.");
  }
  const found = unlessRefused(() => findHeader(filled, {}, []));
  if (!found) throw remoteFailed("A CSV file has no header: its first row looks like data.");
  const lastAbove = filled.at(-found.body.length - 1) as Row;
  const names = found.headers.slice(1);
  const spaced = dialect.spaced || (names.length > 0 && names.every((name) => name.startsWith(" ")));
  const headers = spaced ? found.headers.map((name) => name.trim()) : found.headers;
  return { ...dialect, spaced, headers, skip: rows.indexOf(lastAbove) + (declared ? 2 : 1) };
}

/** A refusal quotes the file, so it can't be passed on. */
function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof FileRefusal) return undefined;
    throw error;
  }
}

export function columnNames(headers: string[]): string[] {
  const taken = new Set<string>();
  return headers.map((header, index) => {
    const base = header.trim() || `column${index}`;
    let name = base;
    for (let count = 1; taken.has(foldName(name)); count++) name = `${base}_${count}`;
    taken.add(foldName(name));
    return name;
  });
}
