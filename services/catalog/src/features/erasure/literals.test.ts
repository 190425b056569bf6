import { expect, test } from "vitest";
import { isAbout, withoutLiterals } from "./literals.ts";

const recorded = (sql: string, tables: string[] = [], action = "lakehouse.statement.read") => ({ action, sql, tables });

test.each([
  ["INSERT INTO s.t VALUES (1.5e3, 'it''s', E'a\\'b', $x$ y $x$)", "INSERT INTO s.t VALUES (?, ?, ?, ?)"],
  ['FROM "S".t2 WHERE a = "ada@example.com" -- ada\nAND b = $1', 'FROM "S".t2 WHERE a = "?" /* ? */\nAND b = $1'],
  ["FROM s.t WHERE a = 'never closed", "FROM s.t WHERE a = ?"],
  ['-- Load "a.csv" into "s.t" (append)', '-- Load "a.csv" into "s.t" (append)'],
])("%j loses its literals, and a second pass changes nothing", (sql, redacted) => {
  expect(withoutLiterals(recorded(sql))).toBe(redacted);
  expect(withoutLiterals(recorded(redacted))).toBe(redacted);
});

test("a refusal is also about a table that only its text names", () => {
  expect(isAbout({ ...recorded("FROM wrong.s.t", ["wrong.s.t"]), refused: true }, ["s.t"])).toBe(true);
});

test("a statement is about a table that it lists or, if it lists none, that it names with the schema", () => {
  const about = (sql: string, tables?: string[]) => isAbout(recorded(sql, tables), ["s.t"]);
  expect([about("FROM v", ["s.v", "s.t"]), about('FROM lake."S" /* */ . T')]).toEqual([true, true]);
  expect([about("SELECT s.t FROM o.s", ["o.s"]), about("FROM t"), about("SELECT 's.t'")]).toEqual([
    false,
    false,
    false,
  ]);
});
