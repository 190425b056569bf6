/** Names that DuckLake takes for a column or a field, and then can't write or read. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, mapType, parseType } from "@lakehouse/sql/types";

/** Parquet's writer is told a struct's own id under this name. */
const fieldId = /^__duckdb_field_id$/i;

export function refuseReservedName(name: string): void {
  if (/^_ducklake_/i.test(name))
    throw new LakehouseError("INVALID_NAME", 'Column names that start with "_ducklake_" are reserved.');
  refuseReservedField(name);
}

function refuseReservedField(name: string): void {
  if (fieldId.test(name)) throw new LakehouseError("INVALID_NAME", `The name "${name}" is reserved.`);
}

/** The column's own name, and those of its fields. */
export function refuseReservedNames({ name, type }: Column): void {
  refuseReservedName(name);
  mapType(parseType(type), (part) => {
    if (part.kind === "struct") for (const field of part.fields) refuseReservedField(field.name);
    return part;
  });
}
