/** COPY's loops over values read and write through a DataView, whose methods compile to single instructions. Pure. */

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function bytesIn(view: DataView, from: number, end: number): Buffer {
  return Buffer.from(view.buffer, view.byteOffset + from, end - from);
}
