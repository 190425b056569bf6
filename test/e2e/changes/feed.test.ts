/** What the generated histories and the governance scenarios leave out: types, clients, retention and cost. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, connectRaw, loginOf, message } from "../harness/pgwire.ts";
import { failuresOf, runPass } from "../harness/upkeep.ts";

let lake: Lake;
const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
async function run(...statements: string[]): Promise<number> {
  const results = await Array.fromAsync(statements, (sql) => lake.admin.query(sql));
  return Number(results.at(-1)?.snapshotId);
}

beforeAll(async () => {
  lake = await borrowLake();
  await run("CREATE SCHEMA feed");
});
afterAll(() => lake.stop());

test("deleted rows keep their values after a rewrite and a merge, and upkeep is no change", async () => {
  const made = await run("CREATE TABLE feed.big AS SELECT range::INT AS a, (range % 300)::INT AS b FROM range(200000)");
  await run(...[1, 2, 3].map((n) => `INSERT INTO feed.big VALUES (-${n}, 0)`));
  const deleted = await run("DELETE FROM feed.big WHERE a BETWEEN 0 AND 69999");
  expect(failuresOf(await runPass(lake.admin, "feed.big"))).toEqual([]);
  expect((await rows("DESCRIBE HISTORY feed.big"))[0]).toContain("compact");
  expect(await rows(`FROM table_changes('feed.big', ${deleted})`)).toEqual([]);
  const wanted = "SELECT range::INT, (range % 300)::INT FROM range(70000)";
  const given = `SELECT a, b FROM table_changes('feed.big', ${made}) WHERE _change_type = 'delete'`;
  expect(await rows(`(${wanted} EXCEPT ALL ${given}) UNION ALL (${given} EXCEPT ALL ${wanted})`)).toEqual([]);
});

test("values are those of time travel, in every type and from files of older columns", async () => {
  await run(
    `CREATE TABLE feed.typed AS SELECT range::INT AS n, 1.5::DECIMAL(4,1) AS d, if(range % 2 = 0, '-0.0', '0.0')::DOUBLE AS zero,
       {a: 1, b: 'x'} AS s, MAP {'k': [1.5::FLOAT]} AS m, '{"a": 1}'::JSON AS j, 1::VARIANT AS v, '\\xFF'::BLOB AS bytes,
       '00000000-0000-0000-0000-000000000001'::UUID AS id, '2030-01-01 00:00:00.123456789'::TIMESTAMP_NS AS t,
       '2030-01-01 00:00:00+02'::TIMESTAMPTZ AS tz, '{SNAPSHOT_ID}' AS file, 3 AS pos, 4 AS version FROM range(130000)`,
    "ALTER TABLE feed.typed ALTER COLUMN n TYPE BIGINT",
    "ALTER TABLE feed.typed ALTER COLUMN d TYPE DECIMAL(12,3)",
    "ALTER TABLE feed.typed ADD COLUMN late VARCHAR DEFAULT 'old'",
    "ALTER TABLE feed.typed DROP COLUMN s.a",
  );
  const altered = await run("ALTER TABLE feed.typed RENAME COLUMN j TO doc");
  const changed = await run("UPDATE feed.typed SET v = '1'::VARIANT WHERE n = 0");
  const types = `SELECT variant_typeof(v), _change_type FROM table_changes('feed.typed', ${altered}) ORDER BY 2`;
  expect(await rows(types)).toEqual([
    ["INT32", "delete"],
    ["VARCHAR", "insert"],
  ]);
  await run("DELETE FROM feed.typed");
  const digest = (from: string) => rows(`SELECT count(*), sum(hash(t::VARCHAR)) FROM (${from}) t`);
  expect(
    await digest(`SELECT * EXCLUDE (_change_type, _version), FROM table_changes('feed.typed', ${changed})`),
  ).toEqual(await digest(`FROM feed.typed AT (VERSION => ${changed})`));
}, 120_000);

test("a change inside a variant is one, also if only a type changes", async () => {
  const made = await run("CREATE TABLE feed.docs AS SELECT 1 AS id, {a: 1}::VARIANT AS doc");
  await run(
    "UPDATE feed.docs SET doc = {a: '1'}::VARIANT",
    "UPDATE feed.docs SET doc = {a: '2030-01-01'}::VARIANT",
    "UPDATE feed.docs SET doc = {a: DATE '2030-01-01'}::VARIANT",
    `UPDATE feed.docs SET doc = '{"z": [0.001, ""], "a": null, "b": 2}'::JSON::VARIANT`,
    "UPDATE feed.docs SET doc = doc",
    "UPDATE feed.docs SET doc = NULL",
  );
  const sizes = `SELECT count(*)::INT FROM table_changes('feed.docs', ${made}) GROUP BY _version`;
  expect(await rows(sizes)).toEqual([[2], [2], [2], [2], [2]]);
});

test("in Postgres's dialect, a time that names no zone is in the session's", async () => {
  await run("CREATE TABLE feed.timed AS SELECT 1 AS n");
  await using client = await connectPostgres(loginOf(lake, "admin@localhost", lake.adminToken));
  await client.query("SET TIME ZONE 'Asia/Tokyo'");
  const { between } = (await client.query("SELECT localtimestamp::text AS between")).rows[0];
  await run("INSERT INTO feed.timed VALUES (2)");
  const read = async (sql: string, ...values: string[]) => (await client.query(sql, values)).rows;
  for (const time of [`'${between}'`, `timestamp '${between}'`, `'${between}' || ''`]) {
    expect(await read(`SELECT n FROM table_changes('feed.timed', ${time})`)).toEqual([{ n: 2 }]);
    expect(await read(`SELECT n FROM feed.timed AT (TIMESTAMP => ${time})`)).toEqual([{ n: 1 }]);
  }
  expect(await read("SELECT n FROM table_changes('feed.timed', $1, $2)", "0", between)).toEqual([{ n: 1 }]);
});

test("a statement is described before its versions are bound", async () => {
  const made = await run("CREATE TABLE feed.asked (n INTEGER)");
  await run("ALTER TABLE feed.asked ADD COLUMN late INTEGER");
  using client = await connectRaw(loginOf(lake, "admin@localhost", lake.adminToken));
  async function columnCount(versions: string) {
    const parse = message("P", "", `SELECT * FROM table_changes('feed.asked', ${versions})`, 0);
    const answers = await client.send(parse, message("D", Buffer.from("S"), ""), message("S"));
    return answers.find(({ type }) => type === "T")?.body.readInt16BE();
  }
  expect(await Array.fromAsync(["$1", "$1, $2", `$1, ${made}`, `${made}, $1`], columnCount)).toEqual([4, 4, 3, 4]);
});

test("the feeds of one write end at one version, also while others write", async () => {
  await run("CREATE TABLE feed.moving (n INTEGER)", "CREATE TABLE feed.counts (n BIGINT)");
  let isDone = false;
  const writing = run(...Array.from({ length: 20 }, (_, n) => `INSERT INTO feed.moving VALUES (${n})`)).finally(() => {
    isDone = true;
  });
  const counts = Array(6).fill("SELECT count(*) AS n FROM table_changes('feed.moving', 0)").join(" UNION ");
  while (!isDone) await run(`INSERT INTO feed.counts SELECT count(*) FROM (${counts})`);
  await writing;
  expect(await rows("SELECT DISTINCT n::INT FROM feed.counts")).toEqual([[1]]);
});

test("a consumer goes on from the version that a read reports, also while others write", async () => {
  let version = await run("CREATE TABLE feed.busy (n INTEGER)");
  let isDone = false;
  const writing = run(...Array.from({ length: 15 }, (_, n) => `INSERT INTO feed.busy VALUES (${n})`));
  const seen: unknown[] = [];
  const follow = async () => {
    const sql = "SELECT list(n ORDER BY n), (SELECT count(*)::INT FROM feed.busy) FROM table_changes('feed.busy', $1)";
    const { rows, snapshotId } = await lake.admin.query(sql, { parameters: [version] });
    seen.push(...((rows[0]?.[0] as unknown[]) ?? []));
    expect(rows[0]?.[1]).toBe(seen.length);
    version = Number(snapshotId);
  };
  const written = writing.finally(() => {
    isDone = true;
  });
  while (!isDone) await follow();
  await written;
  await follow();
  expect(seen).toEqual(Array.from({ length: 15 }, (_, n) => n));
});

test("a transaction applies a feed with MERGE, and sees none of its own changes in one", async () => {
  await run("CREATE TABLE feed.source AS FROM (VALUES (1, 'a'), (2, 'b')) t(id, word)");
  const copied = await run("CREATE TABLE feed.copy AS FROM feed.source");
  await run("UPDATE feed.source SET word = 'c' WHERE id = 1", "DELETE FROM feed.source WHERE id = 2");
  await lake.admin.transaction(async (transaction) => {
    await transaction.query("INSERT INTO feed.source VALUES (9, 'own')");
    await transaction.query(`MERGE INTO feed.copy USING (
        FROM table_changes('feed.source', ${copied})
        QUALIFY row_number() OVER (PARTITION BY id ORDER BY _version DESC, _change_type DESC) = 1
      ) last USING (id)
      WHEN MATCHED THEN DELETE`);
    await transaction.query(
      `INSERT INTO feed.copy SELECT id, word FROM table_changes('feed.source', ${copied}) WHERE _change_type = 'insert'`,
    );
  });
  expect(await rows("FROM feed.copy")).toEqual([[1, "c"]]);
});

test("a range that an erasure has cut names the version to start from", async () => {
  const made = await run("CREATE TABLE feed.people AS FROM (VALUES (1, 'kept'), (2, 'erased')) t(id, name)");
  const erased = await lake.cli(["erase", "feed.people", "--where", "id = 2", "--keep-literals", "--yes"]);
  expect(erased.code, erased.stderr).toBe(0);
  const failures = [0, made].map((from) => rows(`FROM table_changes('feed.people', ${from})`).catch((error) => error));
  for (const { reason, message } of await Promise.all(failures)) {
    expect(reason).toBe("VERSION_NOT_FOUND");
    const oldest = /oldest readable version is (\d+)/.exec(message)?.[1];
    expect(await rows(`FROM table_changes('feed.people', ${oldest})`)).toEqual([]);
  }
});
