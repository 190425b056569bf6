/** No value changes, or fails a write, by any way into a table. This lake is on S3, and that of faults.test.ts is not. */
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { keepingTheRest, succeeded } from "./harness/erasure.ts";
import { type Lake, startLake } from "./harness/lake.ts";
import { objectsOf } from "./harness/objects.ts";
import { catalogFiles, failuresOf, runPass } from "./harness/upkeep.ts";

const text = (...values: string[]): string[] => values.map((value) => `'${value}'`);
const json = (...values: string[]): string[] => values.map((value) => `'${value}'::JSON`);
const times = text("infinity", "-infinity", "0001-01-01 00:00:00", "1969-12-31 23:59:59", "0044-03-15 (BC) 12:00:00");
const floats = text("0.0", "-0.0", "nan", "inf", "-inf", "1e-45", "-1e-45", "3.4028235e38", "0.1");

const edges: Record<string, string[]> = {
  BOOLEAN: ["true", "false"],
  TINYINT: text("-128", "127"),
  SMALLINT: text("-32768", "32767"),
  INTEGER: text("-2147483648", "2147483647"),
  BIGINT: text("-9223372036854775808", "9223372036854775807"),
  UTINYINT: text("0", "255"),
  USMALLINT: text("0", "65535"),
  UINTEGER: text("0", "4294967295"),
  UBIGINT: text("0", "18446744073709551615"),
  FLOAT: floats,
  DOUBLE: [...floats, ...text("5e-324", "-5e-324", "1.7976931348623157e308")],
  "DECIMAL(4,4)": text("-0.9999", "0.0001"),
  "DECIMAL(18,3)": text("-999999999999999.999", "999999999999999.999"),
  "DECIMAL(38,0)": text("9".repeat(38), `-${"9".repeat(38)}`),
  "DECIMAL(38,38)": text(`0.${"9".repeat(38)}`, `-0.${"0".repeat(37)}1`),
  VARCHAR: [
    ...text("", " ", "NULL", "''", "\\", "\ufeff", "\u{10ffff}", "e\u0301", "{AUTHOR}", "{SNAPSHOT_ID}{DATA_PATH}"),
    "'a' || chr(0)",
    "repeat('😀', 3000)",
    "repeat(chr(1114111), 100)",
  ],
  JSON: text("null", '{"a": 1, "a": 1.0, "A": -0.0}', " [1e999, 12345678901234567890123] ", '"{COMMIT_EXTRA_INFO}"'),
  BLOB: [...text("", "\\x00", "\\xFF\\x27", "{AUTHOR}"), "repeat('\\xFF'::BLOB, 300)"],
  UUID: text("00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"),
  DATE: text("infinity", "-infinity", "5877642-06-25 (BC)", "5881580-07-10", "1582-10-10"),
  TIME: text("00:00:00", "24:00:00", "23:59:59.999999"),
  TIMESTAMP: [...times, ...text("290309-12-22 (BC) 00:00:00", "294247-01-10 04:00:54.775806")],
  TIMESTAMP_S: text("1969-12-31 23:59:59", "290309-12-22 (BC) 00:00:00", "294247-01-10 04:00:54"),
  TIMESTAMP_MS: [...times, ...text("290309-12-22 (BC) 00:00:00", "294247-01-10 04:00:54.775")],
  TIMESTAMP_NS: text("infinity", "-infinity", "1677-09-22 00:00:00.000000001", "2262-04-11 23:47:16.854775806"),
  TIMESTAMPTZ: [...times, ...text("290309-12-22 (BC) 00:00:00+00", "294247-01-10 04:00:54.775806+00")],
  GEOMETRY: text(
    "POINT EMPTY",
    "POINT Z (1 2 3)",
    "POINT M (1 2 3)",
    "LINESTRING ZM (0 -0 1 2, 1e300 -1e300 3 4)",
    "GEOMETRYCOLLECTION (POINT (1 2), POLYGON EMPTY)",
    "POINT (inf nan)",
  ),
  VARIANT: [
    ...json(
      "{}",
      "[]",
      '{"a":null}',
      '{"A":1,"a":[{},null,"x"]}',
      '{"":-0.0,"a\\u0000":0.0}',
      '{"{AUTHOR}":"{DATA_PATH}"}',
    ),
    ...["1::TINYINT", "9223372036854775807", "1.50", "-0.05", "0.1::FLOAT", "'nan'::DOUBLE", "'\\x00'::BLOB", "true"],
    ...["''", "sha256('a')", "DATE 'infinity'", "TIMESTAMP_NS '2030-01-01 00:00:00.123456789'", "[sha256('a'), 'b']"],
  ],
  "DOUBLE[][]": ["[]", "[[]]", "[NULL]", "[[NULL]]", "[['-0.0', '0.0'], ['0.0']]"],
  'STRUCT("a ""b" FLOAT, c STRUCT(d VARCHAR[], e TIMESTAMP_S, j JSON))': [
    "(NULL, NULL)",
    "('0.0', (NULL, NULL, NULL))",
    `('-0.0', (['{METADATA_PATH}', NULL], '1969-12-31', '"{AUTHOR}"'))`,
  ],
  "MAP(VARCHAR, DOUBLE)": ["MAP {}", "MAP {'': NULL}", "MAP {'{AUTHOR}': '-0.0', 'b': '0.0'}"],
};

const types = Object.keys(edges);
const names = types.map((_, index) => `v${index}`);
const definition = `(id BIGINT, part INTEGER, ${types.map((type, index) => `${names[index]} ${type}`).join(", ")})`;
/** Enough for a dictionary in each of two partitions. */
const count = 200;

function valueFor(type: string, id: string): string {
  const values = edges[type] ?? [];
  const cases = values.map((value, index) => `WHEN ${index} THEN CAST(${value} AS ${type})`);
  return `CASE (${id} // 2) % ${values.length + 1} ${cases.join(" ")} END`;
}

const generated = `SELECT range AS id, (range % 2)::INTEGER AS part,
  ${types.map((type, index) => `${valueFor(type, "range")} AS ${names[index]}`).join(", ")} FROM range(${count})`;

const project = "lake";
let lake: Lake;

beforeAll(async () => {
  lake = await startLake({ storage: "s3", environment: { LAKEHOUSE_THREADS: "2" } });
});
afterAll(() => lake?.stop());

const rows = async (sql: string) => (await lake.admin.query(sql)).rows;

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await lake.admin.query(sql);
}

/** Gives the number of files that the table then has. */
async function compact(table: string): Promise<number> {
  expect(failuresOf(await runPass(lake.admin, table))).toEqual([]);
  return (await catalogFiles(lake, table)).length;
}

describe("every type's edge values", () => {
  let expected: unknown;

  /** Each column by its type, so that a failure names it. */
  async function contentOf(source: string): Promise<unknown> {
    const texts = types.map((type, index) => `${names[index]}::${type === "VARIANT" ? "JSON::" : ""}VARCHAR`);
    const short = texts.map((value) => `if(length(${value}) > 200, md5(${value}), ${value})`);
    const found = await rows(`SELECT ${short} FROM ${source} ORDER BY id`);
    return Object.fromEntries(types.map((type, index) => [type, found.map((row) => row[index])]));
  }

  test("are kept by CREATE TABLE AS", async () => {
    expected = await contentOf(`(${generated})`);
    await run(`CREATE TABLE main.source AS ${generated}`);
    expect(await contentOf("main.source")).toEqual(expected);
  });

  test("are kept by inserts, updates and compaction, in partitions", async () => {
    await run(
      `CREATE TABLE main.used ${definition}`,
      "ALTER TABLE main.used SET PARTITIONED BY (part)",
      "INSERT INTO main.used FROM main.source WHERE id < 100",
    );
    const { snapshotId } = await lake.admin.query(
      `INSERT INTO main.used BY NAME SELECT ${names.toReversed()}, part, id FROM main.source WHERE id >= 100`,
    );
    expect(await compact("main.used")).toBe(2);
    expect(await contentOf("main.used")).toEqual(expected);

    await run(
      "ALTER TABLE main.used ADD COLUMN added DOUBLE",
      "ALTER TABLE main.used RENAME COLUMN part TO side",
      "UPDATE main.used SET side = 1 - side WHERE id < 120",
    );
    expect(await compact("main.used")).toBe(2);
    expect(await contentOf("main.used")).toEqual(expected);
    expect(await contentOf(`main.used AT (VERSION => ${snapshotId})`)).toEqual(expected);
  });

  test("are kept by clustering", async () => {
    const columns = ["DOUBLE", "VARCHAR"].map((type) => `v${types.indexOf(type)}`);
    await succeeded(
      lake,
      await lake.admin.arrangements.clusterTable({ project, schema: "main", table: "source", columns }),
    );
    expect(await contentOf("main.source")).toEqual(expected);
  });
});

describe("values that need stand-ins", () => {
  const columns = "(id INTEGER, x DOUBLE, note VARCHAR, v VARIANT)";
  const ids = Array.from({ length: 20 }, (_, id) => id);
  const zeroOf = (id: number): string => (id % 2 ? "-0.0" : "0.0");
  const keyOf = (id: number): string => (id % 2 ? '{"k":1}' : '{"K":1}');
  const right = ids.map((id) => [id, zeroOf(id), "{AUTHOR}", keyOf(id)]);
  const contentOf = (table: string) => rows(`SELECT id, x::VARCHAR, note, v::JSON FROM main.${table} ORDER BY id`);
  // No token is spelt out, so that the write comes upon them.
  const source = `(SELECT range::INTEGER AS id, if(range % 2 = 1, '-0.0', '0.0') AS x, '{' || 'AUTHOR}' AS note,
    if(range % 2 = 1, '{"k":1}', '{"K":1}')::JSON AS v FROM range(20))`;
  const blanks = "INSERT INTO main.t (id) FROM range(20)";
  const merge = (action: string, from = source): string => `MERGE INTO main.t USING ${from} s ON t.id = s.id ${action}`;
  const shuffled = `(SELECT v, note, id, x FROM ${source})`;

  test.each(
    Object.entries({
      "INSERT VALUES": [
        `INSERT INTO main.t VALUES ${right.map(([id, x, note, v]) => `(${id}, '${x}', '${note}', '${v}'::JSON)`)}`,
      ],
      "INSERT with a list of columns": [`WITH s AS ${shuffled} INSERT INTO main.t (v, note, id, x) (FROM s)`],
      "UPDATE FROM": [
        blanks,
        `UPDATE main.t old SET (x, note) = (s.x, s.note), v = s.v FROM ${source} s WHERE old.id = s.id`,
      ],
      "MERGE INSERT VALUES": [merge("WHEN NOT MATCHED THEN INSERT (v, x, note, id) VALUES (s.v, s.x, s.note, s.id)")],
      "MERGE INSERT BY NAME": [merge("WHEN NOT MATCHED THEN INSERT BY NAME", shuffled)],
      "MERGE by position": [
        `${blanks} WHERE range < 10`,
        merge("WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"),
      ],
      "MERGE, in the columns that it leaves": [
        `INSERT INTO main.t FROM ${source}`,
        merge("WHEN MATCHED THEN UPDATE BY NAME", "(SELECT range AS id FROM range(20))"),
        merge("WHEN NOT MATCHED BY SOURCE THEN UPDATE SET id = t.id", "(SELECT -1 AS id)"),
      ],
    }),
  )("are kept by %s", async (_, statements) => {
    await run(`CREATE OR REPLACE TABLE main.t ${columns}`, ...statements);
    expect(await contentOf("t")).toEqual(right);
  });

  test("are kept by a restore, a refresh, a download and an import", async () => {
    const { snapshotId } = await lake.admin.query("SELECT count(*) FROM main.t");
    await run("DELETE FROM main.t", `RESTORE TABLE main.t TO VERSION ${snapshotId}`);
    expect(await contentOf("t")).toEqual(right);

    const view = { project, schema: "main", name: "copy", sql: "FROM main.t" };
    await succeeded(lake, await lake.admin.materializedViews.createMaterializedView(view));
    expect(await contentOf("copy")).toEqual(right);

    const file = join(lake.folder, "rows.parquet");
    expect(await lake.cli(["sql", "FROM main.t", "--output", file])).toMatchObject({ code: 0 });
    for (const options of [[], ["--mode", "merge", "--key", "id"]]) {
      expect(await lake.cli(["import", file, "main.imported", ...options])).toMatchObject({ code: 0 });
      expect(await contentOf("imported")).toEqual(right);
    }
  });

  test("are what the table's checks see", async () => {
    const predicate = "x >= 0 AND length(note) = 8 AND coalesce(v.k::INTEGER, v.K::INTEGER) = 1";
    await lake.admin.layouts.setChecks({
      project,
      schema: "main",
      table: "t",
      checks: [{ kind: "predicate", predicate }],
    });
    await run(`INSERT INTO main.t FROM ${source}`);
    await expect(run(`INSERT INTO main.t SELECT * REPLACE ('{"k":2}'::JSON AS v) FROM ${source}`)).rejects.toThrow(
      "in 20 rows",
    );
  });

  test("are kept by appends that share a commit", async () => {
    await run("CREATE TABLE main.appended (id INTEGER, x DOUBLE)");
    const append = (id: number) =>
      lake.admin.query("INSERT INTO main.appended VALUES (?, ?), (?, ?), (?, ?)", {
        parameters: [id, zeroOf(id), id, zeroOf(id), id, zeroOf(id)],
      });
    const versions = new Set((await Promise.all(ids.map(append))).map(({ snapshotId }) => snapshotId));
    expect(versions.size).toBeLessThan(ids.length);
    expect(await rows("SELECT count(*) FROM main.appended WHERE signbit(x) = (id % 2 = 1)")).toEqual([["60"]]);
  });

  test("are kept by an erasure, which leaves no file with stand-ins behind", async () => {
    await run(
      `CREATE TABLE main.people ${columns}`,
      `INSERT INTO main.people FROM ${source} UNION ALL SELECT 20, '1', 'A', NULL`,
    );
    const tables = [{ schema: "main", table: "people", where: "note = 'A'" }];
    await succeeded(lake, await lake.admin.erasures.createErasure({ project, ...keepingTheRest, tables }));
    expect(await contentOf("people")).toEqual(right);
    const stored = await objectsOf(lake.storage).list("_tables/main/people/");
    expect(stored).toEqual(await catalogFiles(lake, "main.people"));
  });

  test("are their partitions' values, so that their files are merged", async () => {
    await run(
      "CREATE TABLE main.parts (x DOUBLE, note VARCHAR)",
      "ALTER TABLE main.parts SET PARTITIONED BY (x, note)",
    );
    const insert = `INSERT INTO main.parts SELECT x, note FROM ${source}`;
    await run(insert, insert);
    expect(await compact("main.parts")).toBe(2);
    expect(await rows("SELECT count(*), count(*) FILTER (signbit(x)) FROM main.parts WHERE x >= 0")).toEqual([
      ["40", "20"],
    ]);
  });

  test("are found deep inside a nested value", async () => {
    await lake.admin.query("CREATE TABLE main.deep (v DOUBLE[][][][][][])");
    await lake.admin.query(`INSERT INTO main.deep VALUES ([[[[[[${Array(50).fill("'0.0', '-0.0'")}]]]]]])`);
    expect((await lake.admin.query("FROM main.deep")).rows).toEqual([[[[[[[Array(50).fill([0, -0]).flat()]]]]]]]);
  });

  test("leave an error at its value in the statement", async () => {
    const sql = "INSERT INTO main.parts VALUES (1, 'a'), (('x' || random())::DOUBLE, 'b')";
    await expect(rows(sql)).rejects.toMatchObject({
      reason: "INVALID_VALUE",
      position: { offset: sql.indexOf("((") + 1 },
    });
  });
});

test.each([
  ["'infinity'::TIMESTAMP_S", /infinite TIMESTAMP_S/],
  ["'[18446744073709551615]'::JSON::VARIANT", /integer beyond BIGINT/],
  ["{took: INTERVAL 1 DAY}::VARIANT", /such as INTERVAL/],
])("%s has no stand-in, and is refused with another way", async (value, message) => {
  await expect(rows(`CREATE TABLE main.refused AS SELECT ${value} AS v`)).rejects.toMatchObject({
    reason: "INVALID_VALUE",
    message: expect.stringMatching(message),
    hint: expect.stringContaining("TIMESTAMP"),
  });
});
