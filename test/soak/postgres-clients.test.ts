/** Other languages' drivers on the Postgres wire, and the wire's TLS. */
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { DuckDBInstance } from "@duckdb/node-api";
import { Privilege } from "@lakehouse/proto/v1";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { type Lake, startCluster } from "../e2e/harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message, psql } from "../e2e/harness/pgwire.ts";
import { environmentOf, repository } from "../e2e/harness/programs.ts";
import { openShop } from "../e2e/harness/shop.ts";

const folder = mkdtempSync(join(tmpdir(), "lakehouse-wire-"));
const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
let lake: Lake;
let ana: Login;

beforeAll(async () => {
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=wire -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...request, "-out", cert, "-keyout", key], { stdio: "ignore" });
  const gateway = {
    LAKEHOUSE_PGWIRE_CERT_FILE: cert,
    LAKEHOUSE_PGWIRE_KEY_FILE: key,
    LAKEHOUSE_PGWIRE_CONNECTIONS: "10",
    LAKEHOUSE_PGWIRE_CONNECTIONS_PER_PRINCIPAL: "20",
  };
  lake = await startCluster({ environmentOf: { gateway } });
  ana = await openShop(lake);
  await lake.admin.query("CREATE SCHEMA work");
  await lake.admin.projects.createGrant({
    project: "lake",
    privilege: Privilege.WRITE,
    schema: "work",
    grantee: ana.user,
  });
  await lake.admin.query("CREATE TABLE work.jdbc (day DATE, moment TIMESTAMP, bytes BLOB, number DOUBLE)");
  await lake.admin.query("CREATE TABLE work.jdbc_keyed (id INT PRIMARY KEY, parent INT REFERENCES jdbc_keyed)");
});
afterAll(async () => {
  await lake.stop();
  rmSync(folder, { recursive: true });
});

async function run({ port, user, password }: Login, program: string, ...args: string[]): Promise<string[]> {
  const env = environmentOf({ HOME: folder, DLT_DATA_DIR: folder, RUNTIME__DLTHUB_TELEMETRY: "false" });
  const options = { cwd: join(import.meta.dirname, "postgres-clients"), env };
  const { stdout } = await promisify(execFile)(program, [...args, String(port), user, password], options);
  return stdout.trim().split("\n");
}

/** Each script holds its own assertions, and fails with the first that is false. */
const python = (client: string, login = ana) =>
  run(login, join(repository, ".tools/python/bin/python"), `use_${client}.py`);

test.for(["psycopg", "asyncpg", "sqlalchemy", "pandas", "polars", "adbc", "connectorx", "ibis"])(
  "%s, with its default settings",
  (client) => python(client),
);

test("dlt's Postgres destination", () => python("dlt", loginOf(lake, "admin@localhost", lake.adminToken)));

test("psql's \\copy, out under a policy and in again", async () => {
  const file = join(folder, "orders.csv");
  const commands = [
    `\\copy shop.orders TO '${file}' csv header`,
    "CREATE TABLE work.psql (id int, total numeric(10,2), placed timestamptz, tags text[], card text)",
    `\\copy work.psql FROM '${file}' csv header`,
    "\\dt work.psql",
    "SELECT * FROM work.psql ORDER BY id",
  ];
  const { stdout, stderr } = await psql(ana, "-qAt", ...commands.flatMap((command) => ["-c", command]));
  expect([stderr, ...stdout.trim().split("\n")]).toEqual([
    "",
    "work|psql|table|admin@localhost",
    '1|9.50|2030-01-15 12:00:00+00|{a,"b c"}|',
    "3|0.25|2030-02-01 00:00:00+00|{}|",
    "4|0.50|2030-02-28 00:00:00+00||",
  ]);
});

test("DuckDB's ATTACH", async () => {
  const duckdb = await (await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" })).connect();
  onTestFinished(() => duckdb.closeSync());
  const rows = async (sql: string) => (await duckdb.runAndReadAll(sql)).getRowsJson();
  const { host, port, user, password } = ana;
  await duckdb.run(`LOAD '${join(repository, ".tools/extensions/postgres_scanner.duckdb_extension")}';
    ATTACH 'host=${host} port=${port} user=${user} password=${password} dbname=lake' AS lake (TYPE postgres)`);
  expect(await rows("SHOW TABLES FROM lake.shop")).toEqual([["orders"], ["recent"]]);
  expect(await rows("SELECT id, total, tags, card FROM lake.shop.orders WHERE id < 4 ORDER BY id")).toEqual([
    [1, "9.50", ["a", "b c"], null],
    [3, "0.25", [], null],
  ]);
  await duckdb.run(`CREATE TABLE lake.work.duckdb AS SELECT id, placed, tags FROM lake.shop.orders;
    INSERT INTO lake.work.duckdb SELECT 5, NULL, ['x']`);
  expect(await rows("SELECT count(*), sum(id), max(tags) FROM lake.work.duckdb")).toEqual([["4", "13", ["x"]]]);
  await duckdb.run("DETACH lake");
});

test("pgJDBC, with DatabaseMetaData, on a machine that is not in UTC", async () => {
  const jars = join(repository, ".tools/postgres-clients/*");
  expect(
    await run(ana, "java", "-XX:TieredStopAtLevel=1", "-Duser.timezone=Asia/Tokyo", "-cp", jars, "Jdbc.java"),
  ).toEqual([
    "valid: true shop 2",
    "catalogs: [lake]",
    "schemas: [pg_catalog, shop, work]",
    "tables: [orders TABLE All orders, recent VIEW null]",
    "keyed: [jdbc_keyed_pkey INDEX, jdbc TABLE, jdbc_keyed TABLE]",
    "columns: [id int4 0, total numeric 1, placed timestamptz 1, tags _text 1, card text 1]",
    "scale: [10 2]",
    "keys: [][][]",
    "primary key: [id 1 jdbc_keyed_pkey]",
    "index: [jdbc_keyed_pkey id]",
    "foreign key: [parent jdbc_keyed id]",
    "types: true",
    "keywords: true",
    "zoned: [2030-01-15 21:00:00+09 2030-01-15 00:00:00+09]",
    "described: numeric",
    "row: [1, 9.50, 2030-01-15T12:00Z, [a, b c], null]",
    "written: 1",
    "paged: 3000",
    "rolled back: [9]",
    "isolation: 4",
  ]);
  expect((await lake.admin.query("SELECT *, count(*) FROM work.jdbc GROUP BY ALL")).rows).toEqual([
    ["2030-01-02", "2030-01-02 03:04:05.678", "\\x00\\xFF", 0.1, "8"],
  ]);
});

test("TLS is verified, carries a large result, and takes no bytes that came before it", async () => {
  const database = `dbname=lake sslmode=verify-full sslrootcert=${cert}`;
  const { stdout, stderr } = await psql({ ...ana, database }, "-Atc", "FROM range(500000)");
  expect([stderr, stdout.trim().split("\n").length]).toEqual(["", 500_000]);
  await using client = await connectPostgres({ ...ana, ssl: { ca: readFileSync(cert) } });
  expect((await client.query("SELECT 1 AS n")).rows).toEqual([{ n: 1 }]);
  using early = await connectRaw(ana, Buffer.concat([message("", 1234, 5679), message("", 3, 0, "user", "x", "")]));
  expect(String(early.greeting[0]?.body)).toContain("before TLS");
});

test("a connection past the limit is told so", async () => {
  const tries = await Promise.allSettled(Array.from({ length: 11 }, () => connectPostgres(ana)));
  const refusals = tries.flatMap((each) => (each.status === "rejected" ? each.reason.code : []));
  expect(new Set(refusals)).toEqual(new Set(["53300"]));
  await Promise.all(tries.map((each) => each.status === "fulfilled" && each.value.end()));
});
