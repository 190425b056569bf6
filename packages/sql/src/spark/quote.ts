/** The only ways in which a name or a value may enter SQL for Spark. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Json } from "../quote.ts";

export function sparkName(name: string): string {
  // Spark can be set to substitute its variables for `${…}` before it parses, and a name can't escape that.
  if (name.includes("${")) throw new LakehouseError("STATEMENT_NOT_ALLOWED", 'On Spark, a name can\'t hold "${".');
  return `\`${name.replaceAll("`", "``")}\``;
}

/** Escapes quotes as Unicode, so that the literal ends in the same place under any of Spark's settings. */
export function sparkText(text: string): string {
  const escaped = text.replace(/['\\$\p{Cc}]/gu, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `'${escaped}'`;
}

export function sparkValue(value: Json): string {
  if (typeof value === "string") return sparkText(value);
  if (Array.isArray(value)) return `\`array\`(${value.map(sparkValue).join(", ")})`;
  if (typeof value === "number") return Number.isSafeInteger(value) ? `(${value})` : `CAST('${value}' AS DOUBLE)`;
  if (typeof value === "boolean" || value === null) return String(value).toUpperCase();
  throw new LakehouseError("INVALID_REQUEST", "A parameter must be a single value, or a list of values.");
}

/** Spark compares names without case, in any script. */
export function foldSparkName(name: string): string {
  return name.toUpperCase().toLowerCase();
}
