/** `SELECT … FOR UPDATE` on the Postgres wire. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, type Login } from "../harness/pgwire.ts";
import { openShop } from "../harness/shop.ts";

let lake: Lake;
let ana: Login;

beforeAll(async () => {
  lake = await borrowLake();
  ana = await openShop(lake);
  await lake.admin.query("CREATE TABLE shop.counter AS SELECT 1 AS id, 0 AS n");
});
afterAll(() => lake.stop());

test("of transactions that read a row for update and then write it, none loses another's change", async () => {
  async function increment(): Promise<void> {
    await using client = await connectPostgres(ana);
    await client.query("BEGIN");
    const { rows } = await client.query("SELECT n FROM shop.counter WHERE id = $1 FOR UPDATE", [1]);
    await client.query("UPDATE shop.counter SET n = $1", [rows[0].n + 1]);
    await client.query("COMMIT");
  }
  await Promise.all([increment(), increment(), increment()]);
  expect((await lake.admin.query("SELECT n FROM shop.counter")).rows).toEqual([[3]]);
});

test("outside a transaction it leaves no lock and no version", async () => {
  const versions = async () => (await lake.admin.query("DESCRIBE HISTORY shop.counter")).rows.length;
  const before = await versions();
  await using client = await connectPostgres(ana);
  expect((await client.query("SELECT id FROM shop.counter FOR SHARE;")).rows).toEqual([{ id: 1 }]);
  expect(await versions()).toBe(before);
  await lake.admin.query("DELETE FROM shop.counter WHERE id = 2");
});

test.each([
  ["SELECT id FROM shop.orders FOR UPDATE", "42501"],
  ["SELECT id FROM shop.counter FOR UPDATE SKIP LOCKED", "0A000"],
  ["SELECT id FROM (SELECT id FROM shop.counter) AS c FOR UPDATE", "0A000"],
])("%s is refused", async (sql, code) => {
  await using client = await connectPostgres(ana);
  await expect(client.query(sql)).rejects.toMatchObject({ code });
});
