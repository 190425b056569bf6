import { expect, test } from "vitest";
import { fileRanges } from "./ranges.ts";

const file = (min: string | null, max: string | null, values = 1) => ({ min, max, values, bucket: null });
const spans = (...args: Parameters<typeof fileRanges>) => fileRanges(...args).map(({ start, end }) => [start, end]);

test.each([
  [
    "INTEGER",
    [file("20", "100"), file("0", "9")],
    [
      [0, 0.09],
      [0.2, 1],
    ],
  ],
  [
    "DATE",
    [file("2024-12-31", "2025-01-01"), file("2025-01-02", "2025-01-04")],
    [
      [0, 0.25],
      [0.5, 1],
    ],
  ],
  [
    "VARCHAR",
    [file("a", "b"), file("b", "zzz")],
    [
      [0, 0.5],
      [0.5, 1],
    ],
  ],
  [
    "DOUBLE",
    [file("-inf", "1"), file("1", "inf")],
    [
      [0, 0.5],
      [0.5, 1],
    ],
  ],
  [
    "INTEGER",
    [file("7", "7"), file(null, null), file(null, null, 0)],
    [
      [0, 1],
      [0, 1],
    ],
  ],
])("places the files of a column of %s", (type, files, expected) => {
  expect(spans(files, type)).toEqual(expected);
});

test("many files are sampled evenly", () => {
  const files = Array.from({ length: 1000 }, (_, n) => file(`${n}`, `${n + 1}`));
  expect(spans(files, "INTEGER")).toEqual(Array.from({ length: 200 }, (_, n) => [n / 200, (5 * n + 1) / 1000]));
});
