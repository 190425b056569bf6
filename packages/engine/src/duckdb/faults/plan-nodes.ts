/** Reads DuckDB's bound plan, as it is before the optimiser runs. */
import type { TreeNode } from "../tree.ts";

/** Every operator, expression and type below these, and they themselves. */
export function nodesIn(roots: TreeNode[]): TreeNode[] {
  const nodes = [...roots];
  for (const node of nodes) for (const part of Object.values(node)) if (part instanceof Object) nodes.push(part);
  return nodes;
}

/** The name of an expression's type, without its arguments. */
export function typeOf(expression: TreeNode | undefined): string | undefined {
  return (expression?.return_type ?? expression?.value?.type)?.id;
}

/** The names of the types that a scan's used columns are made of. */
export function typesScanned({ column_indexes: used = [], returned_types: types }: TreeNode): string[] {
  const columns: TreeNode[] = used.flatMap(({ index = 0 }: TreeNode) => types[index] ?? []);
  return nodesIn(columns).flatMap(({ id }) => id ?? []);
}
