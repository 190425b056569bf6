/** Correlated subqueries that go wrong when the engine turns them into joins. */

import { Cursor, is, type Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import type { Wrap } from "./detours.ts";
import { nodesIn } from "./plan-nodes.ts";

const outerRows = "LOGICAL_DELIM_GET";
const afterHaving = "except fetch intersect limit offset order qualify union using window ;".split(" ");

/** Whether this is a HAVING without GROUP BY that never sees the outer rows for which its subquery finds nothing. */
export function dropsEmptyGroups({ type, children }: TreeNode): boolean {
  if (type !== "LOGICAL_FILTER" || children[0].join_type !== "INNER") return false;
  const [left, right] = children[0].children;
  return left.type === outerRows && right.type === "LOGICAL_AGGREGATE_AND_GROUP_BY";
}

/** Adds `count(*)` to each HAVING, because the engine keeps an empty group if it must count it. */
export function countInHaving(source: Source): Wrap[] {
  const { tokens } = source;
  return tokens.flatMap((token, at): Wrap | [] => {
    if (!is(token, "having") || is(tokens[at - 1], "as", ".") || is(tokens[at + 1], ...afterHaving)) return [];
    const condition = new Cursor(source, at + 1).fragment("a condition", ...afterHaving);
    return { ...condition, template: "(…) AND count(*) >= 0" };
  });
}

/** Whether a correlated CTE is read without a join on the outer row, so that each gets the rows of all the others. */
export function mixesOuterRows(cte: TreeNode): boolean {
  if (cte.type !== "LOGICAL_MATERIALIZED_CTE" || !isCorrelated(cte.children[0])) return false;
  return nodesIn([cte.children[1]]).some(({ type, children }) => {
    if (type !== "LOGICAL_CROSS_PRODUCT" || children[1].type !== outerRows) return false;
    const read = nodesIn([children[0]]);
    return read.some(({ cte_index }) => cte_index === cte.table_index) && !read.some((node) => node.type === outerRows);
  });
}

function isCorrelated({ type, children = [] }: TreeNode): boolean {
  return type === outerRows || (type === "LOGICAL_DELIM_JOIN" ? children.slice(0, 1) : children).some(isCorrelated);
}
