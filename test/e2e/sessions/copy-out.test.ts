/** COPY TO STDOUT. A real Postgres is the oracle for every message's bytes. */
import { createDatabase } from "@lakehouse/testing";
import type pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { copy } from "../harness/copy.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message } from "../harness/pgwire.ts";

let lake: Lake;
let admin: Login;
let ours: pg.Client;
let theirs: pg.Client;

const texts = [
  "",
  null,
  "plain",
  'a"b',
  "a,b|c",
  "tab\tnew\nline\r",
  "\\",
  "\\.",
  "\\N",
  "nil",
  " é😀 ",
  "\b\f\v\x01",
  "it's",
];

beforeAll(async () => {
  lake = await borrowLake();
  admin = loginOf(lake, "admin@localhost", lake.adminToken);
  ours = await connectPostgres(admin);
  theirs = await connectPostgres({ connectionString: await createDatabase(), options: "-cTimeZone=UTC" });
  for (const client of [ours, theirs]) {
    await client.query('CREATE SCHEMA copy_out; CREATE TABLE copy_out.t (n int, "a,b" text)');
    await client.query(`INSERT INTO copy_out.t VALUES ${texts.map((_, n) => `(${n}, $${n + 1})`)}`, texts);
  }
});
afterAll(async () => {
  await Promise.all([ours.end(), theirs.end()]);
  await lake.stop();
});

async function expectSame(sql: string): Promise<void> {
  const [got, wanted] = await Array.fromAsync([ours, theirs], async (client) => {
    const { ending, data } = await copy(client, sql);
    return [ending, ...data.map((bytes) => bytes.toString(sql.includes("FORMAT binary") ? "hex" : "utf8"))];
  });
  expect(got).toEqual(wanted);
}

test.each([
  "copy_out.t TO STDOUT",
  'copy_out.t ("a,b") TO STDOUT CSV',
  "copy_out.t TO STDOUT (HEADER, DELIMITER '|', NULL 'a rather long NULL')",
  "copy_out.t TO STDOUT (FORMAT csv, HEADER true, FORCE_QUOTE *)",
  "copy_out.t TO STDOUT WITH DELIMITER AS E'\\t' NULL AS 'nil' CSV HEADER QUOTE '''' ESCAPE '\\' FORCE QUOTE n",
  "copy_out.t TO STDOUT (FORMAT binary)",
  "(SELECT n, ARRAY[n, NULL] FROM copy_out.t) TO STDOUT (FORMAT binary)",
  '(SELECT n FROM copy_out.t WHERE n < 0) TO STDOUT (FORMAT "binary")',
  "(SELECT n FROM copy_out.t WHERE n < 0) TO STDOUT CSV HEADER",
  "(SELECT n::int, repeat('x', (n % 100)::int) FROM generate_series(1, 20000) t(n)) TO STDOUT (FORMAT binary)",
  "(SELECT sum(n), count(*), 0.5::float8, min(n)::varchar(3), 1.50 FROM copy_out.t) TO STDOUT (FORMAT binary)",
  "(SELECT 1.5::numeric, '{}'::jsonb) TO STDOUT (FORMAT binary)",
  "copy_out.t TO STDOUT (QUOTE 'x')",
  "copy_out.t TO STDOUT (DELIMITER 'a')",
  "copy_out.t TO STDOUT (FORMAT csv, FORMAT csv)",
  "copy_out.t TO STDOUT (COLOUR 'red')",
  'copy_out.t (n) TO STDOUT (FORMAT csv, FORCE_QUOTE ("a,b"))',
  "copy_out.missing TO STDOUT",
  "copy_out.t TO 'out.csv'",
])("COPY %s", (rest) => expectSame(`COPY ${rest}`));

const edges = {
  boolean: ["true", "false"],
  smallint: ["-32768"],
  bigint: ["-9223372036854775808", "9223372036854775807"],
  real: ["NaN", "-Infinity", "1.5", "-0"],
  "double precision": ["Infinity", "5e-324", "-0"],
  date: ["infinity", "-infinity", "0001-01-01", "1999-12-31"],
  time: ["24:00:00", "00:00:00.000001"],
  timestamp: ["infinity", "-infinity", "1969-12-31 23:59:59.999999"],
  timestamptz: ["infinity", "2030-01-01 00:00:00+02"],
  interval: ["-1 year 2 days 00:00:03.5"],
  uuid: ["00000000-0000-0000-0000-000000000001", "ffffffff-0000-4000-8000-00000000000a"],
  bytea: ["", "abc"],
};

test.each(["", ", '[1]'::json"])("values at the edges have Postgres's bytes, whoever encodes them%s", async (more) => {
  const list = Object.entries(edges).flatMap(([type, values]) => [
    ...values.map((v) => `'${v}'::${type}`),
    `NULL::${type}`,
  ]);
  await expectSame(`COPY (SELECT ${list}${more}) TO STDOUT (FORMAT binary)`);
});

test.each([4, 9, 18, 38])(
  "Postgres reads each binary decimal of %i digits as the number that it was",
  async (precision) => {
    const patterns = [
      "9".repeat(precision),
      "1".padStart(precision, "0"),
      "1".padEnd(precision, "0"),
      "0".repeat(precision),
    ];
    for (const scale of new Set([0, 1, 2, precision - 2, precision - 1, precision])) {
      const numbers = patterns.flatMap((digits) => {
        const text = `0${digits.slice(0, precision - scale)}.${digits.slice(precision - scale)}`;
        return [text, `-${text}`].map((each) => `'${each}'::numeric(${precision}, ${scale})`);
      });
      await theirs.query(`CREATE TEMP TABLE numbers (${numbers.map((_, index) => `c${index} numeric`)})`);
      const { data } = await copy(ours, `COPY (SELECT ${numbers}) TO STDOUT (FORMAT binary)`);
      await copy(theirs, "COPY numbers FROM STDIN (FORMAT binary)", ...data);
      const { rows } = await theirs.query({ text: `SELECT ${numbers} UNION ALL TABLE numbers`, rowMode: "array" });
      await theirs.query("DROP TABLE numbers");
      expect.soft(rows[1], `scale ${scale}`).toEqual(rows[0]);
    }
  },
);

test("it runs in the extended protocol, and is audited as a download", async () => {
  using raw = await connectRaw(admin);
  const received = await raw.send(
    message("P", "", "COPY (SELECT 'audited copy') TO STDOUT CSV", 0),
    message("B", "", "", 0, 0, 0),
    message("D", Buffer.from("P"), ""),
    message("E", "", [0]),
    message("S"),
  );
  expect(received.map(({ type }) => type).join("")).toBe("12nHdcCZ");
  const { records } = await lake.admin.audit.listAuditRecords({ downloads: true });
  expect(records.map(({ statement }) => statement?.sql.trim())).toContain("SELECT 'audited copy'");
});

test("a client that reads slowly gets the same rows", async () => {
  const sql =
    "COPY (SELECT n, repeat(md5(n::text), 10) FROM generate_series(1, 60000) t(n) ORDER BY n) TO STDOUT BINARY";
  const { stream } = ours.connection;
  function dawdle(): void {
    stream.pause();
    setTimeout(() => stream.resume(), 2);
  }
  stream.on("data", dawdle);
  const got = await copy(ours, sql).finally(() => stream.off("data", dawdle));
  const wanted = await copy(theirs, sql);
  expect(got.ending).toBe("COPY 60000");
  expect(Buffer.concat(got.data).equals(Buffer.concat(wanted.data))).toBe(true);
});
