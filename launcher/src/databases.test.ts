import { createLog, createShutdown } from "@lakehouse/runtime";
import { temporaryFolder } from "@lakehouse/testing";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { givenDatabases, startDatabases } from "./databases.ts";

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows[0];
}

test("the private server is durable, and keeps DuckLake's roles out of the control database", async () => {
  const dir = temporaryFolder();
  const shutdown = createShutdown(createLog("test", "silent"));
  onTestFinished(shutdown.run);
  const passwords = { superuser: "s", control: "c", ducklake: "d", reader: "r" };
  const start = () => startDatabases(dir, passwords, { shutdown, fail: () => {} });
  await query((await start()).LAKEHOUSE_DATABASE_URL, "CREATE TABLE kept AS SELECT current_setting('fsync') AS fsync");
  await shutdown.run();

  const urls = await start();
  expect(await query(urls.LAKEHOUSE_DATABASE_URL, "TABLE kept")).toEqual({ fsync: "on" });
  const powers = "SELECT rolsuper, rolcreaterole FROM pg_roles WHERE rolname = current_user";
  expect(await query(urls.LAKEHOUSE_DUCKLAKE_URL, powers)).toEqual({ rolsuper: false, rolcreaterole: true });
  expect(await query(urls.LAKEHOUSE_DUCKLAKE_READ_URL, powers)).toEqual({ rolsuper: false, rolcreaterole: false });
  for (const url of [urls.LAKEHOUSE_DUCKLAKE_URL, urls.LAKEHOUSE_DUCKLAKE_READ_URL]) {
    await expect(query(url.replace(/ducklake$/, "control"), "SELECT 1")).rejects.toThrow("permission denied");
  }
});

test("a named server needs both databases, and is read as the owner by default", () => {
  const LAKEHOUSE_DATABASE_URL = "postgres://a:p@127.0.0.1/control";
  const LAKEHOUSE_DUCKLAKE_URL = "postgres://lake%40corp:p@127.0.0.1/ducklake";
  expect(givenDatabases({})).toBeUndefined();
  expect(() => givenDatabases({ LAKEHOUSE_DATABASE_URL })).toThrow("LAKEHOUSE_DUCKLAKE_URL is not set");
  expect(givenDatabases({ LAKEHOUSE_DATABASE_URL, LAKEHOUSE_DUCKLAKE_URL })).toMatchObject({
    LAKEHOUSE_DUCKLAKE_READ_URL: LAKEHOUSE_DUCKLAKE_URL,
    LAKEHOUSE_DUCKLAKE_READ_ROLE: "lake@corp",
  });
});
