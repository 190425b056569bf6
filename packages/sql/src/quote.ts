/** The only ways in which a name or a value may enter SQL text. */

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export function quoteName(...parts: string[]): string {
  return parts.map((part) => `"${part.replaceAll('"', '""')}"`).join(".");
}

export function quoteText(text: string): string {
  // SQL text ends at a NUL, so that character can only be computed.
  const pieces = text.split("\0").map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return pieces.length > 1 ? `(${pieces.join(" || chr(0) || ")})` : pieces.join("");
}

export function quoteValue(value: Json): string {
  if (value === null) return "NULL";
  if (typeof value === "string") return quoteText(value);
  if (typeof value === "boolean") return String(value);
  if (typeof value === "number") return Number.isSafeInteger(value) ? `(${value})` : `CAST('${value}' AS DOUBLE)`;
  if (Array.isArray(value)) return `[${value.map(quoteValue).join(", ")}]`;
  const fields = Object.entries(value).map(([name, field]) => `${quoteName(name)} := ${quoteValue(field)}`);
  return `struct_pack(${fields.join(", ")})`;
}

/** DuckDB compares names without case, for ASCII letters only. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
