/** Stages Postgres's binary values. Numbers and times keep their bytes, and any other becomes the text that Postgres would show. Pure. */
import type { PostgresType } from "@lakehouse/sql/postgres";
import { readArrayBytes } from "../arrays.ts";
import { fromBinary } from "../binary.ts";
import { isFatal, WireError } from "../wire-error.ts";
import { addNumeric } from "./binary-numeric.ts";
import type { StagedType, Values } from "./parquet.ts";
import { copyText } from "./reader.ts";

export interface Decoder {
  staged: StagedType;
  add(values: Values, row: number, bytes: Buffer, from: number, end: number): void;
}

/** From 1970, where the engine counts from, to 2000. */
const epochDays = 10_957;
const epochMicros = epochDays * 86_400e6;
const word = 2 ** 32;
const [lastDay, lastMicro] = [2 ** 31 - 1, 2n ** 63n - 1n];

const misfit = (name: string): WireError => new WireError("22P03", `The bytes are no binary ${name}.`);
const outOfRange = (): WireError => new WireError("22008", "The date or time is out of range.");

function fixed(
  staged: StagedType,
  size: number,
  write: (bytes: Buffer, from: number, out: Buffer, to: number) => void,
): Decoder {
  return {
    staged,
    add(values, row, bytes, from, end) {
      if (end - from !== size) throw misfit(staged);
      const to = values.add(row, Math.max(size, 4));
      write(bytes, from, values.bytes, to);
    },
  };
}

function swap4(bytes: Buffer, from: number, out: Buffer, to: number): void {
  for (let at = 0; at < 4; at++) out[to + at] = bytes[from + 3 - at] as number;
}

function swap8(bytes: Buffer, from: number, out: Buffer, to: number): void {
  for (let at = 0; at < 8; at++) out[to + at] = bytes[from + 7 - at] as number;
}

function writeDate(bytes: Buffer, from: number, out: Buffer, to: number): void {
  const days = bytes.readInt32BE(from);
  const isEndless = days === lastDay || days === -lastDay - 1;
  if (!isEndless && days + epochDays >= lastDay) throw outOfRange();
  out.writeInt32LE(isEndless ? Math.sign(days) * lastDay : days + epochDays, to);
}

function writeTimestamp(bytes: Buffer, from: number, out: Buffer, to: number): void {
  const low = bytes.readUInt32BE(from + 4) + (epochMicros % word);
  const high = bytes.readInt32BE(from);
  if (Math.abs(high) < 2 ** 30) {
    out.writeInt32LE(low | 0, to);
    out.writeInt32LE(high + Math.floor(epochMicros / word) + Number(low >= word), to + 4);
    return;
  }
  const micros = bytes.readBigInt64BE(from);
  const isEndless = micros === lastMicro || micros === -lastMicro - 1n;
  if (!isEndless && micros + BigInt(epochMicros) >= lastMicro) throw outOfRange();
  out.writeBigInt64LE(isEndless ? BigInt(Math.sign(high)) * lastMicro : micros + BigInt(epochMicros), to);
}

const decoders: Record<string, Decoder> = {
  int2: fixed("int2", 2, (bytes, from, out, to) => out.writeInt32LE(bytes.readInt16BE(from), to)),
  int4: fixed("int4", 4, swap4),
  int8: fixed("int8", 8, swap8),
  float4: fixed("float4", 4, swap4),
  float8: fixed("float8", 8, swap8),
  date: fixed("date", 4, writeDate),
  timestamp: fixed("timestamp", 8, writeTimestamp),
  timestamptz: fixed("timestamptz", 8, writeTimestamp),
  numeric: { staged: "text", add: addNumeric },
};

export function decoderFor(type: PostgresType): Decoder {
  if (type.category === "S") return { staged: "text", add: copyText };
  function add(values: Values, row: number, bytes: Buffer, from: number, end: number): void {
    const text = Buffer.from(textOf(type, bytes.subarray(from, end)));
    copyText(values, row, text, 0, text.length);
  }
  return decoders[type.name] ?? { staged: "text", add };
}

function textOf(type: PostgresType, bytes: Buffer): string {
  const { name, element } = type;
  // A JSON column may have been declared with either type, and no JSON text begins with jsonb's version byte.
  if (name.startsWith("json")) return fromBinary({ ...type, name: bytes[0] === 1 ? "jsonb" : "json" }, bytes);
  try {
    if (!element) return fromBinary(type, bytes);
    const items = readArrayBytes(bytes);
    const isOfElement =
      element.category === "S" || element.name.startsWith("json") || bytes.readInt32BE(8) === element.oid;
    const isWhole =
      bytes.readInt32BE() === 0 || (bytes.readInt32BE(12) === items.length && bytes.readInt32BE(16) === 1);
    if (!isOfElement || !isWhole) throw misfit(`${type.spelling} that starts at 1`);
    return `{${items.map((item) => (item ? `"${textOf(element, item).replace(/["\\]/g, "\\$&")}"` : "NULL"))}}`;
  } catch (error) {
    // A value that ends too soon is no reason to end the connection.
    throw error instanceof WireError && !isFatal(error) ? error : misfit(type.spelling);
  }
}
