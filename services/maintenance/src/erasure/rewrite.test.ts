import { expect, test } from "vitest";
import { groupsOf } from "./rewrite.ts";

function sizes(count: number, bytes: number, rows = 1): number[] {
  const due = Array.from({ length: count }, (_, n) => ({ name: String(n), bytes, rows }));
  return groupsOf(due, 1000).map(({ names }) => names.length);
}

test("a commit is bounded in bytes and rows, and writes each file by itself unless there are many", () => {
  expect(sizes(3, 2 ** 40)).toEqual([1]);
  expect(sizes(20, 2 ** 27)).toEqual(Array(8).fill(1));
  expect(sizes(1000, 500)).toEqual([...Array(31).fill(32), 8]);
  expect(sizes(5, 500, 400)).toEqual([1, 1]);
  expect(sizes(5, 500, 1001)).toEqual([]);
});
