/** Writes a Parquet file of one value, in the column `v`, with features that DuckDB doesn't write. */

/** A struct of Thrift's compact encoding, by field number. A number is an i32, and a bigint an i64. */
interface Struct {
  [field: number]: Value | undefined;
}
type Value = boolean | number | bigint | Buffer | Value[] | Struct;

const types = { INT64: 2, INT96: 3, DOUBLE: 5, BYTE_ARRAY: 6, FIXED_LEN_BYTE_ARRAY: 7 };
const encodings = { PLAIN: 0, BYTE_STREAM_SPLIT: 9 };
const codecs = { UNCOMPRESSED: 0, LZ4: 5 };

/** The fields of a SchemaElement that say what its bytes mean. */
const meanings = {
  "nanoseconds in UTC": { 10: { 8: { 1: true, 2: { 3: {} } } } },
  "decimal of 50 digits": { 6: 5, 7: 0, 8: 50, 10: { 5: { 1: 0, 2: 50 } } },
  "text of an old writer": { 6: 0 },
  geometry: { 10: { 17: {} } },
} satisfies Record<string, Struct>;

interface OneValue {
  type: keyof typeof types;
  value: Buffer;
  meaning?: keyof typeof meanings;
  /** The least and the greatest value that its statistics claim. By default an INT64's own, and otherwise none. */
  bound?: Buffer;
  /** Puts the bound in the deprecated fields. */
  oldBounds?: boolean;
  /** One value has the same bytes in either. */
  encoding?: keyof typeof encodings;
  /** The value must have fewer than 15 bytes, which LZ4 holds as one literal. */
  codec?: keyof typeof codecs;
  /** Makes `v` a struct, with the value in its field `v`. */
  nested?: boolean;
  /** A key of the file's metadata. */
  key?: string;
}

export function oneValueParquet({
  type,
  value,
  meaning,
  bound = type === "INT64" ? value : undefined,
  oldBounds = false,
  encoding = "PLAIN",
  codec = "UNCOMPRESSED",
  nested = false,
  key,
}: OneValue): Buffer {
  const magic = Buffer.from("PAR1");
  const name = Buffer.from("v");
  const data = type === "BYTE_ARRAY" ? Buffer.concat([uint32(value.length), value]) : value;
  const stored = codec === "LZ4" ? Buffer.of(data.length << 4, ...data) : data;
  const pageHeader = { 1: 0, 2: data.length, 3: stored.length, 5: { 1: 1, 2: encodings[encoding], 3: 3, 4: 3 } };
  const page = Buffer.concat([encode(pageHeader), stored]);
  const size = BigInt(page.length);

  const length = type === "FIXED_LEN_BYTE_ARRAY" ? value.length : undefined;
  const field = { 1: types[type], 2: length, 3: 0, 4: name, ...(meaning && meanings[meaning]) };
  const bounds = bound && (oldBounds ? { 1: bound, 2: bound } : { 5: bound, 6: bound });
  const chunk = {
    1: types[type],
    2: [encodings[encoding]],
    3: nested ? [name, name] : [name],
    4: codecs[codec],
    5: 1n,
    6: size,
    7: size,
    9: 4n,
    12: bounds,
  };
  const rowGroup = { 1: [{ 2: 4n, 3: chunk }], 2: size, 3: 1n };
  const schema = [{ 4: Buffer.from("schema"), 5: 1 }, ...(nested ? [{ 3: 0, 4: name, 5: 1 }] : []), field];
  const footer = encode({ 1: 1, 2: schema, 3: 1n, 4: [rowGroup], 5: key ? [{ 1: Buffer.from(key) }] : undefined });
  return Buffer.concat([magic, page, footer, uint32(footer.length), magic]);
}

/** A legacy timestamp, by default on the epoch's first day. */
export function int96(nanoseconds: bigint, julianDay = 2_440_588): Pick<OneValue, "type" | "value"> {
  return {
    type: "INT96",
    value: Buffer.concat([Buffer.from(BigInt64Array.of(nanoseconds).buffer), uint32(julianDay)]),
  };
}

function encode(value: Value): Buffer {
  if (typeof value === "boolean") return Buffer.of();
  if (typeof value !== "object") return varint(2 * Number(value));
  if (Buffer.isBuffer(value)) return Buffer.concat([varint(value.length), value]);
  if (Array.isArray(value))
    return Buffer.concat([Buffer.of((value.length << 4) | tagOf(value[0] ?? 0)), ...value.map(encode)]);
  let previous = 0;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    if (field === undefined) return [];
    const step = Number(key) - previous;
    previous = Number(key);
    const header = step < 16 ? Buffer.of((step << 4) | tagOf(field)) : Buffer.of(tagOf(field), ...encode(previous));
    return [header, encode(field)];
  });
  return Buffer.concat([...fields, Buffer.of(0)]);
}

function tagOf(value: Value): number {
  if (typeof value === "boolean") return value ? 1 : 2;
  if (typeof value !== "object") return typeof value === "number" ? 5 : 6;
  if (Buffer.isBuffer(value)) return 8;
  return Array.isArray(value) ? 9 : 12;
}

function varint(number: number): Buffer {
  return number < 128 ? Buffer.of(number) : Buffer.of((number & 127) | 128, ...varint(number >> 7));
}

function uint32(number: number): Buffer {
  return Buffer.from(Uint32Array.of(number).buffer);
}
