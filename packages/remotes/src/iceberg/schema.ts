/** How a table's columns are given to Iceberg, whose types are fewer than DuckDB's, with no value changed. Pure. */
import { isDeepStrictEqual } from "node:util";
import { type Column, castFor, type Json, type SqlType, type TypeSystem, typeFor } from "@lakehouse/sql";

type Type =
  | string
  | { type: "list"; "element-id": number; element: Type; "element-required": boolean }
  | { type: "map"; "key-id": number; key: Type; "value-id": number; value: Type; "value-required": boolean }
  | Struct;

interface Struct {
  type: "struct";
  fields: { id: number; name: string; required: boolean; type: Type }[];
}

export type Schema = Struct & { "schema-id": number };

const icebergNames: TypeSystem["names"] = {
  BOOLEAN: "boolean",
  INTEGER: "int",
  BIGINT: "long",
  FLOAT: "float",
  DOUBLE: "double",
  VARCHAR: "string",
  BLOB: "binary",
  UUID: "uuid",
  DATE: "date",
  TIME: "time",
  TIMESTAMP: "timestamp",
  "TIMESTAMP WITH TIME ZONE": "timestamptz",
};

const substitutes: TypeSystem["substitutes"] = {
  TINYINT: "INTEGER",
  SMALLINT: "INTEGER",
  UTINYINT: "INTEGER",
  USMALLINT: "INTEGER",
  UINTEGER: "BIGINT",
  UBIGINT: "DECIMAL(20,0)",
  TIMESTAMP_S: "TIMESTAMP",
  TIMESTAMP_MS: "TIMESTAMP",
};

const iceberg: TypeSystem = { names: icebergNames, substitutes };

export function castForIceberg(column: string, type: string): string {
  return castFor(iceberg, column, type);
}

function describe(type: SqlType, nextId: () => number): Type {
  switch (type.kind) {
    case "scalar":
      return icebergNames[type.name] ?? type.text.toLowerCase().replace(/,\s*/, ", ");
    case "list":
      return {
        type: "list",
        "element-id": nextId(),
        element: describe(type.element, nextId),
        "element-required": false,
      };
    case "map": {
      const ids = { "key-id": nextId(), "value-id": nextId() };
      return {
        type: "map",
        ...ids,
        key: describe(type.key, nextId),
        value: describe(type.value, nextId),
        "value-required": false,
      };
    }
    default:
      return {
        type: "struct",
        fields: type.fields.map(({ name, type }) => ({
          id: nextId(),
          name,
          required: false,
          type: describe(type, nextId),
        })),
      };
  }
}

function withoutIds(type: Type): unknown {
  return JSON.parse(JSON.stringify(type, (key, value) => (/^(.*-)?id$/.test(key) ? undefined : value)));
}

/** A column that `old` has with the same name and type keeps its ids. The others get ids above `lastId`. */
export function fieldsFor(columns: Column[], old: Struct["fields"] = [], lastId = 0) {
  let last = lastId;
  const nextId = (): number => ++last;
  const fields = columns.map(({ name, type }) => {
    const written = typeFor(iceberg, type);
    const wanted = withoutIds(describe(written, () => 0));
    const kept = old.find((field) => field.name === name && isDeepStrictEqual(withoutIds(field.type), wanted));
    return { id: kept?.id ?? nextId(), name, required: false, type: kept?.type ?? describe(written, nextId) };
  });
  return { fields, lastId: last };
}

/** For the `FIELD_IDS` of DuckDB's Parquet writer. */
export function fieldIds({ fields }: Struct): Record<string, Json> {
  return Object.fromEntries(fields.map(({ id, name, type }) => [name, idsOf(id, type)]));
}

function idsOf(id: number, type: Type): Json {
  if (typeof type === "string") return id;
  if (type.type === "struct") return { __duckdb_field_id: id, ...fieldIds(type) };
  if (type.type === "list") return { __duckdb_field_id: id, element: idsOf(type["element-id"], type.element) };
  return { __duckdb_field_id: id, key: idsOf(type["key-id"], type.key), value: idsOf(type["value-id"], type.value) };
}
