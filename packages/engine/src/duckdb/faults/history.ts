/** Where a read of the past would be given today's table. */
import type { TreeNode } from "../tree.ts";

/**
 * Whether the optimiser could copy a part of the plan, to inline a CTE that is used twice. DuckLake makes the
 * copy of a scan from the table that has that name today.
 */
export function mayCopyScans(nodes: TreeNode[]): boolean {
  const uses = nodes.filter(({ type }) => type === "LOGICAL_CTE_REF").map((use) => use.cte_index);
  return new Set(uses).size < uses.length;
}
