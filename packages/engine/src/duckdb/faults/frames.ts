/** DuckDB ignores that a window frame's offset is NULL, and uses whatever number is in that slot of the vector. */
import { is, nesting, type Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import type { Wrap } from "./detours.ts";
import { constantOf } from "./plan-nodes.ts";
import { caseStart, partnerOf } from "./sites.ts";

const beforeOffset = ["rows", "groups", "range", "between", "and"];

export function mayHaveNullOffset({ start, start_expr, end, end_expr }: TreeNode): boolean {
  const isOpen = (bound: string, offset?: TreeNode): boolean =>
    !!offset && !bound.endsWith("RANGE") && constantOf(offset) === undefined;
  return isOpen(start, start_expr) || isOpen(end, end_expr);
}

export function failNullOffsets({ tokens }: Source): Wrap[] {
  return tokens.flatMap((token, at): Wrap | [] => {
    if (!is(token, "preceding", "following") || is(tokens[at - 1], "unbounded", "as", ".")) return [];
    let first = at;
    while (first > 0 && nesting(tokens[first - 1]) <= 0 && !is(tokens[first - 1], ...beforeOffset))
      first = is(tokens[first - 1], "end") ? caseStart(tokens, first - 1) : partnerOf(tokens, first - 1);
    const offset = tokens.slice(first, at);
    const isLiteral = offset.every(({ kind }) => kind === "number" || kind === "string");
    if (isLiteral || !is(tokens[first - 1], ...beforeOffset)) return [];
    return {
      start: offset[0]?.start ?? 0,
      end: token.start,
      template: "coalesce(…, error('The offset of a frame is NULL. Give it a value with coalesce.'))",
    };
  });
}
