/** Keeps one comparison from becoming a scan's filter, by putting it in a call. The statement's other filters still skip files. */
import { Cursor } from "@lakehouse/sql/cursor";
import type { Source } from "@lakehouse/sql/source";
import { is, nesting, type Range, type Token, tokenize } from "@lakehouse/sql/tokens";
import { byteOffsets } from "../errors.ts";
import type { TreeNode } from "../tree.ts";
import type { Wrap } from "./detours.ts";
import { caseStart, partnerOf } from "./sites.ts";

const symbols = [..."=<>!"];
const operators = [...symbols, "in", "is", "not", "distinct", "from"];

/** Neither side of a comparison of numbers, intervals or BLOBs has one of these, but in brackets or in a CASE. */
const before = [..."=,", ..."and by case distinct else having not on or qualify select then when where".split(" ")];
const after =
  `, and anti as asc asof cross desc else end except from full group having inner intersect is join left limit
  natural nulls offset on or order positional qualify right semi then union using when where window`.split(/\s+/);

export interface Sides {
  left: Range;
  right: Range;
}

export function shieldsFor(source: Source, boundSql: string, comparisons: TreeNode[]): Wrap[] {
  return sidesOf(source, boundSql, comparisons).map(({ left, right }) => ({
    start: left.start,
    end: right.end,
    template: "coalesce(…, NULL)",
  }));
}

/**
 * `boundSql` is the text that the plan was made from, which has values for the source's parameters. A comparison that
 * the binder made up, as for BETWEEN, has no place in either, and is left out.
 */
export function sidesOf(source: Source, boundSql: string, comparisons: TreeNode[]): Sides[] {
  const toOffset = byteOffsets(boundSql);
  const starts = new Set(comparisons.map(({ query_location }) => toOffset(query_location)));
  const isOperator = (token: Token): boolean => is(token, ...operators);
  const bound = tokenize(boundSql).filter(isOperator);
  const written = source.tokens.flatMap((token, index) => (isOperator(token) ? index : []));
  return written.flatMap((index, nth) => (starts.has(bound[nth]?.start ?? -1) ? sidesAt(source, index) : []));
}

function sidesAt(source: Source, operator: number): Sides[] {
  const { tokens } = source;
  let first = operator;
  while (
    first > 0 &&
    nesting(tokens[first - 1]) <= 0 &&
    !(is(tokens[first - 1], ...before) && !is(tokens[first - 2], "."))
  )
    first = is(tokens[first - 1], "end") ? caseStart(tokens, first - 1) : partnerOf(tokens, first - 1);
  const cursor = new Cursor(source, operator);
  const left = cursor.rangeFrom(first);
  while (cursor.accept(...operators));
  if (cursor.sees(...after)) return [];
  return [{ left, right: cursor.fragment("a value", ...after) }];
}
