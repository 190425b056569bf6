/** What a transaction leaves in the lake, and how it gets on with the lake's own work. `sessions/` has the clients' side. */
import { readdir, utimes } from "node:fs/promises";
import { basename, join } from "node:path";
import type { LakehouseClient, Session } from "@lakehouse/client";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { keepingTheRest, secret, succeeded } from "./harness/erasure.ts";
import { type Lake, startLake } from "./harness/lake.ts";
import { objectsOf } from "./harness/objects.ts";
import { askPostgres } from "./harness/postgres.ts";
import { placesOf } from "./harness/search.ts";
import { catalogFiles, failuresOf, openOutsider, runPass } from "./harness/upkeep.ts";

const project = "lake";
let lake: Lake;
let admin: LakehouseClient;
let session: Session;
let schema: string;
let made = 0;

beforeAll(async () => {
  lake = await startLake({ environment: { LAKEHOUSE_SPILL_LIMIT: "20MB" } });
  admin = lake.admin;
});
afterAll(() => lake.stop());
beforeEach(async () => {
  schema = `s${++made}`;
  await admin.query(`CREATE SCHEMA ${schema}`);
  session = await admin.session();
  return session.close;
});

type Door = Pick<Session, "query">;
const named = (sql: string) => sql.replaceAll("$.", `${schema}.`);
const rows = async (door: Door, sql: string) => (await door.query(named(sql))).rows;
async function run(door: Door, ...statements: string[]) {
  const results = await Array.fromAsync(statements, (sql) => door.query(named(sql)));
  return results.at(-1) as (typeof results)[number];
}
const fails = (door: Door, sql: string, reason: string, words = "") =>
  expect(door.query(named(sql))).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });
const history = (table: string) =>
  rows(admin, `DESCRIBE HISTORY ${table}`).then((all) => all.map((row) => [row[2], row[4]]));
const untilWaiting = () =>
  expect
    .poll(() =>
      askPostgres(
        lake.ducklakeUrl,
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'",
      ),
    )
    .not.toEqual([]);

describe("a commit", () => {
  test("of 100 one-row inserts is one version, one event and one file", async () => {
    const { snapshotId: before } = await run(admin, "CREATE TABLE $.t (n INT, x DOUBLE, note TEXT)");
    await run(session, "BEGIN", "INSERT INTO $.t VALUES (0, -0.0::DOUBLE, '{SNAPSHOT_ID}')");
    for (let n = 1; n < 100; n++) await run(session, `INSERT INTO $.t VALUES (${n}, ${n}, 'a')`);
    const events = "SELECT type FROM catalog.events WHERE subject = $1 AND type = 'lakehouse.table.committed'";
    expect(await askPostgres(lake.controlUrl, events, [`${schema}.t`])).toEqual([]);
    expect((await run(session, "COMMIT")).snapshotId).toBe(before + 1);

    expect(await history("$.t")).toEqual([
      ["insert", "100"],
      ["create", "0"],
    ]);
    expect(await askPostgres(lake.controlUrl, events, [`${schema}.t`])).toHaveLength(1);
    expect(await rows(admin, "SELECT count(DISTINCT n)::INT, sum(n)::INT FROM $.t")).toEqual([[100, 4950]]);
    expect(await rows(admin, "SELECT signbit(x) FROM $.t WHERE note = '{SNAPSHOT_ID}'")).toEqual([[true]]);
    const files = await catalogFiles(lake, `${schema}.t`);
    expect(files).toHaveLength(1);
    expect(failuresOf(await runPass(admin))).toEqual([]);
    expect(await objectsOf(lake.storage).list(`_tables/${schema}/`)).toEqual(files);
  });

  test("that deletes from a file again and again reads right at every version, for plain DuckLake too", async () => {
    const versions = [await run(admin, "CREATE TABLE $.t AS SELECT range::INT AS n FROM range(10)")];
    versions.push(await run(admin, "DELETE FROM $.t WHERE n = 0"), await run(admin, "DELETE FROM $.t WHERE n = 1"));
    await run(
      session,
      "BEGIN",
      "DELETE FROM $.t WHERE n = 2",
      "DELETE FROM $.t WHERE n = 3",
      "INSERT INTO $.t VALUES (20), (21), (22)",
    );
    await run(session, "DELETE FROM $.t WHERE n = 20", "UPDATE $.t SET n = 30 WHERE n = 21");
    versions.push(await run(admin, "CREATE TABLE $.other (n INT)"), await run(session, "COMMIT"));
    versions.push(await run(admin, "DELETE FROM $.t WHERE n IN (4, 22)"));
    const sums = [45, 45, 44, 44, 91, 65];
    using outsider = await openOutsider(lake);
    const sumAt = (version: number) => `SELECT sum(n)::INT FROM lake.${schema}.t AT (VERSION => ${version})`;
    for (const read of [(sql: string) => rows(admin, sql), outsider.rows])
      expect((await Array.fromAsync(versions, ({ snapshotId }) => read(sumAt(snapshotId)))).flat(2)).toEqual(sums);
  });

  test("of a new table whose columns changed between its inserts keeps each value under its column", async () => {
    await run(session, "BEGIN", "CREATE TABLE $.t (a INT, b INT, gone INT)", "INSERT INTO $.t VALUES (1, 2, 3)");
    await run(
      session,
      "ALTER TABLE $.t RENAME a TO c",
      "ALTER TABLE $.t RENAME b TO a",
      "ALTER TABLE $.t RENAME c TO b",
    );
    await run(
      session,
      "ALTER TABLE $.t DROP gone",
      "CREATE TABLE $.u AS SELECT 1 AS a",
      "ALTER TABLE $.u ADD b INT DEFAULT 7",
    );
    await run(session, "INSERT INTO $.u VALUES (2, 8)", "COMMIT");
    expect(await rows(admin, "SELECT a, b FROM $.t")).toEqual([[2, 1]]);
    expect(await rows(admin, "FROM $.u ORDER BY a")).toEqual([
      [1, 7],
      [2, 8],
    ]);
    await run(admin, "ALTER TABLE $.t ADD later INT");
    expect(await rows(admin, "SELECT later FROM $.t")).toEqual([[null]]);
  });

  test("runs the tables' checks, on what the whole transaction leaves", async () => {
    await run(admin, "CREATE TABLE $.t AS SELECT 1 AS n");
    const checks = [{ kind: "row_count", min: "1", max: "3" }];
    await admin.layouts.setChecks({ project, schema, table: "t", checks });
    await run(session, "BEGIN", "DELETE FROM $.t", "INSERT INTO $.t VALUES (2)", "COMMIT");
    // The transaction sees three rows, and the table would have four.
    await run(session, "BEGIN ISOLATION LEVEL REPEATABLE READ", "FROM $.t");
    await run(admin, "INSERT INTO $.t VALUES (3)");
    await run(session, "INSERT INTO $.t VALUES (4), (5)");
    await fails(session, "COMMIT", "INVALID_VALUE", "would fail its check");
    expect(await rows(session, "FROM $.t ORDER BY n")).toEqual([[2], [3]]);
  });

  test("is in the record of each write that it commits, and of none that was taken back", async () => {
    await run(admin, "CREATE TABLE $.t (n INT)");
    const kept = await run(session, "BEGIN", "INSERT INTO $.t VALUES (1)");
    const undone = await run(session, "SAVEPOINT a", "INSERT INTO $.t VALUES (2)");
    const recordOf = async ({ statementId }: typeof kept) =>
      (await admin.history.getStatement({ statementId })).statement;
    expect(await recordOf(kept)).toMatchObject({ committed: false });
    const commit = await run(session, "ROLLBACK TO a", "COMMIT");
    const abandoned = await run(session, "BEGIN", "INSERT INTO $.t VALUES (3)");
    await run(session, "ROLLBACK");
    await expect.poll(async () => (await recordOf(kept))?.committed).toBe(true);
    const records = await Promise.all([kept, undone, commit, abandoned].map(recordOf));
    expect(records.map((record) => record?.committed)).toEqual([true, false, true, false]);
    expect(records.map((record) => record?.transactionId === records[0]?.transactionId)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  test("that swaps in a rebuilt table knows what that was built from", async () => {
    await run(admin, "CREATE TABLE $.source AS SELECT 1 AS n", "CREATE TABLE $.t (n INT)");
    await run(
      session,
      "BEGIN",
      "CREATE TABLE $.draft AS FROM $.source",
      "DROP TABLE $.t",
      "ALTER TABLE $.draft RENAME TO t",
      "COMMIT",
    );
    expect((await admin.tables.getLineage({ project, schema, table: "t" })).upstream).toEqual([`${schema}.source`]);
  });

  test("keeps keys and foreign keys, which go on following renames", async () => {
    await run(admin, "CREATE TABLE $.parent (id INT PRIMARY KEY)");
    await run(
      session,
      "BEGIN",
      "CREATE TABLE $.t (a INT REFERENCES $.parent (id), b INT)",
      "ALTER TABLE $.t ADD UNIQUE (b)",
    );
    await run(
      session,
      "ALTER TABLE $.t RENAME b TO c",
      "ALTER TABLE $.t RENAME TO u",
      "INSERT INTO $.u VALUES (1, 1)",
      "COMMIT",
    );
    await run(admin, "ALTER TABLE $.parent RENAME TO elder", "ALTER TABLE $.u RENAME c TO d");
    await fails(admin, "INSERT INTO $.u VALUES (2, 1)", "UNIQUE_VIOLATED");
    const kinds = `SELECT constraint_type FROM information_schema.table_constraints
      WHERE table_schema = '${schema}' AND table_name = 'u' ORDER BY 1`;
    expect(await rows(admin, kinds)).toEqual([["FOREIGN KEY"], ["UNIQUE"]]);
  });
});

describe("a table that others have changed since the snapshot", () => {
  beforeEach(async () => {
    await run(
      admin,
      "CREATE TABLE $.t (id INT PRIMARY KEY)",
      "INSERT INTO $.t VALUES (1)",
      "INSERT INTO $.t VALUES (2)",
    );
    await run(session, "BEGIN ISOLATION LEVEL REPEATABLE READ", "FROM $.t");
  });

  test("takes appends, unseen rows and all, but no duplicate of those and no other change", async () => {
    await run(admin, "INSERT INTO $.t VALUES (3)");
    await run(session, "INSERT INTO $.t VALUES (4)", "SAVEPOINT a");
    expect(await rows(session, "SELECT count(*)::INT, max(id), list(id ORDER BY id) FROM $.t")).toEqual([
      [3, 4, [1, 2, 4]],
    ]);
    for (const [sql, reason] of [
      ["INSERT INTO $.t VALUES (3)", "UNIQUE_VIOLATED"],
      ["INSERT INTO $.t VALUES (3) ON CONFLICT DO NOTHING", "CONFLICT"],
      ["DELETE FROM $.t", "CONFLICT"],
      ["DROP TABLE $.t", "CONFLICT"],
    ] as const) {
      await fails(session, sql, reason);
      await run(session, "ROLLBACK TO a");
    }
    await run(session, "COMMIT");
    expect(await rows(admin, "FROM $.t WHERE id > 1 ORDER BY id")).toEqual([[2], [3], [4]]);
    expect(await rows(admin, "SELECT count(DISTINCT rowid)::INT FROM $.t")).toEqual([[4]]);
  });

  test.each(["DELETE FROM $.t WHERE id = 1", "ALTER TABLE $.t ADD n INT", "CREATE OR REPLACE TABLE $.t (id INT)"])(
    "is read as it was after %s, and takes no append",
    async (change) => {
      await run(admin, change);
      expect(await rows(session, "FROM $.t ORDER BY id")).toEqual([[1], [2]]);
      await fails(session, "INSERT INTO $.t (id) VALUES (5)", "CONFLICT");
    },
  );

  test("is unchanged if it was only compacted", async () => {
    expect(failuresOf(await runPass(admin, `${schema}.t`))).toEqual([]);
    expect(await catalogFiles(lake, `${schema}.t`)).toHaveLength(1);
    await run(session, "UPDATE $.t SET id = id + 10", "COMMIT");
    expect(await rows(admin, "FROM $.t ORDER BY id")).toEqual([[11], [12]]);
  });
});

describe("an open transaction", () => {
  test("keeps its files through a sweep, and out of a backup", async () => {
    await run(session, "CREATE TEMP TABLE own AS SELECT 3 AS n", "BEGIN", "CREATE TABLE $.t AS FROM own");
    const objects = objectsOf(lake.storage);
    const orphan = `_tables/${schema}/t/ducklake-orphan.parquet`;
    await objects.put(orphan, "PAR1");
    const own = [...(await objects.list(`_tables/${schema}/`)), ...(await objects.list("_tables/_temporary/"))];
    for (const key of own) await utimes(join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), key), 0, 0);
    expect(failuresOf(await runPass(admin))).toEqual([]);
    const freed = await askPostgres(
      lake.ducklakeUrl,
      "SELECT path FROM ledger.freed_files WHERE '_tables/' || path = ANY($1)",
      [own],
    );
    expect([own.length, freed]).toEqual([3, [{ path: orphan.replace("_tables/", "") }]]);

    await objects.delete(orphan);
    await succeeded(lake, await admin.backups.createBackup({}));
    const saved = await readdir(join(lake.folder, "backups"), { recursive: true });
    expect(saved.filter((path) => /ledger\.commits/.test(path))).toHaveLength(1);
    expect(saved.filter((path) => /branch/.test(path) || own.some((key) => path.endsWith(basename(key))))).toEqual([]);
    await run(session, "COMMIT");
    expect(await rows(session, "FROM $.t UNION ALL FROM own")).toEqual([[3], [3]]);
  });

  test("is waited for by compaction", async () => {
    await run(admin, "CREATE TABLE $.t AS SELECT 1 AS n", "INSERT INTO $.t VALUES (2)");
    await run(session, "BEGIN", "INSERT INTO $.t VALUES (3)");
    const pass = runPass(admin, `${schema}.t`);
    await untilWaiting();
    await run(session, "COMMIT");
    expect(failuresOf(await pass)).toEqual([]);
    expect(await rows(admin, "SELECT sum(n)::INT FROM $.t")).toEqual([[6]]);
  });

  test("loses its locks at its time limit, and can't commit", async () => {
    await run(admin, "CREATE TABLE $.t AS SELECT 1 AS n");
    await run(session, "BEGIN", "UPDATE $.t SET n = n + 1");
    const waiting = run(admin, "UPDATE $.t SET n = n + 10");
    await untilWaiting();
    await askPostgres(lake.ducklakeUrl, "UPDATE ledger.branches SET deadline = now() WHERE id = $1", [session.id]);
    await waiting;
    await fails(session, "COMMIT", "TIME_LIMIT");
    expect(await rows(session, "FROM $.t")).toEqual([[11]]);
  });

  test("fails to commit over a program that takes no locks, or into a schema that is gone", async () => {
    await run(admin, "CREATE TABLE $.t AS SELECT 1 AS n");
    await run(session, "BEGIN", "DELETE FROM $.t");
    using outsider = await openOutsider(lake);
    await outsider.run(`INSERT INTO lake.${schema}.t FROM range(100)`);
    await fails(session, "COMMIT", "CONFLICT");
    expect(await rows(admin, "SELECT count(*)::INT FROM $.t")).toEqual([[101]]);

    await run(session, "BEGIN", "CREATE TABLE $.u (n INT)");
    await admin.query(`DROP SCHEMA ${schema} CASCADE`);
    await fails(session, "COMMIT", "CONFLICT");
    expect(await rows(admin, "SELECT 1")).toEqual([[1]]);
  });
});

describe("temporary tables", () => {
  test("follow their transactions, and make no version", async () => {
    const { snapshotId } = await run(
      session,
      "CREATE TEMP TABLE a AS SELECT range::INT AS n FROM range(4)",
      "DELETE FROM a WHERE n = 0",
    );
    await run(
      session,
      "BEGIN",
      "DELETE FROM a WHERE n = 1",
      "ALTER TABLE a ALTER n TYPE BIGINT",
      "INSERT INTO a VALUES (2 ^ 40)",
    );
    await run(session, "ALTER TABLE a RENAME TO b", "CREATE TEMP TABLE a (other TEXT)", "ROLLBACK");
    expect(await rows(session, "FROM a WHERE n > 0 ORDER BY n")).toEqual([[1], [2], [3]]);
    await fails(session, "FROM b", "TABLE_NOT_FOUND");
    expect((await run(admin, "SELECT 1")).snapshotId).toBe(snapshotId);
    await fails(admin, "CREATE TEMP TABLE a (n INT)", "STATEMENT_NOT_ALLOWED", "needs a session");
  });

  test("are limited in size, and leave nothing behind", async () => {
    await run(session, "CREATE TEMP TABLE a AS SELECT uuid() FROM range(700000)");
    await fails(session, "INSERT INTO a FROM a", "SPILL_LIMIT", "temporary tables");
    expect(await rows(session, "SELECT count(*)::INT FROM a")).toEqual([[700_000]]);
    await session.close();
    expect(await askPostgres(lake.ducklakeUrl, "SELECT FROM project__branch_rows.ducklake_column")).toEqual([]);
    expect(failuresOf(await runPass(admin))).toEqual([]);
    expect(await objectsOf(lake.storage).list("_tables/_temporary/")).toEqual([]);
  });

  test("and uncommitted copies are reached by an erasure, which leaves other sessions alone", async () => {
    const value = `'${secret.slice(0, 3)}' || '${secret.slice(3)}'`;
    await run(admin, `CREATE TABLE $.people AS SELECT 1 AS id, ${value} AS name UNION SELECT 2, 'bea'`);
    await using copier = await admin.session();
    await using bystander = await admin.session();
    await run(session, "CREATE TEMP TABLE a AS FROM $.people", "CREATE TEMP TABLE b AS FROM a", "DROP TABLE a");
    await run(copier, "BEGIN", "CREATE TABLE $.copy AS FROM $.people");
    await run(bystander, "CREATE TEMP TABLE a AS SELECT 1 AS n", "BEGIN", "CREATE TABLE $.other AS FROM a");
    const tables = [{ schema, table: "people", where: "id = 1" }];
    await succeeded(lake, await admin.erasures.createErasure({ project, tables, ...keepingTheRest }));

    expect(await placesOf(lake, secret)).toEqual([]);
    await fails(session, "FROM b", "SESSION_ENDED");
    await fails(copier, "COMMIT", "SESSION_ENDED");
    await run(bystander, "COMMIT");
    expect(await rows(admin, "FROM $.other")).toEqual([[1]]);
  });
});
