import { expect, test } from "vitest";
import { groupsOf } from "./files.ts";

const sizes = (count: number, bytes: number): number[] =>
  groupsOf(Array.from({ length: count }, (_, n) => ({ name: String(n), bytes }))).map(({ names }) => names.length);

test("a commit rewrites about a gibibyte, each file by itself unless there are many", () => {
  expect(sizes(0, 1)).toEqual([]);
  expect(sizes(3, 2 ** 40)).toEqual([1]);
  expect(sizes(20, 2 ** 27)).toEqual(Array(8).fill(1));
  expect(sizes(1000, 500)).toEqual([...Array(31).fill(32), 8]);
});
