/** The optimisers that change a statement's answer. */

/** No statement runs with these. */
export const unsoundOptimizers = ["common_subplan", "top_n_window_elimination", "window_self_join"];
