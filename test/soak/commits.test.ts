/** Rule: an acknowledged write is applied once, and a failed one not at all, whoever else writes and whatever breaks. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createClient, type QueryResult } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createDatabase } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Cluster, startCluster, storageKinds, untilReady } from "../e2e/harness/lake.ts";
import {
  askPostgres,
  blockedSessions,
  type Intercepted,
  openSession,
  type PostgresProxy,
  startPostgresProxy,
} from "../e2e/harness/postgres.ts";
import type { ServerProcess } from "../e2e/harness/programs.ts";
import { failuresOf, letDaysPass, runPass } from "../e2e/harness/upkeep.ts";

/** DuckLake sends a commit's rows in one message, in which the ledger's trigger runs, and then COMMIT. */
const commitRows = /INSERT INTO \S*ducklake_snapshot_changes/;
const commit = [commitRows, /COMMIT/];

const range = (length: number) => Array.from({ length }, (_, index) => index);

describe.each(storageKinds)("two query replicas on %s storage", (storage) => {
  let lake: Cluster;
  let proxy: PostgresProxy;
  beforeAll(async () => {
    const ducklakeUrl = await createDatabase();
    proxy = await startPostgresProxy(ducklakeUrl, 2);
    lake = await startCluster({
      storage,
      replicas: { query: 2, maintenance: 1 },
      environment: { LAKEHOUSE_DUCKLAKE_URL: ducklakeUrl },
      environmentOf: { query: proxy.urls.map((url) => ({ LAKEHOUSE_DUCKLAKE_URL: url })) },
    });
  });
  afterAll(async () => {
    await lake.stop();
    proxy.close();
  });

  const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
  const replica = (index: number) => lake.query[index] as ServerProcess;

  let made = 0;
  async function newCounter() {
    const table = `main.counter_${++made}`;
    await lake.admin.query(`CREATE TABLE ${table} AS SELECT 0 AS n`);
    return {
      table,
      increment: () => lake.admin.query(`UPDATE ${table} SET n = n + 1`),
      read: () => rows(`SELECT n FROM ${table}`),
    };
  }

  /** For each attempt that has ended, whether it committed. */
  async function attemptsOf({ statementId }: QueryResult): Promise<boolean[]> {
    const text =
      "SELECT snapshot_id IS NOT NULL AS landed FROM ledger.receipts WHERE statement_id = $1 ORDER BY attempt";
    return (await askPostgres<{ landed: boolean }>(lake.ducklakeUrl, text, [statementId])).map(({ landed }) => landed);
  }

  /** Lets an overtaken commit go on. It loses the race for its snapshot's id, and DuckLake sends it again. */
  async function replyToRetry(held: Intercepted): Promise<string> {
    const retry = proxy.intercept(commitRows);
    await held.deliver();
    return (await retry).deliver();
  }

  /** Resolves once statements reach the replica again, which shows in its starting an engine. */
  async function untilUsed(server: ServerProcess): Promise<void> {
    const old = server.engines();
    server.signalEngines("SIGKILL");
    await expect.poll(() => rows("SELECT 1").then(() => server.engines().some((pid) => !old.includes(pid)))).toBe(true);
  }

  test("16 clients end with exact totals, no duplicate and no conflict", async () => {
    await Promise.all([
      lake.admin.query("CREATE TABLE main.counters AS SELECT range::INTEGER AS id, 0 AS n FROM range(2)"),
      lake.admin.query("CREATE TABLE main.seen (key INTEGER, times INTEGER)"),
      lake.admin.query("CREATE TABLE main.log (client INTEGER, round INTEGER)"),
    ]);
    const upsert = `MERGE INTO main.seen USING (SELECT $1 AS key) AS new USING (key)
      WHEN MATCHED THEN UPDATE SET times = times + 1 WHEN NOT MATCHED THEN INSERT VALUES (new.key, 1)`;
    const answers = await Promise.all(
      range(16).map(async (id) => {
        const client = createClient({ url: lake.url, token: lake.adminToken });
        const own: QueryResult[] = [];
        for (const round of range(3)) {
          own.push(await client.query(upsert, { parameters: [round] }));
          own.push(await client.query("UPDATE main.counters SET n = n + 1 WHERE id = ?", { parameters: [id % 2] }));
          own.push(await client.query("INSERT INTO main.log VALUES (?, ?)", { parameters: [id, round] }));
        }
        return own;
      }),
    );

    expect(new Set(answers.flat().map(({ rowsAffected }) => rowsAffected))).toEqual(new Set([1]));
    // Small INSERTs that wait together may share a commit. Every other write has one to itself.
    const inserts = answers.map((own) => own.filter((_, index) => index % 3 === 2));
    const snapshotsOf = (results: QueryResult[][]) => new Set(results.flat().map(({ snapshotId }) => snapshotId));
    expect(snapshotsOf(answers).size).toBe(16 * 3 * 2 + snapshotsOf(inserts).size);
    for (const snapshot of snapshotsOf(inserts)) {
      const acknowledged = inserts.flatMap((own, id) =>
        own.flatMap(({ snapshotId }, round) => (Number(snapshotId) <= Number(snapshot) ? [[id, round]] : [])),
      );
      expect(await rows(`FROM main.log AT (VERSION => ${snapshot}) ORDER BY ALL`)).toEqual(acknowledged);
    }
    expect(await rows("FROM main.counters ORDER BY id")).toEqual(range(2).map((id) => [id, 24]));
    expect(await rows("FROM main.seen ORDER BY key")).toEqual(range(3).map((key) => [key, 16]));
    // A filter goes by the files' statistics, which racing first inserts can lose.
    for (const id of [0, 15])
      expect(await rows(`SELECT round FROM main.log WHERE client = ${id} ORDER BY 1`)).toEqual([[0], [1], [2]]);
    expect(await rows("SELECT count(*), count(DISTINCT (client, round)) FROM main.log")).toEqual([["48", "48"]]);
    expect(lake.query.map((server) => server.engines().length > 0)).toEqual([true, true]);
  });

  test("racing writers never make a duplicate key", async () => {
    await lake.admin.query("CREATE TABLE main.keyed (id INT PRIMARY KEY, writer INT, times INT)");
    const forms = [
      "INSERT INTO main.keyed VALUES ($1, $2, 1)",
      "INSERT INTO main.keyed SELECT $1, $2, 1",
      "INSERT INTO main.keyed VALUES ($1, $2, 1) ON CONFLICT DO NOTHING",
      "INSERT INTO main.keyed VALUES ($1, $2, 1) ON CONFLICT (id) DO UPDATE SET times = keyed.times + 1",
    ];
    for (const id of range(4)) {
      const counts = await Promise.all(
        range(12).map((writer) =>
          lake.admin.query(String(forms[(id + writer) % 4]), { parameters: [id, writer] }).then(
            ({ rowsAffected }) => rowsAffected,
            (error) => (error.reason === "UNIQUE_VIOLATED" ? 0 : Promise.reject(error)),
          ),
        ),
      );
      // One writer has inserted the row, and each other that counts has updated it.
      const times = counts.filter((count) => count === 1).length;
      expect(times).toBeOneOf([3, 4]);
      expect(await rows(`SELECT times FROM main.keyed WHERE id = ${id}`)).toEqual([[times]]);
    }
  });

  test("a key that is added while duplicates arrive either fails, or stops them", async () => {
    for (const round of range(3)) {
      const table = `main.late_key_${round}`;
      await lake.admin.query(`CREATE TABLE ${table} AS SELECT 1 AS id`);
      const statements = [
        `ALTER TABLE ${table} ADD UNIQUE (id)`,
        ...range(3).map(() => `INSERT INTO ${table} VALUES (1)`),
      ];
      const [added, ...inserts] = await Promise.allSettled(statements.map((sql) => lake.admin.query(sql)));
      const expected = added?.status === "fulfilled" ? "rejected" : "fulfilled";
      expect(inserts.map(({ status }) => status)).toEqual(range(3).map(() => expected));
    }
  });

  test("of clients that create one table at once, one succeeds", async () => {
    const results = await Promise.allSettled(
      range(6).map((id) => lake.admin.query(`CREATE TABLE main.once AS SELECT ${id} AS id`)),
    );
    const reasons = results.map((result) => (result.status === "rejected" ? result.reason.reason : "won"));
    expect(reasons.toSorted()).toEqual([...Array(5).fill("ALREADY_EXISTS"), "won"]);
    expect(await rows("FROM main.once")).toEqual([[reasons.indexOf("won")]]);
  });

  test("requests that share an idempotency key at once are applied once, and all get that answer", async () => {
    const counter = await newCounter();
    const send = () => lake.admin.query(`UPDATE ${counter.table} SET n = n + 1`, { idempotencyKey: "raced" });
    const answers = await Promise.all(range(8).map(send));
    expect(new Set(answers.map(({ snapshotId, rowsAffected }) => `${rowsAffected} at ${snapshotId}`)).size).toBe(1);
    expect(await counter.read()).toEqual([[1]]);
  });

  const createTable = "CREATE TABLE $.t AS SELECT 1 AS n";

  // These pairs share no lock.
  test.each([
    [createTable, "COMMENT ON SCHEMA $ IS 'meanwhile'", "applied", ["t"]],
    [createTable, "ALTER SCHEMA $ RENAME TO $_new", "SCHEMA_NOT_FOUND", []],
    [createTable, "DROP SCHEMA $", "SCHEMA_NOT_FOUND", []],
    ["DROP SCHEMA $", createTable, "FAILED_PRECONDITION", ["t"]],
  ])("%s, overtaken by %s, ends as %s", async (slow, fast, ending, tables) => {
    const schema = `race_${++made}`;
    const run = (sql: string) => lake.admin.query(sql.replaceAll("$", schema));
    await run("CREATE SCHEMA $");
    const [held, write] = [proxy.intercept(commitRows), run(slow).catch((error) => error)];
    await held;
    await run(fast);
    await (await held).deliver();
    expect((await write).reason ?? "applied").toBe(ending);
    const left = await run("SELECT table_name FROM information_schema.tables WHERE table_schema IN ('$', '$_new')");
    expect(left.rows.flat()).toEqual(tables);
  });

  // DuckLake stamps a file's later deletes with the snapshot after the one at which they began, not with their commit's.
  test("overtaken deletes leave every version whole, through later deletes and upkeep", async () => {
    const other = await newCounter();
    const versions = new Map<QueryResult["snapshotId"], unknown>();
    const write = async (sql: string) => {
      const { snapshotId } = await lake.admin.query(sql);
      versions.set(snapshotId, await rows("FROM main.overtaken ORDER BY n"));
    };
    const overtaken = async (sql: string) => {
      const before = await rows("FROM main.overtaken ORDER BY n");
      const [held, written] = [proxy.intercept(commitRows), write(sql)];
      await held;
      for (const _ of range(2)) versions.set((await other.increment()).snapshotId, before);
      await (await held).deliver();
      await written;
    };
    const expectVersions = async () => {
      for (const [version, expected] of versions) {
        const past = `FROM main.overtaken AT (VERSION => ${version})`;
        expect(await rows(`${past} ORDER BY n`), `at ${version}`).toEqual(expected);
        expect(await rows(`SELECT count(*)::INTEGER ${past}`), `at ${version}`).toEqual([[(expected as []).length]]);
      }
    };
    await write("CREATE TABLE main.overtaken AS SELECT range::INTEGER AS n FROM range(8)");
    await write("DELETE FROM main.overtaken WHERE n = 0");
    await overtaken("DELETE FROM main.overtaken WHERE n = 1");
    await write("DELETE FROM main.overtaken WHERE n = 2");
    await overtaken("UPDATE main.overtaken SET n = 30 WHERE n = 3");
    await overtaken("DELETE FROM main.overtaken WHERE n = 4");
    await write("DELETE FROM main.overtaken WHERE n = 5");
    expect(await rows("FROM main.overtaken ORDER BY n")).toEqual([[6], [7], [30]]);
    await expectVersions();

    await letDaysPass(lake, 2);
    expect(failuresOf(await runPass(lake.admin, "main.overtaken"))).toEqual([]);
    await write("DELETE FROM main.overtaken WHERE n = 6");
    await expectVersions();
  });

  test("a commit whose reply is lost is acknowledged, and keeps its files", async () => {
    const counter = await newCounter();
    const [held, write] = [proxy.intercept(...commit), counter.increment()];
    expect(await (await held).deliverAndLoseReply()).toContain("COMMIT");
    expect(await write).toMatchObject({ rowsAffected: 1, retries: 0 });
    expect(await counter.read()).toEqual([[1]]);
  });

  test("a commit whose reply is lost still gives the rows of its RETURNING", async () => {
    const counter = await newCounter();
    const held = proxy.intercept(...commit);
    const write = lake.admin.query(`UPDATE ${counter.table} SET n = n + 1 RETURNING n`);
    await (await held).deliverAndLoseReply();
    expect(await write).toMatchObject({ rows: [[1]], rowsAffected: 1, truncated: false });
  });

  test("a COMMIT that is lost on its way is run again", async () => {
    const counter = await newCounter();
    const [held, write] = [proxy.intercept(...commit), counter.increment()];
    (await held).cut();
    expect(await attemptsOf(await write)).toEqual([false, true]);
    expect(await counter.read()).toEqual([[1]]);
  });

  test("a COMMIT that arrives after its sender has gone is waited for", async () => {
    const counter = await newCounter();
    const [held, write] = [proxy.intercept(...commit), counter.increment()];
    (await held).cutClient();
    await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(1);
    await (await held).deliver();
    expect(await attemptsOf(await write)).toEqual([true]);
    expect(await counter.read()).toEqual([[1]]);
  });

  test("after every connection to Postgres has broken, reads and writes go on", async () => {
    const counter = await newCounter();
    await Promise.all([counter.read(), counter.read(), counter.increment(), counter.increment()]);
    proxy.cutAll();
    for (const n of [3, 4, 5]) {
      await counter.increment();
      expect([await counter.read(), await counter.read()]).toEqual([[[n]], [[n]]]);
    }
  });

  test("a frozen replica loses its lock, and can't commit when it wakes", async () => {
    await lake.admin.query("CREATE TABLE main.appended AS SELECT 0 AS n");
    // DuckLake sees no conflict between appends, so only the ledger stands in the way.
    const append = (n: number) => lake.admin.query(`INSERT INTO main.appended VALUES (${n})`);
    const [held, write] = [proxy.intercept(commitRows), append(1)];
    const frozen = replica((await held).door);
    frozen.signal("SIGSTOP");
    try {
      const answers = await Promise.all([write, append(2), append(3)]);
      expect(await attemptsOf(answers[0])).toEqual([false, true]);
    } finally {
      frozen.signal("SIGCONT");
    }
    expect(await replyToRetry(await held)).toContain("the fence has been raised");
    expect((await rows("FROM main.appended ORDER BY n")).flat()).toEqual([0, 1, 2, 3]);
    await untilUsed(frozen);
  });

  test("a frozen engine whose lock has passed to another writer can't commit when it wakes", async () => {
    await lake.admin.query("CREATE TABLE main.keys (key INTEGER)");
    const upsert = () =>
      lake.admin.query("MERGE INTO main.keys USING (SELECT 1 AS key) USING (key) WHEN NOT MATCHED THEN INSERT");
    const [held, write] = [proxy.intercept(commitRows), upsert()];
    const holder = replica((await held).door);
    holder.signalEngines("SIGSTOP");
    await askPostgres(
      lake.ducklakeUrl,
      `SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'
       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
    );
    // Replicas take turns, so one of these reaches the other replica.
    const rivals = [upsert(), upsert()];
    expect(await Promise.race(rivals)).toMatchObject({ rowsAffected: 1 });
    holder.signalEngines("SIGCONT");
    expect(await replyToRetry(await held)).toContain("the fence has been raised");

    expect(await write).toMatchObject({ rowsAffected: 0, retries: 1 });
    await Promise.all(rivals);
    expect(await rows("FROM main.keys")).toEqual([[1]]);
  });

  test.each([
    { when: "before its commit", patterns: [commitRows], attempts: [false, true] },
    { when: "during its commit", patterns: commit, attempts: [true] },
  ])("a write whose replica is killed $when is applied once", async ({ patterns, attempts }) => {
    const counter = await newCounter();
    const [held, write] = [proxy.intercept(...patterns), counter.increment()];
    const killed = replica((await held).door);
    await killed.stop("SIGKILL");
    if (attempts[0]) await (await held).deliver();
    else (await held).cut();
    expect(await attemptsOf(await write)).toEqual(attempts);
    expect(await counter.read()).toEqual([[1]]);

    // Its engines end with it, and leave no spill behind.
    const scratch = join(lake.folder, `scratch-query-${(await held).door}`);
    await expect.poll(() => readdirSync(scratch)).toEqual([]);
    await killed.restart();
    await untilUsed(killed);
  });

  describe("when catalog is killed before it has applied a commit", () => {
    async function crashAfter(definition: () => Promise<QueryResult>): Promise<QueryResult> {
      const [catalog] = lake.catalog as [ServerProcess];
      const unsettled = "SELECT settled_id::integer FROM catalog.projects FOR NO KEY UPDATE";
      const { snapshotId } = await lake.admin.query("SELECT 1");
      await expect.poll(() => askPostgres(lake.controlUrl, unsettled)).toEqual([{ settled_id: snapshotId }]);
      await using blocker = await openSession(lake.controlUrl);
      await blocker.query(`BEGIN; ${unsettled}`);
      const answer = await definition();
      await expect.poll(() => blockedSessions(lake.controlUrl)).toBe(1);
      await catalog.stop("SIGKILL");
      await blocker.query("ROLLBACK");
      await catalog.restart();
      await untilReady(lake.url);
      return answer;
    }

    test("a new schema gets its owner, and its statement an outcome", async () => {
      const { client } = await lake.user("maker@example.com");
      const grantee = "maker@example.com";
      await lake.admin.projects.createGrant({ project: "lake", privilege: Privilege.CREATE_SCHEMA, grantee });
      const { statementId, snapshotId } = await crashAfter(() => client.query("CREATE SCHEMA made"));

      const { schemas } = await client.projects.listSchemas({ project: "lake" });
      expect(schemas).toMatchObject([{ name: "made", owner: grantee }]);
      const { statement } = await client.history.getStatement({ statementId });
      expect(statement).toMatchObject({ state: StatementState.SUCCEEDED, snapshotId: BigInt(snapshotId) });
    });

    test("a renamed column keeps its mask, and has one event", async () => {
      const { client } = await lake.user("reader@example.com");
      await lake.admin.query("CREATE TABLE main.people AS SELECT 1 AS id, 'secret' AS ssn");
      await lake.cli(["grant", "read", "main.people", "reader@example.com"]);
      await lake.cli(["policy", "set", "main.people", "--mask", "ssn=blank"]);
      const { snapshotId } = await crashAfter(() => lake.admin.query("ALTER TABLE main.people RENAME ssn TO tax_id"));

      expect((await client.query("SELECT id, tax_id FROM main.people")).rows).toEqual([[1, null]]);
      const events = "SELECT type FROM catalog.events WHERE data ->> 'snapshotId' = $1";
      expect(await askPostgres(lake.controlUrl, events, [snapshotId])).toEqual([{ type: "lakehouse.table.altered" }]);
    });
  });
});
