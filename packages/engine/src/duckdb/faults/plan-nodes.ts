/** Reads DuckDB's bound plan, as it is before the optimiser runs. */
import type { TreeNode } from "../tree.ts";

/** The roots, and every operator, expression and type below them. */
export function nodesIn(roots: TreeNode[]): TreeNode[] {
  const nodes = [...roots];
  for (const node of nodes) for (const part of Object.values(node)) if (part instanceof Object) nodes.push(part);
  return nodes;
}

export function readsColumn(expression: TreeNode): boolean {
  return nodesIn([expression]).some(({ type }) => type === "BOUND_REF");
}

/** The name of an expression's type, without its arguments. */
export function typeOf(expression: TreeNode | undefined): string | undefined {
  return wholeTypeOf(expression)?.id;
}

function wholeTypeOf(expression: TreeNode | undefined): TreeNode | undefined {
  return expression?.return_type ?? expression?.target_type ?? expression?.value?.type;
}

/** JSON is a VARCHAR under another name, with casts of its own. */
export function isJson(expression: TreeNode): boolean {
  return wholeTypeOf(expression)?.type_info?.alias === "JSON";
}

/** Stands for an element of a list, of which only the type is known. */
export function elementOf(list: TreeNode): TreeNode {
  return { return_type: wholeTypeOf(list)?.type_info?.child_type };
}

/** A struct's fields. Each has its name, if any, as `first`, and its whole type as `second`. */
export function fieldsOf(struct: TreeNode): TreeNode[] {
  return wholeTypeOf(struct)?.type_info?.child_types ?? [];
}

/** The names of the types that a scan's used columns are made of. */
export function typesScanned({ column_indexes: used = [], returned_types: types }: TreeNode): string[] {
  const columns: TreeNode[] = used.flatMap(({ index = 0 }: TreeNode) => types[index] ?? []);
  return nodesIn(columns).flatMap(({ id }) => id ?? []);
}

/** The width and scale of a decimal expression. */
export function decimalOf(expression: TreeNode): { width: number; scale: number } {
  const { width = 0, scale = 0 } = wholeTypeOf(expression)?.type_info ?? {};
  return { width, scale };
}

/** How often a type occurs in an expression's type, which may be a list or a struct. */
export function countType(expression: TreeNode, name: string): number {
  return nodesIn([wholeTypeOf(expression) ?? {}]).filter(({ id }) => id === name).length;
}

/** The NULL of `coalesce(x, NULL)`, which is how a site is marked. */
export function markOf({ type, children }: TreeNode): TreeNode | undefined {
  const last = type === "OPERATOR_COALESCE" && children.length === 2 ? uncast(children[1]) : undefined;
  return last?.value?.is_null ? last : undefined;
}

/** A key that is equal for two subplans that differ only in their marks, aliases and locations. */
export function spellingOf(node: TreeNode | undefined): string {
  const unmarked = (part: TreeNode): TreeNode => (markOf(part) ? unmarked(part.children[0]) : part);
  return JSON.stringify(node, (key, value) => {
    if (key === "query_location" || key === "alias") return undefined;
    return value instanceof Object ? unmarked(value) : value;
  });
}

export function uncast(expression: TreeNode): TreeNode {
  return expression.type === "OPERATOR_CAST" ? uncast(expression.child) : expression;
}

/** An expression without its casts and marks. */
export function unwrapped(expression: TreeNode): TreeNode {
  const inner = uncast(expression);
  return markOf(inner) ? unwrapped(inner.children[0]) : inner;
}

/** A plan has no location for a column. If the binder has cast the column, this gives it the location of that cast. */
export function placeCastColumns(sql: string, nodes: TreeNode[]): void {
  const bytes = Buffer.from(sql);
  for (const { type, child, query_location: at } of nodes) {
    if (type !== "OPERATOR_CAST" || child.type !== "BOUND_REF" || !(at < bytes.length)) continue;
    if (!/^(::|(try_)?cast(_to_type)?\b)/i.test(bytes.toString("latin1", at, at + 20))) child.query_location = at;
  }
}

/** An argument without the cast that the binder added, which is recognised by having the argument's own location. */
export function asWritten(argument: TreeNode): TreeNode {
  return argument.child && argument.query_location === argument.child.query_location ? argument.child : argument;
}

/** The value of a constant, as it was written. */
export function constantOf(expression: TreeNode | undefined): unknown {
  return expression && unwrapped(expression).value?.value;
}

/** The expressions for which NULL and false come to the same, because they only choose rows or branches. */
export function conditionsIn(nodes: TreeNode[]): Set<TreeNode> {
  const conditions = new Set<TreeNode>(
    nodes.flatMap((node) =>
      node.type === "LOGICAL_FILTER"
        ? (node.expressions ?? [])
        : (node.condition ?? node.predicate ?? node.when_expr ?? []),
    ),
  );
  for (const { type, children } of conditions)
    if (String(type).startsWith("CONJUNCTION_")) for (const child of children) conditions.add(child);
  return conditions;
}
