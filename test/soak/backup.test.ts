/** Backups as an operator meets them: beside a `dev` folder that is then lost, and in a bucket while things go wrong. */
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { findPostgres } from "@lakehouse/postgres/installations";
import { LoadState } from "@lakehouse/proto/lakehouse/v1/loads_pb";
import { createBucket, createDatabase, freePorts, temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { backUp, finished, rowsOf } from "../e2e/harness/backups.ts";
import { startLake } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { runCommand, startServer } from "../e2e/harness/programs.ts";

const project = "lake";

test("a dev lake is backed up, drilled, and restored with its keys and without them", async () => {
  const home = await temporaryFolder();
  const cli = (...args: string[]) => runCommand(args, { HOME: home }, "", home);
  async function dev(name: string) {
    const [dir, [port]] = [join(home, name), await freePorts(3)];
    const variables = {
      LAKEHOUSE_BACKUP_LOCATION: join(home, "backups"),
      LAKEHOUSE_LANDING_POLL_SECONDS: "1",
      LAKEHOUSE_LANDING_QUIET_SECONDS: "1",
    };
    const server = await startServer(["dev", "--dir", dir, "--port", String(port)], variables, "is running at");
    onTestFinished(async () => void (await server.stop()));
    const as = (token: string) => createClient({ url: `http://127.0.0.1:${port}`, token: token.trim() });
    return { server, as, admin: as(await readFile(join(dir, "admin.token"), "utf8")) };
  }
  async function drop(lake: string, name: string, id: number): Promise<void> {
    await mkdir(join(home, lake, "storage/landing/orders"), { recursive: true });
    await writeFile(join(home, lake, "storage/landing/orders", name), `id\n${id}\n`);
  }
  const loads = async (admin: LakehouseClient) => (await admin.loads.listLoads({ project, source: "orders" })).loads;
  const states = async (admin: LakehouseClient) => (await loads(admin)).map(({ state }) => state);

  const original = await dev(".lakehouse");
  await original.admin.query("CREATE SCHEMA raw");
  await original.admin.query("CREATE TABLE main.people AS SELECT 'secret' AS ssn");
  await original.admin.sources.setSource({ project, name: "orders", source: { schema: "raw", table: "orders" } });
  await drop(".lakehouse", "wrong.csv", 1);
  await expect.poll(() => states(original.admin)).toEqual([LoadState.LOADED]);
  await original.admin.loads.retractLoad({ project, id: (await loads(original.admin))[0]?.id });
  await cli("user", "create", "ana@example.com");
  await cli("grant", "read", "main", "ana@example.com");
  await cli("policy", "set", "main.people", "--mask", "ssn=digest");
  const { stdout: token } = await cli("token", "create", "ana@example.com");
  const digest = await rowsOf(original.as(token), "FROM main.people");

  const backup = (await cli("backup")).stdout.trim();
  expect(backup).toMatch(/^backups\/\d{8}T\d{6}Z$/);
  expect(await cli("restore", backup)).toMatchObject({ code: 1, stderr: expect.stringContaining("A lake is running") });
  expect(await cli("restore", backup, "--drill")).toMatchObject({ code: 0, stdout: "DRILL PASSED\n" });
  for (const file of ["manifest.json", "objects.jsonl.gz", "control/catalog.grants.jsonl.gz"]) {
    await cp(join(home, backup), join(home, "damaged"), { recursive: true });
    await writeFile(join(home, "damaged", file), " ", { flag: "a" });
    const stderr = expect.stringContaining(`${file} doesn't match its checksum`);
    expect(await cli("restore", "damaged", "--drill")).toEqual({ code: 1, stdout: "DRILL FAILED\n", stderr });
  }
  async function drillWith(change: (manifest: string) => string) {
    await cp(join(home, backup), join(home, "damaged"), { recursive: true });
    const manifest = change(await readFile(join(home, backup, "manifest.json"), "utf8"));
    await writeFile(join(home, "damaged/manifest.json"), manifest);
    await writeFile(join(home, "damaged/manifest.sha256"), `${hash("sha256", manifest)}  manifest.json\n`);
    const { stdout, stderr } = await cli("restore", "damaged", "--drill");
    return stdout + stderr;
  }
  // A name that a type follows is a column's.
  const otherSum = (table: string) => (text: string) =>
    text.replace(new RegExp(`("${table}",(?!\\s*"type").*?"checksum": "-?)`, "s"), "$19");
  expect(await drillWith(otherSum("people"))).toMatch(/^DRILL FAILED\n.*"lake.main.people" has other values/);
  expect(await drillWith(otherSum("policies"))).toMatch(/^DRILL FAILED\n.*catalog.policies came back changed/);
  expect(await drillWith((text) => text.replace('"version": 1', '"version": 2'))).toContain("a later release");
  await original.server.stop();
  expect(await cli("restore", backup)).toMatchObject({ code: 1, stderr: expect.stringContaining("is not empty") });

  expect(await cli("restore", backup, "--dir", "copy")).toMatchObject({ code: 0 });
  const copy = await dev("copy");
  expect(await rowsOf(copy.as(token), "FROM main.people")).toEqual(digest);
  // The retracted drop is still in the landing zone, with a new time, and must not be taken for a new one.
  await drop("copy", "right.csv", 2);
  await expect.poll(() => states(copy.admin)).toEqual([LoadState.LOADED, LoadState.RETRACTED]);
  expect(await rowsOf(copy.admin, "SELECT id::INTEGER FROM raw.orders")).toEqual([[2]]);
  await copy.server.stop();

  await rm(join(home, ".lakehouse"), { recursive: true });
  expect(await cli("restore", backup)).toMatchObject({ code: 0, stderr: expect.stringContaining("warning") });
  const keyless = await dev(".lakehouse");
  expect(await rowsOf(keyless.admin, "FROM main.people")).toEqual([["secret"]]);
  const renewed = await rowsOf(keyless.as(token), "FROM main.people");
  expect(renewed).toEqual([[expect.stringMatching(/^[\da-f]{64}$/)]]);
  expect(renewed).not.toEqual(digest);
});

test("scheduled backups to a bucket stay whole through writes, upkeep, expiry and kill -9", async () => {
  const [store, own] = [await createBucket(), await createBucket()];
  const schedule = {
    LAKEHOUSE_BACKUP_EVERY_HOURS: String(3 / 3600),
    LAKEHOUSE_BACKUP_RETENTION_DAYS: String(8 / 86_400),
  };
  const lake = await startLake({
    storage: "s3",
    environment: {
      ...schedule,
      LAKEHOUSE_BACKUP_LOCATION: `s3://${store.LAKE_BUCKET}/of/lake`,
      LAKEHOUSE_LEASE_SECONDS: "2",
      LAKEHOUSE_FILE_GRACE_SECONDS: "1",
    },
  });
  onTestFinished(lake.stop);
  const { admin } = lake;
  await admin.projects.createProject({ name: "apart", bucket: own.LAKE_BUCKET });
  await admin.query("CREATE TABLE main.still AS SELECT 42 AS answer", { project: "apart" });
  expect(await lake.cli(["--project", "apart", "publish", "delta", "main.still"])).toMatchObject({ code: 0 });
  await admin.query("CREATE TABLE main.accounts AS SELECT i AS id, 100 AS balance FROM range(10) t(i)");
  // A scheduled one may have come first, and only a full one then holds objects of its own.
  const oldest = await backUp(admin, true);
  const kept = async () => (await admin.backups.listBackups({})).backups;

  for (let round = 0; (await kept()).some(({ name }) => name === oldest.name) || round < 12; round++) {
    await admin.query(
      `UPDATE main.accounts SET balance = balance + if(id = ${round % 9}, 1, -1) WHERE id IN (${round % 9}, 9)`,
    );
    if (round % 4 === 1) expect(await lake.cli(["maintain", "main.accounts"])).toMatchObject({ code: 0 });
    if (round === 6) {
      const unfinished = "SELECT FROM maintenance.jobs WHERE kind = 'backup' AND state = 'running'";
      while ((await askPostgres(lake.controlUrl, unfinished)).length === 0) await sleep(20);
      await lake.process.stop("SIGKILL");
      await lake.process.restart();
    }
  }
  await lake.process.restart({ LAKEHOUSE_BACKUP_EVERY_HOURS: "" });
  const newest = await backUp(admin);
  expect(newest.copiedBytes).toBeLessThan(newest.sizeBytes);
  // Of the oldest, only the objects that later ones share are left.
  const left = await objectsOf(store).list(`of/lake/${oldest.name}/`);
  expect(left.length).toBeGreaterThan(0);
  expect(left.filter((key) => !key.includes("/objects/"))).toEqual([]);

  const drillStore = { ...store, LAKEHOUSE_DRILL_LOCATION: `s3://${store.LAKE_BUCKET}/drills` };
  for (const { location } of await kept())
    expect(await runCommand(["restore", location, "--drill"], drillStore)).toMatchObject({ stdout: "DRILL PASSED\n" });
  expect(await objectsOf(store).list("drills/")).toEqual([]);

  const request = {
    project,
    backup: newest.name,
    schema: "main",
    table: "accounts",
    newSchema: "main",
    newTable: "again",
  };
  finished(await admin.waitForJob(String((await admin.backups.createRestore(request)).job?.id)));
  const accounts = await rowsOf(admin, "FROM main.accounts ORDER BY id");
  expect(await rowsOf(admin, "FROM main.again ORDER BY id")).toEqual(accounts);

  // A project's own bucket is as little written over as the default one.
  const { keys } = JSON.parse(await readFile(join(lake.folder, "lake/keys.json"), "utf8"));
  const target = {
    ...(await createBucket()),
    LAKEHOUSE_DATABASE_URL: await createDatabase(),
    LAKEHOUSE_DUCKLAKE_URL: await createDatabase(),
    LAKEHOUSE_SECRET_KEYS: keys.catalog.LAKEHOUSE_SECRET_KEYS,
  };
  const restore = (args: string[], changed = {}) =>
    runCommand(["restore", newest.location, ...args], { ...target, ...changed }, "", lake.folder);
  expect((await restore([])).stderr).toContain(`s3://${own.LAKE_BUCKET}/ is not empty`);
  const move = ["--bucket", `apart=${(await createBucket()).LAKE_BUCKET}`];
  expect((await restore(move, { LAKEHOUSE_SECRET_KEYS: "A".repeat(43) })).stderr).toContain("lacks the key");
  expect(await restore(move)).toMatchObject({ code: 0 });
  expect(await readdir(lake.folder)).not.toContain(".lakehouse");
  expect(
    execFileSync(
      join(String(findPostgres()?.bin), "pg_dump"),
      ["--exclude-table=catalog.(audit_records|events)", target.LAKEHOUSE_DATABASE_URL],
      { encoding: "utf8" },
    ),
  ).not.toContain(own.LAKE_BUCKET);
  for (const key of await objectsOf(own).list()) await objectsOf(own).delete(key);
  const restored = await startLake({ environment: { ...target, LAKEHOUSE_STORAGE_DIR: "" } });
  onTestFinished(restored.stop);
  expect(await rowsOf(restored.admin, "FROM main.accounts ORDER BY id")).toEqual(accounts);
  expect((await restored.admin.query("FROM main.still", { project: "apart" })).rows).toEqual([[42]]);
});
