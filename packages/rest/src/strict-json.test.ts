import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseStrictJson } from "./strict-json.ts";

const parse = (text: string) => parseStrictJson(text, "It");

test.each([
  "0.1",
  "-0",
  "1.50",
  "1e3",
  "1E+21",
  "0e999",
  "9007199254740992",
  "0.30000000000000004",
  "1.0000000000000000000",
])("takes %s", (number) => expect(parse(`[${number}]`)).toEqual([Number(number)]));

test.each([
  "9007199254740993",
  "-18014398509481990",
  "0.12345678901234567890123",
  "1e999",
  "1e-999",
  "123456789.123456789",
])("refuses %s", (number) => expect(() => parse(`{"a":${number}}`)).toThrow("would change"));

test("takes every double as JavaScript writes it with an exponent", async () => {
  const doubles = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => value !== 0);
  await fc.assert(
    fc.property(doubles, (value) => void expect(parse(value.toExponential())).toBe(value)),
    { seed: 1 },
  );
});

test("leaves digits in strings alone, and tells pairs of surrogates from halves", () => {
  expect(parse('["x 9007199254740993", "\\ud83d\\ude00", "\\\\ud800"]')).toEqual([
    "x 9007199254740993",
    "😀",
    "\\ud800",
  ]);
  expect(() => parse('["\\ud83d"]')).toThrow("surrogate");
  expect(() => parse('{"\\uDC00": 1}')).toThrow("surrogate");
});
