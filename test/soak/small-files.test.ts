/** Thousands of one-row files become a few: on request, and unasked while they are being written. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { type DevLake, startLake } from "../e2e/harness/lake.ts";
import { catalogFiles, failuresOf, runPass } from "../e2e/harness/upkeep.ts";

let lake: DevLake;
beforeAll(async () => {
  lake = await startLake({ environment: { LAKEHOUSE_UPKEEP_SMALL_FILES: "1000000" } });
});
afterAll(() => lake.stop());

/** One after another, so that each is a commit and a file. Gives their snapshots. */
async function insertRows(table: string, count: number): Promise<number[]> {
  await lake.admin.query(`CREATE TABLE ${table} (n INTEGER)`);
  const snapshots: number[] = [];
  for (let n = 1; n <= count; n++)
    snapshots.push((await lake.admin.query(`INSERT INTO ${table} VALUES (?)`, { parameters: [n] })).snapshotId);
  return snapshots;
}

async function expectRows(from: string, count: number): Promise<void> {
  const { rows } = await lake.admin.query(`SELECT n FROM ${from} ORDER BY n`);
  expect(rows.flat()).toEqual(Array.from({ length: count }, (_, index) => index + 1));
}

test("2,000 one-row files compact to a few, and every version stays as it was", async () => {
  const snapshots = await insertRows("main.many", 2000);
  expect(await catalogFiles(lake, "main.many")).toHaveLength(2000);
  expect(failuresOf(await runPass(lake.admin, "main.many"))).toEqual([]);
  expect((await catalogFiles(lake, "main.many")).length).toBeLessThanOrEqual(3);
  await expectRows("main.many", 2000);
  for (const count of [1, 499, 500, 501, 1234, 1999])
    await expectRows(`main.many AT (VERSION => ${snapshots[count - 1]})`, count);
});

test("a table that gathers small files is compacted before its turn", async () => {
  await lake.process.restart({ LAKEHOUSE_UPKEEP_SMALL_FILES: "100" });
  await insertRows("main.busy", 350);
  await expect.poll(async () => (await catalogFiles(lake, "main.busy")).length).toBeLessThanOrEqual(110);
  await expectRows("main.busy", 350);
  const { jobs } = await lake.admin.jobs.listJobs({ project: "lake", table: "main.busy" });
  expect(jobs[0]).toMatchObject({ kind: "maintain", requester: "" });
});
