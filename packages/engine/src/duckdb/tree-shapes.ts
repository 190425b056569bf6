/**
 * Every node of DuckDB's syntax tree that the guard understands, with every field. A field's entry says what it holds,
 * alone or in lists: another kind of node, or `data`, in which no table or function can hide.
 */

export type NodeKind = keyof typeof shapes;
export type Shape = Record<string, string>;

const data = (names: string): Shape => Object.fromEntries(names.split(" ").map((name) => [name, "data"]));
const expressions = (names: string): Shape => Object.fromEntries(names.split(" ").map((name) => [name, "expression"]));

const query = { ...data("type"), modifiers: "modifier", cte_map: "ctes" };
const table = data("type alias sample query_location");
const expression = data("class type alias query_location");
const limit = { ...data("type"), ...expressions("limit offset") };

/** By kind, then by the node's `class` or `type`; `*` where a kind has one shape. */
export const shapes = {
  statement: { "*": { node: "query", ...data("named_param_map") } },
  query: {
    SELECT_NODE: {
      ...query,
      ...data("group_sets aggregate_handling sample"),
      ...expressions("select_list where_clause group_expressions having qualify"),
      from_table: "table",
    },
    SET_OPERATION_NODE: { ...query, ...data("setop_type setop_all"), left: "query", right: "query", children: "query" },
    RECURSIVE_CTE_NODE: {
      ...query,
      ...data("cte_name union_all aliases"),
      ...expressions("key_targets"),
      left: "query",
      right: "query",
    },
  },
  ctes: { "*": { map: "cte" } },
  cte: { "*": { ...data("key"), value: "cteBody" } },
  cteBody: { "*": { ...data("aliases materialized"), ...expressions("key_targets"), query: "statement" } },
  modifier: {
    DISTINCT_MODIFIER: { ...data("type"), ...expressions("distinct_on_targets") },
    ORDER_MODIFIER: { ...data("type"), orders: "order" },
    LIMIT_MODIFIER: limit,
    LIMIT_PERCENT_MODIFIER: limit,
  },
  order: { "*": { ...data("type null_order"), ...expressions("expression") } },
  table: {
    EMPTY: table,
    BASE_TABLE: { ...table, ...data("catalog_name schema_name table_name column_name_alias"), at_clause: "at" },
    SUBQUERY: { ...table, ...data("column_name_alias"), subquery: "statement" },
    JOIN: {
      ...table,
      ...data("join_type ref_type using_columns delim_flipped is_implicit"),
      ...expressions("condition duplicate_eliminated_columns"),
      left: "table",
      right: "table",
    },
    TABLE_FUNCTION: { ...table, ...data("column_name_alias with_ordinality"), function: "tableFunction" },
    EXPRESSION_LIST: { ...table, ...data("expected_names expected_types"), ...expressions("values") },
    PIVOT: {
      ...table,
      ...data("unpivot_names groups column_name_alias include_nulls"),
      ...expressions("aggregates"),
      source: "table",
      pivots: "pivot",
    },
    SHOW_REF: { ...table, ...data("catalog_name schema_name table_name show_type"), query: "query" },
  },
  at: { "*": { ...data("unit"), ...expressions("expr") } },
  pivot: { "*": { ...data("unpivot_names pivot_enum"), ...expressions("pivot_expressions"), entries: "pivotEntry" } },
  pivotEntry: { "*": { ...data("values alias"), ...expressions("star_expr") } },
  tableFunction: { FUNCTION: functionCall() },
  expression: {
    BETWEEN: { ...expression, ...expressions("input lower upper") },
    CASE: { ...expression, ...expressions("else_expr"), case_checks: "caseCheck" },
    // The parser takes only constants as a type's arguments.
    CAST: { ...expression, ...data("cast_type try_cast"), ...expressions("child") },
    COLLATE: { ...expression, ...data("collation"), ...expressions("child") },
    COLUMN_REF: { ...expression, ...data("column_names") },
    COMPARISON: { ...expression, ...expressions("left right") },
    CONJUNCTION: { ...expression, ...expressions("children") },
    CONSTANT: { ...expression, ...data("value") },
    DEFAULT: expression,
    FUNCTION: functionCall(),
    LAMBDA: { ...expression, ...data("syntax_type"), ...expressions("lhs expr") },
    OPERATOR: { ...expression, ...expressions("children") },
    PARAMETER: { ...expression, ...data("identifier") },
    POSITIONAL_REFERENCE: { ...expression, ...data("index") },
    STAR: {
      ...expression,
      ...data("relation_name exclude_list qualified_exclude_list rename_list columns"),
      ...expressions("expr"),
      replace_list: "replacement",
    },
    SUBQUERY: {
      ...expression,
      ...data("subquery_type comparison_type"),
      ...expressions("child"),
      subquery: "statement",
    },
    WINDOW: {
      ...expression,
      ...data("function_name schema catalog start end ignore_nulls exclude_clause distinct"),
      ...expressions("children partitions start_expr end_expr offset_expr default_expr filter_expr"),
      orders: "order",
      arg_orders: "order",
    },
  },
  caseCheck: { "*": expressions("when_expr then_expr") },
  replacement: { "*": { ...data("key"), ...expressions("value") } },
} satisfies Record<string, Record<string, Shape>>;

function functionCall(): Shape {
  return {
    ...expression,
    ...data("function_name schema catalog distinct is_operator export_state"),
    ...expressions("children filter"),
    order_bys: "modifier",
  };
}
