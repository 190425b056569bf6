/** Layouts and their rules, checks on tables, and the commands `apply`, `lint` and `names`. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copy } from "./harness/copy.ts";
import { type Lake, startLake } from "./harness/lake.ts";
import { connectPostgres, loginOf } from "./harness/pgwire.ts";

let lake: Lake;
beforeAll(async () => {
  lake = await startLake();
  for (const schema of ["raw", "curated", "outside"]) await lake.admin.query(`CREATE SCHEMA ${schema}`);
  await importInto("raw.events", "id,_dlt_id\n1,a\n2,b\n");
});
afterAll(() => lake.stop());

const run = (sql: string, project = "lake") => lake.admin.query(sql, { project });

function importInto(name: string, content: string, header = {}) {
  const [schema, table] = name.split(".");
  return lake.admin.imports.importFile({ schema, table, ...header }, Buffer.from(content));
}

async function cliRows(...args: string[]): Promise<string[]> {
  const { stdout, stderr, code } = await lake.cli([...args, "--format", "csv"]);
  expect(code, stderr).toBe(0);
  return stdout.trim().split(/\r?\n/).slice(1);
}

async function apply(project: string, yaml: string, ...flags: string[]): Promise<string[]> {
  await writeFile(join(lake.folder, "lake.yaml"), yaml);
  return cliRows("apply", "lake.yaml", "--project", project, ...flags);
}

const appendOnly = { reason: "PERMISSION_DENIED", message: expect.stringContaining("append-only") };

test.each([
  "INSERT INTO raw.events (id) VALUES (3)",
  "UPDATE raw.events SET id = 0",
  "DELETE FROM raw.events",
  "TRUNCATE raw.events",
  "MERGE INTO raw.events USING (SELECT 1 AS id) USING (id) WHEN MATCHED THEN DELETE",
  "CREATE TABLE raw.made (n INTEGER)",
  "CREATE OR REPLACE TABLE raw.events AS SELECT 1 AS id",
  "CREATE VIEW raw.seen AS SELECT 1 AS id",
  "ALTER TABLE raw.events DROP COLUMN _load_id",
  "ALTER TABLE raw.events RENAME TO other",
  "ALTER SCHEMA raw RENAME TO cooked",
  "RESTORE TABLE raw.events TO VERSION 4",
  "UNDROP TABLE raw.gone",
])("raw refuses its owner: %s", (sql) => expect(run(sql)).rejects.toMatchObject(appendOnly));

test("raw takes no other mode and no forged load id, but takes comments, and its owner can drop a table", async () => {
  for (const header of [{ mode: WriteMode.REPLACE }, { mode: WriteMode.MERGE, keys: ["id"] }])
    await expect(importInto("raw.events", "id\n1\n", header)).rejects.toMatchObject(appendOnly);
  await expect(importInto("raw.events", "id,_load_id\n1,x\n")).rejects.toMatchObject({ reason: "FILE_REFUSED" });
  await importInto("raw.mistake", "n\n1\n");
  await run("COMMENT ON TABLE raw.mistake IS 'wrong'");
  await run("DROP TABLE raw.mistake");
  expect((await run("SELECT table_name FROM information_schema.tables WHERE table_schema = 'raw'")).rows).toEqual([
    ["events"],
  ]);
});

test("COPY can't write to the raw layer either", async () => {
  await using client = await connectPostgres(loginOf(lake, "admin@localhost", lake.adminToken));
  const { message } = await lake.admin.query("INSERT INTO raw.events (id) VALUES (3)").catch((error) => error);
  expect(await copy(client, "COPY raw.events (id) FROM STDIN", "3\n")).toMatchObject({
    message: message ?? "a refusal",
  });
});

test("a table's blocking checks gate every way of filling it, and `check` reports the warnings", async () => {
  const checks = [
    { kind: "unique", columns: ["id"] },
    { kind: "predicate", predicate: "id > 0" },
    { kind: "row_count", min: "100", warn: true },
  ];
  await lake.admin.layouts.setChecks({ project: "lake", schema: "curated", table: "gated", checks });
  await expect(run("CREATE TABLE curated.gated AS SELECT 1 AS id FROM raw.events")).rejects.toThrow(
    '"curated.gated" would fail its check that id is unique, in 2 rows. Nothing was applied.',
  );
  await run("CREATE TABLE curated.draft AS SELECT -id AS id FROM raw.events");
  await expect(run("ALTER TABLE curated.draft RENAME TO gated")).rejects.toThrow("id > 0");
  await run("UPDATE curated.draft SET id = -id");
  await run("ALTER TABLE curated.draft RENAME TO gated");
  await expect(run("UPDATE curated.gated SET id = 0 WHERE id = 1")).rejects.toThrow("id > 0");
  await expect(importInto("curated.gated", "id\n2\n")).rejects.toThrow("id is unique");
  await Promise.allSettled([3, 3, 3, 3, 3, 3].map((id) => run(`INSERT INTO curated.gated VALUES (${id})`)));
  expect((await run("SELECT id::INT FROM curated.gated ORDER BY 1")).rows).toEqual([[1], [2], [3]]);
  expect(await cliRows("check", "curated.gated")).toEqual([
    "id is unique,passed,0",
    "id > 0,passed,0",
    "there are at least 100 rows,warning,1",
  ]);
});

test("lint reports broken conventions, and tables that raw could not rebuild", async () => {
  await run("CREATE TABLE outside.step AS SELECT id, _dlt_id FROM raw.events");
  await run("CREATE VIEW curated.viewed AS FROM outside.step");
  await run("CREATE TABLE curated.derived AS SELECT id FROM curated.viewed");
  await run(`CREATE TABLE curated.typed ("userId" INT, "order" INT, born DATE, made_at TIMESTAMPTZ, seen_ts TIMESTAMP,
    active BOOLEAN, is_fine BOOLEAN, due_date DATE)`);
  const remarks = (await cliRows("lint")).map((row) => row.split(",").slice(0, 3).join(" ").replace(/ +/g, " "));
  expect(remarks.sort()).toEqual([
    "curated.typed active flag_prefix",
    "curated.typed born date_suffix",
    "curated.typed made_at ts_suffix",
    "curated.typed not_from_raw",
    "curated.typed order reserved_word",
    "curated.typed seen_ts ts_utc",
    "curated.typed userId id_suffix",
    "curated.typed userId snake_case",
    "curated.viewed _dlt_id dlt_column",
  ]);
});

test("the dbt preset holds names to their layer's pattern, with room for scratch names", async () => {
  await lake.admin.projects.createProject({ name: "models" });
  expect(await apply("models", "layout: {preset: dbt, environment: prod}")).toHaveLength(5);
  const create = (name: string) => run(`CREATE TABLE ${name} (n INTEGER)`, "models");
  await expect(create("staging.shop_orders")).rejects.toMatchObject({ hint: 'Try "stg_shop__orders".' });
  await expect(importInto("raw.orders", "n\n1\n", { project: "models" })).rejects.toMatchObject({
    hint: 'Try "source__orders".',
  });
  await expect(create(`marts.${"a".repeat(53)}`)).rejects.toThrow("room for 52");
  for (const name of [`marts.${"a".repeat(52)}__dbt_backup`, "staging.stg_shop__orders__dbt_tmp", "main.anything"])
    await create(name);
  await run("ALTER TABLE staging.stg_shop__orders__dbt_tmp RENAME TO stg_shop__orders", "models");
  await expect(create("marts.stg_shop__orders")).rejects.toThrow("another layer");

  const names = await cliRows("names", "staging.stg_shop__orders", "--project", "models");
  expect(names).toContain("glue,prod_staging.stg_shop__orders");
  expect(names).toContain("asset_key,staging/stg_shop__orders");
  expect(names).toContain("storage,_tables/staging/stg_shop__orders/");
});

test("apply makes what its file says, once, and removes nothing without --prune", async () => {
  const project = "applied";
  await lake.admin.projects.createProject({ name: project });
  const { client: ann } = await lake.user("ann@example.com");
  await run("CREATE TABLE main.people AS SELECT 'NO' AS country, 'x' AS email UNION SELECT 'SE', 'y'", project);
  const full = `
    layout: {preset: medallion}
    schemas: {scratch: {owner: ann@example.com}}
    grants:
      - {privilege: create-schema, to: admin@localhost}
      - {privilege: share, to: admin@localhost}
      - {privilege: read, on: main.people, to: ann@example.com}
    policies: {main.people: {filter: "country = 'NO'", masks: {email: blank}}}
    checks: {curated.orders: [{kind: accepted_values, columns: [zip], values: [00501, NO]}]}
    sources:
      shop:
        table: raw.orders
        patterns: ["*.csv"]
        read: {dateFormat: dmy, skipRows: 0}
        columns: {zip: VARCHAR}
        checks: [{kind: range, columns: [n], min: 0}]
        expectEvery: 1d`;
  const changes = await apply(project, full, "--dry-run");
  expect(changes.map((row) => row.split(",")[1])).toEqual(
    "schema schema schema policy grant source checks owner".split(" "),
  );
  expect((await lake.admin.projects.listSchemas({ project })).schemas).toHaveLength(1);
  expect(await apply(project, full)).toEqual(changes);
  expect(await apply(project, full, "--prune")).toEqual([]);
  expect((await ann.query("FROM main.people", { project })).rows).toEqual([["NO", null]]);
  expect((await lake.admin.layouts.listChecks({ project })).tables[0]?.checks[0]?.values).toEqual(["00501", "NO"]);

  const bare = `
    layout: {layers: [{name: bronze, renamedFrom: raw}, {name: gold}]}
    grants: [{privilege: create-schema, to: admin@localhost}, {privilege: share, to: admin@localhost}]
    policies: {}
    checks: {}`;
  expect(await apply(project, bare)).toEqual(["rename,layer,raw to bronze", "create,schema,gold"]);
  await expect(run("CREATE TABLE bronze.t (n INTEGER)", project)).rejects.toMatchObject(appendOnly);
  expect(await apply(project, bare, "--prune")).toEqual([
    "remove,layer,curated",
    "remove,grant,read on main.people to ann@example.com",
    "remove,policy,main.people",
    "remove,checks,curated.orders",
  ]);
  expect((await lake.admin.sources.listSources({ project })).sources).toMatchObject([
    { name: "shop", schema: "bronze" },
  ]);

  await expect(ann.layouts.setLayout({ project: "lake", layout: {} })).rejects.toMatchObject({
    reason: "PERMISSION_DENIED",
  });
  await expect(apply(project, "sources: {shop: {tabel: raw.x}}")).rejects.toThrow("tabel");
});
