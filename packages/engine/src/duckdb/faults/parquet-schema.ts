/** What it takes to write one of DuckLake's files again with COPY, under the same schema. */
import { type Json, quoteName } from "@lakehouse/sql";

export interface Field {
  name: string;
  id: number;
  fields: Field[];
}

/**
 * The file's columns, from the `name`, `num_children` and `field_id` of `parquet_schema`, which lists its tree with
 * parents first. Levels without an id, such as those that wrap a list's elements, are passed over.
 */
export function fieldsOf(schema: Json[][]): Field[] {
  const elements = schema.values();
  function take(): Field[] {
    const element = elements.next().value;
    if (!element) throw new Error("The file's schema ends early.");
    const [name, children, id] = element;
    const fields = Array.from({ length: Number(children) }, take).flat();
    return id === null ? fields : [{ name: String(name), id: Number(id), fields }];
  }
  return take();
}

/** The value of COPY's option FIELD_IDS. */
export function fieldIds(fields: Field[], own: string[] = []): string {
  const entries = fields.map(
    ({ name, id, fields }) => `${quoteName(name)}: ${fieldIds(fields, [`__duckdb_field_id: ${id}`])}`,
  );
  return `{${[...own, ...entries].join(", ")}}`;
}

/**
 * Declares in a file's footer that this column, a struct of `metadata` and `value`, is a VARIANT. COPY has no way to
 * say so. The footer is in Thrift's compact protocol, where a field starts with its type and its id's distance from
 * the last.
 */
export function declareVariant(footer: Buffer, { name, id }: Field): Buffer {
  const nameBytes = Buffer.from(name);
  const nameField = [0x18, ...varint(nameBytes.length), ...nameBytes];
  const twoChildren = [0x15, 0x04];
  const fieldId = [0x45, ...varint(2 * id)];
  const stop = 0x00;
  const element = Buffer.from([...nameField, ...twoChildren, ...fieldId, stop]);
  const start = footer.indexOf(element);
  if (start < 0) throw new Error("The footer has no such column.");
  const end = start + element.length - 1;
  // logicalType: { VARIANT: { specification_version: 1 } }
  const logicalType = Buffer.of(0x1c, 0x0c, 0x20, 0x13, 0x01, stop, stop);
  return Buffer.concat([footer.subarray(0, end), logicalType, footer.subarray(end)]);
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}
