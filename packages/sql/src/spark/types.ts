/** How Spark gets a column, since it has fewer types than DuckDB, with no value changed. */
import { deltaNames, throughJson } from "../delta-types.ts";
import { mapType, parseType, printType, type SqlType, scalar } from "../types.ts";

/** A type in Spark's JSON schema. */
export type SparkType = string | { type: string; [member: string]: unknown };

const sparkNames: typeof deltaNames = { ...deltaNames, TIMESTAMP: "timestamp_ntz" };

/** Spark reads Parquet of these types as their substitutes by itself. */
const readAs: Record<string, string | undefined> = {
  UTINYINT: "SMALLINT",
  USMALLINT: "INTEGER",
  UINTEGER: "BIGINT",
  UBIGINT: "DECIMAL(20,0)",
  JSON: "VARCHAR",
  TIMESTAMP_S: "TIMESTAMP",
  TIMESTAMP_MS: "TIMESTAMP",
};

/** Any other type that Spark lacks becomes text. */
const substitutes: typeof readAs = { ...readAs, HUGEINT: "DECIMAL(38,0)", UHUGEINT: "DECIMAL(38,0)" };

const isSparks = (name: string): boolean => name === "DECIMAL" || name in sparkNames;

function given(type: string): SqlType {
  return mapType(throughJson(parseType(type)), (part) => {
    if (part.kind === "list") return { ...part, size: undefined };
    return part.kind !== "scalar" || isSparks(part.name) ? part : scalar(substitutes[part.name] ?? "VARCHAR");
  });
}

/** DuckDB's SQL that gives a column in the type that Spark gets. */
export function castForSpark(column: string, type: string): string {
  return `CAST(CAST(${column} AS ${printType(throughJson(parseType(type)))}) AS ${printType(given(type))})`;
}

/** Whether Spark can read a table's own files of this type. */
export function sparkReads(type: string): boolean {
  let reads = true;
  mapType(parseType(type), (part) => {
    reads &&= part.kind !== "scalar" || isSparks(part.name) || part.name in readAs;
    return part;
  });
  return reads;
}

/** A column's id in Parquet files, and those of its fields, element, or key and value. */
export interface FieldIds {
  id: number;
  children: FieldIds[];
}

/** With `ids`, Spark matches the column and its fields to a file's by field id, so renames don't matter. */
export function sparkField(name: string, type: string, ids?: FieldIds): object {
  return describeField(name, given(type), ids);
}

function describeField(name: string, type: SqlType, ids: FieldIds | undefined): object {
  return { name, type: describe(type, ids?.children), nullable: true, metadata: { "parquet.field.id": ids?.id } };
}

function describe(type: SqlType, ids: FieldIds[] = []): SparkType {
  switch (type.kind) {
    case "scalar":
      return sparkNames[type.name] ?? type.text.toLowerCase().replaceAll(" ", "");
    case "list":
      return { type: "array", elementType: describe(type.element, ids[0]?.children), containsNull: true };
    case "map": {
      const keyType = describe(type.key, ids[0]?.children);
      const valueType = describe(type.value, ids[1]?.children);
      return { type: "map", keyType, valueType, valueContainsNull: true };
    }
    default:
      return { type: "struct", fields: type.fields.map(({ name, type }, at) => describeField(name, type, ids[at])) };
  }
}

/** In Spark's SQL, for a type that has no parts. */
export function sparkScalar(type: string): string {
  return String(describe(given(type)));
}
