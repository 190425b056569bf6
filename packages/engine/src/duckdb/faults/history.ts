/** Detects plans in which a time-travel read could get the current table instead. */
import type { TreeNode } from "../tree.ts";

/**
 * Whether the optimiser could copy a part of the plan, to inline a CTE that is used twice. DuckLake makes the
 * copy of a scan from the table that has that name today.
 */
export function mayCopyScans(nodes: TreeNode[]): boolean {
  const uses = nodes.filter(({ type }) => type === "LOGICAL_CTE_REF").map((use) => use.cte_index);
  return new Set(uses).size < uses.length;
}
