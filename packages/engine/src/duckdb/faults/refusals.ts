/** Rare forms that the engine gets wrong and no detour can fix. Each is refused, with a hint on how to rewrite it. */
import type { TreeNode } from "../tree.ts";
import { floats, opensContainer, transformDetour } from "./casts.ts";
import { garblesInteger } from "./formats.ts";
import { calleeOf, countsFloats } from "./functions.ts";
import { comparedTexts } from "./implicit-casts.ts";
import { ordersMixedConstant } from "./intervals.ts";
import { groupKeysOf, sortKeysOf } from "./keys.ts";
import { asWritten, constantOf, countType, decimalOf, readsColumn, typeOf, uncast } from "./plan-nodes.ts";
import { mixesOuterRows } from "./subqueries.ts";
import { timeTextDetour } from "./time-text.ts";

export interface Refusal {
  message: string;
  hint: string;
}

interface Rule {
  what: string;
  hint: string;
  matches(node: TreeNode, nodes: TreeNode[]): unknown;
}

const isCall = (node: TreeNode): boolean => !!node.name && !!node.children;
const isInequality = ({ type, comparison = type, left }: TreeNode): boolean =>
  !!left && /LESS|GREATER/.test(comparison);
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
    // One part that fails makes all of it NULL, which a detour for each part would not.
    what: "TRY_CAST of a VARIANT to a nested type with dates, times or DECIMALs",
    hint: "Take the parts one by one, as in TRY_CAST(v.day AS DATE), or cast the VARIANT to JSON first.",
    matches: (node) => node.try_cast && typeOf(node.child) === "VARIANT" && opensContainer(node),
  },
  {
    what: "a strict transformation of JSON to dates, times or DECIMALs",
    hint: "Cast it, as in j::STRUCT(day DATE), or use from_json.",
    matches: (node) => /^(json_transform|from_json)_strict$/.test(node.name) && node.children && transformDetour(node),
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
    what: "decode with a way to treat bad bytes",
    hint: "Write try(decode(b)), which is NULL for bytes that aren't UTF-8.",
    matches: ({ name, children }) => name === "decode" && children?.length === 2,
  },
  {
    what: "a time zone that is an offset with minutes",
    hint: "Give the zone's name, such as Asia/Kolkata.",
    matches: ({ name, children }) =>
      /^(timezone|make_timestamptz)$/.test(name) &&
      children?.some((each: TreeNode) => /^utc[-+]\d\d?:?(?!00)\d\d/i.test(String(constantOf(each)))),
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
  {
    what: "a frame that starts this many rows ahead",
    hint: "Use a smaller offset.",
    matches: ({ start, start_expr }) => start === "EXPR_FOLLOWING_ROWS" && Number(constantOf(start_expr)) > 2 ** 62,
  },
  {
    what: "named arguments of lead or lag that are out of order",
    hint: "Give them by position, as in lead(x, 1, 0).",
    matches: (node) => (node.type === "WINDOW_LEAD" || node.type === "WINDOW_LAG") && hasMisplacedNames(node),
  },
  {
    what: "a CTE that reads an outer query's column, and is read in a deeper subquery's FROM",
    hint: "Put the CTE's query in the place where it is read.",
    matches: mixesOuterRows,
  },
  {
    what: "sorting by a VARIANT",
    hint: "Cast it to the type that it holds, as in v::BIGINT or v::VARCHAR.",
    matches: (node) => sortKeysOf(node).some((key) => typeOf(key) === "VARIANT"),
  },
  {
    what: "a join by a VARIANT",
    hint: "Cast both sides to the type that they hold, as in v::BIGINT or v::VARCHAR.",
    // The binder's own joins for a correlated subquery match bare columns, and rightly tell all values apart.
    matches: ({ comparison, type = comparison, left, right }) =>
      (type === "COMPARE_EQUAL" || (type === "COMPARE_NOT_DISTINCT_FROM" && left.type !== "BOUND_REF")) &&
      [left, right].every((side) => countType(side, "VARIANT") > 0 && readsColumn(side)),
  },
  {
    what: "grouping by a VARIANT, or looking for equal ones",
    hint: "Cast it to the type that it holds, as in v::BIGINT or v::VARCHAR, or to JSON.",
    matches: (node) => groupKeysOf(node).some((key) => countType(key, "VARIANT") > 0),
  },
  {
    what: "sorting, grouping or matching intervals beside one whose parts differ in sign",
    hint: "Give its parts one sign, as in 23 hours for 1 day -1 hour.",
    matches: ordersMixedConstant,
  },
  {
    what: "an integer in this format for floats",
    hint: "Cast it to DOUBLE.",
    matches: (node) => node.name === "printf" && node.children && garblesInteger(node),
  },
  {
    what: "the order of BIT values",
    hint: "Cast them to VARCHAR first.",
    matches: (node) =>
      [...sortKeysOf(node), isInequality(node) ? node.left : node.input].some((key) => typeOf(key) === "BIT"),
  },
  {
    what: "a list of the least or greatest by a float, with NULLs last",
    hint: "Write list(x ORDER BY y NULLS LAST)[:n].",
    matches: ({ name, children }) =>
      (name === "arg_min_nulls_last" || name === "arg_max_nulls_last") &&
      children?.length === 3 &&
      floats.includes(typeOf(children[1]) ?? ""),
  },
  {
    what: "USING or NATURAL between text and a date, a time or a DECIMAL",
    hint: "Write the condition out, as in ON a.day::DATE = b.day.",
    matches: ({ conditions = [] }) =>
      conditions.flatMap(comparedTexts).some(({ query_location }: TreeNode) => query_location > 2 ** 53),
  },
  {
    what: "this text as a date or a time",
    hint: "Write it as 2031-03-09 or 22:00:00, with nothing after it.",
    matches: (node) => node.type === "OPERATOR_CAST" && constantOf(node.child) && timeTextDetour(node),
  },
  {
    what: "a list of formats of which only some have %Z",
    hint: "Try each by itself, as in coalesce(try_strptime(x, a), strptime(x, b)).",
    matches: ({ name, children }) => {
      if ((name !== "strptime" && name !== "try_strptime") || !children?.[1]) return false;
      const formats: TreeNode[] = uncast(children[1]).children ?? [];
      const zones = formats.map((format) => /%z/i.exec(String(constantOf(format)))?.[0]);
      return uncast(children[1]).name === "list_value" && zones.includes("%Z") && zones.includes(undefined);
    },
  },
  {
    what: "a histogram with a repeated bound, or with bounds that may repeat",
    hint: "Give each bound once, or write list_distinct(bounds).",
    matches: ({ name, children }) => {
      if ((name !== "histogram" && name !== "histogram_exact") || !children?.[1]) return false;
      const list = uncast(children[1]);
      if (list.name !== "list_value") return !/^(equi_width_bins|range|generate_series|list_distinct)$/.test(list.name);
      const bounds: TreeNode[] = list.children ?? [];
      const constants = bounds.flatMap((bound) => uncast(bound).value ?? []).map((value) => JSON.stringify(value));
      return new Set(constants).size < constants.length;
    },
  },
];

/** An argument's name is its alias, and so is a column's. These are the signs that ordinary columns don't give. */
function hasMisplacedNames({ children, offset_expr, default_expr }: TreeNode): boolean {
  const [first, second, third] = [children[0], offset_expr, default_expr].map((each) => each && uncast(each).alias);
  return second === "default" || (["offset", "default"].includes(first) && [second, third].includes("col"));
}

const refusal = (what: string, hint: string): Refusal => ({
  message: `The engine can give a wrong answer for ${what}, so it is refused.`,
  hint,
});

export const unnamedExpression = refusal(
  "a cast without an alias, in a subquery whose columns' names are used",
  "Give it an alias, as in x::DATE AS day.",
);

/** For a statement in which a required detour found no place. */
export const unreachableCall = refusal(
  "this way of calling a function on wide DECIMALs, HUGEINTs or floats",
  "Call it by its plain name, as in sum(x) for x.sum() or sum(x * w) / sum(w) for weighted_avg.",
);

export function refusalOf(nodes: TreeNode[]): Refusal | undefined {
  const rule = rules.find(({ matches }) => nodes.some((node) => matches(node, nodes)));
  return rule && refusal(rule.what, rule.hint);
}
