/** Macros: their definitions, and their calls, which are replaced by the macro's text before the guard reads it. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { Cursor, type Name } from "./cursor.ts";
import type { IfExists } from "./definition.ts";
import { foldName, quoteName } from "./quote.ts";
import { errorAt, type Source, sourceOf, tokenIndexAt } from "./source.ts";
import { type Edit, edited, insertAt } from "./splice.ts";
import { queryWords } from "./statement.ts";
import { is, nesting, type Range, type Token } from "./tokens.ts";

export interface Macro<Text = string> {
  /** Names are in lower case. */
  parameters: { name: string; type?: Text; default?: Text }[];
  /** A query if `isTable`, and otherwise an expression. */
  body: Text;
  isTable: boolean;
}

/** Where the body takes a parameter. */
export interface ParameterUse extends Range {
  name: string;
}

export type MacroDefinition = { name: Name } & (
  | ({ kind: "createMacro"; ifExists: IfExists } & Macro<Range>)
  | { kind: "dropMacro"; missingOk: boolean }
);

/** From after the word MACRO. */
export function parseCreateMacro(cursor: Cursor, replace: boolean): MacroDefinition {
  const ifExists = replace ? "replace" : cursor.accept("if not exists") ? "skip" : "fail";
  const name = cursor.name();
  const parameters = cursor.bracketed(() => (cursor.sees(")") ? [] : cursor.list(() => takeParameter(cursor))));
  if (cursor.sees("returns"))
    throw cursor.refuse(
      "A function here is a macro.",
      "Write CREATE MACRO s.f(x) AS an expression, or AS TABLE a query.",
    );
  cursor.expect("as");
  const isTable = cursor.accept("table");
  const body = isTable ? cursor.fragment("a query") : cursor.fragment("an expression", ",");
  if (cursor.sees(","))
    throw cursor.refuse("A macro has one form.", "Give its parameters defaults, or make another macro.");
  return { kind: "createMacro", name, ifExists, parameters, body, isTable };
}

function takeParameter(cursor: Cursor): Macro<Range>["parameters"][number] {
  const name = foldName(cursor.identifier());
  const type = cursor.sees(",", ")", ": =") ? undefined : cursor.fragment("a type", ",", ": =");
  return { name, type, default: cursor.accept(": =") ? cursor.fragment("a value", ",") : undefined };
}

export function parseDropMacro(cursor: Cursor): MacroDefinition {
  if (!cursor.sees("table .")) cursor.accept("table");
  const missingOk = cursor.accept("if exists");
  return { kind: "dropMacro", missingOk, name: cursor.name() };
}

export interface Call {
  name: Name;
  whole: Range;
  args: { name?: string; value: Range }[];
  /** Of a table macro's call. */
  hasAlias: boolean;
  /** It is a whole item of ORDER BY, GROUP BY or DISTINCT ON, where a number means a position. */
  isKey: boolean;
  /** OVER or FILTER, if one follows it. */
  clause?: string;
}

/** Words that can follow a table function, and are no alias. */
const afterTable =
  `where group having qualify window order limit offset union except intersect join inner left right full cross
  natural semi anti asof positional on using tablesample pivot unpivot select returning when fetch for set`.split(
    /\s+/,
  );

/** Undefined if there is no call by a name at that offset, as for a call that is chained to another. */
export function callAt(source: Source, offset: number): Call | undefined {
  const first = tokenIndexAt(source, offset);
  const cursor = new Cursor(source, first);
  if (!isName(cursor.peek()) || is(cursor.peek(-1), ".")) return undefined;
  const name = cursor.name();
  if (!cursor.sees("(")) return undefined;
  const takeArgument = (): Call["args"][number] => {
    const isNamed = isName(cursor.peek()) && new Cursor(source, cursor.index + 1).sees(": =", "= >");
    const given = isNamed ? foldName(cursor.identifier()) : undefined;
    if (isNamed) cursor.index += 2;
    return { name: given, value: cursor.fragment("a value", ",") };
  };
  const args = cursor.bracketed(() => (cursor.sees(")") ? [] : cursor.list(takeArgument)));
  const hasAlias = is(source.tokens[first - 1], ":") || (isName(cursor.peek()) && !cursor.sees(...afterTable));
  const clause = cursor.sees("over", "filter (") ? cursor.peek()?.value.toUpperCase() : undefined;
  const isKey = standsAsKey(source.tokens, first - 1, cursor.index);
  return { name, whole: cursor.rangeFrom(first), args, hasAlias, isKey, clause };
}

/** For what lies between these two tokens. */
function standsAsKey(tokens: Token[], before: number, after: number): boolean {
  if (is(tokens[before], "(") && is(tokens[after], ")") && is(tokens[before - 1], "by", ",", "("))
    return standsAsKey(tokens, before - 1, after + 1);
  if (!is(tokens[before], "by", ",", "(")) return false;
  if (tokens[after] && !is(tokens[after], ",", ")", ";", "asc", "desc", "nulls", ...afterTable)) return false;
  for (let at = before, depth = 0; at >= 0; at--) {
    depth -= nesting(tokens[at]);
    if (depth < 0) return is(tokens[at - 1], "on", "rollup", "cube");
    if (depth === 0 && is(tokens[at], "by", "select")) return is(tokens[at], "by");
  }
  return false;
}

const isName = (token: Token | undefined): boolean => token?.kind === "word" || token?.kind === "quoted";

/** The names that a text's lambdas and list comprehensions bind. */
export function boundNames({ tokens }: Source): Set<string> {
  const names = tokens.filter((token, at) => {
    let start = at;
    while (is(tokens[start - 1], ",") && isName(tokens[start - 2])) start -= 2;
    return isName(token) && is(tokens[start - 1], "lambda", "for");
  });
  return new Set(names.map(({ value }) => foldName(value)));
}

/** Those that `x -> …` or `(x, y) -> …` may bind in a later argument. The same text can also take a part of JSON. */
function arrowNames({ tokens }: Source): string[] {
  return tokens.flatMap((_, arrow) => {
    if (!is(tokens[arrow], "-") || !is(tokens[arrow + 1], ">") || is(tokens[arrow + 2], ">")) return [];
    let start = arrow - 1;
    if (is(tokens[start], ")")) while (start > 0 && !is(tokens[start], "(")) start--;
    // A chained call has its lambda first.
    const isArgument = is(tokens[start - 1], ",", "=") || (is(tokens[start - 1], "(") && is(tokens[start - 3], "."));
    return isArgument
      ? tokens
          .slice(start, arrow)
          .filter(isName)
          .map(({ value }) => foldName(value))
      : [];
  });
}

/** Each parameter's SQL. */
export function argumentsOf(source: Source, { name, args }: Call, { parameters, body }: Macro): Map<string, string> {
  const mistake = (what: string, hint?: string): Error =>
    errorAt(source.text, name.start, "INVALID_STATEMENT", `The macro ${name.parts.join(".")} ${what}.`, hint);
  const given = new Map<string, string>();
  const written = sourceOf(body);
  const arrows = arrowNames(written).filter((each) => !parameters.some((parameter) => parameter.name === each));
  const bound = new Set([...boundNames(written), ...arrows]);
  for (const [at, { name: named = parameters[at]?.name, value }] of args.entries()) {
    if (!parameters.some((each) => each.name === named) || given.has(named ?? ""))
      throw mistake(`takes (${parameters.map((each) => each.name).join(", ")}), each once`);
    const text = source.text.slice(value.start, value.end);
    const caught = sourceOf(text).tokens.find(
      (token, index, all) => isName(token) && bound.has(foldName(token.value)) && !is(all[index - 1], "."),
    );
    if (caught)
      throw mistake(`has a lambda that would take "${caught.value}" for its own`, "Put the table's name before it.");
    given.set(named ?? "", text);
  }
  return new Map(
    parameters.map(({ name: each, type, default: otherwise }) => {
      const value = given.get(each) ?? otherwise;
      if (value === undefined) throw mistake(`needs a value for ${each}`);
      return [each, type ? `CAST((${value}) AS ${type})` : `(${value})`];
    }),
  );
}

const literalWords = `null true false cast as date time timestamp timestamptz interval current_date current_timestamp
  year years month months week weeks day days hour hours minute minutes second seconds`.split(/\s+/);

/** Whether it surely means the same wherever it stands. */
function isLiteral(sql: string): boolean {
  const { tokens } = sourceOf(sql);
  return tokens.every((token, at) => {
    const [before, next] = [tokens[at - 1], tokens[at + 1]];
    if (!isName(token)) return !is(token, "#");
    if (is(next, "(")) return !is(token, "columns");
    if (is(before, "as") || (is(before, ":") && is(tokens[at - 2], ":"))) return true;
    // The others could be columns, unless they go with a constant.
    const isSure = is(token, "null", "true", "false", "cast", "as", "interval") || token.value.startsWith("current_");
    const hasConstant = next?.kind === "string" || before?.kind === "string" || before?.kind === "number";
    return is(token, ...literalWords) && (isSure || hasConstant);
  });
}

/**
 * The SQL for a call. Inside a subquery, an argument's names could mean that subquery's columns. So there it is computed
 * first, in a row that the subquery is joined to. `alias` names that row, and no other call's.
 */
export function substitute(
  { body, isTable }: Macro,
  uses: ParameterUse[],
  values: Map<string, string>,
  alias: string,
): string {
  const source = sourceOf(isTable ? `(${body})` : body);
  const placed = uses.map((use) => ({ ...use, start: use.start + Number(isTable), end: use.end + Number(isTable) }));
  const subqueries = isTable ? [{ start: 0, end: source.text.length }] : subqueriesIn(source);
  const isWithin = (use: Range, { start, end }: Range): boolean => use.start > start && use.end < end;
  const isJoined = (use: ParameterUse): boolean =>
    !isLiteral(values.get(use.name) ?? "") && subqueries.some((each) => isWithin(use, each));
  const counting = placed.find(
    (use) => subqueries.some((each) => isWithin(use, each)) && countsRows(values.get(use.name) ?? ""),
  );
  if (counting)
    throw new LakehouseError(
      "INVALID_STATEMENT",
      `A macro's query can't take an aggregate of no column for ${counting.name}.`,
      {
        hint: "Name a column in it, as in count(id).",
      },
    );
  const columnOf = (name: string): string => quoteName(`${alias}_${name}`);
  const replaced = placed.map(
    (use): Edit => ({ ...use, text: isJoined(use) ? columnOf(use.name) : (values.get(use.name) ?? "") }),
  );
  const joins = subqueries.flatMap((subquery): Edit[] => {
    const names = new Set(placed.filter((use) => isJoined(use) && isWithin(use, subquery)).map(({ name }) => name));
    if (names.size === 0) return [];
    const row = [...names].map((name) => `${values.get(name)} AS ${columnOf(name)}`).join(", ");
    const { start, end } = subquery;
    // A join would lose the order of its elements.
    const before = source.tokens[tokenIndexAt(source, start) - 1];
    if (before && is(before, "array"))
      return [insertAt(before.start, "(SELECT "), { start: end - 1, end, text: `) FROM (SELECT ${row}))` }];
    return [
      { start, end: start + 1, text: `(SELECT ${alias}.* FROM (SELECT ${row}), LATERAL (` },
      { start: end - 1, end, text: `) AS ${alias})` },
    ];
  });
  const sql = edited(source.text, [...replaced, ...joins]);
  return isTable ? sql : `(${sql})`;
}

/** Whether it has an aggregate such as `count(*)`, which counts the rows of whichever query it lands in. */
function countsRows(sql: string): boolean {
  const source = sourceOf(sql);
  const subqueries = subqueriesIn(source);
  return source.tokens.some((token, at, tokens) => {
    if (!is(token, "count", "count_star", "sum") || !is(tokens[at + 1], "(")) return false;
    const hasNoColumn = is(tokens[at + 2], ")") || (!isName(tokens[at + 2]) && is(tokens[at + 3], ")"));
    return hasNoColumn && !subqueries.some(({ start, end }) => token.start > start && token.end < end);
  });
}

/** The outermost ones, with their brackets. */
export function subqueriesIn({ tokens }: Source): Range[] {
  const found: Range[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (!is(tokens[at], "(") || !is(tokens[at + 1], "with", ...queryWords)) continue;
    const start = tokens[at]?.start ?? 0;
    for (let depth = 1; depth > 0; ) depth += nesting(tokens[++at]);
    found.push({ start, end: tokens[at]?.end ?? 0 });
  }
  return found;
}
