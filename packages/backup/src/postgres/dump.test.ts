import { openDatabase } from "@lakehouse/database";
import { createDatabase, temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { openLocation } from "../location.ts";
import type { LocationSettings } from "../settings.ts";
import { differingTables, dumpDatabase, loadSchemas } from "./dump.ts";
import { transactionSettings } from "./rows.ts";

const { signal } = new AbortController();

async function database(sql: string) {
  const opened = openDatabase(await createDatabase());
  onTestFinished(opened.close);
  await opened.query(sql);
  return opened;
}

async function dump(sql: string) {
  const source = await database(`CREATE SCHEMA later; CREATE TABLE later.migrations (name text); ${sql}`);
  const folder = openLocation(await temporaryFolder(), {} as LocationSettings).folder("backup");
  const schemas = await source.transaction(async (snapshot) => {
    await snapshot.query(transactionSettings);
    return dumpDatabase(snapshot, "control", folder, signal);
  });
  return { source, folder, schemas };
}

test("a schema that no release has yet comes back, with every value and counter", async () => {
  const { source, folder, schemas } = await dump(String.raw`
    CREATE TYPE later.mood AS ENUM ('it''s', 'fine');
    CREATE TABLE later."Odd ""one""" (id serial PRIMARY KEY, mood later.mood, twice int GENERATED ALWAYS AS (id * 2) STORED,
      words text COLLATE "C", f float8, n numeric, j json, b bytea, at timestamptz, span interval, list text[]);
    INSERT INTO later."Odd ""one""" (mood, words, f, n, j, b, at, span, list) VALUES
      ('it''s', E'a\nb\r\u2028\\N"😀', '-0', 1e-400, '{"a":  "\u0000"}', '\x00ff', 'infinity', '-1 mon 2 days', '{NULL,"NULL",""}'),
      (NULL, '', 0.1::float8 + 0.2, 'NaN', 'null', '', '0001-01-01 00:00:00.000001+00 BC', NULL, '[0:0]={x}');
    INSERT INTO later."Odd ""one""" (words) SELECT repeat('é', 3000) || i FROM generate_series(1, 498) i;
    CREATE VIEW later.counted AS SELECT count(*) FROM later."Odd ""one""";`);
  const target = await database("SELECT");
  await target.transaction(async (transaction) => {
    await transaction.query(transactionSettings);
    await loadSchemas(transaction, schemas, folder, signal);
    expect(await differingTables(transaction, schemas)).toEqual([]);
  });
  for (const sql of [
    'SELECT t::text FROM later."Odd ""one""" t ORDER BY id',
    'INSERT INTO later."Odd ""one""" DEFAULT VALUES RETURNING id, twice',
    "TABLE later.counted",
  ])
    expect(await target.query(sql)).toEqual(await source.query(sql));
});

test("what a restore would lose is refused", async () => {
  await expect(dump("CREATE TABLE later.parted (n int) PARTITION BY RANGE (n)")).rejects.toThrow('"parted"');
});
