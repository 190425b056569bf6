/** Erasure: what it reaches, what it names, and who may ask for it. */
import { join } from "node:path";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { countsOf, everywhere, keepingTheRest, secret, spreadSecret, succeeded } from "./harness/erasure.ts";
import { type DevLake, startLake, type User } from "./harness/lake.ts";
import { openOracle } from "./harness/oracle.ts";
import { askPostgres } from "./harness/postgres.ts";
import { repository } from "./harness/programs.ts";
import { placesOf } from "./harness/search.ts";

const project = "lake";
let lake: DevLake;
let wes: User;

beforeAll(async () => {
  lake = await startLake({ environment: { LAKEHOUSE_AUDIT_EXPORT_SECONDS: "1" } });
  wes = await lake.user("wes@example.com");
  await run("CREATE SCHEMA crm", "CREATE TABLE crm.t AS FROM (VALUES (1, 'x'), (2, 'y')) t(id, name)");
  await lake.admin.projects.createGrant({
    project,
    grantee: "wes@example.com",
    privilege: Privilege.WRITE,
    schema: "crm",
  });
});
afterAll(() => lake.stop());

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await lake.admin.query(sql);
}
const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const where = (condition: string, table = "t") => ({
  project,
  ...keepingTheRest,
  tables: [{ schema: "crm", table, where: condition }],
});
const control = (sql: string) => askPostgres(lake.controlUrl, sql);

test("afterwards the value is in no file and no row of either database, and other tables keep their history", async () => {
  const check = await spreadSecret(lake);
  const job = await succeeded(lake, await lake.admin.erasures.createErasure(everywhere));
  await check();
  expect(lake.process.output()).not.toContain(secret);
  expect(countsOf(job)).toMatchObject({
    "delete rows of shop.orders": { rows: 2 },
    "delete rows of shop.people": { rows: 1 },
    "delete rows of raw.signups": { rows: 1 },
    "rebuild shop.loud": { rows: 5 },
    "empty caches and delete files": { replicas: 2, silentReplicas: 0, orphans: 1 },
    "clear loads": { stagedFiles: 1, originalsRemoved: 3, originalsKept: 0 },
  });

  const { records } = await lake.admin.audit.listAuditRecords({ table: "shop.people", pageSize: 1000 });
  expect(records.map(({ statement }) => statement?.sql)).toContain("UPDATE shop.people SET email = ? WHERE id = ?");
  expect(records.filter(({ action }) => action.startsWith("lakehouse.erasure."))).toMatchObject([
    { action: "lakehouse.erasure.finish", details: { erasureId: job.id, state: "succeeded", rowCount: 1 } },
    { action: "lakehouse.erasure.request", principal: "admin@localhost", details: { removeLiterals: true } },
  ]);
  expect(
    await control("SELECT FROM catalog.audit_records WHERE sql = 'INSERT INTO shop.other VALUES (2)'"),
  ).toHaveLength(1);
  expect(await control("SELECT FROM catalog.audit_records WHERE action = 'lakehouse.audit.redact'")).toHaveLength(1);
  const events =
    "SELECT data FROM catalog.events WHERE type = 'lakehouse.erasure.finished' AND subject = 'shop.orders'";
  expect(await control(events)).toMatchObject([{ data: { jobId: job.id, state: "succeeded", rowCount: "2" } }]);
  expect(await control("TABLE catalog.erasures")).toEqual([]);
});

test.each([
  ["", "INVALID_REQUEST"],
  ["id = 1) OR (true", "SYNTAX_ERROR"],
  ["id = 1; DROP TABLE crm.t", "STATEMENT_NOT_ALLOWED"],
  ["name = 'hush-1' AND nothing = 1", "INVALID_STATEMENT"],
  ["id = 'hush-2'", "INVALID_VALUE"],
  ["name IN (FROM read_csv('hush-3'))", "STATEMENT_NOT_ALLOWED"],
  ['name IN (FROM "hush-4")', "TABLE_NOT_FOUND"],
  ["filename <> ''", "INVALID_STATEMENT"],
])("the condition %j is refused", (condition, reason) =>
  expect(lake.admin.erasures.createErasure(where(condition))).rejects.toMatchObject({ reason }),
);

test("a refusal loses its literals, in the export too, although the tables that it lists miss the erased one", async () => {
  const value = "misspelt.qzvx";
  await run("CREATE TABLE crm.typos AS SELECT 'x' AS name");
  for (const from of ["FROM wrong.crm.typos", "FORM crm.typos JOIN crm.t ON true"])
    await expect(run(`SELECT * ${from} WHERE name = '${value}'`)).rejects.toThrow();
  const places = () => placesOf(lake, value);
  await expect.poll(async () => (await places()).join(), { timeout: 20_000 }).toContain(".jsonl");
  const asked = { ...where("true", "typos"), keepLiterals: false, removeLiterals: true };
  await succeeded(lake, await lake.admin.erasures.createErasure(asked));
  expect(await places()).toEqual([]);
});

test("only the owner may ask, and only for tables that can go together; no refusal keeps the condition", async () => {
  const asked = where("name = 'hush-5'");
  for (const method of ["previewErasure", "createErasure"] as const)
    await expect(wes.client.erasures[method](asked)).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
  const { createErasure } = lake.admin.erasures;
  await run("CREATE VIEW crm.v AS FROM crm.t", "CREATE TABLE crm.u AS SELECT 1 AS id");
  await expect(createErasure(where("true", "v"))).rejects.toThrow("is a view");
  await expect(createErasure(where("true", "none"))).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
  await expect(createErasure({ project, tables: [...asked.tables, ...asked.tables] })).rejects.toThrow("named twice");
  const mutual = [...where("id IN (FROM u)").tables, ...where("id IN (SELECT id FROM v)", "u").tables];
  await expect(createErasure({ ...asked, tables: mutual })).rejects.toThrow("read each other's tables");

  expect(await rows("SELECT count(*) FROM crm.t")).toEqual([["2"]]);
  const unreported =
    "SELECT FROM catalog.audit_records LEFT JOIN catalog.statement_outcomes USING (statement_id) WHERE sql IS NOT NULL AND state IS NULL";
  await expect.poll(() => control(unreported)).toEqual([]);
  expect(await placesOf(lake, "hush-")).toEqual([]);
});

test("the trail opens only to an erasure that is under way, and only for text and messages", async () => {
  const id = crypto.randomUUID();
  const open = (literals: boolean) =>
    `INSERT INTO catalog.erasures VALUES ('${id}', 'lake', '${id}', '', '[]', '', false, ${literals});`;
  for (const [erasure, change] of [
    ["", "audit_records SET sql = ''"],
    [open(false), "audit_records SET sql = '' WHERE project = 'lake'"],
    [open(true), "audit_records SET sql = '', principal = '' WHERE project = 'lake'"],
    [open(true), "statement_outcomes SET error_message = 'other'"],
    [open(true), "statement_outcomes SET error_message = '', row_count = 99"],
  ]) {
    const sql = `${erasure} SET LOCAL lakehouse.erasure = '${id}'; UPDATE catalog.${change}`;
    await expect(control(sql), change).rejects.toThrow("append-only");
  }
});

test("the command: a dry run, a hold, then the erasure of inlined rows despite a check, and what it leaves", async () => {
  await run("CREATE TABLE crm.guests (id INTEGER, name VARCHAR, filename VARCHAR)", "CREATE SCHEMA theirs");
  await lake.admin.query("INSERT INTO crm.guests VALUES (1, ?, 'a'), (2, 'kept', 'b')", {
    parameters: ["quiet-guest"],
  });
  await run("CREATE TABLE crm.step AS SELECT id FROM crm.guests", "CREATE TABLE crm.copy__tmp AS FROM crm.step");
  await run("ALTER TABLE crm.copy__tmp RENAME TO copy");
  await lake.admin.projects.setSchemaOwner({ project, schema: "theirs", owner: "wes@example.com" });
  await wes.client.query("CREATE TABLE theirs.hidden AS SELECT id FROM crm.guests");
  const view = { project, schema: "theirs", name: "private", sql: "SELECT name FROM crm.guests" };
  await wes.client.waitForJob((await wes.client.materializedViews.createMaterializedView(view)).job?.id ?? "");
  const guests = { project, schema: "crm", table: "guests" };
  await lake.admin.layouts.setChecks({ ...guests, checks: [{ kind: "row_count", min: "2" }] });
  await lake.admin.holds.createHold({ ...guests, name: "lawsuit" });

  const outsider = await openOracle();
  onTestFinished(outsider.close);
  const extensions = join(repository, ".tools/extensions");
  await outsider.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
    ATTACH 'ducklake:postgres:${lake.ducklakeUrl}' AS lake (METADATA_SCHEMA 'project_lake');
    CALL lake.set_option('data_inlining_row_limit', 10, schema => 'crm', table_name => 'guests');
    INSERT INTO lake.crm.guests VALUES (3, 'quiet-guest', 'c'), (4, 'quiet-guest', 'd');
    DELETE FROM lake.crm.guests WHERE id = 4;
    CALL lake.set_option('data_inlining_row_limit', 0, schema => 'crm', table_name => 'guests')`);
  expect(String(await placesOf(lake, "quiet-guest"))).toContain("ducklake_inlined_data");

  const command = ["erase", "crm.guests", "--where", "name = 'quiet-guest'"];
  const dry = await lake.cli([...command, "--format", "csv"]);
  expect(dry.stdout.trim().split(/\s+/), dry.stderr).toEqual(["table,rows", "crm.guests,2"]);
  expect(dry.stderr).toContain("would be rebuilt: 1 that you may not see.");
  expect(dry.stderr).toContain("left as they are: crm.copy, crm.step, 1 that you may not see.");
  expect(dry.stderr).toContain('Blocked by the hold "lawsuit" of admin@localhost, on crm.guests.');
  await expect(lake.admin.erasures.createErasure(where("true", "guests"))).rejects.toThrow(
    '"lawsuit" by admin@localhost',
  );

  await lake.admin.holds.releaseHold({ ...guests, name: "lawsuit" });
  const { code, stderr } = await lake.cli(
    ["erase", "crm.guests", "--where", "-", "--yes", "--keep-derived", "--keep-literals"],
    { input: command[3] },
  );
  expect(code, stderr).toBe(0);
  expect(stderr).toContain("delete rows of crm.guests: rows 2");
  for (const left of [
    "literals in the text",
    "tables that were built from these: crm.copy, crm.step, 1 table that",
    "backups",
  ])
    expect(stderr).toContain(`Not reached: ${left}`);
  expect(stderr).not.toMatch(/theirs|private/);
  expect(await rows("FROM crm.guests")).toEqual([[2, "kept", "b"]]);
  expect(await placesOf(lake, "quiet-guest")).toEqual([]);
  expect((await wes.client.jobs.listJobs({ project, kind: "erase" })).jobs).toEqual([]);
});

test("it follows copies under their new names, and starts only once each other place is erased or kept", async () => {
  await run(
    "CREATE SCHEMA mart",
    "CREATE SCHEMA IF NOT EXISTS raw",
    "CREATE TABLE crm.leads AS FROM (VALUES (1, 'far-flung', 5), (2, 'bo', 6)) t(id, email, score)",
    "CREATE TABLE crm.asked AS SELECT 2 AS id",
    "CREATE TABLE mart.leads AS SELECT email AS id, id AS email FROM crm.leads",
    "CREATE TABLE mart.pairs AS SELECT a.id AS sender, b.id AS receiver FROM mart.leads a, mart.leads b",
    "CREATE TABLE mart.scores AS SELECT score, 'far-' || 'flung!' AS email FROM crm.leads",
  );
  const { previewErasure, createErasure } = lake.admin.erasures;
  const reached = async (condition: string) => {
    const { tables } = await previewErasure({ ...where(condition, "leads"), eraseDerived: true });
    return Object.fromEntries(tables.map(({ table, rowCount }) => [table, Number(rowCount)]));
  };
  expect(await reached("id IN (SELECT id FROM asked) AND leads.email = 'bo'")).toEqual({
    "crm.leads": 1,
    "mart.leads": 1,
  });
  expect(await reached("score = 5 AND EXISTS (FROM asked WHERE email = 'bo')")).toEqual({ "crm.leads": 0 });
  expect(await reached("email = 'far-flung'")).toEqual({ "crm.leads": 1, "mart.leads": 1, "mart.pairs": 3 });

  const asked = { project, tables: where("email = 'far-flung'", "leads").tables };
  await expect(createErasure(asked)).rejects.toThrow("(mart.leads, mart.pairs, mart.scores), and in the literals");
  const all = { ...asked, eraseDerived: true, removeLiterals: true };
  await expect(createErasure(all)).rejects.toThrow("live on in derived tables (mart.scores).");
  const raw = { project, tables: [{ schema: "raw", table: "loaded", where: "true" }], keepLiterals: true };
  await lake.admin.sources.setSource({ project, name: "loaded", source: { schema: "raw", table: "loaded" } });
  await expect(createErasure(raw)).rejects.toThrow("live on in originals");
  await succeeded(lake, await createErasure({ ...all, keepDerived: true }));
  expect([await rows("FROM mart.leads"), await rows("FROM mart.pairs")]).toEqual([[["bo", 2]], [["bo", "bo"]]]);
});

test("an owner whom an inherited policy restricts learns nothing hidden by a condition", async () => {
  await run("CREATE TABLE crm.vips AS FROM (VALUES (1, 'ada'), (2, 'bo')) t(id, name)", "CREATE SCHEMA own");
  await lake.admin.projects.setSchemaOwner({ project, schema: "own", owner: "wes@example.com" });
  await wes.client.query("CREATE TABLE own.vips AS FROM crm.vips");
  const masks = [{ column: "name", kind: MaskKind.BLANK }];
  await lake.admin.policies.setPolicy({ project, schema: "crm", table: "vips", filter: "id = 1", masks });
  const asking = (where: string) => ({ project, ...keepingTheRest, tables: [{ schema: "own", table: "vips", where }] });
  const count = async (where: string) => (await wes.client.erasures.previewErasure(asking(where))).tables[0]?.rowCount;
  expect(await Array.fromAsync(["true", "id = 2", "name = 'ada'"], count)).toEqual([1n, 0n, 0n]);
  await expect(wes.client.erasures.createErasure(asking("id = 2"))).rejects.toThrow("read-only for you");
});

test("it is not done while a materialized view keeps the rows", async () => {
  await run("CREATE TABLE crm.gone AS SELECT 'lost-' || 'soul' AS name");
  const view = { project, schema: "crm", name: "stuck", sql: "FROM crm.gone" };
  await succeeded(lake, await lake.admin.materializedViews.createMaterializedView(view));
  for (const sql of [
    "INSERT INTO crm.stuck VALUES ('x')",
    "DELETE FROM crm.stuck",
    "CREATE OR REPLACE TABLE crm.stuck AS SELECT 1 AS n",
  ])
    await expect(run(sql), sql).rejects.toThrow("refresh would undo");
  const header = { project, schema: "crm", table: "stuck", fileName: "a.csv" };
  await expect(lake.admin.imports.importFile(header, Buffer.from("name\nx\n"))).rejects.toThrow("refresh would undo");
  await succeeded(lake, await lake.admin.erasures.createErasure(where("name = 'nobody'", "stuck")));
  await run("DROP TABLE crm.gone");
  const { job } = await lake.admin.erasures.createErasure(where("true", "gone"));
  expect(await lake.admin.waitForJob(job?.id ?? "")).toMatchObject({
    state: JobState.FAILED,
    error: { message: expect.stringContaining("crm.stuck could not be rebuilt") },
  });
  expect((await placesOf(lake, "lost-soul")).filter((place) => place.startsWith("_"))).toEqual([
    expect.stringContaining("crm/stuck/"),
  ]);
  expect(await control("TABLE catalog.erasures")).toEqual([]);
});

test("the last count finds the rows that false statistics hid from the deletion", async () => {
  await run("CREATE TABLE crm.bounded AS SELECT range AS id FROM range(10)");
  await askPostgres(
    lake.ducklakeUrl,
    `UPDATE project_lake.ducklake_file_column_stats SET max_value = '3'
     WHERE table_id = (SELECT table_id FROM project_lake.ducklake_table WHERE table_name = 'bounded')`,
  );
  // With its column renamed, the table is read through DuckLake.
  await run("ALTER TABLE crm.bounded RENAME id TO person");
  const { job } = await lake.admin.erasures.createErasure(where("person = 7", "bounded"));
  expect(await lake.admin.waitForJob(job?.id ?? "")).toMatchObject({
    state: JobState.FAILED,
    error: { message: "The condition still matches 1 of the table's rows." },
  });
});
