/** Takes CREATE INDEX and DROP INDEX apart. A lake has no indexes, so only a unique one means something: a key. */
import { takeNullRule } from "./constraint-definition.ts";
import type { Cursor } from "./cursor.ts";
import type { Definition } from "./definition.ts";

/** The cursor is after CREATE. */
export function parseCreateIndex(cursor: Cursor): Definition {
  const isUnique = cursor.accept("unique");
  cursor.expect("index");
  cursor.accept("concurrently");
  const existingOk = cursor.accept("if not exists");
  const name = cursor.sees("on") ? undefined : cursor.identifier();
  cursor.expect("on only", "on");
  const table = cursor.name();
  if (cursor.accept("using")) cursor.identifier();
  if (!isUnique) {
    cursor.row();
    if (!cursor.done) cursor.fragment("the index's options");
    return { kind: "createIndex", name: table };
  }
  const columns = cursor.bracketed(() => cursor.list(() => parseIndexedColumn(cursor)));
  if (cursor.accept("include")) cursor.columnNames();
  const constraint = { kind: "unique", name, columns, nullsNotDistinct: takeNullRule(cursor) } as const;
  if (cursor.sees("where")) throw cursor.refuse("A unique index is a UNIQUE constraint, which holds for all rows.");
  return {
    kind: "alterTable",
    name: table,
    missingOk: false,
    alteration: { kind: "addConstraint", constraint, existingOk },
  };
}

function parseIndexedColumn(cursor: Cursor): string {
  const column = cursor.sees("(") ? undefined : cursor.identifier();
  cursor.accept("asc", "desc");
  cursor.accept("nulls first", "nulls last");
  if (column !== undefined && cursor.sees(",", ")")) return column;
  throw cursor.refuse(
    "A unique index is a UNIQUE constraint, which takes only columns.",
    "Store the expression's value in a column.",
  );
}

/** The cursor is after DROP INDEX. */
export function parseDropIndex(cursor: Cursor): Definition {
  cursor.accept("concurrently");
  cursor.accept("if exists");
  const name = cursor.name();
  cursor.accept("cascade", "restrict");
  return { kind: "dropIndex", name };
}
