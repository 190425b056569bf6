/** How many files a look-up opens, from each file's least and greatest value. Pure. */

export interface Bounds {
  /** As DuckLake prints them. Null if unknown. */
  min: string | null;
  max: string | null;
  /** How many of its values are not NULL. */
  values: number;
  /** Files of different buckets of this column never hold the same value. */
  bucket: string | null;
}

type Point = bigint | number;

/** Estimates the files that a point look-up opens, assuming each file's values lie at the middle of its range. */
export function filesOpened(files: Bounds[], type: string): number {
  const held = files.filter(({ values }) => values > 0);
  const known = held.filter(({ min, max }) => min !== null && max !== null && type !== "BLOB");
  let sum = 0;
  let weight = 0;
  for (const group of Map.groupBy(known, ({ bucket }) => bucket).values()) {
    const pointOf = scaleFor(type, group);
    const ranges = group.map(({ min, max, values }) => ({ min: pointOf(min ?? ""), max: pointOf(max ?? ""), values }));
    const starts = ranges.map(({ min }) => min).sort(ascending);
    const ends = ranges.map(({ max }) => max).sort(ascending);
    for (const { min, max, values } of ranges) {
      const middle = middleOf(min, max);
      sum += values * (countWhile(starts, (start) => start <= middle) - countWhile(ends, (end) => end < middle));
      weight += values;
    }
  }
  return held.length - known.length + (weight && sum / weight);
}

export function scaleFor(type: string, files: Bounds[]): (text: string) => Point {
  if (/FLOAT|DOUBLE/.test(type)) return (text) => Number(text.replace("inf", "Infinity")) || 0;
  // A decimal's bounds all have the same scale, so they compare as integers once the point is removed.
  if (/INT|DECIMAL/.test(type)) return (text) => (/^-?[\d.]+$/.test(text) ? BigInt(text.replace(".", "")) : 0n);
  // Text sorts by its bytes, and times as they are printed.
  const bytes = files.reduce((most, { min, max }) => Math.max(most, Buffer.byteLength(`${min}${max}`)), 1);
  const hexOf = (text: string): string => Buffer.from(text).toString("hex");
  return (text) => BigInt(`0x${hexOf(text).padEnd(2 * bytes, "0")}`);
}

function middleOf(min: Point, max: Point): Point {
  return typeof min === "bigint" ? (min + BigInt(max)) / 2n : min / 2 + Number(max) / 2 || 0;
}

export const ascending = (a: Point, b: Point): number => Number(a > b) - Number(a < b);

function countWhile(sorted: Point[], holds: (point: Point) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle] as Point)) low = middle + 1;
    else high = middle;
  }
  return low;
}
