/** Cursors, SQL's PREPARE, the statements of pools, and how tools name their tables. A real Postgres is the oracle. */
import { createDatabase } from "@lakehouse/testing";
import type pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message } from "../harness/pgwire.ts";

let lake: Lake;
let admin: Login;
let postgres: pg.ClientConfig;

beforeAll(async () => {
  lake = await borrowLake();
  admin = loginOf(lake, "admin@localhost", lake.adminToken);
  postgres = { connectionString: await createDatabase() };
});
afterAll(() => lake.stop());

/** Each message's tags, counts and rows, or its SQLSTATE. */
async function transcript(config: pg.ClientConfig, messages: string[]): Promise<string[]> {
  await using client = await connectPostgres(config);
  const describe = ({ command, rowCount, rows }: pg.QueryResult) => `${command} ${rowCount} ${JSON.stringify(rows)}`;
  return await Array.fromAsync(messages, (sql) =>
    client.query(sql).then(
      (results) => `${sql}: ${[results].flat().map(describe)}`,
      (error) => `${sql}: ${error.code}`,
    ),
  );
}

const nine = "SELECT n::int AS n FROM generate_series(1, 9) t(n) ORDER BY n";
const scripts = {
  "a cursor moves forward": `BEGIN | DECLARE c NO SCROLL CURSOR FOR ${nine} | FETCH FORWARD 0 FROM c | FETCH c | FETCH 2 c
    | MOVE 0 c | MOVE NEXT IN c | FETCH RELATIVE 2 FROM c | FETCH ABSOLUTE 7 c | FETCH ALL c | FETCH c | MOVE ALL c
    | CLOSE c | FETCH c | ROLLBACK`,
  "a cursor refuses to go back": `BEGIN | DECLARE c NO SCROLL CURSOR FOR ${nine} | FETCH 3 c | FETCH PRIOR c | FETCH c | ROLLBACK
    | BEGIN | DECLARE c NO SCROLL CURSOR FOR ${nine} | MOVE FORWARD ALL c | FETCH ABSOLUTE 2 c`,
  "only a cursor WITH HOLD outlasts a commit": `DECLARE c CURSOR FOR ${nine} | BEGIN | DECLARE c CURSOR FOR ${nine}
    | DECLARE h CURSOR WITH HOLD FOR ${nine} | FETCH h | COMMIT; BEGIN; FETCH c | ROLLBACK | FETCH h
    | DECLARE h CURSOR WITH HOLD FOR SELECT 1 | BEGIN; DECLARE g CURSOR WITH HOLD FOR SELECT 1; ROLLBACK | FETCH g
    | CLOSE ALL | FETCH h`,
  "a cursor goes with the savepoint that it was declared under": `BEGIN; SAVEPOINT a; DECLARE old CURSOR FOR ${nine}; RELEASE a
    | SAVEPOINT b; DECLARE young CURSOR FOR ${nine}; FETCH old; ROLLBACK TO b | FETCH old | FETCH young`,
  "PREPARE and EXECUTE": `PREPARE bad AS TABLE missing | PREPARE open AS SELECT $1 + 1 AS n | EXECUTE open(1.5) | PREPARE p (int, text, numeric(3, 1)) AS SELECT $1 + $1 AS n, $2 AS t, $3 AS d
    | EXECUTE p(1 + 2, 'it''s', 1.2345) | EXECUTE p(NULL, NULL, 1) | EXECUTE p(1) | PREPARE p AS SELECT 1 | DEALLOCATE p
    | EXECUTE p | PREPARE q (int[]) AS SELECT 2 = ANY($1) AS found | EXECUTE q(ARRAY[1, 2]) | DISCARD ALL | EXECUTE q(NULL)`,
  "pools reset a connection": `SET application_name = 'x' | SELECT pg_advisory_unlock_all(); CLOSE ALL; UNLISTEN *; RESET ALL;
    | SHOW application_name | SET SESSION AUTHORIZATION DEFAULT;RESET ALL;CLOSE ALL;UNLISTEN *;SELECT pg_advisory_unlock_all();DISCARD SEQUENCES;DISCARD TEMP
    | DISCARD PLANS | SET ssl_renegotiation_limit = 0`,
  set_config: `SELECT current_setting('application_name') AS old, pg_catalog.set_config('application_name', 'a', false)
    | BEGIN | SELECT set_config('application_name', 'b', true) | SHOW application_name | COMMIT | SHOW application_name
    | SELECT set_config('bytea_output','hex',false) FROM pg_show_all_settings() WHERE name = 'bytea_output'`,
  "a write without a schema follows the search path": `CREATE SCHEMA near; CREATE SCHEMA far; CREATE TABLE far.t (n int PRIMARY KEY)
    | SET search_path = missing, near, far | INSERT INTO t VALUES (1) | CREATE TABLE _own (n int REFERENCES t) | TABLE near._own
    | CREATE TABLE t (n int) | INSERT INTO t VALUES (2) | CREATE TEMP TABLE t (n int) | INSERT INTO t VALUES (3) | DROP TABLE t
    | UPDATE t SET n = n * 10 | ALTER TABLE t RENAME TO __temp_t | DELETE FROM t WHERE n < 0 | DROP TABLE IF EXISTS missing
    | SELECT __temp_t.n FROM near.__temp_t | CREATE VIEW v AS SELECT n FROM t | TABLE v | TABLE far.t | INSERT INTO missing VALUES (1)`,
  "ON COMMIT DROP": `CREATE TEMP TABLE kept (n int) ON COMMIT PRESERVE ROWS | CREATE TEMP TABLE gone (n int) ON COMMIT DROP
    | TABLE gone | BEGIN | CREATE TEMP TABLE a ON COMMIT DROP AS SELECT 1 AS n | ALTER TABLE a RENAME TO b
    | CREATE TEMP TABLE IF NOT EXISTS kept (n int) ON COMMIT DROP | SAVEPOINT s | DROP TABLE kept
    | CREATE TEMP TABLE kept (n int) ON COMMIT DROP | ROLLBACK TO s | INSERT INTO kept TABLE b | COMMIT | TABLE b | TABLE kept`,
  "one statement empties or drops several tables, or none": `CREATE SCHEMA several; CREATE TABLE several.a (n int); CREATE TABLE several.b (n int)
    | INSERT INTO several.a VALUES (1) | DROP TABLE several.a, several.missing | TABLE several.a
    | TRUNCATE ONLY several.a, several.b RESTART IDENTITY | TABLE several.a
    | DROP TABLE IF EXISTS several.a, several.missing, several.b CASCADE | TABLE several.b`,
};

test.each(Object.entries(scripts))("%s", async (_, script) => {
  const messages = script.split("|").map((sql) => sql.trim());
  expect(await transcript(admin, messages)).toEqual(await transcript(postgres, messages));
});

test("a cursor takes parameters, is described as a portal, and can be binary", async () => {
  using raw = await connectRaw(admin);
  const declare = "DECLARE c BINARY CURSOR WITH HOLD FOR SELECT $1 + 1 AS n";
  const declared = await raw.send(
    message("P", "", declare, 1, [23]),
    message("B", "", "", 0, 1, [1], Buffer.from("6"), 0),
    message("E", "", [0]),
    message("D", Buffer.from("P"), "c"),
    message("S"),
  );
  expect(declared.map(({ type }) => type).join("")).toBe("12CTZ");
  const [, row] = await raw.send(message("Q", "FETCH c"));
  expect(row?.body).toEqual(Buffer.of(0, 1, 0, 0, 0, 4, 0, 0, 0, 7));
});
