/** What the readers of COPY's formats share. Pure. */
import { isUtf8 } from "node:buffer";
import { WireError } from "../wire-error.ts";
import type { ParquetRows, Values } from "./parquet.ts";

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

/** Adds `bytes[from, end)` as text. Most values are short and ASCII, and for those a loop beats the calls that it saves. */
export function copyText(values: Values, row: number, bytes: Buffer, from: number, end: number): void {
  let to = values.addText(row, end - from);
  const out = values.bytes;
  let odd = 0;
  for (let at = from; at < end; at++) {
    const byte = bytes[at] as number;
    odd |= byte | (byte - 1);
    out[to++] = byte;
  }
  if ((odd & 0x80) === 0) return;
  const text = bytes.subarray(from, end);
  if (text.includes(0) || !isUtf8(text)) throw new WireError("22021", "The text is not valid UTF-8, or holds a NUL.");
}
