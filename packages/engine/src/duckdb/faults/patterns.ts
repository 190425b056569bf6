/** ILIKE takes a NUL in its pattern for an escape. */
import { is, type Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import type { Wrap } from "./detours.ts";
import { constantOf } from "./plan-nodes.ts";
import { operandAfter } from "./shields.ts";
import { failIf } from "./templates.ts";

const withoutNul = failIf(
  "contains(__v, chr(0))",
  "The engine can give a wrong answer for ILIKE with chr(0) in its pattern. Write lower(x) LIKE lower(pattern).",
);

export function hasComputedPattern({ name, children }: TreeNode): boolean {
  return (name === "~~*" || name === "!~~*") && !!children && mayHoldNul(children[1]);
}

/** A pattern that is put together from literals holds none, and stays one that the optimiser can fold. */
function mayHoldNul(pattern: TreeNode): boolean {
  const isJoined = pattern.name === "||" || pattern.name === "concat";
  return isJoined ? pattern.children.some(mayHoldNul) : constantOf(pattern) === undefined;
}

export function failNulsInPatterns(source: Source): Wrap[] {
  return source.tokens.flatMap((token, at) =>
    is(token, "ilike") ? { ...operandAfter(source, at), template: withoutNul } : [],
  );
}
