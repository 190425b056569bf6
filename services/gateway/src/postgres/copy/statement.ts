/** Takes a COPY statement apart. Pure. */
import { type Cursor, foldName, quoteName } from "@lakehouse/sql";
import { takeQuery } from "../literals.ts";
import { notSupported, WireError } from "../wire-error.ts";
import { type CopyOptions, takeOptions } from "./options.ts";

/** `query` reads the columns that are copied. */
export type Copy = { query: string; options: CopyOptions } & (
  | { kind: "copyOut" }
  | { kind: "copyIn"; table: string[] }
);

/** The cursor stands after the word COPY. */
export function takeCopy(cursor: Cursor): Copy {
  const given = new Map(cursor.accept("binary") ? [["format", "binary"]] : []);
  const { table, query } = cursor.sees("(")
    ? { table: undefined, query: cursor.bracketed(() => takeQuery(cursor)) }
    : takeTable(cursor);
  const into = cursor.sees("from") ? table : undefined;
  cursor.expect(into ? "from" : "to");
  if (!cursor.accept("stdin", "stdout")) {
    throw new WireError(
      "42501",
      "COPY reaches no file or program of the server's.",
      "Use STDIN, STDOUT or psql's \\copy.",
    );
  }
  const options = takeOptions(cursor, into ? "in" : "out", given);
  if (cursor.sees("where"))
    throw notSupported("COPY takes no WHERE.", "Copy into a temporary table, and insert from it.");
  return into ? { kind: "copyIn", table: into, query, options } : { kind: "copyOut", query, options };
}

function takeTable(cursor: Cursor): { table: string[]; query: string } {
  const table = cursor.name().parts;
  const columns = cursor.sees("(") ? cursor.columnNames() : [];
  if (new Set(columns.map(foldName)).size < columns.length) throw new WireError("42701", "COPY names a column twice.");
  const list = columns.map((name) => quoteName(name)).join(", ") || "*";
  return { table, query: `SELECT ${list} FROM ${quoteName(...table)}` };
}
