/** Finds in a syntax tree the conditions on a column of times that each row of a table must meet to count. */
import { foldName } from "@lakehouse/sql";
import { identityNames, volatileNames } from "./functions.ts";
import { plainTables } from "./named-columns.ts";
import type { TreeNode } from "./tree.ts";

export interface TimeCondition {
  /** The value is a least or a greatest one, and may itself be allowed. */
  side: "since" | "until";
  /** An expression that takes no column. */
  value: TreeNode;
  /** It is compared with the time's date. */
  byDay: boolean;
}

type Side = TimeCondition["side"];

const sides: Record<string, Side[]> = {
  COMPARE_EQUAL: ["since", "until"],
  COMPARE_GREATERTHAN: ["since"],
  COMPARE_GREATERTHANOREQUALTO: ["since"],
  COMPARE_LESSTHAN: ["until"],
  COMPARE_LESSTHANOREQUALTO: ["until"],
};
const clockNames = new Set(["ago", "current_date", "current_timestamp", "get_current_timestamp", "now", "today"]);

/** What the node casts to this type, if that is what it does. */
const castTo = (type: string, node: TreeNode): TreeNode | undefined =>
  node.cast_type?.id === type ? node.child : undefined;

function* nodesOf(node: TreeNode): Generator<TreeNode> {
  yield node;
  for (const part of Object.values(node)) if (part instanceof Object) yield* nodesOf(part);
}

/** None unless the table is named exactly once. */
export function timeConditions(statement: TreeNode, tableName: string, column: string): TimeCondition[] {
  const nodes = [...nodesOf(statement)];
  const [table, another] = nodes.filter((node) => node.type === "BASE_TABLE" && node.table_name === tableName);
  const select = nodes.find(
    (node) => node.type === "SELECT_NODE" && plainTables(node.from_table).some((it) => it === table),
  );
  const joins = table && !another && select && !select.sample ? joinConditions(select.from_table, table) : undefined;
  if (!table || !joins) return [];

  const names = [[column], [foldName(table.alias || tableName), column]].map((parts) => JSON.stringify(parts));
  const isColumn = (node: TreeNode): boolean =>
    node.class === "COLUMN_REF" && names.includes(JSON.stringify(node.column_names.map(foldName)));
  function compared(operand: TreeNode, side: Side, value: TreeNode): TimeCondition[] {
    const day = castTo("DATE", operand);
    // Postgres's dialect goes through a timestamp, which in UTC changes nothing.
    const time = day ? (castTo("TIMESTAMP", day) ?? day) : operand;
    return isColumn(time) && isKnownEarly(value, side) ? [{ side, value, byDay: !!day }] : [];
  }
  function within(node: TreeNode | null | undefined): TimeCondition[] {
    if (!node) return [];
    if (node.type === "CONJUNCTION_AND") return node.children.flatMap(within);
    if (node.class === "BETWEEN")
      return [...compared(node.input, "since", node.lower), ...compared(node.input, "until", node.upper)];
    return (node.class === "COMPARISON" ? (sides[node.type] ?? []) : []).flatMap((side) => [
      ...compared(node.left, side, node.right),
      ...compared(node.right, side === "since" ? "until" : "since", node.left),
    ]);
  }
  return [select?.where_clause, ...joins].flatMap(within);
}

/**
 * The ON conditions that a row of the table must meet. Undefined if it isn't in `from`, if leaving a row out could change
 * which others are taken, as with a sample or ASOF, or if the query around can't see its columns.
 */
function joinConditions(from: TreeNode, table: TreeNode): TreeNode[] | undefined {
  if (from.sample) return undefined;
  if (from === table) return [];
  if (from.type !== "JOIN" || !["REGULAR", "CROSS", "NATURAL"].includes(from.ref_type)) return undefined;
  if (!["INNER", "LEFT", "RIGHT", "FULL"].includes(from.join_type)) return joinConditions(from.left, table);
  const left = joinConditions(from.left, table);
  const inner = left ?? joinConditions(from.right, table);
  const narrows = ["INNER", left ? "RIGHT" : "LEFT"].includes(from.join_type);
  return inner && narrows ? [...inner, from.condition] : inner;
}

/** The statement reads the clock later than this does. That can only narrow a least time, but would widen a greatest. */
function isKnownEarly(value: TreeNode, side: Side): boolean {
  return nodesOf(value).every((node) => {
    const name = foldName(node.function_name ?? node.column_names?.join(".") ?? "");
    if (clockNames.has(name)) return side === "since";
    const takesRows = ["COLUMN_REF", "STAR", "POSITIONAL_REFERENCE", "SUBQUERY"].includes(node.class);
    return !takesRows && !volatileNames.has(name) && !identityNames.has(name);
  });
}
