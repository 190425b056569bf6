/** COPY FROM STDIN. A real Postgres is the oracle for what each input loads, and for whether it is refused. */
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { createDatabase } from "@lakehouse/testing";
import type pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { copy } from "../harness/copy.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message, psql } from "../harness/pgwire.ts";

let lake: Lake;
let admin: Login;
let ours: pg.Client;
let theirs: pg.Client;

beforeAll(async () => {
  lake = await borrowLake();
  admin = loginOf(lake, "admin@localhost", lake.adminToken);
  ours = await connectPostgres(admin);
  theirs = await connectPostgres({ connectionString: await createDatabase(), options: "-cTimeZone=UTC" });
  await onBoth(
    "CREATE SCHEMA copy_in; SET search_path = copy_in; CREATE TABLE t (n int, a text, b text DEFAULT 'none')",
  );
});
afterAll(async () => {
  await Promise.all([ours.end(), theirs.end()]);
  await lake.stop();
});

const onBoth = (sql: string) => Promise.all([ours, theirs].map(async (client) => (await client.query(sql)).rows));
const bytesOf = (text: string): Buffer => Buffer.from(text, "latin1");

test.each([
  ["", "1\ta\\tb\\nc\\\\\t\\N\n2\t\\101\\x42\\q\\\t\\x\t\\\\N\n3\t\xc3\xa9\t\n4\tno\tending"],
  ["", "5\tx\ty\r\n6\tsplit\\\nline\ty\r\n\\.\r\n"],
  ["", ""],
  ["(n, a) FROM STDIN (DELIMITER '|', NULL '', HEADER)", "ignored\r7|\r8|\\N\r"],
  ["CSV", '9,"a,""b""\n",\n10,"",a"b,"c\n11,\\., x \n\\.\n'],
  ["(a, n) FROM STDIN WITH CSV HEADER QUOTE '''' ESCAPE '\\'", "a,n\r\n'it\\'s \\\\ \\x\r\n',12\r\n"],
  [
    "(FORMAT csv, NULL 'nil', FORCE_NOT_NULL (a), FORCE_NULL (b), HEADER match)",
    'n,"a",b\n13,nil,"nil"\n14,"nil",nils\n',
  ],
])("%s loads %j", async (rest, data) => {
  const sql = rest.includes("STDIN") ? `COPY t ${rest}` : `COPY t FROM STDIN ${rest}`;
  const messages = [...bytesOf(data)].map((byte) => Buffer.of(byte));
  const wanted = await copy(theirs, sql, ...messages);
  expect(wanted.ending).toMatch(/^COPY/);
  expect(await copy(ours, sql, ...messages)).toEqual(wanted);
  const [got, rows] = await onBoth("SELECT * FROM t ORDER BY n");
  expect(got).toEqual(rows);
});

const header = "PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const nulls = "\xff".repeat(8);

test.each([
  ["", "1\ta\tb\n2\ta\n", 'Line 2, column "b"'],
  ["", "1\ta\tb\tc\n", "Line 1:"],
  ["", "1\ta\tb\n2\ta\tb\r\n", "Line 2:"],
  ["", "1\t\xe9\tb\n", 'Line 1, column "a"'],
  ["", "1\t\\0\tb\n", 'Line 1, column "a"'],
  ["", "1\tlong\xe9r text\tb\n", 'Line 1, column "a"'],
  ["", "1\tlon\\0er text\tb\n", 'Line 1, column "a"'],
  ["", "1\ta\\.b\tb\n", "Line 1"],
  ["CSV", '1,"a\n\n",b\n\n', "Line 4"],
  ["CSV", '1,a,b\n2,"open,b', 'Line 2, column "a"'],
  ["(FORMAT csv, HEADER match)", "n,b,a\n", "Line 1:"],
  ["BINARY", "1,a,b and then enough for a header\n", "header"],
  ["BINARY", `${header}\0\x02${nulls}`, "Line 1:"],
  ["BINARY", `${header}\0\x03\0\0\0\x04\0\0`, "ends too soon"],
  ["BINARY", `${header}\0\x03\0\0\0\x05\0\0\0\0\0${nulls}`, 'Line 1, column "n"'],
  ["BINARY", `${header}\xff\xffmore`, "trailer"],
])("%s refuses %j", async (options, data, place) => {
  const { ending } = await copy(theirs, `COPY t FROM STDIN ${options}`, bytesOf(data));
  const refusal = { ending, message: expect.stringContaining(place) };
  expect(await copy(ours, `COPY t FROM STDIN ${options}`, bytesOf(data))).toMatchObject(refusal);
});

test("a value is rounded only where Postgres rounds it, and a time is read in the session's zone", async () => {
  await onBoth("CREATE TABLE exact (n int, d numeric(4, 1), v varchar(2), at timestamptz); SET TIME ZONE 'Asia/Tokyo'");
  for (const row of ["1.5,,,", ",1000,,", ",,abc,", "1,1.25,ab,2030-01-01 09:00"]) {
    const [got, wanted] = await Promise.all(
      [ours, theirs].map((client) => copy(client, "COPY exact FROM STDIN CSV", row)),
    );
    expect(got?.ending === "COPY 1", row).toBe(wanted?.ending === "COPY 1");
  }
  const [got, wanted] = await onBoth("SET TIME ZONE 'UTC'").then(() => onBoth("TABLE exact"));
  expect(got).toEqual(wanted);
});

test.each([
  [4, 0],
  [4, 4],
  [9, 1],
  [12, 2],
  [16, 7],
  [18, 0],
  [18, 3],
  [18, 17],
  [20, 2],
])("a binary numeric(%i, %i) is rounded and refused as in Postgres", async (precision, scale) => {
  const table = `numeric_${precision}_${scale}`;
  await onBoth(`CREATE TABLE ${table} (n numeric(${precision}, ${scale}))`);
  const nines = "9".repeat(precision);
  const units = [
    "0",
    "0.00005",
    "0.49999",
    "0.5",
    "1.5",
    "1000.05",
    nines,
    `${nines}.49`,
    "4294967296",
    "9007199254740993",
  ];
  const fitting = units.filter((count) => count.replace(/\..*/, "").length <= precision);
  async function load(counts: string[], edit = (bytes: Buffer) => bytes) {
    const values = counts.flatMap((count) => [`(${count}e-${scale})`, `(-${count}e-${scale})`]);
    const { data } = await copy(theirs, `COPY (SELECT n::numeric FROM (VALUES ${values}) v(n)) TO STDOUT BINARY`);
    const bytes = edit(Buffer.concat(data));
    const [got, wanted] = await Promise.all(
      [ours, theirs].map((to) => copy(to, `COPY ${table} FROM STDIN BINARY`, bytes)),
    );
    return [got?.ending, wanted?.ending];
  }
  expect(await load(fitting)).toEqual(Array(2).fill(`COPY ${2 * fitting.length}`));
  // The first value says that its scale is 0, which hides its fraction.
  const hidden = (bytes: Buffer) => bytes.fill(0, header.length + 12, header.length + 14);
  expect(await load(["7.7"], hidden)).toEqual(["COPY 2", "COPY 2"]);
  for (const count of [`${nines}.5`, `1${nines}`, `1${"0".repeat(400)}`])
    expect((await load([count])).map((ending) => ending?.slice(0, 2))).toEqual(["22", "22"]);
  const [got, wanted] = await onBoth(`SELECT n FROM ${table} ORDER BY n`);
  expect(got).toEqual(wanted);
});

test("it obeys grants and policies both ways, and refuses a writer before any row is sent", async () => {
  await ours.query("CREATE TABLE people (n int, secret int); INSERT INTO people VALUES (1, 11), (2, 22)");
  const user = "copier@example.com";
  const login = loginOf(lake, user, (await lake.user(user)).token);
  await using client = await connectPostgres(login);
  using raw = await connectRaw(login);
  const answer = async () => (await raw.send(message("Q", "COPY copy_in.people FROM STDIN")))[0]?.body.toString();
  expect(await answer()).toContain("42P01");
  await lake.admin.projects.createGrant({
    project: "lake",
    privilege: Privilege.WRITE,
    schema: "copy_in",
    grantee: user,
  });
  await lake.cli(["policy", "set", "copy_in.people", "--filter", "n = 1", "--mask", "secret=NULL"]);
  expect(await answer()).toContain("42501");
  expect((await copy(client, "COPY copy_in.people TO STDOUT")).data.join("")).toBe("1\t\\N\n");
  expect(await copy(client, "COPY copy_in.people TO STDOUT BINARY")).toEqual(
    await copy(theirs, "COPY (SELECT 1, NULL::int) TO STDOUT BINARY"),
  );
});

test("rows after an end marker are refused, where Postgres would drop them", async () => {
  expect(await copy(ours, "COPY t (a) FROM STDIN CSV", "a\n\\.\nb\n")).toMatchObject({ ending: "22P04" });
});

const edges = {
  boolean: ["true", "false"],
  smallint: ["-32768", "7"],
  integer: ["2147483647", "-1"],
  bigint: ["-9223372036854775808", "4294967296"],
  real: ["NaN", "-0", "1.1"],
  "double precision": ["-Infinity", "-0", "5e-324"],
  "numeric(38, 9)": ["-0.000000001", "12345678901234567890123456789.5", "0", "10000"],
  text: ["", "é\t\\😀", "{SNAPSHOT_ID}"],
  date: ["infinity", "-infinity", "1999-12-31"],
  time: ["24:00:00", "00:00:00.000001"],
  timestamp: ["infinity", "-infinity", "1969-12-31 23:59:59.999999", "2031-05-06 07:08:09"],
  timestamptz: ["2030-01-01 00:00:00+02", "200000-01-01 00:00:00+00"],
  uuid: ["ffffffff-0000-4000-8000-00000000000a"],
  json: ['{"a": [1, 2]}'],
  jsonb: ['{"b":1,  "a": "\\u00e9"}'],
  numeric: ["1.08765", "-100"],
  "varchar(3)": ["abc"],
  bytea: ["\\x00ff5c", ""],
  "int[]": ["{1,NULL}", "{}"],
  "text[]": ['{"a,b","\\"",NULL,"NULL",""}'],
};

test.each(["binary", "text", "csv"])(
  "values at the edges come from Postgres and go back unchanged, in %s",
  async (format) => {
    const columns = Object.entries(edges);
    await onBoth(`CREATE TABLE ${format}_edges (n int, ${columns.map(([type], index) => `c${index} ${type}`)})`);
    for (let n = 0; n < 5; n++) {
      const values = [n, ...columns.map(([, each]) => each[n] ?? null)];
      await theirs.query(`INSERT INTO ${format}_edges VALUES (${values.map((_, index) => `$${index + 1}`)})`, values);
    }
    const { data } = await copy(theirs, `COPY ${format}_edges TO STDOUT (FORMAT ${format})`);
    expect(await copy(ours, `COPY ${format}_edges FROM STDIN (FORMAT ${format})`, ...data)).toEqual({
      ending: "COPY 5",
      data: [],
    });
    const [got, wanted] = await onBoth(`SELECT * FROM ${format}_edges ORDER BY n`);
    expect(got).toEqual(wanted);
  },
);

test("many rows of scattered integers come from Postgres and go back unchanged", async () => {
  await onBoth(
    "CREATE TABLE scattered (n int, s smallint, i int, b bigint, d numeric(18, 4), t timestamp, rare bigint)",
  );
  await theirs.query(`INSERT INTO scattered
    SELECT n, b % 32768, nullif(b >> 32, 0), CASE WHEN n % 7 > 0 THEN b END, (b / 10)::numeric * 0.0001,
      timestamp '2000-01-01' + (b >> 12) * interval '1 microsecond', CASE WHEN n = 66000 THEN b END
    FROM generate_series(1, 66049) n, hashint8extended(n, 0) b`);
  const { data } = await copy(theirs, "COPY scattered TO STDOUT BINARY");
  expect(await copy(ours, "COPY scattered FROM STDIN BINARY", Buffer.concat(data))).toMatchObject({
    ending: "COPY 66049",
  });
  const back = await copy(ours, "COPY scattered TO STDOUT BINARY");
  await theirs.query("CREATE TABLE returned (LIKE scattered)");
  expect(await copy(theirs, "COPY returned FROM STDIN BINARY", Buffer.concat(back.data))).toMatchObject({
    ending: "COPY 66049",
  });
  expect((await theirs.query("TABLE scattered EXCEPT TABLE returned LIMIT 3")).rows).toEqual([]);
});

test("a bad row names its line, and nothing is loaded", async () => {
  await ours.query("CREATE TABLE keyed (id int PRIMARY KEY, name text NOT NULL, size int DEFAULT 1 CHECK (size < id))");
  const good = Array.from({ length: 70_000 }, (_, index) => `${index + 10},name\n`).join("");
  const load = (...data: string[]) => copy(ours, "COPY keyed (id, name) FROM STDIN CSV HEADER", "id,name\n", ...data);
  const refusal = (ending: RegExp, place: RegExp) => ({
    ending: expect.stringMatching(ending),
    message: expect.stringMatching(place),
  });
  expect(await load(good, "x,name\n", "y,name\n")).toMatchObject(refusal(/^22/, /^Line 70002, column "id"/));
  expect(await load("2,a\n3,\n")).toMatchObject(refusal(/23502/, /^Line 3, column "name"/));
  expect(await load('2,"a\n\n"\n3,\n')).toMatchObject(refusal(/23502/, /^Line 5, column "name"/));
  expect(await load("2,a\n1,b\n")).toMatchObject(refusal(/23514/, /^Line 3:/));
  expect(await load("2,a\n3,b\n2,c\n")).toMatchObject(refusal(/23505/, /^Line 4:/));
  expect(await load(good)).toMatchObject({ ending: "COPY 70000" });
  expect(await load("2,a\n500,b\n")).toMatchObject(refusal(/23505/, /^Line 3:/));
  expect((await ours.query("SELECT sum(size)::int AS n, max(id) AS id FROM keyed")).rows).toEqual([
    { n: 70_000, id: 70_009 },
  ]);
});

test("it is part of its transaction, and fills a temporary table", async () => {
  await ours.query("CREATE TABLE target (n int)");
  await ours.query("BEGIN; CREATE TEMP TABLE staged (n int) ON COMMIT DROP");
  await copy(ours, "COPY staged FROM STDIN", "1\n2\n");
  await ours.query("INSERT INTO target SELECT n * 10 FROM staged; SAVEPOINT s");
  await copy(ours, "COPY target FROM STDIN", "3\n");
  expect((await copy(ours, "COPY target FROM STDIN", "4\nx\n")).message).toMatch(/^Line 2/);
  await ours.query("ROLLBACK TO s");
  await copy(ours, "COPY target FROM STDIN", "5\n");
  const committed = async () => (await lake.admin.query("SELECT n FROM copy_in.target ORDER BY n")).rows.flat();
  expect(await committed()).toEqual([]);
  await ours.query("COMMIT");
  expect(await committed()).toEqual([5, 10, 20]);
});

test("in the extended protocol it ignores an early Sync, and the client can give it up", async () => {
  await ours.query("CREATE TABLE extended (n int)");
  using raw = await connectRaw(admin);
  const opening = [
    message("P", "", "COPY copy_in.extended FROM STDIN", 0),
    message("B", "", "", 0, 0, 0),
    message("E", "", [0]),
    message("S"),
  ];
  const types = async (row: string, ...ending: Buffer[]) =>
    (await raw.send(...opening, message("d", Buffer.from(row)), ...ending, message("S")))
      .map(({ type }) => type)
      .join("");
  expect(await types("1\n", message("f", "changed my mind"), message("d", Buffer.from("late")))).toBe("12GEZ");
  expect(await types("2\n", message("c"))).toBe("12GCZ");
  expect((await ours.query("TABLE extended")).rows).toEqual([{ n: 2 }]);
});

test("psql's \\copy goes both ways", async () => {
  await ours.query("CREATE TABLE by_psql (n int, a text)");
  const sent = await psql(
    admin,
    "-c",
    "\\copy copy_in.by_psql FROM PROGRAM 'echo 1,one' CSV",
    "-c",
    "\\copy copy_in.by_psql TO STDOUT",
  );
  expect(sent).toMatchObject({ stdout: "COPY 1\n1\tone\n", stderr: "" });
});
