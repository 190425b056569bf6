/** Parses what operators work on: constants, names, calls and the forms with keywords of their own. */
import { is } from "../../tokens.ts";
import { call, levels, parseExpression, parseExpressions, parseOrderings, stringAt } from "./expressions.ts";
import { parseQuery, seesQuery } from "./queries.ts";
import type { Reader } from "./reader.ts";
import type { Call, Expression, Window } from "./tree.ts";
import { parseIntervalFields, parseTypeName } from "./type-names.ts";

const bareFunctions = `current_date current_time current_timestamp localtime localtimestamp current_user current_role
  session_user user current_catalog current_schema`.split(/\s+/);

export function parsePrimary(reader: Reader): Expression {
  const at = reader.offset;
  const { kind, value = "" } = reader.peek() ?? {};
  if (kind === "string") return stringAt(at, reader.string());
  if (kind === "number" && reader.peek(1)?.kind === "word" && reader.peek(1)?.start === reader.peek()?.end)
    throw reader.unexpected("a number in decimal digits, with a space after it");
  if (kind === "number" || reader.sees("true", "false", "null")) {
    reader.index++;
    return {
      kind: "constant",
      at,
      of: kind === "number" ? kind : value === "null" ? value : "boolean",
      text: value.replaceAll("_", ""),
    };
  }
  if (kind === "parameter" && /^\$0*[1-9]\d{0,4}$/.test(value)) {
    reader.index++;
    return { kind: "parameter", at, number: Number(value.slice(1)) };
  }
  if (reader.accept("default")) return { kind: "default", at };
  if (reader.sees("*")) return parseStar(reader, at, []);
  if (reader.sees("(")) return parseBracketed(reader);
  if (reader.accept("case")) return parseCase(reader, at);
  if (reader.sees("[") || (reader.sees("array [") && reader.accept("array"))) {
    reader.expect("[");
    const items = reader.sees("]") ? [] : parseExpressions(reader);
    reader.expect("]");
    return { kind: "array", at, items };
  }
  if (reader.sees("array (", "exists (")) {
    const as = reader.label() === "array" ? "array" : "exists";
    return { kind: "subquery", at, as, query: reader.bracketed(() => parseQuery(reader)) };
  }
  if (reader.sees("cast (", "try_cast (")) {
    const isTry = reader.label() === "try_cast";
    return reader.bracketed(() => {
      const operand = parseExpression(reader);
      reader.expect("as");
      return { kind: "cast", at, operand, type: parseTypeName(reader), isTry };
    });
  }
  return parseTypedString(reader) ?? parseNamed(reader);
}

function parseStar(reader: Reader, at: number, parts: string[]): Expression {
  reader.expect("*");
  const excluded = !reader.accept("exclude") ? [] : reader.sees("(") ? reader.labels() : [reader.label()];
  return { kind: "star", at, parts, excluded };
}

/** Brackets that open with brackets may hold a query, or an expression that starts with one. */
function parseBracketed(reader: Reader): Expression {
  const at = reader.offset;
  return reader.bracketed((): Expression => {
    if (seesQuery(reader)) return { kind: "subquery", at, as: "value", query: parseQuery(reader) };
    const [first, ...others] = parseExpressions(reader) as [Expression, ...Expression[]];
    return others.length > 0 ? { kind: "row", at, items: [first, ...others] } : first;
  });
}

function parseCase(reader: Reader, at: number): Expression {
  const operand = reader.sees("when") ? undefined : parseExpression(reader);
  const branches: [Expression, Expression][] = [];
  do {
    reader.expect("when");
    const when = parseExpression(reader);
    reader.expect("then");
    branches.push([when, parseExpression(reader)]);
  } while (reader.sees("when"));
  const otherwise = reader.accept("else") ? parseExpression(reader) : undefined;
  reader.expect("end");
  return { kind: "case", at, operand, branches, otherwise };
}

/** Such as `DATE '2024-02-29'`, and DuckDB's `INTERVAL 3 DAY`. */
function parseTypedString(reader: Reader): Expression | undefined {
  const { index, offset: at } = reader;
  const [second, third] = [reader.peek(1), reader.peek(2)];
  if (reader.sees("interval") && second?.kind === "number" && third?.kind === "word") {
    const type = { ...parseTypeName(reader), modifiers: [] };
    reader.index += 2;
    return { kind: "cast", at, operand: stringAt(at, `${second.value} ${third.value}`), type };
  }
  const isLong = reader.sees("double precision", "character varying") || is(second, "with", "without");
  const isSized =
    is(second, "(") &&
    third?.kind === "number" &&
    reader.sees("timestamp", "timestamptz", "time", "numeric", "decimal", "varchar");
  if (!reader.seesName() || !(second?.kind === "string" || isLong || isSized)) return undefined;
  const type = parseTypeName(reader);
  if (reader.peek()?.kind !== "string") {
    reader.index = index;
    return undefined;
  }
  const operand = stringAt(at, reader.string());
  // `char 'abc'` has no length of one.
  const modifiers =
    type.name === "interval" ? parseIntervalFields(reader) : type.name === "bpchar" ? [] : type.modifiers;
  return { kind: "cast", at, operand, type: { ...type, modifiers } };
}

function parseNamed(reader: Reader): Expression {
  const at = reader.offset;
  if (reader.sees(...bareFunctions) && !is(reader.peek(1), "(", ".")) return call(at, reader.label());
  if (reader.accept("row (")) {
    const items = reader.sees(")") ? [] : parseExpressions(reader);
    reader.expect(")");
    return { kind: "row", at, items };
  }
  if (!reader.seesName() && !reader.sees("left (", "right (")) throw reader.unexpected("an expression");
  const parts = reader.seesName() ? reader.dotted() : [reader.label()];
  if (reader.accept(".")) return parseStar(reader, at, parts);
  if (!reader.sees("(")) return { kind: "column", at, parts };
  return parseCall(reader, at, parts);
}

export function parseCall(reader: Reader, at: number, parts: string[]): Call {
  const name = parts.at(-1) ?? "";
  const isKeyword = reader.peek(-1)?.kind === "word" && !is(reader.peek(-2), ".");
  const made = reader.bracketed(() => (isKeyword && parseWorded(reader, at, name)) || parseArguments(reader, at, name));
  if (parts.length > 1 && !/^(pg_catalog|information_schema)$/.test(parts[0] ?? ""))
    made.qualifiers = parts.slice(0, -1);
  if (reader.accept("within group"))
    made.withinGroup = reader.bracketed(() => reader.after("order by", parseOrderings));
  if (reader.sees("filter (") && reader.accept("filter"))
    made.filter = reader.bracketed(() => reader.after("where", parseExpression));
  if (reader.accept("over"))
    made.over = reader.sees("(")
      ? parseWindow(reader)
      : { base: reader.label(), partitionBy: [], orderBy: [], frame: [] };
  return made;
}

function parseArguments(reader: Reader, at: number, name: string): Call {
  if (reader.sees(")") || (reader.sees("* )") && reader.accept("*"))) return call(at, name);
  const distinct = !reader.accept("all") && reader.accept("distinct");
  const names: Call["names"] = [];
  const args = reader.list(() => {
    names.push(is(reader.peek(1), "=>", ":=") ? reader.label() : undefined);
    reader.accept("=>", ":=");
    return parseExpression(reader);
  });
  const orderBy = reader.accept("order by") ? parseOrderings(reader) : undefined;
  return { ...call(at, name), args, names, distinct, orderBy, ignoresNulls: reader.accept("ignore nulls") };
}

/** The calls whose arguments have keywords between them. */
function parseWorded(reader: Reader, at: number, name: string): Call | undefined {
  const after = (word: string): Expression[] => (reader.accept(word) ? [parseExpression(reader)] : []);
  if (name === "extract") {
    const field = reader.peek()?.kind === "string" ? reader.string() : reader.label();
    return call(at, name, stringAt(at, field), ...after("from"));
  }
  if (name === "position") return call(at, name, ...[parseExpression(reader, levels.like), ...after("in")].reverse());
  if (name === "trim") {
    const which = reader.accept("leading") ? "ltrim" : reader.accept("trailing") ? "rtrim" : "btrim";
    reader.accept("both");
    const before = reader.sees("from") ? [] : parseExpressions(reader);
    return call(at, which, ...(reader.accept("from") ? parseExpressions(reader) : []), ...before);
  }
  if (name !== "substring" && name !== "overlay") return undefined;
  const args = [...parseExpressions(reader), ...after("placing")];
  const [early, from, late] = [after("for"), after("from"), after("for")];
  const one: Expression = { kind: "constant", at, of: "number", text: "1" };
  return call(at, name, ...args, ...(from.length < early.length ? [one] : from), ...early, ...late);
}

const frameWords = [
  "rows",
  "range",
  "groups",
  "between",
  "and",
  "unbounded",
  "preceding",
  "following",
  "current row",
  "exclude",
  "group",
  "ties",
  "no others",
];

export function parseWindow(reader: Reader): Window {
  return reader.bracketed(() => {
    const base = reader.seesName() && !reader.sees("partition", "rows", "range", "groups") ? reader.label() : undefined;
    const partitionBy = reader.accept("partition by") ? parseExpressions(reader) : [];
    const orderBy = reader.accept("order by") ? parseOrderings(reader) : [];
    const frame: Window["frame"] = [];
    while (!reader.sees(")"))
      frame.push(frameWords.find((word) => reader.accept(word)) ?? parseExpression(reader, levels.and));
    return { base, partitionBy, orderBy, frame };
  });
}
