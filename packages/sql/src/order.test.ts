import { expect, test } from "vitest";
import { ordersResult } from "./order.ts";
import { tokenize } from "./tokens.ts";

test.each([
  ["FROM t ORDER BY a LIMIT 1", true],
  ["((FROM t ORDER BY a)) LIMIT 1", true],
  ["WITH u AS (FROM t) (FROM u ORDER BY a)", true],
  ["(FROM t) UNION (FROM u) ORDER BY a", true],
  ["(FROM t ORDER BY a) UNION (FROM u ORDER BY a)", false],
  ["FROM (FROM t ORDER BY a)", false],
  ["WITH u AS (FROM t ORDER BY a) FROM u", false],
  ["SELECT list(a ORDER BY a), rank() OVER (ORDER BY a), 'order by' FROM t", false],
])("%s: %s", (sql, ordered) => {
  expect(ordersResult(tokenize(sql))).toBe(ordered);
});
