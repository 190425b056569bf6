/** A statement's label, from each client. */
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";

let lake: Lake;

beforeAll(async () => {
  lake = await borrowLake();
});
afterAll(() => lake.stop());

/** Of the newest statements, oldest first. */
async function labels(count: number): Promise<string[]> {
  const { statements } = await lake.admin.history.listStatements({ pageSize: count });
  return statements.map(({ label }) => label).reverse();
}

test("a request's label is kept with a statement, a refusal and a download", async () => {
  await lake.admin.query("SELECT 1", { label: "it's a report" });
  await expect(lake.admin.query("FROM no.such", { label: "refused" })).rejects.toMatchObject({ code: "NOT_FOUND" });
  await text((await lake.admin.statements.downloadResult({ sql: "SELECT 1", label: "download" })).data);
  await lake.cli(["sql", "--label", "cli", "SELECT 1"]);
  await lake.admin.query("SELECT 1");
  expect(await labels(5)).toEqual(["it's a report", "refused", "download", "cli", ""]);
  await expect(lake.admin.query("SELECT 1", { label: "x".repeat(1001) })).rejects.toThrow("at most 1,000 characters");
});

test("a session's label is that of each statement that has none, and of its COMMIT", async () => {
  await using session = await lake.admin.session({ label: "model" });
  await session.transaction((transaction) => transaction.query("CREATE SCHEMA labelled", { label: "own" }));
  expect(await labels(2)).toEqual(["own", "model"]);
});

test("on the wire it is lakehouse.label, or else application_name", async () => {
  const { principal } = await lake.admin.identity.getCaller({});
  await using client = await connectPostgres(loginOf(lake, principal?.name ?? "", lake.adminToken));
  await client.query("SET application_name = 'tool'; SELECT 1; SET lakehouse.label = 'chart'; SELECT 2");
  await client.query("RESET lakehouse.label; SELECT 3");
  expect(await labels(3)).toEqual(["tool", "chart", "tool"]);
});
