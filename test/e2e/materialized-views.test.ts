/** Materialized views: how they are rebuilt, when, and with whose rights. */
import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { RefreshOutcome, RefreshSchedule } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startLake, type User } from "./harness/lake.ts";
import { askPostgres } from "./harness/postgres.ts";

const project = "lake";
const hour = 3_600_000;
let lake: Lake;
let admin: User;
let wes: User;
let rita: User;

beforeAll(async () => {
  lake = await startLake({ environment: { LAKEHOUSE_REFRESH_POLL_SECONDS: "0.1" } });
  admin = { client: lake.admin, token: lake.adminToken };
  [wes, rita] = [await lake.user("wes@example.com"), await lake.user("rita@example.com")];
  await run(
    "CREATE SCHEMA src",
    "CREATE SCHEMA marts",
    "CREATE SCHEMA raw",
    "CREATE TABLE src.people AS FROM (VALUES (1, 'eu', 'ssn-1'), (2, 'us', 'ssn-2')) t(id, region, ssn)",
    "CREATE TABLE src.secrets AS SELECT 'hunter2' AS word",
  );
  await grant("wes", Privilege.WRITE, "marts");
  await grant("wes", Privilege.READ, "src", "people");
  await grant("rita", Privilege.READ, "marts");
  const masks = [{ column: "ssn", kind: MaskKind.BLANK }];
  await lake.admin.policies.setPolicy({ project, schema: "src", table: "people", filter: "region = 'eu'", masks });
});
afterAll(() => lake.stop());

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await lake.admin.query(sql);
}
const rows = async (sql: string, { client } = admin) => (await client.query(sql)).rows;
const grant = (name: string, privilege: Privilege, schema: string, table = "") =>
  lake.admin.projects.createGrant({ project, grantee: `${name}@example.com`, privilege, schema, table });
const narrowed = { acceptsNarrowed: true };
const named = (name: string) => ({ project, schema: "marts", name });
const shown = async (name: string, { client } = admin) =>
  (await client.materializedViews.getMaterializedView(named(name))).view;
const control = (sql: string) => askPostgres(lake.controlUrl, sql);

async function create(name: string, sql: string, options = {}, { client } = admin) {
  const { job, warnings } = await client.materializedViews.createMaterializedView({ ...named(name), sql, ...options });
  expect(await client.waitForJob(job?.id ?? "")).toMatchObject({ state: JobState.SUCCEEDED });
  return warnings;
}

async function change(name: string, sql: string, { client } = admin, options = {}) {
  const { job } = await client.materializedViews.updateMaterializedView({ ...named(name), sql, ...options });
  return client.waitForJob(job?.id ?? "");
}

async function refresh(name: string, { client } = admin, force = false) {
  const { job } = await client.materializedViews.refreshMaterializedView({ ...named(name), force });
  return client.waitForJob(job?.id ?? "");
}

const outcomeOfRefresh = (name: string) => refresh(name).then(async () => (await shown(name))?.outcome);
const operations = async (name: string) => (await rows(`DESCRIBE HISTORY marts.${name}`)).map((row) => row[2]);

test("the CLI creates, refreshes, lists and removes a view, whose table stays", async () => {
  await run("CREATE TABLE src.big AS SELECT 9007199254740993 AS n");
  const sql = "SELECT sum(n) AS total FROM src.big -- exact\n;";
  const created = await lake.cli(["matview", "create", "marts.total", "--sql", sql, "--refresh", "weekly"]);
  expect(created, created.stderr).toMatchObject({ code: 0, stdout: "" });
  expect(await rows("FROM marts.total")).toEqual([["9007199254740993"]]);
  await run("INSERT INTO src.big VALUES (2)");
  expect((await lake.cli(["matview", "refresh", "marts.total"])).stderr).toContain("refresh: rows 1");
  const listed = await lake.cli(["matview", "list", "--format", "csv"]);
  expect(listed.stdout).toMatch(/marts,total,weekly,[^,]+,rebuilt,/);
  const update = (...flags: string[]) => lake.cli(["matview", "update", "marts.total", ...flags]);
  expect((await update("--time-zone", "Asia/Tokyo")).stderr).toContain("Give --cron too.");
  await update("--cron", "0 6 1 1 *");
  await update("--time-zone", "Asia/Tokyo");
  expect((await shown("total"))?.cron).toMatchObject({ expression: "0 6 1 1 *", timeZone: "Asia/Tokyo" });
  expect((await lake.cli(["matview", "delete", "marts.total"])).code).toBe(0);
  expect(await rows("FROM marts.total")).toEqual([["9007199254740995"]]);
  await expect(refresh("total")).rejects.toMatchObject({ reason: "NOT_FOUND" });
  await expect(create("total", "SELECT 1 AS n")).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });
  await create("total", "SELECT 1 AS n", { replaceTable: true });
  expect(await rows("FROM marts.total")).toEqual([[1]]);
});

test("a rebuild is one commit, and keeps grants, policies, comments and partitioning, even with new columns", async () => {
  const guest = await lake.user("guest@example.com");
  await run("CREATE TABLE src.places AS FROM (VALUES (1, 'eu'), (2, 'us')) t(id, region)");
  await create("kept", "SELECT id, region FROM src.places");
  await grant("guest", Privilege.READ, "marts", "kept");
  await lake.admin.policies.setPolicy({ project, schema: "marts", table: "kept", filter: "region = 'us'" });
  await run("ALTER TABLE marts.kept SET PARTITIONED BY (region)", "COMMENT ON COLUMN marts.kept.id IS 'the key'");
  await refresh("kept", admin, true);
  expect(await rows("FROM marts.kept", guest)).toEqual([[2, "us"]]);
  await change("kept", "SELECT id, region, id * 10 AS tens FROM src.places");
  expect(await rows("FROM marts.kept", guest)).toEqual([[2, "us", 20]]);
  expect(await operations("kept")).toEqual(["replace", "update", "alter", "alter", "create"]);
  expect((await rows("EXPLAIN ANALYZE SELECT max(id + tens) FROM marts.kept"))[0]?.[7]).toBe(2);
  const comment =
    "SELECT column_comment FROM information_schema.columns WHERE table_name = 'kept' AND column_name = 'id'";
  expect(await rows(comment)).toEqual([["the key"]]);
});

test("a refresh is skipped unless an input, a view, the table itself or the clock has changed", async () => {
  await run("CREATE TABLE src.ages AS SELECT 30 AS age", "CREATE VIEW src.adults AS FROM src.ages WHERE age > 17");
  await create("adults", "SELECT age FROM src.adults");
  await run("INSERT INTO src.secrets VALUES ('unrelated')");
  expect(await outcomeOfRefresh("adults")).toBe(RefreshOutcome.SKIPPED);
  expect(await operations("adults")).toEqual(["create"]);
  for (const [sql, ages] of [
    ["INSERT INTO src.ages VALUES (50)", [30, 50]],
    ["CREATE OR REPLACE VIEW src.adults AS FROM src.ages WHERE age > 40", [50]],
    ["CREATE OR REPLACE TABLE src.ages AS SELECT 60 AS age", [60]],
    ["ALTER TABLE marts.adults ADD COLUMN extra INTEGER", [60]],
    ["DROP TABLE marts.adults", [60]],
  ] as const) {
    await run(sql);
    expect(await outcomeOfRefresh("adults"), sql).toBe(RefreshOutcome.REBUILT);
    expect((await rows("FROM marts.adults ORDER BY 1")).flat()).toEqual(ages);
  }
  expect(await outcomeOfRefresh("adults")).toBe(RefreshOutcome.SKIPPED);
  await change("adults", "SELECT current_date AS day");
  expect(await outcomeOfRefresh("adults")).toBe(RefreshOutcome.REBUILT);
});

test("a failed refresh keeps the rows, and only the view's owner learns the value that it failed on", async () => {
  await run("CREATE TABLE src.codes AS SELECT '7' AS code");
  await create("codes", "SELECT code::INTEGER AS n FROM src.codes");
  await run("INSERT INTO src.codes VALUES ('top-secret')");
  const job = await refresh("codes", wes);
  expect(job).toMatchObject({ state: JobState.FAILED, error: { reason: "INVALID_VALUE" } });
  expect(await rows("FROM marts.codes")).toEqual([[7]]);
  const forWriter = await shown("codes", wes);
  expect(forWriter).toMatchObject({ outcome: RefreshOutcome.FAILED, error: { reason: "INVALID_VALUE" } });
  expect(JSON.stringify([job.error, job.steps[0]?.error, forWriter?.error])).not.toContain("top-secret");
  const forReader = await shown("codes", rita);
  expect([forReader?.outcome, forReader?.sql, forReader?.error]).toEqual([RefreshOutcome.FAILED, "", undefined]);
  const cli = await lake.cli(["matview", "refresh", "marts.codes"]);
  expect(cli).toMatchObject({ code: 1, stderr: expect.stringContaining("top-secret") });

  await run("DELETE FROM src.codes WHERE code <> '7'");
  await refresh("codes");
  expect((await shown("codes"))?.error).toBeUndefined();
  const events = await control("SELECT type, data FROM catalog.events WHERE subject = 'marts.codes' ORDER BY position");
  const own = events.filter(({ type }) => String(type).startsWith("lakehouse.materialized_view."));
  expect(own.map(({ type }) => String(type).split(".")[2])).toEqual(["refreshed", "failed", "failed", "refreshed"]);
  expect(own[1]?.data).toMatchObject({ schema: "marts", table: "codes", errorReason: "INVALID_VALUE" });
});

test("it runs as its owner, whoever asks, and is authorised afresh each time", async () => {
  const query = "SELECT id, ssn, current_user AS who FROM src.people";
  await expect(create("mine", query, {}, wes)).rejects.toMatchObject({ reason: "NARROWED_SOURCE" });
  expect(await create("mine", query, narrowed, wes)).toEqual([expect.stringContaining("filtered or masked for you")]);
  await refresh("mine", admin, true);
  expect(await rows("FROM marts.mine")).toEqual([[1, null, "wes@example.com"]]);
  await expect(refresh("mine", rita)).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });

  const masks = [{ column: "ssn", kind: MaskKind.BLANK }];
  await lake.admin.policies.setPolicy({ project, schema: "src", table: "people", filter: "region = 'us'", masks });
  await refresh("mine");
  expect(await rows("FROM marts.mine")).toEqual([[2, null, "wes@example.com"]]);

  const accept = (acceptsNarrowed: boolean) =>
    wes.client.materializedViews.updateMaterializedView({ ...named("mine"), acceptsNarrowed });
  await accept(false);
  expect((await refresh("mine")).error).toMatchObject({ reason: "NARROWED_SOURCE" });
  await accept(true);

  const held = { grantee: "wes@example.com", privilege: Privilege.READ, schema: "src", table: "people" };
  await lake.admin.projects.revokeGrant({ project, ...held });
  expect((await refresh("mine")).error).toMatchObject({ reason: "TABLE_NOT_FOUND" });
  await lake.admin.projects.createGrant({ project, ...held });
});

test("nobody's SQL runs with another's rights: not by a change, nor by a view that it reads", async () => {
  await run("CREATE VIEW marts.feed AS SELECT 'none' AS text");
  await create("fed", "FROM feed");
  for (const stolen of [
    "SELECT ssn AS text FROM src.people",
    "SELECT table_name FROM information_schema.tables",
    "FROM (SHOW ALL TABLES)",
  ]) {
    await wes.client.query(`CREATE OR REPLACE VIEW marts.feed AS ${stolen}`);
    expect((await refresh("fed", wes)).error, stolen).toMatchObject({ reason: "PERMISSION_DENIED" });
  }
  await run("CREATE TABLE main.feed AS FROM src.secrets");
  await wes.client.query("DROP VIEW marts.feed");
  expect((await refresh("fed", wes)).error).toMatchObject({ reason: "TABLE_NOT_FOUND" });
  expect(await rows("FROM marts.fed", wes)).toEqual([["none"]]);
  await wes.client.query("CREATE OR REPLACE VIEW marts.feed AS SELECT 'harmless' AS text");
  expect((await refresh("fed", wes)).state).toBe(JobState.SUCCEEDED);

  await expect(change("fed", "FROM src.secrets", wes)).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
  await expect(change("fed", "SELECT 1", rita)).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
  await change("fed", "SELECT ssn FROM src.people", wes, narrowed);
  expect([(await shown("fed"))?.owner, await rows("FROM marts.fed")]).toEqual(["wes@example.com", [[null]]]);

  const { client: stranger } = await lake.user("stranger@example.com");
  expect((await stranger.materializedViews.listMaterializedViews({ project })).views).toEqual([]);
  await expect(stranger.materializedViews.deleteMaterializedView(named("fed"))).rejects.toMatchObject({
    reason: "NOT_FOUND",
  });
});

test.each([
  ["marts", "DELETE FROM src.people", "STATEMENT_NOT_ALLOWED"],
  ["marts", "EXPLAIN SELECT 1", "STATEMENT_NOT_ALLOWED"],
  ["marts", "SELECT 1; SELECT 2", "STATEMENT_NOT_ALLOWED"],
  ["marts", "SELECT 1) UNION (SELECT 2", "SYNTAX_ERROR"],
  ["marts", "FROM read_csv('people.csv')", "STATEMENT_NOT_ALLOWED"],
  ["marts", "SELECT $1", "INVALID_REQUEST"],
  ["marts", "SELECT nothing FROM src.people", "INVALID_STATEMENT"],
  ["marts", "SELECT INTERVAL 1 DAY AS span", "UNSUPPORTED_TYPE"],
  ["raw", "SELECT 1", "PERMISSION_DENIED"],
])("no view is saved in %s for: %s", async (schema, sql, reason) => {
  await expect(create("refused", sql, { schema })).rejects.toMatchObject({ reason });
  await expect(shown("refused")).rejects.toMatchObject({ reason: "NOT_FOUND" });
});

test("views on views refresh in order: by hand, on a change and on schedule; a cycle is refused", async () => {
  await run("CREATE TABLE src.counter AS SELECT 1 AS n");
  await create("z_low", "FROM src.counter");
  await create("m_mid", "FROM marts.z_low");
  await create("a_top", "SELECT c.n AS base, m.n AS mid FROM src.counter c, marts.m_mid m");
  const cycle = { reason: "FAILED_PRECONDITION", message: expect.stringContaining("cycle") };
  await expect(change("z_low", "SELECT base AS n FROM marts.a_top")).rejects.toMatchObject(cycle);
  await expect(change("z_low", "FROM marts.z_low")).rejects.toMatchObject(cycle);

  await run("UPDATE src.counter SET n = 2");
  await refresh("a_top");
  expect(await rows("FROM marts.a_top")).toEqual([[2, 2]]);

  const schedule = async (refresh: RefreshSchedule) => {
    for (const name of ["a_top", "m_mid", "z_low"])
      await lake.admin.materializedViews.updateMaterializedView({ ...named(name), refresh });
  };
  const reaches = (n: number) => expect.poll(() => rows("FROM marts.a_top"), { timeout: 30_000 }).toEqual([[n, n]]);
  await schedule(RefreshSchedule.ON_CHANGE);
  await run("UPDATE src.counter SET n = 3");
  await reaches(3);
  await schedule(RefreshSchedule.WEEKLY);
  await run("UPDATE src.counter SET n = 4");
  await control("UPDATE catalog.materialized_views SET tried_at = tried_at - interval '7 days'");
  await reaches(4);
  expect(await operations("a_top")).toEqual(["update", "update", "update", "create"]);
});

test("a cron expression gives a view its turns in a time zone, and the view shows how far behind it is", async () => {
  await run("CREATE TABLE src.ticks AS SELECT 1 AS n");
  // Kolkata is five and a half hours ahead of UTC, so the last turn was about twelve hours ago.
  const turn = new Date(Date.now() + 12 * hour).setUTCMinutes(0, 0, 0);
  const expression = `30 ${(new Date(turn).getUTCHours() + 5) % 24} * * *`;
  const schedule = `REFRESH CRON '${expression}' AT TIME ZONE 'Asia/Kolkata'`;
  await run(`CREATE MATERIALIZED VIEW marts.timed ${schedule} AS FROM src.ticks`);
  const built = await shown("timed");
  expect(built).toMatchObject({ refresh: RefreshSchedule.CRON, cron: { expression, timeZone: "Asia/Kolkata" } });
  expect([built?.staleSince, built?.nextRefreshTime?.seconds]).toEqual([undefined, BigInt(turn / 1000)]);
  expect(String(await rows("SHOW CREATE MATERIALIZED VIEW marts.timed"))).toContain(schedule);

  const goBack = (hours: number) =>
    control(
      `UPDATE catalog.materialized_views SET tried_at = now() - interval '${hours} h' WHERE table_name = 'timed'`,
    );
  await goBack(10);
  const before = Date.now();
  await run("UPDATE src.ticks SET n = 2");
  const between = Date.now();
  await run("UPDATE src.ticks SET n = 3");
  const since = async () => (await shown("timed", rita))?.staleSince;
  await expect.poll(since).toBeDefined();
  expect(timestampMs((await since()) as Timestamp)).toSatisfy((time) => time >= before && time <= between);
  expect(await rows("FROM marts.timed")).toEqual([[1]]);
  await goBack(14);
  await expect.poll(() => rows("FROM marts.timed"), { timeout: 30_000 }).toEqual([[3]]);
  await expect.poll(since).toBeUndefined();

  await expect(run("ALTER MATERIALIZED VIEW marts.timed SET REFRESH CRON '0 25 * * *'")).rejects.toThrow("hour: 25");
  await run("ALTER MATERIALIZED VIEW marts.timed SET ACCEPTS NARROWED");
  expect((await shown("timed"))?.cron).toEqual(built?.cron);
  await run("ALTER MATERIALIZED VIEW marts.timed SET REFRESH MANUAL");
  const manual = await shown("timed");
  expect([manual?.cron, manual?.nextRefreshTime]).toEqual([undefined, undefined]);
});

test("a leaver's views stop, and are handed over; one that a policy restricted waits to be set again", async () => {
  const leaver = await lake.user("leaver@example.com");
  await grant("leaver", Privilege.WRITE, "marts");
  await grant("leaver", Privilege.READ, "src");
  await create("left_whole", "FROM src.counter", {}, leaver);
  await create("left_masked", "SELECT ssn FROM src.people", narrowed, leaver);
  await lake.admin.identity.updatePrincipal({ name: "leaver@example.com", disabled: true });
  expect((await refresh("left_whole")).error?.message).toContain("disabled");

  const heir = (await shown("total"))?.owner;
  const { objects, warnings } = await lake.admin.identity.handOver({ name: "leaver@example.com", to: heir });
  expect(objects.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "materialized view marts.left_masked",
    "materialized view marts.left_whole",
  ]);
  expect(warnings).toEqual([expect.stringContaining("left_masked")]);
  expect([(await refresh("left_whole")).state, (await shown("left_whole"))?.owner]).toEqual([JobState.SUCCEEDED, heir]);
  expect((await refresh("left_masked")).error?.message).toContain("handed over");
  expect(await rows("FROM marts.left_masked")).toEqual([[null]]);
  expect((await change("left_masked", "SELECT id FROM src.people")).state).toBe(JobState.SUCCEEDED);
});
