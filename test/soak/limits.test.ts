/** A statement that is stopped, by its caller, a limit or a crash, costs that statement and nothing else. */
import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { connectGrpc, type GrpcClient } from "../e2e/harness/grpc.ts";
import { type Cluster, startCluster } from "../e2e/harness/lake.ts";
import { askPostgres, blockedSessions, openSession } from "../e2e/harness/postgres.ts";

let lake: Cluster;
let grpc: GrpcClient;
beforeAll(async () => {
  const limits = { LAKEHOUSE_MEMORY_LIMIT: "100MB", LAKEHOUSE_SPILL_LIMIT: "400MB", LAKEHOUSE_THREADS: "1" };
  lake = await startCluster({ replicas: { catalog: 2, query: 2 }, environmentOf: { query: limits } });
  grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
  await lake.admin.query("CREATE TABLE main.t (n BIGINT)");
});
afterAll(() => {
  grpc.close();
  return lake.stop();
});

const rows = async (sql: string) => (await lake.admin.query(sql)).rows;

/** An engine keeps a transaction open in Postgres for as long as it writes, or reads a past version. */
const running = `FROM pg_locks JOIN pg_database d ON d.oid = database JOIN pg_class c ON c.oid = relation
  WHERE datname = current_database() AND relname = 'ducklake_snapshot' AND pid IN (SELECT pid FROM pg_stat_activity WHERE usename <> current_user)`;
const runningCount = async () => (await askPostgres(lake.ducklakeUrl, `SELECT ${running}`)).length;

afterEach(async () => {
  await vi.waitFor(async () => expect(await runningCount()).toBe(0), { timeout: 60_000 });
  // Once on each replica: the table is unlocked, and nothing was written to it.
  for (const _ of lake.query) expect(await lake.admin.query("DELETE FROM main.t")).toMatchObject({ rowsAffected: 0 });
});

const endless = "SELECT max(hash(range) % 7) FROM range(1000000000000000)";
const endlessRead = `${endless} UNION ALL FROM main.t AT (VERSION => 1)`;
const endlessWrite = `INSERT INTO main.t ${endless}`;

/** Sends a statement whose failure is looked at later. */
function send(sql: string, client: Pick<GrpcClient, "query"> | Cluster["admin"] = lake.admin) {
  const [statementId, connection] = [randomUUID(), new AbortController()];
  return {
    ended: client.query(sql, { statementId, signal: connection.signal }).catch((error) => error),
    hangUp: () => connection.abort(),
    cancel: () => lake.admin.history.cancelStatement({ statementId }),
    state: async () => (await lake.admin.history.getStatement({ statementId })).statement?.state,
  };
}

async function start(...args: Parameters<typeof send>) {
  const statement = send(...args);
  expect(
    await Promise.race([
      statement.ended,
      expect
        .poll(runningCount)
        .toBeGreaterThan(0)
        .then(() => "running"),
    ]),
  ).toBe("running");
  return statement;
}

describe("cancelling", () => {
  describe.each([
    ["a read", endlessRead],
    ["a write", endlessWrite],
  ])("%s", (_, sql) => {
    test("by id", async () => {
      const statement = await start(sql);
      expect(await statement.cancel()).toMatchObject({ wasRunning: true });
      expect(await statement.ended).toMatchObject({ reason: "CANCELLED" });
      await expect.poll(statement.state).toBe(StatementState.CANCELLED);
      expect(await statement.cancel()).toMatchObject({ wasRunning: false });
    });

    test.each(["REST", "gRPC"])("by hanging up on %s", async (protocol) => {
      const statement = await start(sql, protocol === "REST" ? lake.admin : grpc);
      statement.hangUp();
      await expect.poll(statement.state).toBe(StatementState.CANCELLED);
    });
  });

  test.each(["cancel", "hangUp"] as const)("writes that wait for a lock, with %s", async (way) => {
    const holder = await start(endlessWrite);
    // Replicas take turns, so one waits in the holder's process and the other in Postgres.
    const waiters = [send("INSERT INTO main.t VALUES (1)"), send("INSERT INTO main.t VALUES (2)")];
    await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(1);
    for (const waiter of waiters) {
      await expect.poll(waiter.state).toBe(StatementState.RUNNING);
      await waiter[way]();
      await expect.poll(waiter.state).toBe(StatementState.CANCELLED);
    }
    await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(0);
    expect(await holder.state()).toBe(StatementState.RUNNING);
    holder.hangUp();
  });
});

describe("limits", () => {
  const naming = (reason: string, limit: RegExp) => ({ reason, message: expect.stringMatching(limit) });

  test.each([endless, endlessRead, endlessWrite])("time: %s", async (sql) => {
    await expect(lake.admin.query(sql, { timeoutMs: 300 })).rejects.toMatchObject(
      naming("TIME_LIMIT", /limit of 0.3 s/),
    );
  });

  test.each([
    "SELECT len(range(200000000))",
    "SELECT len(repeat('x', 2000000000))",
    "SELECT len(list(range)) FROM range(1000000000)",
  ])("memory, also where DuckDB doesn't count it: %s", async (sql) => {
    await expect(rows(sql)).rejects.toMatchObject(naming("MEMORY_LIMIT", /100 ?MB \(LAKEHOUSE_MEMORY_LIMIT\)/));
  });

  const sorted = (count: number) =>
    `SELECT sum(place), count(DISTINCT place % 10), max(len(text)) FROM (
       SELECT row_number() OVER (ORDER BY hash(range)) AS place, text
       FROM (SELECT range, repeat(range::VARCHAR, 15) AS text FROM range(${count})))`;

  test("a sort that outgrows memory spills, and is right", async () => {
    expect(await rows(sorted(1_500_000))).toEqual([[String((1_500_000 * 1_500_001) / 2), "10", "105"]]);
  });

  test("spill: a sort, or a download, that outgrows that too", async () => {
    const failure = naming("SPILL_LIMIT", /400 ?MB \(LAKEHOUSE_SPILL_LIMIT\)/);
    await expect(rows(sorted(1_000_000_000))).rejects.toMatchObject(failure);
    const sql = "SELECT repeat('x', 1000) FROM range(1000000000)";
    await expect(lake.admin.statements.downloadResult({ sql }).then(({ data }) => buffer(data))).rejects.toMatchObject(
      failure,
    );
    const left = () =>
      readdirSync(lake.folder, { recursive: true, encoding: "utf8" }).filter((path) =>
        /\.(tmp|block|result)$/.test(path),
      );
    await expect.poll(left).toEqual([]);
  });

  test("a result of wide rows is cut off by its size, and one that outgrows the engine fails alone", async () => {
    const wide = (maxRows: number) =>
      lake.admin.query(`SELECT repeat('x', 1000) || range FROM range(${maxRows})`, { maxRows });
    await expect(wide(1_000_000)).rejects.toMatchObject({ reason: "MEMORY_LIMIT" });
    const answer = await wide(70_000);
    expect(answer.truncated).toBe(true);
    expect(answer.rows.length).toBeGreaterThan(60_000);
    expect(answer.rows.at(-1)).toEqual([`${"x".repeat(1000)}${answer.rows.length - 1}`]);
  });

  test("a short statement that takes gigabytes to parse is refused, while others go on", async () => {
    let nested = "1";
    for (let depth = 0; depth < 8; depth++) nested = `CASE ${nested} ${"WHEN 1 THEN 1 ".repeat(10)}END`;
    const bomb = send(`SELECT ${nested}`);
    expect(await rows("SELECT 'meanwhile'")).toEqual([["meanwhile"]]);
    expect(await bomb.ended).toMatchObject({ reason: "STATEMENT_TOO_LARGE" });
  });
});

describe("an engine", () => {
  const signalEngines = (signal: NodeJS.Signals) => {
    for (const replica of lake.query) replica.signalEngines(signal);
  };

  test.each([endlessRead, endlessWrite])("that is killed costs one statement: %s", async (sql) => {
    const statement = await start(sql);
    signalEngines("SIGKILL");
    expect(await statement.ended).toMatchObject({ reason: "ENGINE_LOST" });
    await expect.poll(statement.state).toBe(StatementState.FAILED);
  });

  test("that ignores a cancellation is killed", async () => {
    const statement = await start(endlessWrite);
    signalEngines("SIGSTOP");
    await statement.cancel();
    expect(await statement.ended).toMatchObject({ reason: "CANCELLED" });
    await expect.poll(runningCount).toBe(0);
    signalEngines("SIGCONT");
  });
});

test("a statement whose audit record can't be written doesn't run", async () => {
  await using session = await openSession(lake.controlUrl);
  await session.query("ALTER TABLE catalog.audit_records ADD CONSTRAINT broken CHECK (false) NOT VALID");
  try {
    for (const sql of ["SELECT 1", "INSERT INTO main.t VALUES (1)"]) {
      await expect(rows(sql)).rejects.toMatchObject({ httpStatus: 500 });
    }
  } finally {
    await session.query("ALTER TABLE catalog.audit_records DROP CONSTRAINT broken");
  }
});
