/** Finds constants that need a cure because of their value, although others of the same type don't. */
import { looksMixed } from "./intervals.ts";
import { isMisread } from "./time-text.ts";

const tinyNumber = /[\d._]e-\d/i;
const infinity = /^\s*[-+]?inf/i;
const nul = JSON.stringify("\0").slice(1, -1);
const narrowLimits = [7, 8, 15, 16, 31, 32].map((bits) => 2 ** bits);

/** Whether SQL or JSON holds such a constant. If so, the statement can't reuse a cached diagnosis. */
export function hasOddConstant(text: string): boolean {
  const isOdd = (part: string): boolean =>
    tinyNumber.test(part) || infinity.test(part) || looksMixed(part) || isMisread(part);
  return text.includes(nul) || text.split(/['"]/).some(isOdd) || roundsPastInteger(text);
}

function roundsPastInteger(text: string): boolean {
  const numbers = text.replaceAll("_", "").match(/\d*\.?\d+(e[-+]?\d+)?/gi) ?? [];
  return numbers.map(Number).some((number) => !Number.isInteger(number) && narrowLimits.includes(Math.round(number)));
}
