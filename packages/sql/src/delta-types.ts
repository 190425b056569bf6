/** Delta's types, and its JSON schema, which is Spark's too. */
import { typesIn } from "./fields.ts";
import { castFor, type TypeSystem, typeFor } from "./foreign-types.ts";
import { type Field, parseType, printType, type SqlType } from "./types.ts";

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
  metadata: { comment?: string; "parquet.field.id"?: number };
}

/** A column's id in Parquet files, and those of its fields, element, or key and value. */
export interface FieldIds {
  id: number;
  children: FieldIds[];
}

const timestamp = "TIMESTAMP WITH TIME ZONE";

export const deltaNames: TypeSystem["names"] = {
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

const substitutes: TypeSystem["substitutes"] = {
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

const delta: TypeSystem = { names: deltaNames, substitutes };

/** SQL that gives a column of a DuckDB type in the type that is written. The session's zone must be UTC. */
export function castForDelta(column: string, type: string): string {
  const cast = castFor(delta, column, type);
  if (substitutes[type] !== timestamp) return cast;
  // The cast computes a calendar date for each value, which is slow. The fast path gives NULL for infinities.
  return `coalesce(make_timestamptz(epoch_us(CAST(${column} AS TIMESTAMP))), ${cast})`;
}

/** Whether some of a type's values are written as text although they weren't. */
export function becomesText(type: string): boolean {
  return typesIn(parseType(type)).some((part) => {
    const isText = part.kind === "scalar" && ["VARCHAR", "JSON", "ENUM"].includes(part.name);
    return !isText && printType(typeFor(delta, printType(part))) === "VARCHAR";
  });
}

export function deltaType(type: string): DeltaType {
  return schemaType(delta, typeFor(delta, type));
}

export function deltaField(name: string, type: DeltaType, comment?: string): DeltaField {
  return { name, type, nullable: true, metadata: comment ? { comment } : {} };
}

/** For a type that the system has. */
export function schemaField(system: TypeSystem, { name, type }: Field, ids?: FieldIds): DeltaField {
  const metadata = ids ? { "parquet.field.id": ids.id } : {};
  return { name, type: schemaType(system, type, ids?.children), nullable: true, metadata };
}

export function schemaType(system: TypeSystem, type: SqlType, ids: FieldIds[] = []): DeltaType {
  switch (type.kind) {
    case "scalar":
      return system.names[type.name] ?? type.text.toLowerCase().replaceAll(" ", "");
    case "list":
      return { type: "array", elementType: schemaType(system, type.element, ids[0]?.children), containsNull: true };
    case "map": {
      const keyType = schemaType(system, type.key, ids[0]?.children);
      const valueType = schemaType(system, type.value, ids[1]?.children);
      return { type: "map", keyType, valueType, valueContainsNull: true };
    }
    default:
      return { type: "struct", fields: type.fields.map((field, at) => schemaField(system, field, ids[at])) };
  }
}
