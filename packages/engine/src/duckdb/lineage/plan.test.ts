import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "vitest";
import { readTree } from "../json.ts";
import { tracePlan } from "./plan.ts";
import { markedColumn } from "./trace.ts";

const offline = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
const connection = await (await DuckDBInstance.create(":memory:", offline)).connect();

const tables = {
  p: { id: "INTEGER", r: "VARCHAR", mail: "VARCHAR", pay: "INTEGER" },
  o: { id: "INTEGER", pid: "INTEGER", r: "VARCHAR", at: "DATE" },
};
const labels = Object.keys(tables);
const reads = Object.entries(tables).map(([name, columns], read) => {
  const marked = Object.entries(columns).map(([column, type]) => `NULL::${type} AS ${markedColumn(read, column)}`);
  return `${name} AS (FROM (SELECT ${marked}) marked(${Object.keys(columns).map((column) => `"${column}"`)}))`;
});

async function trace(sql, updated?) {
  const text = `WITH ${reads} FROM (${sql})`;
  const plan = "SELECT json_serialize_plan($1::VARCHAR, skip_null := true)";
  const bound = readTree(String((await connection.runAndReadAll(plan, [text])).getRows()[0][0]));
  if (bound.error) throw new Error(bound.error_message);
  return tracePlan(bound.plans[0], { labels, updated });
}

const signs = { copy: "", row: "~", computed: "*", count: "#" };

/** Columns are parted by `|`. `~` is computed within a row, `*` across rows, and `#` is counted. */
async function columnsOf(sql) {
  const { columns } = await trace(sql);
  const printed = ({ read, column, kind }) => `${signs[kind]}${labels[read]}.${column}`;
  return columns.map(({ sources }) => sources.map(printed).sort().join(" ") || "-").join(" | ");
}

/** Each use, with the first position that carries its column `r`. `?` only chooses. One that adds nothing is left out. */
async function rowsOf(sql, updated?) {
  const { uses } = await trace(sql, updated);
  const printed = uses
    .filter(({ chooses, among, read }) => !chooses || !among.includes(read))
    .map(({ read, chooses, carried }) => {
      const at = new Map(carried).get("r")?.[0];
      return `${chooses ? "?" : ""}${labels[read]}:${at ?? "mixed"}`;
    });
  return [...new Set(printed)].sort().join(" ");
}

test.each([
  ["SELECT mail, pay + 1, 5 FROM p", "p.mail | ~p.pay | -"],
  ["SELECT * EXCLUDE (id, r) REPLACE (upper(mail) AS mail) FROM p", "~p.mail | p.pay"],
  ["SELECT COLUMNS('^(ma|pa)'), length(COLUMNS(lambda c: c = 'r')) FROM p", "p.mail | p.pay | ~p.r"],
  ["SELECT pay * 2 AS twice, twice + id FROM p", "~p.pay | ~p.id ~p.pay"],
  ["SELECT pay::BIGINT, pay::VARCHAR, pay::DECIMAL(12,2), pay::DOUBLE FROM p", "p.pay | p.pay | p.pay | p.pay"],
  ["SELECT pay::TINYINT, pay::FLOAT, mail::INT, pay::DECIMAL(5,0) FROM p", "~p.pay | ~p.pay | ~p.mail | ~p.pay"],
  ["SELECT CASE WHEN pay > 9 THEN 'high' END, coalesce(mail, r) FROM p", "~p.pay | ~p.mail ~p.r"],
  ["SELECT id FROM p WHERE pay > 9 ORDER BY mail LIMIT 1", "p.id"],
  ["SELECT p, (SELECT x.mail FROM (SELECT p AS x)) FROM p", "~p.id ~p.mail ~p.pay ~p.r | p.mail"],
  ["SELECT x.mail, x.id + 1 FROM (SELECT p AS x FROM p)", "p.mail | ~p.id"],
  ["SELECT unnest({'a': pay, 'b': id}) FROM p", "p.pay | p.id"],
  ["SELECT list_transform([id], lambda x: x + pay), [x FOR x IN [1] IF x < pay] FROM p", "~p.id ~p.pay | ~p.pay"],
  ["SELECT id, unnest(string_split(mail, '@')) FROM p", "p.id | ~p.mail"],
  ["SELECT id, n FROM p, range(pay) t(n)", "p.id | ~p.pay"],
  ["SELECT n FROM p, unnest([mail]) t(n)", "~p.mail"],
  ["SELECT x FROM p, (VALUES (mail), ('none')) t(x)", "p.mail"],
  ["SELECT count(mail), count(DISTINCT mail) + 1, count(*), max(mail) FROM p", "#p.mail | #p.mail | - | *p.mail"],
  ["SELECT count(*) FILTER (pay > 9), count(CASE WHEN pay > 9 THEN 1 END) FROM p", "*p.pay | *p.pay"],
  ["SELECT mail, list(id ORDER BY pay) FROM p GROUP BY ALL", "p.mail | *p.id"],
  ["SELECT count(*) FROM p GROUP BY mail HAVING max(pay) > 9", "-"],
  ["SELECT rank() OVER (PARTITION BY mail ORDER BY pay), lag(mail, id) OVER () FROM p", "- | *p.id *p.mail"],
  ["SELECT count(mail) OVER (), count(*) FILTER (pay > 1) OVER () FROM p", "#p.mail | *p.pay"],
  ["SELECT o.pid, o.id FROM o JOIN p ON o.pid = p.id", "o.pid p.id | o.id"],
  ["SELECT o.r FROM o, p WHERE o.r = lower(p.mail)", "o.r ~p.mail"],
  ["SELECT o.r, p.mail FROM o LEFT JOIN p ON o.r = p.mail", "o.r p.mail | o.r p.mail"],
  ["SELECT r FROM o FULL JOIN p USING (r)", "~o.r ~p.r"],
  ["SELECT r FROM o WHERE r IN (SELECT mail FROM p)", "o.r p.mail"],
  ["SELECT r FROM o WHERE EXISTS (FROM p WHERE mail = o.r)", "o.r p.mail"],
  ["SELECT r FROM o WHERE r NOT IN (SELECT mail FROM p)", "o.r"],
  ["SELECT r, r IN (SELECT mail FROM p) FROM o", "o.r | *o.r *p.mail"],
  ["SELECT (SELECT mail FROM p WHERE p.id = pid), (SELECT max(pay) FROM p) FROM o", "p.mail | *p.pay"],
  ["SELECT x FROM o, LATERAL (SELECT mail AS x FROM p WHERE p.id > pid LIMIT 1)", "p.mail"],
  ["SELECT mail, 1 FROM p UNION SELECT r, id FROM o", "o.r p.mail | o.id"],
  ["SELECT mail FROM p UNION ALL BY NAME SELECT r FROM o", "p.mail | o.r"],
  ["SELECT r FROM o INTERSECT SELECT mail FROM p", "o.r p.mail"],
  ["SELECT r FROM o EXCEPT SELECT mail FROM p", "o.r"],
  ["WITH a AS (SELECT mail AS m, id FROM p), b AS (FROM a) SELECT x.m, y.id FROM b x, b y", "p.mail | p.id"],
  [
    "WITH RECURSIVE t(a, b, c) AS (SELECT pay, 0, 0 FROM p UNION ALL SELECT 0, a, b FROM t WHERE c = 7) FROM t",
    "p.pay | p.pay | p.pay",
  ],
  ["PIVOT (SELECT r, mail, pay FROM p) ON mail IN ('a', 'b') USING sum(pay)", "p.r | *p.mail *p.pay | *p.mail *p.pay"],
  [
    `SELECT r, "21" FROM (PIVOT (SELECT r, id, pay FROM p) ON id IN (${Array.from({ length: 22 }, (_, n) => n)}) USING sum(pay))`,
    "p.r | *p.id *p.pay",
  ],
  ["UNPIVOT (SELECT id, r, mail FROM p) ON r, mail", "p.id | - | ~p.mail ~p.r"],
  ["SELECT max FROM (SUMMARIZE SELECT pay FROM p)", "*p.pay"],
  ["SELECT column_name FROM (DESCRIBE p)", "-"],
])("the columns of %s", async (sql, expected) => {
  expect(await columnsOf(sql)).toBe(expected);
});

const newest = "row_number() OVER (PARTITION BY id ORDER BY pay DESC)";

test.each([
  ["SELECT id, r FROM p WHERE pay > 1 ORDER BY mail LIMIT 5", "p:1"],
  ["SELECT id FROM p", "p:mixed"],
  ["SELECT upper(r) FROM p", "p:mixed"],
  ["SELECT DISTINCT r FROM p", "p:0"],
  ["SELECT r, sum(pay) FROM p GROUP BY r", "p:0"],
  ["SELECT max(r), sum(pay) FROM p", "p:mixed"],
  ["SELECT r, sum(pay) FROM p GROUP BY ROLLUP (r)", "p:mixed"],
  ["SELECT r, mail, sum(pay) FROM p GROUP BY r, ROLLUP (mail)", "p:0"],
  ["SELECT r, sum(pay) OVER (PARTITION BY r) FROM p", "p:0"],
  ["SELECT r, sum(pay) OVER () FROM p", "p:0 p:mixed"],
  ["SELECT r FROM (SELECT r, sum(pay) OVER () FROM p)", "p:0"],
  ["SELECT r, pay / (SELECT sum(pay) FROM p) FROM p", "p:0 p:mixed"],
  ["SELECT r, (SELECT sum(pay) FROM p q WHERE q.r = p.r) FROM p", "p:0"],
  ["SELECT r, (SELECT count(*) FROM p q WHERE q.id = p.id) FROM p", "p:0 p:mixed"],
  ["SELECT p.r, o.r FROM p JOIN o ON p.id = pid", "o:1 p:0"],
  ["SELECT o.r FROM p JOIN o ON p.id = pid", "o:0 p:mixed"],
  ["SELECT o.r FROM p JOIN o USING (r)", "o:0 p:0"],
  ["SELECT a.r, b.pay FROM p a JOIN p b ON a.id = b.id", "p:0 p:mixed"],
  ["SELECT a.r, b.r FROM p a, p b", "p:0 p:1"],
  ["SELECT p.r, o.r FROM p LEFT JOIN o ON p.id = pid", "o:mixed p:0"],
  ["SELECT p.r, o.r FROM o RIGHT JOIN p ON p.r = o.r", "o:0 p:0"],
  ["SELECT p.r, o.r FROM p FULL JOIN o ON p.r = o.r", "o:mixed p:mixed"],
  ["SELECT p.r, o.r FROM p POSITIONAL JOIN o", "o:mixed p:mixed"],
  ["SELECT a.r, count(*) FROM p a LEFT JOIN p b ON a.mail = b.mail GROUP BY 1", "p:0 p:mixed"],
  ["SELECT r FROM p UNION ALL SELECT r FROM o", "o:0 p:0"],
  ["SELECT r FROM p UNION ALL SELECT mail FROM p", "p:0 p:mixed"],
  ["SELECT x FROM p, LATERAL (SELECT r AS x UNION ALL SELECT 'eu')", "p:mixed"],
  ["SELECT r FROM p UNION ALL SELECT 'eu' FROM o WHERE id IN (SELECT pay FROM p)", "?p:mixed o:mixed p:0"],
  [
    "SELECT a.r, n FROM p a JOIN (SELECT id, count(*) AS n FROM p GROUP BY id) USING (id) JOIN range(9) ON range = n",
    "p:0 p:mixed",
  ],
  ["SELECT r FROM p EXCEPT SELECT r FROM o", "?o:0 p:0"],
  ["SELECT r FROM p WHERE id IN (SELECT pid FROM o)", "?o:mixed p:0"],
  ["SELECT r FROM p WHERE NOT EXISTS (FROM o WHERE o.r = p.r)", "?o:0 p:0"],
  ["SELECT r, EXISTS (FROM o WHERE pid = p.id) FROM p", "o:mixed p:0"],
  ["WITH RECURSIVE t AS (SELECT r, id FROM p UNION SELECT r, id - 1 FROM t) FROM t", "p:mixed"],
  ["SELECT r FROM (SELECT r, unnest(range(sum(pay) OVER ()::INT)) FROM p)", "p:0 p:mixed"],
  [`SELECT r FROM p QUALIFY ${newest} = 1`, "p:0"],
  [`SELECT r, n FROM (SELECT *, ${newest} AS n FROM p) WHERE n = 1`, "p:0"],
  [`SELECT r, n FROM (SELECT *, ${newest} AS n FROM p) WHERE n < 3`, "p:0 p:mixed"],
  ["SELECT DISTINCT ON (id) r FROM p ORDER BY id, pay", "p:0"],
  ["SELECT r FROM p JOIN (SELECT id, max(pay) AS pay FROM p GROUP BY id) USING (id, pay)", "p:0"],
  ["SELECT r, top FROM p JOIN (SELECT id, max(pay) AS top FROM p GROUP BY id) USING (id)", "p:0 p:mixed"],
  ["SELECT r FROM p WHERE pay > (SELECT max(pay) FROM p)", "p:0"],
  ["SELECT r FROM p, (SELECT max(pay) AS top FROM p) WHERE pay > top", "p:0"],
  ["SELECT a.r FROM p a LEFT JOIN p b ON a.id = b.id WHERE b.id IS NULL", "p:0"],
  ["SELECT a.r FROM p a LEFT JOIN p b ON a.id = b.id WHERE b.pay IS NULL", "p:0 p:mixed"],
])("the rows of %s", async (sql, expected) => {
  expect(await rowsOf(sql)).toBe(expected);
});

test.each([
  ["SELECT o.id, o.r FROM p JOIN o ON p.id = o.id", "?p:mixed o:1"],
  ["SELECT p.id, o.r FROM p JOIN o ON p.id = o.id", "?p:mixed o:1"],
  ["SELECT p.pay, o.r FROM p JOIN o ON p.id = o.id", "o:1 p:mixed"],
])("an updated row counts only if it keeps a value: %s", async (sql, expected) => {
  expect(await rowsOf(sql, 0)).toBe(expected);
});

test("a formula follows the expression, and not the names, the order or the filters around it", async () => {
  const formula = async (sql) => (await trace(sql)).columns[0].formula;
  const first = await formula("SELECT left(mail, 1) AS a FROM p");
  expect(await formula("SELECT left(m, 1) AS b FROM (SELECT pay, mail AS m FROM p) WHERE pay > 5")).toBe(first);
  expect([await formula("SELECT left(mail, 9) FROM p"), await formula("SELECT left(r, 1) FROM p")]).not.toContain(
    first,
  );
  const byRegion = await formula("SELECT avg(pay) FROM p GROUP BY r");
  expect(await formula("SELECT avg(pay) FROM p GROUP BY id")).not.toBe(byRegion);
  expect(await formula("SELECT mail FROM p")).toBeUndefined();
});

test("what can't be followed has no trace", async () => {
  const keyed = "WITH RECURSIVE t(a, b) USING KEY (a) AS (SELECT id, pay FROM p UNION ALL SELECT a, b FROM t) FROM t";
  expect(await trace(keyed)).toBeUndefined();
  const doubling = Array.from({ length: 20 }, (_, n) => `t${n + 1} AS (FROM t${n} UNION ALL FROM t${n})`);
  expect(await trace(`WITH t0 AS (FROM p), ${doubling} FROM t20`)).toBeUndefined();
});
