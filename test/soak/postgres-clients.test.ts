/** Other languages' drivers on the Postgres wire, and the wire's TLS. */
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startCluster } from "../e2e/harness/lake.ts";
import { connectPostgres, connectRaw, type Login, message, psql } from "../e2e/harness/pgwire.ts";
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
  await lake.admin.query("CREATE TABLE shop.jdbc (day DATE, moment TIMESTAMP, bytes BLOB, number DOUBLE)");
  await lake.admin.query("CREATE TABLE shop.jdbc_keyed (id INT PRIMARY KEY, parent INT REFERENCES jdbc_keyed)");
  await lake.admin.query("CREATE TABLE shop.psycopg (n INT)");
});
afterAll(async () => {
  await lake.stop();
  rmSync(folder, { recursive: true });
});

async function run(program: string, ...args: string[]): Promise<string[]> {
  const options = { cwd: join(import.meta.dirname, "postgres-clients"), env: environmentOf({}) };
  const { stdout } = await promisify(execFile)(program, [...args, String(ana.port), ana.user, ana.password], options);
  return stdout.trim().split("\n");
}

test("psycopg, and SQLAlchemy's reflection and transactions with pandas", async () => {
  expect(await run(join(repository, ".tools/python/bin/python"), "clients.py")).toEqual(["ok"]);
});

test("pgJDBC, with DatabaseMetaData, on a machine that is not in UTC", async () => {
  const jars = join(repository, ".tools/postgres-clients/*");
  expect(await run("java", "-XX:TieredStopAtLevel=1", "-Duser.timezone=Asia/Tokyo", "-cp", jars, "Jdbc.java")).toEqual([
    "valid: true shop 2",
    "catalogs: [lake]",
    "schemas: [pg_catalog, shop]",
    "tables: [jdbc_keyed_pkey INDEX null, jdbc TABLE null, jdbc_keyed TABLE null, orders TABLE All orders, psycopg TABLE null, recent VIEW null]",
    "columns: [id int4 0, total numeric 1, placed timestamptz 1, tags _text 1, card text 1]",
    "scale: [10 2]",
    "keys: [][][]",
    "primary key: [id 1 jdbc_keyed_pkey]",
    "index: [jdbc_keyed_pkey id]",
    "foreign key: [parent jdbc_keyed id]",
    "types: true",
    "described: numeric",
    "row: [1, 9.50, 2030-01-15T12:00Z, [a, b c], null]",
    "written: 1",
    "paged: 3000",
    "rolled back: [9]",
    "isolation: 4",
  ]);
  expect((await lake.admin.query("SELECT *, count(*) FROM shop.jdbc GROUP BY ALL")).rows).toEqual([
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
