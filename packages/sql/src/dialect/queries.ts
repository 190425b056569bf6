/** Translates queries. Whatever reads one names its columns by position, so that no two can clash. */
import { quoteName } from "../quote.ts";
import { directionOf, sortKey } from "./calls.ts";
import { coerce, held, settled, unified } from "./casts.ts";
import { expandStar, finished, namedValue, translate, translateAs } from "./expressions.ts";
import { type CommonTable, matching, noSources, type Scope, type Sources, type Translator, within } from "./scope.ts";
import { translateFroms } from "./sources.ts";
import type { Expression, Grouping, Item, Query, Select, SetOperation, Values } from "./syntax/tree.ts";
import { anyNumeric, bool, int8, isQuotient, mistake, unsupported } from "./types.ts";
import type { Named, Value } from "./values.ts";

export interface Result {
  sql: string;
  /** A constant of no type keeps its text, for whatever takes the rows to read in the type that it wants. */
  columns: Named[];
}

export const columnName = (at: number): string => `c${at + 1}`;
export const listOf = (values: Named[]): string =>
  values.map(({ sql, name }) => `${sql} AS ${quoteName(name)}`).join(", ");

/** The rows with each column changed, in the same order. */
export function projected(
  { sql, columns }: Result,
  translator: Translator,
  change: (column: Named, at: number) => Value,
): Result {
  const own = translator.nextName();
  const given = columns.map((column, at): Named => {
    const { name, type, text, infer } = column;
    return type.name === "unknown"
      ? { name, type, text, infer, sql: column.sql }
      : { name, type, sql: `${own}.${columnName(at)}` };
  });
  const changed = given.map((column, at) => ({ ...change(column, at), name: column.name }));
  const isSame = changed.every((column, at) => column.sql === given[at]?.sql && given[at]?.type.name !== "unknown");
  const names = columns.map((_, at) => columnName(at)).join(", ");
  return { sql: isSame ? sql : `SELECT ${listOf(changed)} FROM (${sql}) AS ${own}(${names})`, columns: changed };
}

export function translateCtes(
  { ctes, recursive }: Pick<Query, "ctes" | "recursive">,
  outer: Scope,
): { sql: string; scope: Scope } {
  const { translator } = outer;
  const scope = { ...outer, ctes: new Map(outer.ctes) };
  const defined = ctes.map(({ name, columns: names, materialized, query }) => {
    const sql = `__cte${translator.nextName()}`;
    const define = ({ columns }: Result): CommonTable => ({
      sql,
      columns: columns.map(({ name, type }, at) => ({ name: names[at] ?? name, type })),
    });
    const inner = within(scope, noSources);
    const rows =
      recursive && query.body.kind === "set" && mentions(query.body.right, name)
        ? recursion(query, query.body, inner, (first) => scope.ctes.set(name, define(first)))
        : projected(translateQuery(query, inner), translator, (column) => finished(column, scope));
    if (names.length > rows.columns.length)
      throw mistake(
        `WITH query "${name}" has ${rows.columns.length} columns available but ${names.length} columns specified`,
      );
    scope.ctes = new Map(scope.ctes).set(name, define(rows));
    return `${sql}(${rows.columns.map((_, at) => columnName(at)).join(", ")}) AS ${materialized} (${rows.sql})`;
  });
  return { sql: ctes.length > 0 ? `WITH ${recursive ? "RECURSIVE " : ""}${defined.join(", ")} ` : "", scope };
}

function mentions(node: unknown, name: string): boolean {
  if (typeof node !== "object" || !node) return false;
  const { kind, parts } = node as { kind?: string; parts?: string[] };
  return (kind === "table" && parts?.join() === name) || Object.values(node).some((child) => mentions(child, name));
}

/** The first term gives the types. A numeric gets room there for the places that later rounds may add. */
function recursion(
  query: Query,
  { operator, left, right }: SetOperation,
  outer: Scope,
  define: (first: Result) => void,
): Result {
  const { translator } = outer;
  if (query.ctes.length > 0 || query.orderBy.length > 0 || query.limit || query.offset)
    throw unsupported("A recursive query can't have WITH, ORDER BY or LIMIT of its own.");
  const roomy = (column: Value): Value =>
    column.type.name === "numeric" && !isQuotient(column.type) ? held(column, anyNumeric, translator) : column;
  const first = projected(translateBody(left, outer), translator, (column) => roomy(finished(column, outer)));
  define(first);
  const later = translateBody(right, outer);
  if (later.columns.length !== first.columns.length)
    throw mistake("each UNION query must have the same number of columns");
  const fitted = projected(later, translator, (column, at) =>
    held(column, (first.columns[at] as Named).type, translator),
  );
  return { sql: `(${first.sql}) ${operator} (${fitted.sql})`, columns: first.columns };
}

export function translateQuery(query: Query, outer: Scope): Result {
  const { sql: ctes, scope } = translateCtes(query, outer);
  const { body, orderBy, limit, offset } = query;
  const counted = (word: string, count?: Expression): string =>
    count ? ` ${word} ${coerce(translate(count, scope), int8, scope.translator, "assignment").sql}` : "";
  const ending = counted("LIMIT", limit) + counted("OFFSET", offset);
  if (body.kind === "select") {
    const { sql, columns } = translateSelect(body, scope, orderBy);
    return { sql: ctes + sql + ending, columns };
  }
  const rows = translateBody(body, scope);
  if (!ctes && !ending && orderBy.length === 0) return rows;
  const own = scope.translator.nextName();
  const { sql, columns } = projected(rows, scope.translator, (column) => finished(column, scope));
  const seen = columns.map(({ name, type }, at) => ({ name, type, sql: `${own}.${columnName(at)}` }));
  const order = orderingOf(orderBy, seen, within(scope, { relations: [], columns: seen }));
  return {
    sql: `${ctes}SELECT ${listOf(seen)} FROM (${sql}) AS ${own}(${seen.map((_, at) => columnName(at)).join(", ")})${order}${ending}`,
    columns: seen,
  };
}

function translateBody(body: Query["body"], scope: Scope): Result {
  if (body.kind === "query") return translateQuery(body, scope);
  if (body.kind === "select") return translateSelect(body, scope, []);
  return body.kind === "values" ? translateValues(body, scope) : translateSet(body, scope);
}

export function rowsOf({ rows }: Values): Expression[][] {
  if (rows.some((row) => row.length !== rows[0]?.length)) throw mistake("VALUES lists must all be the same length");
  return rows;
}

function translateValues(values: Values, scope: Scope): Result {
  const rows = rowsOf(values).map((row) => row.map((item) => translate(item, scope)));
  const columns = (rows[0] ?? []).map((_, at) =>
    unified(
      rows.map((row) => row[at] as Value),
      scope.translator,
    ),
  );
  const list = rows.map((_, row) => `(${columns.map(({ values }) => values[row]?.sql).join(", ")})`);
  const typed = columns.map(({ type }, at) => ({
    name: `column${at + 1}`,
    type,
    sql: type.engine ? `CAST(${columnName(at)} AS ${type.engine})` : columnName(at),
  }));
  return {
    sql: `SELECT ${listOf(typed)} FROM (VALUES ${list.join(", ")}) AS given(${typed.map((_, at) => columnName(at)).join(", ")})`,
    columns: typed,
  };
}

function translateSet({ operator, left, right }: SetOperation, scope: Scope): Result {
  const { translator } = scope;
  const sides = [left, right].map((side) => translateBody(side, scope)) as [Result, Result];
  if (sides[0].columns.length !== sides[1].columns.length)
    throw mistake(`each ${operator} query must have the same number of columns`);
  const columns = sides[0].columns.map(({ name }, at) => ({
    name,
    sql: "",
    type: unified(
      sides.map((side) => side.columns[at] as Named),
      translator,
    ).type,
  }));
  const [first, second] = sides.map(
    (side) => projected(side, translator, (column, at) => held(column, (columns[at] as Named).type, translator)).sql,
  );
  return { sql: `(${first}) ${operator} (${second})`, columns };
}

export function translateItems(items: Item[], scope: Scope): Named[] {
  return items.flatMap(({ value, alias }) => {
    if (value.kind === "star") return expandStar(value, scope);
    const named = namedValue(value, scope, alias);
    return { ...(named.fields ? finished(named, scope) : settled(named)), name: named.name };
  });
}

function translateSelect(select: Select, outer: Scope, orderBy: Query["orderBy"]): Result {
  const from = translateFroms(select.from, outer);
  const plain: Scope = { ...within(outer, from), windows: select.windows };
  const aliased = (name: string): Value | undefined => {
    const item = select.items.find(({ alias }) => alias === name);
    return item && translate(item.value, plain);
  };
  const scope = { ...plain, items: aliased };
  const columns = translateItems(select.items, scope);
  const test = (word: string, node?: Expression): string => (node ? ` ${word} ${translateAs(node, bool, scope)}` : "");
  const grouped = (node: Grouping): string => {
    if (node.kind === "grouping") {
      const members = node.members.map(grouped);
      // The engine knows a key by its text, and Postgres by its place in the select list.
      const isUnclear = (key: string): boolean =>
        /^\(([\d']|CAST\(['\d-]|\(-?\d).* IS NULL\)$/.test(key) || columns.filter(({ sql }) => sql === key).length > 1;
      if (members.some(isUnclear))
        throw unsupported("A key of a grouping set can't be a constant, nor be selected twice.");
      return `${node.word.toUpperCase()} (${members.join(", ")})`;
    }
    const isInput =
      node.kind === "column" && node.parts.length === 1 && matching(scope.columns, node.parts[0] ?? "").length > 0;
    const value = (!isInput && columns[placeOf(node, columns) ?? -1]) || translate(node, scope);
    return value.text === undefined ? finished(value, scope).sql : `(${value.sql} IS NULL)`;
  };
  const keys = select.groupBy === "all" ? ["ALL"] : select.groupBy.map(grouped);
  const after = [
    test("HAVING", select.having),
    test("QUALIFY", select.qualify),
    select.sample && ` ${select.sample}`,
    orderingOf(orderBy, columns, scope),
  ].join("");
  const groups = [...keys, ...determinedBy(keys, from, listOf(columns) + after)].join(", ");
  if (select.distinctOn.length > 0 && columns.some(({ sql }) => sql.includes("unnest(CAST(")))
    throw unsupported("DISTINCT ON can't be used with a function that returns a set.", "Move the function to FROM.");
  const distinct =
    select.distinctOn.length > 0
      ? `DISTINCT ON (${select.distinctOn.map((key) => keyOf(key, columns, scope)).join(", ")}) `
      : select.distinct
        ? "DISTINCT "
        : "";
  const clauses = [from.sql && ` FROM ${from.sql}`, test("WHERE", select.where), groups && ` GROUP BY ${groups}`];
  return { sql: `SELECT ${distinct}${listOf(columns)}${clauses.join("")}${after}`, columns };
}

/** A query that groups by a table's primary key may use its other columns too. Gives those that `sql` has. */
function determinedBy(keys: string[], { relations }: Sources, sql: string): string[] {
  return relations
    .filter(({ primaryKey = [] }) => primaryKey.length > 0 && primaryKey.every((column) => keys.includes(column)))
    .flatMap(({ columns }) => columns.map((column) => column.sql))
    .filter((column) => sql.includes(column) && !keys.includes(column));
}

/** The item of the select list that a number or a bare name stands for. */
function placeOf(node: Expression, columns: Named[]): number | undefined {
  if (node.kind === "constant") {
    if (!/^\d+$/.test(node.text) || node.of !== "number" || !columns[Number(node.text) - 1])
      throw mistake(`position ${node.text} is not in select list`);
    return Number(node.text) - 1;
  }
  const [found, ...others] =
    node.kind === "column" && node.parts.length === 1 ? matching(columns, node.parts[0] ?? "") : [];
  if (found && others.some(({ sql }) => sql !== found.sql)) throw mistake(`"${found.name}" is ambiguous`);
  return found && columns.indexOf(found);
}

function keyOf(node: Expression, columns: Named[], scope: Scope): string {
  const value = columns[placeOf(node, columns) ?? -1] ?? settled(translate(node, scope));
  const key = sortKey(value, scope);
  const place = columns.findIndex(({ sql }) => sql === key);
  return place < 0 ? key : String(place + 1);
}

function orderingOf(orderBy: Query["orderBy"], columns: Named[], scope: Scope): string {
  if (orderBy === "all") return " ORDER BY ALL";
  return orderBy.length > 0
    ? ` ORDER BY ${orderBy.map((each) => keyOf(each.key, columns, scope) + directionOf(each)).join(", ")}`
    : "";
}
