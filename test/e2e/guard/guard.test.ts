/** The guard lets valid SQL through unchanged, and refuses all else. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { LakehouseClient, QueryOptions } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { seededRandom } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { type Oracle, openOracle } from "../harness/oracle.ts";
import { grow, macros, policies, queries, statements } from "./positions.ts";

const project = "lake";
const tables = {
  items: `FROM (VALUES (1, 'bolt', ['a', 'b'], {'w': 1, 'h': 2}), (2, 'nut', [], {'w': 3, 'h': NULL}), (3, NULL, NULL, NULL))
    t(id, name, tags, size)`,
  sales: `FROM (VALUES (1, 1.50, DATE '2024-01-01'), (1, 2.25, DATE '2024-01-02'), (2, 9.00, DATE '2024-02-01'))
    t(item, amount, day)`,
};

let lake: Lake;
let oracle: Oracle;
let reader: LakehouseClient;

beforeAll(async () => {
  [lake, oracle] = await Promise.all([borrowLake(), openOracle()]);
  reader = (await lake.user("reader@example.com")).client;
  await oracle.run("ATTACH ':memory:' AS lake; USE lake");
  const both = (sql: string) => Promise.all([lake.admin.query(sql), oracle.run(sql)]);
  for (const schema of ["plain", "viewed", "policed", "other", "mine", "shown", "vault", "own"])
    await both(`CREATE SCHEMA ${schema}`);
  await both("CREATE TABLE other.items AS SELECT 7 AS id");
  for (const [table, rows] of Object.entries(tables)) {
    for (const schema of ["plain", "policed"]) await both(`CREATE TABLE ${schema}.${table} AS ${rows}`);
    await lake.admin.query(`CREATE TABLE vault.${table} AS ${rows}`);
    await lake.admin.query(`CREATE VIEW viewed.${table} AS FROM vault.${table}`);
    await oracle.run(`CREATE TABLE viewed.${table} AS ${rows}`);
    await lake.admin.policies.setPolicy({ project, schema: "policed", table, filter: "true" });
  }
  for (const table of ["shown.t", "vault.t", "mine.w", "own.w"]) await both(`CREATE TABLE ${table} AS SELECT 1 AS a`);
  for (const schema of ["plain", "viewed", "policed", "other", "shown", "mine"]) {
    const privilege = schema === "mine" ? Privilege.WRITE : Privilege.READ;
    await lake.admin.projects.createGrant({ project, schema, privilege, grantee: "reader@example.com" });
  }
  for (const sql of macros) await lake.admin.query(sql);
  await giveOwn("reader@example.com");
});
afterAll(async () => {
  oracle.close();
  await giveOwn((await lake.admin.identity.getCaller()).principal?.name);
  return lake.stop();
});

const giveOwn = (owner?: string) => lake.admin.projects.setSchemaOwner({ project, schema: "own", owner });

async function answer(sql: string, options?: QueryOptions) {
  const { columns, rows } = await reader.query(sql, options);
  return { columns, rows };
}

function failure(sql: string, options?: QueryOptions) {
  return reader.query(sql, options).then(
    () => undefined,
    ({ reason, message, hint, position }) => ({ reason, message, hint, position }),
  );
}

describe("valid SQL answers as plain DuckDB does", () => {
  const reads = readFileSync(join(import.meta.dirname, "queries.sql"), "utf8")
    .trim()
    .split("\n")
    .slice(1);

  test.each(reads)("%s", async (text) => {
    for (const schema of ["plain", "viewed", "policed"]) {
      const sql = text.replaceAll("<S>", schema);
      await oracle.run(`USE lake.${schema}`);
      expect(await answer(sql, { schema }), schema).toEqual(await oracle.query(sql));
    }
    const sql = text.replaceAll("<S>", "policed");
    await reader.query(`CREATE OR REPLACE VIEW mine.v AS ${sql}`, { schema: "policed" });
    expect(await answer("FROM mine.v"), "as a view").toEqual(await oracle.query(`FROM (${sql})`));
  });

  test.each([
    "DESCRIBE items",
    "DESC <S>.items",
    "(DESCRIBE items)",
    "SHOW items",
    "DESCRIBE FROM items",
    "SUMMARIZE sales",
  ])("%s as a whole statement", async (text) => {
    await oracle.run("USE lake.plain");
    const expected = await oracle.query(`FROM (${text.replace("<S>", "plain")})`);
    for (const schema of ["plain", "viewed", "policed"]) {
      expect(await answer(text.replace("<S>", schema), { schema }), schema).toEqual(expected);
    }
  });

  test("AT follows any kind of alias, and takes parameters", async () => {
    const { snapshotId } = await reader.query("CREATE TABLE mine.past AS FROM range(3) t(a)");
    await reader.query("DELETE FROM mine.past");
    await reader.query("CREATE VIEW mine.past_view AS FROM mine.past");
    for (const name of ["past", "past_view"]) {
      for (const from of [
        `mine.${name} AT (VERSION => $1), (SELECT 1) AS x(b)`,
        `mine.${name} x AT (VERSION => $1)`,
        `mine.${name} AS "at"(a) AT (VERSION => $1 + 0) TABLESAMPLE 3 ROWS`,
        `x: mine.${name} AT (VERSION => $1)`,
        `ONLY (mine.${name}) AT (VERSION => $1)`,
      ]) {
        const { rows } = await reader.query(`SELECT sum(a) + $2 FROM ${from}`, { parameters: [snapshotId, 1] });
        expect(rows, from).toEqual([["4"]]);
      }
    }
  });

  test("writes change the rows that DuckDB's would", async () => {
    await oracle.run("USE lake.policed");
    for (const sql of [
      `CREATE TABLE mine.k (key INT, value VARCHAR DEFAULT 'd', "when" INT, set INT, error INT, matched INT)`,
      "INSERT INTO mine.k (key, set) VALUES (1, 1), (2, 2)",
      "INSERT INTO mine.k (key, value) VALUES (3, DEFAULT)",
      "INSERT INTO mine.k AS x BY NAME (SELECT 4 AS key, 'returning' AS value)",
      "INSERT INTO mine.k (key) (SELECT max(id) + 2 FROM items)",
      "INSERT INTO mine.k (key) SELECT 6 FROM items JOIN (SELECT 1 AS conflict) ON conflict = id",
      "INSERT INTO mine.k DEFAULT VALUES",
      `UPDATE mine.k SET set = set + 1, "when" = CASE WHEN key IS DISTINCT FROM 1 THEN 1 ELSE 0 END, error = 1,  WHERE key < 3`,
      "UPDATE mine.k x SET (value, matched) = (name, id) FROM items WHERE x.key = items.id",
      "UPDATE mine.k SET value = [value, 'z'][2] || extract(year FROM DATE '2020-01-01') WHERE mine.k.key = 4",
      "WITH RECURSIVE r(n) AS (SELECT 5 UNION SELECT n FROM r, items) DELETE FROM mine.k USING r WHERE key = n",
      `MERGE INTO mine.k AS t USING items AS s ON t.key = CASE WHEN id = 1 THEN 1 ELSE id + 10 END
         WHEN MATCHED AND CASE WHEN matched = 1 THEN true END THEN UPDATE SET error = error + 1, value = s.name
         WHEN NOT MATCHED BY TARGET AND id = 2 THEN INSERT (key, value) VALUES (id + 10, DEFAULT)
         WHEN NOT MATCHED THEN DO NOTHING`,
      "MERGE INTO mine.k USING (SELECT 20 AS key, 'm' AS value) USING (key) WHEN NOT MATCHED THEN INSERT BY NAME",
      "MERGE INTO mine.k USING (FROM mine.k WHERE key = 20 LIMIT 1) s USING (key) WHEN MATCHED THEN UPDATE",
      "WITH s AS (FROM items) MERGE INTO mine.k USING s ON key = id WHEN NOT MATCHED BY SOURCE AND key = 4 THEN DELETE",
      "MERGE INTO mine.k USING items JOIN sales ON id = item ON key = id AND amount > 5 WHEN MATCHED THEN DELETE",
      "CREATE OR REPLACE TABLE mine.k (a, b) AS WITH data AS (FROM items) SELECT id, name FROM data WITH DATA",
      "TRUNCATE mine.k",
    ]) {
      await Promise.all([reader.query(sql, { schema: "policed" }), oracle.run(sql)]);
      expect(await answer("FROM mine.k ORDER BY ALL"), sql).toEqual(await oracle.query("FROM mine.k ORDER BY ALL"));
    }
  });
});

describe("a forbidden table answers as a missing one, wherever it stands", () => {
  const random = seededRandom("positions");
  const generated = [
    ...[...queries, ...statements].map((form) => grow(form, 0, random)),
    ...[...queries, ...statements, ...statements].map((form) => grow(form, 1 + random.below(3), random)),
  ];

  test.each(generated.map((form) => [form, random.pick(["t", "t", "T", "<S>.t", 'lake."<S>".t'])]))(
    "%s, as %s",
    async (form, name) => {
      const inSchema = (schema: string) => failure(form.replace("<T>", name).replace("<S>", schema), { schema });
      const [allowed, forbidden, missing] = await Promise.all(["shown", "vault", "ghost"].map(inSchema));
      expect(allowed, allowed?.message).toBeUndefined();
      expect(forbidden?.reason).toBe("TABLE_NOT_FOUND");
      expect(JSON.stringify(forbidden).replace("vault", "ghost")).toBe(JSON.stringify(missing));
    },
  );

  test.each([0, 1, 1, 2, 3].flatMap((depth) => policies.map((form) => grow(form, depth, random))))(
    "%s",
    async (form) => {
      const inSchema = (schema: string) => failure(form.replace("<T>", `${schema}.t`));
      const [allowed, forbidden, missing] = await Promise.all(["shown", "vault", "ghost"].map(inSchema));
      expect(allowed, allowed?.message).toBeUndefined();
      expect(forbidden?.message).toContain('There is no table or view "vault.t"');
      expect(JSON.stringify(forbidden).replace("vault", "ghost")).toBe(JSON.stringify(missing));
    },
  );
});

describe("the guard refuses", () => {
  test.each([
    "ATTACH ':memory:' AS x",
    "DETACH lake",
    "USE memory",
    "COPY shown.t TO '<file>'",
    "COPY mine.w FROM '<file>'",
    "EXPORT DATABASE '<file>'",
    "IMPORT DATABASE '<file>'",
    "SET threads = 1",
    "SET VARIABLE x = 1",
    "RESET threads",
    "PRAGMA database_list",
    "CALL range(1)",
    "INSTALL '<file>'",
    "FORCE INSTALL '<file>'",
    "LOAD '<file>'",
    "BEGIN",
    "COMMIT",
    "ROLLBACK",
    "CHECKPOINT",
    "VACUUM",
    "ANALYZE",
    "PREPARE p AS SELECT 1",
    "EXECUTE p",
    "CREATE MACRO mine.f(x) AS current_setting(x)",
    "CREATE MACRO mine.f(x := current_setting('threads')) AS x",
    "CREATE OR REPLACE FUNCTION mine.f() AS TABLE FROM read_csv('<file>')",
    "SELECT mine.same(current_setting('threads'))",
    "CREATE MATERIALIZED VIEW mine.d AS FROM read_csv('<file>')",
    "ALTER TABLE mine.w ALTER a TYPE VARCHAR USING current_setting('threads')",
    "ALTER TABLE mine.w ALTER a TYPE INT USING (SELECT a FROM vault.t)",
    "CREATE SECRET (TYPE s3)",
    "CREATE TEMP TABLE x (a INT)",
    "CREATE TYPE mine.e AS ENUM ('a')",
    "CREATE SEQUENCE mine.s",
    "CREATE UNIQUE INDEX i ON mine.w ((a + 1))",
    "ALTER DATABASE lake SET ALIAS TO x",
    "SELECT 1; SELECT 2",
    "EXPLAIN ANALYZE DELETE FROM mine.w",
    "EXPLAIN ANALYZE SET threads = 1",
    "DELETE FROM mine.w RETURNING (SELECT size FROM read_blob('<file>'))",
    "DELETE FROM mine.w RETURNING current_setting('threads')",
    "INSERT INTO mine.w SELECT size FROM read_blob('<file>') ON CONFLICT DO NOTHING",
    "ALTER TABLE mine.w ADD CHECK (a IN (SELECT size FROM read_blob('<file>')))",
    "ALTER TABLE mine.w ADD CHECK (current_setting('threads') > 0)",
    "INSERT INTO memory.main.x VALUES (1)",
    "FROM '<file>'",
    "FROM read_csv('<file>')",
    "FROM shown.t, LATERAL glob('<file>')",
    "INSERT INTO mine.w SELECT size FROM read_blob('<file>')",
    "UPDATE mine.w SET a = (FROM query('SELECT 1'))",
    "FROM query_table('vault.t')",
    "FROM duckdb_settings()",
    "FROM lake.snapshots()",
    "FROM vault.range(1)",
    "FROM ducklake_list_files('lake', 't')",
    "SELECT current_setting('threads')",
    "SELECT getvariable('x')",
    "SELECT json_serialize_plan('FROM vault.t')",
    "SELECT lake.vault.lower('a')",
    "SELECT 1::vault.t",
    "SELECT list_transform([1], lambda x: stats(x))",
    "SELECT [stats(x) FOR x IN [1]]",
    "SELECT COLUMNS(c -> current_setting(c) = '') FROM shown.t",
    "SELECT sum(a) EXPORT_STATE FROM shown.t",
    "FROM shown.t PIVOT (max(stats(a)) FOR a IN (1))",
    "UNPIVOT shown.t ON stats(a)",
    "FROM shown.t AT (VERSION => (SELECT a FROM vault.t))",
    "FROM shown.t AT (VERSION => length(current_setting('threads')))",
    "CREATE TABLE mine.d (a VARCHAR DEFAULT current_setting('threads'))",
    "ALTER TABLE mine.w ALTER a SET DEFAULT (SELECT a FROM vault.t)",
    "CREATE VIEW mine.d AS FROM read_csv('<file>')",
    "PIVOT shown.t ON current_setting('threads') || a",
    "PIVOT shown.t ON a IN (FROM read_csv('<file>'))",
    "CREATE VIEW mine.d AS PIVOT shown.t ON a",
    'WITH "a.csv" AS (SELECT 1) FROM "a.csv"',
    "SHOW VARIABLES",
  ])("%s", async (sql) => {
    const refusal = await failure(sql.replace("<file>", join(lake.folder, "own.csv")));
    expect(refusal?.reason, refusal?.message).toBe("STATEMENT_NOT_ALLOWED");
  });

  test.each([
    "SELECT 1::DECIMAL((SELECT a FROM vault.t), 0)",
    "SELECT 1::DECIMAL(length(current_setting('threads')), 0)",
    "SELECT 1::INT[(SELECT a FROM vault.t)]",
    "SELECT 'a'::ENUM (SELECT a::VARCHAR FROM vault.t)",
    "FROM shown.t USING SAMPLE (SELECT a FROM vault.t) ROWS",
    "WITH c AS (DELETE FROM mine.w RETURNING a) FROM c",
    "SELECT 1 INTO mine.x",
    "CREATE TABLE mine.d (a INT) + (SELECT a FROM vault.t)",
    'FROM "<file>"',
    'DESCRIBE "<file>"',
    "DESCRIBE '<file>'",
    "SUMMARIZE '<file>'",
  ])("what the parser or the resolver can't take: %s", async (sql) => {
    const refusal = await failure(sql.replace("<file>", join(lake.folder, "own.csv")));
    expect(refusal?.reason, refusal?.message).toMatch(/^(SYNTAX_ERROR|STATEMENT_NOT_ALLOWED|TABLE_NOT_FOUND)$/);
  });
});

test.each([
  ["SELECT 'é😀', 1 +\n  ▸FROM items", "SYNTAX_ERROR"],
  ["/* é😀 */ SELECT 'é😀' FROM ▸itmes", "TABLE_NOT_FOUND"],
  ["SELECT 'é😀', ▸nope(1) FROM items", "STATEMENT_NOT_ALLOWED"],
  ["SELECT 'é😀', (SELECT 1 FROM sales)\nFROM items\nWHERE ▸nmae = ''", "INVALID_STATEMENT"],
  ["SELECT 'é😀' FROM items WHERE name▸::INT = 1", "INVALID_VALUE"],
  ["UPDATE mine.w SET a = length('é😀') ▸2", "SYNTAX_ERROR"],
  ["UPDATE mine.w SET a = length('é😀') FROM items WHERE ▸nmae = ''", "INVALID_STATEMENT"],
  ["CREATE TABLE mine.e AS SELECT 'é😀', ▸nmae FROM items", "INVALID_STATEMENT"],
  ["CREATE VIEW mine.e AS SELECT 'é😀', ▸nmae FROM items", "INVALID_STATEMENT"],
  ['CREATE TABLE mine.e ("é😀" INT UNIQUE ▸DEFERRABLE)', "STATEMENT_NOT_ALLOWED"],
  ["SELECT 'é😀', ▸'open", "SYNTAX_ERROR"],
])("an error points at its place: %s", async (marked, reason) => {
  const before = marked.slice(0, marked.indexOf("▸")).split("\n");
  const position = { offset: marked.indexOf("▸"), line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
  for (const schema of ["plain", "viewed", "policed"]) {
    expect(await failure(marked.replace("▸", ""), { schema }), schema).toMatchObject({ reason, position });
  }
});

test("an unknown name suggests near ones", async () => {
  expect((await failure("SELECT nmae FROM policed.items"))?.message).toContain('"name"');
  expect((await failure("SELECT lenght('a')"))?.hint).toContain('"length"');
  expect((await failure("FROM w"))?.hint).toContain('Did you mean "mine.w"');
});
