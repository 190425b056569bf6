/**
 * Parquet's DELTA_BINARY_PACKED in its simplest form: one block, at the integers' full width. The packing is left to the
 * compressor, which shrinks the differences between ids or times far better, and faster, than it would the values. Pure.
 */
import { varint, zigzag } from "./thrift.ts";
import { viewOf } from "./views.ts";

/** `plain` holds integers of `width` bytes, and is overwritten. */
export function deltasOf(plain: Uint8Array, width: 4 | 8): Buffer {
  const count = plain.length / width;
  const view = viewOf(plain);
  // A difference that overflows wraps round, as it does when it is added back.
  for (let at = plain.length - width; at > 0; at -= width) {
    const low = view.getUint32(at, true) - view.getUint32(at - width, true);
    view.setInt32(at, low, true);
    if (width === 8)
      view.setInt32(at + 4, view.getInt32(at + 4, true) - view.getInt32(at - 4, true) - Number(low < 0), true);
  }
  const first = count === 0 ? 0n : width === 4 ? BigInt(view.getInt32(0, true)) : view.getBigInt64(0, true);
  const blockSize = 128 * Math.max(Math.ceil(count / 128), 1);
  const header = [...varint(blockSize), ...varint(1), ...varint(count), ...zigzag(first)];
  if (count < 2) return Buffer.from(header);
  const head = Buffer.from([...header, ...zigzag(0n), 8 * width]);
  return Buffer.concat([head, plain.subarray(width)], head.length + blockSize * width);
}
