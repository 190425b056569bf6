/** Postgres's dialect where Lakehouse differs from Postgres: policies, views, other doors, caches and files. */
import { Privilege, ReplayVerdict } from "@lakehouse/proto/v1";
import { afterAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { connectPostgres, connectRaw, loginOf, message } from "../harness/pgwire.ts";

const lake = await borrowLake();
const { admin } = lake;
const reader = await lake.user("dialects@example.com");
const owner = await connectPostgres(loginOf(lake, "admin@localhost", lake.adminToken));
const login = loginOf(lake, "dialects@example.com", reader.token);
afterAll(() => owner.end().then(() => lake.stop()));

const rowsOf = async (sql: string, options = {}, client = admin) => (await client.query(sql, options)).rows;
const postgres = { dialect: "postgres" };

await admin.query("CREATE SCHEMA shop");
await admin.query("CREATE TABLE shop.orders (id INT, placed TIMESTAMPTZ, code TEXT, card TEXT, total DECIMAL(10,2))");
for (const row of [
  "1, '2024-01-01 23:30:00+00', '7'",
  "2, '2024-01-02 00:30:00+00', 'hidden'",
  "0, '2024-06-01 12:00:00+00', 'hidden'",
])
  await admin.query(`INSERT INTO shop.orders VALUES (${row}, '4242', 9.5)`);
await admin.projects.createGrant({ project: "lake", privilege: Privilege.READ, schema: "shop", grantee: login.user });
await lake.cli(["policy", "set", "shop.orders", "--filter", "placed::DATE = '2024-01-01'", "--mask", "card=blank"]);

test("a request chooses its dialect and zone, and is never answered from another's cache", async () => {
  const sql = "SELECT 7 / 2, max(placed::date) FROM shop.orders WHERE id = 1";
  for (const _ of [1, 2]) {
    expect(await rowsOf(sql)).toEqual([[3.5, "2024-01-01"]]);
    expect(await rowsOf(sql, { timeZone: "Asia/Tokyo" })).toEqual([[3.5, "2024-01-02"]]);
    expect(await rowsOf(sql, postgres)).toEqual([[3, "2024-01-01"]]);
    expect(await rowsOf(sql, { ...postgres, timeZone: "Asia/Tokyo" })).toEqual([[3, "2024-01-02"]]);
  }
  const { columns, rows } = await admin.query("SELECT $1 / 2, $2 + 1, 2 = ANY($3), count(*)", {
    ...postgres,
    parameters: [7, "1", [2, null]],
  });
  expect([columns.map(({ name }) => name), rows]).toEqual([
    ["?column?", "?column?", "?column?", "count"],
    [[3, 2, true, "1"]],
  ]);
  await expect(admin.query(sql, { dialect: "mysql" })).rejects.toThrow(/"duckdb" or "postgres"/);
  await expect(admin.query(sql, { ...postgres, timeZone: "Mars/Base" })).rejects.toThrow(/not recognized/);
});

test("a read is replayed in its dialect and zone", async () => {
  const { statementId: id } = await admin.query("SELECT id / 2, placed::date FROM shop.orders", {
    ...postgres,
    timeZone: "Asia/Tokyo",
  });
  await expect
    .poll(async () => (await admin.provenance.replay({ id })).reads[0]?.atSnapshot?.verdict)
    .toBe(ReplayVerdict.SAME);
});

test("a reader's zone doesn't move a policy, and no expression of theirs meets a hidden row", async () => {
  await using client = await connectPostgres({ ...login, options: "-c TimeZone=America/New_York" });
  for (const condition of [
    "true",
    "1 / id = 1",
    "code::int = 7",
    "code::jsonb = '7'",
    "to_number(code, '9') = 7",
    "('a' || code)::varchar(2) ~ '7'",
  ])
    expect((await client.query(`SELECT id, card FROM shop.orders WHERE ${condition}`)).rows, condition).toEqual([
      { id: 1, card: null },
    ]);
  expect(
    (await client.query("SELECT 1 / id AS whole, 1.0 / id AS part, 1 / id::float8 AS float FROM shop.orders")).rows,
  ).toEqual([{ whole: 1, part: "1", float: 1 }]);
  expect((await client.query("SELECT row_to_json(o) ->> 'card' AS card FROM shop.orders o")).rows).toEqual([
    { card: null },
  ]);
});

test("a hidden table, and its columns, answer as missing ones do", async () => {
  await owner.query("CREATE SCHEMA vault; CREATE TABLE vault.keys (secret int)");
  await using client = await connectPostgres(login);
  for (const sql of [
    "SELECT nope FROM vault.NAME",
    "INSERT INTO vault.NAME (nope) VALUES (1)",
    "ALTER TABLE vault.NAME ADD CHECK (nope > 0)",
  ]) {
    const [hidden, missing] = await Array.fromAsync(["keys", "none"], (name) =>
      client
        .query(sql.replace("NAME", name))
        .catch(({ code, message, hint }) => [code, message.replace(name, ""), hint]),
    );
    expect(hidden, sql).toEqual(missing);
  }
});

test("protection follows what is built in this dialect", async () => {
  await owner.query("CREATE TABLE shop.built AS SELECT id, placed, card, upper(card) AS loud FROM shop.orders");
  expect(await rowsOf("SELECT id, card, loud FROM shop.built", {}, reader.client)).toEqual([[1, null, null]]);
});

test("a column that is stored in one as long or longer is a copy, so its filter and mask follow", async () => {
  await owner.query(`CREATE TABLE shop.cards (area varchar(2), kind char(3), card varchar(4));
    INSERT INTO shop.cards VALUES ('eu', 'a', '4242'), ('us', 'b', '1111');
    CREATE TABLE shop.card_copies (area varchar(2), kind char(3), card varchar(9));
    INSERT INTO shop.card_copies SELECT * FROM shop.cards`);
  await lake.cli([
    "policy",
    "set",
    "shop.cards",
    "--filter",
    "area = 'eu' AND kind > ''",
    "--mask",
    "card=left(card, 1)",
  ]);
  expect(await rowsOf("FROM shop.card_copies", {}, reader.client)).toEqual([["eu", "a  ", "4"]]);
});

test("a view keeps its dialect and zone, also when its table's types change", async () => {
  await admin.query("CREATE TABLE shop.sizes AS SELECT 7 AS n, TIMESTAMPTZ '2024-01-01 23:30:00+00' AS seen");
  await admin.query("CREATE VIEW shop.duck AS SELECT n / 2 AS half, seen::date AS day FROM shop.sizes");
  await admin.query("CREATE VIEW shop.elephant AS SELECT n / 2 AS half, seen::date AS day FROM shop.sizes", {
    ...postgres,
    timeZone: "Asia/Tokyo",
  });
  for (const options of [{}, { ...postgres, timeZone: "America/Lima" }]) {
    expect(await rowsOf("SELECT * FROM shop.duck", options)).toEqual([[3.5, "2024-01-01"]]);
    expect(await rowsOf("SELECT * FROM shop.elephant", options)).toEqual([[3, "2024-01-02"]]);
  }
  await admin.query("CREATE OR REPLACE TABLE shop.sizes AS SELECT 7::DOUBLE AS n, seen FROM shop.sizes");
  expect(await rowsOf("SELECT half FROM shop.elephant")).toEqual([[3.5]]);
});

test("an old version has the types that were declared then", async () => {
  await owner.query(`CREATE TABLE shop.flags (flag char(3), doc jsonb); INSERT INTO shop.flags VALUES ('a', '[1]')`);
  const { snapshotId } = await admin.query("FROM shop.flags");
  await owner.query("CREATE OR REPLACE TABLE shop.flags (flag text, doc json)");
  const sql = `SELECT flag = 'a', pg_typeof(doc)::text FROM shop.flags AT (VERSION => ${snapshotId})`;
  expect(await rowsOf(sql, postgres)).toEqual([[true, "jsonb"]]);
});

test("a view's names are those of its author's search path, and not of its own schema", async () => {
  await owner.query(
    "CREATE SCHEMA back; CREATE TABLE back.twin AS SELECT 1 AS n; CREATE TABLE shop.twin AS SELECT 2 AS n",
  );
  await admin.query("CREATE VIEW shop.of_twin AS SELECT n FROM twin", { ...postgres, schema: "back" });
  expect(await rowsOf("SELECT n FROM shop.of_twin")).toEqual([[1]]);
});

test("a connection takes DuckDB's meaning by a setting, or by its principal's default", async () => {
  async function half(options?: string) {
    await using client = await connectPostgres({ ...login, options });
    return (await client.query("SELECT 7 / 2 AS half")).rows[0].half;
  }
  expect([await half(), await half("-c lakehouse.dialect=duckdb")]).toEqual([3, 3.5]);
  await lake.cli(["user", "update", login.user, "--wire-dialect", "duckdb"]);
  expect([await half(), await half("-c lakehouse.dialect=postgres")]).toEqual([3.5, 3]);
  await lake.cli(["user", "update", login.user, "--wire-dialect", "postgres"]);
});

test("what only DuckDB has works, and says so if it brings DuckDB's meaning", async () => {
  const own = await admin.query(
    "FROM shop.orders SELECT id / 2, median(id), list_sum([1, 2]) GROUP BY ALL ORDER BY ALL LIMIT 1",
    postgres,
  );
  expect([own.rows, own.warnings]).toEqual([[[0, 0.5, "3"]], []]);
  const whole = await admin.query("SELECT {half: $1 / 2}", { ...postgres, parameters: [7] });
  expect([whole.rows, whole.warnings]).toEqual([[[{ half: 3.5 }]], [expect.stringContaining("DuckDB's meaning")]]);
});

test.each([
  "SELECT COLUMNS('n') / 2 FROM (SELECT 7 AS n)",
  "SELECT list_transform([7], lambda n, i: n / 2)[1]",
  "SELECT a / 2 FROM (PIVOT (SELECT 'a' AS k, 7 AS n) ON k IN ('a') USING max(n))",
  "SELECT a / 2 FROM (SELECT 'a' AS k, 7 AS n) PIVOT (max(n) FOR k IN ('a'))",
  "SELECT v / 2 FROM (SELECT 7 AS n) UNPIVOT (v FOR k IN (n))",
])("%s has DuckDB's meaning", async (sql) => {
  expect(await rowsOf(sql, postgres)).toEqual([[3.5]]);
});

test.each([
  ["SELECT * FROM shop.orders WHERE id = $1 AND placed > $2 AND code LIKE $3 LIMIT $4", [23, 1184, 25, 20]],
  ["SELECT $1, $2::date, total * $3 FROM shop.orders WHERE id = ANY($4)", [25, 1082, 1700, 1007]],
  ["INSERT INTO shop.orders (total, id) VALUES ($1, $2)", [1700, 23]],
  ["UPDATE shop.orders SET placed = $2 WHERE id IN ($1, 5) RETURNING id", [23, 1184]],
])("the parameters of %s are described", async (sql, types) => {
  using client = await connectRaw(loginOf(lake, "admin@localhost", lake.adminToken));
  const [, { body }] = await client.send(message("P", "", sql, 0), message("D", Buffer.from("S"), ""), message("S"));
  expect(types.map((_, at) => body.readInt32BE(2 + 4 * at))).toEqual(types);
});

test.each([
  "id = 1",
  "id IN (1, 7)",
  "id = ANY('{1,7}')",
  "id BETWEEN 1 AND 3 / 2",
  "code LIKE '7%'",
  "placed < date '2024-01-02' + interval '9 hours'",
  "placed < '2024-01-02 09:00'",
])("%s reads one file of three", async (condition) => {
  const { columns, rows } = await admin.query(`EXPLAIN ANALYZE SELECT total FROM shop.orders WHERE ${condition}`, {
    ...postgres,
    timeZone: "Asia/Tokyo",
  });
  const place = columns.findIndex(({ name }) => name === "files_opened");
  expect(Number(rows[0][place])).toBe(1);
});
