/** Reads from DuckDB's bound plan what a statement would really touch. It shares nothing with the guard's walk. */
import { infallibleFunctions } from "./functions.ts";
import type { TreeNode } from "./tree.ts";

export interface Touched {
  /** Tables, as catalog, schema and name. */
  written: string[][];
  scanned: string[][];
  /** Every other source of rows, by its function's name. */
  functions: string[];
  files: string[];
  /** Some expression in it could fail because of a row's value. */
  canFail: boolean;
  /** Like `canFail`, but ignores arithmetic that runs after every filter and join. */
  canFailEarly: boolean;
}

export function touchedBy(plans: TreeNode[]): Touched {
  const touched: Touched = {
    written: [],
    scanned: [],
    functions: [],
    files: [],
    canFail: false,
    canFailEarly: plans.some(failsBeforeTheEnd),
  };
  for (const pending: TreeNode[] = [...plans]; pending.length > 0; ) {
    const node = pending.pop() as TreeNode;
    for (const child of Object.values(node)) if (typeof child === "object" && child !== null) pending.push(child);
    touched.canFail ||= mayFail(node) && readsRows(node);
    const { table_info: target, function_data: source } = node;
    if (target) touched.written.push([target.catalog, target.schema, target.table]);
    if (node.type !== "LOGICAL_GET") continue;
    if (node.name === "ducklake_scan")
      touched.scanned.push([source.catalog_name, source.schema_name, source.table_name]);
    else if (node.name === "seq_scan") touched.scanned.push([source.catalog, source.schema, source.table]);
    else if (node.name === "read_parquet" && Array.isArray(source?.files)) touched.files.push(...source.files);
    else touched.functions.push(node.name);
  }
  return touched;
}

const integerWidths = ["TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "DOUBLE"];

function mayFail(node: TreeNode): boolean {
  if (node.expression_class !== "BOUND_CAST")
    return !!node.expression_class && !!node.name && !infallibleFunctions.has(node.name);
  const source = node.child.return_type ?? node.child.value?.type;
  const from = source?.id;
  const to = node.return_type.id;
  const widens = integerWidths.includes(from) && integerWidths.indexOf(from) <= integerWidths.indexOf(to);
  // Rounding to fewer decimals can carry into the whole digits.
  const before = digitsOf(source);
  const after = to === "DECIMAL" ? digitsOf(node.return_type) : undefined;
  const widensDecimal = !!before && !!after && before.whole <= after.whole && before.scale <= after.scale;
  return !(node.try_cast || widens || widensDecimal || to === "VARCHAR");
}

function digitsOf(type: TreeNode | undefined): { whole: number; scale: number } | undefined {
  const { width, scale = 0 } = type?.type_info ?? {};
  const whole =
    type?.id === "DECIMAL" ? width - scale : { TINYINT: 3, SMALLINT: 5, INTEGER: 10, BIGINT: 19 }[String(type?.id)];
  return whole === undefined ? undefined : { whole, scale };
}

/** Operators that the optimiser never moves below a filter or a join, as long as none is above them. */
const lastOperators = ["PROJECTION", "AGGREGATE_AND_GROUP_BY", "ORDER_BY", "LIMIT"].map((name) => `LOGICAL_${name}`);
const numberTypes = [...integerWidths, "FLOAT", "DECIMAL"];

function failsBeforeTheEnd({ children = [], ...operator }: TreeNode): boolean {
  if (operator.type === "LOGICAL_MATERIALIZED_CTE")
    return fails(children[0], failsEarly) || failsBeforeTheEnd(children[1]);
  if (!lastOperators.includes(operator.type)) return fails([operator, children], failsEarly);
  return fails(operator, (node) => mayFail(node) && !isArithmetic(node)) || children.some(failsBeforeTheEnd);
}

/** `(a, b) IN (SELECT …)` counts as fallible, because `failUndecidedRows` makes it raise an error on a NULL. */
function failsEarly(node: TreeNode): boolean {
  const compared = node.join_type === "MARK" ? (node.conditions ?? []) : [];
  return (
    mayFail(node) || compared.filter((each: TreeNode) => each.comparison !== "COMPARE_NOT_DISTINCT_FROM").length > 1
  );
}

function fails(node: TreeNode, isRisk: (node: TreeNode) => boolean): boolean {
  return (
    (isRisk(node) && !isSureConstant(node)) ||
    Object.values(node).some((part) => part instanceof Object && fails(part, isRisk))
  );
}

/** Whether a constant surely can't fail. One that can fails only when a row reaches it, which reveals that row. */
function isSureConstant({ expression_class: kind, children, child, return_type }: TreeNode): boolean {
  if (kind === "BOUND_FUNCTION") return !children?.length;
  if (child?.expression_class !== "BOUND_CONSTANT") return false;
  const { is_null: isNull, value } = child.value;
  if (return_type.id === "BOOLEAN" && (value === "t" || value === "f")) return true;
  const isDate = /^\d{4}-\d\d-\d\d$/.test(value) && !!new Date(value).toJSON()?.startsWith(value);
  return isNull || (isDate && ["DATE", "TIMESTAMP"].includes(return_type.id));
}

/** These run only on the rows that reach them. Other functions may run on a Parquet file's whole dictionary. */
function isArithmetic({ name, child, children, return_type }: TreeNode): boolean {
  if (name === "date_part") return !readsRows(children[0]) && children[1].return_type?.id === "DATE";
  // Postgres's dialect raises its own errors of arithmetic, and rounds a quotient by printing it.
  if (name === "error") return !readsRows(children[0]);
  if (name === "printf") return children[0].value?.value === "%.14e" && children[1]?.return_type?.id === "DOUBLE";
  if (name === "isinf" || name === "isnan" || ["printf", "error"].includes(child?.name)) return true;
  const onNumbers = child
    ? numberTypes.includes(child.return_type?.id)
    : ["+", "-", "*", "/", "//", "sum", "avg", "year"].includes(name);
  return onNumbers && numberTypes.includes(return_type?.id);
}

function readsRows(node: TreeNode): boolean {
  return (
    /_REF$/.test(node.expression_class) || Object.values(node).some((part) => part instanceof Object && readsRows(part))
  );
}
