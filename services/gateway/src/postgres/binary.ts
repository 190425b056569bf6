/** Values between Postgres's text and its binary format. The engine speaks only the first. */
import { type PostgresType, typeOids } from "@lakehouse/sql/postgres";
import { readArrayText, writeArrayBytes } from "./arrays.ts";
import { int16, int32 } from "./backend.ts";
import { int64, timeCodecs } from "./binary-times.ts";
import { exactText, Fields } from "./frontend.ts";
import { WireError } from "./wire-error.ts";

export interface Codec {
  size?: number;
  write(text: string): Buffer;
  read(bytes: Buffer): string;
}

const plainText: Codec = { write: (text) => Buffer.from(text), read: exactText };
const floatText = (value: number): string => (Object.is(value, -0) ? "-0" : String(value));

const float = (size: number, kind: "Float" | "Double"): Codec => ({
  size,
  write(text) {
    const bytes = Buffer.alloc(size);
    bytes[`write${kind}BE`](Number(text));
    return bytes;
  },
  read: (bytes) => floatText(bytes[`read${kind}BE`]()),
});

const negative = 0x4000;

/** Its digits are in base 10,000, and its weight is the power of the first. */
const numeric: Codec = {
  write(text) {
    const [whole = "", part = ""] = text.replace("-", "").split(".");
    const before = Math.ceil(whole.length / 4);
    const after = Math.ceil(part.length / 4);
    const all = ((whole.padStart(4 * before, "0") + part.padEnd(4 * after, "0")).match(/.{4}/g) ?? []).map(Number);
    const first = all.findIndex(Boolean);
    const digits = first < 0 ? [] : all.slice(first, all.findLastIndex(Boolean) + 1);
    const head = [digits.length, first < 0 ? 0 : before - first - 1, text.startsWith("-") ? negative : 0, part.length];
    return Buffer.concat([...head, ...digits].map(int16));
  },
  read(bytes) {
    const fields = new Fields(bytes);
    const count = fields.int16();
    const weight = (fields.int16() << 16) >> 16;
    const sign = fields.int16();
    const scale = fields.int16();
    if (sign > negative) return "NaN";
    const digits = Array.from({ length: count }, () => String(fields.int16()).padStart(4, "0")).join("");
    const point = 4 * (weight + 1);
    const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0").replace(/^0+\B/, "") : "0";
    const part = (point < 0 ? "0".repeat(-point) + digits : digits.slice(point)).padEnd(scale, "0").slice(0, scale);
    return `${sign ? "-" : ""}${whole}${part && `.${part}`}`;
  },
};

const codecs: Record<string, Codec> = {
  ...timeCodecs,
  numeric,
  bool: { size: 1, write: (text) => Buffer.of(Number(text === "t")), read: ([byte]) => (byte ? "t" : "f") },
  bytea: { write: (text) => Buffer.from(text.slice(2), "hex"), read: (bytes) => `\\x${bytes.toString("hex")}` },
  int2: { size: 2, write: (text) => int16(Number(text)), read: (bytes) => String(bytes.readInt16BE()) },
  int4: { size: 4, write: (text) => int32(Number(text)), read: (bytes) => String(bytes.readInt32BE()) },
  oid: { size: 4, write: (text) => int32(Number(text)), read: (bytes) => String(bytes.readUInt32BE()) },
  regtype: {
    size: 4,
    write: (text) => int32(typeOids.get(text.replaceAll('"', "")) ?? (text === "-" ? 0 : Number(text))),
    read: (bytes) => String(bytes.readUInt32BE()),
  },
  int8: { size: 8, write: (text) => int64(BigInt(text)), read: (bytes) => String(bytes.readBigInt64BE()) },
  float4: float(4, "Float"),
  float8: float(8, "Double"),
  jsonb: { write: (text) => Buffer.from(`\x01${text}`), read: (bytes) => exactText(bytes.subarray(1)) },
  uuid: {
    size: 16,
    write: (text) => Buffer.from(text.replaceAll("-", ""), "hex"),
    read: (bytes) => bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  },
};

export function toBinary({ name, element }: PostgresType, text: string): Buffer {
  if (element) {
    const items = readArrayText(text).map((item) => (item === null ? null : toBinary(element, item)));
    return writeArrayBytes(element.oid, items);
  }
  try {
    return (codecs[name] ?? plainText).write(text);
  } catch {
    throw new WireError("22003", `A value is out of range for a binary ${name}.`, "Cast it to VARCHAR.");
  }
}

/** For a single value. */
export function fromBinary({ name }: PostgresType, bytes: Buffer): string {
  const { size = bytes.length, read } = codecs[name] ?? plainText;
  if (bytes.length !== size) throw new WireError("22P03", `A binary ${name} has ${size} bytes.`);
  return read(bytes);
}
