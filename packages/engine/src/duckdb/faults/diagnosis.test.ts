import { DuckDBInstance } from "@duckdb/node-api";
import { edited } from "@lakehouse/sql";
import { afterAll, expect, test } from "vitest";
import { readTree } from "../json.ts";
import { diagnose } from "./diagnosis.ts";
import { nodesIn } from "./plan-nodes.ts";

const instance = await DuckDBInstance.create(":memory:", { threads: "1" });
const connection = await instance.connect();
await connection.run(`CREATE TABLE t AS SELECT 1 AS a, 2 AS b, DATE '2031-03-09' AS d, 7654321::FLOAT AS f,
  {f: f} AS s, 12345678901234567.89 AS p`);
afterAll(() => instance.closeSync());

async function rows(sql: string, values?: string[]) {
  return (await connection.runAndReadAll(sql, values)).getRowsJson();
}

function diagnosed(statement: string) {
  return diagnose(statement, {}, async (sql) => {
    const json = await rows("SELECT json_serialize_plan($1::VARCHAR, skip_null := true, skip_empty := true)", [sql]);
    const { error, plans } = readTree(String(json[0]?.[0]));
    return error ? undefined : { sql, nodes: nodesIn(plans) };
  });
}

test.each([
  "FROM t JOIN t u ON t.a = u.a OR (t.a IS NULL AND u.a IS NULL)",
  "FROM t LEFT JOIN t u ON t.b = u.b AND (t.a = u.a OR (t.a IS NULL AND u.a IS NULL))",
  "FROM t WHERE date_trunc('month', d) = DATE '2031-03-01'",
  "FROM t WHERE NOT EXISTS (FROM t u WHERE u.a = t.a)",
  "FROM t WHERE (a, b) IN (SELECT a, b FROM t)",
  "SELECT p::DECIMAL(30,1), '1.5'::DECIMAL(9,2), median(a), mode(d) FROM t GROUP BY ALL",
  "SELECT sum(a) OVER (PARTITION BY a, b), first_value(a) OVER (PARTITION BY a, b ORDER BY d) FROM t",
  "SELECT a, n FROM t, unnest([a, b]) WITH ORDINALITY AS u(x, n) WHERE a = 1",
  "SELECT {f: f, n: a}::STRUCT(f FLOAT, n DECIMAL(9,2)), {f: f, p: p}::STRUCT(f DOUBLE, p DECIMAL(30,2)) FROM t",
  "FROM unnest(['nan'::DOUBLE])",
  `SELECT from_json('[{"at":"2031-03-09T10:00:00Z"}]', '[{"at":"TIMESTAMPTZ"}]')`,
  "SELECT format('{}', a) FROM t WHERE d::VARCHAR > '20' || '31' AND regexp_matches(d::VARCHAR, '[0-9]{4}')",
  "SELECT sum(p), avg(a), sum(hash(a)), avg(a::HUGEINT), max(d::TIMESTAMP - TIMESTAMP '2031-01-01'), min(d + INTERVAL '-1 day') FROM t",
  "SELECT a::VARCHAR, sum(p + a) AS total FROM t WHERE a::BIGINT > 0 GROUP BY a ORDER BY total LIMIT 3",
  "FROM t WHERE d > '2031-03-09 +01' AND d < '2031-03-09 10:00:00 Asia/Tokyo'::TIMESTAMPTZ AND d <> NULL::VARCHAR::DATE",
  "SELECT strptime(d::VARCHAR, ['%Y %Z', '%Y %z']), strptime(d::VARCHAR, '%Y' || '%Z') FROM t",
  "SELECT 0.25 * f, 0.9999999999999999 * a, printf('%,.2f of %,d', f, a) FROM t",
  "FROM t WHERE d::TIMESTAMP - TIMESTAMP '2031-01-01' > INTERVAL 1 HOUR",
  "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY a DESC) FROM t HAVING sum(a) > 0",
  "SELECT lag(a, 1, 0) OVER (ORDER BY d), sum(a) OVER (ORDER BY d ROWS BETWEEN 0 PRECEDING AND 2 FOLLOWING) FROM t",
])("leaves alone %s", async (sql) => {
  expect(await diagnosed(sql)).toMatchObject({ skip: [], edits: [], refusal: undefined });
});

test.each(["a = b OR (a IS NULL AND b IS NULL)", "date_trunc('month', d) <> DATE '2031-03-09'"])(
  "keeps the rewriter, which a null-safe join needs, beside %s",
  async (expression) => {
    expect((await diagnosed(`SELECT ${expression} FROM t`)).skip).toEqual([]);
  },
);

test.each(["a IS DISTINCT FROM 1 OR a > 5", "c IS NOT TRUE OR a > 5"])(
  "still moves filters beside %s",
  async (condition) => {
    expect((await diagnosed(`FROM (SELECT a, a > 1 AS c FROM t) WHERE ${condition}`)).skip).toEqual([]);
  },
);

test.each([
  "t.s.f",
  "s['f']",
  "[f][1]",
  "(f + 0)",
  "main.abs(f)",
  "f.abs()",
  "f::REAL",
  "FLOAT '7654321'",
  "(SELECT f)",
  "max(f) FILTER (WHERE a = 1)",
  "max(f) OVER (ORDER BY a)",
  "max(f) OVER w",
  "mode() WITHIN GROUP (ORDER BY f)",
  "CASE WHEN a = 1 THEN CASE a WHEN 1 THEN f END END",
  "COLUMNS('^f$')",
])("finds where %s starts", async (operand) => {
  const sql = `SELECT 'é', ${operand}::DECIMAL(18,2) FROM t GROUP BY a, f, s WINDOW w AS ()`;
  expect(await rows(edited(sql, (await diagnosed(sql)).edits))).toEqual([["é", "7654321.00"]]);
});

test("tells sites apart by their types, although they are spelt alike", async () => {
  const sql = `SELECT x::DECIMAL(20,2) FROM (SELECT f AS x FROM t) UNION ALL SELECT x::DECIMAL(20,2) FROM (SELECT p AS x FROM t)`;
  expect(await rows(edited(sql, (await diagnosed(sql)).edits))).toEqual([["7654321.00"], ["12345678901234567.89"]]);
});

test.each([
  "SELECT COLUMNS('^[fp]$')::DECIMAL(20,2) FROM t",
  "SELECT to_json(r) FROM (SELECT f::DECIMAL(18,2) FROM t) r",
])("refuses rather than change the meaning of %s", async (sql) => {
  expect((await diagnosed(sql)).refusal?.hint).toBe("Cast the FLOAT to DOUBLE first.");
});

test.each([
  ["FROM t WHERE a = 1 AND f = 0 ORDER BY a", "FROM t WHERE a = 1 AND coalesce(f = 0, NULL) ORDER BY a"],
  ["FROM t WHERE 'é' < 'f' OR -1 * 2 = t.s.f", "FROM t WHERE 'é' < 'f' OR coalesce(-1 * 2 = t.s.f, NULL)"],
  ["FROM t WHERE (f IN (0, 1))", "FROM t WHERE (coalesce(f IN (0, 1), NULL))"],
  [
    "FROM t WHERE NOT f <> CASE WHEN true THEN 0 END",
    "FROM t WHERE coalesce(NOT f <> CASE WHEN true THEN 0 END, NULL)",
  ],
  ["DELETE FROM t WHERE f IS NOT DISTINCT FROM 0", "DELETE FROM t WHERE coalesce(f IS NOT DISTINCT FROM 0, NULL)"],
  ["FROM t JOIN t u USING (f)", "FROM t JOIN t u USING (f)"],
  ["FROM t, t u WHERE t.f = u.f", "FROM t, t u WHERE t.f = u.f"],
])("keeps the other filters' pushdown in %s", async (sql, shielded) => {
  const { skip, edits } = await diagnosed(sql);
  expect(skip).toEqual(["join_filter_pushdown"]);
  expect(edited(sql, edits).replaceAll(" ", "")).toBe(shielded.replaceAll(" ", ""));
});
