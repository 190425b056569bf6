import { openDatabase } from "@lakehouse/database";
import { createDatabase } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { type JobRow, openJobs } from "./jobs.ts";

async function withJobs(count: number, leaseMs = 600_000) {
  const database = openDatabase(await createDatabase());
  onTestFinished(() => database.close());
  await database.query(`CREATE TABLE jobs AS
    SELECT id::text, now() AS due_at, 0 AS claims, '' AS result FROM generate_series(1, ${count}) id`);
  return { database, jobs: openJobs<JobRow>(database, "jobs", leaseMs) };
}

test("claims made at once never share a job", async () => {
  const { jobs } = await withJobs(20);
  const leases = await Promise.all(Array.from({ length: 30 }, () => jobs.claim()));
  const ids = leases.flatMap((lease) => lease?.row.id ?? []);
  for (const lease of leases) lease?.[Symbol.dispose]();
  expect([ids.length, new Set(ids).size]).toEqual([20, 20]);
});

test("a holder whose lease has run out records nothing", async () => {
  const { database, jobs } = await withJobs(1);
  using late = await jobs.claim();
  await database.query("UPDATE jobs SET due_at = now()");
  using next = await jobs.claim();
  expect(await late?.finish((transaction) => transaction.query("UPDATE jobs SET result = result || 'a'"))).toBe(false);
  expect(await next?.finish((transaction) => transaction.query("UPDATE jobs SET result = result || 'b'"))).toBe(true);
  expect(await database.query("SELECT result, due_at FROM jobs")).toEqual([{ result: "b", due_at: null }]);
});

test("a holder learns that its job was taken", async () => {
  const { database, jobs } = await withJobs(1, 60);
  using lease = await jobs.claim();
  await database.query("UPDATE jobs SET claims = claims + 1");
  await expect.poll(() => lease?.signal.aborted).toBe(true);
});

test("a postponed job comes back when it is due, and a condition holds others back", async () => {
  const { jobs } = await withJobs(2);
  using first = await jobs.claim("job.id = '2'");
  await first?.postpone(0);
  using second = await jobs.claim("job.id = '2'");
  await second?.postpone(600_000);
  expect([second?.row.id, await jobs.claim("job.id = '2'")]).toEqual(["2", undefined]);
});
