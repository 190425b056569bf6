import { type Random, seededRandom } from "@lakehouse/testing";

export interface Dice extends Random {
  /** True so many times in a hundred. */
  chance(percent: number): boolean;
  /** Calls one of these, and others for as long as they give nothing. One must give something. */
  first<T>(...ways: (() => T | undefined | false)[]): T;
  /** From one up to `most` results. */
  several<T>(most: number, make: () => T): T[];
  /** A name that it has not given before. */
  name(prefix: string): string;
}

export function diceFor(seed: string): Dice {
  const { below, pick } = seededRandom(seed);
  let names = 0;
  return {
    below,
    pick,
    chance: (percent) => below(100) < percent,
    first(...ways) {
      while (ways.length > 0) {
        const result = ways.splice(below(ways.length), 1)[0]?.();
        if (result) return result;
      }
      throw new Error("No way gave anything.");
    },
    several: (most, make) => Array.from({ length: 1 + below(most) }, make),
    name: (prefix) => `${prefix}${names++}`,
  };
}
