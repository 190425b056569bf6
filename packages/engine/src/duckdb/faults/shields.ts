/** Wraps a comparison in a call, so that it isn't pushed into a scan. Other filters still skip files. */

import { Cursor, is, nesting, type Range, type Source, type Token, tokenize } from "@lakehouse/sql";
import { byteOffsets } from "../errors.ts";
import type { TreeNode } from "../tree.ts";
import type { Wrap } from "./detours.ts";
import { caseStart, partnerOf } from "./sites.ts";

const symbols = [..."=<>!"];
const operators = [...symbols, "in", "is", "not", "distinct", "from"];

/** Tokens that delimit a comparison of numbers, intervals or BLOBs. An operand has them only in brackets or a CASE. */
const before = [..."=,", ..."and by case distinct else having not on or qualify select then when where".split(" ")];
const after =
  `, and anti as asc asof cross desc else end except from full group having inner intersect is join left limit
  natural nulls offset on or order positional qualify right semi then union using when where window`.split(/\s+/);

export interface Sides {
  left: Range;
  right: Range;
}

export function shieldsFor(source: Source, boundSql: string, comparisons: TreeNode[]): Wrap[] {
  const sides = sidesOf(source, boundSql, comparisons);
  return sides.map(({ left, right }) => ({ start: left.start, end: right.end, template: "coalesce(…, NULL)" }));
}

/**
 * `boundSql` is the text that the plan was made from, which has values for the source's parameters. A comparison that
 * the binder made up, as for BETWEEN, has no place in either, and is left out.
 */
export function sidesOf(source: Source, boundSql: string, comparisons: TreeNode[]): Sides[] {
  return placesOf(source, boundSql, comparisons, operators).flatMap((operator) => sidesAt(source, operator));
}

/** The indexes of the source's tokens, all with one of these spellings, at which the nodes were written. */
function placesOf(source: Source, boundSql: string, nodes: TreeNode[], spellings: string[]): number[] {
  const toOffset = byteOffsets(boundSql);
  const starts = new Set(nodes.map(({ query_location }) => toOffset(query_location)));
  const bound = tokenize(boundSql).filter((token) => is(token, ...spellings));
  const written = source.tokens.flatMap((token, index) => (is(token, ...spellings) ? index : []));
  return written.filter((_, nth) => starts.has(bound[nth]?.start ?? -1));
}

/** The first token of what stands between the nearest of the `stops` and an operator. */
function startBefore(tokens: Token[], operator: number, stops: string[]): number {
  const isStop = (at: number): boolean => is(tokens[at], ...stops) && !is(tokens[at - 1], ".");
  let first = operator;
  while (first > 0 && nesting(tokens[first - 1]) <= 0 && !isStop(first - 1))
    first = is(tokens[first - 1], "end") ? caseStart(tokens, first - 1) : partnerOf(tokens, first - 1);
  return first;
}

function sidesAt(source: Source, operator: number): Sides[] {
  const cursor = new Cursor(source, operator);
  const left = cursor.rangeFrom(startBefore(source.tokens, operator, before));
  while (cursor.accept(...operators));
  if (cursor.sees(...after)) return [];
  return [{ left, right: cursor.fragment("a value", ...after) }];
}

/** For each of these additions and subtractions, the whole run of terms that it is a part of. */
export function sumsAround(source: Source, boundSql: string, sums: TreeNode[]): Range[] {
  const ranges = placesOf(source, boundSql, sums, ["+", "-"]).map((operator) => {
    const cursor = new Cursor(source, operator);
    cursor.fragment("a term", ...after, ...operators, "between", "preceding", "following", "|");
    if (isBareAlias(source.tokens, cursor.index - 1)) cursor.index--;
    return cursor.rangeFrom(startBefore(source.tokens, operator, [...before, ...symbols, "between", "from", "|"]));
  });
  return [...new Map(ranges.map((range) => [range.start, range])).values()];
}

/** What follows an operator that binds as loosely as a comparison, such as ILIKE. */
export function operandAfter(source: Source, operator: number): Range {
  const cursor = new Cursor(source, operator + 1);
  cursor.fragment("a value", ...after, ...symbols, "escape");
  if (cursor.index > operator + 2 && isBareAlias(source.tokens, cursor.index - 1)) cursor.index--;
  return cursor.rangeFrom(operator + 1);
}

/** A name right after a term, unless it ends a CASE or is an interval's unit. */
function isBareAlias(tokens: Token[], at: number): boolean {
  const previous = tokens[at - 1];
  const name = tokens[at];
  const isUnit = is(tokens[partnerOf(tokens, at - 1) - 1], "interval");
  const isName = name?.kind === "quoted" || (name?.kind === "word" && !is(name, "end") && !isUnit);
  return isName && (previous?.kind !== "symbol" || nesting(previous) < 0);
}
