/**
 * A PIVOT with no list of values needs a query for them, which DuckDB would run past the guard. Here that query is the
 * caller's own read, and its answer is written into the statement. Pure.
 */
import { Cursor } from "./cursor.ts";
import { quoteText } from "./quote.ts";
import { readSource, type Source } from "./source.ts";
import { type Edit, edited, insertAt } from "./splice.ts";
import { queryWords } from "./statement.ts";
import { is, nesting, type Range } from "./tokens.ts";

export const maxPivotValues = 1000;

/** The statement fails with this rather than leave out a value that was written after its list was read. */
export const pivotValuesChanged = "The values to pivot on have changed meanwhile.";

const noValue = "__lakehouse_no_value";
const endings = ["using", "group", "order", "limit", "offset", "union", "except", "intersect", "returning"];

/** One expression of an ON clause. With `subquery`, that gives its values. */
interface Open {
  first: number;
  whole: Range;
  table: Range;
  expression: Range;
  subquery?: Range;
  item: Range;
}

export function hasOpenPivot(source: Source): boolean {
  return openPivots(source).length > 0;
}

/** Puts in the lists that have been read so far. Gives the query for each of them, and for the `next` if one is missing. */
export function withPivotValues(given: Source, lists: string[][]): { text: string; queries: string[]; next?: string } {
  const queries: string[] = [];
  for (let source = given; ; ) {
    // What ends first depends on no other.
    const [open] = openPivots(source).sort((a, b) => a.whole.end - b.whole.end);
    if (!open) return { text: source.text, queries };
    const query = valuesQuery(source, open);
    const values = lists[queries.length];
    if (!values) return { text: source.text, queries, next: query };
    queries.push(query);
    source = readSource(edited(source.text, listEdits(source, open, [...new Set(values)])));
  }
}

function openPivots(source: Source): Open[] {
  return source.tokens.flatMap((token, first) => {
    if (!is(token, "pivot", "pivot_wider") || is(source.tokens[first - 1], ".")) return [];
    const cursor = new Cursor(source, first + 1);
    if (!startsTable(cursor)) return [];
    const table = takeTable(cursor);
    if (!cursor.accept("on")) return [];
    const items = cursor.list(() => takeItem(cursor));
    if (!cursor.done && !cursor.sees(")", "returning")) cursor.fragment("a clause", "returning");
    return items.flatMap((item) => (item ? { ...item, first, table, whole: cursor.rangeFrom(first) } : []));
  });
}

/** The word may also be a column's name, or start the standard's form, which always has its list. */
function startsTable({ source, index }: Cursor): boolean {
  const cursor = new Cursor(source, index);
  if (!cursor.accept("(")) return ["word", "quoted"].includes(cursor.peek()?.kind ?? "") && !cursor.sees("from");
  if (!cursor.sees(")")) cursor.fragment("a table", "for");
  return !cursor.sees("for");
}

function takeTable(cursor: Cursor): Range {
  const first = cursor.index;
  for (let joins = 0; ; cursor.index++) {
    if (!cursor.sees("join", "on", ...endings)) cursor.fragment("a table", "join", "on", ...endings);
    const isBare = [-1, -2, -3].some((back) => is(cursor.peek(back), "cross", "natural", "positional"));
    if (cursor.sees("join")) joins += Number(!isBare);
    else if (joins === 0 || !cursor.sees("on", "using")) return cursor.rangeFrom(first);
    else joins--;
  }
}

function takeItem(cursor: Cursor): Pick<Open, "expression" | "subquery" | "item"> | undefined {
  const first = cursor.index;
  const expression = cursor.fragment("a column", ",", "in", ...endings);
  if (!cursor.accept("in")) return { expression, item: expression };
  const isQuery = cursor.sees("(") && is(cursor.peek(1), "with", ...queryWords);
  const subquery = cursor.fragment("a list", ",", ...endings);
  return isQuery ? { expression, subquery, item: cursor.rangeFrom(first) } : undefined;
}

const asText = (source: Source, { start, end }: Range): string => `CAST((${source.text.slice(start, end)}) AS VARCHAR)`;

function valuesQuery(source: Source, { first, table, expression, subquery }: Open): string {
  const textOf = ({ start, end }: Range): string => source.text.slice(start, end);
  const value = asText(source, expression);
  const query = subquery
    ? `SELECT CAST(#1 AS VARCHAR) FROM ${textOf(subquery)} WHERE #1 IS NOT NULL`
    : `SELECT DISTINCT ${value} FROM ${textOf(table)} WHERE ${value} IS NOT NULL ORDER BY 1`;
  return ctesAround(source, first).reduce((inner, ctes) => `${textOf(ctes)} FROM (${inner})`, query);
}

/** Each WITH clause whose CTEs are in sight at this token, as far as they are, from the innermost outwards. */
function ctesAround(source: Source, index: number): Range[] {
  const { tokens } = source;
  const found: Range[] = [];
  for (let at = index - 1, depth = 0; at >= 0; at--) {
    depth = Math.max(depth - nesting(tokens[at]), 0);
    const ctes = depth === 0 && is(tokens[at], "with") && takeCtes(new Cursor(source, at), index);
    if (ctes) found.push(ctes);
  }
  return found;
}

function takeCtes(cursor: Cursor, before: number): Range | undefined {
  const first = cursor.index++;
  if (cursor.sees("ordinality", "time zone")) return undefined;
  let complete: Range | undefined;
  do {
    cursor.fragment("a name", "as");
    cursor.expect("as");
    cursor.accept("materialized", "not materialized");
    cursor.bracketed(() => cursor.fragment("a query"));
    if (cursor.index > before) break;
    complete = cursor.rangeFrom(first);
  } while (cursor.accept(","));
  return complete;
}

function listEdits(source: Source, { whole, expression, subquery, item }: Open, values: string[]): Edit[] {
  const value = asText(source, expression);
  const list = `(${(values.length > 0 ? values : [noValue]).map(quoteText).join(", ")})`;
  const checked = `(CASE WHEN ${value} NOT IN ${list} THEN error(${quoteText(pivotValuesChanged)}) ELSE ${value} END)`;
  const listed = { ...item, text: ` ${subquery ? value : checked} IN ${list} ` };
  if (values.length > 0) return [listed];
  // A list can't be empty, so it has a value whose columns are left out again.
  const kept = `SELECT COLUMNS(lambda name: NOT contains(name, '${noValue}')) FROM (`;
  return [insertAt(whole.start, kept), listed, insertAt(whole.end, ")")];
}
