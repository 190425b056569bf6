/** Erasure from tables with an unusual shape or past, in a project of its own. */
import { join } from "node:path";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { countsOf } from "../e2e/harness/erasure.ts";
import { type Lake, startLake } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { openOracle } from "../e2e/harness/oracle.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { repository } from "../e2e/harness/programs.ts";
import { placesOf } from "../e2e/harness/search.ts";

const project = "side";
let lake: Lake;

beforeAll(async () => {
  lake = await startLake({
    environment: { LAKEHOUSE_MEMORY_LIMIT: "250MB", LAKEHOUSE_TIDY_SECONDS: "1", LAKEHOUSE_AUDIT_EXPORT_SECONDS: "1" },
  });
  await lake.admin.projects.createProject({ name: project });
  await run("CREATE SCHEMA s", "CREATE SCHEMA raw");
});
afterAll(() => lake.stop());

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await lake.admin.query(sql, { project });
}
const rows = async (sql: string) => (await lake.admin.query(sql, { project })).rows;
const ended = ({ job }: { job?: { id: string } }) => lake.admin.waitForJob(job?.id ?? "", { project });

function start(
  conditions: Record<string, string>,
  options: { removeOriginals?: boolean; removeLiterals?: boolean } = {},
) {
  const tables = Object.entries(conditions).map(([name, where]) => {
    const [schema, table] = name.split(".");
    return { schema, table, where };
  });
  const kept = { keepDerived: true, keepOriginals: !options.removeOriginals, keepLiterals: !options.removeLiterals };
  return lake.admin.erasures.createErasure({ project, tables, ...kept, ...options });
}

async function erase(conditions: Record<string, string>, options = {}) {
  const job = await ended(await start(conditions, options));
  expect(job, JSON.stringify(job.error)).toMatchObject({ state: JobState.SUCCEEDED });
  return job;
}

async function asOutsider(sql: string): Promise<void> {
  const outsider = await openOracle();
  onTestFinished(outsider.close);
  const extensions = join(repository, ".tools/extensions");
  await outsider.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
    ATTACH 'ducklake:postgres:${lake.ducklakeUrl}' AS lake (METADATA_SCHEMA 'project_${project}'); ${sql}`);
}

test("the rows that stay keep every value, whatever their columns' types, names and pasts", async () => {
  const values = `{a: n, b: 'gone-' || n} AS nested, n::INTEGER AS n, 7 AS rowid, 'x' AS file_index, [n, NULL] AS list,
    MAP {'k': n} AS map, 'NaN'::DOUBLE AS nan, 9007199254740993.5::DECIMAL(38, 1) AS exact, chr(0) || '{SNAPSHOT_ID}' AS odd,
    TIMESTAMP_NS '2030-01-01 00:00:00.123456789' AS nanos, 18446744073709551615::UBIGINT AS big, uuid() AS id`;
  await run(
    `CREATE TABLE s.shapes AS SELECT ${values} FROM range(4) t(n)`,
    "ALTER TABLE s.shapes ALTER COLUMN n TYPE BIGINT",
    "ALTER TABLE s.shapes ADD COLUMN later VARCHAR DEFAULT 'then'",
    "ALTER TABLE s.shapes RENAME COLUMN list TO items",
    "ALTER TABLE s.shapes DROP COLUMN nested.b",
    "CREATE TABLE s.emptied AS SELECT 'gone-' || range AS name FROM range(3)",
    // DuckLake's own rewrite keeps the dropped column.
    "CREATE TABLE s.compacted AS SELECT range AS n, 'gone-' || range AS name FROM range(100)",
    "ALTER TABLE s.compacted DROP COLUMN name",
    "DELETE FROM s.compacted WHERE n > 0",
  );
  await ended({ job: (await lake.admin.maintenance.maintain({ project, schema: "s", table: "compacted" })).jobs[0] });
  const kept = await rows("FROM s.shapes WHERE n <> 0 ORDER BY n");
  await erase({ "s.shapes": "n = 0", "s.emptied": "true", "s.compacted": "false" }, { removeLiterals: true });
  expect(await placesOf(lake, "gone-")).toEqual([]);
  expect(await rows("FROM s.shapes ORDER BY n")).toEqual(kept);
  expect(await rows("FROM s.shapes WHERE odd = chr(0) || '{SNAPSHOT_ID}' ORDER BY n")).toEqual(kept);
  await run("INSERT INTO s.emptied VALUES ('m')", "INSERT INTO s.emptied VALUES ('z')");
  expect(await rows("SELECT name, n FROM s.emptied, s.compacted WHERE name = 'm'")).toEqual([["m", "0"]]);
});

test("a file with more rows than an UPDATE has memory for is rewritten, with a dropped column too", async () => {
  const large = "SELECT range AS n, if(range = 5, 'large-' || 'one', '') AS name FROM range(1200000)";
  await run(
    `CREATE TABLE s.holed AS ${large}`,
    `CREATE TABLE s.narrowed AS ${large}`,
    "ALTER TABLE s.narrowed DROP name",
  );
  await erase({ "s.holed": "n = 5", "s.narrowed": "n = 6" });
  expect(await placesOf(lake, "large-one")).toEqual([]);
  const sum = (1_200_000 * 1_199_999) / 2;
  expect(await rows("SELECT (SELECT sum(n) FROM s.holed), sum(n) FROM s.narrowed")).toEqual([
    [`${sum - 5}`, `${sum - 6}`],
  ]);
  await run("DROP TABLE s.holed", "DROP TABLE s.narrowed");
});

test("a clustered table stays clustered, and files with no match are left alone", async () => {
  await run("CREATE TABLE s.sorted AS SELECT hash(range) % 1000000 AS key, range AS n FROM range(60000)");
  const cluster = { project, schema: "s", table: "sorted", columns: ["key"], fileBytes: 40_000n };
  expect(await ended(await lake.admin.arrangements.clusterTable(cluster))).toMatchObject({ state: JobState.SUCCEEDED });
  const ranges = () =>
    askPostgres<{ low: number; high: number }>(
      lake.ducklakeUrl,
      `SELECT min_value::int AS low, max_value::int AS high FROM project_${project}.ducklake_file_column_stats
       JOIN project_${project}.ducklake_data_file f USING (table_id, data_file_id) JOIN project_${project}.ducklake_table USING (table_id)
       WHERE table_name = 'sorted' AND column_id = 1 AND f.end_snapshot IS NULL ORDER BY 1`,
    );
  const before = await ranges();
  expect(before.length).toBeGreaterThan(4);
  const job = await erase({ "s.sorted": `key IN (${before[0].low}, ${before[3].low})` });
  expect(countsOf(job)["cut the history of s.sorted"]).toMatchObject({ filesRewritten: 2 });
  expect((await ranges()).map(({ high }) => high)).toEqual(before.map(({ high }) => high));
});

test("it follows renamed and dropped schemas, and leaves the table that lives on in the same folder", async () => {
  await run(
    "CREATE SCHEMA final",
    "CREATE TABLE final.t AS SELECT 'past-1' AS name",
    "DROP SCHEMA final CASCADE",
    "CREATE SCHEMA draft",
    "CREATE TABLE draft.t AS SELECT 'sibling' AS name",
    "ALTER TABLE draft.t RENAME TO aside",
    "CREATE TABLE draft.t AS SELECT 'past-2' AS name",
    "CREATE OR REPLACE TABLE draft.t AS SELECT 'past-3' AS name",
    "ALTER SCHEMA draft RENAME TO final",
  );
  const { snapshotId } = await lake.admin.query("INSERT INTO final.aside VALUES ('more')", { project });
  await run("DELETE FROM final.aside");
  const job = await erase({ "final.t": "name = 'past-3'" }, { removeLiterals: true });
  expect(await placesOf(lake, "past-")).toEqual([]);
  expect(job.notes.join()).toContain("built from these: final.aside.");
  expect(await rows(`FROM final.aside AT (VERSION => ${snapshotId}) ORDER BY 1`)).toEqual([["more"], ["sibling"]]);
});

test("it reaches what another writer left inlined: in a dropped table, and as deletions of a file's rows", async () => {
  await run("CREATE TABLE s.inlined (name VARCHAR)");
  const inlining = (rows: number) => `CALL lake.set_option('data_inlining_row_limit', ${rows}, schema => 's');`;
  await asOutsider(`${inlining(10)} INSERT INTO lake.s.inlined VALUES ('inline-1');
    CREATE OR REPLACE TABLE lake.s.inlined AS SELECT if(range = 0, 'inline-2', 'other') AS name FROM range(20);
    INSERT INTO lake.s.inlined VALUES ('inline-3'); DELETE FROM lake.s.inlined WHERE name LIKE 'inline-%'; ${inlining(0)}`);
  await erase({ "s.inlined": "false" });
  expect(await placesOf(lake, "inline-")).toEqual([]);
  expect(await rows("SELECT count(*) FROM s.inlined")).toEqual([["19"]]);
});

test("originals stay unless asked for, and then go from the archive too, even if no table was ever made", async () => {
  const send = (source: string, content: string) =>
    lake.admin.loads.uploadDrop({ project, source, fileName: "a.csv" }, Buffer.from(content));
  for (const name of ["old", "never"]) {
    const source = { schema: "raw", table: name, columns: [{ name: "n", type: "INTEGER" }] };
    await lake.admin.sources.setSource({ project, name, source });
  }
  await send("old", "n,name\n1,drop-1\n");
  await expect(send("never", "n,name\ndrop-2,x\n")).rejects.toThrow("drop-2");
  await askPostgres(lake.controlUrl, "UPDATE ingest.loads SET landed_at = now() - interval '1 year'");
  const originals = async () => (await placesOf(lake, "drop-")).map((key) => key.split("/").slice(2, 4).join("/"));
  await expect.poll(() => objectsOf(lake.storage).list(`_projects/${project}/landing/old/`)).toEqual([]);

  const conditions = { "raw.old": "n = 1", "raw.never": "true" };
  expect((await erase(conditions)).notes.join()).toContain("Not reached: 2 originals");
  expect(await originals()).toEqual(["archive/landing", "landing/never"]);
  await erase(conditions, { removeOriginals: true });
  expect(await originals()).toEqual([]);
});

test("it waits for work that pins the history, and a hold that is made meanwhile fails it", async () => {
  await run("CREATE TABLE s.pinned AS SELECT 'held-' || range AS name FROM range(2)");
  const { snapshotId: version } = await lake.admin.query("FROM s.pinned", { project });
  const pins = (sql: string) => askPostgres(lake.ducklakeUrl, sql);
  await pins(`INSERT INTO ledger.pins (project, snapshot_id, kind, name, creator, expires_at)
    VALUES ('${project}', ${version}, 'backup', '', '', now() + interval '1 hour')`);
  const started = await start({ "s.pinned": "name LIKE '%0'" });
  await expect.poll(() => rows("FROM s.pinned")).toEqual([["held-1"]]);
  const hold = { project, schema: "s", table: "pinned", name: "late" };
  await lake.admin.holds.createHold({ ...hold, version: BigInt(version) });
  await pins("DELETE FROM ledger.pins WHERE kind = 'backup'");
  expect((await ended(started)).error?.message).toContain('"late" by admin@localhost, on s.pinned');
  expect(await rows(`SELECT count(*) FROM s.pinned AT (VERSION => ${version})`)).toEqual([["2"]]);

  await lake.admin.holds.releaseHold(hold);
  await erase({ "s.pinned": "name LIKE '%0'" });
  expect(await placesOf(lake, "held-0")).toEqual([]);
});
