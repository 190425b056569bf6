/** Macros, PIVOT without a list, retyping, LIKE and SHOW CREATE. Plain DuckDB says what each should give. */
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { LakehouseClient } from "@lakehouse/client";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";

let lake: Lake;
let admin: LakehouseClient;
let plain: DuckDBConnection;

async function run(...statements: string[]) {
  for (const sql of statements) await admin.query(sql);
}

async function onBoth(...statements: string[]) {
  await run(...statements);
  for (const sql of statements) await plain.run(sql);
}

async function expectSame(sql: string, parameters?: number[]) {
  const { columns, rows } = await admin.query(sql, { parameters });
  const expected = await plain.runAndReadAll(sql, parameters);
  expect([columns.map(({ name }) => name), rows]).toEqual([expected.columnNames(), expected.getRowsJson()]);
}

const rowsOf = async (sql: string) => (await admin.query(sql)).rows;
const failsWith = (sql: string, reason: string, words = "") =>
  expect(admin.query(sql)).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });

async function onTheWire(sql: string) {
  const { principal } = await admin.identity.getCaller();
  const client = await connectPostgres(loginOf(lake, principal?.name ?? "", lake.adminToken));
  return [await client.query({ text: sql, rowMode: "array" }).finally(() => client.end())].flat().at(-1)?.rows;
}

beforeAll(async () => {
  lake = await borrowLake();
  admin = lake.admin;
  plain = await (await DuckDBInstance.create(":memory:", { threads: "1" })).connect();
  await onBoth(
    "CREATE SCHEMA s",
    `CREATE TABLE s.sales AS FROM (VALUES (1, 'eu', 2020, 5, 'EUR'), (2, 'us', 2020, 7, 'USD'), (3, 'eu', 999, 11, 'EUR'),
      (4, NULL, 2021, 13, 'USD'), (5, 'o''ther "x"', NULL, 17, NULL)) t(id, region, year, amount, currency)`,
    "CREATE TABLE s.rates AS FROM (VALUES ('EUR', 2), ('USD', 3)) t(currency, rate)",
  );
});
afterAll(() => lake.stop());

describe("macros", () => {
  beforeAll(() =>
    onBoth(
      "CREATE MACRO s.plus(a, b := 10) AS a + b",
      "CREATE MACRO s.twice(x) AS s.plus(x, b := x)",
      "CREATE MACRO s.total(x) AS sum(x)::INT",
      "CREATE FUNCTION s.first_field(x) AS CASE x.a WHEN 1 THEN 'one' WHEN 2 THEN 'two' END",
      "CREATE MACRO s.rate(wanted) AS (SELECT rate FROM s.rates WHERE currency = wanted)",
      "CREATE MACRO s.shifted(list, step) AS list_transform(list, lambda item: item + step)",
      "CREATE MACRO s.top(n, place := 'eu') AS TABLE SELECT id, amount FROM s.sales WHERE region = place ORDER BY amount DESC LIMIT n",
      "CREATE MACRO s.priced(wanted) AS TABLE SELECT rate FROM s.rates WHERE currency = wanted",
      "CREATE MACRO s.same(x) AS x",
      "CREATE MACRO s.rest(list) AS [item FOR item, place IN list IF place > 1 AND current_date IS NOT NULL]",
      "CREATE MACRO s.above(least) AS ARRAY(SELECT rate FROM s.rates WHERE rate >= least ORDER BY rate DESC)",
      "CREATE MACRO s.moved(list, step) AS list_transform(list, item -> item + step)",
      "CREATE MACRO s.field(doc) AS coalesce(NULL, doc -> 'a')",
      "CREATE VIEW s.doubled AS SELECT id, s.twice(amount) FROM s.sales",
    ),
  );

  test.each([
    "SELECT s.plus(1) * 2, s.plus(1, b := 2), s.twice(s.twice(id)) AS four FROM s.sales ORDER BY id",
    "SELECT region, s.total(s.twice(amount)) FROM s.sales GROUP BY ALL ORDER BY ALL",
    "SELECT s.first_field({a: id}) AS word, s.shifted([1, 2], id) AS list FROM s.sales ORDER BY id",
    "SELECT id, s.rate(sales.currency) AS rate FROM s.sales WHERE s.rate('EUR') = 2 ORDER BY id",
    "FROM s.top(1)",
    "SELECT us.id, t.amount FROM s.top(5, place := 'us') AS us JOIN s.top(2) t ON t.amount > us.amount",
    "SELECT id, rate FROM s.sales, s.priced(sales.currency) ORDER BY id",
    "FROM s.doubled ORDER BY id",
    "SELECT id FROM s.sales ORDER BY s.same(1), (s.same(s.same(1))) ASC, id DESC",
    "SELECT count(*)::INT AS n FROM s.sales GROUP BY s.same(1)",
    "SELECT DISTINCT ON (s.same(1)) id FROM s.sales ORDER BY id",
    "SELECT coalesce(year, s.same(1)) AS y FROM s.sales GROUP BY coalesce(year, s.same(1)) ORDER BY y",
    "SELECT s.above(id) AS rates, s.moved([1], id) AS list FROM s.sales ORDER BY id",
    `SELECT s.field(doc)::INT AS a FROM (SELECT '{"a": 1}'::JSON AS doc)`,
    "FROM s.top(least(2, 3))",
    "SELECT s.rest([1, 2]) AS rest, s.above((SELECT count(*) FROM s.rates)) AS rates",
  ])("%s", (sql) => expectSame(sql));

  test("an argument keeps its meaning inside the body's subquery, and may be a parameter", async () => {
    expect((await rowsOf("SELECT s.rate(currency) FROM s.sales ORDER BY id")).flat()).toEqual([2, 3, 2, 3, null]);
    expect((await admin.query("SELECT s.twice(?), ?", { parameters: [4, 5] })).rows).toEqual([[8, 5]]);
    await failsWith(
      "SELECT s.shifted([1], item) FROM (SELECT 1 AS item)",
      "INVALID_STATEMENT",
      'take "item" for its own',
    );
  });

  test("they work in writes, by the search path, in a transaction and in Postgres's dialect", async () => {
    await admin.transaction(async ({ query }) => {
      await query("CREATE MACRO s.half(x INTEGER) AS x / 2");
      await query("CREATE TABLE s.halves AS SELECT s.half(amount) AS half FROM s.top(1)");
      await query("UPDATE s.halves SET half = s.plus(half)");
      await query("CREATE MATERIALIZED VIEW s.quarter AS SELECT half(half) AS quarter FROM halves");
    });
    expect((await admin.query("SELECT half(3), quarter FROM quarter", { schema: "s" })).rows).toEqual([[1.5, 8]]);
    await run("CREATE OR REPLACE MACRO s.half(x) AS 0", "REFRESH MATERIALIZED VIEW s.quarter");
    expect(await rowsOf("FROM s.quarter")).toEqual([[0]]);
    const sql = "CREATE MACRO s.third(x) AS x / 3; SELECT s.third(6), s.plus(7 / 2), t.id FROM s.top(1) t";
    expect(await onTheWire(sql)).toEqual([[2, 13, 3]]);
  });

  test("they are in no listing of tables, and go with their schema", async () => {
    await run(
      "CREATE SCHEMA tools",
      "CREATE MACRO tools.one() AS 1",
      "CREATE TABLE tools.one (n INT)",
      "DROP TABLE tools.one",
    );
    expect(await rowsOf("SHOW TABLES FROM tools")).toEqual([]);
    await failsWith("DROP SCHEMA tools", "FAILED_PRECONDITION");
    await admin.transaction(({ query }) => query("ALTER SCHEMA tools RENAME TO kit"));
    expect(await rowsOf("SELECT kit.one()")).toEqual([[1]]);
    await run("DROP SCHEMA kit CASCADE", "CREATE SCHEMA kit");
    await failsWith("SELECT kit.one()", "STATEMENT_NOT_ALLOWED");
  });

  test.each([
    ["CREATE MACRO s.free(x) AS x + id", "INVALID_STATEMENT", '"id"'],
    ["CREATE MACRO s.lower(x) AS x", "INVALID_STATEMENT", "built-in"],
    ["CREATE MACRO s.plus(x) AS x", "ALREADY_EXISTS", "s.plus()"],
    ["CREATE OR REPLACE MACRO s.plus(a, b := 1) AS s.plus(a)", "INVALID_STATEMENT", "itself"],
    ["CREATE MACRO s.hidden(x) AS list_transform([1], lambda x: x)", "INVALID_STATEMENT", "twice"],
    ["CREATE MACRO s.free(x) AS date_part('year', x) + id", "INVALID_STATEMENT", '"id"'],
    ["CREATE MACRO s.free() AS extract(year FROM COLUMNS(*))", "INVALID_STATEMENT", "only as its arguments"],
    ["SELECT s.moved([1], item) FROM (SELECT 1 AS item)", "INVALID_STATEMENT", 'take "item" for its own'],
    ["SELECT s.above(count(*) + max(id)) FROM s.sales", "INVALID_STATEMENT", "aggregate of no column"],
    ["SELECT s.total(amount) OVER () FROM s.sales", "INVALID_STATEMENT", "takes no OVER"],
    ["SELECT s.plus()", "INVALID_STATEMENT", "needs a value for a"],
    ["SELECT s.plus(1, 2, 3)", "INVALID_STATEMENT", "takes (a, b)"],
    ["SELECT s.top(1)", "INVALID_STATEMENT", "only in FROM"],
  ])("%s is refused", (sql, reason, words) => failsWith(sql, reason, words));

  test("a body whose column is gone doesn't take the caller's, and a cycle ends", async () => {
    await run(
      "CREATE TABLE s.limits AS SELECT 1 AS id, 2 AS amount",
      "CREATE MACRO s.most() AS (SELECT amount FROM s.limits)",
    );
    await run("ALTER TABLE s.limits DROP COLUMN amount");
    await failsWith("SELECT s.most() FROM s.sales", "INVALID_STATEMENT", "In the macro s.most()");
    await run("CREATE MACRO s.a() AS 1", "CREATE MACRO s.b() AS s.a()", "CREATE OR REPLACE MACRO s.a() AS s.b()");
    await failsWith("SELECT s.a()", "STATEMENT_TOO_LARGE", "50 deep");
  });
});

describe("PIVOT", () => {
  test.each([
    "PIVOT s.sales ON year USING sum(amount)::INT GROUP BY region ORDER BY region",
    "PIVOT (SELECT id, region FROM s.sales) ON region ORDER BY id",
    "PIVOT s.sales ON currency, year IN (2020, 999) USING min(amount) AS least, max(id) AS last GROUP BY region ORDER BY 1",
    "PIVOT s.sales ON currency || '_' || year USING max(amount) ORDER BY id",
    "PIVOT s.sales ON currency IN (SELECT currency FROM s.rates ORDER BY rate DESC) USING max(amount) GROUP BY id ORDER BY id",
    "PIVOT (FROM s.sales WHERE id > 9) ON year USING max(amount) GROUP BY region",
    "PIVOT (SELECT i % 2 AS k, i FROM range(60) t(i)) ON i USING max(i::INT) GROUP BY k ORDER BY k",
    `WITH eu AS (FROM s.sales WHERE region = 'eu'), wide AS (PIVOT eu ON year USING max(amount) GROUP BY region)
     SELECT region, "999" FROM wide JOIN (PIVOT eu ON currency USING max(id) GROUP BY region) USING (region)`,
    'PIVOT (PIVOT s.sales ON year USING max(amount) GROUP BY region, currency) ON currency USING max("2020") GROUP BY region ORDER BY 1',
    "FROM s.sales PIVOT (max(amount) FOR year IN (2020)) JOIN s.rates ON true ORDER BY ALL",
  ])("%s", (sql) => expectSame(sql));

  test("it takes parameters, sees its transaction's rows, and fills a table", async () => {
    await admin.transaction(async ({ query }) => {
      await query("CREATE TABLE s.long AS SELECT 1 AS id, 'a' AS key UNION SELECT 2, 'b'");
      await query("CREATE TABLE s.wide AS PIVOT (FROM s.long WHERE id >= ?) ON key USING max(id)", { parameters: [2] });
    });
    expect(await onTheWire("PIVOT s.long ON key USING max(id)")).toEqual([[1, 2]]);
    expect((await admin.query("FROM s.wide")).columns.map(({ name }) => name)).toEqual(["b"]);
  });

  test("it leaves out no value that its list lacks, and has limits", async () => {
    await failsWith(
      "PIVOT (SELECT uuid() AS key, 1 AS n) ON key USING max(n)",
      "INVALID_VALUE",
      "have changed meanwhile",
    );
    await failsWith("PIVOT (FROM range(1001) t(i)) ON i", "STATEMENT_TOO_LARGE", "1,000 values");
    await failsWith("CREATE VIEW s.open AS PIVOT s.sales ON year", "STATEMENT_NOT_ALLOWED", "needs a list");
  });
});

describe("ALTER COLUMN … TYPE", () => {
  const definitionOf = async (table: string) => (await rowsOf(`SHOW CREATE TABLE ${table}`)).flat().join(";\n");

  test("writes the table again with all that is set on it, as one version", async () => {
    await run(
      "CREATE TABLE s.orders (id VARCHAR PRIMARY KEY, day DATE NOT NULL, total DOUBLE DEFAULT 1 CHECK (total >= 0), note VARCHAR)",
      "ALTER TABLE s.orders SET PARTITIONED BY (year(day))",
      "COMMENT ON COLUMN s.orders.total IS 'In euros'",
      "INSERT INTO s.orders VALUES ('1', '2030-01-01', 1.25, 'a'), ('2', '2031-01-01', 2.5, '{SNAPSHOT_ID}'), ('02', '2031-01-01', 0, NULL)",
    );
    const before = await definitionOf("s.orders");
    await failsWith("ALTER TABLE s.orders ALTER id TYPE INTEGER", "UNIQUE_VIOLATED");
    await failsWith("ALTER TABLE s.orders ALTER note TYPE INTEGER", "INVALID_VALUE");
    await failsWith("ALTER TABLE s.orders ALTER total TYPE DATE USING day", "UNSUPPORTED_TYPE", "its default");
    await failsWith("ALTER TABLE s.orders ALTER day TYPE VARCHAR", "INVALID_STATEMENT", "partitioned by year");
    await expect(admin.query("ALTER TABLE s.orders ALTER total TYPE INTEGER USING -total")).rejects.toThrow(
      "orders_total_check",
    );
    await expect(admin.query("ALTER TABLE s.orders ALTER day TYPE DATE USING NULL")).rejects.toThrow("day");
    const { snapshotId } = await admin.query("DELETE FROM s.orders WHERE id = '02'");
    await admin.transaction(({ query }) => query("ALTER TABLE s.orders ALTER id TYPE INTEGER"));
    await run("ALTER TABLE s.orders ALTER COLUMN total SET DATA TYPE DECIMAL(9, 2) USING total * id");
    expect(await rowsOf("SELECT id, total, note FROM s.orders ORDER BY id")).toEqual([
      [1, "1.25", "a"],
      [2, "5.00", "{SNAPSHOT_ID}"],
    ]);
    expect(await definitionOf("s.orders")).toBe(
      before.replace('"id" VARCHAR', '"id" INTEGER').replace("DOUBLE", "DECIMAL(9,2)"),
    );
    expect(await rowsOf(`SELECT id FROM s.orders AT (VERSION => ${snapshotId}) ORDER BY id`)).toEqual([["1"], ["2"]]);
  });

  test("it keeps the number of rows, and the clustering", async () => {
    await run("CREATE TABLE s.counts AS FROM (VALUES (1), (2)) t(n)", "ALTER TABLE s.counts CLUSTER BY (n)");
    for (const value of ["sum(n)", "unnest([n, n])", "sum(s.counts.n)", "lake.s.counts.n + unnest([])"])
      await failsWith(`ALTER TABLE s.counts ALTER n TYPE INTEGER USING ${value}`, "INVALID_STATEMENT", "USING can't");
    await failsWith("ALTER TABLE s.counts ALTER n TYPE INTEGER[] USING [n]", "UNSUPPORTED_TYPE", "clustering");
    await run("ALTER TABLE s.counts ALTER n TYPE VARCHAR USING counts.n + 1");
    expect(await rowsOf("FROM s.counts ORDER BY n")).toEqual([["2"], ["3"]]);
    expect(await definitionOf("s.counts")).toContain('CLUSTER BY ("n")');
  });

  test("in Postgres's dialect it casts as Postgres does, and changes a length", async () => {
    await onTheWire(`CREATE TABLE s.names (name varchar(3), score float8, n int); INSERT INTO s.names VALUES ('abc', 2.5, 7);
      ALTER TABLE s.names ALTER name TYPE varchar(5); INSERT INTO s.names VALUES ('abcde', 3.5, 1);
      ALTER TABLE s.names ALTER score TYPE int; ALTER TABLE s.names ALTER n TYPE text USING n / 2`);
    expect(await onTheWire("SELECT * FROM s.names ORDER BY 1")).toEqual([
      ["abc", 2, "3"],
      ["abcde", 4, "0"],
    ]);
    await expect(onTheWire("INSERT INTO s.names VALUES ('abcdef')")).rejects.toThrow("too long");
    await expect(onTheWire("ALTER TABLE s.names ALTER name TYPE varchar(4)")).rejects.toThrow("too long");
    await expect(onTheWire("ALTER TABLE s.names ALTER n TYPE int")).rejects.toThrow();
  });
});

test("LIKE takes all of a definition, or in brackets what Postgres would", async () => {
  await run(
    "CREATE TABLE s.model (id INT PRIMARY KEY, n INT DEFAULT 5 CHECK (n > 0))",
    "ALTER TABLE s.model SET PARTITIONED BY (n)",
  );
  await run("INSERT INTO s.model VALUES (1, 1)", "CREATE TABLE s.alike LIKE s.model");
  const shown = async (table: string) =>
    (await rowsOf(`SHOW CREATE TABLE s.${table}`)).flat().join().replaceAll(`"s"."${table}"`, "t");
  expect([await shown("alike"), await rowsOf("FROM s.alike")]).toEqual([await shown("model"), []]);
  await onTheWire("CREATE TABLE s.bare (LIKE s.model INCLUDING DEFAULTS, extra text)");
  expect(await shown("bare")).toBe(
    `CREATE TABLE t ("id" INTEGER NOT NULL, "n" INTEGER DEFAULT ('5'), "extra" VARCHAR)`,
  );
});

test("what SHOW CREATE gives makes the same objects again", async () => {
  await admin.identity.createGroup({ name: "shown team" });
  await run(
    "CREATE SCHEMA shown",
    "COMMENT ON SCHEMA shown IS 'It''s shown'",
    "ALTER SCHEMA shown SET RETENTION 9 DAYS",
    `CREATE TABLE shown.t ("the id" INT PRIMARY KEY, tags VARCHAR[] DEFAULT ['a'], day DATE CHECK (day > '2000-01-01'), up INT REFERENCES shown.t)`,
    `COMMENT ON COLUMN shown.t.day IS 'When'`,
    `ALTER TABLE shown.t SET PARTITIONED BY (month(day), bucket(4, "the id"))`,
    "ALTER TABLE shown.t CLUSTER BY (day)",
    "ALTER TABLE shown.t SET ROW FILTER (list_contains(@groups, tags[1]))",
    "ALTER TABLE shown.t ALTER COLUMN day SET MASK (date_trunc('year', day))",
    'ALTER TABLE shown.t ADD EXEMPT GROUP "shown team"',
    'ALTER TABLE shown.t ALTER COLUMN tags SET TAG "a:b"',
    "CREATE MACRO shown.m(a INT, b := 'x') AS TABLE SELECT b AS b FROM t WHERE up = a",
    "CREATE VIEW shown.v (first) AS SELECT day FROM t",
    "CREATE MATERIALIZED VIEW shown.mv REFRESH WEEKLY AS SELECT count(*) AS n FROM t",
  );
  const objects = ["SCHEMA shown", "TABLE shown.t", "MACRO shown.m", "VIEW shown.v", "MATERIALIZED VIEW shown.mv"];
  const script = async () =>
    (await Array.fromAsync(objects, (each) => rowsOf(`SHOW CREATE ${each}`))).flat(2) as string[];
  const first = await script();
  expect(first).toHaveLength(14);
  await run("DROP SCHEMA shown CASCADE", ...first);
  expect(await script()).toEqual(first);
});
