/** Stages Postgres's binary values. Numbers and times keep their bytes, and any other becomes the text that Postgres would show. Pure. */
import type { PostgresType } from "@lakehouse/sql/postgres";
import { readArrayBytes } from "../arrays.ts";
import type { WireColumn } from "../backend.ts";
import { fromBinary } from "../binary.ts";
import { isFatal, WireError } from "../wire-error.ts";
import { addDecimal, addNumericText } from "./binary-numeric.ts";
import { type Staged, staged, stagedDecimal, type Values } from "./parquet.ts";
import { copyText } from "./reader.ts";
import { bytesIn, viewOf } from "./views.ts";

export interface Decoder {
  staged: Staged;
  add(values: Values, row: number, view: DataView, from: number, end: number): void;
}

/** From 1970, where the engine counts from, to 2000. */
const epochDays = 10_957;
const epochMicros = epochDays * 86_400e6;
const word = 2 ** 32;
const epochHigh = Math.floor(epochMicros / word);
const epochLow = epochMicros % word;
const [lastDay, lastMicro] = [2 ** 31 - 1, 2n ** 63n - 1n];

const misfit = (name: string): WireError => new WireError("22P03", `The bytes are no binary ${name}.`);
const outOfRange = (): WireError => new WireError("22008", "The date or time is out of range.");

/** Makes room for a value that must have `size` bytes, and gives its place. */
function placeFor(values: Values, row: number, length: number, size: number): number {
  if (length !== size) throw misfit(values.type.name);
  return values.add(row, Math.max(size, 4));
}

const addTwoBytes: Decoder["add"] = (values, row, view, from, end) => {
  const to = placeFor(values, row, end - from, 2);
  values.view.setInt32(to, view.getInt16(from), true);
};

const addFourBytes: Decoder["add"] = (values, row, view, from, end) => {
  const to = placeFor(values, row, end - from, 4);
  values.view.setInt32(to, view.getInt32(from), true);
};

const addEightBytes: Decoder["add"] = (values, row, view, from, end) => {
  const to = placeFor(values, row, end - from, 8);
  values.view.setInt32(to, view.getInt32(from + 4), true);
  values.view.setInt32(to + 4, view.getInt32(from), true);
};

const addDate: Decoder["add"] = (values, row, view, from, end) => {
  const to = placeFor(values, row, end - from, 4);
  const days = view.getInt32(from);
  const isEndless = days === lastDay || days === -lastDay - 1;
  if (!isEndless && days + epochDays >= lastDay) throw outOfRange();
  values.view.setInt32(to, isEndless ? Math.sign(days) * lastDay : days + epochDays, true);
};

const addTimestamp: Decoder["add"] = (values, row, view, from, end) => {
  const to = placeFor(values, row, end - from, 8);
  const out = values.view;
  const low = view.getUint32(from + 4) + epochLow;
  const high = view.getInt32(from);
  if (Math.abs(high) < 2 ** 30) {
    out.setInt32(to, low, true);
    out.setInt32(to + 4, high + epochHigh + Number(low >= word), true);
    return;
  }
  const micros = view.getBigInt64(from);
  const isEndless = micros === lastMicro || micros === -lastMicro - 1n;
  if (!isEndless && micros + BigInt(epochMicros) >= lastMicro) throw outOfRange();
  out.setBigInt64(to, isEndless ? BigInt(Math.sign(high)) * lastMicro : micros + BigInt(epochMicros), true);
};

const decoders: Record<string, Decoder> = {
  int2: { staged: staged.int2, add: addTwoBytes },
  int4: { staged: staged.int4, add: addFourBytes },
  int8: { staged: staged.int8, add: addEightBytes },
  float4: { staged: staged.float4, add: addFourBytes },
  float8: { staged: staged.float8, add: addEightBytes },
  date: { staged: staged.date, add: addDate },
  timestamp: { staged: staged.timestamp, add: addTimestamp },
  timestamptz: { staged: staged.timestamptz, add: addTimestamp },
};

export function decoderFor({ type, modifier }: WireColumn): Decoder {
  if (type.category === "S") return { staged: staged.text, add: copyText };
  if (type.name === "numeric") return numericDecoder(modifier);
  function add(values: Values, row: number, view: DataView, from: number, end: number): void {
    const text = Buffer.from(textOf(type, bytesIn(view, from, end)));
    copyText(values, row, viewOf(text), 0, text.length);
  }
  return decoders[type.name] ?? { staged: staged.text, add };
}

function numericDecoder(modifier: number): Decoder {
  const precision = (modifier - 4) >> 16;
  const scale = (modifier - 4) & 0xffff;
  if (precision > 18 || precision < scale) return { staged: staged.text, add: addNumericText };
  return {
    staged: stagedDecimal(precision, scale),
    add: (values, row, view, from, end) => addDecimal(values, row, view, from, end, precision, scale),
  };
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
