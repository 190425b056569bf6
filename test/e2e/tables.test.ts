/** Tables on both kinds of storage: where their files go, and what brings rows in and back. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { createBucket } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type DevLake, startLake, storageKinds } from "./harness/lake.ts";
import { objectsOf } from "./harness/objects.ts";
import { type Oracle, openOracle } from "./harness/oracle.ts";

let oracle: Oracle;
beforeAll(async () => {
  oracle = await openOracle();
});
afterAll(() => oracle.close());

describe.each(storageKinds)("on %s storage", (storage) => {
  let lake: DevLake;
  const objects = () => objectsOf(lake.storage);
  beforeAll(async () => {
    lake = await startLake({ storage });
    await lake.admin.query("CREATE SCHEMA shop");
  });
  afterAll(() => lake.stop());

  const rows = async (sql: string, project?: string) => (await lake.admin.query(sql, { project })).rows;

  /** Answers as the last one does. */
  async function run(first: string, ...rest: string[]) {
    let answer = await lake.admin.query(first);
    for (const sql of rest) answer = await lake.admin.query(sql);
    return answer;
  }

  const columnsOf = (table: string) =>
    rows(`SELECT column_name, data_type, is_nullable, column_comment FROM information_schema.columns
      WHERE table_name = '${table}' ORDER BY ordinal_position`);

  describe("files", () => {
    test("are zstd Parquet in the table's folder, even for one row, and no key holds a value", async () => {
      await run(
        "CREATE TABLE shop.laid_out (id INTEGER, region VARCHAR)",
        "ALTER TABLE shop.laid_out SET PARTITIONED BY (region)",
        "INSERT INTO shop.laid_out VALUES (1, 'north'), (2, 'north'), (3, 'south')",
        "DELETE FROM shop.laid_out WHERE id = 1",
      );
      const keys = await objects().list();
      expect(keys).toEqual(Array(3).fill(expect.stringMatching(/^_tables\/shop\/laid_out\/ducklake-[\w-]+\.parquet$/)));
      for (const key of keys.filter((key) => !key.endsWith("-delete.parquet"))) {
        const copy = join(lake.folder, "copy.parquet");
        await writeFile(copy, await objects().get(key));
        expect((await oracle.query(`SELECT DISTINCT compression FROM parquet_metadata('${copy}')`)).rows).toEqual([
          ["ZSTD"],
        ]);
      }
    });

    test("of a renamed table and of a new one with its old name stay apart", async () => {
      await run(
        "CREATE TABLE shop.first AS SELECT 'old' AS v",
        "ALTER TABLE shop.first RENAME TO second",
        "CREATE TABLE shop.first AS SELECT 'new' AS v",
        "INSERT INTO shop.second VALUES ('old again')",
      );
      expect(await objects().list("_tables/shop/first/")).toHaveLength(3);
      expect(await rows("FROM shop.first")).toEqual([["new"]]);
      await run("DROP TABLE shop.first");
      expect(await rows("FROM shop.second ORDER BY v")).toEqual([["old"], ["old again"]]);
    });

    test("that are missing fail the statement clearly, with no path", async () => {
      await run("CREATE TABLE shop.damaged (n INTEGER)", "INSERT INTO shop.damaged VALUES (1), (2)");
      const [key = ""] = await objects().list("_tables/shop/damaged/");
      await objects().delete(key);
      for (const sql of ["FROM shop.damaged", "UPDATE shop.damaged SET n = n + 1"]) {
        const error = await rows(sql).catch((thrown) => thrown);
        expect(error).toMatchObject({ reason: "MISSING_DATA_FILES" });
        expect(`${error.message} ${error.hint}`).not.toMatch(/_tables|\.parquet|127\.0\.0\.1/);
      }
    });
  });

  describe("projects", () => {
    test("each has its own root, and sees only itself", async () => {
      const bucket = lake.storage.LAKE_BUCKET ? await createBucket() : undefined;
      await lake.admin.projects.createProject({ name: "near" });
      await lake.admin.projects.createProject({ name: "far", bucket: bucket?.LAKE_BUCKET });
      const names = ["lake", "near", "far"];
      for (const name of names) await rows(`CREATE TABLE main.whose AS SELECT '${name}' AS name`, name);

      for (const name of names) expect(await rows("FROM main.whose", name)).toEqual([[name]]);
      expect(
        await rows(
          "SELECT table_catalog, table_name FROM information_schema.tables WHERE table_schema IN ('main', 'shop')",
          "far",
        ),
      ).toEqual([["far", "whose"]]);
      await expect(rows("FROM lake.main.whose", "near")).rejects.toMatchObject({
        httpStatus: expect.toBeOneOf([400, 404]),
      });
      expect(await objects().list("_projects/near/_tables/main/whose/")).toHaveLength(1);
      const far = bucket
        ? objectsOf(bucket).list("_tables/main/whose/")
        : objects().list("_projects/far/_tables/main/whose/");
      expect(await far).toHaveLength(1);
    });

    test("a bucket that can't be used is refused, and the name stays free", async () => {
      const problems =
        storage === "s3"
          ? { absent: "does not exist", [String(lake.storage.LAKE_BUCKET)]: "default project's" }
          : { absent: "isn't on S3" };
      for (const [bucket, problem] of Object.entries(problems)) {
        await expect(lake.admin.projects.createProject({ name: "homeless", bucket })).rejects.toMatchObject({
          reason: "FAILED_PRECONDITION",
          message: expect.stringContaining(problem),
        });
      }
      const { client } = await lake.user("prober@example.com");
      await expect(client.projects.createProject({ name: "homeless", bucket: "absent" })).rejects.toMatchObject({
        reason: "PERMISSION_DENIED",
      });
      await lake.admin.projects.createProject({ name: "homeless" });
    });
  });

  describe("writes", () => {
    test("many source rows for one target row don't duplicate it, and fail a MERGE", async () => {
      const { rowsAffected } = await run(
        "CREATE OR REPLACE TABLE shop.target AS SELECT range AS id, -1 AS v FROM range(4)",
        "CREATE OR REPLACE TABLE shop.source AS SELECT range % 3 AS id, range::INTEGER AS v FROM range(300000)",
        "UPDATE shop.target SET v = s.v FROM shop.source s WHERE s.id = target.id",
      );
      await expect(
        run("MERGE INTO shop.target USING shop.source s USING (id) WHEN MATCHED THEN UPDATE SET v = s.v + 1"),
      ).rejects.toMatchObject({ reason: "CARDINALITY_VIOLATED" });
      expect(await rows("SELECT id::INTEGER, v % 3 FROM shop.target ORDER BY id")).toEqual([
        [0, 0],
        [1, 1],
        [2, 2],
        [3, -1],
      ]);
      expect(rowsAffected).toBe(3);
    });

    test("a widened column can be filtered on at once, by engines that knew its earlier type", async () => {
      await run(
        "CREATE TABLE shop.widened AS SELECT range::INTEGER AS n FROM range(9)",
        "DELETE FROM shop.widened WHERE n = 0",
      );
      const lookUp = "FROM shop.widened WHERE n = 3";
      expect(await rows(lookUp)).toEqual([[3]]);
      await run("ALTER TABLE shop.widened ALTER n TYPE BIGINT");
      expect(await rows(lookUp)).toEqual([["3"]]);
    });

    test("one that fails part-way applies nothing", async () => {
      await run("CREATE TABLE shop.strict (n BIGINT NOT NULL)");
      const insert = "INSERT INTO shop.strict SELECT nullif(range, 299999) FROM range(300000)";
      await expect(rows(insert)).rejects.toMatchObject({ reason: "CONSTRAINT_VIOLATED" });
      expect(await rows("FROM shop.strict")).toEqual([]);
    });

    test("an idempotency key gives the first answer again, to its own caller and request only", async () => {
      const send = (sql: string, idempotencyKey: string, client = lake.admin) => client.query(sql, { idempotencyKey });
      for (const sql of [
        "CREATE TABLE shop.keyed (n INTEGER)",
        "DELETE FROM shop.keyed",
        "INSERT INTO shop.keyed VALUES (1), (2)",
      ]) {
        const { snapshotId, rowsAffected } = await send(sql, sql);
        expect(await send(sql, sql)).toMatchObject({ snapshotId, rowsAffected });
      }
      // It deleted nothing when it first ran, and so made no commit.
      expect(await send("DELETE FROM shop.keyed", "DELETE FROM shop.keyed")).toMatchObject({ rowsAffected: 0 });

      await expect(send("INSERT INTO shop.keyed VALUES ('x')", "k")).rejects.toMatchObject({ reason: "INVALID_VALUE" });
      await send("INSERT INTO shop.keyed VALUES (3)", "k");
      await expect(send("INSERT INTO shop.keyed VALUES (4)", "k")).rejects.toMatchObject({
        reason: "IDEMPOTENCY_KEY_REUSED",
      });
      const { client } = await lake.user("other@example.com");
      await lake.cli(["grant", "write", "shop.keyed", "other@example.com"]);
      await send("INSERT INTO shop.keyed VALUES (3)", "k", client);
      expect((await rows("FROM shop.keyed ORDER BY n")).flat()).toEqual([1, 2, 3, 3]);
    });
  });

  describe("going back", () => {
    const original = [
      [1, "north", 7],
      [2, "south", 7],
    ];

    const createRich = (name: string) =>
      run(
        `CREATE TABLE shop.${name} (id INTEGER NOT NULL, region VARCHAR, score INTEGER DEFAULT 7)`,
        `ALTER TABLE shop.${name} SET PARTITIONED BY (region)`,
        `COMMENT ON TABLE shop.${name} IS 'kept'`,
        `COMMENT ON COLUMN shop.${name}.region IS 'where'`,
        `INSERT INTO shop.${name} (id, region) VALUES (1, 'north'), (2, 'south')`,
      );

    async function expectRich(name: string): Promise<void> {
      expect(await rows(`FROM shop.${name} ORDER BY id`)).toEqual(original);
      expect(await columnsOf(name)).toEqual([
        ["id", "INTEGER", "NO", null],
        ["region", "VARCHAR", "YES", "where"],
        ["score", "INTEGER", "YES", null],
      ]);
      expect(await rows(`SELECT table_comment FROM information_schema.tables WHERE table_name = '${name}'`)).toEqual([
        ["kept"],
      ]);
      await expect(rows(`INSERT INTO shop.${name} (id) VALUES (NULL)`)).rejects.toMatchObject({
        reason: "CONSTRAINT_VIOLATED",
      });
      const before = await objects().list(`_tables/shop/${name}/`);
      await run(`INSERT INTO shop.${name} (id, region) VALUES (3, 'east'), (4, 'west')`);
      expect(await objects().list(`_tables/shop/${name}/`), "a file for each partition").toHaveLength(
        before.length + 2,
      );
      expect(await rows(`SELECT DISTINCT score FROM shop.${name}`)).toEqual([[7]]);
    }

    test.each([
      ["rows", ["UPDATE $ SET score = 0", "DELETE FROM $ WHERE id = 1", "INSERT INTO $ VALUES (9, 'x', 9)"]],
      ["columns", ["ALTER TABLE $ DROP COLUMN score", "ALTER TABLE $ ALTER id DROP NOT NULL"]],
      ["layout", ["ALTER TABLE $ RESET PARTITIONED BY", "COMMENT ON TABLE $ IS NULL"]],
      ["everything", ["CREATE OR REPLACE TABLE $ AS SELECT 'other' AS thing"]],
    ])("RESTORE undoes a change of %s, and keeps it in the history", async (name, changes) => {
      const { snapshotId } = await createRich(name);
      const changed = await run("SELECT 1", ...changes.map((sql) => sql.replace("$", `shop.${name}`)));
      const between = await rows(`FROM shop.${name} ORDER BY ALL`);
      expect(await run(`RESTORE TABLE shop.${name} TO VERSION ${snapshotId}`)).toMatchObject({ rowsAffected: 2 });
      await expectRich(name);
      expect(await rows(`FROM shop.${name} AT (VERSION => ${changed.snapshotId}) ORDER BY ALL`)).toEqual(between);
    });

    test("UNDROP brings a table back whole", async () => {
      await createRich("dropped");
      expect(await run("DROP TABLE shop.dropped", "UNDROP TABLE shop.dropped")).toMatchObject({ rowsAffected: 2 });
      await expectRich("dropped");
    });

    test("an old version is read by its own statistics, not today's", async () => {
      const { snapshotId } = await run("CREATE TABLE shop.gaps AS FROM (VALUES (1), (NULL)) t(n)");
      await run(
        "DELETE FROM shop.gaps",
        "INSERT INTO shop.gaps VALUES (5)",
        "ALTER TABLE shop.gaps ADD COLUMN m INTEGER",
      );
      expect(await rows(`FROM shop.gaps AT (VERSION => ${snapshotId}) WHERE n IS NULL OR n < 2 ORDER BY n`)).toEqual([
        [1],
        [null],
      ]);
    });
  });

  describe("imports", () => {
    async function load(table: string, query: string, mode: WriteMode, keys: string[] = []) {
      const path = join(lake.folder, "load.parquet");
      await oracle.run(`COPY (${query}) TO '${path}'`);
      return lake.admin.imports.importFile(
        { schema: "shop", table, fileName: "load.parquet", mode, keys },
        await readFile(path),
      );
    }

    test("append, merge and replace add and widen columns, each in one commit that a new engine can read", async () => {
      const snapshots = [
        await load("loaded", `SELECT 1::SMALLINT AS id, 1.5 AS "Unit Price"`, WriteMode.APPEND),
        await load(
          "loaded",
          `SELECT 100000 AS id, 100.25 AS "Unit Price", 'b' AS "Full Name", true AS "Is New"`,
          WriteMode.APPEND,
        ),
        await load(
          "loaded",
          `FROM (VALUES (1, 'a', 7), (5000000000, 'c', 8)) t(id, "Full Name", "Shelf No")`,
          WriteMode.MERGE,
          ["id"],
        ),
      ].map(({ snapshotId }) => Number(snapshotId));
      expect(snapshots.map((id) => id - (snapshots[0] ?? 0))).toEqual([0, 1, 2]);

      await lake.process.restart();
      expect(await columnsOf("loaded")).toEqual([
        ["id", "BIGINT", "YES", null],
        ["unit_price", "DECIMAL(5,2)", "YES", "Unit Price"],
        ["full_name", "VARCHAR", "YES", "Full Name"],
        ["is_new", "BOOLEAN", "YES", "Is New"],
        ["shelf_no", "INTEGER", "YES", "Shelf No"],
      ]);
      expect(await rows("FROM shop.loaded ORDER BY id")).toEqual([
        ["1", "1.50", "a", null, 7],
        ["100000", "100.25", "b", true, null],
        ["5000000000", null, "c", null, 8],
      ]);
      expect(await rows("SELECT id FROM shop.loaded WHERE unit_price > 100 AND is_new")).toEqual([["100000"]]);

      await load("loaded", `SELECT 'x' AS "Only One"`, WriteMode.REPLACE);
      expect(await columnsOf("loaded")).toEqual([["only_one", "VARCHAR", "YES", "Only One"]]);
      expect(await rows("FROM shop.loaded")).toEqual([["x"]]);
      expect(await rows(`FROM shop.loaded AT (VERSION => ${snapshots[0]})`)).toEqual([[1, "1.5"]]);
      expect(await objects().list("_system/")).toEqual([]);
    });

    test("a merge whose file repeats a key changes nothing, not even the columns", async () => {
      await load("merged", "SELECT 1 AS id", WriteMode.MERGE, ["id"]);
      await expect(
        load("merged", "SELECT 2 AS id, range AS extra FROM range(2)", WriteMode.MERGE, ["id"]),
      ).rejects.toThrow("2 rows with the key 2");
      expect(await rows("FROM shop.merged")).toEqual([[1]]);
    });
  });
});
