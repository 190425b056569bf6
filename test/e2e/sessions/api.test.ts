/** Sessions over REST and gRPC, through the TypeScript client and the CLI. */
import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { SessionProtocol, StatementService, TransactionState } from "@lakehouse/proto/v1";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { connectGrpc } from "../harness/grpc.ts";
import type { Lake } from "../harness/lake.ts";
import { connectRaw, loginOf, message } from "../harness/pgwire.ts";

let lake: Lake;
let admin: LakehouseClient;
let table: string;
let tables = 0;

beforeAll(async () => {
  lake = await borrowLake();
  admin = lake.admin;
  await admin.query("CREATE SCHEMA api");
});
afterAll(() => lake.stop());
beforeEach(async () => {
  table = `api.t${++tables}`;
  await admin.query(`CREATE TABLE ${table} (n INT)`);
});

const insert = (n: number) => `INSERT INTO ${table} VALUES (${n})`;
const stored = async () => (await admin.query(`SELECT n FROM ${table} ORDER BY n`)).rows.flat();
const failsWith = (work: Promise<unknown>, reason: string, words = "") =>
  expect(work).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });

describe("a transaction", () => {
  test("is seen by its own reads and downloads, over REST and gRPC, and by nobody else until it commits", async () => {
    await using session = await admin.session();
    const sessionId = session.id;
    await session.query("BEGIN");
    const grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
    await grpc.first(StatementService.method.executeStatement, [{ sql: insert(1), sessionId }]).finally(grpc.close);
    const { data } = await admin.statements.downloadResult({ sql: `FROM ${table}`, sessionId });
    expect([await text(data), await stored()]).toEqual(["n\n1\n", []]);
    expect((await admin.sessions.getSession({ id: sessionId })).session).toMatchObject({
      protocol: SessionProtocol.API,
      transaction: TransactionState.OPEN,
      holdsLocks: true,
    });
    const { snapshotId } = await session.query("COMMIT");
    expect((await admin.query(`FROM ${table} AT (VERSION => ${snapshotId})`)).rows).toEqual([[1]]);
  });

  test("commits when its function returns, and takes back a function or a savepoint that throws", async () => {
    const mistake = new Error("Changed my mind.");
    const abandoned = admin.transaction((transaction) =>
      transaction.query(insert(1)).then(() => Promise.reject(mistake)),
    );
    await expect(abandoned).rejects.toBe(mistake);
    const answer = await admin.transaction(async ({ query, savepoint }) => {
      await Promise.all([query(insert(2)), query(insert(3))]);
      await failsWith(
        savepoint(() => query(insert(4)).then(() => query("FROM api.missing"))),
        "TABLE_NOT_FOUND",
      );
      return "done";
    });
    expect([answer, await stored()]).toEqual(["done", [2, 3]]);
    await failsWith(
      admin.transaction(({ query }) => query(insert(5)), { readOnly: true }),
      "READ_ONLY_TRANSACTION",
    );
  });

  test("that has failed takes only a rollback, and its COMMIT is an error", async () => {
    await using session = await admin.session();
    await session.query("BEGIN");
    await session.query(insert(1));
    await failsWith(session.query(insert(2), { idempotencyKey: "k" }), "INVALID_REQUEST", "only COMMIT");
    await failsWith(session.query("SELECT 1"), "TRANSACTION_FAILED");
    await failsWith(session.query("COMMIT"), "TRANSACTION_FAILED", "was rolled back");
    expect((await session.query(`FROM ${table}`)).rows).toEqual([]);
  });

  test("is applied once for its key, and a repeat of its COMMIT tells whether it landed", async () => {
    const idempotencyKey = randomUUID();
    await using session = await admin.session();
    await failsWith(session.query("COMMIT", { idempotencyKey }), "NO_TRANSACTION");
    for (const _ of [1, 2]) await session.transaction(({ query }) => query(insert(1)), { idempotencyKey });
    const { snapshotId } = await session.query("COMMIT", { idempotencyKey });
    expect([await stored(), snapshotId]).toEqual([[1], (await admin.query("SELECT 1")).snapshotId]);
    await session.close();
    expect(await session.query("COMMIT", { idempotencyKey })).toMatchObject({ snapshotId });
    await failsWith(session.query("COMMIT", { idempotencyKey: randomUUID() }), "SESSION_ENDED", "deleted");
  });

  test("needs a session", async () => {
    await expect(admin.query("BEGIN")).rejects.toMatchObject({ hint: expect.stringContaining("POST /v1/sessions") });
  });
});

describe("a session", () => {
  test("keeps its settings, and refuses what doesn't fit it", async () => {
    await using session = await admin.session();
    await session.query("SET search_path = main, api");
    expect((await session.query("SHOW search_path")).rows).toEqual([["main, api"]]);
    expect((await session.query(`FROM t${tables}`)).rows).toEqual([]);
    await failsWith(session.query("SET threads = 1"), "NOT_FOUND", "no setting");
    await failsWith(session.query("SELECT 1", { project: "other" }), "INVALID_REQUEST", "project");
    await failsWith(admin.statements.downloadResult({ sql: "BEGIN", sessionId: session.id }), "INVALID_REQUEST");
    await failsWith(admin.session({ project: "nowhere" }), "NOT_FOUND");
  });

  test("with a temporary table still applies a write once for its key", async () => {
    await using session = await admin.session();
    await session.query("CREATE TEMP TABLE scratch AS SELECT 7 AS n");
    for (const sql of [`INSERT INTO ${table} FROM scratch`, "CREATE TABLE api.copied AS FROM scratch"]) {
      const options = { idempotencyKey: randomUUID() };
      const { snapshotId } = await session.query(sql, options);
      expect(await session.query(sql, options)).toMatchObject({ snapshotId, rowsAffected: 1 });
      expect(await admin.query(sql, options)).toMatchObject({ snapshotId });
      await failsWith(session.query(insert(1), options), "IDEMPOTENCY_KEY_REUSED");
    }
    expect([await stored(), (await session.query("FROM scratch")).rows]).toEqual([[7], [[7]]]);
  });

  test("runs one statement at a time, and deleting it stops that one", async () => {
    await using session = await admin.session();
    const endless = failsWith(session.query("SELECT max(i) FROM range(1e13::BIGINT) t(i)"), "SESSION_ENDED");
    await expect
      .poll(async () => (await admin.sessions.getSession({ id: session.id })).session?.idleSince)
      .toBeUndefined();
    await failsWith(admin.query("SELECT 1", { sessionId: session.id }), "SESSION_BUSY");
    await session.close();
    await endless;
  });

  test("is its principal's alone, and ends with the token that made it", async () => {
    const { client: ana } = await lake.user("ana@example.com");
    const { token, secret } = await ana.identity.createToken({});
    const { id: sessionId } = await createClient({ url: lake.url, token: secret }).session();
    for (const id of [sessionId, randomUUID(), "nonsense"])
      await failsWith(admin.query("SELECT 1", { sessionId: id }), "SESSION_ENDED", "You have no session");
    const readOnly = createClient({
      url: lake.url,
      token: (await ana.identity.createToken({ readOnly: true })).secret,
    });
    await failsWith(readOnly.query("COMMIT", { sessionId }), "PERMISSION_DENIED");
    expect((await ana.query("SELECT 1", { sessionId })).rows).toEqual([[1]]);
    await ana.identity.revokeToken({ id: token?.id });
    await failsWith(ana.query("SELECT 1", { sessionId }), "SESSION_ENDED", "revoked");
  });

  test("on the wire can be listed and ended by an administrator, which is audited", async () => {
    const user = "blocker@example.com";
    const { client, token } = await lake.user(user);
    expect((await lake.cli(["grant", "write", table, user])).stderr).not.toContain("error");
    using blocker = await connectRaw(loginOf(lake, user, token));
    await blocker.send(message("Q", `BEGIN; ${insert(1)}`));
    const listed = async () => JSON.parse((await lake.cli(["session", "list", "--all", "--format", "json"])).stdout)[0];
    await expect
      .poll(listed)
      .toMatchObject({ principal: user, protocol: "SESSION_PROTOCOL_POSTGRES", holdsLocks: true });
    const [{ id }] = (await client.sessions.listSessions({})).sessions;
    await failsWith(client.query("COMMIT", { sessionId: id }), "FAILED_PRECONDITION", "its own connection");
    await failsWith(client.sessions.listSessions({ all: true }), "PERMISSION_DENIED");

    expect((await lake.cli(["session", "end", id])).code).toBe(0);
    expect(String((await blocker.send())[0]?.body)).toMatch(/FATAL.*57P05.*An administrator ended it/);
    await admin.query(insert(2));
    expect(await stored()).toEqual([2]);
    const { records } = await admin.audit.listAuditRecords({ principal: "admin@localhost", pageSize: 10 });
    const acts = records.filter(({ action }) => action.startsWith("lakehouse.session.")).slice(0, 2);
    expect(acts).toMatchObject([
      { action: "lakehouse.session.end", target: user },
      { action: "lakehouse.session.list" },
    ]);
  });
});

test("a script keeps a session, and one that stops inside a transaction rolls back and says so", async () => {
  const script = (...statements: string[]) => lake.cli(["sql"], { input: statements.join(";\n") });
  expect(await script("BEGIN", insert(1), "COMMIT")).toMatchObject({ code: 0 });
  for (const [last, words] of [
    ["SELECT 1", /was rolled back.\nerror: The script ended inside a transaction/],
    ["FROM api.missing", /Stopped at statement 3 of 3.\nThe open transaction was rolled back/],
  ] as const) {
    expect(await script("BEGIN", insert(2), last)).toMatchObject({ code: 1, stderr: expect.stringMatching(words) });
  }
  expect(await stored()).toEqual([1]);
});
