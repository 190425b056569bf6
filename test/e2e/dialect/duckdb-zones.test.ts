/** DuckDB's dialect under a time zone. Plain DuckDB with that setting says what the caller's own SQL should give. */
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { LakehouseClient } from "@lakehouse/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";

const timeZone = "Asia/Kolkata";
const ana = "ana@zones.example";
let lake: Lake;
let reader: { client: LakehouseClient; token: string };
let plain: DuckDBConnection;

async function run(...statements: string[]) {
  for (const sql of statements) await lake.admin.query(sql);
}

const inZone = async (sql: string, client = lake.admin) => (await client.query(sql, { timeZone })).rows;
const conflicts = (work: Promise<unknown>) => expect(work).rejects.toMatchObject({ reason: "ZONE_CONFLICT" });

beforeAll(async () => {
  lake = await borrowLake();
  reader = await lake.user(ana);
  plain = await (await DuckDBInstance.create(":memory:", { threads: "1" })).connect();
  const setUp = [
    "CREATE SCHEMA z",
    `CREATE TABLE z.events AS FROM (VALUES (1, TIMESTAMPTZ '2030-12-31 20:00:00Z'), (2, '2030-06-01 01:00:00Z'), (3, NULL)) t(id, seen)`,
    "CREATE VIEW z.later AS SELECT id, seen, max(seen) OVER () AS last FROM z.events WHERE seen > '2030-01-01 00:00:00+00'",
  ];
  await run(...setUp, `GRANT SELECT ON SCHEMA z TO "${ana}"`);
  await plain.run(`${setUp.join(";")}; SET TimeZone = '${timeZone}'`);
});
afterAll(() => lake.stop());

test.each([
  "SELECT seen::VARCHAR, seen::DATE::VARCHAR, year(seen)::INT, date_trunc('day', seen)::VARCHAR FROM z.events ORDER BY id",
  "SELECT id FROM z.events WHERE seen >= '2031-01-01' OR seen < TIMESTAMP '2030-06-01 06:00'",
  "SELECT strftime(last, '%c'), (seen + INTERVAL 2 MONTH)::VARCHAR FROM z.later ORDER BY id",
  "PIVOT z.events ON year(seen) USING max(id)",
])("%s", async (sql) => {
  const expected = (await plain.runAndReadAll(sql)).getRowsJson();
  expect(await inZone(sql)).toEqual(expected);
  // The engine and the caches keep nothing of the zone.
  expect((await lake.admin.query(sql)).rows).not.toEqual(expected);
});

test("a write reads its times in the zone, and the table's checks stay in UTC", async () => {
  await run("CREATE TABLE z.log (seen TIMESTAMPTZ PRIMARY KEY, added TIMESTAMPTZ DEFAULT now(), n INT CHECK (n > 0))");
  const checks = [{ kind: "predicate", predicate: "year(seen) = 2030" }];
  await lake.admin.layouts.setChecks({ project: "lake", schema: "z", table: "log", checks });
  await inZone("INSERT INTO z.log (seen) VALUES ('2031-01-01 01:00')");
  expect(await inZone("UPDATE z.log SET n = year(seen) RETURNING hour(seen)::INT")).toEqual([[1]]);
  await expect(inZone("INSERT INTO z.log (seen) VALUES ('2030-12-31 19:30:00Z')")).rejects.toMatchObject({
    reason: "UNIQUE_VIOLATED",
  });
  await inZone("CREATE TABLE z.days AS SELECT seen::DATE AS day FROM z.log");
  expect((await lake.admin.query("SELECT seen, n, day FROM z.log, z.days")).rows).toEqual([
    ["2030-12-31 19:30:00+00", 2031, "2031-01-01"],
  ]);
});

test.each([
  "year(seen) = 2030",
  "seen < '2031-01-01'",
  "seen::VARCHAR LIKE '2030%'",
  "current_date > DATE '2000-01-01'",
  "seen > now() - INTERVAL 1 DAY",
  "to_json({seen: seen}) LIKE '%2030%'",
  "id IN (FROM range(year(now())))",
  "id IN (SELECT id FROM z.later WHERE last::DATE > '2030-12-31')",
])("no zone changes what the filter %s lets through", async (filter) => {
  await run(
    "CREATE TABLE IF NOT EXISTS z.policed AS FROM z.events",
    `ALTER TABLE z.policed SET ROW FILTER (${filter})`,
  );
  await conflicts(inZone("SELECT id FROM z.policed", reader.client));
  expect(await inZone("SELECT count(*)::INT FROM z.policed")).toEqual([[3]]);
});

test("a policy that only compares instants takes any zone, also on the wire", async () => {
  await run("CREATE TABLE z.open AS FROM z.events", "ALTER TABLE z.open SET ROW FILTER (seen <> now() AND id < 2)");
  const client = await connectPostgres({
    ...loginOf(lake, ana, reader.token),
    options: `-c lakehouse.dialect=duckdb -c TimeZone=${timeZone}`,
  });
  const { rows } = await client.query("SELECT seen, seen::VARCHAR AS text FROM z.open").finally(() => client.end());
  expect(rows).toEqual([{ seen: new Date("2030-12-31T20:00:00Z"), text: "2031-01-01 01:30:00+05:30" }]);
  await run("ALTER TABLE z.open ALTER COLUMN seen SET MASK digest");
  await conflicts(inZone("FROM z.open", reader.client));
});

test("nor does it change a view, a macro, a partition, a default, a CHECK or a version", async () => {
  await run(
    "CREATE VIEW z.dates AS SELECT seen::DATE AS day FROM z.events",
    "CREATE MACRO z.date_of(x) AS x::DATE",
    "CREATE TABLE z.parted LIKE z.events",
    "ALTER TABLE z.parted SET PARTITIONED BY (year(seen))",
    "CREATE TABLE z.dated (n INT, day DATE DEFAULT current_date)",
    "CREATE TABLE z.checked (seen TIMESTAMPTZ CHECK (hour(seen) < 12))",
  );
  for (const sql of [
    "FROM z.dates",
    "SELECT z.date_of(now())",
    "INSERT INTO z.parted FROM z.events",
    "INSERT INTO z.dated (n) VALUES (1)",
    "INSERT INTO z.checked VALUES (now())",
    "FROM z.events AT (TIMESTAMP => '2999-01-01')",
    "CREATE VIEW z.local AS SELECT seen::DATE AS day FROM z.events",
    "ALTER TABLE z.events ADD since TIMESTAMPTZ DEFAULT '2030-01-01'",
    "ALTER TABLE z.events ADD CHECK (year(seen) > 0)",
    "ALTER TABLE z.events SET ROW FILTER (year(seen) = 2030)",
  ])
    await conflicts(inZone(sql));
  expect(await inZone("SELECT count(*)::INT FROM z.events AT (TIMESTAMP => '2999-01-01 00:00:00Z')")).toEqual([[3]]);
});
