/** Postgres fails over to a copy, under two replicas of each service that are never restarted. */
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { keepingTheRest, succeeded } from "../e2e/harness/erasure.ts";
import { type MovablePostgres, startMovablePostgres } from "../e2e/harness/failover.ts";
import { type Cluster, startCluster } from "../e2e/harness/lake.ts";
import { type Monitor, newMonitor } from "../e2e/harness/monitor.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { repository } from "../e2e/harness/programs.ts";
import { recipientWith } from "../e2e/harness/recipient.ts";

const project = "lake";
const grant = { project, schema: "main", privilege: Privilege.READ, grantee: "ana@example.com" };
let folder: string;
let postgres: MovablePostgres;
let lake: Cluster;
let admin: LakehouseClient;
let monitor: Monitor;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "lakehouse-failover-"));
  [postgres, monitor] = await Promise.all([startMovablePostgres(folder), newMonitor()]);
  const replicas = { catalog: 2, query: 2, ingest: 2, maintenance: 2, sharing: 2, gateway: 2 };
  const environment = { ...postgres.variables, LAKEHOUSE_LEASE_SECONDS: "3", LAKEHOUSE_PUBLISH_POLL_SECONDS: "1" };
  // The chart's small pools.
  const values = parse(readFileSync(join(repository, "deploy/helm/lakehouse/values.yaml"), "utf8"), {
    schema: "failsafe",
  });
  const environmentOf = Object.fromEntries(Object.keys(replicas).map((name) => [name, values[name].env]));
  environmentOf.catalog = [{ ...environmentOf.catalog, ...monitor.variables }, environmentOf.catalog];
  lake = await startCluster({ replicas, environment, environmentOf });
  ({ admin } = lake);
});
afterAll(async () => {
  await lake?.stop();
  await postgres?.stop();
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** What the replicas answer. Calls take turns among them, so each is asked. */
async function answers(token: string, sql: string): Promise<string[]> {
  const found = new Set<string>();
  for (const url of [...lake.urls, ...lake.urls, ...lake.urls]) {
    const rows = createClient({ url, token })
      .query(sql)
      .then(({ rows }) => rows.join(" "));
    found.add(await rows.catch(({ reason }) => reason));
  }
  return [...found];
}

/** Writers that each go on with the next number, and remember which were acknowledged. */
async function startWriters(table: string) {
  await admin.query(`CREATE TABLE ${table} (n INTEGER)`);
  const writers = { acknowledged: [] as number[], reasons: new Set<string>(), running: true };
  let next = 0;
  const loops = [0, 1, 2].map(async () => {
    for (; writers.running; await sleep(100)) {
      const n = next++;
      await admin.query(`INSERT INTO ${table} VALUES (${n})`).then(
        () => writers.acknowledged.push(n),
        ({ reason }) => writers.reasons.add(reason),
      );
    }
  });
  return {
    acknowledged: writers.acknowledged,
    async progress() {
      const goal = writers.acknowledged.length + 6;
      await expect.poll(() => writers.acknowledged.length).toBeGreaterThan(goal);
    },
    /** Gives the numbers that the table has. */
    async stop(): Promise<number[]> {
      writers.running = false;
      await Promise.all(loops);
      expect(["UNAVAILABLE", "OUTCOME_UNKNOWN"]).toEqual(expect.arrayContaining([...writers.reasons]));
      const stored = (await admin.query(`FROM ${table}`)).rows.flat() as number[];
      expect(new Set(stored).size).toBe(stored.length);
      return stored;
    },
  };
}

test("a standby that lags is promoted under load", async () => {
  const { token } = await lake.user(grant.grantee);
  await admin.query("CREATE TABLE main.t AS SELECT 'kept' AS word");
  await admin.projects.createGrant(grant);
  await admin.shares.createShare({ project, name: "out" });
  await admin.shares.setSharedTable({ project, share: "out", schema: "main", table: "t" });
  const recipient = recipientWith(
    (await admin.shares.createRecipient({ project, share: "out", label: "a" })).profile,
    "out",
  );
  await succeeded(lake, await admin.delta.publishDelta({ project, schema: "main", table: "t" }));
  const deltaLog = async () => (await objectsOf(lake.storage).list("main/t/_delta_log/")).length;
  const standby = await postgres.addStandby();
  const writers = await startWriters("main.lagging");
  await writers.progress();
  const { cursor: keptCursor } = await admin.events.readEvents({ after: "now" });

  await standby.lag();
  const lostAt = new Date();
  const { snapshotId: lostVersion } = await admin.query("INSERT INTO main.t VALUES ('lost')");
  await admin.query("CREATE TABLE main.lost AS SELECT 1 AS n");
  await admin.identity.createGroup({ name: "lost" });
  expect(await answers(token, "FROM main.t ORDER BY word")).toEqual(["kept lost"]);
  await expect.poll(deltaLog).toBe(2);
  const lostOffer = await recipient.query("main.t");
  await writers.progress();
  const { cursor: lostCursor } = await admin.events.readEvents({ after: "now" });

  await standby.promote();
  await writers.progress();
  expect(await answers(token, "FROM main.t ORDER BY word")).toEqual(["kept"]);
  await expect.poll(deltaLog).toBe(3);
  await admin.query("INSERT INTO main.t VALUES ('new')");
  await admin.query("CREATE TABLE main.lost AS SELECT 'again' AS word");
  expect(await answers(token, "FROM main.t UNION ALL FROM main.lost ORDER BY word")).toEqual(["again kept new"]);
  expect(await answers(token, `FROM main.t AT (VERSION => ${lostVersion})`)).toEqual(["VERSION_NOT_FOUND"]);
  await admin.projects.revokeGrant(grant);
  expect(await answers(token, "FROM main.t")).toEqual(["TABLE_NOT_FOUND"]);

  await expect.poll(async () => (await recipient.query("main.t")).version).toBeGreaterThan(lostOffer.version);
  await expect(admin.events.readEvents({ after: lostCursor })).rejects.toMatchObject({ reason: "FAILED_PRECONDITION" });
  const announced = async () =>
    (await admin.events.readEvents({ after: keptCursor, types: ["lakehouse.database"] })).events;
  await expect
    .poll(async () => (await announced()).map(({ subject }) => subject).sort())
    .toEqual(["control", "ducklake"]);
  for (const { data } of await announced())
    expect([new Date(String(data?.startTime)) < lostAt, new Date(String(data?.endTime)) > lostAt]).toEqual([
      true,
      true,
    ]);
  expect((await admin.audit.listAuditRecords({ action: "lakehouse.database.failover" })).records).toHaveLength(2);
  expect(await monitor.sum("lakehouse_failovers", { database: "control" })).toBe(1);

  const stored = await writers.stop();
  expect(writers.acknowledged.filter((n) => !stored.includes(n))).not.toEqual([]);
  expect(await monitor.sum("lakehouse_tables_closed")).toBe(0);
});

let standby: Awaited<ReturnType<MovablePostgres["addStandby"]>>;

test("a read-only server is not ready, and is left as soon as the address leads to the primary", async () => {
  standby = await postgres.addStandby();
  const redirect = standby.misdirect();
  await expect
    .poll(() => monitor.probe("/readyz"))
    .toMatchObject({ code: 503, down: expect.arrayContaining(["database"]) });
  expect(await answers(lake.adminToken, "SELECT count(*) FROM main.t")).toEqual(["UNAVAILABLE"]);
  redirect();
  expect(await answers(lake.adminToken, "SELECT count(*) FROM main.t")).toEqual(["2"]);
  await expect.poll(() => monitor.probe("/readyz")).toMatchObject({ code: 200 });
});

test("an erasure deletes no file before the standby has its commit", async () => {
  await admin.query("CREATE TABLE main.people AS SELECT range AS id FROM range(3)");
  const files = () => objectsOf(lake.storage).list("_tables/main/people/");
  const [original] = await files();
  await standby.lag();
  const started = await admin.erasures.createErasure({
    ...keepingTheRest,
    project,
    tables: [{ schema: "main", table: "people", where: "id = 1" }],
  });
  const job = async () => (await admin.jobs.getJob({ project, id: started.job?.id })).job;
  await expect.poll(job).toMatchObject({ state: JobState.RUNNING, notes: [expect.stringContaining("a standby")] });
  expect(await files()).toContain(original);
  standby.resume();
  await succeeded(lake, started);
  expect(await files()).not.toContain(original);
});

test("with a synchronous standby, nothing acknowledged is lost", async () => {
  await postgres.ask("ALTER SYSTEM SET synchronous_standby_names = '*'");
  await postgres.ask("SELECT pg_reload_conf()");
  await expect.poll(() => postgres.ask("SELECT FROM pg_stat_replication WHERE sync_state = 'sync'")).toHaveLength(1);
  const writers = await startWriters("main.synchronous");
  await writers.progress();
  await standby.promote();
  await writers.progress();
  expect(await writers.stop()).toEqual(expect.arrayContaining(writers.acknowledged));
});
