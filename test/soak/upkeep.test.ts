/** Random writes, upkeep, passing days and kill -9 leave every table, and every version that is kept, equal to a model. */

import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { IntegrityState } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { persist } from "@lakehouse/runtime";
import { seededRandom } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, onTestFailed, test } from "vitest";
import { type Cluster, startCluster } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { type Oracle, openOracle } from "../e2e/harness/oracle.ts";
import { askPostgres, openSession } from "../e2e/harness/postgres.ts";
import { catalogFiles, failuresOf, letDaysPass, runPass } from "../e2e/harness/upkeep.ts";

const project = "lake";
const stepCount = 160;
const retentions = { a: 1, b: 3, c: 7 };
type Name = keyof typeof retentions;
const names = Object.keys(retentions) as Name[];
const random = seededRandom("upkeep");

let lake: Cluster;
let oracle: Oracle;
beforeAll(async () => {
  const environment = {
    LAKEHOUSE_LEASE_SECONDS: "2",
    LAKEHOUSE_UPKEEP_SECONDS: "4",
    LAKEHOUSE_FILE_GRACE_SECONDS: "60",
    LAKEHOUSE_CLUSTER_FILE_BYTES: "32KiB",
  };
  [lake, oracle] = await Promise.all([
    startCluster({ storage: "s3", replicas: { maintenance: 2 }, environment }),
    openOracle(),
  ]);
  await lake.admin.query("CREATE SCHEMA s");
  await oracle.run("CREATE SCHEMA s");
});
afterAll(async () => {
  oracle.close();
  await lake.stop();
});

const isOutage = (error: unknown) => (error as { code?: string }).code === "UNAVAILABLE";
const patiently = <T>(call: () => Promise<T>) => persist(120_000, isOutage, call);

interface Version {
  table: Name;
  snapshot: number;
  /** Where the table that then had the name began. A hold is on one such table. */
  origin: number;
  /** When another took its place: the day, and the last snapshot before. Compaction may have come between. */
  end?: { day: number; snapshot: number };
}

const versions: Version[] = [];
const holds = new Map<Name, Version>();
let day = 0;

async function write(table: Name, sql: string, inModel = sql): Promise<void> {
  const idempotencyKey = crypto.randomUUID();
  const { snapshotId: snapshot } = await patiently(() => lake.admin.query(sql, { idempotencyKey }));
  const { rows } = await patiently(() => lake.admin.query(`DESCRIBE HISTORY s.${table}`));
  const [, , operation = "compact"] = rows.find(([version]) => Number(version) === snapshot) ?? [];
  await oracle.run(inModel);
  const latest = versions.findLast((version) => version.table === table);
  if (operation === "compact" || latest?.snapshot === snapshot) return;
  await oracle.run(`CREATE TABLE v${snapshot} AS FROM s.${table}`);
  if (latest) latest.end = { day, snapshot: snapshot - 1 };
  // History lists a restore as one, whether or not it had to make a new table.
  const replacing = "SELECT FROM catalog.table_versions WHERE snapshot_id = $1 AND operation = 'replace'";
  const replaced = (await askPostgres(lake.controlUrl, replacing, [snapshot])).length > 0;
  versions.push({ table, snapshot, origin: replaced ? snapshot : (latest?.origin ?? snapshot) });
}

/** The filters and bounds are answered from statistics, where DuckLake trusts them. */
async function compare(inLake: string, inModel: string): Promise<void> {
  const id = random.below(400);
  for (const query of [
    "FROM $ ORDER BY ALL",
    "SELECT count(*), min(COLUMNS(*)), max(COLUMNS(*)) FROM $",
    `FROM $ WHERE id BETWEEN ${id} AND ${id + 40} AND (text >= 'm' OR text IS NULL) ORDER BY ALL`,
  ]) {
    const { rows } = await patiently(() => lake.admin.query(query.replace("$", inLake)));
    expect(rows, `${query} for ${inLake}`).toEqual((await oracle.query(query.replace("$", inModel))).rows);
  }
}

/** Of the versions that are past. The present one is read without a snapshot. */
function mustBeKept({ table, snapshot, origin, end }: Version): boolean {
  const held = holds.get(table);
  return !!end && (day - end.day < retentions[table] || (held?.origin === origin && snapshot >= held.snapshot));
}

const keptVersions = (table: Name) => versions.filter((version) => version.table === table && mustBeKept(version));

/** A version is either whole or refused. If its retention or a hold covers it, it is whole at its last snapshot. */
function readVersion(version: Version, snapshot = version.end?.snapshot ?? version.snapshot): Promise<boolean> {
  const promised = mustBeKept(version) && snapshot === version.end?.snapshot;
  return compare(`s.${version.table} AT (VERSION => ${snapshot})`, `v${version.snapshot}`).then(
    () => true,
    (error) => (error.reason === "VERSION_NOT_FOUND" && !promised ? false : Promise.reject(error)),
  );
}

function rowsFor(table: Name, extras: string[]): string {
  const [from, salt] = [random.below(400), random.below(1000)];
  const text =
    table === "c" && random.below(8) === 0 ? "'{SNAPSHOT_ID}'" : "chr(97 + (n * 7 + $) % 26)".replace("$", `${salt}`);
  const columns = [`n AS id`, `n % 3 AS part`, `if(n % 11 = 0, NULL, ${text} || md5('' || n)) AS text`];
  return `SELECT ${[...columns, ...extras.map((name) => `n + ${salt} AS ${name}`)]}
    FROM (SELECT range::INTEGER AS n FROM range(${from}, ${from + random.pick([1, 1, 3, 20, 120])}))`;
}

async function randomWrite(table: Name, step: number): Promise<void> {
  const name = `s.${table}`;
  const extras = (await oracle.query(`FROM ${name} LIMIT 0`)).columns.slice(3).map((column) => column.name);
  const modulus = random.pick([2, 3, 7, 40]);
  const some = `id % ${modulus} = ${random.below(modulus)} AND id > ${random.below(300)}`;
  const past = random.pick(keptVersions(table));
  const roll = random.below(100);
  if (roll < 55) return write(table, `INSERT INTO ${name} ${rowsFor(table, extras)}`);
  if (roll < 70) return write(table, `DELETE FROM ${name} WHERE ${some}`);
  if (roll < 85) return write(table, `UPDATE ${name} SET part = (part + 1) % 3, text = 'u${step}' WHERE ${some}`);
  if (roll < 89) return write(table, `ALTER TABLE ${name} ADD COLUMN x${step} INTEGER DEFAULT ${step}`);
  if (roll < 92 && extras[0]) return write(table, `ALTER TABLE ${name} DROP COLUMN ${extras[0]}`);
  if (roll < 94) return write(table, `ALTER TABLE ${name} ALTER COLUMN id TYPE BIGINT`);
  if (roll < 96) return write(table, `ALTER TABLE ${name} SET PARTITIONED BY (part)`, "SELECT 1");
  if (roll < 98 || !past) return write(table, `CREATE OR REPLACE TABLE ${name} AS ${rowsFor(table, [])}`);
  const restore = `RESTORE TABLE ${name} TO VERSION ${past.end?.snapshot}`;
  return write(table, restore, `CREATE OR REPLACE TABLE ${name} AS FROM v${past.snapshot}`);
}

async function toggleHold(table: Name): Promise<void> {
  const hold = { project, schema: "s", table, name: "soak" };
  if (holds.delete(table)) return void (await patiently(() => lake.admin.holds.releaseHold(hold)));
  const version = random.pick(keptVersions(table));
  if (!version?.end) return;
  const { snapshot } = version.end;
  await patiently(() => lake.admin.holds.createHold({ ...hold, version: BigInt(snapshot) }));
  holds.set(table, version);
}

test("tables and their kept versions stay equal to a model", async () => {
  onTestFailed(() => {
    const logs = [...lake.query, ...lake.maintenance].flatMap((each) => each.output().split("\n"));
    console.error(logs.filter((line) => line.includes('"level":"error"')).join("\n"));
  });
  for (const table of names) {
    await write(table, `CREATE TABLE s.${table} AS ${rowsFor(table, [])}`);
    await lake.admin.retention.setRetention({ project, schema: "s", table, days: retentions[table] });
  }
  let restarting: Promise<unknown> = Promise.resolve();
  for (let step = 0; step < stepCount; step++) {
    const table = random.pick(names);
    if (step % 20 === 10) {
      // Each dies some way into a pass, and the query service some way into the next write.
      await restarting;
      await patiently(() => lake.admin.maintenance.maintain({ project }));
      const victims = random.pick([lake.maintenance, lake.maintenance.slice(0, 1), lake.query]);
      const pause = new Promise((resolve) => setTimeout(resolve, random.below(700)));
      restarting = pause.then(() =>
        Promise.all(victims.map((each) => each.stop("SIGKILL").then(() => each.restart()))),
      );
    }
    await randomWrite(table, step);
    const [roll, recent] = [random.below(100), random.pick(versions.slice(-60))];
    if (roll < 25) await patiently(() => lake.admin.maintenance.maintain({ project, schema: "s", table }));
    else if (roll < 35) await letDaysPass(lake, 1).then(() => day++);
    else if (roll < 39 && table !== "c") await restarting.then(() => toggleHold(table));
    else if (roll < 55) await readVersion(recent);
    else if (roll < 70) await readVersion(recent, recent.snapshot);
    else await compare(`s.${table}`, `s.${table}`);
  }
  await restarting;

  for (const table of holds.keys()) await toggleHold(table);
  await Promise.all(lake.maintenance.map((each) => each.restart({ LAKEHOUSE_FILE_GRACE_SECONDS: "8" })));
  await expect
    .poll(
      () =>
        objectsOf(lake.storage)
          .list("_tables/")
          .then(async (keys) => [keys, await catalogFiles(lake)]),
      {
        interval: 1000,
      },
    )
    .toSatisfy(([keys, named]) => String(keys) === String(named));
  expect(failuresOf(await runPass(lake.admin))).toEqual([]);
  for (const table of names) await compare(`s.${table}`, `s.${table}`);
  for (const version of versions.filter(({ end }) => end))
    expect(await readVersion(version), `version ${version.snapshot}`).toBe(mustBeKept(version));

  const jobs = await askPostgres(lake.controlUrl, "SELECT kind, error FROM maintenance.jobs WHERE state = 'failed'");
  expect(jobs).toEqual([]);
  expect((await lake.admin.maintenance.getIntegrity({ project })).state).toBe(IntegrityState.INTACT);
  const [done] = await askPostgres(
    lake.ducklakeUrl,
    `SELECT count(*) FILTER (WHERE changes LIKE 'merge%')::int AS merges,
       count(*) FILTER (WHERE changes LIKE 'rewrite%')::int AS rewrites, (max(snapshot_id) + 1 - count(*))::int AS pruned
     FROM ledger.commits`,
  );
  for (const count of Object.values(done ?? {})) expect(count).toBeGreaterThan(0);
});

test("a job whose holder is killed is finished by another", async () => {
  await lake.admin.query("CREATE TABLE s.orphaned AS SELECT '{SNAPSHOT_ID}' AS v");
  await using blocker = await openSession(lake.ducklakeUrl);
  await blocker.query("SELECT pg_advisory_lock(hashtextextended('history lake', 0))");
  await lake.admin.query("INSERT INTO s.orphaned VALUES ('z')");
  const [{ id = "" } = {}] = (await lake.admin.maintenance.maintain({ project, schema: "s", table: "orphaned" })).jobs;
  const steps = async () => (await lake.admin.jobs.getJob({ project, id })).job?.steps.map(({ name }) => name);
  await expect.poll(steps).toContain("delete files");
  await Promise.all(lake.maintenance.map((each) => each.stop("SIGKILL")));
  await blocker.query("SELECT pg_advisory_unlock_all()");
  await lake.maintenance[1]?.restart();
  expect(await lake.admin.waitForJob(id)).toMatchObject({ state: JobState.SUCCEEDED });
  expect(await askPostgres(lake.controlUrl, "SELECT starts FROM maintenance.jobs WHERE id = $1", [id])).toEqual([
    { starts: 2 },
  ]);

  const [file, ...others] = await catalogFiles(lake, "s.orphaned");
  const bounds = `SELECT min_value FROM project_lake.ducklake_file_column_stats
    JOIN project_lake.ducklake_data_file USING (data_file_id) WHERE $1 LIKE '%' || path`;
  expect([others, await askPostgres(lake.ducklakeUrl, bounds, [file])]).toEqual([[], [{ min_value: null }]]);
});
