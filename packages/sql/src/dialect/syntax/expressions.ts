/** Parses operators, with Postgres's precedence. */
import { is } from "../../tokens.ts";
import { parsePrimary } from "./primaries.ts";
import { parseQuery, seesQuery } from "./queries.ts";
import type { Reader } from "./reader.ts";
import type { Call, Expression, Ordering } from "./tree.ts";
import { parseTypeName } from "./type-names.ts";

export const levels = {
  or: 1,
  and: 2,
  not: 3,
  is: 4,
  compare: 5,
  like: 6,
  other: 7,
  add: 8,
  multiply: 9,
  power: 10,
  zone: 11,
  sign: 12,
};

const operatorLevels = new Map([
  ...["<", ">", "=", "<=", ">=", "<>", "!="].map((symbol) => [symbol, levels.compare] as const),
  ...["+", "-"].map((symbol) => [symbol, levels.add] as const),
  ...["*", "/", "%", "//"].map((symbol) => [symbol, levels.multiply] as const),
  ["^", levels.power],
]);

export const call = (at: number, name: string, ...args: Expression[]): Call => ({ kind: "call", at, name, args });
export const operator = (at: number, name: string, ...args: Expression[]): Call => ({
  ...call(at, name, ...args),
  isOperator: true,
});
export const stringAt = (at: number, text: string): Expression => ({ kind: "constant", at, of: "string", text });

function logic(word: "AND" | "OR" | "NOT", ...operands: Expression[]): Expression {
  return { kind: "logic", at: operands[0]?.at ?? 0, word, operands };
}

/** Takes operators that bind more tightly than `above`. */
export function parseExpression(reader: Reader, above = 0): Expression {
  let left = parsePrefixed(reader);
  for (let next = parseInfix(reader, left, above); next; next = parseInfix(reader, left, above)) left = next;
  return left;
}

export function parseExpressions(reader: Reader): Expression[] {
  return reader.list(() => parseExpression(reader));
}

export function parseOrderings(reader: Reader): Ordering[] {
  return reader.list(() => {
    const key = parseExpression(reader);
    const descending = !reader.accept("asc", "using <") && reader.accept("desc", "using >");
    return {
      key,
      descending,
      nullsFirst: reader.accept("nulls first") || (!reader.accept("nulls last") && descending),
    };
  });
}

function parsePrefixed(reader: Reader): Expression {
  const at = reader.offset;
  if (reader.accept("not")) return logic("NOT", parseExpression(reader, levels.not));
  const symbol = reader.sees("*") ? undefined : reader.operator;
  if (!symbol) return parsePostfixed(reader);
  reader.index++;
  const operand = parseExpression(reader, symbol === "-" || symbol === "+" ? levels.sign : levels.other);
  if (symbol !== "-" || operand.kind !== "constant" || operand.of !== "number") return operator(at, symbol, operand);
  return { ...operand, at, text: operand.text.startsWith("-") ? operand.text.slice(1) : `-${operand.text}` };
}

function parsePostfixed(reader: Reader): Expression {
  for (let operand = parsePrimary(reader); ; ) {
    const at = reader.offset;
    if (reader.accept("::")) operand = { kind: "cast", at, operand, type: parseTypeName(reader) };
    else if (reader.accept(".")) operand = { kind: "field", at, operand, name: reader.label() };
    else if (reader.accept("[")) {
      const from = reader.sees(":") ? undefined : parseExpression(reader);
      const isSlice = reader.accept(":");
      const to = isSlice && !reader.sees("]") ? parseExpression(reader) : undefined;
      reader.expect("]");
      operand = { kind: "subscript", at, operand, from, to, isSlice };
    } else return operand;
  }
}

function parseInfix(reader: Reader, left: Expression, above: number): Expression | undefined {
  const at = reader.offset;
  for (const word of ["or", "and"] as const) {
    if (levels[word] <= above || !reader.sees(word)) continue;
    const operands = [left];
    while (reader.accept(word)) operands.push(parseExpression(reader, levels[word]));
    return { kind: "logic", at, word: word === "or" ? "OR" : "AND", operands };
  }
  if (levels.is > above && reader.sees("is", "isnull", "notnull")) return parseIs(reader, left);
  const words = ["between", "in", "like", "ilike", "similar to"];
  if (levels.like > above && (reader.sees(...words) || (reader.sees("not") && is(reader.peek(1), ...words, "similar"))))
    return parseMatch(reader, left);
  if (levels.zone > above && reader.accept("at time zone"))
    return call(at, "timezone", parseExpression(reader, levels.zone), left);
  if (reader.accept("collate")) {
    reader.accept("pg_catalog .");
    if (!/^(C|POSIX|ucs_basic|default)$/.test(reader.label())) throw reader.refuse('Text has only the collation "C".');
    return left;
  }
  if (levels.like > above && left.kind === "row" && reader.accept("overlaps")) {
    const right = parsePrimary(reader);
    return call(at, "overlaps", ...left.items, ...(right.kind === "row" ? right.items : []));
  }
  if (levels.other > above && reader.accept("operator (")) {
    reader.accept("pg_catalog .");
    const named = reader.operator ?? "";
    reader.expect(named || "an operator");
    reader.expect(")");
    return parseRight(reader, left, named === "!=" ? "<>" : named, levels.other, at);
  }
  const symbol = reader.operator;
  const level = operatorLevels.get(symbol ?? "") ?? levels.other;
  if (!symbol || level <= above) return undefined;
  reader.index++;
  return parseRight(reader, left, symbol === "!=" ? "<>" : symbol, level, at);
}

function parseRight(reader: Reader, operand: Expression, symbol: string, level: number, at: number): Expression {
  if (!reader.sees("any (", "some (", "all (")) return operator(at, symbol, operand, parseExpression(reader, level));
  const all = reader.sees("all");
  reader.index++;
  const among = reader.bracketed(() => (seesQuery(reader) ? parseQuery(reader) : parseExpression(reader)));
  return { kind: "quantified", at, operator: symbol, all, operand, among };
}

function parseIs(reader: Reader, operand: Expression): Expression {
  const at = reader.offset;
  if (reader.sees("isnull", "notnull"))
    return { kind: "is", at, operand, test: "NULL", negated: reader.label() === "notnull" };
  reader.expect("is");
  const negated = reader.accept("not");
  if (reader.accept("distinct from")) {
    const distinct = operator(at, "IS DISTINCT FROM", operand, parseExpression(reader, levels.is));
    return negated ? { ...distinct, name: "IS NOT DISTINCT FROM" } : distinct;
  }
  const test = reader.sees("true") ? "TRUE" : reader.sees("false") ? "FALSE" : "NULL";
  reader.expect("null", "true", "false", "unknown");
  return { kind: "is", at, operand, test, negated };
}

function parseMatch(reader: Reader, operand: Expression): Expression {
  const at = reader.offset;
  const not = reader.accept("not") ? "!" : "";
  const negatable = (test: Expression): Expression => (not ? logic("NOT", test) : test);
  if (reader.accept("in")) {
    const among = reader.bracketed(() => (seesQuery(reader) ? parseQuery(reader) : parseExpressions(reader)));
    if (Array.isArray(among)) return negatable({ kind: "in", at, operand, items: among });
    return negatable({ kind: "quantified", at, operator: "=", all: false, operand, among });
  }
  if (reader.accept("between")) {
    const symmetric = !reader.accept("asymmetric") && reader.accept("symmetric");
    const low = parseExpression(reader, levels.like);
    reader.expect("and");
    const high = parseExpression(reader, levels.like);
    const within = (from: Expression, to: Expression) =>
      logic("AND", operator(at, ">=", operand, from), operator(at, "<=", operand, to));
    return negatable(symmetric ? logic("OR", within(low, high), within(high, low)) : within(low, high));
  }
  const escapes = (): Expression[] => (reader.accept("escape") ? [parseExpression(reader, levels.like)] : []);
  if (reader.accept("similar to"))
    return operator(
      at,
      `${not}~`,
      operand,
      call(at, "similar_to_escape", parseExpression(reader, levels.like), ...escapes()),
    );
  const like = parseRight(reader, operand, `${not}~~${reader.label() === "ilike" ? "*" : ""}`, levels.like, at);
  if (like.kind !== "call" || !reader.sees("escape")) return like;
  return { ...like, args: [operand, call(at, "like_escape", ...like.args.slice(1), ...escapes())] };
}
