/** Thrift's compact encoding, as far as Parquet's headers need it. Pure. */

/** A struct's fields are keyed by their ids. A number is an i32, and a bigint an i64. */
export type Thrift = boolean | number | bigint | string | Thrift[] | { [id: number]: Thrift | undefined };

export function varint(value: number | bigint): number[] {
  return value < 0x80 ? [Number(value)] : [0x80 + Number(BigInt(value) % 0x80n), ...varint(BigInt(value) >> 7n)];
}

export function zigzag(value: bigint): number[] {
  return varint(value < 0 ? -2n * value - 1n : 2n * value);
}

function typeOf(value: Thrift | undefined): number {
  if (typeof value === "boolean") return value ? 1 : 2;
  if (typeof value === "object") return Array.isArray(value) ? 9 : 12;
  return typeof value === "number" ? 5 : typeof value === "bigint" ? 6 : 8;
}

/** The ids of a struct's fields must be at most 15 apart. */
export function encoded(value: Thrift): number[] {
  if (typeof value === "boolean") return [];
  if (typeof value === "string") return [...varint(Buffer.byteLength(value)), ...Buffer.from(value)];
  if (typeof value !== "object") return zigzag(BigInt(value));
  if (Array.isArray(value)) {
    const type = value.length > 0 ? typeOf(value[0]) : typeOf({});
    const head = value.length < 15 ? [(value.length << 4) | type] : [0xf0 | type, ...varint(value.length)];
    return [...head, ...value.flatMap(encoded)];
  }
  let last = 0;
  const fields = Object.entries(value).flatMap(([id, field]) => {
    if (field === undefined) return [];
    const step = Number(id) - last;
    last = Number(id);
    return [(step << 4) | typeOf(field), ...encoded(field)];
  });
  return [...fields, 0];
}
