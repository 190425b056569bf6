/** Reads a query's predicate hints, in SQL or in JSON. What isn't understood is `unknown`, and prunes nothing. Pure. */
import type { Kind } from "@lakehouse/plans";

export type Predicate =
  | { op: "and" | "or"; children: Predicate[] }
  | { op: "not"; child: Predicate }
  | { op: "isNull"; column: string }
  /** True if the column's order against the constant (-1, 0 or 1) is in `orders`. Valid only for these `kinds`. */
  | { op: "compare"; column: string; orders: number[]; text: string; kinds: Kind[] }
  | { op: "unknown" };

const unknown: Predicate = { op: "unknown" };
const maxDepth = 50;
/** Every hint is tried on every file, and one recipient's must not hold up the others. */
const limits = { sqlHints: 200, jsonLength: 64 * 1024 };

const comparisons: [sql: string, json: string, orders: number[]][] = [
  ["=", "equal", [0]],
  ["<", "lessThan", [-1]],
  ["<=", "lessThanOrEqual", [-1, 0]],
  [">", "greaterThan", [1]],
  [">=", "greaterThanOrEqual", [0, 1]],
  ["<>", "<>", [-1, 1]],
  ["!=", "!=", [-1, 1]],
];

const mirrored = (orders: number[]): number[] => orders.map((order) => 0 - order);

/** The protocol casts a column to the hint's type. That preserves order only if the column is of that kind. */
const jsonKinds = new Map<unknown, Kind[]>([
  ["bool", ["boolean"]],
  ["int", ["exact"]],
  ["long", ["exact"]],
  ["string", ["string"]],
  ["date", ["date"]],
  ["float", ["float"]],
  ["double", ["double", "float"]],
  ["timestamp", ["timestamp"]],
]);

/** A row is wanted only if it meets all of them. */
export function readHints(sql: string[], json: string): Predicate[] {
  if (sql.length > limits.sqlHints || json.length > limits.jsonLength) return [unknown];
  return [...sql.map(sqlPredicate), ...(json ? [jsonPredicate(json)] : [])];
}

function jsonPredicate(text: string): Predicate {
  try {
    return fromJson(JSON.parse(text), 0);
  } catch {
    return unknown;
  }
}

type Node = { op?: unknown; children?: unknown; name?: unknown; value?: unknown; valueType?: unknown } | null;

function fromJson(node: Node, depth: number): Predicate {
  if (!Array.isArray(node?.children) || node.children.length === 0 || depth > maxDepth) return unknown;
  const { op } = node;
  const children: Node[] = node.children;
  const [first = null, second = null] = children;
  if (op === "and" || op === "or") return { op, children: children.map((child) => fromJson(child, depth + 1)) };
  if (op === "not" && children.length === 1) return { op, child: fromJson(first, depth + 1) };

  const [column, literal] = first?.op === "column" ? [first, second] : [second, first];
  if (column?.op !== "column" || typeof column.name !== "string") return unknown;
  if (op === "isNull" && children.length === 1) return { op, column: column.name };
  const orders = comparisons.find(([, name]) => name === op)?.[2];
  const kinds = jsonKinds.get(column.valueType);
  const isConstant = literal?.op === "literal" && literal.valueType === column.valueType;
  if (!orders || !kinds || !isConstant || typeof literal.value !== "string" || children.length > 2) return unknown;
  const directed = column === first ? orders : mirrored(orders);
  return { op: "compare", column: column.name, orders: directed, text: literal.value, kinds };
}

const name = "(?<name>[a-z_]\\w*|`[^`]+`)";
// Dialects differ on quotes and backslashes inside a string, so one that has any is left alone.
const constant = "(?<constant>true|false|-?\\d+(?:\\.\\d+)?|(?:(?:date|timestamp) *)?'[^'\\\\]*')";
const operator = " *(?<operator>[<>]=?|=|<>|!=) *";
const forms = [name + operator + constant, constant + operator + name, `${name} +is +(?<is>not +)?null`].map(
  (form) => new RegExp(`^${form}$`, "i"),
);

function sqlPredicate(sql: string): Predicate {
  const bare = sql.trim().replace(/^\((.*)\)$/s, "$1");
  const form = forms.findIndex((each) => each.test(bare));
  const { name = "", constant, operator, is } = forms[form]?.exec(bare)?.groups ?? {};
  const column = name.replaceAll("`", "");
  if (!column) return unknown;
  if (constant === undefined) return is ? { op: "not", child: { op: "isNull", column } } : { op: "isNull", column };
  const orders = comparisons.find(([symbol]) => symbol === operator)?.[2] ?? [];
  const [, type = "", quoted] = /^(\w*) *'(.*)'$/s.exec(constant) ?? [];
  const plain: Kind[] = /\d/.test(constant) ? ["exact", "float", "double"] : ["boolean"];
  const texts: Kind[] = type ? [type.toLowerCase() as Kind] : ["string", "date", "timestamp"];
  return {
    op: "compare",
    column,
    orders: form === 0 ? orders : mirrored(orders),
    text: quoted ?? constant,
    kinds: quoted === undefined ? plain : texts,
  };
}
