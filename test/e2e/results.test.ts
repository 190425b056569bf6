/** Rules: no value changes on its way in or out, and a result is complete or marked. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { JsonValue, MessageInitShape } from "@bufbuild/protobuf";
import {
  type DownloadResultRequestSchema,
  FileFormat,
  StatementService,
} from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { borrowLake } from "./harness/borrowed-lake.ts";
import { connectGrpc, type GrpcClient } from "./harness/grpc.ts";
import type { Lake } from "./harness/lake.ts";
import { type Oracle, openOracle } from "./harness/oracle.ts";

let lake: Lake;
let grpc: GrpcClient;
let oracle: Oracle;
beforeAll(async () => {
  [lake, oracle] = await Promise.all([borrowLake(), openOracle()]);
  grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
});
afterAll(() => {
  grpc.close();
  oracle.close();
  return lake.stop();
});

type Download = MessageInitShape<typeof DownloadResultRequestSchema>;

const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const download = async (request: Download) => buffer((await lake.admin.statements.downloadResult(request)).data);

async function downloadToFile(sql: string, format: FileFormat): Promise<string> {
  const path = join(lake.folder, crypto.randomUUID());
  await writeFile(path, await download({ sql, format }));
  return path;
}

/** A value as SQL, with its JSON form. A string alone is both. */
type Value = [sql: string, json: JsonValue] | string;

const special: Value[] = ["NaN", "Infinity", "-Infinity", ["'-0.0'", -0], ["0", 0]];
const endless = ["infinity", "-infinity"];
const numbers = (...values: number[]) => values.map((value): Value => [`'${value}'`, value]);

const storable: Record<string, Value[]> = {
  BOOLEAN: [
    ["true", true],
    ["false", false],
  ],
  TINYINT: numbers(-128, 127),
  UTINYINT: numbers(0, 255),
  SMALLINT: numbers(-32768, 32767),
  USMALLINT: numbers(0, 65535),
  INTEGER: numbers(-2147483648, 2147483647),
  UINTEGER: numbers(0, 4294967295),
  BIGINT: ["-9223372036854775808", "9223372036854775807", "9007199254740993"],
  UBIGINT: ["0", "18446744073709551615"],
  FLOAT: [...special, ...numbers(0.1, 3.4028235e38, 1e-45)],
  DOUBLE: [...special, ...numbers(0.1, 0.30000000000000004, Number.MAX_VALUE, Number.MIN_VALUE)],
  "DECIMAL(4,2)": ["-99.99", "0.10"],
  "DECIMAL(38,0)": ["9".repeat(38), `-${"9".repeat(38)}`],
  "DECIMAL(38,20)": ["123456789012345678.12345678901234567891", "0.00000000000000000001"],
  VARCHAR: [
    ...[
      "",
      " a ",
      "NULL",
      "null",
      'a "b", c\\',
      "a\nb\r\nc\t",
      "\x01",
      "😀é\u2028",
      "\ufeffmark",
      "=1+1",
      "x".repeat(5000),
    ],
    ["chr(0) || 'a' || chr(0)", "\0a\0"],
    ["'it''s'", "it's"],
  ],
  JSON: ['{"a": 1.10, "b": [null]}', "null"],
  BLOB: ["", "\\x00\\xFFa\\x22"],
  UUID: ["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"],
  DATE: [...endless, "0001-01-01", "0044-03-15 (BC)", "5881580-07-10"],
  TIME: ["00:00:00", "23:59:59.999999", "24:00:00"],
  TIMESTAMP: [...endless, "1969-12-31 23:59:59.999999", "294247-01-10 04:00:54.775806"],
  TIMESTAMP_S: ["1900-01-01 00:00:01"],
  TIMESTAMP_MS: [...endless, "1969-12-31 23:59:59.999"],
  TIMESTAMP_NS: [...endless, "1969-12-31 23:59:59.999999999", "2262-04-11 23:47:16.854775806"],
  "TIMESTAMP WITH TIME ZONE": [...endless, ["'2024-03-31 02:30:00.000001+05:30'", "2024-03-30 21:00:00.000001+00"]],
  "BIGINT[][]": [
    ["[]", []],
    ["[[], NULL, [NULL, 9007199254740993]]", [[], null, [null, "9007199254740993"]]],
  ],
  "VARCHAR[]": [["['', 'NULL', NULL, 'a, b', '[''x'']']", ["", "NULL", null, "a, b", "['x']"]]],
  'STRUCT("a b" DOUBLE[], c STRUCT(d DATE))': [
    ["{'a b': ['NaN', '-0.0'], c: {d: '2020-02-29'}}", { "a b": ["NaN", -0], c: { d: "2020-02-29" } }],
    ["{'a b': NULL, c: NULL}", { "a b": null, c: null }],
  ],
  "MAP(INTEGER, DECIMAL(3,1))": [
    ["MAP {}", {}],
    ["MAP {2: 1.0, 1: NULL}", { 2: "1.0", 1: null }],
  ],
};

const unstorable: Record<string, Value[]> = {
  HUGEINT: ["9".repeat(38), `-${"9".repeat(38)}`],
  UHUGEINT: ["9".repeat(38)],
  INTERVAL: ["-1 year -2 days -00:00:00.000001", "2000:00:00"],
  "TIME WITH TIME ZONE": ["12:00:00+05:30"],
  BIT: ["00101"],
  BIGNUM: [`1${"0".repeat(60)}`],
  "ENUM('a', 'b')": ["b"],
  "INTEGER[2]": [["[1, NULL]", [1, null]]],
  "UNION(n INTEGER, t VARCHAR)": [
    ["union_value(n := 1)", { n: 1 }],
    ["union_value(t := 'x')", { t: "x" }],
  ],
};

/** The values and a NULL, as a query of the columns `id` and `v` and as its rows. */
function sample(type: string, values: Value[]) {
  const pairs = [...values, ["NULL", null] as Value].map((value) =>
    typeof value === "string" ? ([`'${value}'`, value] as const) : value,
  );
  const list = pairs.map(([sql], id) => `(${id}, CAST(${sql} AS ${type}))`);
  return { query: `SELECT * FROM (VALUES ${list}) AS t(id, v)`, expected: pairs.map(([, json], id) => [id, json]) };
}

/** `sql` must give `expected` in each of the five forms. The oracle reads the files back, and compares with `original`. */
async function expectEveryForm(sql: string, type: string, { query: original, expected }: ReturnType<typeof sample>) {
  const columns = [
    { name: "id", type: "INTEGER" },
    { name: "v", type },
  ];
  for (const client of [lake.admin, grpc]) {
    const answer = await client.query(sql);
    expect(answer.columns).toEqual(columns);
    expect(answer.rows).toEqual(expected);
  }
  const lines = String(await download({ sql, format: FileFormat.JSONL }))
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(expected.map(([id, v]) => ({ id, v })));

  const asText = async (from: string) =>
    (await oracle.query(`SELECT id::INTEGER, hex(v::VARCHAR) FROM ${from} ORDER BY 1`)).rows;
  const texts = await asText(`(${original})`);
  const [csv, parquet] = [await downloadToFile(sql, FileFormat.CSV), await downloadToFile(sql, FileFormat.PARQUET)];
  const strictly = `auto_detect = false, header = true, allow_quoted_nulls = false, columns = {id: 'INT', v: 'VARCHAR'}`;
  expect(await asText(`read_csv('${csv}', ${strictly})`)).toEqual(texts);
  expect(await asText(`read_parquet('${parquet}')`)).toEqual(texts);
}

describe("values", () => {
  test.each(Object.entries(storable).map(([type, values], index) => ({ type, values, table: `main.t${index}` })))(
    "$type is exact through a table, and found there",
    async ({ type, values, table }) => {
      const given = sample(type, values);
      await lake.admin.query(`CREATE TABLE ${table} AS ${given.query}`);
      await expectEveryForm(`FROM ${table} ORDER BY id`, type, given);

      // A filter skips files by their statistics, so those must be exact too.
      const lookUps = values.map((value, id) => {
        const literal = typeof value === "string" ? `'${value}'` : value[0];
        return `SELECT id FROM ${table} WHERE v = CAST(${literal} AS ${type}) AND id = ${id}`;
      });
      expect((await rows(`${lookUps.join(" UNION ALL ")} ORDER BY id`)).flat()).toEqual(values.map((_, id) => id));
    },
  );

  test.each(Object.entries(unstorable))("%s is exact in a result, and refused as a column", async (type, values) => {
    const given = sample(type, values);
    await expectEveryForm(`${given.query} ORDER BY id`, type, given);
    await expect(rows(`CREATE TABLE main.refused (v ${type})`)).rejects.toMatchObject({ reason: "UNSUPPORTED_TYPE" });
  });

  test.each([
    ["HUGEINT", "-170141183460469231731687303715884105728"],
    ["UHUGEINT", "340282366920938463463374607431768211455"],
    ["TIMESTAMP_S", "infinity"],
  ])("the %s %s is exact in a result, and refused by Parquet", async (type, value) => {
    const sql = `SELECT '${value}'::${type} AS v`;
    expect(await rows(sql)).toEqual([[value]]);
    expect(String(await download({ sql }))).toBe(`v\n${value}\n`);
    await expect(download({ sql, format: FileFormat.PARQUET })).rejects.toMatchObject({ reason: "INVALID_VALUE" });
    await expect(rows(`CREATE TABLE main.refused AS ${sql}`)).rejects.toMatchObject({ reason: "INVALID_VALUE" });
  });

  const zeros = "SELECT range AS id, (['0.0', '-0.0'][range % 2 + 1])::DOUBLE AS v FROM range(5000)";

  test("zeros keep their sign in a long Parquet download", async () => {
    const file = await downloadToFile(zeros, FileFormat.PARQUET);
    const { rows } = await oracle.query(`SELECT count(*) FROM read_parquet('${file}') WHERE signbit(v) = (id % 2 = 1)`);
    expect(rows).toEqual([["5000"]]);
  });

  test("a NULL VARIANT inside another type stays NULL in a Parquet download", async () => {
    const file = await downloadToFile("SELECT [1::VARIANT, NULL] AS l, {a: NULL::VARIANT} AS s", FileFormat.PARQUET);
    const { rows } = await oracle.query(`SELECT l[1], l[2] IS NULL, s.a IS NULL FROM read_parquet('${file}')`);
    expect(rows).toEqual([["1", true, true]]);
  });

  test("a VARIANT's fields are sorted in a Parquet download, as other readers need them", async () => {
    const file = await downloadToFile("SELECT {z: 1, a: 2}::VARIANT AS v", FileFormat.PARQUET);
    // DuckDB sorts them as it reads, so the column loses its logical type, and shows its encoding.
    await writeFile(file, (await readFile(file, "latin1")).replace("\x0c\x20\x13\x01", "\x0c\x12\x13\x01"), "latin1");
    const encoding = `SELECT right(v.metadata::VARCHAR, 2), left(hex(v.value), 8) FROM read_parquet('${file}')`;
    expect(await oracle.rows(encoding)).toEqual([["az", "02020001"]]);
  });

  test("zeros keep their sign in a long column of a table", async () => {
    await lake.admin.query(`CREATE TABLE main.zeros AS ${zeros}`);
    expect(await rows("SELECT count(*) FROM main.zeros WHERE signbit(v) = (id % 2 = 1)")).toEqual([["5000"]]);
  });

  test("text with a NUL is still found after later writes", async () => {
    await lake.admin.query("CREATE TABLE main.nul AS SELECT 'a' || chr(0) AS v");
    await lake.admin.query("INSERT INTO main.nul VALUES ('m'), ('n')");
    expect(await rows("FROM main.nul WHERE v < 'c'")).toEqual([["a\0"]]);
    expect(await rows("SELECT count(*) FROM main.nul a JOIN (FROM main.nul ORDER BY v LIMIT 1) b USING (v)")).toEqual([
      ["1"],
    ]);
  });

  test("parameters arrive as they were sent", async () => {
    const parameters = ["\ufeffmark", "a\0b", "😀", 0.1, 2 ** 53 - 1, true, null];
    const expected = [[...parameters.slice(0, 4), "9007199254740991", true, null]];
    await lake.admin.query("CREATE TABLE main.bound (a TEXT, b TEXT, c TEXT, d DOUBLE, e BIGINT, f BOOLEAN, g DATE)");
    for (const client of [lake.admin, grpc]) {
      expect((await client.query("SELECT ?, ?, ?, ?, ?, ?, ?", { parameters })).rows).toEqual(expected);
      await client.query("INSERT INTO main.bound VALUES (?, ?, ?, ?, ?, ?, ?)", { parameters });
    }
    expect(await rows("FROM main.bound")).toEqual([...expected, ...expected]);
  });

  test("a sum of integers is stored with every digit", async () => {
    await lake.admin.query("CREATE TABLE main.total AS SELECT sum(x) AS total FROM (VALUES (9007199254740993)) t(x)");
    const columns = [{ name: "total", type: "DECIMAL(38,0)" }];
    expect(await lake.admin.query("FROM main.total")).toMatchObject({ columns, rows: [["9007199254740993"]] });
  });

  test("columns may share a name, and are told apart only where the format needs it", async () => {
    const sql = `SELECT 1 AS a, 2 AS a, 3 AS "A", 4 AS "x,""y"`;
    for (const client of [lake.admin, grpc]) {
      const { columns, rows } = await client.query(sql);
      expect([columns.map(({ name }) => name), ...rows]).toEqual([
        ["a", "a", "A", 'x,"y'],
        [1, 2, 3, 4],
      ]);
    }
    expect(String(await download({ sql }))).toBe('a,a,A,"x,""y"\n1,2,3,4\n');
    const line = JSON.parse(String(await download({ sql, format: FileFormat.JSONL })));
    expect(Object.values(line)).toEqual([1, 2, 3, 4]);
    const file = await oracle.query(`FROM read_parquet('${await downloadToFile(sql, FileFormat.PARQUET)}')`);
    expect([file.columns.map(({ name }) => name), ...file.rows]).toEqual([Object.keys(line), [1, 2, 3, 4]]);
  });
});

describe("text that DuckLake takes for a token of its templates", () => {
  test.each(["{SNAPSHOT_ID}", "{METADATA_CATALOG}"])("%s is stored and found, however it is spelt", async (token) => {
    await lake.admin.query("CREATE OR REPLACE TABLE main.tokens AS SELECT 'plain' AS v");
    const computed = `'{' || '${token.slice(1)}'`;
    const found = (value: string) => rows(`SELECT v FROM main.tokens WHERE v = ${value}`);
    expect([await found(`'${token}'`), await found(computed)]).toEqual([[], []]);

    await lake.admin.query(`INSERT INTO main.tokens VALUES ('${token}')`);
    await lake.admin.query(`INSERT INTO main.tokens SELECT ${computed}`);
    await lake.admin.query("INSERT INTO main.tokens VALUES ('zebra')");
    for (const value of [`'${token}'`, computed]) expect(await found(value)).toEqual([[token], [token]]);
    expect(await found("'plain'")).toEqual([["plain"]]);
    expect(await lake.admin.query(`DELETE FROM main.tokens WHERE v = ${computed}`)).toMatchObject({
      rowsAffected: 2,
    });
  });

  test.each(["{DATA_PATH}", "{COMMIT_EXTRA_INFO}"])(
    "%s, which would break the commit, is looked for and stored too",
    async (token) => {
      await lake.admin.query("CREATE OR REPLACE TABLE main.tokens AS FROM (VALUES ('a'), ('~')) t(v)");
      for (const value of [`'${token}'`, `'{' || '${token.slice(1)}'`]) {
        expect(await rows(`FROM main.tokens WHERE v = ${value}`)).toEqual([]);
        expect(await lake.admin.query(`DELETE FROM main.tokens WHERE v = ${value}`)).toMatchObject({ rowsAffected: 0 });
        await lake.admin.query(`INSERT INTO main.tokens VALUES (${value})`);
        expect(await rows(`FROM main.tokens WHERE v = ${value}`)).toEqual([[token]]);
        expect(await lake.admin.query(`DELETE FROM main.tokens WHERE v = ${value}`)).toMatchObject({ rowsAffected: 1 });
      }
    },
  );

  test("is refused in a comment, where it would be changed", async () => {
    await expect(rows("COMMENT ON SCHEMA main IS '{SNAPSHOT_ID}'")).rejects.toMatchObject({ reason: "INVALID_VALUE" });
  });
});

describe("a result", () => {
  test.each([
    { count: 10_000, maxRows: 0, length: 10_000, truncated: false },
    { count: 10_001, maxRows: 0, length: 10_000, truncated: true },
    { count: 3, maxRows: 2, length: 2, truncated: true },
    { count: 0, maxRows: 2, length: 0, truncated: false },
  ])("of $count rows with maxRows $maxRows has $length", async ({ count, maxRows, length, truncated }) => {
    for (const client of [lake.admin, grpc]) {
      const answer = await client.query(`SELECT range::INTEGER FROM range(${count}) ORDER BY 1 DESC`, { maxRows });
      expect(answer.rows.flat()).toEqual(Array.from({ length }, (_, index) => count - 1 - index));
      expect(answer.truncated).toBe(truncated);
    }
  });

  const failsLate = "SELECT CASE WHEN range = 900000 THEN error('too late') ELSE range END FROM range(1000000)";

  test("that fails late is an error, never a short answer", async () => {
    const failure = { reason: "INVALID_VALUE", message: expect.stringContaining("too late") };
    await expect(lake.admin.query(failsLate, { maxRows: 1_000_000 })).rejects.toMatchObject(failure);
    for (const format of [FileFormat.CSV, FileFormat.JSONL, FileFormat.PARQUET]) {
      await expect(download({ sql: failsLate, format })).rejects.toMatchObject(failure);
    }
  });

  test("is downloaded whole and in order, the same over REST and gRPC", async () => {
    const sql = "SELECT range AS n FROM range(400000) ORDER BY n DESC";
    const file = await download({ sql });
    const lines = ["n", ...Array.from({ length: 400_000 }, (_, index) => 399_999 - index), ""];
    expect(String(file) === lines.join("\n")).toBe(true);

    const [first, ...rest] = await grpc.stream(StatementService.method.downloadResult, { sql });
    expect(first?.part.value).toMatchObject({ rowCount: 400_000n, sizeBytes: BigInt(file.length) });
    expect(Buffer.concat(rest.map(({ part }) => part.value as Uint8Array)).equals(file)).toBe(true);
  });

  test("with no rows is downloaded with its columns", async () => {
    const sql = "SELECT 1 AS n WHERE false";
    expect(String(await download({ sql }))).toBe("n\n");
    expect(String(await download({ sql, format: FileFormat.JSONL }))).toBe("");
    const file = await oracle.query(`FROM read_parquet('${await downloadToFile(sql, FileFormat.PARQUET)}')`);
    expect(file).toEqual({ columns: [{ name: "n", type: "INTEGER" }], rows: [] });
  });

  test("as spreadsheet-safe CSV keeps formulas text, and numbers numbers", async () => {
    const sql = `SELECT '=1+1' AS "=a", '+1' b, '-1' c, '@x' d, ' =1' e, chr(9) || 'x' f, -1 g, -1.5 h, 'a=b' i, NULL j`;
    expect(String(await download({ sql, spreadsheetSafe: true })).replaceAll('"', "")).toBe(
      "\ufeff'=a,b,c,d,e,f,g,h,i,j\n'=1+1,'+1,'-1,'@x,' =1,'\tx,-1,-1.5,a=b,\n",
    );
    expect(String(await download({ sql }))).toMatch(/^=a,.*\n=1\+1,\+1,-1,@x,/);
  });
});
