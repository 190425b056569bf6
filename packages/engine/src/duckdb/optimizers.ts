/**
 * All of DuckDB's optimisers but two. Without `unused_columns`, DuckLake's UPDATE can't read its table, and without
 * `build_side_probe_side`, a MERGE can't have WHEN NOT MATCHED BY SOURCE.
 */
export const dispensableOptimizers = `
  column_lifetime common_aggregate common_subexpressions common_subplan compressed_materialization
  cte_filter_pusher cte_inlining deliminator duplicate_groups empty_result_pullup expression_rewriter filter_pullup
  filter_pushdown in_clause join_elimination join_filter_pushdown join_order late_materialization limit_pushdown
  materialized_cte regex_range reorder_filter row_group_pruner sampling_pushdown statistics_propagation sum_rewriter top_n
  top_n_window_elimination unnest_rewriter window_self_join
`
  .trim()
  .split(/\s+/);
