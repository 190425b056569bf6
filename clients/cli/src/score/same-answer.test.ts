import { expect, test } from "vitest";
import { sameAnswer } from "./same-answer.ts";

const right = '[["a", "1.50"], ["b", "2"]]';

test.each([
  ["other types, and more columns in another order", '[[1.501, true, "a"], [2, false, "b"]]', true, true],
  ["another order of rows, where none was asked for", '[["b", 2], ["a", 1.5]]', false, true],
  ["another order of rows, where one was", '[["b", 2], ["a", 1.5]]', true, false],
  ["the same values in other rows", '[["b", 1.5], ["a", 2]]', false, false],
  ["a missing column", '[["a"], ["b"]]', false, false],
  ["a repeated row", '[["a", 1.5], ["b", 2], ["b", 2]]', false, false],
  ["no rows", "[]", false, false],
])("%s", (_, drafted, ordered, same) => {
  expect(sameAnswer(JSON.parse(right), JSON.parse(drafted), ordered)).toBe(same);
});
