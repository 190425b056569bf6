/** A descending percentile is kept as a negative fraction, so at zero it forgets its direction. */
import { Cursor } from "@lakehouse/sql/cursor";
import type { Source } from "@lakehouse/sql/source";
import type { Edit } from "@lakehouse/sql/splice";
import { is } from "@lakehouse/sql/tokens";
import type { TreeNode } from "../tree.ts";

const names = ["percentile_cont", "percentile_disc", "quantile", "quantile_cont", "quantile_disc"];

export function isPercentile({ type, name }: TreeNode): boolean {
  return type === "BOUND_AGGREGATE" && names.includes(name);
}

/** The start of a descending order is the end of the ascending one. */
export function reverseZeroPercentiles(source: Source): Edit[] {
  return source.tokens.flatMap((name, at) => {
    const cursor = new Cursor(source, at + 1);
    if (!is(name, ...names) || !cursor.accept("(") || cursor.sees(")")) return [];
    if (name.value.startsWith("quantile")) cursor.fragment("a value", ",");
    cursor.accept(", [", ",", "[");
    const fraction = cursor.peek();
    if (fraction?.kind !== "number" || Number(fraction.value) !== 0) return [];
    cursor.index++;
    cursor.accept("]");
    if (!cursor.accept(") within group ( order by", "order by")) return [];
    cursor.fragment("a key", ",", "desc");
    if (!cursor.accept("desc")) return [];
    return [
      { start: fraction.start, end: fraction.end, text: "1" },
      { ...cursor.rangeFrom(cursor.index - 1), text: "ASC" },
    ];
  });
}
