import { createClient, type LakehouseClient } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { ReplayCause, ReplayVerdict, type Rerun } from "@lakehouse/proto/lakehouse/v1/provenance_pb";
import { FileFormat } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "./harness/borrowed-lake.ts";
import type { Lake } from "./harness/lake.ts";
import { letDaysPass, runPass } from "./harness/upkeep.ts";

const project = "lake";
let lake: Lake;
let ana: LakehouseClient;
const grant = { project, schema: "s", privilege: Privilege.READ, grantee: "ana@example.com" };

beforeAll(async () => {
  lake = await borrowLake();
  ana = (await lake.user("ana@example.com")).client;
  await run("CREATE SCHEMA s");
  await lake.admin.projects.createGrant(grant);
});
afterAll(() => lake.stop());

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await lake.admin.query(sql);
}

const create = (table: string) =>
  lake.admin.query(`CREATE TABLE s.${table} AS SELECT n, n % 2 AS odd FROM range(5) r(n)`);
const read = async (sql: string, client = lake.admin) => (await client.query(sql)).statementId;
const newest = async () => (await lake.admin.history.listStatements({ pageSize: 1 })).statements[0]?.statementId ?? "";

const nameIn = (values: object, value: unknown) => Object.entries(values).find(([, each]) => each === value)?.[0];
const spell = (rerun?: Rerun) =>
  [nameIn(ReplayVerdict, rerun?.verdict), ...(rerun?.causes ?? []).map((cause) => nameIn(ReplayCause, cause))].join(
    " ",
  );

/** For each read: how it went as of its snapshot, and today. */
async function replay(id: string, client = lake.admin): Promise<string[]> {
  const { reads } = await client.provenance.replay({ id });
  return reads.map(({ atSnapshot, today }) => `${spell(atSnapshot)} | ${spell(today)}`);
}

test("a read records what it was made from, also when cached, and replays after the data has moved on", async () => {
  const { snapshotId: version } = await create("moved");
  const { snapshotId } = await create("bystander");
  const [first, second] = [await read("FROM s.moved"), await read("FROM s.moved")];
  expect(await replay(first)).toEqual(["SAME | SAME"]);

  await run("UPDATE s.moved SET odd = 7 WHERE n = 1", "ALTER TABLE s.moved ADD more INTEGER");
  expect((await lake.admin.provenance.getProvenance({ id: second })).reads).toMatchObject([
    {
      statement: { cached: true, snapshotId: BigInt(snapshotId), fingerprint: expect.stringMatching(/^[\da-f]{16}$/) },
      tables: [{ name: "s.moved", version: BigInt(version) }],
    },
  ]);
  expect(await replay(second)).toEqual(["SAME | DIFFERENT DATA"]);
  await run("DROP TABLE s.moved");
  expect(await replay(first)).toEqual(["SAME | FAILED DATA"]);

  await expect(replay(first, ana)).rejects.toMatchObject({ reason: "NOT_FOUND" });
  const { records } = await lake.admin.audit.listAuditRecords({ table: "s.moved", action: "lakehouse.statement.read" });
  expect(records.slice(0, 2)).toMatchObject([
    { details: { replayOf: first }, statement: { errorReason: "TABLE_NOT_FOUND" } },
    { details: { replayOf: first, atSnapshot: snapshotId }, statement: { fingerprint: "" } },
  ]);
});

test("the order of rows counts only where the query fixes it", async () => {
  await create("ranks");
  const ids = [
    await read("SELECT n FROM (FROM s.ranks ORDER BY odd, n)"),
    await read("SELECT n FROM s.ranks ORDER BY odd, n"),
  ];
  await run("UPDATE s.ranks SET odd = -n");
  expect(await Array.fromAsync(ids, (id) => replay(id))).toEqual([
    ["SAME | SAME"],
    ["SAME | REORDERED DATA NONDETERMINISM"],
  ]);
});

test("a trace's reads replay together, in the CLI too, each with its own schema, limit and parameters", async () => {
  await create("traced");
  const traceId = crypto.randomUUID().replaceAll("-", "");
  const agent = createClient({
    url: lake.url,
    token: lake.adminToken,
    traceparent: `00-${traceId}-00f067aa0ba902b7-00`,
  });
  await agent.query("FROM traced ORDER BY n", { schema: "s", maxRows: 2 });
  await agent.query("INSERT INTO s.traced VALUES (9, 1)");
  await agent.query("SELECT nonsense FROM s.traced").catch(() => {});
  const { statementId } = await agent.query("FROM s.traced WHERE n > ?", { parameters: [3] });

  expect(await replay(traceId, agent)).toEqual(["SAME | SAME", "NOT_RUN PARAMETERS | NOT_RUN PARAMETERS"]);
  expect((await agent.history.listStatements({ traceId })).statements).toHaveLength(6);
  const right = await lake.cli(["replay", traceId, "--format", "csv", "--params", `{"${statementId}": [3]}`]);
  expect([right.code, right.stdout.match(/,same,2,/g)?.length]).toEqual([0, 4]);
  expect(await lake.cli(["replay", statementId, "--params", "[0]"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("The parameters may not be those that it had."),
  });
  expect((await lake.cli(["provenance", traceId])).stdout.match(/s\.traced@\d+/g)).toHaveLength(2);
});

test("it runs under today's policies and grants, and says so", async () => {
  await create("guarded");
  await run("CREATE TABLE s.allowed AS SELECT 1 AS odd");
  const policy = { project, schema: "s", table: "guarded" };
  const whole = await read("FROM s.guarded", ana);
  await lake.admin.policies.setPolicy({ ...policy, filter: "odd IN (FROM s.allowed)" });
  expect(await replay(whole, ana)).toEqual(["DIFFERENT POLICIES | DIFFERENT POLICIES"]);

  const narrowed = await read("FROM s.guarded", ana);
  const [recorded] = (await ana.provenance.getProvenance({ id: narrowed })).reads;
  expect(recorded?.tables.map(({ name, version }) => [name, version])).toEqual([["s.guarded", undefined]]);
  await run("INSERT INTO s.guarded VALUES (6, 0)");
  expect(await replay(narrowed, ana)).toEqual(["SAME | SAME"]);
  await run("UPDATE s.allowed SET odd = 0");
  expect(await replay(narrowed, ana)).toEqual(["DIFFERENT POLICIES | DIFFERENT POLICIES DATA"]);

  await lake.admin.projects.revokeGrant(grant);
  expect(await replay(narrowed, ana)).toEqual(["FAILED GRANTS | FAILED GRANTS"]);
});

test("chance, also inside a view, a redefined view and a listing each explain a difference", async () => {
  await create("viewed");
  await run("CREATE VIEW s.dice AS SELECT random()", "CREATE VIEW s.some AS FROM s.viewed WHERE n < 2");
  const ids = [await read("FROM s.dice"), await read("FROM s.some"), await read("SHOW ALL TABLES")];
  await run("CREATE OR REPLACE VIEW s.some AS FROM s.viewed", "DROP TABLE s.bystander");
  expect((await Array.fromAsync(ids, (id) => replay(id))).flat()).toEqual([
    "DIFFERENT NONDETERMINISM | DIFFERENT NONDETERMINISM",
    "DIFFERENT VIEWS | DIFFERENT VIEWS",
    "DIFFERENT HISTORY | DIFFERENT HISTORY",
  ]);
});

test("downloads and reads over the Postgres wire replay too", async () => {
  await create("files");
  const sql = "SELECT n, [odd] AS list, {a: n}::VARIANT AS v FROM s.files";
  const ids: string[] = [];
  for (const [format, text] of [
    [FileFormat.CSV, sql],
    [FileFormat.PARQUET, sql],
    [FileFormat.PARQUET, `${sql} ORDER BY n`],
  ] as const) {
    await Array.fromAsync((await lake.admin.statements.downloadResult({ sql: text, format })).data);
    ids.push(await newest());
  }
  const wire = new pg.Client({
    host: "127.0.0.1",
    port: lake.postgresPort,
    database: project,
    user: "admin@localhost",
    password: lake.adminToken,
  });
  await wire.connect();
  await wire.query("SELECT n, odd FROM s.files").finally(() => wire.end());
  ids.push(await newest());

  const all = async () => new Set((await Array.fromAsync(ids, (id) => replay(id))).flat());
  await run("UPDATE s.files SET n = n WHERE n = 0");
  expect(await all()).toEqual(new Set(["SAME | SAME"]));
  await run("UPDATE s.files SET odd = 1 - odd WHERE n < 2");
  expect(await all()).toEqual(new Set(["SAME | DIFFERENT DATA"]));
});

test("expired history is told as such", async () => {
  await create("old");
  const id = await read("FROM s.old");
  await run("CREATE OR REPLACE TABLE s.old AS SELECT 1 AS n", "INSERT INTO s.old VALUES (2)");
  await letDaysPass(lake, 100);
  await runPass(lake.admin);
  expect(await replay(id)).toEqual(["FAILED HISTORY | DIFFERENT DATA"]);
});
