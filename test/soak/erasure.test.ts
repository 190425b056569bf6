/** An erasure on S3 and separate services, whose maintenance is killed in the middle of its steps. */
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { countsOf, everywhere, keepingTheRest, secret, spreadSecret, succeeded } from "../e2e/harness/erasure.ts";
import { type Cluster, startCluster } from "../e2e/harness/lake.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import type { ServerProcess } from "../e2e/harness/programs.ts";
import { placesOf } from "../e2e/harness/search.ts";

const project = "lake";
let lake: Cluster;
let maintenance: ServerProcess;
let ingest: ServerProcess;

beforeAll(async () => {
  const environment = { LAKEHOUSE_LEASE_SECONDS: "2", LAKEHOUSE_AUDIT_EXPORT_SECONDS: "1" };
  lake = await startCluster({ storage: "s3", replicas: { query: 2, maintenance: 1 }, environment });
  [maintenance, ingest] = [lake.maintenance[0], lake.ingest[0]];
});
afterAll(() => lake.stop());

const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const control = (sql: string, values?: unknown[]) => askPostgres(lake.controlUrl, sql, values);

async function untilBegun(id: string, step: string): Promise<void> {
  const begun = () =>
    control("SELECT FROM maintenance.jobs WHERE id = $1 AND steps @> $2", [id, JSON.stringify([{ name: step }])]);
  await expect.poll(begun, { interval: 10, message: step }).toHaveLength(1);
}

async function start(table: string, where: string): Promise<string> {
  return (
    (
      await lake.admin.erasures.createErasure({
        project,
        ...keepingTheRest,
        tables: [{ schema: "main", table, where }],
      })
    ).job?.id ?? ""
  );
}

test("it resumes after each kill, waits for ingest, and leaves the value nowhere", { timeout: 300_000 }, async () => {
  const check = await spreadSecret(lake);
  await ingest.stop();
  const started = await lake.admin.erasures.createErasure(everywhere);
  const engines = lake.query.flatMap((replica) => replica.engines());
  const steps = [
    "delete rows of shop.orders",
    "cut the history of shop.people",
    "rebuild shop.mails",
    "empty caches and delete files",
    "clear loads",
  ];
  for (const step of steps) {
    await untilBegun(started.job?.id ?? "", step);
    await maintenance.stop("SIGKILL");
    await maintenance.restart();
  }
  expect(await placesOf(lake, secret)).toContain("ingest.loads");
  expect(await placesOf(lake, "email LIKE")).toEqual([]);
  expect(await control("SELECT state FROM maintenance.jobs WHERE kind = 'erase'")).toEqual([{ state: "running" }]);
  expect((await lake.admin.secrets.reencryptSecrets({})).secretCount).toBe(4);

  await ingest.restart();
  const job = await succeeded(lake, started);
  expect(engines).not.toEqual([]);
  expect(lake.query.flatMap((replica) => replica.engines()).filter((pid) => engines.includes(pid))).toEqual([]);
  expect(countsOf(job)).toMatchObject({
    "delete rows of shop.orders": { rows: 2 },
    "delete rows of shop.people": { rows: 1 },
    "empty caches and delete files": { replicas: 3 },
    "clear loads": { originalsRemoved: 3 },
  });
  await check();
  for (const server of [...lake.catalog, ...lake.query, ...lake.gateway, ingest, maintenance])
    expect(server.output()).not.toContain(secret);
});

test("writers and readers carry on, and no row that doesn't match is lost", async () => {
  await lake.admin.query(
    "CREATE TABLE main.busy AS SELECT range AS id, 'busy-' || (range % 2) AS tag FROM range(1000)",
  );
  let next = 1000;
  const erased = new AbortController();
  async function write(): Promise<void> {
    while (!erased.signal.aborted) {
      await lake.admin.query("INSERT INTO main.busy VALUES (?, 'new')", { parameters: [next++] });
      expect(await rows("SELECT count(*) FROM main.busy WHERE tag LIKE '%0'")).toEqual([["500"]]);
    }
  }
  const erase = async () => succeeded(lake, { job: { id: await start("busy", "id < 1000 AND id % 2 = 1") } });
  await Promise.all([write(), write(), erase().finally(() => erased.abort())]);
  expect(await rows("SELECT count(*), count(DISTINCT id) FROM main.busy")).toEqual([Array(2).fill(String(next - 500))]);
  expect(await placesOf(lake, "busy-1")).toEqual([]);
});

test("a row that comes back meanwhile fails it, and one that is cancelled gives up its condition", async () => {
  await lake.admin.query("CREATE TABLE main.again AS SELECT 1 AS id");
  await ingest.stop();
  const overtaken = await start("again", "id = 1");
  await untilBegun(overtaken, "clear loads");
  await lake.admin.query("INSERT INTO main.again VALUES (1)");
  await ingest.restart();
  expect(await lake.admin.waitForJob(overtaken)).toMatchObject({
    state: JobState.FAILED,
    error: { message: "The condition still matches 1 of the table's rows." },
  });

  await ingest.stop();
  const id = await start("again", "id = 1");
  await untilBegun(id, "clear loads");
  await lake.admin.jobs.cancelJob({ project, id });
  const ended =
    "SELECT details FROM catalog.audit_records WHERE action = 'lakehouse.erasure.finish' AND details ->> 'erasureId' = $1";
  await expect.poll(() => control(ended, [id])).toMatchObject([{ details: { state: "cancelled", rowCount: 1 } }]);
  expect(await control("TABLE catalog.erasures")).toEqual([]);
});
