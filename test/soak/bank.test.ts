/** Rule: a transaction commits whole or not at all, and an acknowledged one once, whatever is killed meanwhile. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@lakehouse/client";
import { createDatabase } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Cluster, startCluster, untilReady } from "../e2e/harness/lake.ts";
import { connectPostgres, loginOf } from "../e2e/harness/pgwire.ts";
import { type PostgresProxy, startPostgresProxy } from "../e2e/harness/postgres.ts";
import type { ServerProcess } from "../e2e/harness/programs.ts";
import { failuresOf, runPass } from "../e2e/harness/upkeep.ts";

const banks = ["north", "south", "west"];
const total = banks.length * 4 * 100;
const rounds = Number(process.env.LAKEHOUSE_TEST_ROUNDS ?? 1);
let lake: Cluster;
let proxy: PostgresProxy;

beforeAll(async () => {
  const ducklakeUrl = await createDatabase();
  proxy = await startPostgresProxy(ducklakeUrl);
  lake = await startCluster({
    storage: "s3",
    replicas: { query: 2, gateway: 2, maintenance: 1 },
    environment: { LAKEHOUSE_DUCKLAKE_URL: ducklakeUrl, LAKEHOUSE_THREADS: "1" },
    environmentOf: { query: { LAKEHOUSE_DUCKLAKE_URL: String(proxy.urls[0]) } },
  });
  for (const bank of banks)
    await lake.admin.query(`CREATE TABLE main.${bank} AS SELECT range::INT AS id, 100 AS balance FROM range(4)`);
  await lake.admin.query("CREATE TABLE main.transfers (id UUID, payer TEXT, payee TEXT, amount INT)");
});
afterAll(async () => {
  await lake.stop();
  proxy.close();
});

type Send = (sql: string) => Promise<unknown[][]>;
const oneOf = <T>(choices: T[]): T => choices[Math.floor(Math.random() * choices.length)] as T;

/** Runs `work` in a new session, of either kind, on either gateway. */
async function inSession(work: (send: Send) => Promise<void>): Promise<void> {
  const url = oneOf(lake.urls);
  if (oneOf([true, false])) {
    await using session = await createClient({ url, token: lake.adminToken }).session();
    return await work(async (sql) => (await session.query(sql)).rows);
  }
  const login = { ...loginOf(lake, "admin@localhost", lake.adminToken), port: Number(new URL(url).port) + 2 };
  await using client = await connectPostgres(login);
  await work(async (text) => (await client.query({ text, rowMode: "array" })).rows);
}

test("the total never changes, and each acknowledged transfer is there once", async () => {
  const acknowledged: string[] = [];
  /** Those that never reached their COMMIT, or were told that it had failed. */
  const failed: string[] = [];
  const totals: unknown[] = [];
  const reasons = new Set<string>();
  let running = true;

  async function transfer(): Promise<void> {
    const [id, payer, amount] = [randomUUID(), oneOf(banks), oneOf([1, 7, 30])];
    const payee = oneOf(banks.filter((bank) => bank !== payer));
    let isSent = false;
    await inSession(async (send) => {
      await send("BEGIN");
      await send(`UPDATE main.${payer} SET balance = balance - ${amount} WHERE id = ${oneOf([0, 1, 2, 3])}`);
      await send(`UPDATE main.${payee} SET balance = balance + ${amount} WHERE id = ${oneOf([0, 1, 2, 3])}`);
      await send(`INSERT INTO main.transfers VALUES ('${id}', '${payer}', '${payee}', ${amount})`);
      isSent = true;
      await send("COMMIT");
      acknowledged.push(id);
    }).catch(({ reason, routine = reason }) => {
      reasons.add(routine);
      if (!isSent || routine === "CONFLICT") failed.push(id);
      return sleep(100);
    });
  }

  const sumOf = (tables: string[]) =>
    `SELECT sum(balance)::INT FROM (${tables.map((bank) => `FROM main.${bank}`).join(" UNION ALL ")})`;
  async function audit(): Promise<void> {
    await inSession(async (send) => {
      totals.push((await send(sumOf(banks)))[0]?.[0]);
      await send("BEGIN ISOLATION LEVEL REPEATABLE READ");
      const sums = await Array.fromAsync(banks, async (bank) => Number((await send(sumOf([bank])))[0]?.[0]));
      totals.push(sums.reduce((a, b) => a + b));
    }).catch(() => {});
    await sleep(500);
  }

  const repeat = async (work: () => Promise<void>) => {
    while (running) await work();
  };
  const clients = [transfer, transfer, transfer, transfer, transfer, transfer, audit, audit].map(repeat);
  async function untilMore(): Promise<void> {
    const wanted = acknowledged.length + 3;
    await expect.poll(() => acknowledged.length, { timeout: 120_000 }).toBeGreaterThanOrEqual(wanted);
  }
  /** The executor sends a commit's list of changes, and then COMMIT. */
  const nextCommit = () => proxy.intercept(/"idShift"/, /COMMIT/);
  const killed = (server: ServerProcess) => server.stop("SIGKILL").then(() => server.restart());
  const faults = [
    async () => (await nextCommit()).deliverAndLoseReply(),
    async () => (await nextCommit()).cut(),
    async () => void lake.query.map((replica) => replica.signalEngines("SIGKILL")),
    () => killed(oneOf(lake.query)),
    () => killed(oneOf(lake.gateway)).then(() => Promise.all(lake.urls.map(untilReady))),
    async () => {
      const held = await nextCommit();
      await Promise.all([...lake.query.map(killed), held.deliver()]);
    },
    async () => {
      const held = await nextCommit();
      await Promise.all([...lake.gateway.map(killed), held.deliver()]);
      await Promise.all(lake.urls.map(untilReady));
    },
    async () => expect(failuresOf(await runPass(lake.admin))).toEqual([]),
  ];
  try {
    for (const fault of Array.from({ length: rounds }, () => faults).flat()) await untilMore().then(fault);
    await untilMore();
  } finally {
    running = false;
    await Promise.all(clients);
  }

  const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
  const stored = (await rows("SELECT id FROM main.transfers")).flat();
  expect([totals.length > 10, [...new Set(totals)]]).toEqual([true, [total]]);
  expect(new Set(stored).size).toBe(stored.length);
  expect(acknowledged.filter((id) => !stored.includes(id))).toEqual([]);
  expect(failed.filter((id) => stored.includes(id))).toEqual([]);
  expect(reasons).not.toContain("INTERNAL");
  const { snapshotId: newest } = await lake.admin.query("SELECT 1");
  for (let version = banks.length; version <= newest; version++)
    expect(await rows(sumOf(banks.map((bank) => `${bank} AT (VERSION => ${version})`)))).toEqual([[total]]);
  for (const bank of banks) {
    const moved = `SELECT 400 + sum(if(payee = '${bank}', amount, 0) - if(payer = '${bank}', amount, 0))::INT FROM main.transfers`;
    expect(await rows(sumOf([bank]))).toEqual(await rows(moved));
  }
  if (process.env.LAKEHOUSE_TEST_ROUNDS)
    console.log({
      acknowledged: acknowledged.length,
      stored: stored.length,
      failed: failed.length,
      totals: totals.length,
      reasons,
    });
});
