/**
 * The one dialect that the engine reads: UTF-8 CSV with a row on each line, led by its line in the original.
 * Line breaks in values are escaped, so that no thread of a parallel scan can mistake where a row starts.
 */
import { closeSync, openSync, writeFileSync } from "node:fs";
import { type Kind, maxRowLength, refusal, rowTooLong } from "@lakehouse/delimited";
import type { Cell } from "@lakehouse/inference";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { quoteText } from "@lakehouse/sql";
import { maxColumns, type SizeLimits } from "../limits.ts";

export interface CellColumn {
  header: string;
  kinds: Set<Kind>;
  samples: Cell[];
  /** Some value is blank or has spaces around it. */
  padded: boolean;
  escaped: boolean;
  /** Some value starts with `writtenNumberMark`. */
  marked: boolean;
  nestedType?: string;
}

export interface CellTable {
  columns: CellColumn[];
  rowCount: number;
  longestRow: number;
  /** Of a CSV file, whose plain rows are copied as they are. */
  delimiter: string | undefined;
}

export interface CellWriter {
  addColumn(header: string): CellColumn;
  /** A missing cell is NULL. `kinds` is for formats that tell numbers from text. */
  write(line: number, cells: (string | undefined)[], kinds?: Kind[]): void;
  /** A row that is in the dialect already, and has no padding and nothing to escape. */
  copy(line: number, row: string): void;
  finish(): CellTable;
}

export const escapeMark = "\x1e";
const escapes: Record<string, string> = { "\n": "n", "\r": "r", "\0": "z", "": "e", [escapeMark]: "m" };
/**
 * Prefixes a string such as `1.500` in a format that also has native numbers. Those always use a decimal point, while a
 * string may use a comma. The mark is the escape for the empty string, so unescaping removes it.
 */
export const writtenNumberMark = `${escapeMark}e`;
const writtenNumber = /^[^\p{L}.,]*[.,]\d[^\p{L}]*$/u;
const toEscape = new RegExp(`[\n\r\0${escapeMark}]|^$`, "g");
const padding = /^[ \t\u00a0]+|(?<![ \t\u00a0])[ \t\u00a0]+$/g;
const sampleSize = 100;

function trimCell(cell: string): string {
  return cell.replace(padding, "");
}

export function createCellWriter(path: string, limits: SizeLimits, delimiter?: string): CellWriter {
  const file = openSync(path, "w");
  const table: CellTable = { columns: [], rowCount: 0, longestRow: 0, delimiter };
  const separator = delimiter || ",";
  let pending = "";
  let written = 0;

  function copy(line: number, row: string): void {
    if (row.length > maxRowLength) throw rowTooLong(line);
    table.rowCount++;
    table.longestRow = Math.max(table.longestRow, row.length);
    pending += `${line}${separator}${row}\n`;
    if (pending.length < 2 ** 16) return;
    // A workbook's shared strings and JSON's omitted keys let a small file expand to a huge table.
    written += pending.length;
    if (written > 4 * limits.unpacked) {
      throw refusal(`Unpacked, the table is far past the limit of ${formatBytes(limits.unpacked)}.`, "Split it.");
    }
    writeFileSync(file, pending);
    pending = "";
  }

  function encode(line: number, cell: string | undefined, column: CellColumn, kind: Kind | undefined): string {
    if (cell === undefined) return "";
    const value = trimCell(cell);
    if (value && column.samples.length < sampleSize) column.samples.push({ line, value: detach(value) });
    const mark = kind && kind !== "number" && writtenNumber.test(cell) ? writtenNumberMark : "";
    const escaped = mark + cell.replace(toEscape, (character) => escapeMark + escapes[character]);
    column.marked ||= !!mark;
    column.padded ||= value !== cell || !value;
    column.escaped ||= escaped !== cell;
    return `"${escaped.replaceAll('"', '""')}"`;
  }

  return {
    addColumn(header) {
      const column: CellColumn = {
        header,
        kinds: new Set(),
        samples: [],
        padded: false,
        escaped: false,
        marked: false,
      };
      if (table.columns.push(column) > maxColumns) throw refusal(`The file has more than ${maxColumns} columns.`);
      return column;
    },
    write: (line, cells, kinds) =>
      copy(
        line,
        table.columns.map((column, index) => encode(line, cells[index], column, kinds?.[index])).join(separator),
      ),
    copy,
    finish() {
      writeFileSync(file, pending);
      closeSync(file);
      return table;
    },
  };
}

/** Copies a sample, since a slice would keep its whole source chunk in memory. No typed value needs more than 500. */
function detach(value: string): string {
  return Buffer.from(value.slice(0, 500)).toString();
}

/** Its columns are `line`, then `c0`, `c1` and so on. Rows written before a column was added are short. */
export function scanCellFile(path: string, { columns, delimiter, longestRow }: CellTable): string {
  const types = ["line: 'BIGINT'", ...columns.map((_, index) => `c${index}: 'VARCHAR'`), "spare: 'VARCHAR'"];
  const lineSize = Math.max(2_000_000, 3 * longestRow + 100);
  return `read_csv(${quoteText(path)}, columns = {${types}}, delim = ${quoteText(delimiter || ",")}, quote = '"',
    escape = '"', new_line = '\\n', header = false, auto_detect = false, null_padding = true, compression = 'none',
    hive_partitioning = false, max_line_size = ${lineSize}, buffer_size = ${4 * lineSize})`;
}

export function unescaped(sql: string): string {
  return Object.entries(escapes).reduce(
    (inner, [character, letter]) => `replace(${inner}, ${quoteText(escapeMark + letter)}, ${quoteText(character)})`,
    sql,
  );
}
