/** The pass, retention, holds and integrity, on one lake whose days pass at once. */
import { appendFile, copyFile, mkdir, rename, rm, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LakehouseClient } from "@lakehouse/client";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { IntegrityState } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type DevLake, startLake, type User } from "./harness/lake.ts";
import { objectsOf } from "./harness/objects.ts";
import { askPostgres, blockedSessions, openSession } from "./harness/postgres.ts";
import { catalogFiles, failuresOf, letDaysPass, openOutsider, runPass } from "./harness/upkeep.ts";

const project = "lake";
let lake: DevLake;
let reader: User;
let writer: User;
let stranger: User;

beforeAll(async () => {
  const environment = {
    LAKEHOUSE_ORPHAN_LIMIT: "2",
    LAKEHOUSE_LISTING_LIMIT: "300",
  };
  lake = await startLake({ environment });
  await run("CREATE SCHEMA s");
  [reader, writer, stranger] = [await lake.user("r@x.org"), await lake.user("w@x.org"), await lake.user("n@x.org")];
  await lake.admin.projects.createGrant({ project, schema: "s", privilege: Privilege.READ, grantee: "r@x.org" });
  await lake.admin.projects.createGrant({ project, schema: "s", privilege: Privilege.WRITE, grantee: "w@x.org" });
});
afterAll(() => lake.stop());

/** Gives the last one's snapshot. */
async function run(...statements: string[]): Promise<number> {
  let snapshotId = 0;
  for (const sql of statements) ({ snapshotId } = await lake.admin.query(sql));
  return snapshotId;
}

const rows = async (sql: string, client: LakehouseClient = lake.admin) => (await client.query(sql)).rows;
const at = (table: string, version: number) => rows(`FROM ${table} AT (VERSION => ${version}) ORDER BY ALL`);
const stored = (folder: string) => objectsOf(lake.storage).list(`_tables/${folder}/`);
const pathOf = (key = "") => join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), key);
const gone = { reason: "VERSION_NOT_FOUND", message: expect.stringContaining("no longer kept") };
const denied = { reason: "PERMISSION_DENIED" };

/** Only that table's, since scheduled jobs for other tables would wait too. */
const holdFenceOf = (table: string): string =>
  `BEGIN; SELECT FROM ledger.fences WHERE object = left(encode(sha256('lake/s.${table}'), 'hex'), 24) FOR UPDATE`;

async function maintain(name?: string): Promise<void> {
  expect(failuresOf(await runPass(lake.admin, name))).toEqual([]);
}

describe("compaction", () => {
  test("keeps every value of every version, through changes of columns and names, and is no change of data", async () => {
    const values = (
      n: number,
    ) => `${n}, 'é\\n' || ${n}, 9007199254740993 + ${n}, ${n} / 3, 'NaN', '12345678901234567890.1234',
      '\\xFF\\x00', '2030-01-31 01:02:03.123456789', '2030-01-31 01:02:03+05', 'infinity', '0193f2a1-0000-7000-8000-000000000000',
      '{"a": [${n}]}', [${n}, NULL], {a: ${n}}, MAP {'k': ${n}}, 'POINT (${n} 2)', 18446744073709551615`;
    await run(
      "CREATE SCHEMA before",
      `CREATE TABLE before.every (n SMALLINT, t VARCHAR, b BIGINT, d DOUBLE, f FLOAT, m DECIMAL(38, 4), x BLOB, ns TIMESTAMP_NS,
        tz TIMESTAMPTZ, day DATE, u UUID, j JSON, l INTEGER[], r STRUCT(a INTEGER), p MAP(VARCHAR, INTEGER),
        g GEOMETRY, big UBIGINT)`,
    );
    const versions = new Map<number, unknown>();
    let table = "before.every";
    for (const sql of [
      `INSERT INTO $ VALUES (${values(1)}), (${values(2)})`,
      `INSERT INTO $ VALUES (${values(3)})`,
      "INSERT INTO $ (n) VALUES (4)",
      "ALTER TABLE $ ADD COLUMN added INTEGER DEFAULT 7",
      "ALTER TABLE $ DROP COLUMN b",
      "ALTER TABLE $ ALTER COLUMN n TYPE BIGINT",
      "ALTER TABLE $ RENAME COLUMN t TO text",
      "INSERT INTO $ (n, text, added) VALUES (5000000000, 'wide', 8)",
      "UPDATE $ SET text = 'changed' WHERE n = 1",
    ]) {
      const version = await run(sql.replace("$", table));
      versions.set(version, await at(table, version));
    }
    await run("ALTER TABLE before.every RENAME TO kinds", "ALTER SCHEMA before RENAME TO after");
    table = "after.kinds";
    const probe = `SELECT count(*), min(n), max(n), min(added), max(text), count(*) FILTER (added = 7) FROM ${table}`;
    const [present, probed] = [await rows(`FROM ${table} ORDER BY n`), await rows(probe)];

    const { code, stderr } = await lake.cli(["maintain", table]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("after.kinds: merge: commits 1")]);
    // Only files from between the same two changes of shape are joined.
    expect(await catalogFiles(lake, table)).toHaveLength(3);
    expect([await rows(`FROM ${table} ORDER BY n`), await rows(probe)]).toEqual([present, probed]);
    for (const [version, expected] of versions) expect(await at(table, version)).toEqual(expected);
    const history = await rows(`DESCRIBE HISTORY ${table}`);
    expect(history.slice(0, 3).map(([, , operation]) => operation)).toEqual(["compact", "compact", "alter"]);
  });

  test("leaves no false bounds on files that hold DuckLake's template tokens", async () => {
    await run("CREATE TABLE s.tokens AS SELECT '{SNAPSHOT_ID}' AS v", "INSERT INTO s.tokens VALUES ('{SNAPSHOT_ID}z')");
    await maintain("s.tokens");
    const [file] = await catalogFiles(lake, "s.tokens");
    const bounds = `SELECT min_value, max_value FROM project_lake.ducklake_file_column_stats
      JOIN project_lake.ducklake_data_file USING (data_file_id) WHERE $1 LIKE '%' || path`;
    expect(await askPostgres(lake.ducklakeUrl, bounds, [file])).toEqual([{ min_value: null, max_value: null }]);
    await run("INSERT INTO s.tokens VALUES ('a'), ('b')", "DELETE FROM s.tokens WHERE v = 'a'");
    await maintain("s.tokens");
    expect(await rows("SELECT min(v), max(v), count(*) FROM s.tokens")).toEqual([["b", "{SNAPSHOT_ID}z", "3"]]);
  });

  test("flushes what another writer inlined, also across a change of columns", async () => {
    await run("CREATE TABLE s.inlined AS SELECT range::INTEGER AS n FROM range(100)", "FROM s.inlined WHERE n = 1");
    using outsider = await openOutsider(lake);
    await outsider.run(`CALL lake.set_option('data_inlining_row_limit', 10, schema => 's', table_name => 'inlined');
      INSERT INTO lake.s.inlined VALUES (100), (101);
      DELETE FROM lake.s.inlined WHERE n IN (0, 100);
      ALTER TABLE lake.s.inlined ADD COLUMN m INTEGER;
      INSERT INTO lake.s.inlined VALUES (102, 1)`);
    const [job] = await runPass(lake.admin, "s.inlined");
    expect([job?.error, job?.steps[0]]).toMatchObject([undefined, { name: "flush", counts: { rows: 4n } }]);
    expect(await rows("SELECT count(*), sum(n), sum(m) FROM s.inlined")).toEqual([["101", "5153", "1"]]);
    expect(await stored("s/inlined")).toEqual(expect.arrayContaining(await catalogFiles(lake, "s.inlined")));
  });

  /** Runs statements as another DuckLake writer, which inlines its small changes of this table. */
  async function inline(table: string, sql: string, on = lake) {
    using outsider = await openOutsider(on);
    await outsider.run(
      `CALL lake.set_option('data_inlining_row_limit', 100, schema => 's', table_name => '${table}'); ${sql}`,
    );
  }
  const countSigns = (table: string) => `SELECT count(*) FILTER (signbit(x)), count(*) FROM s.${table}`;

  test("refuses a flush that would give inlined zeros one sign", async () => {
    await run("CREATE TABLE s.signs (x DOUBLE)");
    await inline("signs", "INSERT INTO lake.s.signs SELECT (range % 2 - 0.5)::DOUBLE * 0 FROM range(40)");
    const [job] = await runPass(lake.admin, "s.signs");
    expect(job?.error?.message).toContain("would have changed the table");
    expect(await rows(countSigns("signs"))).toEqual([["20", "40"]]);
    await run("DROP TABLE s.signs");
  });

  test("keeps the signs of zeros in files on S3, which an engine could cache as its flush reads them", async () => {
    const remote = await startLake({ storage: "s3" });
    onTestFinished(() => remote.stop());
    const { admin } = remote;
    await admin.query("CREATE SCHEMA s");
    await admin.query("CREATE TABLE s.zeros AS SELECT 0::DOUBLE AS x FROM range(20)");
    await admin.query("INSERT INTO s.zeros SELECT '-0.0' FROM range(30)");
    await inline("zeros", "INSERT INTO lake.s.zeros VALUES (1)", remote);
    expect(failuresOf(await runPass(admin, "s.zeros"))).toEqual([]);
    expect(await catalogFiles(remote, "s.zeros")).toHaveLength(1);
    expect((await admin.query(countSigns("zeros"))).rows).toEqual([["30", "51"]]);
  });

  test("ends a file of VARIANTs that has no row left", async () => {
    await run("CREATE TABLE s.emptied AS SELECT range AS n, range::VARIANT AS v FROM range(3)");
    await inline("emptied", "DELETE FROM lake.s.emptied WHERE n = 0; DELETE FROM lake.s.emptied WHERE n > 0");
    expect(await catalogFiles(lake, "s.emptied")).toHaveLength(1);
    expect(await runPass(lake.admin, "s.emptied")).toMatchObject([{ state: JobState.SUCCEEDED }]);
    expect(await catalogFiles(lake, "s.emptied")).toEqual([]);
  });

  test("is for a table's writers and for administrators", async () => {
    await expect(runPass(reader.client, "s.tokens")).rejects.toMatchObject(denied);
    await expect(runPass(reader.client)).rejects.toMatchObject(denied);
    await expect(runPass(stranger.client, "s.tokens")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
    await run("INSERT INTO s.tokens VALUES ('c')", "INSERT INTO after.kinds (n) VALUES (9)");
    expect(await runPass(writer.client)).toMatchObject([{ table: "s.tokens", state: JobState.SUCCEEDED }]);
  });
});

describe("jobs", () => {
  test("show to their table's writers, and can be cancelled while they wait for its lock", async () => {
    await run("CREATE TABLE s.locked AS SELECT 1 AS n", "INSERT INTO s.locked VALUES (2)");
    await using blocker = await openSession(lake.ducklakeUrl);
    await blocker.query(holdFenceOf("locked"));
    const id = (await lake.cli(["maintain", "s.locked", "--no-wait"])).stdout.trim();
    await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(1);

    const seen = async ({ client }: User) => (await client.jobs.listJobs({ project, table: "s.locked" })).jobs;
    expect(await seen(writer)).toMatchObject([{ id, state: JobState.RUNNING, requester: "admin@localhost" }]);
    for (const other of [reader, stranger]) {
      expect(await seen(other)).toEqual([]);
      await expect(other.client.jobs.getJob({ project, id })).rejects.toMatchObject({ reason: "NOT_FOUND" });
      await expect(other.client.jobs.cancelJob({ project, id })).rejects.toMatchObject({ reason: "NOT_FOUND" });
    }
    await expect(writer.client.jobs.cancelJob({ project, id })).rejects.toMatchObject(denied);

    expect(await lake.cli(["job", "cancel", id])).toMatchObject({ code: 0, stderr: "The job is cancelled.\n" });
    await blocker.query("ROLLBACK");
    const [shown, waited, listed] = await Promise.all([
      lake.cli(["job", "show", id]),
      lake.cli(["job", "wait", id]),
      lake.cli(["job", "list", "--state", "cancelled", "--format", "json"]),
    ]);
    expect(shown.stderr).toContain("merge: cancelled");
    expect(waited).toMatchObject({ code: 1, stderr: expect.stringContaining("The job was cancelled.") });
    expect(JSON.parse(listed.stdout)).toMatchObject([{ id, kind: "maintain", table: "s.locked" }]);
    expect(await catalogFiles(lake, "s.locked")).toHaveLength(2);
  });
});

describe("retention", () => {
  const overwrite = (table: string, n: number) => run(`UPDATE ${table} SET n = ${n}`);
  const setDays = async (table: string, days?: number) =>
    (await lake.admin.retention.setRetention({ project, schema: "s", table, days })).retention;

  test("is 7 days, or 30 for raw, or a table's own, for its files as well as for reading", async () => {
    const first = await run("CREATE TABLE s.week AS SELECT 1 AS n");
    const long = await run("CREATE SCHEMA raw", "CREATE TABLE s.short_name AS SELECT 1 AS n");
    await setDays("short_name", 60);
    await run("ALTER TABLE s.short_name RENAME TO long");
    const second = await overwrite("s.week", 2);
    await overwrite("s.long", 2);
    const dropped = await run("CREATE TABLE s.dropped AS SELECT 1 AS n");
    await run("DROP TABLE s.dropped");
    expect((await lake.cli(["retention", "list", "--format", "csv"])).stdout).toMatch(
      /raw,,30,default,30,\s+s,,7,default,7,\s+s,long,60,table,60,/,
    );

    await letDaysPass(lake, 6);
    await maintain();
    expect([await at("s.week", first), await at("s.dropped", dropped)]).toEqual([[[1]], [[1]]]);

    await letDaysPass(lake, 2);
    await overwrite("s.week", 3);
    await maintain();
    await expect(at("s.week", first)).rejects.toMatchObject({
      reason: "VERSION_NOT_FOUND",
      message: `That version of "s.week" is no longer kept. Its oldest readable version is ${second}.`,
    });
    await expect(run(`RESTORE TABLE s.week TO VERSION ${first}`)).rejects.toMatchObject(gone);
    await expect(run("UNDROP TABLE s.dropped")).rejects.toMatchObject(gone);
    // The second version is eight days old, but it was the table until today.
    expect([await at("s.week", second), await at("s.long", long)]).toEqual([[[2]], [[1]]]);
    expect((await rows("DESCRIBE HISTORY s.week")).map((row) => row.at(-1))).toEqual([true, true, false]);

    expect([await stored("s/week"), await stored("s/dropped")].map(({ length }) => length)).toEqual([3, 1]);
    await letDaysPass(lake, 1);
    await maintain();
    expect([await stored("s/week"), await stored("s/dropped")]).toEqual([
      expect.toSatisfy((it) => it.length === 2),
      [],
    ]);
  });

  test("that is shortened waits a day, and a hold outlasts it", async () => {
    const first = await run("CREATE TABLE s.held AS SELECT 1 AS n");
    const second = await overwrite("s.held", 2);
    const third = await overwrite("s.held", 3);
    const hold = { project, schema: "s", table: "held", name: "audit-2030" };
    await expect(writer.client.holds.createHold(hold)).rejects.toMatchObject(denied);
    await expect(writer.client.retention.setRetention({ ...hold, days: 0 })).rejects.toMatchObject(denied);
    await expect(setDays("held", -1)).rejects.toMatchObject({ reason: "INVALID_REQUEST" });
    expect((await lake.cli(["hold", "create", "s.held", "audit-2030", "--version", String(second)])).code).toBe(0);
    await expect(lake.admin.holds.createHold(hold)).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });

    expect(await setDays("held", 0)).toMatchObject({ days: 0, daysInForce: 7 });
    await letDaysPass(lake, 0.9);
    await maintain("s.held");
    expect(await at("s.held", first)).toEqual([[1]]);

    await run("CREATE OR REPLACE TABLE s.held AS SELECT 4 AS n");
    await letDaysPass(lake, 0.2);
    await maintain("s.held");
    await expect(at("s.held", first)).rejects.toMatchObject(gone);
    await expect(lake.admin.holds.createHold({ ...hold, name: "late", version: BigInt(first) })).rejects.toMatchObject(
      gone,
    );
    expect([await at("s.held", second), await at("s.held", third)]).toEqual([[[2]], [[3]]]);
    expect((await lake.admin.holds.listHolds({ project })).holds).toMatchObject([
      { table: "held", name: "audit-2030", version: BigInt(second), creator: "admin@localhost" },
    ]);
    expect((await writer.client.holds.listHolds({ project })).holds).toEqual([]);

    await lake.admin.holds.releaseHold(hold);
    await expect(lake.admin.holds.releaseHold(hold)).rejects.toMatchObject({ reason: "NOT_FOUND" });
    await maintain("s.held");
    await expect(at("s.held", third)).rejects.toMatchObject(gone);
  });

  test("also waits a day when a rename or a change of layers shortens it", async () => {
    const first = await run("DROP TABLE s.held", "CREATE TABLE s.moved AS SELECT 1 AS n");
    await overwrite("s.moved", 2);
    await run("ALTER TABLE s.moved RENAME TO held");
    await maintain("s.held");
    expect(await at("s.held", first)).toEqual([[1]]);
    await lake.admin.layouts.setLayout({ project, layout: { layers: [{ name: "raw", raw: false }] } });
    const { retentions } = await lake.admin.retention.listRetentions({ project, schema: "raw" });
    expect(retentions).toMatchObject([{ days: 7, daysInForce: 30 }]);
  });

  test("refuses a restore that was planned before its version was cut", async () => {
    const first = await run("CREATE TABLE s.racing AS SELECT 1 AS n");
    const second = await overwrite("s.racing", 2);
    await using blocker = await openSession(lake.ducklakeUrl);
    await blocker.query(holdFenceOf("racing"));
    const restoring = run(`RESTORE TABLE s.racing TO VERSION ${first}`).catch((error) => error);
    await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(1);
    await blocker.query(`INSERT INTO ledger.floors
      SELECT 'lake', table_id, ${second} FROM project_lake.ducklake_table WHERE table_name = 'racing'; COMMIT`);
    expect(await restoring).toMatchObject(gone);
  });

  test("prunes old records, and leaves times and idempotency keys exact", async () => {
    const created = await run("CREATE TABLE s.quiet AS SELECT 1 AS n");
    await overwrite("s.quiet", 2);
    const changed = await overwrite("s.quiet", 3);
    const keyed = () => lake.admin.query("INSERT INTO s.week VALUES (9)", { idempotencyKey: "once" });
    const first = await keyed();
    await run("INSERT INTO s.week VALUES (10)", "CREATE VIEW s.view AS FROM s.quiet", "DROP TABLE s.locked");
    await letDaysPass(lake, 61);
    await overwrite("s.quiet", 4);
    await maintain("s.week");
    await maintain();
    await letDaysPass(lake, 1);
    await maintain();

    const left = async (from: string) => (await askPostgres(lake.ducklakeUrl, `SELECT FROM ${from}`)).length;
    for (const table of ["ledger.commits", "project_lake.ducklake_snapshot", "project_lake.ducklake_snapshot_changes"])
      expect(await left(`${table} WHERE snapshot_id = ${created}`)).toBe(0);
    expect(await left("project_lake.ducklake_table WHERE table_name IN ('dropped', 'locked')")).toBe(0);
    expect(await left("ledger.receipts WHERE created_at < now() - interval '30 days'")).toBe(1);
    expect(await objectsOf(lake.storage).list("_tables/")).toEqual(await catalogFiles(lake));

    expect(await keyed()).toMatchObject({ snapshotId: first.snapshotId, rowsAffected: 1 });
    const history = await rows("DESCRIBE HISTORY s.quiet");
    expect(history.map(([, , operation]) => operation)).toEqual(["update", "update", "create"]);
    await expect(rows("DESCRIBE HISTORY s.dropped")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
    await expect(at("s.quiet", created)).rejects.toMatchObject(gone);
    await expect(rows(`FROM s.quiet AT (TIMESTAMP => '${history[2]?.[1]}')`)).rejects.toMatchObject(gone);
    expect(await rows("FROM s.view AT (TIMESTAMP => now() - INTERVAL 5 DAY)")).toEqual([[3]]);
    expect(await at("s.quiet", changed)).toEqual([[3]]);

    // The files of a renamed schema still merge, with the snapshots at which they began gone.
    await run("INSERT INTO after.kinds (n) VALUES (10)");
    await maintain("after.kinds");
    expect(await rows("SELECT count(*) FROM after.kinds")).toEqual([["7"]]);
  });
});

describe("the sweep", () => {
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);
  async function plant(key: string, days: number): Promise<string> {
    await mkdir(join(pathOf(key), ".."), { recursive: true });
    await writeFile(pathOf(key), "PAR1");
    await utimes(pathOf(key), daysAgo(days), daysAgo(days));
    return key;
  }

  test("takes only old files of DuckLake's that no table has, and none when there are too many", async () => {
    const spared = [await plant("_tables/x/y/ducklake-young.parquet", 0), await plant("_tables/x/y/theirs.parquet", 9)];
    const orphans = await Promise.all([1, 2, 3].map((n) => plant(`_tables/x/y/ducklake-${n}.parquet`, 2)));
    await plant("_system/drafts/left", 2);
    expect(failuresOf(await runPass(lake.admin))).toEqual([expect.stringContaining("3 files belong to no table")]);
    expect(await objectsOf(lake.storage).list("_system/drafts/left")).toEqual([]);

    await rm(pathOf(orphans.pop()));
    await maintain();
    expect(await stored("x/y")).toEqual([...orphans, ...spared].sort());
    await letDaysPass(lake, 1);
    await maintain();
    expect(await stored("x/y")).toEqual(spared.sort());
    await rm(pathOf("_tables/x"), { recursive: true });
  });
});

describe("integrity", () => {
  async function check(client = lake.admin) {
    await client.waitForJob(String((await client.maintenance.checkIntegrity({ project })).job?.id));
    return client.maintenance.getIntegrity({ project });
  }
  const integrityEvents = async (after: string) =>
    (await lake.admin.events.readEvents({ after, pageSize: 1000 })).events
      .filter(({ type }) => type.startsWith("lakehouse.integrity."))
      .map(({ type, data }) => `${type.slice(20)} ${data?.table ?? ""}`.trim());

  test("marks a table that misses files wherever it is listed, until they are back", async () => {
    const { cursor } = await lake.admin.events.readEvents({ after: "now" });
    await run("CREATE TABLE s.torn AS SELECT 0 AS n");
    const [superseded] = await catalogFiles(lake, "s.torn");
    await run("TRUNCATE s.torn", "INSERT INTO s.torn FROM range(100)");
    const [lost] = await catalogFiles(lake, "s.torn");
    await run("DELETE FROM s.torn WHERE n < 3", "INSERT INTO s.torn VALUES (100)", "INSERT INTO s.torn VALUES (101)");
    await lake.admin.policies.setPolicy({ project, schema: "s", table: "torn", filter: "n > 50" });
    await rm(pathOf(superseded));
    expect(await lake.cli(["integrity"])).toMatchObject({ code: 0, stdout: "" });

    const count = "SELECT count(*) FROM s.torn";
    expect(await rows(count)).toEqual([["99"]]);
    await rename(pathOf(lost), join(lake.folder, "lost"));
    expect(await lake.cli(["integrity", "--format", "csv"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("s.torn,Missing data files,1,97,0,0"),
    });
    const mark = ["Missing data files", "97"];
    const listing = "SELECT status, rows_lost FROM information_schema.tables WHERE status IS NOT NULL";
    expect(await rows(listing)).toEqual([mark]);
    expect(await rows("SHOW TABLES FROM s")).toContainEqual(["torn", ...mark]);
    expect(await rows("SHOW ALL TABLES")).toContainEqual(expect.arrayContaining(["torn", ...mark]));
    await expect(rows(count)).rejects.toMatchObject({
      reason: "MISSING_DATA_FILES",
      message: '"s.torn" is missing data files, with 97 of its rows.',
    });

    // How many rows were lost would tell of those that the policy hides.
    expect(await rows(listing, reader.client)).toEqual([["Missing data files", null]]);
    await expect(rows(count, reader.client)).rejects.toMatchObject({ message: '"s.torn" is missing data files.' });
    expect((await reader.client.maintenance.getIntegrity({ project })).tables).toEqual([]);
    await expect(check(stranger.client)).rejects.toMatchObject(denied);

    await copyFile(join(lake.folder, "lost"), pathOf(lost));
    expect(await check()).toMatchObject({ state: IntegrityState.INTACT, tables: [] });
    expect([await rows(count), await rows(listing)]).toEqual([[["99"]], []]);
    await expect.poll(() => integrityEvents(cursor)).toEqual(["files_missing s.torn", "files_restored s.torn"]);
  });

  test("a step that fails on a lost file is recorded, the others still run, and the table can be dropped", async () => {
    await run("CREATE TABLE s.broken AS SELECT 1 AS n", "INSERT INTO s.broken VALUES (2)");
    await rm(pathOf((await catalogFiles(lake, "s.broken"))[0]));
    const [job] = await runPass(lake.admin, "s.broken");
    expect(job).toMatchObject({ state: JobState.FAILED, error: { reason: "MISSING_DATA_FILES" } });
    const failed = job?.steps.filter(({ state }) => state !== JobState.SUCCEEDED).map(({ name }) => name);
    expect([failed, job?.steps.at(-1)?.name]).toEqual([["merge"], "sweep orphans"]);
    const { cursor } = await lake.admin.events.readEvents({ after: "now" });
    expect((await check()).state).toBe(IntegrityState.MISSING_DATA_FILES);
    await expect.poll(() => integrityEvents(cursor)).toEqual(["files_missing s.broken"]);
    await run("DROP TABLE s.broken");
    expect(await lake.admin.maintenance.getIntegrity({ project })).toMatchObject({ state: IntegrityState.INTACT });
  });

  test("reports changed sizes, strangers' files and outside commits, and says unknown past its ceiling", async () => {
    const { cursor } = await lake.admin.events.readEvents({ after: "now" });
    await run("CREATE TABLE s.touched AS SELECT 1 AS n", "CREATE TABLE s.shared (n INTEGER)");
    await appendFile(pathOf((await catalogFiles(lake, "s.touched"))[0]), "x");
    await writeFile(pathOf("_tables/s/touched/notes.txt"), "");
    using outsider = await openOutsider(lake);
    await outsider.run("INSERT INTO lake.s.shared VALUES (5)");
    const found = { tables: [{ table: "touched", missingFiles: 0n, changedFiles: 1n, strangerFiles: 1n }] };
    expect(await check()).toMatchObject({ state: IntegrityState.INTACT, outsideCommits: 1n, ...found });

    await mkdir(pathOf("_tables/crowd"));
    for (let n = 0; n < 300; n++) await writeFile(pathOf(`_tables/crowd/${n}`), "");
    await rm(pathOf((await catalogFiles(lake, "s.shared"))[0]));
    const { code, stderr } = await lake.cli(["integrity"]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("Integrity is unknown. The storage holds more than 300"),
    ]);
    expect(await lake.admin.maintenance.getIntegrity({ project })).toMatchObject({
      state: IntegrityState.UNKNOWN,
      ...found,
    });
    await expect
      .poll(() => integrityEvents(cursor))
      .toEqual(["files_changed s.touched", "strangers_found s.touched", "unknown"]);
  });
});
