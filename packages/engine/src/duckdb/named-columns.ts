/** Finds in a syntax tree which columns of each table a query may use. It goes by names, so it may find too many, but never too few. */
import { foldName } from "@lakehouse/sql";
import type { TreeNode } from "./tree.ts";

interface Uses {
  /** Each dotted name once, by its parts. */
  names: Map<string, string[]>;
  /** Columns are taken by a bare star, by position or by a natural join. */
  takesAll: boolean;
}

const noUses = (): Uses => ({ names: new Map(), takesAll: false });

/** By a table's node. One that isn't there may have all of its columns used. */
export function namedColumns(statement: TreeNode): Map<TreeNode, string[]> {
  const found = new Map<TreeNode, string[]>();

  function visit(node: TreeNode, uses: Uses): void {
    if (node.type === "SELECT_NODE") visitSelect(node, uses);
    else if (node.class !== "CONSTANT") visitOther(node, uses);
  }

  function visitOther(node: TreeNode, uses: Uses): void {
    for (const name of namesIn(node)) {
      const parts = name.map(foldName);
      uses.names.set(parts.join("\0"), parts);
    }
    uses.takesAll ||= takesAll(node);
    for (const part of Object.values(node)) if (part instanceof Object) visit(part, uses);
  }

  /** A name in a subquery may be a column of any query around it, but a bare star can't. */
  function visitSelect({ cte_map, modifiers, ...clauses }: TreeNode, outer: Uses): void {
    const own = noUses();
    visit(cte_map, outer);
    visit([Object.values(clauses), modifiers.filter((each: TreeNode) => !isOrderByAll(each))], own);
    for (const table of own.takesAll ? [] : plainTables(clauses.from_table)) {
      const alias = foldName(table.alias || table.table_name);
      const names = [...own.names.values()];
      // The alias by itself is the whole row.
      if (names.some((parts) => parts.at(-1) === alias)) continue;
      const columns = names.flatMap((parts) => parts.filter((_, index) => index === 0 || parts[index - 1] === alias));
      found.set(table, [...new Set(columns)]);
    }
    for (const [key, parts] of own.names) outer.names.set(key, parts);
  }

  visit(statement, noUses());
  return found;
}

function namesIn(node: TreeNode): string[][] {
  if (node.class === "COLUMN_REF") return [node.column_names];
  if (node.class === "STAR") return node.relation_name ? [[node.relation_name]] : [];
  // As in `name.lower()`.
  if (node.function_name && (node.catalog || node.schema)) return [[node.catalog, node.schema].filter(Boolean)];
  return node.using_columns?.map((name: string) => [name]) ?? [];
}

function takesAll(node: TreeNode): boolean {
  if (node.class === "STAR") return !node.relation_name;
  return node.class === "POSITIONAL_REFERENCE" || node.ref_type === "NATURAL";
}

/** The parser writes it as a star, but it means the select list. */
function isOrderByAll({ orders }: TreeNode): boolean {
  const star = orders?.length === 1 ? orders[0].expression : {};
  return (
    star.class === "STAR" && star.columns && !star.expr && star.exclude_list.length + star.replace_list.length === 0
  );
}

/** The tables of a FROM clause whose columns keep their own names there. */
export function plainTables(from: TreeNode): TreeNode[] {
  if (from.type === "JOIN") return from.alias ? [] : [...plainTables(from.left), ...plainTables(from.right)];
  return from.type === "BASE_TABLE" && from.column_name_alias.length === 0 ? [from] : [];
}
