import { expect, test } from "vitest";
import { faultIn, statementAt } from "./statements.ts";

test.each([
  ["SELECT 1;| SELECT 2", "SELECT 1"],
  ["SELECT 1; |SELECT ';' -- a; b\n + 2;", "SELECT ';' -- a; b\n + 2"],
  ["| -- first\nSELECT 1; SELECT 2", "SELECT 1"],
  ["SELECT (|SELECT 2|)", "SELECT 2"],
  ["; -- nothing|", undefined],
])("in %j the statement is %j", (marked, expected) => {
  const [start, last] = [marked.indexOf("|"), marked.lastIndexOf("|")];
  expect(statementAt(marked.replaceAll("|", ""), { start, end: Math.max(start, last - 1) })?.sql).toBe(expected);
});

test.each([
  [5, "shop.nope"],
  [99, "WHERE"],
  [undefined, "FROM shop.nope WHERE"],
])("a fault at %s marks %j", (offset, expected) => {
  const text = "SELECT 1; FROM shop.nope WHERE";
  const { start, end } = faultIn({ sql: text.slice(10), start: 10 }, offset);
  expect(text.slice(start, end)).toBe(expected);
});
