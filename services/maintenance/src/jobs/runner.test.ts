/** Runners as two replicas would have them, on one real database. */
import { once } from "node:events";
import { migrate, openDatabase } from "@lakehouse/database";
import { createLog } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { createDatabase } from "@lakehouse/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import type { Maintenance } from "../maintenance.ts";
import { enqueue, type JobRecord } from "./records.ts";
import type { JobKind, Run } from "./run.ts";
import { startRunner } from "./runner.ts";
import { whenDue } from "./schedule.ts";

const database = openDatabase(await createDatabase());
await migrate(database, "maintenance", new URL("../../migrations/", import.meta.url));
afterAll(() => database.close());

function startReplica<Request>(kind: JobKind<Request>): () => Promise<unknown> {
  const settings = { LAKEHOUSE_LEASE_SECONDS: 600, LAKEHOUSE_JOB_CONCURRENCY: 2 };
  const stop = startRunner({ database, settings, log: createLog("test", "silent") } as Maintenance, [kind]);
  onTestFinished(async () => void (await stop()));
  return stop;
}

let kinds = 0;
const kindOf = <Request>(perform: JobKind<Request>["perform"]): JobKind<Request> => ({ name: `k${kinds++}`, perform });
const ask = <Request>(kind: JobKind<Request>, request: Request, target?: string) =>
  enqueue(database, kind, {
    project: "p",
    request,
    table: target ? { target, schema: "s", table: target } : undefined,
  });
const recordOf = async ({ id }: JobRecord) =>
  (await database.query<JobRecord>("SELECT * FROM maintenance.jobs WHERE id = $1", [id]))[0] as JobRecord;
const untilAborted = (run: Run) => once(run.call.signal, "abort").then(() => Promise.reject(run.call.signal.reason));

async function ended(job: JobRecord): Promise<JobRecord> {
  await expect.poll(async () => (await recordOf(job)).ended_at).not.toBeNull();
  return recordOf(job);
}

test("each job runs once, and those of one table one at a time and in order", async () => {
  const log: [string, number][] = [];
  const kind = kindOf<number>(async ({ job }, number) => {
    log.push([job.target, number]);
    await database.query("SELECT pg_sleep(0.002)");
    log.push([job.target, number]);
  });
  const jobs: JobRecord[] = [];
  for (let number = 0; number < 40; number++) jobs.push(await ask(kind, number, number % 2 ? "odd" : undefined));
  expect((await ask(kind, 0)).id).toBe(jobs[0]?.id);
  startReplica(kind);
  startReplica(kind);
  for (const job of jobs) expect(await ended(job)).toMatchObject({ state: "succeeded", starts: 1 });
  expect(log).toHaveLength(80);
  const odd = log.flatMap(([target, number]) => (target ? number : []));
  expect(odd).toEqual(odd.toSorted((a, b) => a - b));
});

test("another holder carries on from the last step of one that went silent, whose late end changes nothing", async () => {
  const [stalled, woken] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  let firsts = 0;
  const kind = kindOf<null>(async (run) => {
    await run.step("first", async () => ({ count: ++firsts }));
    await run.step("second", async () => {
      if (run.job.claims > 1) return {};
      stalled.resolve();
      await woken.promise;
      throw new LakehouseError("INVALID_VALUE", "Too late.");
    });
  });
  const job = await ask(kind, null);
  const stop = startReplica(kind);
  await stalled.promise;
  await database.query("UPDATE maintenance.jobs SET due_at = now() WHERE id = $1", [job.id]);
  const finished = await ended(job);
  expect(finished).toMatchObject({
    state: "succeeded",
    starts: 2,
    steps: [{ counts: { count: 1 } }, { name: "second" }],
  });
  woken.resolve();
  await stop();
  expect(await recordOf(job)).toEqual(finished);
  expect(await database.query("SELECT FROM maintenance.outbox WHERE subject = $1", [job.id])).toHaveLength(1);
});

test("a replica that stops gives its job back, and a cancelled job keeps its finished steps", async () => {
  let waits = 0;
  const kind = kindOf<null>(async (run) => {
    await run.step("done", async () => ({}));
    await run.tryStep("endless", () => {
      waits++;
      return untilAborted(run);
    });
    await run.step("never", async () => ({}));
  });
  const job = await ask(kind, null);
  const stop = startReplica(kind);
  await expect.poll(() => waits).toBe(1);
  await stop();
  startReplica(kind);
  await expect.poll(() => waits).toBe(2);
  await database.query("UPDATE maintenance.jobs SET cancelling = true WHERE id = $1", [job.id]);
  const steps = [{ state: "succeeded" }, { state: "cancelled" }];
  expect(await ended(job)).toMatchObject({ state: "cancelled", starts: 1, steps });
});

test("an outage is waited out, while a fault fails the job after its other steps, and shows no inner text", async () => {
  const kind = kindOf<null>(async (run) => {
    if (run.job.starts === 0) throw new LakehouseError("UNAVAILABLE", "Away.");
    await run.tryStep("faulty", () => Promise.reject(new Error("/a/path")));
    await run.tryStep("sound", async () => ({}));
  });
  startReplica(kind);
  const record = await ended(await ask(kind, null));
  const steps = [{ state: "failed" }, { state: "succeeded" }];
  expect(record).toMatchObject({ state: "failed", starts: 2, error: { reason: "INTERNAL" }, steps });
  expect(JSON.stringify(record)).not.toContain("/a/path");
});

test("of replicas that find a schedule due, one begins it", async () => {
  let turns = 0;
  const look = () => whenDue(database, "hourly", 3_600_000, async () => turns++);
  await look();
  await database.query("UPDATE maintenance.schedules SET last_at = now() - interval '61 minutes'");
  await Promise.all([look(), look(), look()]);
  expect(turns).toBe(1);
});
