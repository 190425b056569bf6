/** Statements that change governance: in transactions, when they are repeated, in Postgres's dialect, and in the records. */
import type { LakehouseClient } from "@lakehouse/client";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake, User } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";
import { askPostgres } from "../harness/postgres.ts";

const project = "lake";
const ana = '"ana@commands.example"';
let lake: Lake;
let owner: LakehouseClient;
let ownerToken: string;
let reader: User;
let s: string;
let schemas = 0;

beforeAll(async () => {
  lake = await borrowLake();
  ({ client: owner, token: ownerToken } = await lake.user("owner@commands.example"));
  reader = await lake.user("ana@commands.example");
  await lake.admin.query('GRANT CREATE SCHEMA ON PROJECT TO "owner@commands.example"');
});
afterAll(async () => {
  for (const { name } of (await lake.admin.projects.listSchemas({ project })).schemas)
    await lake.admin.projects.setSchemaOwner({ project, schema: name, owner: await adminsName() });
  await lake.stop();
});
beforeEach(() => {
  s = `commands${++schemas}`;
});

const people = "FROM (VALUES (1, 'eu', 'a'), (3, 'us', 'b')) t(id, region, ssn)";
const seen = async (table: string) => (await reader.client.query(`FROM ${s}.${table} ORDER BY 1`)).rows;
const adminsName = async () => (await lake.admin.identity.getCaller()).principal?.name;
const failsWith = (work: Promise<unknown>, reason: string) => expect(work).rejects.toMatchObject({ reason });

async function run(on: Pick<LakehouseClient, "query">, ...statements: string[]) {
  for (const sql of statements) await on.query(sql);
}

const withPeople = () =>
  run(owner, `CREATE SCHEMA ${s}`, `CREATE TABLE ${s}.people AS ${people}`, `GRANT SELECT ON SCHEMA ${s} TO ${ana}`);

describe("in a transaction", () => {
  test("a schema, a table and a materialized view are born with their rules, which follow later renames", async () => {
    await using session = await owner.session();
    await run(
      session,
      "BEGIN",
      `CREATE SCHEMA ${s}`,
      `CREATE TABLE ${s}.regions AS SELECT 'eu' AS name`,
      `CREATE TABLE ${s}.draft AS ${people}`,
      `ALTER TABLE ${s}.draft SET ROW FILTER (region IN (SELECT name FROM regions))`,
      `ALTER TABLE ${s}.draft ALTER COLUMN ssn SET MASK blank`,
      `GRANT SELECT ON ${s}.draft TO ${ana}`,
      `ALTER TABLE ${s}.draft RENAME COLUMN ssn TO number`,
      `ALTER TABLE ${s}.draft RENAME TO people`,
      `CREATE MATERIALIZED VIEW ${s}.first AS SELECT id, region FROM people`,
      `CREATE MATERIALIZED VIEW ${s}.second AS SELECT region, id FROM first`,
      `ALTER MATERIALIZED VIEW ${s}.second ALTER COLUMN id SET MASK (0)`,
      `GRANT SELECT ON ${s}.second TO ${ana}`,
    );
    await failsWith(seen("people"), "TABLE_NOT_FOUND");
    expect((await session.query("COMMIT")).warnings).toEqual([]);
    expect([await seen("people"), await seen("second")]).toEqual([[[1, "eu", null]], [["eu", 0]]]);
  });

  test("new rows are never seen without the filter that came with them", async () => {
    await withPeople();
    const reads: unknown[][][] = [];
    let isDone = false;
    const watching = (async () => {
      while (!isDone) reads.push(await seen("people"));
    })();
    await owner.transaction((transaction) =>
      run(
        transaction,
        `INSERT INTO ${s}.people VALUES (9, 'us', 'c')`,
        `ALTER TABLE ${s}.people SET ROW FILTER (id < 3)`,
      ),
    );
    isDone = true;
    await watching;
    expect(reads.flat().map(([id]) => id)).not.toContain(9);
    expect(await seen("people")).toEqual([[1, "eu", "a"]]);
  });

  test("a rollback takes commands back, also to a savepoint, and the trail says so", async () => {
    await withPeople();
    await using session = await owner.session();
    await run(session, "BEGIN", "CREATE TEMP TABLE scratch (n INT)");
    const kept = await session.query(`ALTER TABLE ${s}.people ALTER COLUMN ssn SET MASK blank`);
    await session.query("SAVEPOINT before");
    const undone = await session.query(`REVOKE ALL ON SCHEMA ${s} FROM ${ana}`);
    await run(session, "ROLLBACK TO before", "COMMIT", "BEGIN", `ALTER TABLE ${s}.people DROP OWN POLICY`, "ROLLBACK");
    await run(session, "BEGIN", `INSERT INTO ${s}.people VALUES (5, 'eu', 'c')`, "COMMIT");
    expect((await seen("people")).map((row) => row[2])).toEqual([null, null, null]);
    const committed = async ({ statementId }: typeof kept) =>
      (await owner.history.getStatement({ statementId })).statement?.committed;
    expect([await committed(kept), await committed(undone)]).toEqual([true, false]);
    const { records } = await lake.admin.audit.listAuditRecords({ action: "lakehouse.policy", table: `${s}.people` });
    expect(records.map(({ action }) => action)).toEqual(["lakehouse.policy.set"]);
  });

  test.each([
    ["with a write", "INSERT INTO # VALUES (9, 'us', 'c')"],
    ["alone", "SELECT 1"],
  ])("a command is checked again at COMMIT, %s", async (_, other) => {
    await withPeople();
    await lake.admin.query(`GRANT WRITE ON SCHEMA ${s} TO "owner@commands.example"`);
    await using session = await owner.session();
    await run(session, "BEGIN", other.replace("#", `${s}.people`), `ALTER TABLE ${s}.people SET ROW FILTER (false)`);
    await lake.admin.projects.setSchemaOwner({ project, schema: s, owner: await adminsName() });
    await failsWith(session.query("COMMIT"), "PERMISSION_DENIED");
    expect(await seen("people")).toHaveLength(2);
  });

  test("what another session has set meanwhile is kept", async () => {
    await withPeople();
    await using session = await owner.session();
    await run(session, "BEGIN", `ALTER TABLE ${s}.people SET ROW FILTER (id = 1)`);
    await owner.query(`ALTER TABLE ${s}.people ALTER COLUMN ssn SET MASK blank`);
    await session.query("COMMIT");
    expect(await seen("people")).toEqual([[1, "eu", null]]);
  });

  test("a command that fails after its commit has landed closes the table", async () => {
    await withPeople();
    await using session = await owner.session();
    await run(session, "BEGIN", `INSERT INTO ${s}.people VALUES (9, 'us', 'c')`);
    await session.query(`ALTER TABLE ${s}.people SET ROW FILTER (id < 3)`);
    // A rehearsal is rolled back before the commit has landed, so only the real run meets this.
    await askPostgres(
      lake.controlUrl,
      `CREATE FUNCTION public.${s}() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN IF EXISTS (SELECT FROM catalog.transaction_writes JOIN catalog.audit_records r ON r.statement_id = commit_id
        WHERE r.intent::text LIKE '%"${s}"%') THEN RAISE 'no'; END IF; RETURN NEW; END $$;
      CREATE TRIGGER ${s} BEFORE INSERT ON catalog.policies FOR EACH ROW EXECUTE FUNCTION public.${s}()`,
    );
    const { warnings } = await session
      .query("COMMIT")
      .finally(() => askPostgres(lake.controlUrl, `DROP FUNCTION public.${s} CASCADE`));
    expect(warnings).toEqual([
      expect.stringContaining(`its command on "${s}.people", which failed. So that is closed`),
    ]);
    await failsWith(seen("people"), "TABLE_CLOSED");
    await owner.tables.reopenTables({ project, schema: s, table: "people" });
    expect(await seen("people")).toHaveLength(3);
  });

  test("REFRESH is refused, and works beside temporary tables", async () => {
    await withPeople();
    await using session = await owner.session();
    const refresh = `REFRESH MATERIALIZED VIEW ${s}.ids`;
    await run(session, "CREATE TEMP TABLE t (n INT)", `CREATE MATERIALIZED VIEW ${s}.ids AS SELECT id FROM people`);
    await failsWith(session.query(`GRANT SELECT ON t TO ${ana}`), "INVALID_STATEMENT");
    await run(session, `DELETE FROM ${s}.people WHERE id = 1`, "BEGIN");
    await failsWith(session.query(refresh), "TRANSACTION_ACTIVE");
    await run(session, "ROLLBACK", refresh);
    expect(await seen("ids")).toEqual([[3]]);
  });
});

test("a repeat with the same idempotency key changes nothing, also of a COMMIT", async () => {
  await withPeople();
  const revoke = `REVOKE SELECT ON SCHEMA ${s} FROM ${ana}`;
  await using session = await owner.session();
  await owner.query(revoke, { idempotencyKey: "alone" });
  await run(session, "BEGIN", revoke);
  await session.query("COMMIT", { idempotencyKey: "in one" });
  await owner.query(`GRANT SELECT ON SCHEMA ${s} TO ${ana}`);
  await owner.query(revoke, { idempotencyKey: "alone" });
  await session.query("COMMIT", { idempotencyKey: "in one" });
  await failsWith(session.query("COMMIT", { idempotencyKey: "never" }), "NO_TRANSACTION");
  await failsWith(owner.query(`${revoke} CASCADE`, { idempotencyKey: "alone" }), "IDEMPOTENCY_KEY_REUSED");
  expect(await seen("people")).toHaveLength(2);
});

test("in Postgres's dialect, a filter, a mask and a materialized view keep Postgres's meaning", async () => {
  await withPeople();
  await run(
    owner,
    `CREATE SCHEMA ${s}_views`,
    `CREATE TABLE ${s}.rights AS SELECT 'us' AS region, ${ana.replaceAll('"', "'")} AS who`,
  );
  const client = await connectPostgres(loginOf(lake, "owner@commands.example", ownerToken));
  const results = await client
    .query(`SET search_path = ${s};
      ALTER TABLE people SET ROW FILTER (id / 2 = 1 AND EXISTS (SELECT 1 FROM rights r WHERE r.region = people.region AND who=@me));
      ALTER TABLE people ALTER COLUMN ssn SET MASK (@value || id / 2);
      CREATE MATERIALIZED VIEW ${s}_views.halves AS SELECT 7 / 2 AS half FROM rights WITH DATA;
      GRANT SELECT ON ${s}_views.halves TO ${ana}`)
    .finally(() => client.end());
  expect((results as unknown as { command: string }[]).map(({ command }) => command).join()).toBe(
    "SET,ALTER,ALTER,CREATE,GRANT",
  );
  expect(await seen("people")).toEqual([[3, "us", "b1"]]);
  expect((await reader.client.query(`FROM ${s}_views.halves`)).rows).toEqual([[3]]);
});

test("a policy's text shows in the history and the trail only to its schema's owner and to auditors", async () => {
  await withPeople();
  const sql = `ALTER TABLE ${s}.people SET ROW FILTER (region <> 'hidden')`;
  const { statementId } = await owner.query(sql);
  const auditor = await lake.user("auditor@commands.example");
  await lake.admin.identity.updatePrincipal({ name: "auditor@commands.example", auditor: true });
  const inHistory = async () => (await owner.history.getStatement({ statementId })).statement?.sql;
  const inTrail = async ({ audit }: LakehouseClient) =>
    (await audit.listAuditRecords({ action: "lakehouse.statement.command", table: `${s}.people` })).records[0]
      ?.statement?.sql;
  const cut = `ALTER TABLE ${s}.people SET ROW FILTER (…)`;
  expect([await inHistory(), await inTrail(auditor.client), await inTrail(lake.admin)]).toEqual([sql, sql, cut]);
  await lake.admin.projects.setSchemaOwner({ project, schema: s, owner: "ana@commands.example" });
  expect(await inHistory()).toBe(cut);
  expect((await owner.history.listStatements({ text: "'hidden'" })).statements).toEqual([]);

  for (const mistake of ["ADD ROW FILTER (ssn = 'hidden')", "ALTER ssn MASK ('hidden')"]) {
    const refused = await owner.query(`ALTER TABLE ${s}.people ${mistake}`).catch((error) => error);
    expect((await owner.history.getStatement(refused)).statement?.sql).toMatch(/ \(…\)$/);
  }

  // Nobody can keep the rest of another statement out of the trail.
  const disguised = await owner
    .query("SELECT 1 AS alter, t.row filter, 2 AS rest FROM (SELECT 1 AS row) t")
    .catch((error) => error);
  expect((await owner.history.getStatement(disguised)).statement?.sql).toContain("AS rest");
});
