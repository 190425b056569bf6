/** Variances and standard deviations of numerics, from exact sums. */
import { readDecimal, roundDecimal } from "./numbers.ts";

const places = 60;
const one = 10n ** BigInt(places);
const unitsOf = (text: string): bigint => BigInt(roundDecimal(readDecimal(text), places).replace(".", ""));

/** The power and the value of a number's first digit in base 10,000, in which Postgres holds it. */
function leading(units: bigint): { weight: number; digit: bigint } {
  const power = Math.floor((String(units).length - 1) / 4);
  return { weight: power - places / 4, digit: units / 10_000n ** BigInt(power) };
}

/** Rounded down, by Newton's method. */
function root(square: bigint): bigint {
  let guess = 10n ** BigInt(Math.ceil(String(square).length / 2));
  while (guess * guess > square) guess = (guess + square / guess) / 2n;
  return guess;
}

/** `squares` add up to the sum of the values' squares. The answer has the places that Postgres gives the variance. */
export function spread(
  name: string,
  leastPlaces: string,
  count: string,
  sum: string,
  ...squares: string[]
): string | null {
  const n = BigInt(count);
  const divisor = n * (name.endsWith("samp") ? n - 1n : n);
  if (divisor === 0n) return null;
  const dividend = n * squares.reduce((total, each) => total + unitsOf(each), 0n) - unitsOf(sum) ** 2n / one;
  if (dividend <= 0n) return "0";
  const [above, below] = [leading(dividend), leading(divisor * one)];
  const kept = Math.max(
    16 - 4 * (above.weight - below.weight - (above.digit <= below.digit ? 1 : 0)),
    Number(leastPlaces),
  );
  const variance = roundDecimal(`${dividend / divisor}e-${places}`, kept);
  return name.startsWith("var") ? variance : roundDecimal(`${root(unitsOf(variance) * one)}e-${places}`, kept);
}
