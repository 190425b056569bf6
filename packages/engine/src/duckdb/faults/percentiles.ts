/** DuckDB stores a descending percentile as a negative fraction, so a fraction of zero loses its direction. */

import { Cursor, type Edit, is, type Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { wrapping } from "./detours.ts";

const names = ["percentile_cont", "percentile_disc", "quantile", "quantile_cont", "quantile_disc"];

/** For each percentile of a plan, whether all of its fractions are zero. */
export function zeroPercentiles(nodes: TreeNode[]): boolean[] {
  return nodes
    .filter(({ name, function_data }) => names.includes(name) && function_data?.quantiles)
    .map(({ function_data }) => function_data.quantiles.every(({ value = 0 }: TreeNode) => Number(value) === 0));
}

/**
 * Rewrites percentile 0 descending as percentile 1 ascending. Unless `allZero`, a computed fraction may or may not be
 * zero, so it is wrapped in `nullif(…, 0)`: the engine refuses a NULL fraction.
 */
export function reverseZeroPercentiles(source: Source, allZero: boolean): Edit[] {
  return source.tokens.flatMap((name, at) => {
    const cursor = new Cursor(source, at + 1);
    if (!is(name, ...names) || !cursor.accept("(") || cursor.sees(")")) return [];
    if (name.value.startsWith("quantile")) cursor.fragment("a value", ",");
    const inList = cursor.accept(", [", "[");
    cursor.accept(",");
    const fraction = cursor.fragment("a fraction", "order by");
    if (inList) cursor.accept("]");
    if (!cursor.accept(") within group ( order by", "order by")) return [];
    cursor.fragment("a key", ",", "desc");
    if (!cursor.accept("desc")) return [];
    const written = source.text.slice(fraction.start, fraction.end);
    if (inList && written.includes(",")) return [];
    if (!allZero && Number(written) !== 0) return wrapping([{ ...fraction, template: "nullif(…, 0)" }]);
    const direction = { ...cursor.rangeFrom(cursor.index - 1), text: "ASC" };
    return [...wrapping([{ ...fraction, template: "1 + (…)" }]), direction];
  });
}
