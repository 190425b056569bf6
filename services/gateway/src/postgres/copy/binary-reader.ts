/** Reads COPY's binary format. Pure. */
import type { WireColumn } from "../backend.ts";
import { binaryHeader, rowEndIn, signature } from "./binary-format.ts";
import { type Decoder, decoderFor } from "./binary-values.ts";
import { ParquetRows, type Values } from "./parquet.ts";
import { malformed, type Reader } from "./reader.ts";
import { viewOf } from "./views.ts";

export class BinaryReader implements Reader {
  readonly rows: ParquetRows;
  line = 1;
  column = -1;
  readonly #decoders: Decoder[];
  #part: "header" | "rows" | "end" = "header";

  constructor(columns: WireColumn[]) {
    this.#decoders = columns.map(decoderFor);
    this.rows = new ParquetRows(this.#decoders.map(({ staged }) => staged));
  }

  read(bytes: Buffer, isLast: boolean): number {
    const width = this.#decoders.length;
    const view = viewOf(bytes);
    let from = this.#part === "header" ? this.#readHeader(bytes) : 0;
    while (this.#part === "rows" && from + 2 <= bytes.length) {
      const count = view.getInt16(from);
      if (count !== -1 && count !== width) throw malformed(`The row has ${count} values for ${width} columns.`);
      const end = count === -1 ? from + 2 : rowEndIn(view, from, bytes.length, width);
      if (end < 0) break;
      if (count === -1) this.#part = "end";
      else this.#readRow(view, from, end);
      from = end;
    }
    if (this.#part === "end" && from < bytes.length) throw malformed("Data follows the trailer.");
    if (isLast && (from < bytes.length || this.#part === "header")) throw malformed("The data ends too soon.");
    return from;
  }

  /** Gives its length, or 0 if it has not all come. */
  #readHeader(bytes: Buffer): number {
    if (bytes.length < binaryHeader.length) return 0;
    const extension = bytes.readInt32BE(signature.length + 4);
    // The first half of the flags are those that a reader must understand.
    if (!signature.equals(bytes.subarray(0, signature.length)) || bytes.readInt16BE(signature.length) || extension < 0)
      throw malformed("The data doesn't begin with the header of COPY's binary format.");
    if (bytes.length < binaryHeader.length + extension) return 0;
    this.#part = "rows";
    return binaryHeader.length + extension;
  }

  #readRow(view: DataView, from: number, end: number): void {
    const { rows } = this;
    let at = from + 2;
    for (let column = 0; column < rows.columns.length; column++) {
      const length = view.getInt32(at);
      at += 4;
      if (length === -1) continue;
      this.column = column;
      if (length < 0) throw malformed("A value's length is negative.");
      (this.#decoders[column] as Decoder).add(rows.columns[column] as Values, rows.row, view, at, at + length);
      at += length;
    }
    this.column = -1;
    rows.endRow(this.line++, end - from);
  }
}
