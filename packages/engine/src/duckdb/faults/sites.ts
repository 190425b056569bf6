/** Finds, by its tokens, the places in a statement where a cure may have to wrap an expression. */

import {
  Cursor,
  foldName,
  is,
  nesting,
  parseWrite,
  type Range,
  type Source,
  type Token,
  writeVerbs,
} from "@lakehouse/sql";

export interface Site {
  /** What is cast, assigned or tested, or a call's first argument. */
  operand: Range;
  /** The whole call, with its FILTER and OVER, and its name. */
  call?: Range;
  name?: Range;
  /** Where the FILTER and OVER start, or would. */
  clausesAt?: number;
  isDistinct?: boolean;
  /** The same for sites that are spelt alike. */
  spelling: string;
}

const words = (text: string): string[] => text.split(" ");

const riskyTypes = words(
  "dec decimal int int1 int16 int2 int32 int4 integer numeric short signed smallint tinyint uint16 uint32 uint8 uinteger usmallint utinyint",
);

/** A bracket after one of these starts an expression, and is no call or subscript. */
const keywords = words(
  "all and between by case distinct else from having ilike in like limit not offset on or qualify select then when where zone",
);

/** Each of `kinds` is `cast` for casts to `riskyTypes`, `::<type>` for another cast, `is`, or a function's name. */
export function sitesIn(source: Source, kinds: string[]): Site[] {
  const functions = kinds.filter((kind) => kind !== "cast");
  const types = kinds.flatMap((kind) => (kind === "cast" ? riskyTypes : kind.startsWith("::") ? kind.slice(2) : []));
  return [
    ...(types.length > 0 ? castSites(source, types) : []),
    ...(kinds.includes("is") ? testSites(source) : []),
    ...callSites(source, functions),
  ];
}

/** The index of the bracket that matches the one at `index`. */
export function partnerOf(tokens: Token[], index: number): number {
  const step = nesting(tokens[index]);
  let at = index;
  for (let depth = step; depth !== 0 && tokens[at]; depth += nesting(tokens[at])) at += step;
  return at;
}

function operandBefore(tokens: Token[], operator: number): Range {
  return { start: tokens[operandStart(tokens, operator - 1)]?.start ?? 0, end: tokens[operator - 1]?.end ?? 0 };
}

function siteOf({ text }: Source, operand: Range, end = operand.end): Site {
  return { operand, spelling: text.slice(operand.start, end).toLowerCase() };
}

function isCastAt(tokens: Token[], index: number): boolean {
  return is(tokens[index], ":") && is(tokens[index + 1], ":");
}

/** The first token of what ends at `last` and binds as tightly as `::` does. */
function operandStart(tokens: Token[], last: number): number {
  const first = is(tokens[last], "end") ? caseStart(tokens, last) : partnerOf(tokens, last);
  const before = tokens[first - 1];
  const isName = before?.kind === "quoted" || (before?.kind === "word" && !is(before, ...keywords));
  if (is(before, ".", "over", "filter")) return operandStart(tokens, first - 2);
  if (is(tokens[first], "zone") && is(before, "time")) return operandStart(tokens, first - 3);
  if (is(before, "zone") && !is(tokens[first - 3], "at")) return operandStart(tokens, first - 1);
  if (isCastAt(tokens, first - 2) || is(before, "group")) return operandStart(tokens, first - 3);
  const continues =
    (is(tokens[first], "(", "[", "{") && isName) ||
    (is(tokens[first], "[") && nesting(before) < 0) ||
    (tokens[first]?.kind === "string" && isName) ||
    is(tokens[first], "precision");
  return continues ? operandStart(tokens, first - 1) : first;
}

export function caseStart(tokens: Token[], end: number): number {
  let at = end - 1;
  while (at > 0 && !is(tokens[at], "case")) at = (is(tokens[at], "end") ? caseStart(tokens, at) : at) - 1;
  return at;
}

/** What is cast to one of these types, or is assigned to a column. */
function castSites(source: Source, types: string[]): Site[] {
  const { tokens } = source;
  const casts = tokens.flatMap((token, at) => {
    if (isCastAt(tokens, at) && is(tokens[at + 2], ...types))
      return siteOf(source, operandBefore(tokens, at), tokens[at + 2]?.end);
    if (!is(token, "cast", "try_cast") || !is(tokens[at + 1], "(")) return [];
    const cursor = new Cursor(source, at + 2);
    const operand = cursor.fragment("a value", "as");
    return is(cursor.peek(1), ...types) ? siteOf(source, operand, cursor.peek(1)?.end) : [];
  });
  const assigned = assignedIn(source).map((value) => siteOf(source, value));
  return [...casts, ...assigned.filter(({ spelling }) => spelling !== "default")];
}

function assignedIn(source: Source): Range[] {
  const cursor = new Cursor(source);
  cursor.skipCtes();
  if (!cursor.sees(...writeVerbs)) return [];
  const { expressions, query } = parseWrite(new Cursor(source));
  if (!query) return expressions;
  cursor.index = source.tokens.findIndex(({ start }) => start === query.start);
  if (!cursor.accept("values")) return [];
  return cursor.list(() => cursor.row()).flat();
}

/** What stands before IS. */
function testSites(source: Source): Site[] {
  const { tokens } = source;
  return tokens.flatMap((token, at) =>
    is(token, "is") && !is(tokens[at - 1], "as", ".") ? siteOf(source, operandBefore(tokens, at)) : [],
  );
}

/** The calls of these functions. One that is chained, as in `x.mode()`, is left out. */
function callSites(source: Source, names: string[]): Site[] {
  const { tokens } = source;
  return tokens.flatMap((name, at) => {
    const first = is(tokens[at - 1], ".") && is(tokens[at - 2], "main", "pg_catalog") ? at - 2 : at;
    const isCall = name.kind !== "string" && names.includes(foldName(name.value)) && is(tokens[at + 1], "(");
    if (!isCall || is(tokens[first - 1], ".")) return [];
    const cursor = new Cursor(source, at + 2);
    const isDistinct = cursor.sees("distinct");
    if (is(tokens[partnerOf(tokens, at + 1) + 1], "within")) cursor.index = partnerOf(tokens, at + 1);
    cursor.accept("distinct", "all", ") within group ( order by");
    if (cursor.sees(")")) return [];
    const operand = cursor.fragment("an argument", ",", "order by", "asc", "desc", "nulls first", "nulls last");
    cursor.index = partnerOf(tokens, at + 1) + 1;
    if (cursor.accept("within group")) cursor.index = partnerOf(tokens, cursor.index) + 1;
    const clausesAt = cursor.rangeFrom(at).end;
    while (cursor.accept("over") || (cursor.sees("filter (") && cursor.accept("filter")))
      cursor.index = partnerOf(tokens, cursor.index) + 1;
    const call = cursor.rangeFrom(first);
    const spelling = `${name.value} ${siteOf(source, operand).spelling}`;
    return { operand, call, name, clausesAt, isDistinct, spelling };
  });
}
