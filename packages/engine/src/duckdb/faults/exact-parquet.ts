/**
 * Has COPY write Parquet that changes no value. It takes all three: each value passes through `exactValue`, the
 * statement has `exactOptions`, and a file with a VARIANT, which must be local, is then given to `declareVariants`.
 */
import { open } from "node:fs/promises";
import type { Column } from "@lakehouse/sql";
import { declareVariant, type Field, fieldIds } from "./parquet-schema.ts";
import { mayHold } from "./stand-ins.ts";
import { encodeVariant, variantStruct } from "./variant-encoding.ts";

/** It may repeat the SQL that it is given. */
export function exactValue(type: string, value: string): string {
  return type === "VARIANT" ? variantStruct(encodeVariant(value)) : value;
}

/** Each comes after a comma. A dictionary has one entry for both 0.0 and -0.0. */
export function exactOptions(columns: Column[]): string {
  const variants = variantsAmong(columns);
  const dictionary = columns.some(({ type }) => mayHold(type, "zero")) ? ", DICTIONARY_SIZE_LIMIT 0" : "";
  return dictionary + (variants.length > 0 ? `, FIELD_IDS ${fieldIds(variants)}` : "");
}

/** With the ids that `exactOptions` gives them. */
export function variantsAmong(columns: Column[]): Field[] {
  return columns.flatMap(({ name, type }, id) => (type === "VARIANT" ? { name, id, fields: [] } : []));
}

/** A Parquet file ends with its footer, the footer's size, and four magic bytes. Gives that size. */
export async function declareVariants(path: string, variants: Field[]): Promise<number> {
  await using file = await open(path, "r+");
  const read = async (position: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  const footerEnd = (await file.stat()).size - 8;
  const tail = await read(footerEnd, 8);
  const footerStart = footerEnd - tail.readUInt32LE();
  const footer = variants.reduce(declareVariant, await read(footerStart, footerEnd - footerStart));
  tail.writeUInt32LE(footer.length);
  await file.writev([footer, tail], footerStart);
  return footer.length;
}
