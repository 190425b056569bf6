/** Medians and percentiles that lie between two values, where the engine's own arithmetic goes wrong. */
import { Cursor, sourceOf } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { decimalOf, elementOf, typeOf } from "./plan-nodes.ts";
import { type CallParts, type Detour, failIf, failPastDigits, type Template, withValue } from "./templates.ts";

/** The two middle values, which are the same one if their number is odd. */
const middles = "[0.5, 0.5000000001]";

/** A median as the `midpoint` of the two middle values. */
function byMiddles(ofList: boolean, midpoint: Template): Detour {
  return ofList
    ? { at: ["list_median"], name: "list_aggr", operand: `…, 'quantile_disc', ${middles}`, call: midpoint }
    : { at: ["median"], name: "quantile_disc", operand: `…, ${middles}`, call: midpoint };
}

export function intervalMedianDetour(ofList: boolean): Detour {
  const microseconds = "((epoch_us(__v[1])::HUGEINT + epoch_us(__v[2])) // 2)";
  const midpoint = `to_days((${microseconds} // 86400000000)::INTEGER) + to_microseconds((${microseconds} % 86400000000)::BIGINT)`;
  return byMiddles(ofList, withValue(`if(__v[1] = __v[2], __v[1], ${midpoint})`));
}

/** The engine interpolates DECIMALs as DOUBLEs, which hold this many digits. */
const exactDigits = 15;
const tooLong = `The result would keep only ${exactDigits} of these values' digits. Cast them to DOUBLE, or to fewer places.`;

export function decimalQuantileDetour(call: TreeNode, name: string, ofList: boolean): Detour | undefined {
  const [values] = call.children;
  const { width, scale } = decimalOf(ofList ? elementOf(values) : values);
  if (width <= exactDigits) return undefined;
  const limit = `1e${exactDigits - scale}`;
  const between = (low: string, high: string, share: string): string =>
    `(${low} + trunc((${high}::DECIMAL(38,${scale}) - ${low}) * ${share}, ${scale})::DECIMAL(38,${scale}))::DECIMAL(${width},${scale})`;
  const required = { isRequired: true, fallback: ofList ? undefined : failPastDigits(exactDigits, tooLong) };

  // Halving takes one more decimal place, for which the greatest scale has no room.
  if (name === "median" && scale < 38) {
    const isShort = `greatest(abs(__v[1]), abs(__v[2])) < ${limit}`;
    const midpoint = withValue(`if(${isShort}, list_median(__v), ${between("__v[1]", "__v[2]", "0.5")})`);
    return { ...byMiddles(ofList, midpoint), ...required };
  }
  const at = [name, "percentile_cont"];
  // With few decimal places long values are rare, and not worth a sort of all values. A window would sort for each row.
  const isSorted = scale > 4 && scale <= 30 && call.type === "BOUND_AGGREGATE" && typeOf(call) === "DECIMAL";
  if (!isSorted) return { at, operand: failIf(`abs(__v) >= ${limit}`, tooLong), ...required };

  function repeat({ operand, isDistinct, clauses, whole }: CallParts): Template {
    const list = `list(${isDistinct ? "DISTINCT " : ""}${operand}) ${clauses}`;
    const position = `(${fractionOf(whole)} * (len(__v) - 1))`;
    const nth = (round: string): string => `__v[${round}(${position})::BIGINT + 1]`;
    const exact = between(nth("floor"), nth("ceil"), `(${position} % 1)`);
    const sorted = `list_sort(list_filter(${list}, lambda __e: __e IS NOT NULL))`;
    return `([…, list_transform([${sorted}], lambda __v: ${exact})[1]][2])`;
  }
  return { at, repeat, ...required };
}

/** The ascending fraction of `quantile_cont(x, 0.5)`, or of `percentile_cont(0.5) WITHIN GROUP (ORDER BY x DESC)`. */
function fractionOf(call: string): string {
  const cursor = new Cursor(sourceOf(call));
  cursor.fragment("a name", "(");
  cursor.accept("(");
  const first = cursor.fragment("an argument", ",");
  const { start, end } = cursor.accept(",") ? cursor.fragment("a fraction", "order by") : first;
  // A negative fraction counts from the other end.
  const fraction = `(${call.slice(start, end)}) + if((${call.slice(start, end)}) < 0, 1, 0)`;
  if (cursor.accept(") within group ( order by", "order by")) cursor.fragment("a key", ",", "desc");
  return cursor.sees("desc") ? `(1 - (${fraction}))` : `(${fraction})`;
}
