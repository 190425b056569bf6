import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { guardSparkQuery } from "./guard.ts";
import { sparkText } from "./quote.ts";
import { readSparkSource } from "./tokens.ts";

const tablesOf = (sql: string) => guardSparkQuery(sql).tables.map(({ parts }) => parts.join("."));

function refusal(sql: string, parameters?: Parameters<typeof guardSparkQuery>[1]): string {
  try {
    return `accepted as ${guardSparkQuery(sql, parameters).sql}`;
  } catch (error) {
    return (error as { reason: string }).reason;
  }
}

describe("it refuses", () => {
  test.each([
    "DROP TABLE t",
    "SET spark.sql.runSQLOnFiles = true",
    "CREATE TEMP VIEW v USING parquet OPTIONS (path '/x')",
    "EXPLAIN EXTENDED EXECUTE IMMEDIATE 'DROP TABLE t'",
    "BEGIN SELECT 1; END",
    "SELECT 1; SELECT 2",
    "FROM t INSERT INTO u SELECT *",
    "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
    "SELECT 1 UNION TABLE t",
    "SELECT * FROM t |> SELECT a",
    "SELECT * FROM t PIVOT (sum(a) FOR b IN (1))",
    "SELECT * FROM '/x'",
    "SELECT * FROM IDENTIFIER('t' || 'u')",
    "SELECT IDENTIFIER('reflect')('java.lang.System', 'exit')",
    "SELECT * FROM read_files('/x')",
    "SELECT * FROM explode(TABLE(t))",
    "SELECT * FROM t LATERAL VIEW java_method('a', 'b') v",
    "SELECT reflect('java.lang.System', 'getenv')",
    "SELECT `Try_Reflect`('java.lang.System', 'getenv')",
    "SELECT system.builtin.java_method('a', 'b')",
    "SELECT a FROM t ORDER BY transform(b, x -> input_file_name())",
    "SELECT _metadata.file_path FROM t",
    "SELECT t.`_METADATA` FROM t",
    "SELECT current_user",
    `SELECT from_json(a, '{"type": "udt", "class": "X"}') FROM t`,
    "SELECT from_json(a, 'a' || b) FROM t",
    String.raw`SELECT from_json(a, '\u007b') FROM t`,
    "SELECT from_json(a, ' ' '{') FROM t",
    "SELECT from_xml(a, 'a INT', map('rowValidationXSDPath', '/x')) FROM t",
    "SELECT to_json(a, map('compression', 'some.Class')) FROM t",
    "SELECT CAST(a AS VARIANT) FROM t",
    "SELECT 1 AS `$\u007benv:HOME}`",
  ])("%s", (sql) => expect(refusal(sql)).toBe("STATEMENT_NOT_ALLOWED"));

  test.each([
    "SELECT TRANSFORM(a) USING 'cat' FROM t",
    "SELECT MAP a USING 'cat' FROM t",
    "SELECT REDUCE(a) USING 'cat' AS b FROM t",
    "SELECT * FROM t WITH ('path' = '/x')",
    "SELECT * FROM s.f(1)",
    "SELECT a IN (FROM t)",
    "SELECT (TABLE t)",
    "SELECT $\u007benv:HOME}",
    "SELECT 'open",
    "SELECT 1 /* /* */",
    "SELECT 1x",
    String.raw`SELECT '\ud800'`,
    "SELECT '\0'",
    "SELECT a FROM",
    " ; ",
  ])("%s", (sql) => expect(refusal(sql)).toBe("SYNTAX_ERROR"));

  test.each([
    ["long", `SELECT ${"1 + ".repeat(70_000)}1`],
    ["in deep brackets", `SELECT ${"(".repeat(20_000)}`],
    ["in deep CASEs", `SELECT ${"CASE ".repeat(20_000)}`],
    ["of a deep type", `SELECT a::${"ARRAY<".repeat(20_000)}`],
  ])("a statement that is %s", (_, sql) => expect(refusal(sql)).toBe("STATEMENT_TOO_LARGE"));

  test("parameters that are missing, left over, or too large where they stand", () => {
    expect(refusal("SELECT ?, ?", [1])).toBe("INVALID_REQUEST");
    expect(refusal("SELECT :a", { a: 1, b: 2 })).toBe("INVALID_REQUEST");
    expect(refusal("SELECT ?", [{ a: 1 }])).toBe("INVALID_REQUEST");
    expect(refusal(`SELECT ${":a, ".repeat(50)}1`, { a: "x".repeat(100_000) })).toBe("STATEMENT_TOO_LARGE");
  });
});

test.each<[string, string[]]>([
  [
    "SELECT (SELECT 1 FROM a), EXISTS (SELECT 1 FROM b) FROM c WHERE x IN ((SELECT 1 FROM d) UNION SELECT 2)",
    ["a", "b", "c", "d"],
  ],
  [
    "SELECT 1 FROM (a JOIN (b) ON (SELECT 1 FROM c)), LATERAL (SELECT 1 FROM d) LIMIT (SELECT 1 FROM e)",
    ["a", "b", "c", "d", "e"],
  ],
  ["SELECT 1 FROM parquet.`/x`, global_temp.v, _table_1", ["parquet./x", "global_temp.v", "_table_1"]],
  [
    "WITH a AS (SELECT * FROM a), b AS (SELECT * FROM A, c), c AS (SELECT 1) SELECT * FROM b, c, s.b",
    ["a", "c", "s.b"],
  ],
  ["SELECT * FROM (WITH a AS (SELECT 1) SELECT * FROM a), a", ["a"]],
  ["WITH RECURSIVE a AS (SELECT 1 UNION ALL SELECT * FROM a) SELECT * FROM a", []],
  ["SELECT extract(year FROM a), trim(FROM b), c IS DISTINCT FROM d -- FROM e", []],
  ["SELECT 1 FROM t, T, t VERSION AS OF 3", ["t", "t"]],
])("%s reads %j", (sql, tables) => expect(tablesOf(sql)).toEqual(tables));

test("the new text has only quoted names, escaped strings and the guard's own keywords", () => {
  const sql =
    "select /*+ hint */ Transform(x, y -> y - -1) `a``b`, 'a\\'' \"b\", :p from s.t where a is distinct from b";
  expect(guardSparkQuery(sql, { p: "$'" }).sql).toBe(
    "SELECT `transform`(`x`, `y` -> `y` - - 1) AS `a``b`, 'a\\u0027b', '\\u0024\\u0027' " +
      "FROM `_table_1` AS `t` WHERE (NOT (`a`) <=> (`b`))",
  );
});

test.each<[string, string[] | undefined]>([
  ["SELECT count(*), A * 2 FROM t JOIN u USING (b) WHERE t.c", ["a", "b", "t", "c"]],
  ["SELECT datediff(day, b) FROM t", ["day", "b"]],
  ["SELECT hash(*) FROM t", undefined],
  ["SELECT t.* FROM t", undefined],
  ["SELECT a FROM t NATURAL JOIN u", undefined],
  ["SELECT a FROM t AS x(a, b)", undefined],
])("%s can use the columns %j", (sql, columns) => expect(guardSparkQuery(sql).columns).toEqual(columns));

test("any text is one string, with that value", async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."'\"\\{$}%_\0\n`u0"), fc.string({ unit: "binary", maxLength: 1 })),
  });
  const holds = (value: string) =>
    void expect(readSparkSource(sparkText(value)).tokens).toMatchObject([{ kind: "string", value }]);
  await fc.assert(fc.property(text, holds), { seed: 1, numRuns: 500 });
});

test("whatever is accepted has only the guard's own names after FROM and JOIN, and no string after USING", async () => {
  const words =
    "select from join , , ( ) ( ) t s.t `from` a 'x' * as using on lateral view with values table transform trim is distinct where union explode 1 - /";
  const parts = fc.array(fc.constantFrom(...words.split(" "), "from t", "(select a from t)"), { maxLength: 7 });
  const accepted = (await fc.sample(parts, { seed: 1, numRuns: 10_000 }))
    .map((each) => refusal(`select a ${each.join(" ")}`))
    .filter((outcome) => !["SYNTAX_ERROR", "STATEMENT_NOT_ALLOWED"].includes(outcome));
  expect(accepted.filter((sql) => sql.includes("FROM")).length).toBeGreaterThan(30);
  for (const sql of accepted) {
    expect(sql).toMatch(/^accepted/);
    expect(sql).not.toMatch(/(FROM|JOIN) (?!LATERAL|\(|`_table_\d+`|`explode`\()|USING '|TABLE|--|\/\*/);
  }
});
