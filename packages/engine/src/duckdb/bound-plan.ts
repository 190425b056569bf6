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
}

export function touchedBy(plans: TreeNode[]): Touched {
  const touched: Touched = { written: [], scanned: [], functions: [], files: [], canFail: false };
  for (const pending: TreeNode[] = [...plans]; pending.length > 0; ) {
    const node = pending.pop() as TreeNode;
    for (const child of Object.values(node)) if (typeof child === "object" && child !== null) pending.push(child);
    touched.canFail ||= mayFail(node) && readsRows(node);
    const { table_info: target, function_data: source } = node;
    if (target) touched.written.push([target.catalog, target.schema, target.table]);
    if (node.type !== "LOGICAL_GET") continue;
    if (node.name === "ducklake_scan")
      touched.scanned.push([source.catalog_name, source.schema_name, source.table_name]);
    else if (node.name === "read_parquet" && Array.isArray(source?.files)) touched.files.push(...source.files);
    else touched.functions.push(node.name);
  }
  return touched;
}

const integerWidths = ["TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "DOUBLE"];

function mayFail(node: TreeNode): boolean {
  if (node.expression_class !== "BOUND_CAST")
    return !!node.expression_class && !!node.name && !infallibleFunctions.has(node.name);
  const [from, to] = [node.child.return_type?.id, node.return_type.id];
  const widens = integerWidths.includes(from) && integerWidths.indexOf(from) <= integerWidths.indexOf(to);
  return !(node.try_cast || widens || to === "VARCHAR");
}

function readsRows(node: TreeNode): boolean {
  return (
    /_REF$/.test(node.expression_class) || Object.values(node).some((part) => part instanceof Object && readsRows(part))
  );
}
