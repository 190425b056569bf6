/** Partitioning, clustering, what look-ups cost, and advice. */
import { AdviceKind } from "@lakehouse/proto/lakehouse/v1/arrangements_pb";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { RefreshOutcome } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "./harness/borrowed-lake.ts";
import type { Lake } from "./harness/lake.ts";

const project = "lake";
let lake: Lake;

beforeAll(async () => {
  lake = await borrowLake();
  await run("CREATE SCHEMA s", "CREATE SCHEMA raw");
});
afterAll(() => lake.stop());

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await lake.admin.query(sql);
}
const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const named = (table: string, schema = "s") => ({ project, schema, table });
const arrangement = (table: string) => lake.admin.arrangements.getArrangement(named(table));
const checksum = (from: string) => rows(`SELECT count(*), sum(hash(t::VARCHAR)) FROM (FROM ${from}) t`);
const opened = async (from: string) => (await rows(`EXPLAIN ANALYZE FROM ${from}`))[0]?.[7];
const adviceFor = async (table: string) => (await arrangement(table)).advice.map(({ kind, column }) => [kind, column]);

/** The counts of each step, by its name. */
async function finished(started: Promise<{ job?: { id: string } }>): Promise<Record<string, Record<string, number>>> {
  const job = await lake.admin.waitForJob((await started).job?.id ?? "");
  expect(job, job.error?.message).toMatchObject({ state: JobState.SUCCEEDED });
  const numbers = (counts: object) => Object.fromEntries(Object.entries(counts).map(([key, n]) => [key, Number(n)]));
  return Object.fromEntries(job.steps.map(({ name, counts }) => [name, numbers(counts)]));
}

const cluster = (table: string, columns: string[], options = {}) =>
  finished(lake.admin.arrangements.clusterTable({ ...named(table), columns, ...options }));

/** Each of the files has ids from all over. */
async function scatter(table: string, files: number, rowsInFile: number): Promise<void> {
  await run(`CREATE TABLE s.${table} (id BIGINT, batch INTEGER, note VARCHAR)`);
  for (let batch = 0; batch < files; batch++) {
    const ids = `SELECT range * ${files} + ${batch} AS id FROM range(${rowsInFile}) ORDER BY hash(range)`;
    await run(`INSERT INTO s.${table} SELECT id, ${batch}, md5(id::VARCHAR) FROM (${ids})`);
  }
}

test("following the advice, a look-up on a clustered table of 20 files opens one", async () => {
  await scatter("orders", 20, 2000);
  const [[version] = []] = await rows("DESCRIBE HISTORY s.orders");
  const before = await checksum("s.orders");
  await run(
    "CREATE VIEW s.recent AS FROM s.orders",
    "CREATE TABLE s.other AS SELECT 1 AS batch, 'x' AS note",
    "SELECT note FROM s.recent WHERE id IN (5, 6)",
    "SELECT 1 FROM s.orders o JOIN s.other ON o.batch = other.batch WHERE other.note = 'x' AND o.id BETWEEN 1 AND 9",
    "SELECT 1 FROM s.orders WHERE batch = 3 AND lower(note) = 'x'",
  );
  expect(await opened("s.orders WHERE id = 12345")).toBe(20);
  const { columns } = await arrangement("orders");
  expect(columns.map(({ column, filesOpened, filters }) => [column, filesOpened, filters])).toEqual([
    ["id", 20, 3],
    ["batch", 1, 1],
    ["note", 20, 0],
  ]);
  expect((await lake.cli(["arrangement", "s.orders"])).stderr).toContain("lakehouse cluster s.orders --by id");

  await run("CREATE TABLE s.sorted AS FROM s.orders ORDER BY id");
  const sorted = await arrangement("sorted");
  const cli = await lake.cli(["cluster", "s.orders", "--by", "id", "--file-bytes", String(sorted.sizeBytes / 20n)]);
  expect(cli.stderr).toContain("files before 20, files after 20, files opened before 20, files opened after 1,");
  for (const id of [0, 12345, 20000, 39999]) expect(await opened(`s.orders WHERE id = ${id}`)).toBe(1);
  expect((await arrangement("orders")).advice).toEqual([]);

  expect([await checksum("s.orders"), await checksum(`s.orders AT (VERSION => ${version})`)]).toEqual([before, before]);
  expect((await rows("DESCRIBE HISTORY s.orders"))[0]?.[2]).toBe("compact");
});

test("NULLs, skew, deleted rows and every type come through, sorted by all keys", async () => {
  await run(
    `CREATE TABLE s.odd AS SELECT CASE WHEN i % 10 = 0 THEN NULL WHEN i % 2 = 1 THEN 'heavy' ELSE 'k' || i % 997 END AS "the key",
       hash(i) % 1000003 AS c0, i AS arrival, [i, NULL] AS list, {'a': i, 'b c': 'é'} AS struct, MAP {i: 'x'} AS map,
       (i / 7)::DECIMAL(38, 9) AS decimal, if(i = 2, 'nan'::DOUBLE, i / 3) AS double, md5(i::VARCHAR)::UUID AS uuid,
       make_timestamp_ns(i) AS ns, '2030-01-01 10:00:01'::TIMESTAMP_S AS s, to_timestamp(i) AS tz, '\\xff'::BLOB AS blob,
       '{"a":  1}'::JSON AS json, i::VARIANT AS variant, 'POINT (1 2)'::GEOMETRY AS shape, 'a {SNAPSHOT_ID}' AS token
     FROM range(20000) t(i)`,
    "DELETE FROM s.odd WHERE arrival % 9 = 4",
    "ALTER TABLE s.odd ADD COLUMN added INTEGER DEFAULT 7",
  );
  const before = await checksum("s.odd");
  const { cluster: counts } = await cluster("odd", ["THE KEY", "c0"], { fileBytes: 100_000n });
  expect(await checksum("s.odd")).toEqual(before);
  expect(counts?.filesAfter).toBeGreaterThan(5);
  const disorder = `SELECT count(*) FROM (SELECT row_number() OVER (ORDER BY rowid) AS stored,
    rank() OVER w AS least, count(*) OVER w AS most FROM s.odd WINDOW w AS (ORDER BY "the key" NULLS LAST, c0))
    WHERE stored NOT BETWEEN least AND most`;
  expect(await rows(disorder)).toEqual([["0"]]);
  expect(await rows("SELECT min(arrival), max(arrival), count(*) FROM s.odd")).toEqual([["0", "19999", "17778"]]);
});

test("partitions are previewed, read back however they were set, and laid out again", async () => {
  await run(
    `CREATE TABLE s.events AS SELECT TIMESTAMPTZ '2030-01-01 00:00:00Z' + to_minutes(i * 20) AS ts, (i * 37 % 2000)::INTEGER AS who,
       md5(i::VARCHAR) AS note FROM range(6480) t(i)`,
  );
  const before = await checksum("s.events");
  const daily = await lake.cli([
    "partition",
    "s.events",
    "--by",
    "month(ts)",
    "day(ts)",
    "--dry-run",
    "--format",
    "csv",
  ]);
  expect(daily.stdout).toMatch(/^partitions,.*\r?\n90,/);
  expect(daily.stderr).toMatch(/would be tiny[\s\S]*without year\(ts\)/);
  expect((await arrangement("events")).partitioning).toEqual([]);

  await run("ALTER TABLE s.events SET PARTITIONED BY (year(ts), month(ts))");
  expect((await arrangement("events")).partitioning.map(({ transform }) => transform)).toEqual(["year", "month"]);
  expect(await adviceFor("events")).toEqual([[AdviceKind.REWRITE, ""]]);
  expect((await finished(lake.admin.arrangements.rewriteTable(named("events")))).rewrite?.filesAfter).toBe(3);
  expect(await opened("s.events WHERE ts = '2030-02-10 00:00:00Z'")).toBe(1);

  const { cluster: counts } = await cluster("events", ["who"], { fileBytes: 15_000n });
  expect(counts?.filesAfter).toBeGreaterThan(6);
  expect(await opened("s.events WHERE who = 1234")).toBeLessThanOrEqual(3);
  expect(counts?.filesOpenedAfter).toBe(3);

  await lake.admin.arrangements.deleteClustering(named("events"));
  const found = () =>
    rows("SELECT who, count(*) FROM s.events WHERE who IN (1, 2, 3, 4, 5, 6, 7, 8) GROUP BY 1 ORDER BY 1");
  const counted = await found();
  await lake.admin.arrangements.partitionTable({
    ...named("events"),
    keys: [{ column: "who", transform: "bucket(4)" }],
  });
  const { files, columns, advice } = await arrangement("events");
  expect([files, advice, columns[1]?.filesOpened, await opened("s.events WHERE who = 1234")]).toEqual([4, [], 1, 1]);
  expect(await found()).toEqual(counted);
  // A decimal has another hash, so its rows must move to other buckets.
  await run("ALTER TABLE s.events ALTER who TYPE DECIMAL(12, 2)");
  expect((await found()).map(([who, count]) => [Number(who), count])).toEqual(
    counted.map(([who, count]) => [Number(who), count]),
  );
  await run("ALTER TABLE s.events ALTER who TYPE INTEGER");
  await run("ALTER TABLE s.events SET PARTITIONED BY (bucket(7, who))");
  expect([counted.length, await found()]).toEqual([8, counted]);
  expect(await checksum("s.events")).toEqual(before);
});

test("a table that is kept clustered is clustered again when files were added, and never merged", async () => {
  await scatter("kept", 2, 3000);
  await cluster("kept", ["id"], { fileBytes: 20_000n, keep: true });
  await run("ALTER TABLE s.kept RENAME COLUMN id TO key", "ALTER TABLE s.kept RENAME TO renamed");
  const pass = () => finished(lake.admin.maintenance.maintain(named("renamed")).then(({ jobs: [job] }) => ({ job })));
  expect((await pass()).cluster).toEqual({});
  await run("INSERT INTO s.renamed VALUES (0, 0, ''), (5999, 0, '')");
  expect(await adviceFor("renamed")).toEqual([[AdviceKind.REWRITE, ""]]);

  await lake.admin.maintenance.maintain({ project });
  await expect.poll(() => opened("s.renamed WHERE key = 3000"), { timeout: 30_000 }).toBe(1);
  const steps = await pass();
  expect([steps.cluster, steps.merge]).toEqual([{}, undefined]);
});

test("a materialized view is rebuilt clustered, and clustering is no change to it", async () => {
  await scatter("input", 1, 6000);
  const view = { project, schema: "s", name: "copy" };
  const { materializedViews: views } = lake.admin;
  await finished(
    views.createMaterializedView({ ...view, sql: "SELECT id, sum(id) AS total, min(note) FROM input GROUP BY 1" }),
  );
  await cluster("copy", ["id"], { fileBytes: 20_000n });
  await cluster("input", ["note"]);
  await finished(views.refreshMaterializedView(view));
  expect((await views.getMaterializedView(view)).view?.outcome).toBe(RefreshOutcome.SKIPPED);

  await run("INSERT INTO s.input VALUES (-1, 0, '')");
  expect((await finished(views.refreshMaterializedView(view))).refresh).toEqual({ rows: 6001 });
  const { files, advice, rowCount } = await arrangement("copy");
  expect([files > 4, advice, rowCount, await opened("s.copy WHERE id = 3000")]).toEqual([true, [], 6001n, 1]);
});

test("raw and empty tables can be arranged, and small files get the advice to compact", async () => {
  for (const id of [3, 1, 4, 2, 5])
    await lake.admin.imports.importFile({ schema: "raw", table: "drops" }, Buffer.from(`id,kind\n${id},${id % 2}\n`));
  const drops = named("drops", "raw");
  const before = await checksum("raw.drops");
  expect((await lake.admin.arrangements.getArrangement(drops)).advice).toMatchObject([{ kind: AdviceKind.COMPACT }]);
  await lake.admin.arrangements.partitionTable({ ...drops, keys: [{ column: "kind" }] });
  expect((await cluster("drops", ["id"], { schema: "raw" })).cluster).toMatchObject({ filesBefore: 5, filesAfter: 2 });
  expect(await checksum("raw.drops")).toEqual(before);

  await run("CREATE TABLE s.empty (id INTEGER, day DATE, list INTEGER[])");
  expect((await cluster("empty", ["id"])).cluster).toMatchObject({ rows: 0, filesAfter: 0 });
  const { preview } = await lake.admin.arrangements.partitionTable(named("empty"));
  expect(preview?.partitions).toBe(0n);
});

test("bad keys and sizes are refused, and nothing is set", async () => {
  await run("CREATE TABLE s.bad (id INTEGER, day DATE, list INTEGER[], uuid UUID)");
  for (const [columns, fileBytes, message] of [
    [[], undefined, /from 1 to 8 columns/],
    [["nope"], undefined, /no column "nope"/],
    [["list"], undefined, /can't be clustered by/],
    [["id", "ID"], undefined, /repeated/],
    [["id"], 10n, /from 1 KiB/],
  ] as const)
    await expect(cluster("bad", [...columns], { fileBytes })).rejects.toThrow(message);
  for (const [keys, message] of [
    ["id, day, year(day), month(day), day(day)", /at most 4/],
    ["year(id)", /can't be partitioned by year/],
    ["list", /can't be partitioned by/],
    ["bucket(0, id)", /1 or more buckets/],
    ["bucket(4, uuid)", /can't bucket reliably/],
    ["id, id", /repeated/],
  ] as const)
    await expect(run(`ALTER TABLE s.bad SET PARTITIONED BY (${keys})`)).rejects.toThrow(message);
  const keys = [{ column: "id", transform: "(SELECT 1)" }];
  await expect(lake.admin.arrangements.partitionTable({ ...named("bad"), keys })).rejects.toThrow(/partition key is/);
  expect(await arrangement("bad")).toMatchObject({ partitioning: [], clustering: { columns: [] } });
});

test("only those who read a table whole learn of its files, and only its writers arrange it", async () => {
  await run("CREATE TABLE s.private AS SELECT 1 AS id");
  const { client } = await lake.user("ana@example.com");
  const table = named("private");
  const keys = [{ column: "id" }];
  const outcomes = () =>
    Promise.all(
      [
        client.arrangements.getArrangement(table),
        client.arrangements.partitionTable({ ...table, keys, dryRun: true }),
        client.arrangements.clusterTable({ ...table, columns: ["id"] }),
        client.arrangements.rewriteTable(table),
        client.arrangements.deleteClustering(table),
        client.arrangements.partitionTable({ ...table, keys }),
      ].map((call) => call.then(() => "ok").catch(({ reason }) => reason)),
    );
  const grant = (privilege: Privilege) =>
    lake.admin.projects.createGrant({ ...table, privilege, grantee: "ana@example.com" });
  const denied = "PERMISSION_DENIED";
  expect(await outcomes()).toEqual(Array(6).fill("TABLE_NOT_FOUND"));
  await grant(Privilege.READ);
  expect(await outcomes()).toEqual(["ok", "ok", denied, denied, denied, denied]);
  await grant(Privilege.WRITE);
  expect(await outcomes()).toEqual(["ok", "ok", "ok", "ok", "ok", denied]);
  await lake.admin.policies.setPolicy({ ...table, filter: "id > 1" });
  expect(await outcomes()).toEqual(Array(6).fill(denied));
});
