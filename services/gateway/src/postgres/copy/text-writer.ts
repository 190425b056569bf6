/** Writes rows as COPY's text or CSV, with just the escapes and quotes that Postgres would write. Pure. */
import { type CopyOptions, forcedAmong } from "./options.ts";

const [newline, backslash, copyData] = [0x0a, 0x5c, 0x64];
const endMarker = Buffer.from("\\.");

/** Appends `rows[from, end)` to `out` at `to`, and gives where it stopped. */
type CellWriter = (rows: Buffer, from: number, end: number, out: Buffer, to: number, column: number) => number;

/** Gives a function that turns DataRow messages into CopyData messages, one for each row. */
export function textWriter(options: CopyOptions, columns: { name: string }[]): (rows: Buffer) => Buffer {
  const { delimiter, null: nullText } = options;
  const writeCell = options.format === "csv" ? csvCells(options, columns) : textCells(options);
  return (rows) => {
    // A value at most doubles, and the four bytes of a NULL become its text.
    const out = Buffer.allocUnsafe(rows.length * Math.max(2, Math.ceil((nullText.length + 1) / 4)));
    let to = 0;
    for (let from = 0; from < rows.length; ) {
      const start = to;
      from += 7;
      to += 5;
      for (let column = 0; column < columns.length; column++) {
        const length = rows.readInt32BE(from);
        from += 4;
        if (length < 0) for (const byte of nullText) out[to++] = byte;
        else {
          to = writeCell(rows, from, from + length, out, to, column);
          from += length;
        }
        out[to++] = delimiter;
      }
      out[to - 1] = newline;
      out[start] = copyData;
      out.writeInt32BE(to - start - 1, start + 1);
    }
    return out.subarray(0, to);
  };
}

function textCells({ delimiter }: CopyOptions): CellWriter {
  const escapes = new Uint8Array(256);
  escapes[delimiter] = delimiter;
  escapes[backslash] = backslash;
  escapes.set(Buffer.from("btnvfr"), 8);
  return (rows, from, end, out, start) => {
    let to = start;
    for (let at = from; at < end; at++) {
      const byte = rows[at] as number;
      if (escapes[byte]) out[to++] = backslash;
      out[to++] = escapes[byte] || byte;
    }
    return to;
  };
}

function csvCells(options: CopyOptions, columns: { name: string }[]): CellWriter {
  const { delimiter, quote, escape: escapeByte } = options;
  const forced = forcedAmong(columns, options.forceQuote);
  const special = new Uint8Array(256);
  for (const byte of [delimiter, quote, newline, 0x0d]) special[byte] = 1;
  /** Unquoted, these would be read as something else. */
  const reserved = columns.length === 1 ? [options.null, endMarker] : [options.null];
  return (rows, from, end, out, start, column) => {
    let to = start;
    let quoted = forced[column];
    for (const text of reserved) quoted ||= text.length === end - from && text.compare(rows, from, end) === 0;
    for (let at = from; at < end && !quoted; at++) quoted = special[rows[at] as number] === 1;
    if (quoted) out[to++] = quote;
    for (let at = from; at < end; at++) {
      const byte = rows[at] as number;
      if (quoted && (byte === quote || byte === escapeByte)) out[to++] = escapeByte;
      out[to++] = byte;
    }
    if (quoted) out[to++] = quote;
    return to;
  };
}
