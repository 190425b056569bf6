/** How a column is given to a system whose types are fewer than DuckDB's, with no value changed. */
import { variantsAsJson } from "./conversions.ts";
import { isUnionOrUnnamedStruct, mapType, parseType, printType, type SqlType, scalar } from "./types.ts";

export interface TypeSystem {
  /** Its name for each of DuckDB's types that it has, besides DECIMAL. */
  names: Record<string, string | undefined>;
  /** Any other type that it lacks becomes text. So does TIMESTAMP_NS, which microseconds would cut. */
  substitutes: Record<string, string | undefined>;
}

/** Maps unions, VARIANTs and unnamed structs to JSON. Their plain text can't tell the number 1 from the string '1'. */
function throughJson(type: string): SqlType {
  return mapType(parseType(type), (part) =>
    isUnionOrUnnamedStruct(part) || (part.kind === "scalar" && part.name === "VARIANT") ? scalar("JSON") : part,
  );
}

/** The type of DuckDB's in which the system gets a column. */
export function typeFor({ names, substitutes }: TypeSystem, type: string): SqlType {
  return mapType(throughJson(type), (part) => {
    if (part.kind === "list") return { ...part, size: undefined };
    if (part.kind !== "scalar" || part.name === "DECIMAL" || names[part.name]) return part;
    return scalar(substitutes[part.name] ?? "VARCHAR");
  });
}

/** SQL that gives a column in that type. */
export function castFor(system: TypeSystem, column: string, type: string): string {
  const asJson = `CAST(${variantsAsJson(column, type)} AS ${printType(throughJson(type))})`;
  return `CAST(${asJson} AS ${printType(typeFor(system, type))})`;
}
