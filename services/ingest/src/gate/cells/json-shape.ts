/** The type of a column of nested JSON: lists and structs where they hold every value exactly, and JSON otherwise. */
import { foldName, quoteName } from "@lakehouse/sql";
import type { JsonValue } from "./json-parser.ts";

/** `small` is an integer that both BIGINT and DOUBLE hold. `undefined` means that only NULLs have been seen. */
export type Shape =
  undefined | "small" | "BIGINT" | "DOUBLE" | "BOOLEAN" | "VARCHAR" | "JSON" | { element: Shape } | Map<string, Shape>;

/** An object with more keys than this is a dictionary rather than a record. */
const maxFields = 100;

/** Widens `shape` to hold `value` too. It may mutate `shape`. */
export function extendShape(shape: Shape, value: JsonValue): Shape {
  if (value === null || shape === "JSON") return shape;
  if (Array.isArray(value)) {
    if (shape && (typeof shape === "string" || shape instanceof Map)) return "JSON";
    const element = value.reduce(extendShape, shape?.element);
    return element === "JSON" ? element : { element };
  }
  if (value instanceof Map) {
    const fields = shape ?? new Map<string, Shape>();
    if (!(fields instanceof Map)) return "JSON";
    for (const [key, field] of value) {
      const extended = extendShape(fields.get(key), field);
      if (extended === "JSON" || fields.set(key, extended).size > maxFields) return "JSON";
    }
    return fields;
  }
  const own = typeof value === "object" ? numberShape(value.digits) : typeof value === "string" ? "VARCHAR" : "BOOLEAN";
  if (!shape || shape === own) return own;
  const other = shape === "small" ? own : own === "small" && shape;
  return other === "BIGINT" || other === "DOUBLE" ? other : "JSON";
}

function numberShape(digits: string): Shape {
  if (/^-?\d{1,15}$/.test(digits)) return "small";
  if (/^-?\d+$/.test(digits)) return BigInt.asIntN(64, BigInt(digits)) === BigInt(digits) ? "BIGINT" : "JSON";
  const significant = (text: string): string => text.replace(/e.*|[-.]/gi, "").replace(/^0+|(?<!0)0+$/g, "");
  return significant(String(Number(digits))) === significant(digits) ? "DOUBLE" : "JSON";
}

export function typeOfShape(shape: Shape): string {
  return exactType(shape) ?? "JSON";
}

function exactType(shape: Shape): string | undefined {
  if (shape === undefined) return "VARCHAR";
  if (typeof shape === "string") return shape === "small" ? "BIGINT" : shape;
  if (!(shape instanceof Map)) return exactType(shape.element)?.concat("[]");
  const keys = [...shape.keys()];
  const types = [...shape.values()].map(exactType);
  // A struct needs a field, and its fields need names that differ by more than case.
  const distinct = new Set(keys.filter((key) => /^[^\0{}]+$/.test(key)).map(foldName));
  if (keys.length === 0 || distinct.size < keys.length || types.includes(undefined)) return undefined;
  return `STRUCT(${keys.map((key, index) => `${quoteName(key)} ${types[index]}`).join(", ")})`;
}
