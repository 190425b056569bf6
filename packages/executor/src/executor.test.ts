/** The walls behind the guard. These plans are sealed by hand, as a guard that had misread a statement would seal them. */
import { randomBytes, randomUUID } from "node:crypto";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { openDatabase } from "@lakehouse/database";
import { newestSnapshot } from "@lakehouse/ducklake";
import { createSeal } from "@lakehouse/plans";
import { PlanSchema, RowEncoding, type StepSchema } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { createIdentity, generateServiceKeys } from "@lakehouse/rpc";
import { readSettings } from "@lakehouse/runtime";
import { openStorage } from "@lakehouse/storage";
import { createDatabase } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startExecutor } from "./executor.ts";
import { startLakeEngine } from "./lake-engine.ts";
import { executorSettings } from "./settings.ts";

const folder = await mkdtemp(join(tmpdir(), "lakehouse-test-"));
const settings = readSettings(executorSettings, {
  LAKEHOUSE_DUCKLAKE_URL: await createDatabase(),
  LAKEHOUSE_STORAGE_DIR: join(folder, "storage"),
  LAKEHOUSE_SCRATCH_DIR: join(folder, "scratch"),
  LAKEHOUSE_PLAN_KEYS: randomBytes(32).toString("base64url"),
});
const keys = generateServiceKeys(["catalog"]);
const identity = createIdentity("catalog", {
  LAKEHOUSE_SERVICE_KEY: String(keys.privateKeys.catalog),
  LAKEHOUSE_SERVICE_PUBLIC_KEYS: keys.publicKeys,
});
const executor = await startExecutor(settings, identity);
const ledger = openDatabase(settings.LAKEHOUSE_DUCKLAKE_URL);

type Fields = Omit<MessageInitShape<typeof PlanSchema>, "$typeName" | "$unknown">;
type StepKind = MessageInitShape<typeof StepSchema>["kind"];

const seal = (fields: Fields) =>
  createSeal(identity, settings).close(
    create(PlanSchema, {
      statementId: randomUUID(),
      project: { name: "lake" },
      expireTimeMs: BigInt(Date.now() + 600_000),
      timeLimitMs: 600_000,
      ...fields,
    }),
  );

const named = (table: string) => ({ schema: "main", table });
const run = (sealed: Uint8Array) => executor.run(sealed, new AbortController().signal);
const write = (kind: StepKind): Fields => ({
  work: { case: "write", value: { targets: [named("mine")], sources: [named("lent")], steps: [{ kind }] } },
});
const change = (sql: string) => write({ case: "change", value: { text: sql } });
const define = (sql: string, fields?: Fields) => run(seal({ ...write({ case: "definition", value: sql }), ...fields }));

async function read(sql: string, fields?: Fields) {
  const delivery = { form: { case: "rows", value: { encoding: RowEncoding.JSON, maxRows: 100 } } } as const;
  const { data } = await run(seal({ work: { case: "read", value: { sql: { text: sql }, delivery } }, ...fields }));
  return JSON.parse(await text(Readable.from(data)));
}

let secretFile: string;
beforeAll(async () => {
  for (const table of ["mine", "lent", "secret"]) await define(`CREATE TABLE lake.main.${table} AS SELECT 1 AS n`);
  await define("CREATE TABLE other.main.t AS SELECT 1 AS n", { project: { name: "other" } });
  const secretFolder = join(folder, "storage/_tables/main/secret");
  secretFile = join(secretFolder, String((await readdir(secretFolder))[0]));
});
afterAll(async () => {
  await Promise.all([executor.stop(), ledger.close()]);
  await rm(folder, { recursive: true });
});

describe("the plan check", () => {
  test("passes a write that keeps to its targets and sources", async () => {
    const sql = "UPDATE lake.main.mine SET n = 1 WHERE n IN (FROM lake.main.lent) AND n IN (FROM range(5))";
    expect((await run(seal(change(sql)))).outcome).toMatchObject({ rowCount: 1n });
  });

  test.each([
    "INSERT INTO lake.main.secret VALUES (2)",
    "INSERT INTO lake.main.lent VALUES (2)",
    "DELETE FROM lake.main.lent",
    "INSERT INTO lake.main.mine FROM lake.main.secret",
    "INSERT INTO lake.main.mine FROM lake.main.secret AT (VERSION => 3)",
    "INSERT INTO lake.main.mine SELECT count(*) FROM lake.main.secret",
    "WITH s AS MATERIALIZED (FROM lake.main.secret) INSERT INTO lake.main.mine FROM s",
    "UPDATE lake.main.mine SET n = (SELECT max(n) FROM lake.main.secret)",
    "DELETE FROM lake.main.mine USING lake.main.secret s WHERE s.n = mine.n",
    "MERGE INTO lake.main.mine USING lake.main.secret USING (n) WHEN MATCHED THEN DELETE",
    "MERGE INTO lake.main.lent USING lake.main.mine USING (n) WHEN MATCHED THEN DELETE",
    "INSERT INTO lake.main.mine FROM read_parquet('$file')",
    "INSERT INTO lake.main.mine SELECT table_id FROM __ducklake_metadata_lake.project_lake.ducklake_table",
  ])("refuses %s", async (sql) => {
    const before = await newestSnapshot(ledger, "lake");
    const sealed = seal(change(sql.replace("$file", secretFile)));
    await expect(run(sealed)).rejects.toMatchObject({ reason: "STATEMENT_NOT_ALLOWED" });
    expect(await newestSnapshot(ledger, "lake")).toEqual(before);
  });

  test("refuses the query of a CREATE TABLE … AS too", async () => {
    const value = { table: named("mine"), replace: true, query: { text: "FROM lake.main.secret" } };
    await expect(run(seal(write({ case: "createTableAs", value })))).rejects.toMatchObject({
      reason: "STATEMENT_NOT_ALLOWED",
    });
  });
});

describe("a plan", () => {
  const stale = { reason: "STALE_PLAN" };

  test("is stale once it has expired, or a table that it depends on has changed shape", async () => {
    await expect(read("SELECT 1", { expireTimeMs: 1n })).rejects.toMatchObject(stale);
    const snapshotId = BigInt((await newestSnapshot(ledger, "lake")).id);
    await define("ALTER TABLE lake.main.secret RENAME n TO m");
    await expect(read("SELECT 1", { snapshotId, dependsOn: [named("secret")] })).rejects.toMatchObject(stale);
    expect(await read("SELECT 1", { snapshotId, dependsOn: [named("lent")] })).toEqual([[1]]);
  });

  test("commits at most once, and never after it was resolved as failed", async () => {
    const [twice, late] = [7, 8].map((n) => seal(change(`INSERT INTO lake.main.mine VALUES (${n})`))) as [
      Buffer,
      Buffer,
    ];
    const { outcome } = await run(twice);
    expect([(await run(twice)).outcome, await executor.resolve(twice)]).toEqual([outcome, outcome]);
    expect(await executor.resolve(late)).toBeUndefined();
    await expect(run(late)).rejects.toMatchObject(stale);
    expect(await read("FROM lake.main.mine WHERE n > 1")).toEqual([[7]]);
  });
});

describe("an engine that reads", () => {
  const roleOf = async (access: string) =>
    (
      await ledger.query<{ name: string; password: string }>(
        "SELECT * FROM ledger.roles WHERE project = 'lake' AND access = $1",
        [access],
      )
    )[0];
  let engine: Awaited<ReturnType<typeof startLakeEngine>>;
  beforeAll(async () => {
    await writeFile(join(folder, "outside.csv"), "a\n1\n");
    const root = openStorage(settings).root({ name: "lake", bucket: "" });
    engine = await startLakeEngine({
      settings,
      project: "lake",
      root,
      s3: undefined,
      access: "read",
      role: await roleOf("read"),
    });
    return () => {
      engine.kill();
      return engine.ended;
    };
  });

  test.each([
    [`FROM read_csv('${folder}/outside.csv')`, /disabled by configuration/],
    [`FROM read_csv('${folder}/storage/_tables/../../outside.csv')`, /disabled by configuration/],
    [`FROM read_parquet('${folder}/storage/_projects/other/_tables/main/t/*')`, /disabled by configuration/],
    [`COPY (SELECT 1) TO '${folder}/written.csv'`, /disabled by configuration/],
    [`ATTACH '${folder}/new.db'`, /disabled by configuration/],
    ["SET enable_external_access = true", /locked/],
    ["SET memory_limit = '100GB'", /locked/],
    ["INSERT INTO lake.main.mine VALUES (1)", /read-only/],
    ["SELECT 1; SELECT 2", /multiple statements/],
  ])("is refused %s", async (sql, message) => {
    await expect(engine.query(sql)).rejects.toThrow(message);
  });

  test("shows no password", async () => {
    const shown = await engine.query(
      "SELECT path FROM duckdb_databases() UNION ALL SELECT secret_string FROM duckdb_secrets()",
    );
    expect(String(shown)).toContain("password=redacted");
    expect(String(shown)).not.toContain((await roleOf("read"))?.password);
  });

  test.each([
    ["read", "DELETE FROM project_lake.ducklake_data_file"],
    ["read", "TABLE project_other.ducklake_table"],
    ["write", "TABLE project_other.ducklake_table"],
    ["write", "TABLE ledger.roles"],
    ["write", "UPDATE ledger.fences SET height = 0"],
    ["write", "ALTER TABLE project_lake.ducklake_snapshot_changes DISABLE TRIGGER record_commit"],
  ])("Postgres refuses the role that may %s: %s", async (access, sql) => {
    const role = await roleOf(access);
    const url = Object.assign(new URL(settings.LAKEHOUSE_DUCKLAKE_URL), {
      username: role?.name,
      password: role?.password,
    });
    const database = openDatabase(url.href);
    await expect(database.query(sql).finally(database.close)).rejects.toMatchObject({ code: "42501" });
  });
});
