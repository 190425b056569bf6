/** Intervals are compared part by part, which is wrong if the parts differ in sign, as in `1 day -1 hour`. */
import type { Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import type { Bound, Wrap } from "./detours.ts";
import { keysOf } from "./keys.ts";
import { readsColumn, typeOf, uncast } from "./plan-nodes.ts";
import { sidesOf, sumsAround } from "./shields.ts";
import { sitesIn } from "./sites.ts";
import { failIf, withValue } from "./templates.ts";

/** Converts an interval to microseconds alone. An interval that is too long for that stays as it is. */
const inOnePart = withValue("coalesce(try(to_microseconds(epoch_us(__v::INTERVAL))), __v::INTERVAL)");

/** The text of an interval that has several parts, with a minus before one of them. */
const mixedText = /\d\s*[A-Za-z]+[\s,]*-\s*\d|-\s*[\d.]+\s*[A-Za-z]+[\s,]*\+?\d/;

export const looksMixed = (text: string): boolean => mixedText.test(text);

function mayMixSigns(expression: TreeNode): boolean {
  if (typeOf(expression) !== "INTERVAL") return false;
  const { name = "", children, value } = uncast(expression);
  // The binder puts this call around whatever is compared. It leaves the signs as they are.
  if (name === "normalized_interval") return mayMixSigns(children[0]);
  if (value) return looksMixed(String(value.value));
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

const unordered =
  "An interval whose parts differ in sign, as in 1 day -1 hour, can't be sorted, grouped or matched. Compute with epoch(x).";

function differsInSign(interval: string): string {
  const parts = `12 * year(${interval}) + month(${interval}), day(${interval}), epoch_us(${interval} - date_trunc('day', ${interval}))`;
  return `least(${parts}) < 0 AND greatest(${parts}) > 0`;
}

/** Whether intervals are keys, or are compared in a way that has no two sides to normalise. */
export function matchesIntervals(node: TreeNode): boolean {
  const isBetween = node.left && !node.comparison && node.query_location > 2 ** 53;
  const keys = isBetween ? [node.left, node.right] : node.type === "COMPARE_IN" ? node.children : keysOf(node);
  return keys.some(mayMixSigns);
}

/** The plan doesn't say where a key comes from, so this checks every sum of intervals and every cast from text. */
export function failMixedSigns(source: Source, { sql, nodes }: Bound): Wrap[] {
  const isSum = ({ name, children }: TreeNode): boolean =>
    (name === "+" || name === "-") &&
    children?.length === 2 &&
    children.every((side: TreeNode) => typeOf(side) === "INTERVAL");
  const isCastText = (node: TreeNode): boolean =>
    typeOf(node) === "INTERVAL" && typeOf(node.child) === "VARCHAR" && readsColumn(node);
  const texts = nodes.some(isCastText) ? sitesIn(source, ["::interval"]).map(({ operand }) => operand) : [];
  const sums = sumsAround(source, sql, nodes.filter(isSum));
  return [
    ...sums.map((sum) => ({ ...sum, template: failIf(differsInSign("__v"), unordered) })),
    ...texts.map((text) => ({ ...text, template: failIf(differsInSign("TRY_CAST(__v AS INTERVAL)"), unordered) })),
  ];
}

export function ordersMixedConstant(node: TreeNode, nodes: TreeNode[]): boolean {
  const { value } = uncast(node);
  return typeOf(node) === "INTERVAL" && !!value && looksMixed(String(value.value)) && nodes.some(matchesIntervals);
}
