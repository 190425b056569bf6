/** Programs written against a release keep working, and what it stored opens whole. */
import { execFileSync, spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createClient } from "@lakehouse/client";
import { createDatabase, freePorts, temporaryFolder } from "@lakehouse/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { untilReady } from "../e2e/harness/lake.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { repository, runCommand, startServer, type Variables } from "../e2e/harness/programs.ts";
import { askLake } from "./sample-lake.ts";
import { surface } from "./surface.ts";

const releases = globSync("*/surface.txt", { cwd: import.meta.dirname }).map(dirname);
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The one thing that was taken away, as the changelog says. Transactions replaced it. */
const removed = /writes.?in.?transactions/i;

test("this version has been recorded", () => {
  expect(releases).toContain(readJson(repository, "package.json").version);
});

describe.each(releases)("release %s", (version) => {
  const release = join(import.meta.dirname, version);

  test("its protos are not broken", () => {
    const args = ["breaking", "--against", join(release, "protos.binpb.gz")];
    const { status, stdout, stderr } = spawnSync("buf", args, { cwd: repository, encoding: "utf8" });
    const breaks = (stdout + stderr).split("\n").filter(Boolean);
    expect(breaks.filter((line) => !removed.test(line))).toEqual([]);
    expect(status).toBe(breaks.length > 0 ? 100 : 0);
  });

  test("its routes, commands, settings, errors, events, chart values, clients and migrations are all there", async () => {
    const recorded = new Set(readFileSync(join(release, "surface.txt"), "utf8").trimEnd().split("\n"));
    expect([...recorded.difference(new Set(await surface()))].filter((line) => !removed.test(line))).toEqual([]);
  });

  async function unpack() {
    const stored = temporaryFolder();
    execFileSync("tar", ["-xzf", join(release, "lake.tar.gz"), "-C", stored]);
    return { stored, LAKEHOUSE_DATABASE_URL: await createDatabase(), LAKEHOUSE_DUCKLAKE_URL: await createDatabase() };
  }

  async function expectSameLake(dir: string, stored: string, databases: Variables) {
    const [port] = await freePorts(3);
    const url = `http://127.0.0.1:${port}`;
    const dev = await startServer(["dev", "--dir", dir, "--port", String(port)], databases, "is running at");
    onTestFinished(async () => void (await dev.stop()));
    await untilReady(url);
    const credentials = readJson(stored, "credentials.json");
    const admin = createClient({ url, token: credentials.administrator });
    const reader = createClient({ url, token: credentials.analyst });
    if (version === "0.1.0") {
      // The one answer that has changed: these sums told the analyst of the rows that a filter hides.
      expect((await reader.query("FROM shop.totals")).rows).toEqual([["eu", "80.08"]]);
      const { tables } = await admin.upgrades.listUpgradedTables({ project: "lake" });
      expect(tables).toMatchObject([{ table: "totals", maskedColumns: [], filtered: true, held: false, traced: true }]);
      await admin.releases.createRelease({ project: "lake", schema: "shop", table: "totals", source: "shop.orders" });
    }
    // Answers may gain fields.
    const answers = JSON.parse(readFileSync(join(release, "answers.json"), "utf8"), (key, value) =>
      removed.test(key) ? undefined : value,
    );
    expect(await askLake(url, credentials, stored)).toMatchObject(answers);

    await admin.query("UPDATE shop.orders SET note = 'later' WHERE id = 4");
    expect((await reader.query("SELECT id FROM shop.orders WHERE note = 'later'")).rows).toEqual([[4]]);
  }

  test("its lake opens, answers as it did, and takes writes", async () => {
    const { stored, ...databases } = await unpack();
    await askPostgres(databases.LAKEHOUSE_DATABASE_URL, readFileSync(join(stored, "control.sql"), "utf8"));
    await askPostgres(databases.LAKEHOUSE_DUCKLAKE_URL, readFileSync(join(stored, "ducklake.sql"), "utf8"));
    await expectSameLake(stored, stored, databases);
  });

  test("so does its backup", async () => {
    const { stored, ...databases } = await unpack();
    const dir = temporaryFolder();
    const restore = ["restore", join(stored, "backup"), "--dir", dir, "--keys", join(stored, "keys.json")];
    expect(await runCommand(restore, databases)).toMatchObject({ code: 0 });
    await expectSameLake(dir, stored, databases);
  });
});
