/** Rare forms that the engine gets wrong and that no detour reaches, each with another way to say it. */
import type { TreeNode } from "../tree.ts";
import { calleeOf, countsFloats } from "./functions.ts";
import { asWritten, constantOf, countType, decimalOf, typeOf } from "./plan-nodes.ts";

export interface Refusal {
  message: string;
  hint: string;
}

interface Rule {
  what: string;
  hint: string;
  matches(node: TreeNode): unknown;
}

const isCall = (node: TreeNode): boolean => !!node.name && !!node.children;
const rankings = /^WINDOW_(RANK|PERCENT_RANK|CUME_DIST|ROW_NUMBER|NTILE)$/;
const jsonMakers = ["to_json", "json_quote", "json_array", "json_object", "array_to_json", "row_to_json"];

const rules: Rule[] = [
  {
    what: "this cast of a FLOAT to a DECIMAL",
    hint: "Cast the FLOAT to DOUBLE first.",
    matches: (node) =>
      node.type === "OPERATOR_CAST" &&
      countType(node, "FLOAT") < countType(node.child, "FLOAT") &&
      countType(node, "DECIMAL") > countType(node.child, "DECIMAL"),
  },
  {
    what: "this way of counting equal floats",
    hint: "Call the function by its plain name, as in mode(x), on one column.",
    matches: (node) => isCall(node) && countsFloats(node),
  },
  {
    what: "this median of intervals",
    hint: "Write median(x) or list_median(x), on one column.",
    matches: (node) => isCall(node) && calleeOf(node).name === "median" && calleeOf(node).type === "INTERVAL",
  },
  {
    what: "a VARIANT inside new JSON",
    hint: "Cast the VARIANT to JSON first.",
    matches: ({ name, children }) =>
      jsonMakers.includes(name) && children?.some((each: TreeNode) => countType(asWritten(each), "VARIANT") > 0),
  },
  {
    what: "the negative of an unsigned integer",
    hint: "Cast it to a signed type first, as in -x::BIGINT.",
    matches: (node) =>
      (node.name === "-" || node.name === "subtract") &&
      node.children?.length === 1 &&
      /^U\w*INT/.test(typeOf(node) ?? ""),
  },
  {
    what: "rounding all of a DECIMAL's digits away",
    hint: "Cast it to a wider DECIMAL first.",
    matches: ({ name, children }) => {
      if (name !== "round" || typeOf(children?.[0]) !== "DECIMAL") return false;
      const { width, scale } = decimalOf(children[0]);
      return width > scale && constantOf(children[1]) === scale - width;
    },
  },
  {
    what: "IS NOT DISTINCT FROM in an ASOF join",
    hint: "Compare with =, and use coalesce to give the NULLs a value.",
    matches: ({ type, conditions }) =>
      type === "LOGICAL_ASOF_JOIN" &&
      conditions.some(({ comparison }: TreeNode) => comparison === "COMPARE_NOT_DISTINCT_FROM"),
  },
  {
    what: "first_value over a moving frame that has no order",
    hint: "Give the window an ORDER BY.",
    matches: ({ type, partitions, orders, arg_orders, start, end }) =>
      type === "WINDOW_FIRST_VALUE" &&
      !(partitions || orders || arg_orders) &&
      /EXPR|CURRENT_ROW_ROWS/.test(end === "CURRENT_ROW_ROWS" ? start : start + end),
  },
  {
    what: "a ranking or a DISTINCT aggregate with an ORDER BY both in its arguments and in its window",
    hint: "Keep one of the two. A list can be sorted afterwards, with list_sort.",
    matches: ({ type, distinct, orders, arg_orders }) => orders && arg_orders && (distinct || rankings.test(type)),
  },
];

export function refusalOf(nodes: TreeNode[]): Refusal | undefined {
  const rule = rules.find(({ matches }) => nodes.some(matches));
  return rule && { message: `The engine can give a wrong answer for ${rule.what}, so it is refused.`, hint: rule.hint };
}
