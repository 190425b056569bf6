/** How a column is given to readers of Delta, whose types are fewer than DuckDB's, with no value changed. */
import { mapType, parseType, printType, type SqlType, scalar } from "./types.ts";

/** A type in Delta's JSON schema. */
export type DeltaType =
  | string
  | { type: "array"; elementType: DeltaType; containsNull: true }
  | { type: "map"; keyType: DeltaType; valueType: DeltaType; valueContainsNull: true }
  | { type: "struct"; fields: DeltaField[] };

export interface DeltaField {
  name: string;
  type: DeltaType;
  nullable: true;
  metadata: { comment?: string };
}

const timestamp = "TIMESTAMP WITH TIME ZONE";

export const deltaNames: Record<string, string | undefined> = {
  BOOLEAN: "boolean",
  TINYINT: "byte",
  SMALLINT: "short",
  INTEGER: "integer",
  BIGINT: "long",
  FLOAT: "float",
  DOUBLE: "double",
  VARCHAR: "string",
  BLOB: "binary",
  DATE: "date",
  [timestamp]: "timestamp",
};

/** Any other type that Delta lacks becomes text. So does TIMESTAMP_NS, which Delta's microseconds would cut. */
const substitutes: Record<string, string | undefined> = {
  UTINYINT: "SMALLINT",
  USMALLINT: "INTEGER",
  UINTEGER: "BIGINT",
  UBIGINT: "DECIMAL(20,0)",
  HUGEINT: "DECIMAL(38,0)",
  UHUGEINT: "DECIMAL(38,0)",
  TIMESTAMP: timestamp,
  TIMESTAMP_S: timestamp,
  TIMESTAMP_MS: timestamp,
};

/** Maps unions, VARIANTs and unnamed structs to JSON. Their plain text can't tell the number 1 from the string '1'. */
export function throughJson(type: SqlType): SqlType {
  return mapType(type, (part) =>
    isUnionOrUnnamedStruct(part) || (part.kind === "scalar" && part.name === "VARIANT") ? scalar("JSON") : part,
  );
}

export function isUnionOrUnnamedStruct(type: SqlType): boolean {
  return type.kind === "union" || (type.kind === "struct" && type.fields.some((field) => !field.name));
}

function written(type: string): SqlType {
  return mapType(throughJson(parseType(type)), (part) => {
    if (part.kind === "list") return { ...part, size: undefined };
    if (part.kind !== "scalar" || part.name === "DECIMAL" || deltaNames[part.name]) return part;
    return scalar(substitutes[part.name] ?? "VARCHAR");
  });
}

/** SQL that gives a column of a DuckDB type in the type that is written. The session's zone must be UTC. */
export function castForDelta(column: string, type: string): string {
  const cast = `CAST(CAST(${column} AS ${printType(throughJson(parseType(type)))}) AS ${printType(written(type))})`;
  if (substitutes[type] !== timestamp) return cast;
  // The cast computes a calendar date for each value, which is slow. The fast path gives NULL for infinities.
  return `coalesce(make_timestamptz(epoch_us(CAST(${column} AS TIMESTAMP))), ${cast})`;
}

/** Whether some of a type's values are written as text although they weren't. */
export function becomesText(type: string): boolean {
  let found = false;
  mapType(parseType(type), (part) => {
    const isText = part.kind === "scalar" && ["VARCHAR", "JSON", "ENUM"].includes(part.name);
    found ||= !isText && printType(written(printType(part))) === "VARCHAR";
    return part;
  });
  return found;
}

export function deltaType(type: string): DeltaType {
  return describe(written(type));
}

export function deltaField(name: string, type: DeltaType, comment?: string): DeltaField {
  return { name, type, nullable: true, metadata: comment ? { comment } : {} };
}

function describe(type: SqlType): DeltaType {
  switch (type.kind) {
    case "scalar":
      return deltaNames[type.name] ?? type.text.toLowerCase().replaceAll(" ", "");
    case "list":
      return { type: "array", elementType: describe(type.element), containsNull: true };
    case "map":
      return { type: "map", keyType: describe(type.key), valueType: describe(type.value), valueContainsNull: true };
    default:
      return { type: "struct", fields: type.fields.map((field) => deltaField(field.name, describe(field.type))) };
  }
}
