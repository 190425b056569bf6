/** Translates a FROM clause, and says what its names mean. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { isCatalogTable } from "../postgres/catalog-tables.ts";
import { quoteName } from "../quote.ts";
import { translateCallOrSet } from "./calls.ts";
import { coerce, held, unified } from "./casts.ts";
import { compare } from "./comparisons.ts";
import { finished, translate, translateAs } from "./expressions.ts";
import { columnName, projected, translateQuery } from "./queries.ts";
import {
  carried,
  noSources,
  only,
  type Relation,
  type Scope,
  type Sources,
  type TableColumn,
  within,
} from "./scope.ts";
import type { Alias, From } from "./syntax/tree.ts";
import { bool, int8, isText, mistake, type Type, typeCalled } from "./types.ts";
import type { Named, Value } from "./values.ts";

export interface Translated extends Sources {
  sql: string;
}

type Of<Kind> = From & { kind: Kind };

export function both(left: Sources, right: Sources): Sources {
  return { relations: [...left.relations, ...right.relations], columns: [...left.columns, ...right.columns] };
}

/** Each item sees those before it, as if it were LATERAL, unless it is a subquery that doesn't say so. */
export function translateFroms(froms: From[], scope: Scope, before: Sources = noSources): Translated {
  return froms.reduce<Translated>(
    (left, from) => {
      const right = translateFrom(from, scope, both(before, left));
      return { ...both(left, right), sql: left.sql ? `${left.sql}, ${right.sql}` : right.sql };
    },
    { ...noSources, sql: "" },
  );
}

export function translateFrom(from: From, scope: Scope, before: Sources): Translated {
  if (from.kind === "join") return joinOf(from, scope, before);
  if (from.kind === "function")
    return (from.call.qualifiers || isFeed(from.call) ? macroOf : functionOf)(from, within(scope, before));
  if (from.kind === "table") return tableOf(from, scope);
  const rows = translateQuery(from.query, within(scope, from.lateral ? before : noSources));
  const { sql, columns } = projected(rows, scope.translator, (column) => finished(column, scope));
  return derived(`${from.lateral ? "LATERAL " : ""}(${sql})`, columns, from.alias, "", scope);
}

/** For rows whose columns go by position. */
function derived(
  sql: string,
  columns: { name: string; type: Type }[],
  alias: Alias,
  name: string,
  { translator }: Scope,
): Translated {
  const own = translator.nextName();
  const values = columns.map(({ name, type }, at) => ({ name, type, sql: `${own}.${columnName(at)}` }));
  return relationOf(
    `${sql} AS ${own}(${columns.map((_, at) => columnName(at)).join(", ")})`,
    { name, columns: values },
    alias,
  );
}

function relationOf(sql: string, relation: Relation, alias: Alias): Translated {
  if (alias.columns.length > relation.columns.length)
    throw mistake(
      `table "${alias.name}" has ${relation.columns.length} columns available but ${alias.columns.length} columns specified`,
    );
  const columns = relation.columns.map((column, at) => ({ ...column, name: alias.columns[at] ?? column.name }));
  return {
    sql,
    columns,
    relations: [{ ...relation, columns, ...(alias.name && { name: alias.name, schema: undefined }) }],
  };
}

export function tableOf({ at, parts: given, alias, past, sample }: Of<"table">, scope: Scope): Translated {
  const { translator } = scope;
  const name = given.at(-1) ?? "";
  const cte = given.length === 1 ? scope.ctes.get(name) : undefined;
  if (cte) return derived(cte.sql, cte.columns, alias, name, scope);
  const parts = given.length === 1 && isCatalogTable(name) ? ["pg_catalog", name] : given;
  const [unit, point] = past;
  const value = typeof point === "object" ? translate(point, within(scope, noSources)) : undefined;
  const isTime = String(unit).toLowerCase() === "timestamp";
  const version = value ? ` AT (${unit} => ${(isTime ? zoned(value, scope) : value).sql})` : "";
  const own = translator.nextName();
  let described: TableColumn[];
  try {
    described = translator.columnsOf(parts, version);
  } catch (error) {
    throw error instanceof LakehouseError ? error.with({ position: { offset: at, line: 0, column: 0 } }) : error;
  }
  const columns = described.map(({ name, type, declared }): Named => {
    const value = carried(`${own}.${quoteName(name)}`, type);
    return { ...value, name, type: declared ?? value.type };
  });
  const primaryKey = columns.filter((_, place) => described[place]?.isInPrimaryKey).map(({ sql }) => sql);
  const relation = { name, schema: parts.at(-2) ?? "", columns, fields: columns, primaryKey };
  return relationOf(`${quoteName(...parts)} AS ${own}${version} ${sample}`, relation, alias);
}

function functionOf({ call, alias, ordinality }: Of<"function">, scope: Scope): Translated {
  const calls = call.name === "unnest" ? call.args.map((arg) => ({ ...call, args: [arg], names: [] })) : [call];
  const made = call.name === "range" ? [rangeOf(call, scope)] : calls.map((each) => translateCallOrSet(each, scope));
  const lists = made.map((each) =>
    "list" in each
      ? each
      : { list: { ...finished(each, scope), sql: `[${finished(each, scope).sql}]` }, columns: undefined },
  );
  const single = lists.length === 1 && call.name !== "range" ? (alias.name ?? call.name) : call.name;
  const columns = lists.flatMap(({ list, columns }, at) =>
    (columns ?? [[undefined, list.type] as const]).map(([field, type]) => ({
      name: field ?? single,
      type,
      sql: `CAST(item${at}${field ? `.${field}` : ""} AS ${type.engine})`,
    })),
  );
  const all = ordinality ? [...columns, { name: "ordinality", type: int8, sql: "place" }] : columns;
  const places = ordinality
    ? `, unnest(generate_series(1, greatest(${lists.map((_, at) => `len(list${at})`).join(", ")}))) AS place`
    : "";
  // A long series of constants is made row by row, and never as one list.
  const series =
    lists.length === 1 &&
    !ordinality &&
    /^\((generate_series|range)\([^"_]*\)\)$/.test(lists[0]?.list.sql.replace("generate_series", "range") ?? "");
  const items = series
    ? `${lists[0]?.list.sql.slice(1, -1)} AS series(item0)`
    : `(SELECT ${lists.map((_, at) => `unnest(list${at}) AS item${at}`).join(", ")}${places} FROM (SELECT ${lists.map(({ list }, at) => `${list.sql} AS list${at}`).join(", ")}))`;
  const translated = derived(
    `LATERAL (SELECT ${all.map(({ sql }) => sql).join(", ")} FROM ${items})`,
    all,
    alias,
    call.name,
    scope,
  );
  return {
    ...translated,
    relations: translated.relations.map((relation) => ({ ...relation, isValue: all.length === 1 })),
  };
}

/** The guard would take a time that names no zone for one in UTC. */
function zoned(value: Value, { translator }: Scope): Value {
  const isLocal = isText(value.type) || ["unknown", "date", "timestamp"].includes(value.type.name);
  return isLocal ? coerce(value, typeCalled("timestamptz"), translator, "explicit") : value;
}

/** A client may give a number as text, or leave it NULL until it has asked for the statement's columns. */
function feedVersion(value: Value, scope: Scope): Value {
  return value.text === null || /^-?\d+$/.test(value.text ?? "") ? value : zoned(value, scope);
}

const isFeed = ({ name, qualifiers }: Of<"function">["call"]): boolean => name === "table_changes" && !qualifiers;

/** The engine says what columns a table macro or a change feed gives. A feed's depend on its arguments' values. */
function macroOf({ call, alias, ordinality }: Of<"function">, scope: Scope): Translated {
  if (ordinality) throw mistake(`${isFeed(call) ? call.name : "A table macro"} takes no WITH ORDINALITY.`);
  const { name, qualifiers = [], names = [] } = call;
  const values = call.args
    .map((arg) => finished(translate(arg, scope), scope))
    .map((value, at) => (at > 0 && isFeed(call) ? feedVersion(value, scope) : value));
  const query = (args: string[]): string =>
    `FROM ${quoteName(...qualifiers, name)}(${args.map((arg, at) => (names[at] ? `${quoteName(names[at])} := ${arg}` : arg))})`;
  const standIns = values.map(({ sql, type, text }) =>
    typeof text === "string" || isFeed(call) ? sql : `CAST(NULL AS ${type.engine})`,
  );
  const columns = scope.translator
    .describe(query(standIns))
    .map((column, at) => ({ ...carried(`#${at + 1}`, column.type), name: column.name }));
  const rows = `SELECT ${columns.map(({ sql }) => sql).join(", ")} ${query(values.map(({ sql }) => sql))}`;
  return derived(`LATERAL (${rows})`, columns, alias, name, scope);
}

/** DuckDB's own series, which leaves its end out. */
function rangeOf({ args }: Of<"function">["call"], scope: Scope) {
  const values = args.map((arg) => finished(translate(arg, scope), scope));
  const [column] = scope.translator.describe(
    `FROM range(${values.map(({ type }) => `CAST(NULL AS ${type.engine})`).join(", ")})`,
  );
  return {
    list: { ...carried("", column?.type ?? ""), sql: `(range(${values.map(({ sql }) => sql).join(", ")}))` },
    columns: undefined,
  };
}

function joinOf({ words, natural, on, using, ...sides }: Of<"join">, scope: Scope, before: Sources): Translated {
  const { translator } = scope;
  const left = translateFrom(sides.left, scope, before);
  const right = translateFrom(sides.right, scope, both(before, left));
  const shared = natural
    ? left.columns.map(({ name }) => name).filter((name) => only(right.columns, name))
    : (using ?? []);
  const pairs = shared.map((name) => {
    const pair = [left, right].map((side) => only(side.columns, name));
    if (pair.includes(undefined))
      throw mistake(`column "${name}" specified in USING clause does not exist in both tables`);
    return pair as [Named, Named];
  });
  const merged = pairs.map(([a, b]): Named => {
    const { type } = unified([a, b], translator);
    const [first, second] = [a, b].map(
      (side) => (type.name === "numeric" ? held(side, type, translator) : coerce(side, type, translator)).sql,
    );
    return {
      name: a.name,
      type,
      sql: words.startsWith("FULL")
        ? `coalesce(${first}, ${second})`
        : ((words.startsWith("RIGHT") ? second : first) as string),
    };
  });
  const isAsOf = (at: number): boolean => words.startsWith("ASOF") && at === pairs.length - 1;
  const equalities = pairs.map(([a, b], at) => compare(isAsOf(at) ? ">=" : "=", a, b, translator).sql).join(" AND ");
  const condition = on ? translateAs(on, bool, within(scope, both(left, right))) : equalities || "true";
  const sql = `${left.sql} ${words} ${sides.right.kind === "join" ? `(${right.sql})` : right.sql}${/^(CROSS|POSITIONAL)/.test(words) ? "" : ` ON ${condition}`}`;
  if (/^(SEMI|ANTI)/.test(words)) return { ...left, sql };
  const { columns } = both(left, right);
  const relations = [left, right].flatMap((side, at) =>
    new RegExp(`FULL|${at ? "LEFT" : "RIGHT"}`).test(words)
      ? side.relations.map((each) => asOptional(each, words, condition))
      : side.relations,
  );
  return { sql, relations, columns: [...merged, ...columns.filter((column) => !pairs.flat().includes(column))] };
}

function asOptional(relation: Relation, words: string, condition: string): Relation {
  const isCompared = ({ sql }: Named): boolean => condition.includes(`(${sql} = `) || condition.includes(` = ${sql})`);
  const isStrict =
    !words.startsWith("FULL") && !/\b(OR|NOT|CASE|IS|coalesce)\b/.test(condition) && relation.columns.some(isCompared);
  return { ...relation, optional: isStrict ? "matched" : "any" };
}
