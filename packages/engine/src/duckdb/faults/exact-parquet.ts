/**
 * Makes COPY write Parquet without changing any value. A caller must do all three: wrap each value in `exactValue`, add
 * `exactOptions` to the statement, and pass a file with a VARIANT, which must be local, to `declareVariants`.
 */
import { open } from "node:fs/promises";
import type { Column } from "@lakehouse/sql";
import { declareVariant, type Field, fieldIds } from "./parquet-schema.ts";
import { mayHold } from "./stand-ins.ts";
import { encodeVariant, variantStruct } from "./variant-encoding.ts";

/** The result may contain `value` more than once. */
export function exactValue(type: string, value: string): string {
  return type === "VARIANT" ? variantStruct(encodeVariant(value)) : value;
}

/** COPY options, each after a comma. Floats get no dictionary, which would have one entry for both 0.0 and -0.0. */
export function exactOptions(columns: Column[]): string {
  const variants = variantsAmong(columns);
  const dictionary = columns.some(({ type }) => mayHold(type, "zero")) ? ", DICTIONARY_SIZE_LIMIT 0" : "";
  return dictionary + (variants.length > 0 ? `, FIELD_IDS ${fieldIds(variants)}` : "");
}

/** The VARIANT columns, with the field ids that `exactOptions` gives them. */
export function variantsAmong(columns: Column[]): Field[] {
  return columns.flatMap(({ name, type }, id) => (type === "VARIANT" ? { name, id, fields: [] } : []));
}

/** Marks these columns as VARIANT in a Parquet file's footer, and returns the footer's new size. */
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
