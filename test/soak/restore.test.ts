/** One lake is backed up while it is written to, and comes back: whole in a bucket, and in parts beside itself. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createClient } from "@lakehouse/client";
import { findPostgres } from "@lakehouse/postgres/installations";
import type { Backup } from "@lakehouse/proto/lakehouse/v1/backups_pb";
import { type Job, JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { createBucket, createDatabase } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { backUp, finished, rowsOf } from "../e2e/harness/backups.ts";
import { type DevLake, startCluster, startLake, type User } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { runCommand, type Variables } from "../e2e/harness/programs.ts";

let lake: DevLake;
let backups: string;
let ana: User;
let bob: User;
let first: Backup;
let second: Backup;
/** What was seen before the first backup. */
let seen: { all: unknown[]; masked: unknown[]; past: unknown[]; version: number };

const people = "FROM hr.people ORDER BY id";
const cli = async (...args: string[]) => expect(await lake.cli(args)).toMatchObject({ code: 0 });

beforeAll(async () => {
  backups = await mkdtemp(join(tmpdir(), "lakehouse-backups-"));
  lake = await startLake({
    environment: { LAKEHOUSE_BACKUP_LOCATION: backups },
  });
  [ana, bob] = [await lake.user("ana@example.com"), await lake.user("bob@example.com")];
  const { admin } = lake;
  await admin.query("CREATE SCHEMA hr");
  await admin.query("COMMENT ON SCHEMA hr IS 'People'");
  const { snapshotId } = await admin.query(`CREATE TABLE hr.people AS
    SELECT i::INTEGER AS id, ['eu', 'us'][i % 2 + 1] AS region, 'ssn ' || i AS ssn, 9007199254740993 + i AS big,
      {'at': TIMESTAMP_NS '2020-01-01 00:00:00.000000001', 'tags': [i, NULL]} AS nested, uuid() AS key,
      if(i % 2 = 0, '{"userId":1}', '{"userID":2}')::JSON::VARIANT AS more, 'POINT M (1 2 3)'::GEOMETRY AS spot FROM range(100) t(i)`);
  await admin.query("DELETE FROM hr.people WHERE id < 10");
  await admin.query("ALTER TABLE hr.people RENAME COLUMN big TO large");
  await admin.query("ALTER TABLE hr.people ADD COLUMN grade INTEGER DEFAULT 7");
  await admin.query("ALTER TABLE hr.people ADD PRIMARY KEY (id)");
  await admin.query("ALTER TABLE hr.people ADD FOREIGN KEY (grade) REFERENCES hr.people");
  await admin.query("COMMENT ON TABLE hr.people IS 'It''s \"them\" \u2028 \\ \n'");
  await admin.query("CREATE MACRO hr.twice(n) AS 2 * n");
  await admin.query("CREATE VIEW hr.headcount AS SELECT count(*)::INTEGER AS n FROM people");
  await cli("policy", "set", "hr.people", "--filter", "region = 'eu'", "--mask", "ssn=digest");
  await cli("grant", "read", "hr.people", "ana@example.com");
  await cli("grant", "read", "hr.people", "bob@example.com");
  await admin.projects.createProject({ name: "other" });
  await admin.query("CREATE TABLE main.t AS SELECT 42 AS answer", { project: "other" });
  await admin.projects.createProject({ name: "unused" });
  await mkdir(join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), "reports"));
  await writeFile(join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), "reports/why? [1].txt"), "because");
  const version = Number(snapshotId);
  seen = {
    all: await rowsOf(admin, people),
    masked: await rowsOf(ana.client, people),
    past: await rowsOf(admin, `FROM hr.people AT (VERSION => ${version}) ORDER BY id`),
    version,
  };
  first = await backUp(admin);

  // Each round is a chance for the two databases to be caught out of step.
  await admin.query("CREATE TABLE main.log (n INTEGER)");
  let writing = true;
  const writer = (async () => {
    for (let n = 0; writing || n < 2; n++) {
      await admin.query(`CREATE SCHEMA s${n}`);
      await admin.query(`INSERT INTO main.log VALUES (${n})`);
    }
  })();
  await admin.session();
  second = await backUp(admin);
  writing = false;
  await writer;
});

afterAll(async () => {
  await lake?.stop();
  await rm(backups, { recursive: true, force: true });
});

const filesIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

test("a later backup copies only what is new, and its folder is whole by itself", async () => {
  expect(first.copiedBytes).toBe(first.sizeBytes);
  expect(second.copiedBytes).toBeLessThanOrEqual(second.sizeBytes - first.sizeBytes);
  expect(await filesIn(join(second.location, "objects"))).toHaveLength(Number(second.objectCount));
  expect((await stat(second.location)).mode & 0o077).toBe(0);
  expect(await readdir(backups)).toEqual([first.name, second.name]);
  expect(existsSync(join(second.location, "ducklake/ledger.commits.jsonl.gz"))).toBe(true);
  expect(existsSync(join(second.location, "ducklake/ledger.roles.jsonl.gz"))).toBe(false);
});

test("only an administrator backs up or restores", async () => {
  const restore = { project: "lake", backup: first.name, schema: "hr", newSchema: "mine" };
  const denied = { reason: "PERMISSION_DENIED" };
  await expect(ana.client.backups.createBackup({})).rejects.toMatchObject(denied);
  await expect(ana.client.backups.listBackups({})).rejects.toMatchObject(denied);
  await expect(ana.client.backups.createRestore(restore)).rejects.toMatchObject(denied);
});

describe("a whole lake", () => {
  let target: Variables;
  const restore = (path: string, variables = target) => runCommand(["restore", path], variables, "", lake.folder);

  beforeAll(async () => {
    const { keys } = JSON.parse(await readFile(join(lake.folder, "lake/keys.json"), "utf8"));
    target = {
      ...(await createBucket()),
      LAKEHOUSE_DATABASE_URL: await createDatabase(),
      LAKEHOUSE_DUCKLAKE_URL: await createDatabase(),
      LAKEHOUSE_SECRET_KEYS: keys.catalog.LAKEHOUSE_SECRET_KEYS,
    };
  });

  test("is not restored over a live one, nor from a damaged backup, and nothing is left behind", async () => {
    const live = await restore(second.location, { ...target, LAKEHOUSE_DUCKLAKE_URL: lake.ducklakeUrl });
    expect(live).toMatchObject({ code: 1, stderr: expect.stringContaining("DuckLake's database is not empty") });

    const copy = join(lake.folder, "damaged");
    await cp(second.location, copy, { recursive: true });
    const file = (await filesIn(copy)).findLast((path) => path.endsWith(".parquet")) as string;
    const bytes = await readFile(file);
    await writeFile(file, bytes.fill(bytes.readUInt8(20) ^ 1, 20, 21));
    expect(await restore(copy)).toMatchObject({ code: 1, stderr: expect.stringContaining("match its checksum") });
    expect(await objectsOf(target).list()).toEqual([]);
  });

  test("comes back in a bucket, with the same definitions as pg_dump sees them, and works", async () => {
    expect(await restore(second.location)).toMatchObject({ code: 0, stderr: expect.not.stringContaining("warning") });
    expect(definitionsOf(String(target.LAKEHOUSE_DATABASE_URL))).toBe(definitionsOf(lake.controlUrl));
    expect(definitionsOf(String(target.LAKEHOUSE_DUCKLAKE_URL))).toBe(definitionsOf(lake.ducklakeUrl));
    expect(Buffer.from(await objectsOf(target).get("reports/why? [1].txt")).toString()).toBe("because");

    const restored = await startCluster({
      replicas: { maintenance: 1 },
      environment: { ...target, LAKEHOUSE_STORAGE_DIR: "" },
    });
    try {
      const { admin, url } = restored;
      expect(await rowsOf(admin, people)).toEqual(seen.all);
      expect(await rowsOf(admin, `FROM hr.people AT (VERSION => ${seen.version}) ORDER BY id`)).toEqual(seen.past);
      expect((await admin.sessions.listSessions({})).sessions).toEqual([]);
      const asAna = createClient({ url, token: ana.token });
      expect(await rowsOf(asAna, people)).toEqual(seen.masked);
      expect((await admin.query("FROM main.t", { project: "other" })).rows).toEqual([[42]]);
      await admin.query("CREATE TABLE main.t (n INTEGER)", { project: "unused" });

      const log = (await rowsOf(admin, "FROM main.log ORDER BY n")).flat();
      expect(log).toEqual(log.map((_, n) => n));
      const { schemas } = await admin.projects.listSchemas({ project: "lake", pageSize: 1000 });
      expect(schemas.length - 2 - log.length).toBeOneOf([0, 1]);
      expect(schemas.filter(({ owner }) => owner !== "admin@localhost")).toEqual([]);

      await admin.query("ALTER TABLE hr.people RENAME TO staff");
      await admin.query("DELETE FROM hr.staff WHERE id >= 20");
      expect(await rowsOf(asAna, "FROM hr.staff ORDER BY id")).toEqual(seen.masked.slice(0, 5));
      expect((await admin.backups.listBackups({})).backups).toEqual([]);
    } finally {
      await restored.stop();
    }
  });
});

/** pg_dump is the oracle for every table, index, trigger and function that any migration makes. Branches' are made on first use. */
function definitionsOf(url: string): string {
  const bin = findPostgres()?.bin as string;
  const dump = execFileSync(
    join(bin, "pg_dump"),
    ["--schema-only", "--no-owner", "--no-acl", "--exclude-schema=project__branch*", url],
    {
      encoding: "utf8",
    },
  );
  return dump.replace(/^\\(un)?restrict .*/gm, "");
}

describe("into the live lake", () => {
  const restore = async (names: Record<string, string>): Promise<Job> => {
    const { job } = await lake.admin.backups.createRestore({
      project: "lake",
      backup: first.name,
      schema: "hr",
      ...names,
    });
    return lake.admin.waitForJob(String(job?.id));
  };

  test("a table comes back under the policies of then and of now, without the grants revoked since", async () => {
    const { admin } = lake;
    await cli("revoke", "read", "hr.people", "bob@example.com");
    await cli("policy", "set", "hr.people", "--filter", "id < 20");
    await admin.query("UPDATE hr.people SET ssn = 'lost'");
    await cli("restore", first.location, "--table", "hr.people", "--as", "hr.people_then");

    expect(await rowsOf(admin, "FROM hr.people_then ORDER BY id")).toEqual(seen.all);
    expect(await rowsOf(admin, "DESCRIBE hr.people_then")).toEqual(await rowsOf(admin, "DESCRIBE hr.people"));
    expect(await rowsOf(ana.client, "FROM hr.people_then ORDER BY id")).toEqual(seen.masked.slice(0, 5));
    expect((await lake.cli(["erase", "hr.people", "--where", "id = 11"])).stderr).toContain("hr.people_then");
    await expect(bob.client.query("FROM hr.people_then")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
  });

  test("a name that is taken, or that the backup lacks, is refused", async () => {
    const table = { table: "people", newSchema: "hr", newTable: "people" };
    await expect(restore(table)).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });
    await expect(restore({ newSchema: "hr" })).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });
    await expect(restore({ ...table, backup: "../x" })).rejects.toMatchObject({ reason: "INVALID_REQUEST" });
    expect(await restore({ ...table, table: "nobody", newTable: "x" })).toMatchObject({
      state: JobState.FAILED,
      error: { reason: "TABLE_NOT_FOUND" },
    });
  });

  test("a dropped schema comes back with its views, macros, grants and digests", async () => {
    await lake.admin.query("DROP SCHEMA hr CASCADE");
    finished(await restore({ newSchema: "hr_then" }));
    expect(await rowsOf(lake.admin, "FROM hr_then.people ORDER BY id")).toEqual(seen.all);
    expect(await rowsOf(lake.admin, "SELECT constraint_definition FROM information_schema.table_constraints")).toEqual([
      ["PRIMARY KEY (id)"],
      ["FOREIGN KEY (grade) REFERENCES hr_then.people(id)"],
    ]);
    await expect(lake.admin.query("UPDATE hr_then.people SET id = 1")).rejects.toMatchObject({
      reason: "UNIQUE_VIOLATED",
    });
    expect(await rowsOf(lake.admin, "SELECT n, hr_then.twice(n) FROM hr_then.headcount")).toEqual([[90, 180]]);
    expect(await rowsOf(ana.client, "FROM hr_then.people ORDER BY id")).toEqual(seen.masked);
    const { schemas } = await lake.admin.projects.listSchemas({ project: "lake", pageSize: 1000 });
    expect(schemas.find(({ name }) => name === "hr_then")).toMatchObject({ comment: "People" });
    expect(await objectsOf(lake.storage).list("_system/staging/")).toEqual([]);
  });
});

test("a copy that was written to is made again, a lost file comes from the last backup, and the drill passes", async () => {
  const index = gunzipSync(await readFile(join(second.location, "objects.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  const { key } = index.map((line) => JSON.parse(line)).find(({ project }) => project === "other");
  await objectsOf(lake.storage).delete(`_projects/other/${key}`);
  const copies = await filesIn(join(second.location, "objects"));
  for (const path of copies) if ((await readFile(path, "utf8")) === "because") await writeFile(path, "BECAUSE");
  const third = await backUp(lake.admin);

  const scratch = join(lake.folder, "drill");
  const drill = await runCommand(["restore", third.location, "--drill"], { LAKEHOUSE_SCRATCH_DIR: scratch });
  expect(drill).toMatchObject({ code: 0, stdout: "DRILL PASSED\n", stderr: expect.stringContaining("3 tables match") });
  expect(await readdir(scratch)).toEqual([]);
});

test("a copy keeps its lineage, and a backup from before an erasure needs an acknowledgement", async () => {
  const { admin } = lake;
  await admin.query("CREATE SCHEMA crm");
  await admin.query("CREATE TABLE crm.leads AS SELECT 1 AS id, 'a@x' AS email");
  await admin.query("CREATE SCHEMA mart");
  await admin.query("CREATE TABLE mart.mails AS SELECT id, email AS mail FROM crm.leads");
  await cli("grant", "read", "mart", "ana@example.com");
  finished(await admin.waitForJob(String((await admin.backups.createBackup({})).job?.id)));
  const { name: backup = "", location = "" } = (await admin.backups.listBackups({})).backups[0] ?? {};
  await admin.query("DROP SCHEMA mart CASCADE");
  await cli("policy", "set", "crm.leads", "--mask", "email=blank");
  await cli("erase", "crm.leads", "--where", "id = 2", "--yes", "--keep-literals", "--keep-derived");

  const whole = await lake.cli(["restore", location, "--dir", join(lake.folder, "unused")]);
  expect(whole).toMatchObject({ code: 1, stderr: expect.stringContaining("come back: crm.leads in lake at") });
  await expect(
    admin.backups.createRestore({ project: "lake", backup, schema: "mart", newSchema: "mart" }),
  ).rejects.toThrow("come back: crm.leads at");
  const again = await lake.cli(["restore", location, "--schema", "mart", "--as", "mart", "--acknowledge-erasures"]);
  expect(again.stderr).toContain("Repeat this erasure on the copy: crm.leads");
  expect(await rowsOf(ana.client, "FROM mart.mails")).toEqual([[1, null]]);
});
