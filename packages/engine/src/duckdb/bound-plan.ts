/** Reads from DuckDB's bound plan what a statement would really touch. It shares nothing with the guard's walk. */
import type { TreeNode } from "./tree.ts";

export interface Touched {
  /** Tables, as catalog, schema and name. */
  written: string[][];
  scanned: string[][];
  /** Every other source of rows, by its function's name. */
  functions: string[];
  files: string[];
}

export function touchedBy(plans: TreeNode[]): Touched {
  const touched: Touched = { written: [], scanned: [], functions: [], files: [] };
  for (const pending: TreeNode[] = [...plans]; pending.length > 0; ) {
    const node = pending.pop() as TreeNode;
    for (const child of Object.values(node)) if (typeof child === "object" && child !== null) pending.push(child);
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
