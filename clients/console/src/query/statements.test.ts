import { expect, test } from "vitest";
import { countsRows, faultIn, statementAt, versionLabel } from "./statements.ts";

test.each([
  ["SELECT 1;| SELECT 2", "SELECT 1"],
  ["SELECT 1; |SELECT ';' -- a; b\n + 2;", "SELECT ';' -- a; b\n + 2"],
  ["| -- first\nSELECT 1; SELECT 2", "SELECT 1"],
  ["SELECT (|SELECT 2|)", "SELECT 2"],
  ["; -- nothing|", undefined],
  ["UPDATE t SET a = 1;\n-- lo|ok\n  SELECT 2", "SELECT 2"],
  ["UPDATE t SET a = 1;\n-- look\n|  SELECT 2", "SELECT 2"],
  ["UPDATE t SET a = 1;\n|\nSELECT 2", "SELECT 2"],
  ["UPDATE t SET a = 1; /* lo|ok */ SELECT 2", "SELECT 2"],
  ["UPDATE t SET a = 1;\n-- SELECT| 2", undefined],
  ["SELECT 1; -- one|\nSELECT 2", "SELECT 1"],
  ["SELECT 1;\n\n|", "SELECT 1"],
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

test.each([
  ["/* none */ UPDATE t SET a = 1", true],
  ["WITH gone AS (SELECT 1) DELETE FROM t", true],
  ["DROP TABLE updates", false],
])("%j counts rows: %s", (sql, expected) => {
  expect(countsRows(sql)).toBe(expected);
});

test.each([
  ["SELECT 'AT (VERSION => 1)'", "version 9"],
  ["FROM t AT (VERSION => 4)", "reads version 4"],
  ["FROM t AT (VERSION => 4) EXCEPT FROM t AT (VERSION => 4 - 1)", "reads version 4 and the past"],
  ["FROM t AT (TIMESTAMP => '2030-01-01')", "reads the past"],
])("the result of %j is labelled %j", (sql, expected) => {
  expect(versionLabel(sql, 9)).toBe(expected);
});
