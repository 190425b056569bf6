import { readSettings } from "@lakehouse/runtime";
import { afterAll, expect, test } from "vitest";
import { startEngine } from "../engine.ts";
import { engineSettings } from "../settings.ts";

const engine = await startEngine({ settings: readSettings(engineSettings, {}) });
afterAll(() => {
  engine.kill();
  return engine.ended;
});

const table = `WITH t AS NOT MATERIALIZED (
  SELECT NULL::INT AS n, NULL::DECIMAL(15,2) AS price, NULL::DECIMAL(38,37) AS fine, NULL::TEXT AS s, NULL::DATE AS day
)`;
const failsEarly = async (sql: string) => (await engine.ask("touched", { sql: `${table} ${sql}` })).canFailEarly;

test.each([
  "FROM t WHERE n = 999 AND s LIKE 'a%' AND day >= DATE '2020-01-01' AND price BETWEEN 0.05 AND 24",
  "SELECT s, sum(price * (1 - price)) AS total, avg(n) FROM t GROUP BY s ORDER BY total LIMIT 3",
  "SELECT y, sum(v) FROM (SELECT extract(year FROM day) AS y, price * 2 AS v FROM t) GROUP BY y",
  "SELECT count(*) FROM t a JOIN t b USING (n) WHERE EXISTS (FROM t c WHERE c.s = a.s)",
  "FROM t a WHERE n NOT IN (SELECT n FROM t c WHERE c.s = a.s AND c.day = a.day)",
  "SELECT CASE WHEN n = 0 THEN error('zero') ELSE 7 // n END, printf('%.14e', n::DOUBLE)::DOUBLE FROM t WHERE n > 1",
])("nothing can fail early in %s", async (sql) => expect(await failsEarly(sql)).toBe(false));

test.each([
  "FROM t WHERE s = 1",
  "FROM t WHERE n + 1 > 0",
  "FROM t WHERE (n, s) NOT IN (SELECT n, s FROM t)",
  "FROM t WHERE fine = 999",
  "FROM t WHERE regexp_replace('a', s, 'b') = 'x'",
  "FROM t a JOIN t b ON a.n * 2 = b.n",
  "FROM (SELECT n * 2 AS m FROM t) WHERE m > 0",
  "SELECT n * 2 AS m FROM t WHERE m > 0",
  "SELECT n * 2 AS m FROM t GROUP BY m HAVING m > 0",
  "SELECT n * 2 AS m FROM t QUALIFY row_number() OVER (PARTITION BY m) = 1",
  "SELECT (SELECT sum(a.n * b.n) FROM t b) FROM t a",
  ", doubled AS (SELECT n * 2 AS m FROM t) FROM doubled",
  "SELECT regexp_replace('a', s, 'b') FROM t",
  "SELECT s::INT FROM t",
  "SELECT error(s) FROM t",
  "SELECT printf(s, n::DOUBLE) FROM t",
  "SELECT printf('%s', s)::INT FROM t",
  "FROM t WHERE CASE WHEN n = 0 THEN error('zero') END",
  "SELECT day + n FROM t",
  "SELECT sum(n ORDER BY s::INT) FROM t",
])("something can fail early in %s", async (sql) => expect(await failsEarly(sql)).toBe(true));
