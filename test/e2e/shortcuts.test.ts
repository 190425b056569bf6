/** What makes statements quick must change no answer: the cache, direct scans, shared commits and admission. */
import type { LakehouseClient } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { seededRandom } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Cluster, startCluster } from "./harness/lake.ts";
import { askPostgres, blockedSessions, openSession } from "./harness/postgres.ts";

const project = "lake";
const endless = "SELECT count(*) FROM range(1e13::BIGINT) WHERE random() < 0";
let lake: Cluster;
let admin: LakehouseClient;
let ana: LakehouseClient;
let bo: LakehouseClient;

beforeAll(async () => {
  lake = await startCluster({ environment: { LAKEHOUSE_ENGINES: "2", LAKEHOUSE_QUEUE_LENGTH: "8" } });
  admin = lake.admin;
  [ana, bo] = [(await lake.user("ana@example.com")).client, (await lake.user("bo@example.com")).client];
  for (const grantee of ["ana@example.com", "bo@example.com"]) {
    await admin.projects.createGrant({ project, privilege: Privilege.READ, schema: "main", grantee });
  }
});

afterAll(() => lake?.stop());

/** While it is held, nothing can learn a table's files from DuckLake, or commit. */
async function holdFileLists() {
  const session = await openSession(lake.ducklakeUrl);
  await session.query("BEGIN; LOCK project_lake.ducklake_data_file");
  return session;
}

describe("the result cache", () => {
  const ask = async (client: LakehouseClient, sql: string, options = {}) => {
    const { rows, cached } = await client.query(sql, options);
    return [rows.flat(), cached];
  };

  test("keeps an entry through writes elsewhere, and never through one to a table that it read", async () => {
    await admin.query("CREATE TABLE main.a AS SELECT 1 AS n");
    await admin.query("CREATE VIEW main.over_a AS SELECT sum(n)::INT AS total FROM a");
    expect([await ask(ana, "FROM over_a"), await ask(bo, "FROM over_a")]).toEqual([
      [[1], false],
      [[1], true],
    ]);
    const { snapshotId } = await admin.query("CREATE TABLE main.b AS SELECT 1 AS n");
    const hit = await ana.query("FROM over_a");
    expect(hit).toMatchObject({ cached: true, snapshotId });
    await expect
      .poll(async () => (await ana.history.getStatement({ statementId: hit.statementId })).statement?.cached)
      .toBe(true);

    for (const [write, total] of [
      ["INSERT INTO main.a VALUES (2)", 3],
      ["DELETE FROM main.a WHERE n = 1", 2],
      ["CREATE OR REPLACE TABLE main.a AS SELECT 9 AS n", 9],
    ]) {
      await admin.query(String(write));
      expect(await ask(ana, "FROM over_a")).toEqual([[total], false]);
    }
    // A commit that Lakehouse didn't make, which ends the table's one file.
    await askPostgres(
      lake.ducklakeUrl,
      `SET search_path = project_lake;
       INSERT INTO ducklake_snapshot SELECT snapshot_id + 1, now(), schema_version, next_catalog_id, next_file_id FROM ducklake_snapshot ORDER BY 1 DESC LIMIT 1;
       WITH a AS (SELECT table_id, (SELECT max(snapshot_id) FROM ducklake_snapshot) AS id FROM ducklake_table WHERE table_name = 'a' AND end_snapshot IS NULL),
       ended AS (UPDATE ducklake_data_file f SET end_snapshot = id FROM a WHERE f.table_id = a.table_id)
       INSERT INTO ducklake_snapshot_changes SELECT id, 'deleted_from_table:' || table_id FROM a`,
    );
    expect(await ask(ana, "FROM over_a")).toEqual([[null], false]);
  });

  test("never crosses from one effective policy to another, and comes after the access check", async () => {
    await admin.query("CREATE TABLE main.mail AS FROM (VALUES ('ana@example.com'), ('bo@example.com')) t(owner)");
    await admin.query("CREATE TABLE main.allowed AS SELECT 'ana@example.com' AS owner");
    const table = { project, schema: "main", table: "mail" };
    await admin.policies.setPolicy({ ...table, filter: "owner = @me" });
    expect([await ask(ana, "FROM mail"), await ask(bo, "FROM mail")]).toEqual([
      [["ana@example.com"], false],
      [["bo@example.com"], false],
    ]);
    await admin.policies.setPolicy({ ...table, filter: "owner IN (FROM allowed)" });
    expect([await ask(ana, "FROM mail"), await ask(bo, "FROM mail")]).toEqual([
      [["ana@example.com"], false],
      [["ana@example.com"], true],
    ]);
    await admin.query("DELETE FROM main.allowed");
    expect(await ask(bo, "FROM mail")).toEqual([[], false]);
    await expect((await lake.user("cy@example.com")).client.query("FROM mail")).rejects.toMatchObject({
      reason: "TABLE_NOT_FOUND",
    });
    expect([await ask(ana, "SELECT user"), await ask(bo, "SELECT user")]).toEqual([
      [["ana@example.com"], false],
      [["bo@example.com"], false],
    ]);
  });

  test("tells apart literals, parameters and row caps", async () => {
    const answers = [
      await ask(ana, "SELECT 'a b'"),
      await ask(ana, "SELECT 'a  b'"),
      await ask(ana, "SELECT ?", { parameters: [1] }),
      await ask(ana, "SELECT ?", { parameters: ["1"] }),
      await ask(ana, "SELECT unnest([1, 2])", { maxRows: 1 }),
      await ask(ana, "SELECT unnest([1, 2])"),
      await ask(ana, "SELECT unnest([1, 2])", { useCache: false }),
    ];
    expect(answers).toEqual([["a b"], ["a  b"], [1], ["1"], [1], [1, 2], [1, 2]].map((values) => [values, false]));
  });

  test.each([
    "now()",
    "current_date",
    "random()",
    "uuid()",
    "(SELECT count(*) FROM b USING SAMPLE 50%)",
    "(FROM clock)",
  ])("leaves out %s", async (value) => {
    await admin.query("CREATE VIEW IF NOT EXISTS main.clock AS SELECT current_timestamp");
    await ana.query(`SELECT ${value}`);
    expect((await ana.query(`SELECT ${value}`)).cached).toBe(false);
  });

  test("runs identical queries that are in flight once", async () => {
    const answers = await Promise.all(
      Array.from({ length: 12 }, () => ana.query("SELECT count(DISTINCT i % 1000) FROM range(3000000) t(i)")),
    );
    expect(answers.map(({ rows }) => rows)).toEqual(answers.map(() => [["1000"]]));
    expect(answers.filter(({ cached }) => !cached)).toHaveLength(1);
  });
});

describe("direct scans", () => {
  const values: Record<string, string[]> = {
    TINYINT: ["'-128'", "0"],
    UBIGINT: ["18446744073709551615", "1"],
    FLOAT: ["'nan'", "0.1", "'-0.0'"],
    "DECIMAL(38,10)": ["1.5", "-0.0000000001"],
    VARCHAR: ["''", "'é'", "repeat('z', 300)"],
    JSON: [`'{"a": 1.10}'`],
    BLOB: ["'\\xFF'"],
    UUID: ["'ffffffff-0000-0000-0000-000000000001'"],
    DATE: ["'infinity'", "'2020-02-29'"],
    TIMESTAMP_S: ["'2020-01-01 00:00:01'"],
    TIMESTAMP_NS: ["'2020-01-01 00:00:00.123456789'"],
    TIMESTAMPTZ: ["'2020-01-01 12:00:00+05'"],
    "INT[]": ["[]", "[1, NULL]"],
    "STRUCT(a INT, b TEXT[])": ["{a: 1, b: ['x']}"],
    "MAP(TEXT, DOUBLE)": ["MAP {'k': 1}"],
  };
  const changes = [
    "DELETE FROM main.t WHERE id % 2 = 0",
    "UPDATE main.t SET id = id + 1",
    "TRUNCATE main.t",
    "ALTER TABLE main.t ADD COLUMN IF NOT EXISTS added INT DEFAULT 5",
    "ALTER TABLE main.t ALTER id TYPE BIGINT",
    "ALTER TABLE main.t SET PARTITIONED BY (id)",
    "ALTER TABLE main.t DROP COLUMN v; ALTER TABLE main.t ADD COLUMN v TYPE",
    "ALTER TABLE main.t RENAME v TO x; ALTER TABLE main.t RENAME w TO v; ALTER TABLE main.t RENAME x TO w",
  ];

  test("give what DuckLake gives, for every type and after any change", async () => {
    const random = seededRandom("direct scans");
    for (const [type, literals] of Object.entries(values)) {
      const steps = [1, 2, 3].map(() => (random.below(2) ? random.below(9) : random.pick(changes)));
      await admin.query(`CREATE OR REPLACE TABLE main.t (id INT, v ${type}, w ${type})`);
      for (const step of [0, ...steps]) {
        const rows = [...literals, "NULL"].map((literal, row) => `(${Number(step) + row}, ${literal}::${type}, NULL)`);
        const script =
          typeof step === "number" ? `INSERT INTO main.t (id, v, w) VALUES ${rows}` : step.replace(/TYPE$/, type);
        for (const sql of script.split("; ")) await admin.query(sql);
        // A statement that names a virtual column, if only as an alias, goes through DuckLake.
        const read = async (alias: string) => {
          const { columns, rows } = await ana.query(
            `FROM t AS ${alias} WHERE v IS NULL OR v >= ${literals[0]}::${type} ORDER BY ALL`,
            { useCache: false },
          );
          return { script, columns, rows };
        };
        expect(await read("direct")).toEqual(await read("rowid"));
      }
    }
  });

  test("don't ask DuckLake for a version's files twice, unless they are turned off", async () => {
    await admin.query("CREATE TABLE main.simple AS SELECT 1 AS n");
    const read = async () => (await ana.query("FROM simple", { useCache: false })).rows;
    await read();
    {
      await using _ = await holdFileLists();
      expect(await read()).toEqual([[1]]);
    }
    await lake.query[0]?.restart({ LAKEHOUSE_DIRECT_SCANS: "false" });
    await read();
    const held = await holdFileLists();
    const waiting = read();
    await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(1);
    await held.end();
    expect(await waiting).toEqual([[1]]);
  });
});

test("appends that wait for one table share a commit, and a bad or a cancelled one fails alone", async () => {
  await admin.query("CREATE TABLE main.log (n INT NOT NULL, note TEXT DEFAULT 'none')");
  const held = await holdFileLists();
  const append = (value: unknown, options = {}) =>
    admin
      .query("INSERT INTO main.log (n) VALUES (?)", { parameters: [value as number], ...options })
      .catch((error) => error);
  const first = append(0);
  await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBe(1);
  const statementId = crypto.randomUUID();
  const [good, bad, cancelled] = [
    [1, 2, 3, 4].map((n) => append(n)),
    [append(null), append("x")],
    append(99, { statementId }),
  ];
  await expect
    .poll(async () => (await admin.history.listStatements({ text: "INTO main.log" })).statements.length)
    .toBe(8);
  await admin.history.cancelStatement({ statementId });
  expect(await cancelled).toMatchObject({ reason: "CANCELLED" });
  await held.end();

  const { snapshotId } = await first;
  expect(await Promise.all(good)).toMatchObject(good.map(() => ({ rowsAffected: 1, snapshotId: snapshotId + 1 })));
  expect(await Promise.all(bad)).toMatchObject([
    { reason: "CONSTRAINT_VIOLATED", message: expect.stringContaining("log.n") },
    { reason: "INVALID_VALUE" },
  ]);
  expect((await admin.query("SELECT list(n ORDER BY n), min(note) FROM main.log")).rows).toEqual([
    [[0, 1, 2, 3, 4], "none"],
  ]);
});

test("one principal's heavy statements leave room for another's, and overload is a 429", async () => {
  const hangUp = new AbortController();
  const turnedAway: object[] = [];
  const heavy = Array.from({ length: 7 }, () =>
    ana.query(endless, { signal: hangUp.signal }).catch((error) => hangUp.signal.aborted || turnedAway.push(error)),
  );
  // One runs, and her half of the queue holds four.
  await expect.poll(() => turnedAway).toMatchObject([1, 2].map(() => ({ reason: "OVERLOADED", httpStatus: 429 })));
  expect((await bo.query("SELECT 1", { useCache: false })).rows).toEqual([[1]]);
  hangUp.abort();
  await Promise.all(heavy);
});

test("an administrator's limits win over the settings from the next statement, and fail none that is running", async () => {
  const statementId = crypto.randomUUID();
  const running = bo.query(endless, { statementId }).catch((error) => error);
  await expect
    .poll(() =>
      bo.history.getStatement({ statementId }).then(
        () => true,
        () => false,
      ),
    )
    .toBe(true);
  const hungry = "SELECT length(list(i)) FROM range(20000000) t(i)";
  await expect(ana.limits.updateLimits({ threads: 1 })).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });

  await lake.cli(["limits", "--memory", "100MB", "--threads", "1"]);
  await expect(ana.query(hungry)).rejects.toMatchObject({
    reason: "MEMORY_LIMIT",
    message: expect.stringContaining("100MB"),
  });
  await lake.cli(["limits", "--memory", "3GB"]);
  expect((await ana.query(hungry)).rows).toEqual([["20000000"]]);
  await admin.limits.updateLimits({ timeSeconds: 1 });
  await expect(ana.query(endless)).rejects.toMatchObject({ reason: "TIME_LIMIT" });
  expect((await lake.cli(["--format", "csv", "limits", "--time", "default"])).stdout).toBe(
    "memoryBytes,spillBytes,threads,timeSeconds,concurrency,holder\n3000000000,0,1,0,0,\n",
  );

  await bo.history.cancelStatement({ statementId });
  expect(await running).toMatchObject({ reason: "CANCELLED" });
});
