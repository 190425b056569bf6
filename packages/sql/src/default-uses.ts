/** Finds where a write leaves a column to its default, and spells the default out there. */
import { Cursor } from "./cursor.ts";
import { foldName, quoteName } from "./quote.ts";
import type { Source } from "./source.ts";
import { type Edit, insertAt } from "./splice.ts";
import type { Range } from "./tokens.ts";
import type { Write } from "./write.ts";
import { actionsOf, afterTarget, isDefault, skipTo, takeNames, takeValues } from "./write-clauses.ts";

export interface Defaults {
  /** All of the target's, in order, each with the SQL of its default. */
  columns: { name: string; default: string | null }[];
  /** The names of those whose defaults an insert must spell out. */
  spelt: string[];
  /** The names of the columns that a write `BY NAME` is given. */
  supplied: string[];
}

/** Edits that replace defaults with their SQL. `SET column = DEFAULT` is replaced even for columns outside `spelt`. */
export function defaultEdits(source: Source, write: Write, defaults: Defaults): Edit[] {
  const cursor = afterTarget(source, write);
  if (write.kind === "merge") return actionsOf(source, write).flatMap((action) => actionEdits(action, defaults));
  if (write.kind === "insert") return defaults.spelt.length > 0 ? insertEdits(cursor, defaults) : [];
  if (write.kind !== "update") return [];
  skipTo(cursor, "set");
  cursor.expect("set");
  return assignmentEdits(cursor, defaults, "from", "where");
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
    return value.sees("(") ? keywordEdits(cursor.source, value.row(), names, defaults) : [];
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

/** Replaces each value that is the word DEFAULT. */
function keywordEdits(source: Source, values: Range[], names: string[], defaults: Defaults): Edit[] {
  return values.flatMap((range, index) => {
    const name = names[index];
    return isDefault(source, range) && name !== undefined ? [{ ...range, text: defaultOf(name, defaults) }] : [];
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
