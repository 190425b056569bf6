/** Finds the parts of a write that has been parsed, for edits to the values that it gives its columns. */
import { Cursor } from "./cursor.ts";
import { type Source, tokenIndexAt } from "./source.ts";
import { type Spliced, splice } from "./splice.ts";
import type { Range } from "./tokens.ts";
import type { Write } from "./write.ts";

export function afterTarget(source: Source, { target }: Write): Cursor {
  const cursor = new Cursor(source, tokenIndexAt(source, target.start));
  cursor.name();
  return cursor;
}

export function skipTo(cursor: Cursor, ...stops: string[]): void {
  if (!cursor.done && !cursor.sees(...stops)) cursor.fragment("more", ...stops);
}

/** A cursor at each action of a MERGE. */
export function actionsOf(source: Source, write: Write): Cursor[] {
  const cursor = afterTarget(source, write);
  const actions: Cursor[] = [];
  for (skipTo(cursor, "then"); cursor.accept("then"); skipTo(cursor, "then"))
    actions.push(new Cursor(source, cursor.index));
  return actions;
}

/** A query with the columns that the write takes `BY NAME`, if it takes any so. */
export function queryByName(source: Source, write: Write): Spliced | undefined {
  const rows = rowsByName(source, write);
  if (!rows) return undefined;
  const cursor = new Cursor(source);
  cursor.skipCtes();
  const from = rows.isQuery ? ["(", rows.range, ")"] : [rows.range];
  return splice(source.text, [{ start: 0, end: cursor.offset }, " SELECT * FROM ", ...from]);
}

/** A query, or else a FROM clause. */
function rowsByName(source: Source, write: Write): { range: Range; isQuery: boolean } | undefined {
  const cursor = afterTarget(source, write);
  if (write.kind === "insert") {
    if (cursor.accept("as")) cursor.identifier();
    const byName = cursor.accept("by name") && !cursor.sees("default values");
    return byName ? { range: cursor.fragment("a query"), isQuery: true } : undefined;
  }
  const actions = write.kind === "merge" ? actionsOf(source, write) : [];
  if (!actions.some((action) => action.sees("insert by name", "update by name"))) return undefined;
  return { range: mergeSource(cursor).rows, isQuery: false };
}

/** Takes a MERGE's source, from a cursor before it. Gives it alone, and with its ON or USING. */
export function mergeSource(cursor: Cursor): { rows: Range; withCondition: Range } {
  skipTo(cursor, "using");
  const start = ++cursor.index;
  skipTo(cursor, "on", "using");
  // Joins in the source have conditions too. The last one is the MERGE's own.
  let rows: Range;
  do {
    rows = cursor.rangeFrom(start);
    cursor.index++;
    skipTo(cursor, "on", "using", "when");
  } while (cursor.sees("on", "using"));
  return { rows, withCondition: cursor.rangeFrom(start) };
}

/** The rows, if the query is only VALUES. Only then is `DEFAULT` allowed, and are values cast to columns' types. */
export function takeValues(cursor: Cursor): Range[][] | undefined {
  while (cursor.accept("("));
  if (!cursor.accept("values")) return undefined;
  const rows = cursor.list(() => cursor.row());
  while (cursor.accept(")"));
  return cursor.done || cursor.sees("when") ? rows : undefined;
}

/** Takes a bracketed list of column names, if one is next. A bracketed query never starts with a lone name. */
export function takeNames(cursor: Cursor): string[] | undefined {
  const next = new Cursor(cursor.source, cursor.index + 2);
  if (!cursor.sees("(") || !next.sees(",", ")")) return undefined;
  return cursor.columnNames();
}

export function isDefault({ text }: Source, value: Range): boolean {
  return /^[(\s]*default[)\s]*$/i.test(text.slice(value.start, value.end));
}
