/** Intervals are compared part by part, which is wrong if the parts differ in sign, as in `1 day -1 hour`. */
import type { Source } from "@lakehouse/sql/source";
import type { TreeNode } from "../tree.ts";
import type { Bound, Wrap } from "./detours.ts";
import { typeOf, uncast } from "./plan-nodes.ts";
import { sidesOf } from "./shields.ts";
import { withValue } from "./templates.ts";

/** The same length in one part. An interval that is too long for that stays as it is. */
const inOnePart = withValue("coalesce(try(to_microseconds(epoch_us(__v::INTERVAL))), __v::INTERVAL)");

function mayMixSigns(expression: TreeNode): boolean {
  if (typeOf(expression) !== "INTERVAL") return false;
  const { name = "", children, value } = uncast(expression);
  // The binder puts this call around whatever is compared. It leaves the signs as they are.
  if (name === "normalized_interval") return mayMixSigns(children[0]);
  if (value) return /\s/.test(value.value) && /-/.test(value.value);
  const isElapsedTime = name === "-" && typeOf(children[0]) !== "INTERVAL";
  return !isElapsedTime && !name.startsWith("to_");
}

export function comparesMixedIntervals({ type, left, right }: TreeNode): boolean {
  return !!type && !!left && !!right && [left, right].some(mayMixSigns);
}

export function normaliseComparedIntervals(source: Source, { sql, nodes }: Bound): Wrap[] {
  const comparisons = nodes.filter(comparesMixedIntervals);
  return (["left", "right"] as const).flatMap((side) => {
    const mixed = comparisons.filter((comparison) => mayMixSigns(comparison[side]));
    return sidesOf(source, sql, mixed).map((sides) => ({ ...sides[side], template: inOnePart }));
  });
}
