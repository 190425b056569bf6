import { expect, test } from "vitest";
import { skeletonOf } from "./skeleton.ts";

test.each([
  ["FROM t WHERE id = 123 AND name <> 'a@b.c'", "FROM t WHERE id = 999 AND name <> 'xxxxx'"],
  ["SELECT a = 1 FROM t WHERE (b >= 20) ORDER BY 1 LIMIT 5", "SELECT a = 1 FROM t WHERE (b >= 99) ORDER BY 1 LIMIT 5"],
])("blanks what %s compares with", (text, skeleton) => expect(skeletonOf(text).text).toBe(skeleton));

test.each([
  "SELECT a = 1 FROM t",
  "FROM t WHERE a = 1 UNION ALL BY NAME SELECT b = 2",
  "FROM (FROM t WHERE a = 1)",
  "FROM t WHERE a = 1 + 2 OR b = 1.5 OR c = 'it''s' OR d = 'from secret'",
  "FROM t WHERE f(n := 1) AND f(n => 2) AND (j ->> 'key') AND (s >> 1)",
])("leaves %s alone", (text) => expect(skeletonOf(text).text).toBe(text));

test("a parameter's value counts only where it could shape the result", () => {
  const differ = (text: string) =>
    skeletonOf(text, { 1: "a" }).parametersKey !== skeletonOf(text, { 1: "b" }).parametersKey;
  expect([differ("FROM t WHERE id = ?"), differ("SELECT s[?] FROM t"), differ("FROM t WHERE s[?] = 1")]).toEqual([
    false,
    true,
    true,
  ]);
});
