/**
 * A VARIANT in Parquet's Variant encoding, unshredded. DuckDB's `variant_to_parquet_variant` gives that, and what it
 * gets wrong is mended here, so that each value reads back as it was.
 */
import { quoteText } from "@lakehouse/sql";

/** SQL functions from BLOB to BLOB, which each engine registers. */
export const mendingFunctions = {
  __lakehouse_mend_metadata: mendMetadata,
  __lakehouse_mend_value: mendValue,
  __lakehouse_has_nanoseconds: (value: Buffer): Buffer => Buffer.alloc(hasNanoseconds(value) ? 1 : 0),
};

export const unencodable =
  "In Parquet, a VARIANT can't hold an integer beyond BIGINT, or some types such as INTERVAL and TIMESTAMP_S.";

/** SQL for a text that holds the encoding: its metadata and its value in Base64, with a space between. It repeats `variant`. */
export function encodeVariant(variant: string): string {
  const struct = `CAST(variant_to_parquet_variant(${variant}) AS STRUCT(metadata BLOB, value BLOB))`;
  const encoded = `coalesce(TRY(${struct}), error(${quoteText(unencodable)}))`;
  const text = "to_base64(encoded.metadata) || ' ' || to_base64(encoded.value)";
  return `CASE WHEN ${variant} IS NOT NULL THEN list_transform([${encoded}], lambda encoded: ${text})[1] END`;
}

/** SQL for the struct that a Parquet file keeps, from such a text. */
export function variantStruct(text: string): string {
  const metadata = "__lakehouse_mend_metadata(from_base64(parts[1]))";
  const value = "__lakehouse_mend_value(from_base64(parts[2]))";
  const struct = `CASE WHEN parts IS NOT NULL THEN {metadata: ${metadata}, value: ${value}} END`;
  return `list_transform([string_split(${text}, ' ')], lambda parts: ${struct})[1]`;
}

const basicTypes = { primitive: 0, shortString: 1, object: 2, array: 3 };
/** First bytes of values. */
const headers = {
  emptyString: 0x01,
  decimal4: 8 << 2,
  decimal8: 9 << 2,
  decimal16: 10 << 2,
  string: 16 << 2,
  nanosecondsInUtc: 18 << 2,
};

const sortedKeys = 0x10;

/**
 * DuckDB says that the keys are sorted when they aren't. It also sizes their count by their total length, so the count of
 * very many empty keys wraps around.
 */
function mendMetadata(given: Buffer): Buffer {
  const metadata = Buffer.from(given).fill(given.readUInt8() & ~sortedKeys, 0, 1);
  const size = (metadata.readUInt8() >> 6) + 1;
  const numberAt = (index: number): number => metadata.readUIntLE(1 + index * size, size);
  const keysStart = (count: number): number => 1 + (count + 2) * size;
  let count = numberAt(0);
  while (keysStart(count) + numberAt(count + 1) < metadata.length) count += 256 ** size;
  if (count === numberAt(0)) return metadata;
  const offsets = Array.from({ length: count + 1 }, (_, index) => numberAt(index + 1));
  const header = Buffer.of(metadata.readUInt8() | 0xc0);
  return Buffer.concat([header, integers([count, ...offsets]), metadata.subarray(keysStart(count))]);
}

/** Gives the same buffer if nothing is wrong with it. */
function mendValue(value: Buffer): Buffer {
  const header = value.readUInt8();
  if (isContainer(value)) return mendContainer(value);
  // The length of a short string has six bits, and DuckDB takes one of 64 bytes for short.
  if (header === headers.emptyString && value.length > 1)
    return Buffer.concat([Buffer.of(headers.string), integers([value.length - 1]), value.subarray(1)]);
  return header === headers.decimal4 || header === headers.decimal8 ? mendDecimal(value) : value;
}

/** The reader gives a narrow decimal as many digits as its integer has, which for 0.001 is no valid type. */
function mendDecimal(value: Buffer): Buffer {
  const scale = value.readUInt8(1);
  const unscaled = value.length === 6 ? BigInt(value.readInt32LE(2)) : value.readBigInt64LE(2);
  if (unscaled / 10n ** BigInt(scale) !== 0n) return value;
  const wide = Buffer.alloc(18, unscaled < 0n ? 0xff : 0);
  wide.set([headers.decimal16, scale]);
  wide.writeBigInt64LE(unscaled, 2);
  return wide;
}

const isContainer = (value: Buffer): boolean => (value.readUInt8() & 3) >= basicTypes.object;

/** The layout is a header, a count, an object's keys, the offsets of each item and of the end, then the items. */
function layoutOf(value: Buffer): { count: number; offsetsStart: number; startOf(index: number): number } {
  const header = value.readUInt8();
  const isObject = (header & 3) === basicTypes.object;
  const countSize = header & (isObject ? 0x40 : 0x10) ? 4 : 1;
  const count = value.readUIntLE(1, countSize);
  const keySize = isObject ? ((header >> 4) & 3) + 1 : 0;
  const offsetSize = ((header >> 2) & 3) + 1;
  const offsetsStart = 1 + countSize + count * keySize;
  const itemsStart = offsetsStart + (count + 1) * offsetSize;
  const startOf = (index: number): number =>
    itemsStart + value.readUIntLE(offsetsStart + index * offsetSize, offsetSize);
  return { count, offsetsStart, startOf };
}

/** Whether another writer's value holds a timestamp in UTC whose nanoseconds DuckDB would cut off. */
function hasNanoseconds(value: Buffer): boolean {
  if (!isContainer(value)) return value[0] === headers.nanosecondsInUtc && value.readBigInt64LE(1) % 1000n !== 0n;
  const { count, startOf } = layoutOf(value);
  return Array.from({ length: count }, (_, index) => value.subarray(startOf(index))).some(hasNanoseconds);
}

function mendContainer(value: Buffer): Buffer {
  const { count, offsetsStart, startOf } = layoutOf(value);
  const items = Array.from({ length: count }, (_, index) => value.subarray(startOf(index), startOf(index + 1)));
  const mended = items.map(mendValue);
  if (mended.every((item, index) => item === items[index])) return value;
  const offsets = [0];
  for (const item of mended) offsets.push((offsets.at(-1) ?? 0) + item.length);
  const withWideOffsets = Buffer.of(value.readUInt8() | 0x0c);
  return Buffer.concat([withWideOffsets, value.subarray(1, offsetsStart), integers(offsets), ...mended]);
}

function integers(numbers: number[]): Buffer {
  const bytes = Buffer.alloc(numbers.length * 4);
  for (const [index, number] of numbers.entries()) bytes.writeUInt32LE(number, index * 4);
  return bytes;
}
