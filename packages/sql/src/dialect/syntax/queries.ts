/** Parses queries: Postgres's, with the clauses that only DuckDB has. */
import { is, nesting } from "../../tokens.ts";
import { parseExpression, parseExpressions, parseOrderings } from "./expressions.ts";
import { parseFroms } from "./from.ts";
import { parsePrimary, parseWindow } from "./primaries.ts";
import type { Reader } from "./reader.ts";
import type { Cte, Expression, Grouping, Item, Query, Select } from "./tree.ts";

const followers = ["union", "intersect", "except", "order", "limit", "offset", "fetch", ")"];

/** Brackets that open with a query are one themselves only if nothing of an expression or a join follows that. */
export function seesQuery(reader: Reader, ahead = 0): boolean {
  if (!is(reader.peek(ahead), "("))
    return (
      is(reader.peek(ahead), "select", "with", "table", "from") ||
      (is(reader.peek(ahead), "values") && is(reader.peek(ahead + 1), "("))
    );
  if (!seesQuery(reader, ahead + 1)) return false;
  let end = ahead;
  for (let depth = nesting(reader.peek(end++)); depth > 0; ) depth += nesting(reader.peek(end++));
  return is(reader.peek(end), ...followers);
}

export function parseCtes(reader: Reader): Pick<Query, "ctes" | "recursive"> {
  if (!reader.accept("with")) return { ctes: [], recursive: false };
  const recursive = reader.accept("recursive");
  const ctes = reader.list((): Cte => {
    const name = reader.label();
    const columns = reader.sees("(") ? reader.labels() : [];
    reader.expect("as");
    const materialized = reader.written(() => reader.accept("materialized", "not materialized"));
    if (is(reader.peek(1), "insert", "update", "delete"))
      throw reader.refuse("WITH holds only queries.", "Use a transaction.");
    return { name, columns, materialized, query: reader.bracketed(() => parseQuery(reader)) };
  });
  return { ctes, recursive };
}

export function parseQuery(reader: Reader): Query {
  const query: Query = {
    kind: "query",
    ...parseCtes(reader),
    body: parseSets(reader, ["union", "except"]),
    orderBy: [],
  };
  if (reader.accept("order by")) query.orderBy = reader.accept("all") ? "all" : parseOrderings(reader);
  for (;;) {
    if (reader.accept("limit")) query.limit = reader.accept("all") ? undefined : parseExpression(reader);
    else if (reader.accept("offset")) {
      query.offset = parseExpression(reader);
      reader.accept("rows", "row");
    } else if (reader.accept("fetch first", "fetch next")) {
      const one: Expression = { kind: "constant", at: reader.offset, of: "number", text: "1" };
      query.limit = reader.sees("row", "rows") ? one : parsePrimary(reader);
      reader.expect("rows only", "row only");
    } else if (reader.sees("for update", "for share", "for no", "for key")) {
      throw reader.refuse("A query can't lock rows.", "A transaction locks a table when it first writes to it.");
    } else return query;
  }
}

function parseSets(reader: Reader, words: string[]): Query["body"] {
  const operand = (): Query["body"] => (words.includes("union") ? parseSets(reader, ["intersect"]) : parseTerm(reader));
  let left = operand();
  while (reader.sees(...words)) {
    const at = reader.offset;
    const operator = reader.label().toUpperCase() + (!reader.accept("distinct") && reader.accept("all") ? " ALL" : "");
    left = { kind: "set", at, operator, left, right: operand() };
  }
  return left;
}

function parseTerm(reader: Reader): Query["body"] {
  const at = reader.offset;
  if (reader.sees("(")) return reader.bracketed(() => parseQuery(reader));
  if (reader.accept("values"))
    return { kind: "values", at, rows: reader.list(() => reader.bracketed(() => parseExpressions(reader))) };
  const select: Select = {
    kind: "select",
    distinct: false,
    distinctOn: [],
    items: [{ value: { kind: "star", at, parts: [], excluded: [] } }],
    from: reader.accept("from", "table") ? parseFroms(reader) : [],
    groupBy: [],
    windows: new Map(),
    sample: "",
  };
  if (select.from.length === 0 || reader.sees("select")) {
    reader.expect("select");
    if (reader.accept("distinct on")) select.distinctOn = reader.bracketed(() => parseExpressions(reader));
    else select.distinct = !reader.accept("all") && reader.accept("distinct");
    select.items = parseItems(reader);
  }
  if (reader.sees("into")) throw reader.refuse("SELECT INTO is not supported.", "Use CREATE TABLE … AS.");
  if (select.from.length === 0 && reader.accept("from")) select.from = parseFroms(reader);
  if (reader.accept("where")) select.where = parseExpression(reader);
  if (reader.accept("group by"))
    select.groupBy = reader.accept("all") ? "all" : reader.list(() => parseGrouping(reader));
  if (reader.accept("having")) select.having = parseExpression(reader);
  if (reader.accept("window"))
    select.windows = new Map(reader.list(() => [reader.label(), reader.after("as", parseWindow)] as const));
  if (reader.accept("qualify")) select.qualify = parseExpression(reader);
  if (reader.sees("using sample")) select.sample = reader.written(() => reader.fragment("a sample", ...followers));
  return select;
}

export function parseItems(reader: Reader): Item[] {
  return reader.list(() => {
    const value = parseExpression(reader);
    return { value, alias: reader.accept("as") || reader.seesName() ? reader.label() : undefined };
  });
}

function parseGrouping(reader: Reader): Grouping {
  if (reader.accept("( )")) return { kind: "grouping", word: "", members: [] };
  const word = ["rollup", "cube", "grouping sets"].find((each) => reader.sees(`${each} (`) && reader.accept(each));
  if (word)
    return { kind: "grouping", word, members: reader.bracketed(() => reader.list(() => parseGrouping(reader))) };
  const key = parseExpression(reader);
  return key.kind === "row" ? { kind: "grouping", word: "", members: key.items } : key;
}
