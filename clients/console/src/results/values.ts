/** Values of a result as text, with nothing rounded and nothing that could pass for something else. Pure. */
import type { JsonValue } from "@bufbuild/protobuf";
import type { QueryResult } from "@lakehouse/client";
import { parseType, type SqlType } from "@lakehouse/sql";

const numeric = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL(\([\d,]*\))?)$/;

export const isNumeric = (type: string): boolean => numeric.test(type);

export const isTemporal = (type: string): boolean => /^(DATE|TIMESTAMP[\w ]*)$/.test(type);

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** Wide numbers arrive as JSON strings, so only the type tells them from text. Inside a nested value, text is quoted. */
function nestedText(value: JsonValue, type: SqlType | undefined): string {
  if (value === null) return "NULL";
  // A map's key arrives as text even if it is nested itself.
  if (typeof value === "string")
    return type && (type.kind !== "scalar" || isNumeric(type.text)) ? value : quoted(value);
  if (typeof value !== "object") return Object.is(value, -0) ? "-0" : String(value);
  const fields = type?.kind === "struct" || type?.kind === "union" ? type.fields : [];
  if (Array.isArray(value)) {
    if (type?.kind === "struct") return `(${value.map((item, at) => nestedText(item, fields[at]?.type)).join(", ")})`;
    return `[${value.map((item) => nestedText(item, type?.kind === "list" ? type.element : undefined)).join(", ")}]`;
  }
  // JavaScript moves keys that look like integers to the front.
  const position = (key: string) => fields.findIndex(({ name }) => name === key);
  const entries = Object.entries(value)
    .sort(([a], [b]) => position(a) - position(b))
    .map(([key, item]) =>
      type?.kind === "map"
        ? `${nestedText(key, type.key)}: ${nestedText(item, type.value)}`
        : `${quoted(key)}: ${nestedText(item, fields[position(key)]?.type)}`,
    );
  return `{${entries.join(", ")}}`;
}

/** For a column of this type. NULL gives `NULL`, which a caller must set apart from that text. */
export function printerFor(type: string): (value: JsonValue) => string {
  const parsed = /^(STRUCT|MAP|UNION)\(|\]$/.test(type) ? parseType(type) : undefined;
  return (value) => (typeof value === "string" ? value : nestedText(value, parsed));
}

const maxCellLength = 300;

/** What fits a cell: one line, with control characters as their pictures. */
export function cellText(text: string): string {
  const line = text.length > maxCellLength ? `${text.slice(0, maxCellLength)}…` : text;
  return line.replaceAll(/[^ -\u{10ffff}]/gu, (char) =>
    char === "\n" ? "↵" : String.fromCharCode(0x2400 + char.charCodeAt(0)),
  );
}

/** As spreadsheets paste it. NULL is an empty cell. */
export function tabSeparated(rows: (string | null)[][]): string {
  const cell = (text: string | null) =>
    text && /[\t\n\r"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : (text ?? "");
  return rows.map((row) => row.map(cell).join("\t")).join("\n");
}

/** In milliseconds since 1970. Results print times in UTC, with `+00` or no zone. */
export const timeOf = (text: string): number => Date.parse(text.replace(/ (.*?)(\+00)?$/, "T$1Z"));

/** For a statement whose columns are known: its rows, each by column name. */
export const recordsOf = <Row>({ columns, rows }: QueryResult): Row[] =>
  rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at]])) as Row);
