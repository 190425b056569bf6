/** Clustering a table that is larger than the memory and the scratch space, while others read and write it. */
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { expect, onTestFinished, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";

test("a table far past the limits is clustered in slabs, and a write that came meanwhile stays", async () => {
  const lake = await startLake({ storage: "s3" });
  onTestFinished(() => lake.stop());
  const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
  // A third of the rows share one key, and a tenth have none.
  await rows(`CREATE TABLE main.t AS SELECT
    CASE WHEN i % 10 = 1 THEN NULL WHEN i % 3 = 0 THEN 500000 ELSE (hash(i) % 1000000)::BIGINT END AS key,
    i, repeat('x', 60) || i % 1000 AS padding FROM range(6000000) t(i)`);
  const checksum = "SELECT count(*), sum(hash(key, i, padding)) FROM main.t WHERE i >= 0";
  const before = await rows(checksum);
  await lake.admin.limits.updateLimits({ memoryBytes: 300_000_000n, spillBytes: 600_000_000n, threads: 2 });

  const table = { project: "lake", schema: "main", table: "t" };
  const { job } = await lake.admin.arrangements.clusterTable({
    ...table,
    columns: ["key", "i"],
    fileBytes: 1_500_000n,
  });
  const id = job?.id ?? "";
  await expect.poll(async () => (await lake.admin.jobs.getJob({ ...table, id })).job?.steps.length).toBe(1);
  expect(await rows(checksum)).toEqual(before);
  await lake.admin.query("INSERT INTO main.t VALUES (-1, -1, '')");
  const ended = await lake.admin.waitForJob(id);
  expect(ended, ended.error?.message).toMatchObject({ state: JobState.SUCCEEDED });

  expect(await rows(checksum)).toEqual(before);
  expect(await rows("SELECT count(*) FROM main.t WHERE i < 0")).toEqual([["1"]]);
  // Slabs are chosen from a sample and each rounds its own number of files, so it is their size that is promised.
  const { files, sizeBytes } = await lake.admin.arrangements.getArrangement(table);
  expect(Math.abs(files - Number(ended.steps[0]?.counts.filesAfter))).toBeLessThanOrEqual(1);
  expect(Number(sizeBytes) / files).toBeGreaterThan(1_500_000 * 0.6);
  expect(Number(sizeBytes) / files).toBeLessThan(1_500_000 * 1.4);
  for (const key of [7, 333_333, 499_999, 500_001, 999_999])
    expect((await rows(`EXPLAIN ANALYZE FROM main.t WHERE key = ${key}`))[0]?.[7], `key ${key}`).toBe(1);
});
