/** Casts a VARIANT to JSON so that NULL stays NULL. The engine's own cast makes JSON's `null` of it. */
import { isUnionOrUnnamedStruct, mapType, parseType, scalar } from "@lakehouse/sql";
import { convertLeaves } from "./stand-ins.ts";

export const variantAsJson = (variant: string): string =>
  `CASE WHEN ${variant} IS NOT NULL THEN CAST(${variant} AS JSON) END`;

/** SQL for a column with each VARIANT in it as JSON. Unions and unnamed structs are left for their own casts. */
export function variantsAsJson(column: string, type: string): string {
  const reachable = mapType(parseType(type), (part) => (isUnionOrUnnamedStruct(part) ? scalar("JSON") : part));
  return convertLeaves(reachable, (leaf) => (leaf === "VARIANT" ? variantAsJson : undefined))?.(column) ?? column;
}
