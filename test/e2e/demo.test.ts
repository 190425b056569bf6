import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type DevLake, startLake } from "./harness/lake.ts";

let lake: DevLake;
beforeAll(async () => {
  lake = await startLake({ demo: true });
});
afterAll(() => lake.stop());

const tokens = () => join(lake.folder, "lake/demo");

async function rowsFor(role: string, sql: string) {
  const token = (await readFile(join(tokens(), `${role}.token`), "utf8")).trim();
  return (await createClient({ url: lake.url, token }).query(sql)).rows;
}

test("each user gets what the greeting says", async () => {
  expect(lake.process.output()).toContain("analyst@example.com");
  const summary = "SELECT count(DISTINCT region), bool_and(email LIKE '%@%') FROM customers";
  expect(await rowsFor("engineer", summary)).toEqual([["3", true]]);
  expect(await rowsFor("analyst", summary)).toEqual([["1", false]]);
  expect(await rowsFor("engineer", "SELECT sum(orders) FROM monthly_revenue")).toEqual([["100000"]]);
  expect(await rowsFor("analyst", "SELECT count(*) FROM orders")).toEqual(
    await rowsFor("engineer", "SELECT sum(orders) FROM monthly_revenue WHERE region = 'Europe'"),
  );
  await expect(rowsFor("auditor", "FROM orders")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
});

test("a later start keeps the user's changes, and one after a fill that was cut short finishes it", async () => {
  await lake.admin.query("DROP VIEW demo.monthly_revenue");
  await lake.admin.query("DELETE FROM demo.orders WHERE id > 10");
  await lake.process.restart();
  await expect(rowsFor("engineer", "FROM monthly_revenue")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });

  await rm(tokens(), { recursive: true });
  await lake.process.restart();
  expect(await rowsFor("engineer", "SELECT sum(orders) FROM monthly_revenue")).toEqual([["10"]]);
});
