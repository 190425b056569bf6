/** Postgres's arrays of one dimension, as text and as bytes. */
import { readArray } from "@lakehouse/sql/dialect";
import { int32, sized } from "./backend.ts";
import { Fields } from "./frontend.ts";
import { notSupported, WireError } from "./wire-error.ts";

export function readArrayText(text: string): (string | null)[] {
  try {
    return readArray(text);
  } catch {
    throw new WireError("22P02", "An array must be written as {a,b}, with one dimension.");
  }
}

export function writeArrayBytes(elementOid: number, items: (Buffer | null)[]): Buffer {
  const head = items.length > 0 ? [1, Number(items.includes(null)), elementOid, items.length, 1] : [0, 0, elementOid];
  return Buffer.concat([...head.map(int32), ...items.flatMap(sized)]);
}

export function readArrayBytes(bytes: Buffer): (Buffer | null)[] {
  const fields = new Fields(bytes);
  const dimensions = fields.int32();
  if (dimensions > 1) throw notSupported("An array parameter has one dimension.");
  fields.bytes(dimensions === 1 ? 16 : 8);
  const items: (Buffer | null)[] = [];
  while (!fields.done) items.push(fields.value());
  return items;
}
