/** Rows as lines of text, in each `--format`. Pure, and no value is changed or cut. */
import type { JsonValue } from "@bufbuild/protobuf";
import { displayWidth, escapeHidden, hasHidden } from "./terminal-text.ts";

export const formats = ["table", "json", "csv"] as const;
export type Format = (typeof formats)[number];

export interface Rows {
  columns: { name: string; type?: string }[];
  rows: JsonValue[][];
}

export const renderers: Record<Format, (rows: Rows) => Iterable<string>> = { table, json, csv };

const numeric = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/;

/** A longer value sticks out of its column, so that one can't widen every row. */
const maxColumnWidth = 100;

function* table({ columns, rows }: Rows): Generator<string> {
  const header = columns.map(({ name }) => tableCell(name));
  const body = rows.map((row) => row.map(tableCell));
  const widths = header.map((name, index) =>
    Math.min(
      maxColumnWidth,
      body.reduce((most, row) => Math.max(most, displayWidth(row[index] ?? "")), displayWidth(name)),
    ),
  );
  const alignsRight = columns.map(({ type = "" }) => numeric.test(type));
  const pad = (cell: string, index: number) => {
    const padding = " ".repeat(Math.max(0, (widths[index] ?? 0) - displayWidth(cell)));
    return alignsRight[index] ? padding + cell : cell + padding;
  };
  const line = (cells: string[]) => cells.map(pad).join("  ").trimEnd();
  yield line(header);
  yield line(widths.map((width) => "-".repeat(width)));
  for (const row of body) yield line(row);
}

/** A string that could be misread, as NULL or as another string, is shown quoted and escaped. */
function tableCell(value: JsonValue): string {
  if (value === null) return "NULL";
  if (typeof value === "string" && !/^NULL$|^["\s]|\s$/.test(value) && !hasHidden(value)) return value;
  return escapeHidden(jsonText(value));
}

/** An array of objects. A repeated column name gets a suffix: `id`, `id_1`. */
function* json({ columns, rows }: Rows): Generator<string> {
  const keys = distinct(columns.map(({ name }) => name)).map((name) => JSON.stringify(name));
  if (rows.length === 0) return yield "[]";
  yield "[";
  for (const [index, row] of rows.entries()) {
    yield `  {${row.map((value, column) => `${keys[column]}:${jsonText(value)}`).join(",")}}${index < rows.length - 1 ? "," : ""}`;
  }
  yield "]";
}

function distinct(names: string[]): string[] {
  const taken = new Set(names);
  return names.map((name, index) => {
    if (names.indexOf(name) === index) return name;
    let suffix = 1;
    while (taken.has(`${name}_${suffix}`)) suffix++;
    taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  });
}

/** NULL is an empty field, and the empty string is `""`. */
function* csv({ columns, rows }: Rows): Generator<string> {
  yield columns.map(({ name }) => csvField(name)).join(",");
  for (const row of rows) yield row.map(csvField).join(",");
}

function csvField(value: JsonValue): string {
  if (value === null) return "";
  const text = typeof value === "string" ? value : jsonText(value);
  return /^$|[",\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** `JSON.stringify`, but it keeps the sign of a negative zero. */
function jsonText(value: JsonValue): string {
  if (Array.isArray(value)) return `[${value.map(jsonText).join(",")}]`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0.0" : JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}:${jsonText(item)}`)
    .join(",")}}`;
}
