/** Constants that can call for a cure by their value, where others of their type need none. */
import { looksMixed } from "./intervals.ts";
import { isMisread } from "./time-text.ts";

const tinyNumber = /[\d._]e-\d/i;
const infinity = /^\s*[-+]?inf/i;
const narrowLimits = [7, 8, 15, 16, 31, 32].map((bits) => 2 ** bits);

/** Whether SQL or JSON has one. Such a statement needs a diagnosis of its own. */
export function hasOddConstant(text: string): boolean {
  const isOdd = (part: string): boolean =>
    tinyNumber.test(part) || infinity.test(part) || looksMixed(part) || isMisread(part);
  return text.split(/['"]/).some(isOdd) || roundsPastInteger(text);
}

function roundsPastInteger(text: string): boolean {
  const numbers = text.replaceAll("_", "").match(/\d*\.?\d+(e[-+]?\d+)?/gi) ?? [];
  return numbers.map(Number).some((number) => !Number.isInteger(number) && narrowLimits.includes(Math.round(number)));
}
