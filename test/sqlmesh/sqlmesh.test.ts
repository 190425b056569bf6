/** SQLMesh's own Postgres engine on the wire, with its state in the lake too. */
import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { environmentOf, repository } from "../e2e/harness/programs.ts";

test("SQLMesh builds its models, tries a change apart, promotes it, and restates a day", async () => {
  const lake = await startLake();
  onTestFinished(() => lake.stop());
  const cwd = temporaryFolder();
  cpSync(join(import.meta.dirname, "project"), cwd, { recursive: true });
  const login = { LAKE_PORT: String(lake.postgresPort), LAKE_USER: "admin@localhost", LAKE_TOKEN: lake.adminToken };
  const env = environmentOf({ HOME: cwd, ...login });
  const plan = (...args: string[]) =>
    promisify(execFile)(
      join(repository, ".tools/sqlmesh/bin/sqlmesh"),
      ["plan", ...args, "--auto-apply", "--no-prompts"],
      { cwd, env },
    );
  const rows = async (table: string) => (await lake.admin.query(`FROM ${table} ORDER BY ALL`)).rows.map(String);

  await plan();
  expect(await rows("mesh.totals")).toEqual(["jam,4.25", "tea,5.50"]);
  expect(await rows("mesh.latest")).toEqual(["jam,2025-01-02", "tea,2025-01-02"]);

  const totals = join(cwd, "models/totals.sql");
  writeFileSync(totals, readFileSync(totals, "utf8").replace("sum(price)", "max(price)"));
  await plan("dev");
  expect(await rows("mesh__dev.totals")).toEqual(["jam,4.25", "tea,3.00"]);
  expect(await rows("mesh.totals")).toEqual(["jam,4.25", "tea,5.50"]);
  await plan();
  expect(await rows("mesh.totals")).toEqual(["jam,4.25", "tea,3.00"]);

  await plan("--restate-model", "mesh.sales", "--start", "2025-01-02", "--end", "2025-01-02");
  expect(await rows("mesh.sales")).toEqual(["1,tea,2.50,2025-01-01", "2,tea,3.00,2025-01-02", "3,jam,4.25,2025-01-02"]);
});
