/** `pg_catalog` and `information_schema` on the Postgres wire. A real Postgres is the oracle. */
import { readFileSync } from "node:fs";
import { createDatabase } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { outcomeOf } from "../dialect/oracle.ts";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, type Login, loginOf, psql } from "../harness/pgwire.ts";
import { openShop } from "../harness/shop.ts";

const cases: { definitions: string; queries: string[] } = parse(
  readFileSync(new URL("catalog.yaml", import.meta.url), "utf8"),
);
let lake: Lake;
let admin: Login;
let ana: Login;

beforeAll(async () => {
  lake = await borrowLake();
  admin = loginOf(lake, "admin@localhost", lake.adminToken);
  ana = await openShop(lake);
  await lake.admin.query("CREATE TABLE shop.open AS FROM range(7) t(n)");
  await lake.admin.query("CREATE TABLE shop.copied AS FROM shop.orders");
  await lake.admin.query("CREATE TABLE shop.held AS SELECT sum(total) AS total FROM shop.orders");
});
afterAll(() => lake.stop());

async function rowsFor(login: Login, sql: string): Promise<string[]> {
  await using client = await connectPostgres(login);
  return (await client.query({ text: sql, rowMode: "array" })).rows.map(String);
}

test("the catalog of the same definitions is Postgres's", async () => {
  await using ours = await connectPostgres(admin);
  await using theirs = await connectPostgres({ connectionString: await createDatabase() });
  for (const client of [ours, theirs]) await client.query(cases.definitions);
  for (const sql of cases.queries) {
    const [mine, wanted] = await Promise.all(
      [ours, theirs].map(async (client) => {
        const outcome = await outcomeOf(client, sql);
        return "code" in outcome ? outcome.message.split(":")[0] : { ...outcome, rows: outcome.rows.toSorted() };
      }),
    );
    expect.soft(mine, sql).toEqual(wanted);
  }
});

test("a table's columns are listed in order, also without ORDER BY", async () => {
  const listing = `SELECT attname, col_description(c.oid, attnum) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    JOIN pg_type t ON t.oid = atttypid WHERE relname = 'orders'`;
  expect(await rowsFor(ana, listing)).toEqual(["id,", "total,", "placed,", "tags,", "card,"]);
  expect(await rowsFor(ana, "SELECT count(*) FROM pg_attribute WHERE attrelid = 'shop.orders'::regclass")).toEqual([
    "5",
  ]);
});

describe("a reader", () => {
  test("is told a table's rows and bytes only if no policy narrows it", async () => {
    const sizes = `SELECT c.relname, reltuples, n_live_tup, pg_total_relation_size(c.oid) > 0
      FROM pg_class c JOIN pg_stat_user_tables ON relid = c.oid WHERE schemaname = 'shop' ORDER BY 1`;
    expect(await rowsFor(admin, sizes)).toEqual([
      "copied,4,4,true",
      "held,1,1,true",
      "open,7,7,true",
      "orders,4,4,true",
    ]);
    expect(await rowsFor(ana, sizes)).toEqual(["copied,-1,,", "held,-1,,", "open,7,7,true", "orders,-1,,"]);
    expect(await rowsFor(ana, "SELECT pg_database_size('lake') = pg_table_size('shop.open')")).toEqual(["true"]);
  });

  test("is told what they may do", async () => {
    const asked = `SELECT has_table_privilege('shop.open', 'insert'), has_table_privilege('shop.orders', 'insert'),
      has_any_column_privilege(current_user, 'shop.orders', 'update, select'), has_table_privilege('shop.recent', 'delete'),
      has_schema_privilege('shop', 'create'), has_database_privilege('lake', 'create')`;
    expect(await rowsFor(ana, asked)).toEqual(["true,false,true,false,true,false"]);
    expect(await rowsFor(admin, asked)).toEqual(["true,true,true,false,true,true"]);
    const listed = "SELECT privilege_type FROM information_schema.table_privileges WHERE table_name = 'orders'";
    expect(await rowsFor(ana, listed)).toEqual(["SELECT"]);
    const others = "SELECT has_table_privilege('admin@localhost', 'shop.open', 'select')";
    await expect(rowsFor(ana, others)).rejects.toThrow("your own privileges");
  });

  test("can't tell a hidden table from a missing one, by its name or by its number", async () => {
    const [oid] = await rowsFor(admin, "SELECT 'secret.plans'::regclass::oid");
    const about = (table: string) =>
      `SELECT to_regclass('${table}'), has_table_privilege('${table}', 'select'), pg_get_viewdef('${table}')`;
    expect(await rowsFor(ana, about("secret.plans"))).toEqual([",,"]);
    expect(await rowsFor(ana, `SELECT ${oid}::regclass, pg_relation_size(${oid})`)).toEqual([`${oid},`]);
    await expect(rowsFor(ana, "SELECT pg_relation_size('secret.plans')")).rejects.toThrow("does not exist");
    const own = ["objects", "definitions", "sizes"].map((name) => rowsFor(ana, `SELECT * FROM pg_lakehouse_${name}`));
    const shown = (await Promise.all(own)).join();
    expect(shown).toContain("orders");
    expect(shown).not.toMatch(new RegExp(`secret|plans|${oid}`));
  });
});

test("a connection in DuckDB's dialect lists DuckDB's types, and still serves psql", async () => {
  const types = "SELECT data_type FROM information_schema.columns WHERE table_name = 'orders' AND ordinal_position < 3";
  const commands = ["SET lakehouse.dialect = duckdb", types, "\\d shop.open", "\\dt+ shop.orders"];
  const { stdout, stderr } = await psql(ana, "-qAt", ...commands.flatMap((command) => ["-c", command]));
  expect([stderr, ...stdout.trim().split("\n")]).toEqual([
    "",
    "INTEGER",
    "DECIMAL(10,2)",
    "n|bigint|||",
    "shop|orders|table|admin@localhost|permanent|heap||All orders",
  ]);
});
