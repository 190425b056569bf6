/** Finds in a syntax tree the columns that a WHERE compares with values. Scans can skip files by those columns. */
import { type Filter, foldName } from "@lakehouse/sql";
import type { TreeNode } from "./tree.ts";

const partsOf = (node: TreeNode): TreeNode[] => Object.values(node).filter((part) => part instanceof Object);

export function filtersIn(node: TreeNode): Filter[] {
  const own = node.where_clause ? compared(node.where_clause) : [];
  const sources = own.length > 0 ? sourcesOf(node.from_table) : [];
  const filters = own.map((reference): Filter => {
    const [column = "", qualifier] = reference.column_names.map(foldName).reverse();
    const meant = sources.filter(
      ({ alias, table_name }) => !qualifier || foldName(alias || table_name || "") === qualifier,
    );
    return { column, sources: meant.map(({ schema_name, table_name }) => [schema_name, table_name].filter(Boolean)) };
  });
  return [...filters, ...partsOf(node).flatMap(filtersIn)];
}

function sourcesOf(table: TreeNode): TreeNode[] {
  return table.type === "JOIN" ? [...sourcesOf(table.left), ...sourcesOf(table.right)] : [table];
}

function compared(condition: TreeNode): TreeNode[] {
  if (condition.class === "CONJUNCTION") return condition.children.flatMap(compared);
  const withColumns = operandsOf(condition).filter(namesColumn);
  return withColumns.length === 1 && withColumns[0]?.class === "COLUMN_REF" ? withColumns : [];
}

function operandsOf(node: TreeNode): TreeNode[] {
  if (node.class === "COMPARISON") return /NOTEQUAL|COMPARE_DISTINCT/.test(node.type) ? [] : [node.left, node.right];
  if (node.class === "BETWEEN") return [node.input, node.lower, node.upper];
  if (node.class === "SUBQUERY") return node.child ? [node.child] : [];
  return node.type === "COMPARE_IN" || ["~~", "^@", "starts_with"].includes(node.function_name) ? node.children : [];
}

function namesColumn(node: TreeNode): boolean {
  // The parser takes these words for columns.
  if (node.class === "COLUMN_REF") return !/^current_(date|timestamp|user)$/i.test(node.column_names[0]);
  return node.class !== "SUBQUERY" && partsOf(node).some(namesColumn);
}
