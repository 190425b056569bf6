/** The frame of COPY's binary format. A row is a count of values in two bytes, and then each value after its length. */

export const signature = Buffer.from("PGCOPY\n\xff\r\n\0", "latin1");
/** With no flag and no extension. */
export const binaryHeader: Buffer = Buffer.concat([signature, Buffer.alloc(8)]);
export const binaryTrailer = Buffer.of(0xff, 0xff);

/** Where the row of `width` values that starts at `start` ends, or -1 if that is past `end`. */
export function rowEndIn(view: DataView, start: number, end: number, width: number): number {
  let at = start + 2;
  for (let column = 0; column < width; column++) {
    if (at + 4 > end) return -1;
    at += 4 + Math.max(view.getInt32(at), 0);
  }
  return at <= end ? at : -1;
}
