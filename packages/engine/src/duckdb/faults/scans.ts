/** Where a filter that is handed to a scan would make it skip rows that match. */
import type { TreeNode } from "../tree.ts";
import { nodesIn, typeOf, typesScanned } from "./plan-nodes.ts";

/** Every optimiser that hands a filter to a scan. Without them, a statement skips no file. */
export const filterShortcuts = [
  "cte_filter_pusher",
  "filter_pushdown",
  "join_filter_pushdown",
  "statistics_propagation",
  "top_n",
];

/** All that could keep a statement from looking at each row as it is stored. Joins are still put in order. */
export const allShortcuts = [...filterShortcuts, "expression_rewriter", "regex_range", "row_group_pruner"];

const equalities = ["COMPARE_EQUAL", "COMPARE_IN", "COMPARE_NOT_DISTINCT_FROM"];
const floats = ["FLOAT", "DOUBLE"];

/**
 * Whether the statement could look a BLOB or a float up in a Parquet bloom filter. That hashes a BLOB's escaped text,
 * and the bits of one zero or NaN for all that equal it. The value may come from a join, so any equality counts.
 */
export function equatesUnhashable(nodes: TreeNode[], readsMounts: boolean): boolean {
  // These conditions never become filters, and `nullif(x, 0)` is a common one.
  const inCases = new Set(nodes.flatMap((node) => (node.when_expr ? nodesIn([node.when_expr]) : [])));
  const equated = nodes
    .filter((node) => equalities.includes(node.comparison ?? node.type) && !inCases.has(node))
    .map((node) => typeOf(node.left ?? node.children[0]) ?? "");
  const scanned = scansIn(nodes).flatMap(typesScanned);
  const isAmong = (types: string[], kind: string[]): boolean => kind.some((type) => types.includes(type));
  return [["BLOB"], floats].some((kind) => isAmong(equated, kind) && (readsMounts || isAmong(scanned, kind)));
}

/** Other writers leave NaNs out of a file's bounds, and only `read_parquet` can be told so. */
export function ordersFloats(nodes: TreeNode[]): boolean {
  const orderedIn = (node: TreeNode) => (["min", "max"].includes(node.name) ? node.children?.[0] : comparedIn(node));
  return nodes.some((node) => floats.includes(typeOf(orderedIn(node)) ?? ""));
}

/** A filter's constant is rounded to the type that a file was written with. So is the bound of an ORDER BY with a LIMIT. */
export function tablesComparedAsDecimals(nodes: TreeNode[]): string[] {
  if (!nodes.some((node) => typeOf(comparedIn(node)) === "DECIMAL")) return [];
  return scansIn(nodes)
    .filter((scan) => scan.name === "ducklake_scan" && typesScanned(scan).includes("DECIMAL"))
    .map((scan) => scan.function_data.table_name);
}

/** What to skip when a statement is run again after this error. Nothing, for an error that the statement deserves. */
export function skippedAfter(message: string): string[] {
  // DuckLake pastes a filter's constants into its query for files, which a NUL or a template token breaks. The guard
  // can't foresee a constant that is computed, or that comes from the other side of a join.
  if (/Failed to get (extended )?data file list from DuckLake/.test(message)) return filterShortcuts;
  // A large join's filter can't be applied to a file that has the column in a narrower type.
  return message.includes("Can't convert TableFilterType") ? ["join_filter_pushdown"] : [];
}

/** The first operand of a comparison, or the key of an order. */
function comparedIn(node: TreeNode): TreeNode | undefined {
  if (node.null_order) return node.expression;
  const compares = String(node.comparison ?? node.type).startsWith("COMPARE_");
  return compares ? (node.left ?? node.input ?? node.children[0]) : undefined;
}

function scansIn(nodes: TreeNode[]): TreeNode[] {
  return nodes.filter(({ type }) => type === "LOGICAL_GET");
}
