/** Edits that keep columns' names and references meaning what they did, once tables' names have been replaced. Pure. */

import type { Outline, Relation } from "@lakehouse/sql";
import {
  Cursor,
  type Edit,
  foldName,
  insertAt,
  is,
  nesting,
  quoteName,
  type Source,
  tokenIndexAt,
} from "@lakehouse/sql";

/** A select item without an alias is named by its text, so each whose text will change gets that name as an alias. */
export function keepNames(source: Source, { unnamedItems }: Outline): Edit[] {
  return unnamedItems.flatMap(({ offset, name }) => {
    const start = itemStart(source, tokenIndexAt(source, offset));
    return start === undefined ? [] : [insertAt(start, ` ${quoteName(name)}: `)];
  });
}

/** Walks back from a token of a select item to the SELECT, and gives where the item starts. */
function itemStart(source: Source, inside: number): number | undefined {
  const { tokens } = source;
  let comma: number | undefined;
  for (let index = inside - 1, depth = 0; index >= 0; index--) {
    const token = tokens[index];
    depth -= nesting(token);
    // Leaving brackets: the commas so far were inside the item.
    if (depth < 0) [depth, comma] = [0, undefined];
    if (depth > 0 || is(tokens[index - 1], ".", "as")) continue;
    // What follows ON CONFLICT is no item of the INSERT's query.
    if (is(token, "update") && is(tokens[index - 1], "do")) return undefined;
    if (is(token, ",")) comma ??= index;
    if (!is(token, "select")) continue;
    const cursor = new Cursor(source, (comma ?? index) + 1);
    if (cursor.accept("distinct on")) cursor.bracketed(() => cursor.fragment("an expression"));
    cursor.accept("distinct", "all");
    return cursor.offset;
  }
  return undefined;
}

/**
 * For a relation that becomes a CTE, which has no schema: its alias, and the edits that turn references such
 * as `schema.table.column` into `alias.column`.
 */
export function requalifyColumns(
  source: Source,
  { relations, longColumns }: Outline,
  relation: Relation,
  project: string,
  schema: string,
): { alias: string; columnEdits: Edit[] } {
  const written = relation.parts.at(-1) ?? "";
  const table = foldName(written);
  const prefixes = [
    [project, schema, table],
    [schema, table],
    [project, table],
  ];
  const uses = longColumns.flatMap(({ offset, parts }) => {
    const prefix = prefixes.find(
      (each) => each.length < parts.length && each.every((part, at) => part === foldName(parts[at] ?? "")),
    );
    const end = prefix && source.tokens[tokenIndexAt(source, offset) + 2 * prefix.length - 2]?.end;
    return end ? [{ start: offset, end }] : [];
  });
  const hasNamesake = relations.some(
    ({ parts, aliased }) =>
      !aliased && foldName(parts.at(-1) ?? "") === table && foldName(parts.at(-2) ?? schema) !== schema,
  );
  const alias = hasNamesake && uses.length > 0 ? `${schema}.${table}` : written;
  return { alias, columnEdits: uses.map((use) => ({ ...use, text: ` ${quoteName(alias)}` })) };
}
