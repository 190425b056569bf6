/** Transactions on the Postgres wire. A real Postgres is the oracle for what each batch does. */
import { createDatabase } from "@lakehouse/testing";
import type pg from "pg";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message, psql } from "../harness/pgwire.ts";

let lake: Lake;
let admin: Login;
let postgres: pg.ClientConfig;
let table: string;
let tables = 0;

beforeAll(async () => {
  lake = await borrowLake();
  admin = loginOf(lake, "admin@localhost", lake.adminToken);
  postgres = { connectionString: await createDatabase() };
  await lake.admin.query("CREATE SCHEMA wire");
});
afterAll(() => lake.stop());
beforeEach(async () => {
  table = `wire.t${++tables}`;
  await lake.admin.query(`CREATE TABLE ${table} (n INT)`);
});

const stored = async () => (await lake.admin.query(`SELECT n FROM ${table} ORDER BY n`)).rows.flat();

/** `+1` inserts that number, `?` reads the table, and `!` fails. */
function spelt(short: string): string {
  return short
    .replace(/\+(\d)/g, `INSERT INTO ${table} VALUES ($1)`)
    .replaceAll("?", `SELECT n FROM ${table} ORDER BY n`)
    .replaceAll("!", "SELECT * FROM wire.missing");
}

/** Each message's tags and rows, or its SQLSTATE. */
async function transcript(client: pg.Client, messages: string[]): Promise<unknown[]> {
  const describe = ({ command, rows }: pg.QueryResult) => [command, ...rows.flatMap(Object.values)].join(" ");
  return Array.fromAsync(messages, (each) =>
    client.query(spelt(each)).then(
      (results) => [results].flat().map(describe),
      ({ code }) => code,
    ),
  );
}

test.for([
  "+1; ! | ?",
  "+1; ?; +2 | ?",
  "+1; COMMIT; +2; ! | ?",
  "+1; ROLLBACK; +2 | ?",
  "+1; BEGIN; +2 | ? | ROLLBACK | ?",
  "BEGIN; +1; COMMIT; +2; ! | ?",
  "BEGIN; +1; !; COMMIT | ? | SHOW statement_timeout | COMMIT | ?",
  "+1; SAVEPOINT a | RELEASE a | COMMIT AND CHAIN | ?",
  "BEGIN; +1; SAVEPOINT a; +2; SAVEPOINT b; +3 | ROLLBACK TO a; ? | RELEASE b | ROLLBACK TO a; +4; COMMIT | ?",
  "BEGIN; SAVEPOINT a; +1; SAVEPOINT a; +2; RELEASE a; ? | ! | ROLLBACK TO a; ?; COMMIT | ?",
  "BEGIN READ ONLY; ? | ROLLBACK AND CHAIN | +1 | ROLLBACK | +2 | ?",
  "BEGIN; DROP TABLE IF EXISTS wire.missing; COMMIT | +1 RETURNING n; +2 RETURNING n + 1 | ?",
  "BEGIN; +1; COMMIT AND CHAIN; +2 | ROLLBACK | ?",
  "SET default_transaction_read_only = on | +1 | BEGIN READ WRITE; +2; COMMIT | ?",
  "BEGIN; ?; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ | ROLLBACK",
  "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ | SHOW transaction_isolation | ?; +1 | ?",
  "SET application_name = a; ! | SHOW application_name | SET LOCAL application_name = b; SHOW application_name | SHOW application_name",
  "SET application_name = a | BEGIN | DISCARD ALL | ROLLBACK | DISCARD TEMP | SHOW application_name | DISCARD ALL | SHOW application_name",
])("%s goes as it does in Postgres", async (script) => {
  await using ours = await connectPostgres(admin);
  await using theirs = await connectPostgres(postgres);
  await theirs.query(`CREATE SCHEMA IF NOT EXISTS wire; CREATE TABLE ${table} (n INT)`);
  const messages = script.split(" | ");
  expect(await transcript(ours, messages)).toEqual(await transcript(theirs, messages));
});

const extended = (short: string) => [
  message("P", "", spelt(short), 0),
  message("B", "", "", 0, 0, 0),
  message("E", "", [0]),
];
const sync = message("S");

test("statements up to a Sync are one commit, or none", async () => {
  using client = await connectRaw(admin);
  const versions = async () => (await lake.admin.query(`DESCRIBE HISTORY ${table}`)).rows.length;
  const before = await versions();
  const failed = await client.send(...["+1", "+2", "!", "+3"].flatMap(extended), sync);
  expect(failed.map(({ type }) => type).join("")).toBe("12C12C12EZ");
  expect([String(failed.at(-1)?.body), await stored()]).toEqual(["I", []]);
  await client.send(...["+4", "+5", "?"].flatMap(extended), sync);
  expect([await stored(), await versions()]).toEqual([[4, 5], before + 1]);
});

test("a lone write before a Sync is one statement, with no COMMIT of its own", async () => {
  using client = await connectRaw(admin);
  await client.send(...extended("+1"), sync);
  const { statements } = await lake.admin.history.listStatements({ pageSize: 2 });
  expect(statements.map(({ sql }) => sql)).toEqual([spelt("+1"), `CREATE TABLE ${table} (n INT)`]);
});

test("a client is told whether it is in a transaction, and whether that has failed", async () => {
  using client = await connectRaw(admin);
  const statuses = await Array.fromAsync(["BEGIN", "+1", "!", "ROLLBACK"], async (short) =>
    String((await client.send(message("Q", spelt(short)))).at(-1)?.body),
  );
  expect(statuses).toEqual(["T", "T", "E", "I"]);
});

test("a hang-up rolls back, and so does an error, so the next writer goes on", async () => {
  {
    using leaver = await connectRaw(admin);
    await leaver.send(message("Q", spelt("BEGIN; +1")));
  }
  await using failing = await connectPostgres(admin);
  await expect(failing.query(spelt("BEGIN; +2; !"))).rejects.toMatchObject({ code: "42P01" });
  await lake.admin.query(spelt("+3"), { timeoutMs: 30_000 });
  expect(await stored()).toEqual([3]);
});

test("a temporary table outlives its transaction, and DISCARD drops it", async () => {
  await using client = await connectPostgres(admin);
  await client.query("CREATE TEMP TABLE scratch AS SELECT 1 AS n");
  await client.query("BEGIN; INSERT INTO scratch VALUES (2); ROLLBACK");
  await client.query(`INSERT INTO ${table} FROM scratch`);
  expect(await stored()).toEqual([1]);
  await client.query("DISCARD TEMP");
  await expect(client.query("FROM scratch")).rejects.toMatchObject({ code: "42P01" });
});

test("a write with RETURNING can be described, in a transaction and beside a temporary table", async () => {
  await using client = await connectPostgres(admin);
  const insert = async (n: number) => (await client.query(`INSERT INTO ${table} VALUES ($1) RETURNING n`, [n])).rows;
  for (const [n, before] of ["BEGIN", "SAVEPOINT a", "COMMIT; CREATE TEMP TABLE scratch (n INT)"].entries()) {
    await client.query(before);
    expect(await insert(n), before).toEqual([{ n }]);
  }
  expect(await stored()).toEqual([0, 1, 2]);
});

test("psql's single transaction and its ON_ERROR_ROLLBACK work", async () => {
  const commands = (...all: string[]) => all.flatMap((short) => ["-c", spelt(short)]);
  await psql(admin, "--single-transaction", "-v", "ON_ERROR_STOP=on", ...commands("+1", "!"));
  expect(await stored()).toEqual([]);
  await psql(admin, "-v", "ON_ERROR_ROLLBACK=on", ...commands("BEGIN", "+2", "!", "+3", "COMMIT"));
  expect(await stored()).toEqual([2, 3]);
});
