/** Reads COPY's text and CSV formats as Postgres does, but drops nothing that follows an end marker. Pure. */
import { foldName } from "@lakehouse/sql";
import { type CopyOptions, forcedAmong } from "./options.ts";
import { ParquetRows, staged, type Values } from "./parquet.ts";
import { copyText, malformed, type Reader } from "./reader.ts";
import { type Splitter, splitterFor } from "./text-splitters.ts";
import { viewOf } from "./views.ts";

const [newline, carriageReturn] = [0x0a, 0x0d];
const endMarker = Buffer.from("\\.");
const widthHint = "Each line needs one value for each column. Check COPY's DELIMITER, HEADER and list of columns.";

export class TextReader implements Reader {
  readonly rows: ParquetRows;
  line = 1;
  column = -1;
  readonly #names: string[];
  readonly #null: Buffer;
  readonly #splitter: Splitter;
  readonly #neverNull: boolean[];
  readonly #nullIfQuoted: boolean[];
  #header: CopyOptions["header"];
  /** The first line's ending, which all must have. */
  #ending: string | undefined;
  #ended = false;

  constructor(options: CopyOptions, columns: { name: string }[]) {
    this.rows = new ParquetRows(columns.map(() => staged.text));
    this.#names = columns.map(({ name }) => name);
    this.#null = options.null;
    this.#splitter = splitterFor(options);
    this.#neverNull = forcedAmong(columns, options.forceNotNull);
    this.#nullIfQuoted = forcedAmong(columns, options.forceNull);
    this.#header = options.header;
  }

  read(bytes: Buffer, isLast: boolean): number {
    const view = viewOf(bytes);
    let from = 0;
    while (from < bytes.length) {
      if (this.#ended)
        throw malformed("Data follows the end marker \\.", "In CSV, put a value that is just \\. in quotes.");
      const end = this.#splitter.lineEnd(bytes, from);
      // The last byte may be half of a line's ending.
      if (end >= bytes.length - 1 && !isLast) break;
      const next = end < bytes.length ? end + this.#endingAt(bytes, end) : end;
      if (holds(bytes, from, end, endMarker)) this.#ended = true;
      else if (this.#header) this.#readHeader(bytes, from, end);
      else this.#readRow(bytes, view, from, end);
      this.line += 1 + this.#splitter.breaks;
      from = next;
    }
    return from;
  }

  /** Gives its length. */
  #endingAt(bytes: Buffer, at: number): number {
    const ending = bytes[at] !== carriageReturn ? "\n" : bytes[at + 1] === newline ? "\r\n" : "\r";
    this.#ending ??= ending;
    if (ending === this.#ending) return ending.length;
    throw malformed("The line ends otherwise than the first.", "Escape a line break in a value, or in CSV quote it.");
  }

  #readHeader(bytes: Buffer, from: number, end: number): void {
    const mustMatch = this.#header === "match";
    this.#header = false;
    if (!mustMatch) return;
    const names: string[] = [];
    for (let start = from; start <= end; ) {
      const stop = this.#splitter.takeCell(bytes, start, end);
      names.push(foldName(bytes.toString("utf8", start, this.#splitter.valueEnd)));
      start = stop + 1;
    }
    if (JSON.stringify(names) === JSON.stringify(this.#names.map(foldName))) return;
    throw malformed(`The header doesn't match the columns ${this.#names.join(", ")}.`);
  }

  #readRow(bytes: Buffer, view: DataView, from: number, end: number): void {
    const { rows } = this;
    const splitter = this.#splitter;
    let start = from;
    for (let column = 0; column < rows.columns.length; column++) {
      this.column = column;
      if (start > end)
        throw malformed(from < end ? "The row ends before this column." : "The line is empty.", widthHint);
      const nullEnd = start + this.#null.length;
      // NULL is known by how it is written, which taking the cell overwrites.
      const startsAsNull = nullEnd <= end && holds(bytes, start, nullEnd, this.#null);
      const stop = splitter.takeCell(bytes, start, end);
      const isNull =
        startsAsNull && stop === nullEnd
          ? !this.#neverNull[column]
          : this.#nullIfQuoted[column] && holds(bytes, start, splitter.valueEnd, this.#null);
      if (!isNull) copyText(rows.columns[column] as Values, rows.row, view, start, splitter.valueEnd);
      start = stop + 1;
    }
    this.column = -1;
    if (start <= end) throw malformed("The row has more values than there are columns.", widthHint);
    rows.endRow(this.line, end - from + 4 * rows.columns.length);
  }
}

function holds(bytes: Buffer, from: number, end: number, wanted: Buffer): boolean {
  if (end - from !== wanted.length) return false;
  for (let at = 0; at < wanted.length; at++) if (bytes[from + at] !== wanted[at]) return false;
  return true;
}
