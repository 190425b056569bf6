/** Keys, CHECK, ON CONFLICT and RETURNING over the Postgres wire, with a real Postgres as the oracle. */
import { readFileSync } from "node:fs";
import { createDatabase } from "@lakehouse/testing";
import type pg from "pg";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";
import { openSession } from "../harness/postgres.ts";

const lake = await borrowLake();
const ours = await connectPostgres(loginOf(lake, "admin@localhost", lake.adminToken));
const theirs = await openSession(await createDatabase());
afterAll(() => Promise.all([ours.end(), theirs.end()]).then(() => lake.stop()));
for (const client of [ours, theirs]) await client.query("CREATE SCHEMA k");

const lists: Record<string, string[]> = Object.assign(
  {},
  ...["constraints", "conflicts"].map((name) => parse(readFileSync(new URL(`${name}.yaml`, import.meta.url), "utf8"))),
);

async function outcome(client: pg.Client, text: string): Promise<object> {
  return client.query({ text, rowMode: "array" }).then(
    ({ rowCount, rows, fields }) => ({
      rowCount,
      columns: fields.map(({ name }) => name),
      rows: rows.map((row) => JSON.stringify(row)).sort(),
    }),
    ({ code }) => ({ code }),
  );
}

test.each(Object.entries(lists))("%s", async (_, statements) => {
  for (const client of [ours, theirs]) await client.query("DROP TABLE IF EXISTS k.t");
  for (const statement of statements) {
    for (const sql of [statement, "SELECT * FROM k.t"])
      expect.soft(await outcome(ours, sql), `${statement}: ${sql}`).toEqual(await outcome(theirs, sql));
  }
});
