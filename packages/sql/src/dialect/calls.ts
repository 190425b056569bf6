/** Translates calls: by the table of routines, or as they are if only DuckDB has the function. */
import { quoteName } from "../quote.ts";
import { coerce, held, settled, unified } from "./casts.ts";
import { compare, unorderable } from "./comparisons.ts";
import { finished, translate, translateAs } from "./expressions.ts";
import { apply, applyOperator } from "./operators.ts";
import { choose } from "./resolution.ts";
import type { AggregateInvocation } from "./routines/aggregates.ts";
import { refusedNames, routines } from "./routines/index.ts";
import { intervalArguments } from "./routines/times.ts";
import { carried, type Scope, uses } from "./scope.ts";
import type { Call, Expression, Ordering, Window } from "./syntax/tree.ts";
import { bool, int4, isText, mistake, type Type, text, typeCalled, unsupported } from "./types.ts";
import { fill, type Value } from "./values.ts";

/** A type's name can be called, as a cast. */
const casting = /^(date|text|int[248]|float[48]|bool|timestamptz)$/;
const orderedSets = ["percentile_cont", "percentile_disc", "mode"];

/** The list that a set-returning function gives, and the columns of its rows. */
export interface Rows {
  list: Value;
  columns?: [name: string, type: Type][];
}

export function translateCall(call: Call, scope: Scope): Value {
  const made = translateCallOrSet(call, scope);
  if (!("list" in made)) return made;
  const [[name, type] = [], other] = made.columns ?? [];
  if (other) throw unsupported(`${call.name} gives several columns, so it stands only in FROM.`);
  const item = type ? `list_transform(${made.list.sql}, lambda __e: __e.${name})` : made.list.sql;
  const { engine } = type ?? made.list.type;
  return { sql: `unnest(CAST(${item} AS ${engine}[]))`, type: type ?? made.list.type };
}

export function translateCallOrSet(call: Call, scope: Scope): Value | Rows {
  const { translator } = scope;
  const { name, isOperator = false, withinGroup } = call;
  if (call.qualifiers) {
    if (routines.has(name)) throw mistake(`function ${[...call.qualifiers, name].join(".")} does not exist`);
    return duckDbCall(
      call,
      call.args.map((arg) => translate(arg, scope)),
      scope,
    );
  }
  if (refusedNames.has(name)) throw unsupported(`${name} is not supported in Postgres's dialect.`);
  const args = [...inOrder(call), ...(withinGroup ?? []).map(({ key }) => key)].map((arg) => translate(arg, scope));
  const [first, second] = args;
  const forms = routines.get(name);
  const isDuckDbs =
    args.some(({ type }) => type.name === "other") &&
    !forms?.some(({ takes }) => takes.includes("any") || takes.includes("element"));
  if (isOperator)
    return name === "//" || (isDuckDbs && !/^[=<>I]/.test(name))
      ? duckDbCall(call, args, scope)
      : applyOperator(name, args, translator);
  if (name === "nullif" && first && second && args.length === 2) return nullIf(first, second, scope);
  if (name === "grouping")
    return { sql: `CAST(grouping(${args.map((arg) => finished(arg, scope).sql).join(", ")}) AS INTEGER)`, type: int4 };
  if (casting.test(name) && first && !second) return coerce(first, typeCalled(name), translator, "explicit");
  if (!forms || isDuckDbs) return duckDbCall(call, args, scope);

  if (!!withinGroup !== orderedSets.includes(name))
    throw unsupported(`${name} ${withinGroup ? "can't have" : "needs"} WITHIN GROUP.`);
  const form = choose(name, forms, args, false);
  if (form.kind === "aggregate" || form.kind === "window") {
    if (/^(min|max|mode|percentile)/.test(name) && /^json/.test(args.at(-1)?.type.name ?? ""))
      throw unorderable(args.at(-1)?.type as Type);
    // Postgres gives it to the query whose columns it has, and the engine doesn't look for those in a subquery.
    const usesOnlyOuter = ({ sql }: Value): boolean =>
      sql.includes("SELECT ") && uses(sql, scope.outer) && !uses(sql, { ...scope, outer: undefined });
    if (args.some(usesOnlyOuter)) throw unsupported("An aggregate of a subquery must use a column of its own query.");
    const isChanged = /^json|interval|^(stddev|var).*(int.|numeric)$/.test(name + form.takes[0]);
    if (call.distinct && isChanged && name !== "jsonb_agg" && name !== "json_agg")
      throw unsupported(`${name} can't have DISTINCT here.`);
    return apply(form, args, translator, aggregator(call, scope, args));
  }
  if (call.distinct || call.orderBy || call.filter || call.over)
    throw mistake(`${name} is not an aggregate or a window function`);
  const value = apply(form, args, translator);
  return form.kind === "set"
    ? { list: value, columns: form.columns?.map(([column, type]) => [column, typeCalled(type)]) }
    : value;
}

/** Of Postgres's functions here, only `make_interval` takes its arguments by name. */
function inOrder({ at, name, args, names = [] }: Call): Expression[] {
  if (name !== "make_interval") {
    if (names.some(Boolean) && routines.has(name)) throw unsupported(`${name} takes its arguments by position.`);
    return args;
  }
  if (args.length > 7 || names.some((each) => each && !intervalArguments.includes(each)))
    throw mistake("function make_interval has no such argument");
  const zero: Expression = { kind: "constant", at, of: "number", text: "0" };
  return intervalArguments.map(
    (wanted, place) => args[names.indexOf(wanted)] ?? (names[place] ? zero : args[place]) ?? zero,
  );
}

function nullIf(first: Value, second: Value, { translator }: Scope): Value {
  // An integer beside a wider one stays as it is, since Postgres can compare those directly.
  const isKept =
    /^(int|float|date|timestamp)/.test(first.type.name) &&
    first.type.name.slice(0, 3) ===
      second.type.name.slice(0, 3).replace("tim", first.type.name === "date" ? "dat" : "tim");
  const type =
    isKept || (first.type.name === "numeric" && !/^float/.test(second.type.name))
      ? first.type
      : isText(first.type)
        ? text
        : unified([first, second], translator).type;
  const value = type === first.type ? settled(first) : held(first, type, translator);
  const equal = compare(
    "=",
    { ...value, sql: "$1", text: undefined },
    {
      ...settled(second.type.name === "unknown" ? coerce(second, value.type, translator) : second),
      sql: "$2",
      text: undefined,
    },
    translator,
  ).sql;
  const other = second.type.name === "unknown" ? coerce(second, value.type, translator) : settled(second);
  return { sql: fill(`CASE WHEN ${equal} THEN NULL ELSE $1 END`, value.sql, other.sql), type: value.type };
}

/** The engine says what type it gives. */
function duckDbCall(call: Call, given: Value[], scope: Scope): Value {
  const { translator } = scope;
  const { name, names = [], isOperator } = call;
  const args = given.map((arg) => (arg.fields ? arg : finished(arg, scope)));
  const standIns = args.map(({ sql, type, text }) =>
    typeof text === "string" || !type.engine ? sql : `CAST(NULL AS ${type.engine})`,
  );
  const spelt = (list: string[], clauses = "", after = ""): string => {
    if (isOperator) return `(${list.toSpliced(-1, 0, name).join(" ")})`;
    const named = list.map((arg, at) => (names[at] ? `${quoteName(names[at])} := ${arg}` : arg));
    const isPlain = /^[a-z_]\w*$/.test(name) && !call.qualifiers;
    return `${isPlain ? name : quoteName(...(call.qualifiers ?? []), name)}(${call.distinct ? "DISTINCT " : ""}${named.join(", ")}${clauses})${after}`;
  };
  const [result] = translator.describe(`SELECT ${spelt(standIns, "", call.over ? " OVER ()" : "")}`);
  return carried(
    spelt(
      args.map(({ sql }) => sql),
      ...clausesOf(call, scope),
    ),
    result?.type ?? "",
  );
}

/** What goes before an aggregate's closing bracket, and what after it. */
function clausesOf(
  { orderBy, withinGroup, filter, over, ignoresNulls }: Call,
  scope: Scope,
  implied = "",
): [string, string] {
  const order = orderBy ?? withinGroup;
  const inside = `${order ? ` ORDER BY ${orderingsOf(order, scope)}` : implied}${ignoresNulls ? " IGNORE NULLS" : ""}`;
  return [
    inside,
    `${filter ? ` FILTER (WHERE ${translateAs(filter, bool, scope)})` : ""}${over ? ` OVER (${windowOf(over, scope)})` : ""}`,
  ];
}

function aggregator(call: Call, scope: Scope, [first]: Value[]): AggregateInvocation["aggregated"] {
  const keepsOrder = /_agg$/.test(call.name);
  const filter = call.filter && translateAs(call.filter, bool, scope);
  // The engine works an argument out for the rows that FILTER leaves out too, and might fail on one.
  const filtered = (arg: string): string =>
    filter && /\bt\d+\./.test(arg) && arg.includes("(") ? `(CASE WHEN ${filter} THEN ${arg} END)` : arg;
  return (template, ...given) => {
    const args = given.map(filtered);
    // Postgres sorts the values to find the distinct ones.
    const isSorted = call.distinct && keepsOrder;
    if (isSorted && call.name.startsWith("json") && first && !isText(first.type))
      throw unsupported(`${call.name} takes DISTINCT only for text.`);
    const [key] = call.orderBy ?? [];
    const ordered = isSorted ? { ...call, orderBy: undefined } : call;
    const [inside, after] = clausesOf(
      ordered,
      scope,
      isSorted ? ` ORDER BY ${args[0]}${key ? directionOf(key) : ""}` : "",
    );
    const calls: string[] = [];
    const outline = template.replace(/@(\w+)\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)/g, (_, name, list: string) => {
      const filled = list.replace(/\$(\d)/g, (_, number) => args[number - 1] ?? "");
      return `$${calls.push(`${name}(${call.distinct ? "DISTINCT " : ""}${filled}${inside})${after}`)}`;
    });
    return `(${outline.replace(/\$(\d+)/g, (_, number) => calls[number - 1] ?? "")})`;
  };
}

export const directionOf = ({ descending, nullsFirst }: Ordering): string =>
  `${descending ? " DESC" : ""} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;

/** A `character` is sorted without its trailing spaces. */
export function sortKey(value: Value, scope: Scope): string {
  if (/^_?json/.test(value.type.name)) throw unorderable(value.type);
  const key = finished(value, scope);
  // The engine would take a constant for a place in the select list, or refuse it.
  return key.text !== undefined
    ? `(${key.sql} IS NULL)`
    : key.type.name === "bpchar"
      ? coerce(key, text, scope.translator).sql
      : key.sql;
}

function orderingsOf(orderings: Ordering[], scope: Scope): string {
  return orderings.map((ordering) => sortKey(translate(ordering.key, scope), scope) + directionOf(ordering)).join(", ");
}

function windowOf(given: Window, scope: Scope): string {
  const { partitionBy, orderBy, frame } = resolved(given, scope, []);
  const partitions = partitionBy.map((key) => finished(translate(key, scope), scope).sql);
  const sortedBy = orderBy[0] && translate(orderBy[0].key, scope).type;
  const bounds = frame.map((part) => {
    if (typeof part === "string") return part.toUpperCase();
    const offset = translate(part, scope);
    const isTime = frame[0] === "range" && /^(date|time|interval)/.test(sortedBy?.name ?? "");
    if (isTime && sortedBy?.name === "timestamptz" && scope.translator.timeZone !== "UTC")
      throw unsupported("Outside UTC, a RANGE can't be over a timestamp with time zone.", "Cast it to timestamp.");
    return (
      offset.type.name === "unknown"
        ? coerce(offset, typeCalled(isTime ? "interval" : "int8"), scope.translator)
        : offset
    ).sql;
  });
  return [
    partitions.length > 0 && `PARTITION BY ${partitions.join(", ")}`,
    orderBy.length > 0 && `ORDER BY ${orderingsOf(orderBy, scope)}`,
    ...bounds,
  ]
    .filter(Boolean)
    .join(" ");
}

function resolved(window: Window, scope: Scope, seen: string[]): Window {
  if (!window.base) return window;
  const named = seen.includes(window.base) ? undefined : scope.windows?.get(window.base);
  if (!named) throw mistake(`window "${window.base}" does not exist`);
  const { partitionBy, orderBy, frame } = resolved(named, scope, [...seen, window.base]);
  return {
    partitionBy,
    orderBy: window.orderBy.length > 0 ? window.orderBy : orderBy,
    frame: window.frame.length > 0 ? window.frame : frame,
  };
}
