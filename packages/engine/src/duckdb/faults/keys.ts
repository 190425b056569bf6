/** The values by which a part of a plan puts rows in order, or matches them with each other. */
import type { TreeNode } from "../tree.ts";
import { elementOf } from "./plan-nodes.ts";

const matchers =
  /^(mode|entropy|histogram|contains|(list|array)_(distinct|unique|contains|position|indexof|has\w*|intersect))$/;

/** What decides an order, or an extreme. ORDER BY ALL takes in every column, so only its first key counts. */
export function sortKeysOf({ name = "", children = [], orders = [], arg_orders = [] }: TreeNode): TreeNode[] {
  const isAll = orders.length === children[0]?.expressions?.length;
  const sorts: TreeNode[] = [...(isAll ? orders.slice(0, 1) : orders), ...arg_orders];
  const compared = /^(min|max|least|greatest|median|quantile_\w+)$/.test(name) ? children : [];
  const ranked = /^(arg_?(min|max)|(min|max)_by)/.test(name) ? children.slice(1, 2) : [];
  const listed = /^(list|array)_(\w+_)?(sort|grade_up)$/.test(name) ? children.slice(0, 1).map(elementOf) : [];
  return [...sorts.map(({ expression }) => expression), ...compared, ...ranked, ...listed];
}

/** The values of which equal ones count as one. */
export function groupKeysOf(node: TreeNode): TreeNode[] {
  const { type, name = "", groups = [], partitions = [], distinct_targets = [], children = [] } = node;
  const isCounted = node.aggregate_type === "DISTINCT" || node.distinct || matchers.test(name);
  const isSetOperation = type === "LOGICAL_EXCEPT" || type === "LOGICAL_INTERSECT";
  const columns = isSetOperation ? children.flatMap(({ expressions = [] }: TreeNode) => expressions) : [];
  return [...groups, ...partitions, ...distinct_targets, ...(isCounted ? children : []), ...columns];
}

export function keysOf(node: TreeNode): TreeNode[] {
  const { conditions = [] } = node;
  const joined = conditions.flatMap(({ left, right }: TreeNode) => [left, right]);
  return [...sortKeysOf(node), ...groupKeysOf(node), ...joined];
}
