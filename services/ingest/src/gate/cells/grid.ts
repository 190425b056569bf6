/** Takes the rows below a header, from a CSV file or a sheet, and passes on those that are data. */

import type { Layout } from "@lakehouse/delimited";
import {
  checkFooter,
  counted,
  excerpt,
  FileRefusal,
  type Finding,
  isEndMark,
  type Row,
  tailSize,
} from "@lakehouse/delimited";
import type { ReadOptions } from "@lakehouse/inference";
import type { CellTable, CellWriter } from "./cell-file.ts";

export interface Grid {
  /** A row that isn't blank. */
  add(row: Row): void;
  /** A row that is known to be data, in the cell file's dialect. */
  copy(line: number, row: string): void;
  finish(): CellTable;
}

const maxFindings = 20;

const raggedHint =
  "A value that holds the delimiter needs quotes. Otherwise see the options delimiter, skipRows, skipFooter and padRows. A file of one column has the delimiter none.";

export function createGrid(writer: CellWriter, { headers }: Layout, options: ReadOptions, notes: string[]): Grid {
  const columns = headers.map((header) => writer.addColumn(header));
  const named = headers.findLastIndex((header) => header.trim()) + 1 || headers.length;
  /** The latest rows, any of which may turn out to be the footer. */
  const held: Row[] = [];
  /** The rows just above those, which a footer is compared with. */
  let tail: Row[] = [];
  let rowCount = 0;
  let repeats = 0;
  const ragged: Finding[] = [];
  let raggedCount = 0;

  function write(row: Row): void {
    const { line, cells, kinds } = row;
    // A sheet's rows have no width of their own.
    while (kinds && columns.length < cells.length) columns.push(writer.addColumn(""));
    const isShort = !kinds && !options.padRows && cells.length < named;
    if (isShort || cells.some((cell, index) => index >= columns.length && cell.trim())) {
      const reason = `has ${counted(cells.length, "value")}, but the table has ${counted(headers.length, "column")}.`;
      if (++raggedCount <= maxFindings) ragged.push({ line, value: cells.join(", "), reason });
      return;
    }
    for (const [index, column] of columns.entries()) if (cells[index]) column.kinds.add(kinds?.[index] ?? "unknown");
    writer.write(
      line,
      cells.map((cell) => cell || undefined),
      kinds,
    );
    rowCount++;
    if (tail.push(row) > tailSize) tail.shift();
  }

  function repeatsHeader({ cells }: Row): boolean {
    const isSame = (header: string, index: number): boolean => header.trim() === (cells[index] ?? "").trim();
    return named > 1 && headers.every(isSame);
  }

  return {
    add(row) {
      if (repeatsHeader(row)) repeats++;
      else if (held.push(row) > (options.skipFooter ?? 1)) write(held.shift() as Row);
    },
    copy(line, row) {
      if (held.length > 0) held.splice(0).forEach(write);
      writer.copy(line, row);
      rowCount++;
      if (tail.length > 0) tail = [];
    },
    finish() {
      if (options.skipFooter === undefined && raggedCount === 0) {
        checkFooter([...tail, ...held.filter((row) => !isEndMark(row))], tail.length === rowCount);
      }
      for (const row of held) {
        if (options.skipFooter || isEndMark(row))
          notes.push(`Skipped line ${row.line}, below the table: ${excerpt(row)}.`);
        else write(row);
      }
      if (raggedCount > 0) throw new FileRefusal(ragged, raggedHint, raggedCount);
      if (repeats > 0) notes.push(`Skipped ${counted(repeats, "repeat")} of the header.`);
      return writer.finish();
    },
  };
}
