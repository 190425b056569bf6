import { expect, test } from "vitest";
import { sqlIn } from "./prompt.ts";

test.each([
  [" SELECT 1;\n", false, "SELECT 1"],
  ["Here it is:\n```sql\nSELECT 1;\n```\nOr:\n```sql\nSELECT 2\n```", false, "SELECT 1"],
  ["SELECT 1;\n\nThis query", true, "SELECT 1"],
  ["```SELECT 1```", false, "SELECT 1"],
  ["<think>```sql\nSELECT 2\n```</think>SELECT 1", false, "SELECT 1"],
  ["```sql\nSELECT 1\n```\nThis query", true, "SELECT 1"],
  ["```sql\nSELECT * FROM t", true, undefined],
  ["SELECT * FROM t", true, undefined],
])("the SQL in %j, cut short: %s", (text, cutShort, sql) => {
  expect(sqlIn({ text, cutShort })).toBe(sql);
});
