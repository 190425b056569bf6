/** Finds where a write leaves a column to its default, and spells the default out there. */
import { Cursor } from "./cursor.ts";
import { foldName, quoteName } from "./quote.ts";
import { type Source, tokenIndexAt } from "./source.ts";
import { type Edit, insertAt } from "./splice.ts";
import type { Range } from "./tokens.ts";
import type { Write } from "./write.ts";

export interface Defaults {
  /** All of the target's, in order, each with the SQL of its default. */
  columns: { name: string; default: string | null }[];
  /** The names of those whose defaults an insert must spell out. */
  spelt: string[];
  /** The names of the columns that a write `BY NAME` is given. */
  supplied: string[];
}

/** The query, or else the FROM clause, from which the write inserts `BY NAME`, if it does. */
export function rowsByName(source: Source, write: Write): { range: Range; isQuery: boolean } | undefined {
  const cursor = after(source, write);
  if (write.kind === "insert") {
    if (cursor.accept("as")) cursor.identifier();
    const byName = cursor.accept("by name") && !cursor.sees("default values");
    return byName ? { range: cursor.fragment("a query"), isQuery: true } : undefined;
  }
  if (write.kind !== "merge" || !actionsOf(source, write).some((action) => action.sees("insert by name")))
    return undefined;
  skipTo(cursor, "using");
  const start = ++cursor.index;
  skipTo(cursor, "on", "using");
  // Joins in the source have conditions too. The last one is the MERGE's own.
  let range: Range;
  do {
    range = cursor.rangeFrom(start);
    cursor.index++;
    skipTo(cursor, "on", "using", "when");
  } while (cursor.sees("on", "using"));
  return { range, isQuery: false };
}

/** `SET column = DEFAULT` is spelt out for every column. */
export function defaultEdits(source: Source, write: Write, defaults: Defaults): Edit[] {
  const cursor = after(source, write);
  if (write.kind === "merge") return actionsOf(source, write).flatMap((action) => actionEdits(action, defaults));
  if (write.kind === "insert") return defaults.spelt.length > 0 ? insertEdits(cursor, defaults) : [];
  if (write.kind !== "update") return [];
  skipTo(cursor, "set");
  cursor.expect("set");
  return assignmentEdits(cursor, defaults, "from", "where");
}

function after(source: Source, { target }: Write): Cursor {
  const cursor = new Cursor(source, tokenIndexAt(source, target.start));
  cursor.name();
  return cursor;
}

function skipTo(cursor: Cursor, ...stops: string[]): void {
  if (!cursor.done && !cursor.sees(...stops)) cursor.fragment("more", ...stops);
}

/** A cursor at each action of a MERGE. */
function actionsOf(source: Source, write: Write): Cursor[] {
  const cursor = after(source, write);
  const actions: Cursor[] = [];
  for (skipTo(cursor, "then"); cursor.accept("then"); skipTo(cursor, "then"))
    actions.push(new Cursor(source, cursor.index));
  return actions;
}

function actionEdits(cursor: Cursor, defaults: Defaults): Edit[] {
  if (cursor.sees("update set *")) return [];
  if (cursor.accept("update set")) return assignmentEdits(cursor, defaults, "when");
  if (!cursor.accept("insert") || defaults.spelt.length === 0) return [];
  const first = cursor.index;
  if (!cursor.accept("by name *", "by name"))
    return cursor.sees("(", "values", "default values") ? insertEdits(cursor, defaults) : [];
  const { supplied } = defaults;
  const omitted = omittedFrom(supplied, defaults);
  const values = [...supplied.map((name) => quoteName(name)), ...omitted.map((name) => defaultOf(name, defaults))];
  const text = ` (${nameList([...supplied, ...omitted])}) VALUES (${values.join(", ")}) `;
  return omitted.length > 0 ? [{ ...cursor.rangeFrom(first), text }] : [];
}

function assignmentEdits(cursor: Cursor, defaults: Defaults, ...followers: string[]): Edit[] {
  const assignments = cursor.list(() => {
    const names = takeNames(cursor) ?? [cursor.name().parts.join(".")];
    cursor.expect("=");
    const value = new Cursor(cursor.source, cursor.index);
    const range = cursor.fragment("a value", ",", ...followers);
    if (names.length === 1) return keywordEdits(cursor.source, [range], names, defaults);
    value.accept("row");
    return value.sees("(") ? keywordEdits(cursor.source, takeRow(value), names, defaults) : [];
  });
  return assignments.flat();
}

function insertEdits(cursor: Cursor, defaults: Defaults): Edit[] {
  if (cursor.accept("as")) cursor.identifier();
  const first = cursor.index;
  const byName = cursor.sees("by name");
  cursor.accept("by name", "by position");
  const listed = takeNames(cursor);
  const listEnd = cursor.peek(-1)?.start ?? 0;
  const listHasComma = cursor.peek(-2)?.kind === "symbol";
  if (cursor.accept("default values")) {
    const values = defaults.spelt.map((name) => defaultOf(name, defaults));
    return [{ ...cursor.rangeFrom(first), text: ` (${nameList(defaults.spelt)}) VALUES (${values.join(", ")}) ` }];
  }

  const names = byName ? defaults.supplied : (listed ?? defaults.columns.map(({ name }) => name));
  const omitted = omittedFrom(names, defaults);
  const values = omitted.map((name) => defaultOf(name, defaults));
  const more =
    listed && omitted.length > 0 ? [insertAt(listEnd, `${listHasComma ? "" : ", "}${nameList(omitted)}`)] : [];
  const rows = byName ? undefined : takeValues(new Cursor(cursor.source, cursor.index));
  if (rows) {
    const appended = values.map((value) => `, ${value}`).join("");
    const rowEdits = (row: Range[]): Edit[] => [
      ...keywordEdits(cursor.source, row, names, defaults),
      ...(appended ? [insertAt(row.at(-1)?.end ?? 0, appended)] : []),
    ];
    return [...more, ...rows.flatMap(rowEdits)];
  }
  if (omitted.length === 0) return [];
  const { start, end } = cursor.fragment("a query");
  const named = omitted.map((name, index) => `${values[index]} AS ${quoteName(name)}`);
  return [...more, insertAt(start, ` SELECT *, ${named.join(", ")} FROM (`), insertAt(end, ")")];
}

/** The rows, if the query is nothing but VALUES. Only there may `DEFAULT` stand, and only there do rows take the columns' types. */
function takeValues(cursor: Cursor): Range[][] | undefined {
  while (cursor.accept("("));
  if (!cursor.accept("values")) return undefined;
  const rows = cursor.list(() => takeRow(cursor));
  while (cursor.accept(")"));
  return cursor.done || cursor.sees("when") ? rows : undefined;
}

function takeRow(cursor: Cursor): Range[] {
  return cursor.bracketed(() => cursor.list(() => cursor.fragment("a value", ",")));
}

/** A query in brackets never starts with a lone name. */
function takeNames(cursor: Cursor): string[] | undefined {
  const next = new Cursor(cursor.source, cursor.index + 2);
  if (!cursor.sees("(") || !next.sees(",", ")")) return undefined;
  return cursor.bracketed(() => cursor.list(() => cursor.identifier()));
}

/** Replaces each value that is the word DEFAULT. */
function keywordEdits({ text }: Source, values: Range[], names: string[], defaults: Defaults): Edit[] {
  return values.flatMap((range, index) => {
    const name = names[index];
    const isKeyword = /^[(\s]*default[)\s]*$/i.test(text.slice(range.start, range.end));
    return isKeyword && name !== undefined ? [{ ...range, text: defaultOf(name, defaults) }] : [];
  });
}

function omittedFrom(names: string[], { spelt }: Defaults): string[] {
  return spelt.filter((name) => !names.some((given) => foldName(given) === foldName(name)));
}

function defaultOf(name: string, { columns }: Defaults): string {
  return ` (${columns.find((column) => foldName(column.name) === foldName(name))?.default ?? "NULL"}) `;
}

function nameList(names: string[]): string {
  return names.map((name) => quoteName(name)).join(", ");
}
