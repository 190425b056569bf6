/** What the readers of COPY's formats share. Pure. */
import { isUtf8 } from "node:buffer";
import { WireError } from "../wire-error.ts";
import type { ParquetRows, Values } from "./parquet.ts";
import { bytesIn } from "./views.ts";

export interface Reader {
  readonly rows: ParquetRows;
  /** Where it is, for an error: the line, or in binary the row, from 1. */
  readonly line: number;
  /** The index of the column that it is reading, or -1. */
  readonly column: number;
  /** Takes the whole rows with which `bytes` begins, and gives their size. It may overwrite them. */
  read(bytes: Buffer, isLast: boolean): number;
}

export const malformed = (message: string, hint?: string): WireError => new WireError("22P04", message, hint);

/** Adds `view[from, end)` as text. Most values are short and ASCII, and for those a loop beats the calls that it saves. */
export function copyText(values: Values, row: number, view: DataView, from: number, end: number): void {
  let to = values.addText(row, end - from);
  const out = values.view;
  // A byte's top bit is set here if that byte was ever NUL or beyond ASCII.
  let odd = 0;
  let at = from;
  for (; at + 4 <= end; at += 4, to += 4) {
    const four = view.getInt32(at, true);
    odd |= four | (four - 0x01010101);
    out.setInt32(to, four, true);
  }
  for (; at < end; at++, to++) {
    const byte = view.getUint8(at);
    odd |= byte | (byte - 1);
    out.setUint8(to, byte);
  }
  if ((odd & 0x80808080) === 0) return;
  const text = bytesIn(view, from, end);
  if (text.includes(0) || !isUtf8(text)) throw new WireError("22021", "The text is not valid UTF-8, or holds a NUL.");
}
