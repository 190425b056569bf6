/** Walks DuckDB's syntax tree into an outline, refusing any node or field that `shapes` doesn't list. */
import { foldName, type Outline } from "@lakehouse/sql";
import { EngineError } from "../engine-error.ts";
import { allowedFunctions } from "./functions.ts";
import { namedColumns } from "./named-columns.ts";
import { type NodeKind, type Shape, shapes } from "./tree-shapes.ts";

// biome-ignore lint/suspicious/noExplicitAny: fields are checked against `shapes` before they are read.
export type TreeNode = Record<string, any>;

/** An outline whose offsets are still bytes, and whose unnamed items are still nodes. */
export type RawOutline = Omit<Outline, "unnamedItems"> & { unnamedItems: { offset: number; node: TreeNode }[] };

interface Scope {
  /** CTEs that an unqualified name means here. */
  ctes: ReadonlySet<string>;
  /** Recursive ones whose `recurring.name` is in reach. */
  recurring: ReadonlySet<string>;
  /** Inside a subquery expression, where column names don't reach the result. */
  inExpression: boolean;
  /** The select item without an alias that this is part of. */
  item?: { node: TreeNode; offset: number; namesTable?: boolean; hasStar?: boolean; printsOtherwise?: boolean };
}

function notUnderstood(what: string): EngineError {
  return new EngineError({ type: "Guard", message: `The guard doesn't understand ${what}.` });
}

function offsetOf(node: TreeNode): number | undefined {
  return Number.isSafeInteger(node.query_location) ? node.query_location : undefined;
}

function isQualified(type: TreeNode): boolean {
  return (
    !!(type.schema || type.catalog) || Object.values(type).some((part) => part instanceof Object && isQualified(part))
  );
}

/** An alias would change what `alias` gives, and how `unnest` names a struct's fields. */
function isComputed(item: TreeNode): boolean {
  const isPlain = ["CONSTANT", "PARAMETER", "POSITIONAL_REFERENCE"].includes(item.class);
  return !isPlain && !["alias", "unnest", "unlist"].includes(item.function_name);
}

function holdsFileName(data: unknown): boolean {
  if (typeof data === "string") return data.length === 8 && foldName(data) === "filename";
  return data instanceof Object && Object.values(data).some(holdsFileName);
}

function shapeOf(kind: NodeKind, node: TreeNode): Shape {
  const variants: Record<string, Shape | undefined> = shapes[kind];
  const variant = node.class ?? node.type;
  const shape = variants["*"] ?? (Object.hasOwn(variants, variant) ? variants[variant] : undefined);
  if (!shape) throw notUnderstood(`the ${kind} ${variant}`);
  for (const field in node) if (!Object.hasOwn(shape, field)) throw notUnderstood(`the field ${field} of a ${kind}`);
  return shape;
}

export function outlineTree(statement: TreeNode): RawOutline {
  const outline: RawOutline = {
    relations: [],
    hasListing: false,
    functions: [],
    tableFunctions: [],
    longColumns: [],
    unnamedItems: [],
    cteNames: [],
    startsWithCtes: statement.node?.cte_map?.map?.length > 0,
    hasSubquery: false,
    mentionsFileName: false,
  };
  const aliasedCalls = new Set<unknown>();

  const tables: TreeNode[] = [];

  function visit(kind: NodeKind, node: TreeNode | null, outer: Scope): void {
    if (node === null) return;
    if (Array.isArray(node)) {
      for (const each of node) visit(kind, each, outer);
      return;
    }
    const shape = shapeOf(kind, node);
    const scope = kind === "query" ? visitCtes(node.cte_map, outer) : outer;
    if (kind === "table") noteTable(node, scope);
    if (kind === "table" && node.alias) aliasedCalls.add(node.function);
    if (kind === "expression") noteExpression(node, scope);
    if (kind === "tableFunction") noteTableFunction(node);
    if (kind === "pivot" && node.pivot_enum) throw notUnderstood("a PIVOT without a list of values");
    for (const field in node) {
      const holds = shape[field] as NodeKind | "data";
      if (holds === "data") outline.mentionsFileName ||= holdsFileName(node[field]);
      if (holds === "data" || holds === "ctes") continue;
      if (field === "select_list") for (const item of node[field]) visitItem(item, scope, node !== statement.node);
      else visit(holds, node[field], scopeOf(node, field, scope));
    }
  }

  /** Each CTE sees those before it, but not itself or those after. */
  function visitCtes(map: TreeNode, outer: Scope): Scope {
    shapeOf("ctes", map);
    let scope = outer;
    for (const entry of map.map) {
      visit("cte", entry, scope);
      outline.cteNames.push(foldName(entry.key));
      scope = { ...scope, ctes: new Set(scope.ctes).add(foldName(entry.key)) };
    }
    return scope;
  }

  function visitItem(node: TreeNode, scope: Scope, isNested: boolean): void {
    const namedByText = !scope.inExpression && !node.alias && node.class !== "COLUMN_REF";
    const item: Scope["item"] = namedByText ? { node, offset: Number.POSITIVE_INFINITY } : undefined;
    visit("expression", node, { ...scope, item });
    // A cure may edit any computed item. Only the outermost names can be restored afterwards.
    const mayChange = item?.namesTable || (isNested && isComputed(node) && !item?.printsOtherwise);
    if (item && mayChange && Number.isFinite(item.offset) && !item.hasStar)
      outline.unnamedItems.push({ offset: item.offset, node });
  }

  function noteTable(node: TreeNode, scope: Scope): void {
    const from = [node.catalog_name, node.schema_name].filter(Boolean);
    if (node.type === "SHOW_REF" && !node.query) outline.hasListing = true;
    if (node.type !== "BASE_TABLE") return;
    const name = foldName(node.table_name);
    if (from.length === 0 && scope.ctes.has(name)) return;
    if (from.join(".") === "recurring" && scope.recurring.has(name)) return;
    const offset = offsetOf(node);
    if (offset === undefined) throw notUnderstood(`where the name ${node.table_name} stands`);
    tables.push(node);
    outline.relations.push({
      offset,
      parts: [...from, node.table_name],
      aliased: !!node.alias,
      hasAt: !!node.at_clause,
    });
  }

  function noteTableFunction(node: TreeNode): void {
    const name = [node.catalog, node.schema, node.function_name].filter(Boolean).join(".");
    outline.tableFunctions.push({ name: foldName(name), offset: offsetOf(node), aliased: aliasedCalls.has(node) });
  }

  function noteExpression(node: TreeNode, { item }: Scope): void {
    const offset = offsetOf(node);
    const isLongColumn = node.class === "COLUMN_REF" && node.column_names.length > 2;
    if (node.function_name !== undefined) {
      const qualifier = foldName(node.catalog || node.schema);
      outline.functions.push({ name: foldName(node.function_name), qualifier, offset });
    }
    if (node.cast_type?.type_info && isQualified(node.cast_type)) throw notUnderstood("a type in a schema");
    if (node.export_state) throw notUnderstood("EXPORT_STATE");
    if (node.class === "SUBQUERY") outline.hasSubquery = true;
    if (isLongColumn && offset !== undefined) outline.longColumns.push({ offset, parts: node.column_names });
    if (!item) return;
    // Take the smallest offset, because the parser copies a named window, which is written later, into the item.
    item.offset = Math.min(item.offset, offset ?? item.offset);
    const mayBeMacro = node.function_name !== undefined && !allowedFunctions.has(foldName(node.function_name));
    item.namesTable ||= node.class === "SUBQUERY" || isLongColumn || mayBeMacro;
    // A serialised tree spells some types and huge numbers otherwise than the column's name does.
    item.printsOtherwise ||= node.class === "CAST" || node.value?.type?.id === "DOUBLE";
    item.hasStar ||= node.class === "STAR";
  }

  visit("statement", statement, { ctes: new Set(), recurring: new Set(), inExpression: false });
  const named = tables.length > 0 ? namedColumns(statement) : undefined;
  const relations = outline.relations.map((each, index) => ({
    ...each,
    columns: named?.get(tables[index] as TreeNode),
  }));
  return { ...outline, relations };
}

function scopeOf(node: TreeNode, field: string, scope: Scope): Scope {
  if (node.class === "SUBQUERY" && field === "subquery") return { ...scope, inExpression: true, item: undefined };
  if (node.type !== "RECURSIVE_CTE_NODE" || field !== "right") return scope;
  const name = foldName(node.cte_name);
  const recurring = node.key_targets.length > 0 ? new Set(scope.recurring).add(name) : scope.recurring;
  return { ...scope, ctes: new Set(scope.ctes).add(name), recurring };
}
