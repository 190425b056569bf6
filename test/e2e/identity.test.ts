/** Principals, tokens, leavers, secrets and the audit trail. */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { timestampDate, timestampNow } from "@bufbuild/protobuf/wkt";
import { createClient, type LakehouseClient, listAll } from "@lakehouse/client";
import { PrincipalKind } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type DevLake, startLake } from "./harness/lake.ts";
import { askPostgres } from "./harness/postgres.ts";
import { runCommand } from "./harness/programs.ts";

const project = "lake";
const denied = { reason: "PERMISSION_DENIED" };
let lake: DevLake;
let admin: LakehouseClient;

beforeAll(async () => {
  lake = await startLake({ environment: { LAKEHOUSE_AUDIT_EXPORT_SECONDS: "1" } });
  admin = lake.admin;
  await admin.query("CREATE TABLE main.open AS SELECT 1 AS n");
});

afterAll(() => lake?.stop());

const using = (token: string) => createClient({ url: lake.url, token });
const grant = (by: LakehouseClient, privilege: Privilege, target: string, grantee: string) => {
  const [schema, table] = target.split(".");
  return by.projects.createGrant({ project, privilege, schema, table, grantee });
};

async function owner(email: string) {
  const user = await lake.user(email);
  await grant(admin, Privilege.CREATE_SCHEMA, "", email);
  return user.client;
}

describe("tokens", () => {
  test("are stored only as hashes, show their use and expiry, and end at once", async () => {
    const { client } = await lake.user("tok@example.com");
    const { secret, token } = await client.identity.createToken({ label: "laptop", lifetimeSeconds: 3600 });
    const listed = async () => (await client.identity.listTokens({})).tokens[0];
    expect(await listed()).toMatchObject({ label: "laptop", expireTime: token?.expireTime });
    expect((await listed())?.lastUseTime).toBeUndefined();
    await using(secret).query("SELECT 1");
    expect((await listed())?.lastUseTime).toBeDefined();
    const stored = await askPostgres(
      lake.controlUrl,
      "SELECT (SELECT json_agg(t) FROM catalog.tokens t), (SELECT json_agg(r) FROM catalog.audit_records r) AS trail",
    );
    expect(JSON.stringify(stored)).not.toContain(secret.slice(3));

    const other = await lake.user("other@example.com");
    await expect(other.client.identity.revokeToken({ id: token?.id })).rejects.toMatchObject({
      reason: "NOT_FOUND",
    });
    await expect(other.client.identity.createToken({ principal: "tok@example.com" })).rejects.toMatchObject(denied);
    await client.identity.revokeToken({ id: token?.id });
    await expect(using(secret).query("SELECT 1")).rejects.toThrow("was revoked");

    const brief = using((await client.identity.createToken({ lifetimeSeconds: 1 })).secret);
    await expect.poll(() => brief.query("SELECT 1").catch(({ message }) => message)).toBe("The token has expired.");
  });

  test("a read-only token reads, and changes nothing", async () => {
    const reader = using((await admin.identity.createToken({ readOnly: true })).secret);
    expect((await reader.query("FROM main.open")).rows).toEqual([[1]]);
    const id = (await admin.identity.getCaller()).token?.id;
    const attempts = [
      reader.query("DELETE FROM main.open"),
      reader.query("CREATE SCHEMA sneaky"),
      reader.imports.importFile({ schema: "main", table: "sneaky", fileName: "a.csv" }, Buffer.from("a\n1\n")),
      reader.identity.createPrincipal({ name: "sneaky@example.com" }),
      grant(reader, Privilege.READ, "main", "admin@localhost"),
      reader.identity.createToken({}),
      reader.identity.createToken({ principal: "tok@example.com", readOnly: true }),
      reader.identity.revokeToken({ id }),
    ].map((attempt) => attempt.catch((error) => error));
    expect(await Promise.all(attempts)).toMatchObject(attempts.map(() => denied));
    expect((await reader.identity.createToken({ readOnly: true })).token?.readOnly).toBe(true);
  });

  test("an API token makes none that outlasts it", async () => {
    const { secret, token } = await admin.identity.createToken({ lifetimeSeconds: 600 });
    await expect(using(secret).identity.createToken({ lifetimeSeconds: 601 })).rejects.toMatchObject(denied);
    expect((await using(secret).identity.createToken({})).token?.expireTime).toEqual(token?.expireTime);
  });
});

test("the last administrator can't be disabled or demoted", async () => {
  for (const change of [{ disabled: true }, { administrator: false }]) {
    await expect(admin.identity.updatePrincipal({ name: "admin@localhost", ...change })).rejects.toThrow(
      "last administrator",
    );
  }
  const { client } = await lake.user("climber@example.com");
  await expect(
    client.identity.updatePrincipal({ name: "climber@example.com", administrator: true }),
  ).rejects.toMatchObject(denied);
  expect((await admin.audit.listAuditRecords({ pageSize: 1 })).records).toMatchObject([
    { action: "lakehouse.change.deny", principal: "climber@example.com" },
  ]);
});

test("the last administrator's last way in can't be revoked, and an operator can make a new one", async () => {
  const lastWay = "last way in";
  const id = (await admin.identity.getCaller()).token?.id;
  // None of these would get anyone in for long: a token that only reads, one that ends soon, an administrator with none.
  await admin.identity.createToken({ readOnly: true });
  await admin.identity.createToken({ lifetimeSeconds: 3600 });
  await admin.identity.createPrincipal({ name: "deputy@example.com", administrator: true });
  await expect(admin.identity.revokeToken({ id })).rejects.toThrow(lastWay);
  for (const change of [{ disabled: true }, { administrator: false }])
    await expect(admin.identity.updatePrincipal({ name: "admin@localhost", ...change })).rejects.toThrow(lastWay);
  await admin.identity.updatePrincipal({ name: "deputy@example.com", administrator: false, disabled: true });

  const { stdout } = await runCommand(["admin-token", "deputy@example.com"], {
    LAKEHOUSE_DATABASE_URL: lake.controlUrl,
  });
  const deputy = using(stdout.trim());
  expect((await deputy.audit.listAuditRecords({ pageSize: 1 })).records).toMatchObject([
    { action: "lakehouse.deployment.recover", target: "deputy@example.com" },
  ]);
  // Each steps down at the same instant, counting on the other.
  const steps = Object.entries({ "admin@localhost": admin, "deputy@example.com": deputy }).map(([name, client]) =>
    client.identity.updatePrincipal({ name, administrator: false }).then(
      () => undefined,
      () => client,
    ),
  );
  const [remaining, ...others] = (await Promise.all(steps)).filter(Boolean);
  expect(others).toEqual([]);
  await remaining?.identity.updatePrincipal({ name: "admin@localhost", administrator: true });
  await admin.identity.updatePrincipal({ name: "deputy@example.com", administrator: false });
});

test("a leaver's schemas, views and policies keep working for their heir", async () => {
  const [leaver, heir, reader] = [
    await owner("leaver@example.com"),
    await lake.user("heir@example.com"),
    await lake.user("fan@example.com"),
  ];
  for (const sql of [
    "CREATE SCHEMA base",
    "CREATE SCHEMA mart",
    "CREATE TABLE base.facts AS SELECT * FROM range(3) t(n)",
    "CREATE VIEW mart.total AS SELECT sum(n)::INT AS total FROM base.facts",
    "CREATE TABLE mart.picked AS SELECT * FROM range(3) t(n)",
  ])
    await leaver.query(sql);
  await grant(leaver, Privilege.READ, "mart", "fan@example.com");
  await grant(admin, Privilege.READ, "main.open", "leaver@example.com");
  await leaver.policies.setPolicy({ project, schema: "mart", table: "picked", filter: "n IN (FROM main.open)" });
  await admin.identity.createGroup({ name: "stewards" });
  await admin.identity.addGroupMember({ group: "stewards", principal: "heir@example.com" });
  await admin.identity.updatePrincipal({ name: "leaver@example.com", disabled: true });

  const handOver = ["--format", "csv", "user", "hand-over", "leaver@example.com", "--to", "group:stewards"];
  const dryRun = await lake.cli([...handOver, "--dry-run"]);
  expect(dryRun.stdout.trim().split("\n").slice(1)).toEqual([
    "lake,schema,base",
    "lake,schema,mart",
    "lake,table,base.facts",
    "lake,table,mart.picked",
    "lake,view,mart.total",
  ]);
  expect(dryRun.stderr).toContain('a policy on "lake.mart.picked" refuses its readers');
  await expect(heir.client.query("FROM base.facts")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });

  await grant(admin, Privilege.READ, "main.open", "group:stewards");
  expect(await lake.cli(handOver)).toMatchObject({
    stdout: dryRun.stdout,
    stderr: "Handed 5 objects over to group:stewards.\n",
  });
  await heir.client.query("INSERT INTO base.facts VALUES (10)");
  expect((await reader.client.query("FROM mart.total, mart.picked")).rows).toEqual([[13, "1"]]);
  expect((await admin.audit.listAuditRecords({ action: "lakehouse.principal.hand_over" })).records).toMatchObject([
    { target: "leaver@example.com", details: { to: "group:stewards", schemas: ["lake.base", "lake.mart"] } },
  ]);
  await expect(admin.identity.deleteGroup({ name: "stewards" })).rejects.toThrow("owns the schema");
});

test("a secret is encrypted at rest, and never comes back", async () => {
  const value = "correct horse battery staple";
  expect((await lake.cli(["secret", "set", "glue"], { input: JSON.stringify({ token: value }) })).code).toBe(0);
  const broken = await lake.cli(["secret", "set", "glue"], { input: `{"token": ${value}}` });
  const listed = await lake.cli(["--format", "json", "secret", "list"]);
  expect(JSON.parse(listed.stdout)).toMatchObject([{ name: "glue", fields: ["token"] }]);
  const [stored] = await askPostgres<{ sealed: Buffer }>(lake.controlUrl, "SELECT sealed FROM catalog.secrets");
  const trail = await lake.cli(["--format", "json", "audit", "--action", "lakehouse.secret"]);
  expect([broken.code, JSON.parse(trail.stdout).length]).toEqual([1, 1]);
  expect(
    [broken.stderr, listed.stdout, trail.stdout, String(stored?.sealed), lake.process.output()].join(),
  ).not.toContain("horse");
  const { client } = await lake.user("nosy@example.com");
  await expect(client.secrets.listSecrets({})).rejects.toMatchObject(denied);
  await admin.secrets.deleteSecret({ name: "glue" });
  expect((await admin.secrets.listSecrets({})).secrets).toEqual([]);
});

describe("the record", () => {
  test("a user's history has their own statements, refusals too, filtered and paged", async () => {
    const { client } = await lake.user("historian@example.com");
    await grant(admin, Privilege.READ, "main.open", "historian@example.com");
    const { statementId, snapshotId } = await client.query("FROM main.open");
    for (const sql of ["ATTACH 'x'", "FROM main.nothing", "SELECT 'x'::INT", "SELECT '\0'"])
      await client.query(sql).catch(() => {});

    const all = () =>
      Array.fromAsync(
        listAll(
          (pageToken) => client.history.listStatements({ pageSize: 2, pageToken }),
          (page) => page.statements,
        ),
      );
    await expect
      .poll(async () => (await all()).map(({ state, errorReason }) => [state, errorReason]))
      .toEqual([
        [StatementState.REFUSED, "SYNTAX_ERROR"],
        [StatementState.FAILED, "INVALID_VALUE"],
        [StatementState.REFUSED, "TABLE_NOT_FOUND"],
        [StatementState.REFUSED, "STATEMENT_NOT_ALLOWED"],
        [StatementState.SUCCEEDED, ""],
      ]);
    const read = {
      statementId,
      principal: "historian@example.com",
      sql: "FROM main.open",
      tablesRead: ["main.open"],
      rowCount: 1n,
      snapshotId: BigInt(snapshotId),
    };
    expect((await client.history.listStatements({ table: "main.open" })).statements).toMatchObject([read]);
    expect(
      (await client.history.listStatements({ state: StatementState.REFUSED, text: "attach" })).statements,
    ).toHaveLength(1);
    expect((await client.history.listStatements({ since: timestampNow() })).statements).toEqual([]);
    await expect(client.history.listStatements({ pageToken: "nonsense" })).rejects.toMatchObject({
      reason: "INVALID_REQUEST",
    });

    await expect(admin.history.getStatement({ statementId })).rejects.toMatchObject({ reason: "NOT_FOUND" });
    await expect(admin.query("SELECT 1", { statementId })).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });
    await expect(client.audit.listAuditRecords({})).rejects.toMatchObject(denied);
    // A failure's message can quote a row, so the trail leaves it out.
    const failed = await admin.audit.listAuditRecords({
      principal: "historian@example.com",
      state: StatementState.FAILED,
    });
    expect(failed.records).toMatchObject([
      { action: "lakehouse.statement.read", statement: { errorReason: "INVALID_VALUE", errorMessage: "" } },
    ]);
  });

  test("an auditor learns who could read a table, who did, and under which policies, and reads no table", async () => {
    const boss = await owner("boss@example.com");
    const [early, late, auditor] = [
      await lake.user("early@example.com"),
      await lake.user("late@example.com"),
      await lake.user("auditor@example.com"),
    ];
    await admin.identity.updatePrincipal({ name: "auditor@example.com", auditor: true });
    for (const sql of [
      "CREATE SCHEMA hr",
      "CREATE TABLE hr.pay AS SELECT 1 AS n",
      "CREATE VIEW hr.summary AS SELECT count(*) AS people FROM hr.pay",
    ])
      await boss.query(sql);
    const table = { project, schema: "hr", table: "pay" };

    await grant(boss, Privilege.READ, "hr.pay", "early@example.com");
    await boss.policies.setPolicy({ ...table, filter: "n > 0" });
    await early.client.query("FROM hr.pay");
    await boss.projects.revokeGrant({ ...table, privilege: Privilege.READ, grantee: "early@example.com" });
    await early.client.query("FROM hr.pay").catch(() => {});
    const between = timestampNow();
    await grant(boss, Privilege.READ, "hr.summary", "late@example.com");
    await boss.policies.setPolicy({ ...table, filter: "n > 1" });
    await late.client.query("FROM hr.summary");
    await boss.query("DROP SCHEMA hr CASCADE");

    const readers = async (times: object) =>
      (await auditor.client.audit.listTableReaders({ ...table, ...times })).readers
        .filter(({ principal }) => principal !== "boss@example.com")
        .map(({ principal, access, readCount }) => [principal, access.map(({ reason }) => reason), readCount]);
    expect(await readers({ until: between })).toEqual([["early@example.com", ["read on hr.pay"], 1n]]);
    expect(await readers({ since: between })).toEqual([
      ["late@example.com", ["read on hr.summary, through the view hr.summary"], 1n],
    ]);
    expect(await readers({ since: timestampNow(), until: { seconds: 4_000_000_000n } })).toEqual([]);
    expect((await lake.cli(["readers", "hr.pay"], { token: auditor.token })).stdout).toMatch(
      /boss@example.com.*owner of hr/,
    );
    await expect(
      auditor.client.audit.listTableReaders({ project, schema: "main", table: "opne" }),
    ).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
    // The view's reader isn't told what is behind it.
    expect((await late.client.history.listStatements({})).statements[0]?.tablesRead).toEqual(["hr.summary"]);

    const { periods } = await auditor.client.audit.listPolicyHistory(table);
    expect(periods).toMatchObject([
      { target: "hr.pay", setBy: "boss@example.com", rule: { value: { filter: "n > 1" } } },
      { endedBy: "boss@example.com", rule: { value: { filter: "n > 0" } } },
    ]);
    expect(timestampDate(periods[1]?.endTime ?? between).getTime()).toBeGreaterThan(timestampDate(between).getTime());
    await expect(admin.audit.listPolicyHistory(table)).rejects.toMatchObject(denied);

    expect((await auditor.client.projects.listGrants({ project, grantee: "boss@example.com" })).grants).toHaveLength(1);
    await expect(auditor.client.query("FROM main.open")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
    await expect(grant(auditor.client, Privilege.READ, "main", "auditor@example.com")).rejects.toThrow();
  });

  async function exported(): Promise<
    { id: number; action: string; statement?: { statementId: string; state: string } }[]
  > {
    const folder = join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), "_audit");
    const names = (await readdir(folder, { recursive: true }).catch(() => []))
      .filter((name) => name.endsWith(".jsonl"))
      .sort();
    const texts = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
    return texts.flatMap((text) => text.split("\n").filter(Boolean)).map((line) => JSON.parse(line));
  }

  test("the whole trail is exported, and a long statement again when it has ended", async () => {
    const statementId = crypto.randomUUID();
    const states = async () =>
      (await exported())
        .filter(({ statement }) => statement?.statementId === statementId)
        .map(({ statement }) => statement?.state);
    const long = admin
      .query("SELECT count(*) FROM range(1e13::BIGINT) WHERE random() < 0", { statementId })
      .catch(() => {});
    await expect.poll(states).toEqual(["STATEMENT_STATE_RUNNING"]);
    await admin.history.cancelStatement({ statementId });
    await long;
    await expect.poll(states).toEqual(["STATEMENT_STATE_RUNNING", "STATEMENT_STATE_CANCELLED"]);

    const trail = await Array.fromAsync(
      listAll(
        (pageToken) => admin.audit.listAuditRecords({ pageToken }),
        (page) => page.records,
      ),
    );
    expect(trail.map(({ action }) => action).filter((action) => !/^lakehouse(\.[a-z_]+){2}$/.test(action))).toEqual([]);
    const missing = async () =>
      new Set(trail.map(({ id }) => Number(id))).difference(new Set((await exported()).map(({ id }) => id)));
    await expect.poll(missing).toEqual(new Set());
  });

  test("the trail can't be changed, and loses only exported records that are past their retention", async () => {
    for (const sql of [
      "UPDATE catalog.audit_records SET principal = ''",
      "DELETE FROM catalog.audit_records",
      "TRUNCATE catalog.statement_outcomes",
    ]) {
      await expect(askPostgres(lake.controlUrl, sql)).rejects.toThrow("append-only");
    }
    const addOld = (action: string) =>
      askPostgres(
        lake.controlUrl,
        "INSERT INTO catalog.audit_records (time, principal, action, project) VALUES (now() - interval '31 days', '', $1, '')",
        [action],
      );
    const actions = async (action: string) =>
      (await admin.audit.listAuditRecords({ action })).records.map((record) => record.action);
    await addOld("lakehouse.old.exported");
    await expect
      .poll(
        async () =>
          (
            await askPostgres(
              lake.controlUrl,
              "SELECT FROM catalog.audit_export WHERE batch_name IS NULL AND through_id = (SELECT max(id) FROM catalog.audit_records)",
            )
          ).length,
      )
      .toBe(1);
    await lake.process.stop();
    await addOld("lakehouse.old.waiting");

    await lake.process.restart({ LAKEHOUSE_AUDIT_RETENTION_DAYS: "30", LAKEHOUSE_AUDIT_EXPORT_SECONDS: "3600" });
    await expect.poll(() => actions("lakehouse.audit")).toEqual(["lakehouse.audit.expire"]);
    expect(await actions("lakehouse.old")).toEqual(["lakehouse.old.waiting"]);
    expect(await actions("lakehouse.deployment.bootstrap")).toHaveLength(1);
  });
});

test("making tokens for other people can be switched off", async () => {
  await lake.process.restart({ LAKEHOUSE_TOKENS_FOR_OTHERS: "false" });
  await admin.identity.createPrincipal({ name: "person@example.com" });
  await admin.identity.createPrincipal({ name: "robot", kind: PrincipalKind.SERVICE_ACCOUNT });
  await expect(admin.identity.createToken({ principal: "person@example.com" })).rejects.toMatchObject(denied);
  expect(
    (await using((await admin.identity.createToken({ principal: "robot" })).secret).query("SELECT current_user")).rows,
  ).toEqual([["robot"]]);
});

test("an address that keeps failing to sign in is turned away, can't flood the trail, and locks nobody out", async () => {
  await lake.process.restart();
  const since = timestampNow();
  const guesses = await Promise.all(
    Array.from({ length: 50 }, (_, guess) =>
      using(`lh_${guess}`)
        .query("SELECT 1")
        .catch(({ httpStatus }) => httpStatus),
    ),
  );
  expect(Object.entries(Object.groupBy(guesses, String)).map(([status, each]) => [status, each?.length])).toEqual([
    ["401", 30],
    ["429", 20],
  ]);
  const count = async (action: string) => (await admin.audit.listAuditRecords({ action, since })).records.length;
  expect([await count("lakehouse.sign_in.fail"), await count("lakehouse.sign_in.throttle")]).toEqual([30, 1]);
});
