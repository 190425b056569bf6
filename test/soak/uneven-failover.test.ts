/** The two databases lie on different servers, and only one of them goes back. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RefreshSchedule } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { succeeded } from "../e2e/harness/erasure.ts";
import { type MovablePostgres, startMovablePostgres } from "../e2e/harness/failover.ts";
import { type Lake, startLake, type User } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";

const project = "lake";
let folder: string;
let control: MovablePostgres;
let ducklake: MovablePostgres;
let lake: Lake;
let ana: User;

const run = (...statements: string[]) => Array.fromAsync(statements, (sql) => lake.admin.query(sql));
const read = (sql: string, client = ana.client) =>
  client.query(sql).then(
    ({ rows }) => rows.join(" "),
    ({ reason }) => reason,
  );
const letRead = (schema: string) =>
  lake.admin.projects.createGrant({ project, schema, privilege: Privilege.READ, grantee: "ana@example.com" });
const schemas = async () =>
  (await lake.admin.projects.listSchemas({ project })).schemas.map(({ name, owner }) => `${name} ${owner}`.trim());

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "lakehouse-failover-"));
  [control, ducklake] = await Promise.all(["a", "b"].map((name) => startMovablePostgres(join(folder, name))));
  const { LAKEHOUSE_DUCKLAKE_URL } = ducklake.variables;
  const paces = {
    LAKEHOUSE_REFRESH_POLL_SECONDS: "0.5",
    LAKEHOUSE_PUBLISH_POLL_SECONDS: "1",
    LAKEHOUSE_PUBLISH_GRACE_SECONDS: "1",
  };
  lake = await startLake({ environment: { ...control.variables, LAKEHOUSE_DUCKLAKE_URL, ...paces } });
  ana = await lake.user("ana@example.com");
  await letRead("main");
});
afterAll(async () => {
  await lake?.stop();
  await Promise.all([control?.stop(), ducklake?.stop()]);
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
});

test("a project whose first use is lost starts afresh", async () => {
  const goBack = await ducklake.takeBaseBackup();
  await run("CREATE SCHEMA early", "CREATE TABLE main.first AS SELECT 'lost' AS word");
  expect(await read("FROM main.first")).toBe("lost");
  await goBack();
  await expect.poll(() => read("FROM main.first")).toBe("TABLE_NOT_FOUND");
  await run("CREATE TABLE main.first AS SELECT 'new' AS word");
  expect(await read("FROM main.first")).toBe("new");
  expect(await schemas()).toEqual(["main admin@localhost"]);
});

test("a table with a commit that the control database has lost is closed until it is reopened", async () => {
  await run("CREATE TABLE main.pay (amount INTEGER)", "CREATE TABLE main.calm AS SELECT 1 AS n");
  expect(await read("FROM main.pay")).toBe("");
  await run("CREATE SCHEMA before", "CREATE TABLE before.t AS FROM range(3)");
  await letRead("before");
  await lake.admin.policies.setPolicy({ project, schema: "before", table: "t", filter: "range = 2" });
  const view = { project, schema: "main", name: "pay_copy" };
  await succeeded(lake, await lake.admin.materializedViews.createMaterializedView({ ...view, sql: "FROM main.pay" }));
  const goBack = await control.takeBaseBackup();
  await run("ALTER SCHEMA before RENAME TO after");
  const policy = { project, schema: "main", table: "pay", filter: "amount < 100" };
  await lake.admin.policies.setPolicy(policy);
  await run("INSERT INTO main.pay VALUES (1), (9000)");
  expect(await read("FROM main.pay")).toBe("1");
  await goBack();

  expect([await read("FROM main.pay"), await read("FROM main.calm")]).toEqual(["TABLE_CLOSED", "1"]);
  expect(await read("FROM main.pay ORDER BY amount", lake.admin)).toBe("1 9000");
  expect(await read("CREATE OR REPLACE TABLE main.pay AS FROM main.pay", lake.admin)).toBe("TABLE_CLOSED");
  const refreshed = await lake.admin.materializedViews.refreshMaterializedView(view);
  expect((await lake.admin.waitForJob(String(refreshed.job?.id))).error?.reason).toBe("TABLE_CLOSED");
  await lake.cli(["publish", "delta", "main.pay"]);
  expect(await objectsOf(lake.storage).list("main/pay/")).toEqual([]);
  expect(await lake.cli(["table", "reopen", "main.pay"], ana)).toMatchObject({ code: 1 });
  await lake.admin.policies.setPolicy(policy);
  expect(await lake.cli(["table", "reopen", "main"])).toMatchObject({ code: 0, stderr: "Reopened main.pay.\n" });
  expect(await read("FROM main.pay")).toBe("1");
  expect(await read("FROM after.t")).toBe("TABLE_CLOSED");
  await lake.admin.tables.reopenTables({ project, schema: "after" });
  expect(await read("FROM after.t")).toBe("2");
  await run("DROP SCHEMA after CASCADE");
});

test("no Delta copy is stranded or starts again when the control database loses its record", async () => {
  const publish = async (schema: string, table = "") =>
    succeeded(lake, await lake.admin.delta.publishDelta({ project, schema, table }));
  const logOf = (folder: string) => objectsOf(lake.storage).list(`${folder}/_delta_log/`);
  await run("CREATE SCHEMA open", "CREATE TABLE open.old AS SELECT 1 AS n", "CREATE TABLE main.brief AS SELECT 2 AS n");
  await publish("open");
  const goBack = await control.takeBaseBackup();
  await run("INSERT INTO open.old VALUES (3)", "CREATE TABLE open.new AS SELECT 4 AS n");
  await publish("open");
  await publish("main", "brief");
  const logs = () =>
    Promise.all(["open/old", "open/new", "main/brief"].map(async (name) => (await logOf(name)).length));
  expect(await logs()).toEqual([2, 1, 1]);
  await goBack();

  // The publication of main.brief is lost. The others' tables are closed, and their copies outlast the grace.
  await expect.poll(() => objectsOf(lake.storage).list("main/brief/")).toEqual([]);
  expect([await read("FROM open.old", lake.admin), await read("INSERT INTO open.new VALUES (5)", lake.admin)]).toEqual([
    "1 3",
    "TABLE_CLOSED",
  ]);
  await sleep(3000);
  expect(await logs()).toEqual([2, 1, 0]);
  await lake.admin.tables.reopenTables({ project, schema: "open" });
  await expect.poll(logs).toEqual([3, 2, 0]);
  await succeeded(lake, await lake.admin.delta.unpublishDelta({ project, schema: "open" }));
  expect(await objectsOf(lake.storage).list("open/")).toEqual([]);
  await run("DROP SCHEMA open CASCADE");
});

test("what was applied for commits that DuckLake's database has lost is taken back", async () => {
  await run(
    "CREATE SCHEMA old",
    "CREATE TABLE old.t AS SELECT 1 AS n",
    "CREATE SCHEMA gone",
    "CREATE TABLE gone.t AS SELECT 2 AS n",
  );
  await run("CREATE TABLE main.staff AS SELECT 3 AS id, 'SECRET' AS ssn");
  await letRead("old");
  const view = { project, schema: "main", name: "total" };
  const sql = "SELECT count(*) AS n FROM main.calm";
  await lake.admin.materializedViews.createMaterializedView({ ...view, sql, refresh: RefreshSchedule.ON_CHANGE });
  await expect.poll(() => read("FROM main.total")).toBe("1");

  const goBack = await ducklake.takeBaseBackup();
  await run("ALTER SCHEMA old RENAME TO new", "DROP SCHEMA gone CASCADE", "CREATE SCHEMA fresh");
  await run("ALTER TABLE main.staff DROP COLUMN ssn", "INSERT INTO main.calm VALUES (2)");
  await expect.poll(() => read("FROM main.total")).toBe("2");
  await goBack();

  await expect.poll(() => read("FROM old.t")).toBe("TABLE_CLOSED");
  await lake.admin.tables.reopenTables({ project, schema: "old", table: "t" });
  expect(await read("FROM old.t")).toBe("1");
  expect([await read("FROM main.calm"), await read("FROM main.staff")]).toEqual(["1", "TABLE_CLOSED"]);
  expect(await schemas()).toEqual(["gone", "main admin@localhost", "old admin@localhost"]);
  expect(await read("DESCRIBE HISTORY main.calm", lake.admin)).toMatch(/,revert,.*,create,/);
  expect(await read("DESCRIBE HISTORY main.calm", lake.admin)).not.toContain("insert");
  await run("CREATE SCHEMA fresh", "CREATE TABLE fresh.t AS SELECT 4 AS n", "INSERT INTO main.calm VALUES (5), (6)");
  await expect.poll(() => read("FROM main.total")).toBe("3");

  await lake.admin.projects.setSchemaOwner({ project, schema: "gone", owner: "admin@localhost" });
  await letRead("gone");
  expect(await read("FROM gone.t")).toBe("TABLE_CLOSED");
  await lake.admin.tables.reopenTables({ project, schema: "gone" });
  expect(await read("FROM gone.t")).toBe("2");
});
