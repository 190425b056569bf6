/** Works out, from a statement's bound plan, what must be done so that none of the engine's faults can touch it. */
import type { TreeNode } from "../tree.ts";
import { nodesIn } from "./plan-nodes.ts";
import { equatesUnhashable, filterShortcuts, tablesComparedAsDecimals } from "./scans.ts";

export interface Diagnosis {
  /** Optimisers that must not run. */
  skip: string[];
  /** Lake tables, by name, whose scans go wrong if a column has gained decimal places. */
  unlessRescaled: string[];
}

/** For a statement whose plan can't be read. */
export const worstCase: Diagnosis = { skip: filterShortcuts, unlessRescaled: [] };

/** `readsMounts` says that the plan has stand-ins for files, whose scans it therefore doesn't show. */
export function diagnose(plans: TreeNode[], readsMounts: boolean): Diagnosis {
  const nodes = nodesIn(plans);
  return {
    skip: equatesUnhashable(nodes, readsMounts) ? filterShortcuts : [],
    unlessRescaled: tablesComparedAsDecimals(nodes),
  };
}
