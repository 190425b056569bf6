/**
 * DuckDB parses a literal with a point as a DECIMAL. If it has more digits than a float holds, the cast to that float
 * rounds twice, and can miss the nearest value. A cast from text doesn't, so these edits quote such literals.
 */

import { type Edit, foldName, is, nesting, type Source, type Token, tokenize, type Write } from "@lakehouse/sql";
import { byteOffsets } from "../errors.ts";
import type { TreeNode } from "../tree.ts";
import type { Bound } from "./detours.ts";
import { decimalOf, typeOf } from "./plan-nodes.ts";

interface Column {
  name: string;
  type: string;
}

function isTooLong(digits: number, type: string | undefined): boolean {
  return (type === "DOUBLE" && digits > 15) || (type === "FLOAT" && digits > 7);
}

function isDecimal({ kind, value }: Token): boolean {
  return kind === "number" && /^[\d_]*\.[\d_]*$/.test(value) && /[1-9]/.test(value);
}

/** The edit, if one is needed, for a token that becomes a value of this type. */
function nearestFloat(token: Token, type: string | undefined): Edit[] {
  const number = token.value.replaceAll("_", "");
  if (!isDecimal(token) || !isTooLong(number.length - 1, type)) return [];
  return [{ start: token.start, end: token.end, text: ` '${number}'::${type} ` }];
}

/** For an INSERT of plain literals, which needs no plan: each has the type of its column. */
export function nearestFloatsInRows({ tokens }: Source, { target, query }: Write, columns: Column[]): Edit[] {
  const header = tokens.filter(({ start }) => start >= target.end && start < (query?.start ?? 0));
  const open = header.findIndex((token) => is(token, "("));
  const names = open < 0 ? undefined : header.slice(open).filter(({ kind }) => kind !== "symbol");
  const filled = names?.map(({ value }) => columns.find(({ name }) => foldName(name) === foldName(value))) ?? columns;

  const edits: Edit[] = [];
  let depth = 0;
  let position = 0;
  for (const token of tokens.filter(({ start }) => start >= (query?.start ?? 0))) {
    depth += nesting(token);
    if (depth === 0) position = 0;
    else if (depth === 1 && is(token, ",")) position++;
    else if (depth === 1) edits.push(...nearestFloat(token, filled[position]?.type));
  }
  return edits;
}

/** The casts of a plan that turn a long literal into a float. */
export function longLiteralCasts(nodes: TreeNode[]): TreeNode[] {
  return nodes.filter(
    (node) =>
      node.type === "OPERATOR_CAST" && isLiteral(node.child) && isTooLong(decimalOf(node.child).width, typeOf(node)),
  );
}

function isLiteral(node: TreeNode): boolean {
  return node.type === "VALUE_CONSTANT" && typeOf(node) === "DECIMAL";
}

/** Leaves out a literal that is also used as another type, as it can be through an alias. */
export function nearestFloats(source: Source, { sql, nodes }: Bound): Edit[] {
  const floatTypes = new Map(longLiteralCasts(nodes).map((cast) => [cast.child, typeOf(cast)]));
  const toOffset = byteOffsets(sql);
  const usesAt = Map.groupBy(nodes.filter(isLiteral), ({ query_location }) => toOffset(query_location));
  const tokens = tokenize(sql);
  // A negative literal's location is that of its sign.
  const uses = tokens.flatMap((token, at) =>
    isDecimal(token) ? [usesAt.get(token.start) ?? usesAt.get(tokens[at - 1]?.start ?? -1)] : [],
  );
  const types = uses.map((each) => new Set(each?.map((use) => floatTypes.get(use))));

  const literals = source.tokens.filter(isDecimal);
  if (literals.length !== types.length) return [];
  // A repeated aggregate or grouping key appears in the plan only once, so its copies take the same type.
  const twins = new Map(literals.flatMap(({ value }, nth) => (uses[nth] ? [[value, types[nth]] as const] : [])));
  return literals.flatMap((literal, nth) => {
    const [type, ...others] = (uses[nth] ? types[nth] : twins.get(literal.value)) ?? [];
    return others.length === 0 ? nearestFloat(literal, type) : [];
  });
}
