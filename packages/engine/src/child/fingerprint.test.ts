import { expect, test } from "vitest";
import { fingerprintLines } from "./fingerprint.ts";

const of = (rows: string[], ordered = false) =>
  fingerprintLines(Buffer.from(rows.map((row) => `${row}\n`).join("")), ordered);

test("it stays what earlier releases stored", () => {
  expect(of(['[1,"é"]', "[2,null]"], true)).toMatchInlineSnapshot(`"31917ec772e142a1-559078f38da11f35"`);
});

test("order counts only when asked, and repeats always do", () => {
  expect(of(["a", "b"])).toBe(of(["b", "a"]));
  expect(of(["a", "b"], true)).not.toBe(of(["b", "a"], true));
  expect(new Set([[], [""], ["a"], ["a", "a"], ["a", "a", "a"], ["aa"]].map((rows) => of(rows))).size).toBe(6);
});

test("results that differ a little, even with the same total, differ", () => {
  const results = Array.from({ length: 100_000 }, (_, n) => of([`["a",${n}]`, `["b",${99_999 - n}]`]));
  expect(new Set(results).size).toBe(results.length);
});
