/** Names and constants in the statements that the gateway reads itself. Pure. */
import type { Cursor } from "@lakehouse/sql";

const controlEscapes: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** In lower case, unless it is quoted. */
export function takeName(cursor: Cursor): string {
  const value = cursor.peek()?.value ?? "";
  cursor.identifier();
  return value;
}

export function takeString(cursor: Cursor): string {
  const token = cursor.peek();
  if (token?.kind !== "string") throw cursor.unexpected("a string");
  cursor.index++;
  const { value } = token;
  if (value.startsWith("'")) return value.slice(1, -1).replaceAll("''", "'");
  if (value.startsWith("$")) return value.replace(/^(\$[^$]*\$)(.*)\1$/s, "$2");
  return value.slice(2, -1).replace(/''|\\([0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|.)/gs, (_, code = "'") => {
    if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
    return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (controlEscapes[code] ?? code);
  });
}

/** Takes the query that comes next. What stood before it is blanked, so that every position in it stays the same. */
export function takeQuery(cursor: Cursor): string {
  const { start, end } = cursor.fragment("a query");
  return " ".repeat(start) + cursor.source.text.slice(start, end);
}
