/** The values by which a part of a plan puts rows in order, or matches them with each other. */
import type { TreeNode } from "../tree.ts";
import { elementOf } from "./plan-nodes.ts";

/** What decides an order, or an extreme. ORDER BY ALL takes in every column, so only its first key counts. */
export function sortKeysOf({ name = "", children = [], orders = [], arg_orders = [] }: TreeNode): TreeNode[] {
  const isAll = orders.length === children[0]?.expressions?.length;
  const sorts: TreeNode[] = [...(isAll ? orders.slice(0, 1) : orders), ...arg_orders];
  const compared = /^(min|max|least|greatest|median|quantile_\w+)$/.test(name) ? children : [];
  const ranked = /^(arg_?(min|max)|(min|max)_by)/.test(name) ? children.slice(1, 2) : [];
  const listed = /^(list|array)_(\w+_)?(sort|grade_up)$/.test(name) ? children.slice(0, 1).map(elementOf) : [];
  return [...sorts.map(({ expression }) => expression), ...compared, ...ranked, ...listed];
}

export function keysOf(node: TreeNode): TreeNode[] {
  const { groups = [], partitions = [], distinct_targets = [], conditions = [], children = [] } = node;
  const counted = node.aggregate_type === "DISTINCT" || node.distinct || node.name === "mode" ? children : [];
  const joined = conditions.flatMap(({ left, right }: TreeNode) => [left, right]);
  return [...sortKeysOf(node), ...groups, ...partitions, ...distinct_targets, ...joined, ...counted];
}
