/** How Spark gets a column, since it has fewer types than DuckDB, with no value changed. */
import { deltaNames, type FieldIds, schemaField, schemaType } from "../delta-types.ts";
import { typesIn } from "../fields.ts";
import { castFor, type TypeSystem, typeFor } from "../foreign-types.ts";
import { parseType } from "../types.ts";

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

const spark: TypeSystem = {
  names: { ...deltaNames, TIMESTAMP: "timestamp_ntz" },
  substitutes: { ...readAs, HUGEINT: "DECIMAL(38,0)", UHUGEINT: "DECIMAL(38,0)" },
};

/** DuckDB's SQL that gives a column in the type that Spark gets. */
export function castForSpark(column: string, type: string): string {
  return castFor(spark, column, type);
}

/** Whether Spark can read a table's own files of this type. */
export function sparkReads(type: string): boolean {
  return typesIn(parseType(type)).every(
    (part) => part.kind !== "scalar" || part.name === "DECIMAL" || part.name in spark.names || part.name in readAs,
  );
}

/** With `ids`, Spark matches the column and its fields to a file's by field id, so renames don't matter. */
export function sparkField(name: string, type: string, ids?: FieldIds): object {
  return schemaField(spark, { name, type: typeFor(spark, type) }, ids);
}

/** In Spark's SQL, for a type that has no parts. */
export function sparkScalar(type: string): string {
  return String(schemaType(spark, typeFor(spark, type)));
}
