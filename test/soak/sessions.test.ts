/** Sessions across gateway replicas: their limits, and what becomes of them when a gateway stops or is killed. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@lakehouse/client";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { copy } from "../e2e/harness/copy.ts";
import { type Cluster, startCluster, untilReady } from "../e2e/harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message } from "../e2e/harness/pgwire.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";

let lake: Cluster;
/** Through the second gateway. */
let second: Login;

beforeAll(async () => {
  const catalog = { LAKEHOUSE_TRANSACTION_IDLE_SECONDS: "5", LAKEHOUSE_SESSIONS_PER_PRINCIPAL: "500" };
  lake = await startCluster({ replicas: { gateway: 2 }, environmentOf: { catalog } });
  second = { ...loginOf(lake, "admin@localhost", lake.adminToken), port: Number(new URL(lake.urls[1]).port) + 2 };
  await lake.admin.query("CREATE SCHEMA s");
});
afterAll(() => lake.stop());
beforeEach(async () => void (await lake.admin.query("CREATE OR REPLACE TABLE s.t (n INT)")));

const stored = async () => (await lake.admin.query("SELECT n FROM s.t ORDER BY n")).rows.flat();
const ended = (words: string) => ({ reason: "SESSION_ENDED", message: expect.stringContaining(words) });

test("a cancellation reaches its connection through another gateway, and stops no later statement", async () => {
  using client = await connectRaw(second);
  const key = client.greeting.find(({ type }) => type === "K")?.body as Buffer;
  async function cancel(): Promise<void> {
    using _ = await connectRaw(loginOf(lake, "", ""), message("", 1234, 5678, key));
  }
  await cancel();
  const answer = client.send(message("Q", "SELECT max(md5(n::text)) FROM generate_series(1, 1000000000000) t(n)"));
  expect(await Promise.race([answer, sleep(2500, "running")])).toBe("running");
  await cancel();
  expect(String((await answer).find(({ type }) => type === "E")?.body)).toContain("57014");
});

test("500 idle sessions hold no engine and no connection to Postgres, and one more is refused", async () => {
  const user = "idler@example.com";
  const { client, token } = await lake.user(user);
  const held = async () => ({
    engines: lake.query[0].engines().length,
    connections: (
      await askPostgres(lake.ducklakeUrl, "SELECT FROM pg_stat_activity WHERE datname = current_database()")
    ).length,
  });
  await client.query("SELECT 1");
  const before = await held();
  await using sessions = new AsyncDisposableStack();
  for (let made = 0; made < 500; made++) {
    const session = sessions.use(made % 2 ? await client.session() : await connectPostgres(loginOf(lake, user, token)));
    const query = (sql: string) => (session as { query(sql: string): Promise<unknown> }).query(sql);
    if (made % 10 < 2) await query("BEGIN ISOLATION LEVEL REPEATABLE READ").then(() => query(`SELECT ${made}`));
  }
  const after = await held();
  expect(after.engines).toBeLessThanOrEqual(before.engines);
  expect(after.connections).toBeLessThan(before.connections + 10);
  await expect(client.session()).rejects.toMatchObject({ reason: "TOO_MANY_SESSIONS" });
  await expect(connectPostgres(loginOf(lake, user, token))).rejects.toMatchObject({ code: "53300" });
  expect((await client.query("SELECT 2")).rows).toEqual([[2]]);
  await sessions.disposeAsync();
  await expect.poll(async () => (await client.sessions.listSessions({})).sessions).toEqual([]);
});

test("a transaction that has written ends when it is idle, while one that only reads lives on", async () => {
  await lake.admin.query("CREATE TABLE s.other (n INT)");
  await using reader = await connectPostgres(second);
  await reader.query("BEGIN; FROM s.t");
  await using session = await lake.admin.session();
  await session.query("BEGIN");
  await session.query("INSERT INTO s.t VALUES (1)");
  using wire = await connectRaw(second);
  await wire.send(message("Q", "BEGIN; INSERT INTO s.other VALUES (1)"));

  expect(String((await wire.send())[0]?.body)).toMatch(/57P05.*idle for over 5 seconds in a transaction/);
  await lake.admin.query("INSERT INTO s.t VALUES (2)");
  await expect(session.query("COMMIT")).rejects.toMatchObject(ended("idle for over 5 seconds"));
  expect((await reader.query("SELECT n FROM s.t UNION ALL FROM s.other")).rows).toEqual([{ n: 2 }]);
});

test("a client that stalls in a COPY loses its connection, while one that has finished a COPY lives on", async () => {
  await using finished = await connectPostgres(second);
  await copy(finished, "COPY s.t FROM STDIN", "1\n");
  using stalled = await connectRaw(second);
  const answer = await stalled.send(message("Q", "COPY s.t FROM STDIN"), message("d", Buffer.from("2\n")));

  expect(String(answer.at(-1)?.body)).toMatch(/57P05.*idle for over 5 seconds in the middle of a COPY/);
  expect((await finished.query("TABLE s.t")).rows).toEqual([{ n: 1 }]);
});

test.for([
  ["idle_since", "idle for over 28800 seconds"],
  ["token's expires_at", "token has expired"],
])("a session ends when its %s is long past", async ([column, words]) => {
  const { token, secret } = await lake.admin.identity.createToken({});
  const { id } = await createClient({ url: lake.url, token: secret }).session();
  const [update, key] =
    column === "idle_since" ? ["catalog.sessions SET idle_since", id] : ["catalog.tokens SET expires_at", token?.id];
  await askPostgres(lake.controlUrl, `UPDATE ${update} = now() - interval '9 hours' WHERE id = $1`, [key]);
  await expect(lake.admin.query("SELECT 1", { sessionId: id })).rejects.toMatchObject(ended(words));
});

test("an outage of catalog ends no session, and a failover of its database ends them all", async () => {
  await using wire = await connectPostgres(second);
  await using session = await lake.admin.session();
  async function afterOutage(sql: string) {
    await lake.catalog[0].stop();
    await askPostgres(lake.controlUrl, sql);
    await sleep(1500);
    await lake.catalog[0].restart();
    await Promise.all(lake.urls.map(untilReady));
  }
  const stale = () =>
    askPostgres(
      lake.controlUrl,
      "SELECT FROM catalog.sessions WHERE lease_id IS NOT NULL AND renewed_at < now() - interval '1 min'",
    );

  await afterOutage("UPDATE catalog.sessions SET renewed_at = now() - interval '1 hour'");
  await expect.poll(stale).toEqual([]);
  expect((await lake.admin.sessions.listSessions({})).sessions).toHaveLength(2);
  expect((await wire.query("SELECT 1 AS n")).rows).toEqual([{ n: 1 }]);

  const dismissed = once(wire, "error");
  await afterOutage("TRUNCATE catalog.uninterrupted");
  await expect(session.query("SELECT 1")).rejects.toMatchObject(ended("failed over"));
  expect(await dismissed).toMatchObject([{ code: "57P05" }]);
});

test("a gateway that stops waits for its open transactions, and the API's go on through another", async () => {
  await using wire = await connectPostgres(second);
  using idle = await connectRaw(second);
  await wire.query("BEGIN; INSERT INTO s.t VALUES (1)");
  const { id: sessionId, query } = await createClient({ url: lake.urls[1], token: lake.adminToken }).session();
  await query("BEGIN");

  const stopping = lake.gateway[1].stop();
  expect(String((await idle.send())[0]?.body)).toContain("57P01");
  await wire.query("INSERT INTO s.t VALUES (2); COMMIT");
  await lake.admin.query("INSERT INTO s.t VALUES (3)", { sessionId });
  expect(await stored()).toEqual([1, 2]);
  await lake.admin.query("COMMIT", { sessionId });
  expect([await stopping, await stored()]).toEqual([0, [1, 2, 3]]);
  await lake.gateway[1].restart();
  await untilReady(lake.urls[1]);
});

test("a gateway that is killed loses its transactions and their locks", async () => {
  await using wire = await connectPostgres(second);
  await wire.query("BEGIN; INSERT INTO s.t VALUES (1)");
  const { id, query } = await createClient({ url: lake.urls[1], token: lake.adminToken }).session();
  const running = query("SELECT max(i) FROM range(1e13::BIGINT) t(i)").catch(({ reason }) => reason);
  await expect.poll(async () => (await lake.admin.sessions.getSession({ id })).session?.idleSince).toBeUndefined();

  await lake.gateway[1].stop("SIGKILL");
  await lake.admin.query("INSERT INTO s.t VALUES (2)", { timeoutMs: 60_000 });
  expect([await running, await stored()]).toEqual(["CONNECTION_FAILED", [2]]);
  await expect
    .poll(() => lake.admin.query("SELECT 1", { sessionId: id }).catch((error) => error))
    .toMatchObject(ended("was lost"));
});
