/** The lineage of the operators that make one value of many rows. */
import type { TreeNode } from "../tree.ts";
import { evaluate, formulaOf, readBy } from "./expressions.ts";
import {
  attached,
  carriedBy,
  derived,
  digest,
  distinctUses,
  type Flow,
  replaced,
  sourcesOf,
  type Use,
  uncarried,
  usesOf,
  type Value,
} from "./flow.ts";

export function grouped(node: TreeNode, { values: row, uses: given }: Flow): Flow {
  const { groups, expressions, grouping_sets: sets, grouping_functions: functions } = node;
  const keys: Value[] = groups.map((group: TreeNode, index: number) => {
    const value = evaluate(group, row);
    // ROLLUP and its kin also give rows that span all of a key's values.
    return sets.every((set: number[]) => set.includes(index)) ? value : uncarried(value);
  });
  const how = digest(keys.map(({ formula }) => formula).sort(), sets.length > 1 && sets);
  const uses = distinctUses(given, usesOf(keys)).map((use) => ({ ...use, grouping: digest(use.grouping, how) }));
  const values = [
    ...keys,
    ...expressions.map((aggregate: TreeNode) => {
      const value = aggregateOf(aggregate, row);
      return { ...value, formula: digest(value.formula, how) };
    }),
    ...functions.map(() => derived("row", [], "grouping")),
  ];
  const flow = { values, uses, key: sets.length > 1 ? undefined : keys };
  // With no groups there is always one row.
  return keys.length > 0 ? flow : { ...replaced(flow, attached(flow)), uses: [] };
}

/** What only sorts or partitions the rows passes on no value. */
function aggregateOf(node: TreeNode, row: Value[]): Value {
  const { children, name, orders, order_bys, arg_orders, partitions, ...conditions } = node;
  const formula = formulaOf(node, row);
  const given = children.map((child: TreeNode) => evaluate(child, row));
  const parts = [
    derived(name === "count" ? "count" : "computed", given, formula),
    derived("computed", readBy(conditions, row), formula),
  ];
  return { ...derived("computed", readBy(node, row), formula), sources: sourcesOf(parts) };
}

export function windowed({ expressions }: TreeNode, flow: Flow): Flow {
  const windows = expressions.map((node: TreeNode): Value => {
    const keys: Value[] = node.partitions.map((key: TreeNode) => evaluate(key, flow.values));
    const apart = (use: Use): Use => ({ ...use, only: keys.flatMap((key) => carriedBy(key, use)).sort() });
    const value = aggregateOf(node, flow.values);
    return { ...value, uses: distinctUses([...value.uses, ...flow.uses].map(apart)) };
  });
  return { ...flow, values: [...flow.values, ...windows] };
}

/** Its input is already grouped, with a list for each aggregate and one of the values to pivot on. */
export function pivoted({ bound_pivot: { group_count: groups, types } }: TreeNode, flow: Flow): Flow {
  const lists = flow.values.slice(groups);
  const cells = types.slice(groups).map((_: unknown, index: number) => {
    const formula = digest(index, ...lists.map((list) => list.formula));
    return derived("computed", lists, formula);
  });
  return { values: [...flow.values.slice(0, groups), ...cells], uses: flow.uses };
}
