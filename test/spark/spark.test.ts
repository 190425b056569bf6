/** `engine: "spark"` against a real Spark. One file, because a JVM is slow to start. */
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LakehouseClient } from "@lakehouse/client";
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createBucket, freePorts } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { connectGrpc } from "../e2e/harness/grpc.ts";
import { type Lake, startLake, type User } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { type Answer, type Oracle, openOracle } from "../e2e/harness/oracle.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { remoteStorage } from "../e2e/harness/remotes.ts";
import { generateTpch, importTpch } from "../e2e/harness/tpch.ts";
import { actionsOf } from "../e2e/scenarios/actions.ts";
import { type SparkServer, startSpark } from "./server.ts";

const engine = "spark";
let spark: SparkServer;
let oracle: Oracle;
let lake: Lake;
beforeAll(async () => {
  // Every bucket of the run has the same server and keys.
  spark = await startSpark(await createBucket());
  oracle = await openOracle();
});
afterAll(() => {
  oracle?.close();
  return spark?.stop();
});

async function onSpark(sql: string, client: Pick<LakehouseClient, "query"> = lake.admin): Promise<Answer> {
  const { columns, rows } = await client.query(sql, { engine, schema: "s" });
  return { columns, rows };
}

/** In the lake and in plain DuckDB. Gives the lake's last snapshot. */
async function inBoth(...statements: string[]): Promise<number> {
  let snapshotId = 0;
  for (const sql of statements) {
    await oracle.run(sql);
    ({ snapshotId } = await lake.admin.query(sql));
  }
  return snapshotId;
}

async function agrees(sql: string, reference = sql): Promise<void> {
  expect(await onSpark(sql)).toEqual(await oracle.query(reference));
}

describe("on S3", () => {
  let queries: string[];
  beforeAll(async () => {
    lake = await startLake({ storage: "s3", environment: spark.environment });
    queries = await generateTpch(oracle, 0.01);
    await importTpch(oracle, lake, "s");
  });
  afterAll(() => lake.stop());

  test.each(Array.from({ length: 22 }, (_, index) => index + 1))(
    "TPC-H query %i has DuckDB's answer",
    async (number) => {
      const sql = queries[number - 1] as string;
      const [expected, found] = [await oracle.query(sql), await onSpark(sql)];
      // A quotient of decimals is a DOUBLE in DuckDB, and in Spark a decimal, of six places or more.
      const isQuotient = (at: number) => expected.columns[at]?.type === "DOUBLE";
      expect(
        found.rows.map((row) => row.map((value, at) => (value && isQuotient(at) ? Number(value) : value))),
      ).toEqual(
        expected.rows.map((row) =>
          row.map((value, at) => {
            if (value && isQuotient(at)) return expect.closeTo(Number(value), 5);
            // A year is an INTEGER in Spark.
            return expected.columns[at]?.name.endsWith("_year") ? Number(value) : value;
          }),
        ),
      );
      expect(expected.rows).not.toEqual([]);
    },
  );

  test("a mounted dataset joins with a table", async () => {
    const [bucket, file] = [await createBucket(), join(lake.folder, "keys.parquet")];
    await oracle.run(`COPY (SELECT unnest([1, 2]) AS r_regionkey) TO '${file}'`);
    await objectsOf(bucket).put("data/keys/a.parquet", await readFile(file));
    const [project, storage] = ["lake", await remoteStorage(lake, bucket, "data")];
    await lake.admin.mounts.setRemote({ project, name: "theirs", storage });
    await lake.admin.mounts.createMount({ project, schema: "ext", remote: "theirs" });
    await agrees(
      "SELECT r_name FROM ext.keys JOIN region USING (r_regionkey) ORDER BY 1",
      "SELECT r_name FROM region WHERE r_regionkey IN (1, 2) ORDER BY 1",
    );
  });

  test("deletes and policies hold there too, and nothing is left behind", async () => {
    await lake.admin.query("DELETE FROM s.nation WHERE n_nationkey % 2 = 0");
    const { client } = await lake.user("ana@example.com");
    await actionsOf(lake.admin).grant(["read", "s", "ana"]);
    await actionsOf(lake.admin).policy({ on: "s.region", filter: "r_regionkey < 2" });
    const sql = "SELECT n_name, r_name FROM nation JOIN region ON n_regionkey = r_regionkey";
    expect(await onSpark(`${sql} ORDER BY 1`, client)).toEqual(
      await oracle.query(`${sql} WHERE n_nationkey % 2 = 1 AND r_regionkey < 2 ORDER BY 1`),
    );
    expect(await objectsOf(lake.storage).list("_system/spark/")).toEqual([]);
  });
});

describe("on local storage", () => {
  let exportsFolder: string;
  let ana: User;
  const catalog = (sql: string) => askPostgres(lake.ducklakeUrl, sql);
  const pins = () => catalog("SELECT name FROM ledger.pins WHERE kind = 'spark'");
  beforeAll(async () => {
    lake = await startLake({ environment: spark.environment });
    exportsFolder = join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), "_system/spark");
    ana = await lake.user("ana@example.com");
    await inBoth("CREATE SCHEMA s");
  });
  afterAll(() => lake.stop());

  /** Only an export makes the folder. */
  async function exports(read: () => Promise<void>): Promise<boolean> {
    await rm(exportsFolder, { recursive: true, force: true });
    await read();
    return existsSync(exportsFolder);
  }

  async function agreesFromOwnFiles(sql: string, reference = sql): Promise<void> {
    expect(await exports(() => agrees(sql, reference))).toBe(false);
  }

  describe("a table is read from its own files", () => {
    test("with deletes and updates, as it is and as it was", async () => {
      await inBoth("CREATE TABLE s.d AS SELECT range AS id, range::VARCHAR AS text FROM range(300000)");
      await inBoth("INSERT INTO s.d VALUES (-1, 'no number'), (-2, '2')");
      const first = await inBoth("DELETE FROM s.d WHERE id % 7 = 0 OR id = -1");
      await oracle.run("CREATE TABLE s.d_then AS FROM s.d");
      await inBoth("DELETE FROM s.d WHERE id % 11 = 0", "UPDATE s.d SET text = '0' WHERE id % 1000 = 1");
      const totals = "SELECT count(*) AS n, CAST(sum(id * length(text)) AS BIGINT) AS total FROM";
      await agreesFromOwnFiles(`${totals} s.d`);
      await agreesFromOwnFiles(`${totals} s.d VERSION AS OF ${first}`, `${totals} s.d_then`);
      // Row groups are skipped, and positions must not shift.
      await agreesFromOwnFiles("SELECT * FROM s.d WHERE id BETWEEN 280000 AND 280030 ORDER BY id");
    });

    test("without evaluating anything on a deleted row", async () => {
      await agreesFromOwnFiles("SELECT id FROM s.d WHERE 5 % coalesce(length(text), 0) = 0 AND id < 3 ORDER BY id");
      await agreesFromOwnFiles("SELECT id FROM s.d WHERE CAST(text AS INT) = 2 ORDER BY id");
      await agreesFromOwnFiles("SELECT id FROM s.d JOIN (VALUES (2), (3)) v(n) ON CAST(text AS INT) = n ORDER BY id");
    });

    test("after a merge, whose file holds rows of later snapshots and a column of DuckLake's", async () => {
      await inBoth("CREATE TABLE s.m (id INTEGER)");
      const versions = [];
      for (let id = 0; id < 12; id++) versions.push(await inBoth(`INSERT INTO s.m VALUES (${id}), (${id + 100})`));
      expect(await lake.cli(["maintain", "s.m"])).toMatchObject({ code: 0 });
      expect((await objectsOf(lake.storage).list("_tables/s/m/")).length).toBe(13);
      await agreesFromOwnFiles("SELECT * FROM s.m ORDER BY id");
      await inBoth("DELETE FROM s.m WHERE id IN (1, 9)");
      await agreesFromOwnFiles("SELECT * FROM s.m ORDER BY id");
      await agreesFromOwnFiles(
        `SELECT * FROM s.m VERSION AS OF ${versions[2]} ORDER BY id`,
        "SELECT unnest([0, 1, 2, 100, 101, 102]) AS id",
      );
    });

    test("with columns renamed, swapped, dropped, added again, defaulted and widened", async () => {
      const alter = (...changes: string[]) => inBoth(...changes.map((change) => `ALTER TABLE s.c ${change}`));
      await inBoth(
        "CREATE TABLE s.c (a INTEGER, b INTEGER, gone VARCHAR, u UINTEGER, p STRUCT(x INTEGER, y VARCHAR))",
        "INSERT INTO s.c VALUES (1, 100, 'secret', 4000000000, {x: 1, y: 'one'}), (2, 200, 'secret', 2, NULL)",
      );
      await alter(
        "RENAME a TO t",
        "RENAME b TO a",
        "RENAME t TO b",
        "DROP gone",
        "ADD gone VARCHAR",
        "RENAME p.x TO z",
      );
      await alter("ADD d VARCHAR DEFAULT 'it''s'", "ADD day DATE DEFAULT '2020-02-03'", "ALTER u TYPE BIGINT");
      await inBoth("INSERT INTO s.c VALUES (3, 300, 5000000000, {z: 3, y: NULL}, 'new', NULL, NULL)");
      await alter("ALTER d SET DEFAULT 'later'", 'RENAME day TO "the `day`.é"');
      await inBoth("ALTER TABLE s.c RENAME TO renamed");
      await agreesFromOwnFiles("SELECT * FROM s.renamed ORDER BY b");
      await agreesFromOwnFiles("SELECT b FROM s.renamed WHERE a = 100 AND gone IS NULL");
    });

    test("but from an export once a struct has gained a field", async () => {
      await inBoth("ALTER TABLE s.renamed ADD p.more INTEGER");
      expect(await exports(() => agrees("SELECT b, p FROM s.renamed ORDER BY b"))).toBe(true);
      await agreesFromOwnFiles("SELECT b, d FROM s.renamed ORDER BY b");
    });

    test("finding equal values by DuckDB's statistics, dictionaries and Bloom filters", async () => {
      const types = [
        "TINYINT",
        "SMALLINT",
        "INT",
        "BIGINT",
        "DECIMAL(4,1)",
        "DECIMAL(18,1)",
        "DECIMAL(38,1)",
        "STRING",
      ];
      const list = types.map((type, at) => `CAST(range % 3 - 1 AS ${type}) AS c${at}`);
      await inBoth(`CREATE TABLE s.b AS SELECT ${list}, DATE '1500-01-01' + (range % 3)::INT AS day FROM range(9000)`);
      const tests = types.map((type, at) => `c${at} = CAST(-1 AS ${type})`);
      await agreesFromOwnFiles(
        `SELECT count(*) AS n FROM s.b WHERE ${tests.join(" AND ")} AND day = DATE '1500-01-01'`,
      );
    });

    test("partitioned by values that a path must escape, and with no rows at all", async () => {
      await inBoth("CREATE TABLE s.p (k VARCHAR, n INTEGER)");
      await agreesFromOwnFiles("SELECT * FROM s.p");
      await lake.admin.query("ALTER TABLE s.p SET PARTITIONED BY (k)");
      await inBoth("INSERT INTO s.p SELECT unnest(['a b/c', '100%', '[x]*', '01', '', NULL, 'é:=']), unnest(range(7))");
      await inBoth("INSERT INTO s.p VALUES ('100%', 8), ('100%', 9)", "DELETE FROM s.p WHERE n = 8");
      await agreesFromOwnFiles("SELECT * FROM s.p ORDER BY n");
    });
  });

  describe("no value changes", () => {
    const values: Record<string, string[]> = {
      BOOLEAN: ["true", "false"],
      TINYINT: ["-128", "127"],
      SMALLINT: ["-32768", "1"],
      BIGINT: ["-9223372036854775808", "9007199254740993"],
      FLOAT: ["0.1", "-0.0", "NaN", "3.4028235e38"],
      DOUBLE: ["5e-324", "-0.0", "-Infinity", "1.7976931348623157e308"],
      "DECIMAL(38,10)": ["-9999999999999999999999999999.9999999999", "0.0000000001"],
      "DECIMAL(4,0)": ["-1", "0"],
      VARCHAR: ["\ufeffmark", '😀 "\\\n', ""],
      BLOB: ["\\x00\\xFF", ""],
      DATE: ["0001-01-01", "1582-10-10", "infinity", "-infinity"],
      TIMESTAMP: ["1500-01-01 00:00:00.000001", "9999-12-31 23:59:59.999999", "infinity", "-infinity"],
      TIMESTAMPTZ: ["1969-12-31 23:59:59.999999+05:45", "1500-01-01 00:00:00+00", "infinity"],
      "STRUCT(a INTEGER[], b MAP(VARCHAR, DATE[]))[]": ["[{a: [1, NULL], b: {k=[2020-01-01]}}, NULL, {a: NULL}]", "[]"],
      "MAP(INTEGER, STRUCT(a VARCHAR))": ["{1={a: x}, 2=NULL}", "{}"],
    };
    const table = (name: string, columns: typeof values) => {
      const row = (at: number) =>
        Object.entries(columns).map(([type, each], column) => {
          return `CAST(${each[at] === undefined ? "NULL" : `'${each[at]}'`} AS ${type}) AS c${column}`;
        });
      const rows = [0, 1, 2, 3, 4].map((at) => `SELECT ${at} AS id, ${row(at)}`);
      return lake.admin.query(`CREATE TABLE ${name} AS ${rows.join(" UNION ALL ")}`);
    };
    const onDuckDb = async (sql: string) => {
      const { columns, rows } = await lake.admin.query(sql);
      return { columns, rows };
    };

    test("in a table's files or in an export, over REST or gRPC", async () => {
      await table("s.v", values);
      await lake.admin.query("CREATE VIEW s.v_view AS FROM s.v");
      const expected = await onDuckDb("SELECT * FROM s.v ORDER BY id");
      const read = (name: string, client?: LakehouseClient) => async () =>
        expect(await onSpark(`SELECT * FROM ${name} ORDER BY id`, client)).toEqual(expected);
      const grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
      expect(await exports(read("s.v"))).toBe(false);
      expect(await exports(read("s.v_view", grpc as never)).finally(() => grpc.close())).toBe(true);
    });

    test("in types that Spark lacks, which widen or become text", async () => {
      await table("s.w", {
        UTINYINT: ["255"],
        UBIGINT: ["18446744073709551615"],
        JSON: ['{"a": 1.10}'],
        TIMESTAMP_S: ["2020-01-01 00:00:01"],
        TIMESTAMP_MS: ["2020-01-01 00:00:01.001"],
        UUID: ["ffffffff-0000-4000-8000-000000000001"],
        TIME: ["23:59:59.999999"],
        TIMESTAMP_NS: ["2020-01-01 00:00:00.000000001"],
      });
      const rows = async (list: string) => {
        const sql = `SELECT ${list} FROM s.w ORDER BY id`;
        expect((await onSpark(sql)).rows).toEqual((await onDuckDb(sql)).rows);
      };
      expect(await exports(() => rows("c0, c1, c2, c3, c4"))).toBe(false);
      expect(await exports(() => rows("*"))).toBe(true);
    });

    test("in a VARIANT, which becomes JSON text, and stays NULL", async () => {
      await lake.admin.query(`CREATE TABLE s.variants AS
        FROM (VALUES (1, {a: 1}::VARIANT), (2, '1'::VARIANT), (3, NULL)) v(id, v)`);
      expect((await onSpark("SELECT v FROM s.variants ORDER BY id")).rows).toEqual([['{"a":1}'], ['"1"'], [null]]);
    });

    test("in parameters, or in repeated and odd names", async () => {
      const text = "' \\ \" ` $\u007benv:HOME} \0 😀 --";
      const { columns, rows } = await lake.admin.query("SELECT ? AS a, ? AS a, ? AS `é \"`, '', ? AS l", {
        engine,
        parameters: [text, 2 ** 40, 0.1, [1, null]],
      });
      expect(rows).toEqual([[text, "1099511627776", 0.1, "", [1, null]]]);
      expect(columns.map(({ name }) => name)).toEqual(["a", "a", 'é "', "''", "l"]);
      await expect(onSpark("SELECT CAST(X'FF' AS STRING)")).rejects.toMatchObject({ reason: "INVALID_VALUE" });
    });
  });

  const dialect = readFileSync(join(import.meta.dirname, "dialect.sql"), "utf8").split("\n\n");
  test.each(dialect.map((pair, index) => [index + 1, ...pair.split("\n-- DuckDB\n")] as const))(
    "the guard keeps the meaning of query %i in dialect.sql",
    (_, sql, reference?: string) => agrees(String(sql), reference),
  );

  describe("governance", () => {
    beforeAll(async () => {
      await inBoth(
        "CREATE TABLE s.people (id INTEGER, owner VARCHAR, ssn VARCHAR, pay INTEGER)",
        "INSERT INTO s.people VALUES (1, 'ana@example.com', '111', 10), (2, 'bo@example.com', 'hidden', 20)",
        "CREATE TABLE s.teams AS SELECT range::INTEGER AS id, 'team ' || range AS team FROM range(3)",
        "CREATE VIEW s.lent AS SELECT id FROM s.d WHERE id BETWEEN 1 AND 3",
      );
      const { grant, policy } = actionsOf(lake.admin);
      for (const name of ["s.people", "s.teams", "s.lent"]) await grant(["read", name, "ana"]);
      await policy({ on: "s.people", filter: "owner = @me", masks: { pay: "blank" } });
    });

    test("a policed table is filtered and masked before Spark sees it, and its owner's is not", async () => {
      const sql = "SELECT id, team, pay FROM s.people JOIN s.teams USING (id) WHERE CAST(ssn AS INT) > 0";
      expect((await onSpark(sql, ana.client)).rows).toEqual([[1, "team 1", null]]);
      const preview = await lake.admin.query(sql, { engine, previewAs: "ana@example.com" });
      expect(preview.rows).toEqual([[1, "team 1", null]]);
      await agreesFromOwnFiles("SELECT * FROM s.people ORDER BY id");
      expect(await objectsOf(lake.storage).list("_system/spark/")).toEqual([]);
    });

    test("a policy that leaves no row leaves the columns, and today's governs the past", async () => {
      const { client } = await lake.user("cy@example.com");
      await actionsOf(lake.admin).grant(["read", "s.people", "cy"]);
      const { snapshotId } = await lake.admin.query("SELECT 1");
      expect(await onSpark(`SELECT * FROM people VERSION AS OF ${snapshotId}`, client)).toEqual(
        await oracle.query("FROM s.people WHERE false"),
      );
    });

    test("a refusal is audited, and a path is no table", async () => {
      const sql = "SELECT reflect('java.lang.Math', 'abs', 1)";
      await expect(onSpark(sql)).rejects.toMatchObject({ reason: "STATEMENT_NOT_ALLOWED" });
      expect(await actionsOf(lake.admin).lastAudited("lakehouse.statement.other")).toMatchObject({
        details: { engine },
        statement: { sql, state: StatementState.REFUSED },
      });
      const path = `parquet.\`${lake.storage.LAKEHOUSE_STORAGE_DIR}/_tables/s/people\``;
      await expect(onSpark(`SELECT * FROM ${path}`)).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
      await expect(lake.admin.query("SELECT 1", { engine: "hive" })).rejects.toMatchObject({
        reason: "INVALID_REQUEST",
      });
    });

    test("a view gives access to what it shows, and no more", async () => {
      expect((await onSpark("SELECT * FROM lent ORDER BY id", ana.client)).rows).toEqual([["1"], ["2"], ["3"]]);
      await expect(onSpark("SELECT * FROM d", ana.client)).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
    });

    test("the statement is audited with its engine, tables and outcome", async () => {
      const { statementId, snapshotId } = await ana.client.query("SELECT id FROM s.teams", { engine });
      await expect
        .poll(() => actionsOf(lake.admin).lastAudited("lakehouse.statement.read"))
        .toMatchObject({
          details: { engine },
          statement: { statementId, tablesRead: ["s.teams"], rowCount: 3n, snapshotId: BigInt(snapshotId) },
        });
    });
  });

  test("a result is cut and marked, or saved whole and in order, by the CLI", async () => {
    const sql = "SELECT id FROM s.d WHERE id >= 0 ORDER BY id DESC";
    expect(await lake.admin.query(sql, { engine, maxRows: 2 })).toMatchObject({
      rows: (await oracle.query(`${sql} LIMIT 2`)).rows,
      truncated: true,
    });
    expect(await lake.cli(["sql", "--engine", engine, "-o", "all.csv", sql])).toMatchObject({ code: 0 });
    const expected = ["id", ...(await oracle.query(sql)).rows.flat(), ""].join("\n");
    expect((await readFile(join(lake.folder, "all.csv"), "utf8")) === expected).toBe(true);
    const printed = await lake.cli(["sql", "--engine", engine, "--format", "csv", "SELECT 7 DIV 2 AS n"]);
    expect(printed.stdout).toBe("n\n3\n");
  });

  test.each([
    ["SELECT nothing FROM s.teams", "INVALID_STATEMENT", /`nothing` cannot be resolved/],
    ["SELECT CAST(team AS INT) FROM s.teams", "INVALID_VALUE", /'team 0'/],
    ["SELECT 1 / (99999 - id) FROM range(0, 100000, 1, 4)", "INVALID_VALUE", /DIVIDE_BY_ZERO/],
    ["SELECT make_interval(1, 2, 3)", "UNSUPPORTED_TYPE", /can't hold/],
  ])("%s fails with its cause, and no plan or path", async (sql, reason, message) => {
    const error = await lake.admin.query(sql, { engine, maxRows: 200_000 }).catch((thrown) => thrown);
    expect(error).toMatchObject({ reason, message: expect.stringMatching(message) });
    expect(error.message).not.toMatch(/_table|parquet|\n/);
  });

  test("a missing file is an error, never a short answer", async () => {
    await inBoth("CREATE TABLE s.lost AS SELECT 1 AS n", "INSERT INTO s.lost VALUES (2)");
    const objects = objectsOf(lake.storage);
    await objects.delete(String((await objects.list("_tables/s/lost/"))[0]));
    await expect(onSpark("SELECT * FROM s.lost")).rejects.toMatchObject({ reason: "MISSING_DATA_FILES" });
  });

  // Spark has one thread, so a statement that follows one of these would wait for ever if it had not been stopped.
  const endless = "SELECT max(hash(r.id, p.id)) FROM range(1000000000000000) r, s.people p";

  test("a statement holds a pin and its export until it is cancelled, and then frees the cluster", async () => {
    const statementId = crypto.randomUUID();
    const running = ana.client.query(endless, { engine, statementId }).catch((error) => error);
    await expect.poll(() => objectsOf(lake.storage).list("_system/spark/")).toHaveLength(1);
    expect(await pins()).toEqual([{ name: statementId }]);
    // Once its task has the thread, no other statement gets an answer.
    const other = () => lake.admin.query("SELECT max(id) FROM range(3)", { engine, timeoutMs: 3000 });
    await expect.poll(() => other().catch((error) => error.reason)).toBe("TIME_LIMIT");
    expect(await objectsOf(lake.storage).list("_system/spark/")).toHaveLength(1);

    await ana.client.history.cancelStatement({ statementId });
    expect(await running).toMatchObject({ reason: "CANCELLED" });
    await expect
      .poll(async () => (await ana.client.history.getStatement({ statementId })).statement?.state)
      .toBe(StatementState.CANCELLED);
    expect((await onSpark("SELECT max(id) FROM range(3)")).rows).toEqual([["2"]]);
    await expect.poll(pins).toEqual([]);
    await expect.poll(() => objectsOf(lake.storage).list("_system/spark/")).toEqual([]);
  });

  test("the export of a replica that died goes with the next statement", async () => {
    await mkdir(join(exportsFolder, "1"), { recursive: true });
    await writeFile(join(exportsFolder, `1/${crypto.randomUUID()}.0._table_1-0.parquet`), "rows");
    await onSpark("SELECT 1");
    expect(await objectsOf(lake.storage).list("_system/spark/")).toEqual([]);
  });
});

test.each([
  ["no Spark", async () => ({}), "FAILED_PRECONDITION", /has no Spark/],
  [
    "a wrong token",
    async () => ({ ...spark.environment, LAKEHOUSE_SPARK_TOKEN: "wrong" }),
    "FAILED_PRECONDITION",
    /TOKEN/,
  ],
  [
    "a Spark that is down",
    async () => ({ LAKEHOUSE_SPARK_URL: `http://127.0.0.1:${await freePorts(1)}` }),
    "UNAVAILABLE",
    /Spark/,
  ],
])("a lake with %s says so, and still runs other statements", async (_, environment, reason, message) => {
  lake = await startLake({ environment: await environment() });
  onTestFinished(() => lake.stop());
  await expect(onSpark("SELECT 1")).rejects.toMatchObject({ reason, message: expect.stringMatching(message) });
  expect((await lake.admin.query("SELECT 1", { engine: "duckdb" })).rows).toEqual([[1]]);
});
