/** Types, read from and printed in the spelling that DuckDB's DESCRIBE uses. */
import { Cursor } from "./cursor.ts";
import { foldName, quoteName } from "./quote.ts";
import { is, tokenize } from "./tokens.ts";

export interface Field {
  /** Empty in a struct that was made as a row, such as `(1, 2)`. */
  name: string;
  type: SqlType;
}

export type SqlType =
  /** `name` has no arguments, as in `DECIMAL`; `text` has them. */
  | { kind: "scalar"; name: string; text: string }
  | { kind: "list"; element: SqlType; size?: string }
  | { kind: "struct" | "union"; fields: Field[] }
  | { kind: "map"; key: SqlType; value: SqlType };

export interface Column {
  name: string;
  type: string;
}

export function scalar(text: string): SqlType {
  return { kind: "scalar", name: text.replace(/\(.*/s, ""), text };
}

export function parseType(text: string): SqlType {
  return takeType(new Cursor({ text, tokens: tokenize(text) }));
}

function takeType(cursor: Cursor): SqlType {
  let type = takeElementType(cursor);
  while (cursor.accept("[")) {
    const size = cursor.sees("]") ? undefined : cursor.source.tokens[cursor.index++]?.value;
    cursor.expect("]");
    type = { kind: "list", element: type, size };
  }
  return type;
}

function takeElementType(cursor: Cursor): SqlType {
  for (const kind of ["struct", "union"] as const) {
    if (cursor.accept(kind)) return { kind, fields: cursor.bracketed(() => cursor.list(() => takeField(cursor))) };
  }
  if (cursor.accept("map")) {
    return cursor.bracketed(() => {
      const key = takeType(cursor);
      cursor.expect(",");
      return { kind: "map", key, value: takeType(cursor) };
    });
  }
  const { start, end } = cursor.fragment("a type", ",", "[");
  const text = cursor.source.text.slice(start, end).replace(/^VARCHAR COLLATE .*/s, "VARCHAR");
  // Clients and tables get a NULL of no type as an INTEGER.
  return scalar(text === '"NULL"' ? "INTEGER" : text);
}

function takeField(cursor: Cursor): Field {
  const unnamed = is(cursor.peek(1), ",", ")", "(", "[", "with", "collate");
  return { name: unnamed ? "" : cursor.identifier(), type: takeType(cursor) };
}

export function printType(type: SqlType): string {
  switch (type.kind) {
    case "scalar":
      return type.text;
    case "list":
      return `${printType(type.element)}[${type.size ?? ""}]`;
    case "map":
      return `MAP(${printType(type.key)}, ${printType(type.value)})`;
    default: {
      const fields = type.fields.map((field) => `${field.name && `${quoteName(field.name)} `}${printType(field.type)}`);
      return `${type.kind.toUpperCase()}(${fields.join(", ")})`;
    }
  }
}

/** Rebuilds a type from the inside out. */
export function mapType(type: SqlType, change: (type: SqlType) => SqlType): SqlType {
  switch (type.kind) {
    case "scalar":
      return change(type);
    case "list":
      return change({ ...type, element: mapType(type.element, change) });
    case "map":
      return change({ ...type, key: mapType(type.key, change), value: mapType(type.value, change) });
    default:
      return change({ ...type, fields: type.fields.map((field) => ({ ...field, type: mapType(field.type, change) })) });
  }
}

export function isUnionOrUnnamedStruct(type: SqlType): boolean {
  return type.kind === "union" || (type.kind === "struct" && type.fields.some((field) => !field.name));
}

/** Gives a repeated name `_1`, `_2` and so on, as DuckDB does for a subquery's columns. */
export function distinctColumns(columns: Column[]): Column[] {
  const taken = new Set<string>();
  return columns.map((column) => {
    let { name } = column;
    for (let suffix = 1; taken.has(foldName(name)); suffix++) name = `${column.name}_${suffix}`;
    taken.add(foldName(name));
    return { ...column, name };
  });
}
