/** The Postgres wire, through `psql`, node-postgres and bare messages. A real Postgres is the oracle for values. */
import { createClient } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type DevLake, startLake } from "./harness/lake.ts";
import { connectPostgres, connectRaw, type Login, loginOf, message, psql, type Received } from "./harness/pgwire.ts";
import { askPostgres } from "./harness/postgres.ts";

let lake: DevLake;
let admin: Login;
let ana: Login;

beforeAll(async () => {
  lake = await startLake();
  admin = loginOf(lake, "admin@localhost", lake.adminToken);
  ana = loginOf(lake, "ana@example.com", (await lake.user("ana@example.com")).token);
  for (const sql of [
    "CREATE SCHEMA shop",
    "CREATE SCHEMA secret",
    "CREATE TABLE secret.plans (secret_column INT)",
    "CREATE TABLE shop.secret_costs (secret_column INT)",
    "CREATE TABLE shop.log (n INT)",
    "CREATE TABLE shop.orders (id INT NOT NULL, total DECIMAL(10,2) DEFAULT 0, card INT DEFAULT 4242, tags TEXT[])",
    "INSERT INTO shop.orders VALUES (1, 9.5, 1111, ['a']), (2, 20, 2222, NULL)",
    "COMMENT ON COLUMN shop.orders.total IS 'With tax'",
    "CREATE VIEW shop.recent AS SELECT id FROM shop.orders",
  ]) {
    await lake.admin.query(sql);
  }
  for (const table of ["orders", "recent"]) {
    const grant = { project: "lake", privilege: Privilege.READ, schema: "shop", table, grantee: ana.user };
    await lake.admin.projects.createGrant(grant);
  }
  await lake.admin.projects.createProject({ name: "secret_project" });
  await lake.cli(["policy", "set", "shop.orders", "--filter", "id = 1", "--mask", "card=digest"]);
});
afterAll(() => lake.stop());

const inDuckDb = "SET lakehouse.dialect = duckdb";
const sync = message("S");
const typesOf = (received: Received[]) => received.map(({ type }) => type).join("");
const stateOf = (received: Received[]) => /\0C(\w{5})\0/.exec(String(received.find((m) => m.type === "E")?.body))?.[1];
const cellsOf = (received: Received[]) =>
  received.filter(({ type }) => type === "D").map(({ body }) => body.subarray(6));
const parse = (sql: string, name = "") => message("P", name, sql, 0);
const bind = (statement = "", portal = "") => message("B", portal, statement, 0, 0, 0);
const execute = (rows = 0, portal = "") => message("E", portal, [rows]);

describe("logging in", () => {
  test.each([
    ["a wrong token", () => ({ password: "lh_wrong" }), "28P01"],
    ["another's token", () => ({ password: admin.password }), "28P01"],
    ["a missing project", () => ({ database: "nowhere" }), "3D000"],
    ["a hidden project", () => ({ database: "secret_project" }), "3D000"],
    ["an unknown time zone", () => ({ options: "-c TimeZone=Asia/Atlantis" }), "22000"],
    ["an unknown setting", () => ({ options: "-c work_mem=1GB" }), "42704"],
  ])("with %s is refused", async (_, change, code) => {
    await expect(connectPostgres({ ...ana, ...change() })).rejects.toMatchObject({ code, severity: "FATAL" });
  });

  test("a token that is revoked meanwhile fails the next statement, and ends the connection", async () => {
    const { token } = await lake.user("leaver@example.com");
    using client = await connectRaw(loginOf(lake, "Leaver@example.com", token));
    expect(cellsOf(await client.send(message("Q", "SELECT current_user"))).map(String)).toEqual(["leaver@example.com"]);
    await lake.admin.identity.updatePrincipal({ name: "leaver@example.com", disabled: true });
    const received = [...(await client.send(message("Q", "SELECT 1"))), ...(await client.send())];
    // The connection may have been ended before the statement came.
    expect(typesOf(received)).toMatch(/^(EZ)?E$/);
    expect(stateOf(received)).toBe(received.length > 1 ? "28000" : "57P05");
    expect(String(received.at(-1)?.body)).toMatch(/FATAL.*57P05.*token was revoked/);
  });
});

describe("psql", () => {
  const show = async (command: string, login = ana) => {
    const { stdout, stderr } = await psql(login, "-At", "-c", "SET search_path = main, shop", "-c", command);
    expect(stderr).toBe("");
    return stdout.trim().split("\n").slice(1);
  };

  test("lists what the caller may read, with the types that they get", async () => {
    expect(await show("\\dn")).toEqual(["shop|admin@localhost"]);
    expect(await show("\\dt")).toEqual(["shop|orders|table|admin@localhost"]);
    expect(await show("\\dt s*.*")).toEqual(["shop|orders|table|admin@localhost"]);
    expect(await show("\\d")).toEqual(["shop|orders|table|admin@localhost", "shop|recent|view|admin@localhost"]);
    for (const command of ["\\l", "\\l+"])
      expect((await show(command)).map((line) => line.split("|")[0])).toEqual(["lake"]);
    expect(await show("\\d orders")).toEqual([
      "id|integer||not null|",
      "total|numeric(10,2)|||0.00",
      "card|text|||",
      "tags|text[]|||",
    ]);
    expect((await show("\\d+ shop.orders"))[1]).toContain("With tax");
    expect(await show("\\d recent")).toEqual(["id|integer|||"]);
    expect(await show("\\dt *.*", admin)).toHaveLength(4);
    for (const command of ["\\dt+", "\\dv", "\\du", "\\di", "\\dn+"]) {
      expect((await psql(ana, "-c", command)).stderr).not.toContain("ERROR");
    }
  });

  test("no table of pg_catalog tells of what is hidden", async () => {
    const tables = "class namespace attribute attrdef description tables views database roles".split(" ");
    const { stdout, stderr } = await psql(ana, ...tables.flatMap((name) => ["-c", `SELECT * FROM pg_${name}`]));
    expect(stderr).toBe("");
    expect(stdout).toContain("orders");
    expect(stdout).not.toMatch(/secret|4242|leaver|SELECT id/);
  });

  test("a catalog function's value can be cast to a reference", async () => {
    const casts = "to_regtype('int4')::regtype, pg_catalog.pg_get_serial_sequence('orders', 'id')::regclass::oid";
    expect(await show(`SELECT ${casts}`)).toEqual(["integer|"]);
  });

  test("points at an error, and prints tags and a filtered result", async () => {
    const { stderr } = await psql(ana, "-c", "SELECT '😀', nope FROM shop.orders");
    expect(stderr).toMatch(/ERROR: .*nope[\s\S]*LINE 1: /);
    const script =
      "CREATE TABLE shop.t (n INT); INSERT INTO shop.t VALUES (1), (2); DELETE FROM shop.t; DROP TABLE shop.t";
    expect((await psql(admin, "-c", script)).stdout).toBe("CREATE TABLE\nINSERT 0 2\nDELETE 2\nDROP TABLE\n");
    expect(await show("SELECT id, total, tags FROM orders")).toEqual(["1|9.50|{a}"]);
  });
});

/** DuckDB's value, the type that carries it, and the same value for Postgres. */
const values: [string, string, string][] = [
  ["true", "bool", "true"],
  ["(-128)::TINYINT", "int2", "-128"],
  ["65535::USMALLINT", "int4", "65535"],
  ["(-9223372036854775808)::BIGINT", "int8", "-9223372036854775808"],
  ["18446744073709551615::UBIGINT", "numeric", "18446744073709551615"],
  ["(-0.00005)::DECIMAL(5,5)", "numeric", "-0.00005"],
  ["0::DECIMAL(5,2)", "numeric", "0.00"],
  ["100000000.10::DECIMAL(38,2)", "numeric", "100000000.10"],
  ["0.1::FLOAT", "float4", "0.1"],
  ["'-0'::DOUBLE", "float8", "-0"],
  ["'-inf'::DOUBLE", "float8", "-Infinity"],
  ["'nan'::DOUBLE", "float8", "NaN"],
  ["5e-324::DOUBLE", "float8", "5e-324"],
  ["''", "text", ""],
  [`chr(65279) || ' "a",\r\n\\ 😀'`, "text", '\ufeff "a",\r\n\\ 😀'],
  ["'\\x00\\xFFa'::BLOB", "bytea", "\\x00ff61"],
  ["''::BLOB", "bytea", "\\x"],
  ["'0fe1a9b2-0000-4000-8000-00000000000f'::UUID", "uuid", "0fe1a9b2-0000-4000-8000-00000000000f"],
  [`'{"a": 1.10}'::JSON`, "json", '{"a": 1.10}'],
  ["DATE '1999-12-31'", "date", "1999-12-31"],
  ["DATE '0044-03-15 (BC)'", "date", "0044-03-15 BC"],
  ["DATE '500000-01-01'", "date", "500000-01-01"],
  ["DATE '-infinity'", "date", "-infinity"],
  ["TIME '24:00:00'", "time", "24:00:00"],
  ["TIMETZ '01:02:03.04-05:30'", "timetz", "01:02:03.04-05:30"],
  ["TIMESTAMP '1969-12-31 23:59:59.999999'", "timestamp", "1969-12-31 23:59:59.999999"],
  ["TIMESTAMP '0001-02-03 (BC) 04:05:06'", "timestamp", "0001-02-03 04:05:06 BC"],
  ["TIMESTAMP 'infinity'", "timestamp", "infinity"],
  ["TIMESTAMPTZ '2030-06-01 12:00:00.5+02'", "timestamptz", "2030-06-01 10:00:00.5+00"],
  ["TIMESTAMP_NS '2030-06-01 12:00:00.123456789'", "text", "2030-06-01 12:00:00.123456789"],
  ["INTERVAL '-14 months 3 days -100:00:00.25'", "interval", "-14 mons +3 days -100:00:00.25"],
  ["INTERVAL '-1 day 02:00:00'", "interval", "-1 days +02:00:00"],
  ["[1, NULL]", "_int4", "{1,NULL}"],
  ["[]::DATE[]", "_date", "{}"],
  [`['NULL', NULL, '', ' a"\\,{}']`, "_text", '{"NULL",NULL,""," a\\"\\\\,{}"}'],
  ["['\\x01'::BLOB]", "_bytea", '{"\\\\x01"}'],
  ["{a: [1.50], b: NULL}", "json", '{"a":["1.50"],"b":null}'],
];

test.each(values)("%s travels as %s, in text and in binary, both ways", async (value, type, same) => {
  const [{ oid, send }] = await askPostgres(
    lake.controlUrl,
    `SELECT oid::int, typsend::text AS send FROM pg_type WHERE typname = '${type}'`,
  );
  const inPostgres = async (text: string): Promise<Buffer> =>
    (await askPostgres(lake.controlUrl, `SELECT ${send}($q$${text}$q$::${type}) AS bytes`))[0].bytes;
  const expected = await inPostgres(same);
  using client = await connectRaw(ana);
  await client.send(message("Q", inDuckDb));
  // A read's first run and its later ones are encoded in different ways.
  for (const run of [1, 2]) {
    const [description, ...rest] = await client.send(message("Q", `SELECT ${value} AS v`));
    expect(description?.body.readInt32BE(10), `run ${run}: ${description?.body}`).toBe(oid);
    expect(await inPostgres(String(cellsOf(rest)[0]))).toEqual(expected);
  }
  const binary = await client.send(parse(`SELECT ${value}`), message("B", "", "", 0, 0, 1, 1), execute(), sync);
  expect(cellsOf(binary)).toEqual([expected]);
  for (const [format, bytes] of [Buffer.from(same), expected].entries()) {
    const echoed = await client.send(
      message("P", "", "SELECT $1", 1, [oid]),
      message("B", "", "", 1, format, 1, [bytes.length], bytes, 1, 1),
      execute(),
      sync,
    );
    expect(cellsOf(echoed), String(echoed.find((each) => each.type === "E")?.body)).toEqual([expected]);
  }
});

describe("results", () => {
  test("NULLs of every type stay NULL, and differ from empty text", async () => {
    await using client = await connectPostgres(ana);
    await client.query(inDuckDb);
    const nulls = values.map(([value]) => `CASE WHEN false THEN ${value} END`);
    for (const [list, row] of [
      [`${nulls}, ''`, [...nulls.map(() => null), ""]],
      ["NULL::TEXT", [null]],
    ] as const) {
      for (const _ of [1, 2])
        expect((await client.query({ text: `SELECT ${list}`, rowMode: "array" })).rows).toEqual([row]);
    }
  });

  test("a result is whole, also when a read that was small has grown", async () => {
    await using client = await connectPostgres(ana);
    const text = `SELECT i::INT AS i, repeat('"\n,', i::INT % 5) AS s FROM range($1::INT) t(i)`;
    for (const count of [0, 3, 10_001, 150_000]) {
      const { rows, rowCount } = await client.query({ name: "numbers", text, values: [count] });
      expect([rowCount, rows.length]).toEqual([count, count]);
      expect(rows.every(({ i, s }, index) => i === index && s === '"\n,'.repeat(i % 5))).toBe(true);
    }
    expect((await client.query("SELECT repeat('\"', 5000000) AS s")).rows[0].s).toHaveLength(5_000_000);
  });

  test("a late failure is an error, with no row before it", async () => {
    using client = await connectRaw(ana);
    const sql = "SELECT CASE WHEN i < 299999 THEN i ELSE error('late') END FROM range(300000) t(i)";
    expect(typesOf(await client.send(message("Q", sql)))).toBe("EZ");
  });

  test("parameters stay values", async () => {
    await using client = await connectPostgres(admin);
    const text = "SELECT id, $2 AS note FROM shop.orders WHERE id = ANY($1::int[]) AND total > $3 LIMIT $4";
    const note = "'); DROP TABLE shop.orders; -- $1 version()";
    for (let run = 0; run < 6; run++) {
      expect((await client.query({ name: "q", text, values: [[2, 3], note, 1.5, 5] })).rows).toEqual([{ id: 2, note }]);
    }
  });
});

describe("the extended protocol", () => {
  test("a row limit suspends a portal, which a transaction block keeps open", async () => {
    using client = await connectRaw(ana);
    await client.send(message("Q", "BEGIN"));
    expect(typesOf(await client.send(parse("FROM range(5)"), bind("", "p"), execute(2, "p"), sync))).toBe("12DDsZ");
    const rest = await client.send(execute(2, "p"), execute(2, "p"), sync);
    expect([typesOf(rest), cellsOf(rest).map(String)]).toEqual(["DDsDCZ", ["2", "3", "4"]]);
    await client.send(message("Q", "COMMIT"));
    expect(stateOf(await client.send(execute(2, "p"), sync))).toBe("34000");
  });

  test("describing runs nothing", async () => {
    using client = await connectRaw(admin);
    for (const [sql, answer] of [
      ["SELECT error('ran') FROM shop.orders WHERE id = $1", "1tTZ"],
      ["EXPLAIN ANALYZE SELECT error('ran') FROM shop.orders", "1tTZ"],
      ["DROP TABLE shop.orders", "1tnZ"],
      ["FROM secret.nothing", "1EZ"],
    ] as const) {
      expect(typesOf(await client.send(parse(sql), message("D", Buffer.from("S"), ""), sync)), sql).toBe(answer);
    }
    const portal = [parse("SELECT error('ran') FROM shop.orders"), bind(), message("D", Buffer.from("P"), ""), sync];
    expect(typesOf(await client.send(...portal))).toBe("12TZ");
  });

  test("after an error, the rest of the batch is dropped", async () => {
    using client = await connectRaw(admin);
    const batch = ["SELECT nope", "DROP TABLE shop.orders"].flatMap((sql) => [parse(sql), bind(), execute()]);
    expect(typesOf(await client.send(...batch, sync))).toBe("12EZ");
    expect(typesOf(await client.send(parse("/* ping */"), bind(), execute(), sync))).toBe("12IZ");
    expect(typesOf(await client.send(message("Q", ";")))).toBe("IZ");
    expect(typesOf(await client.send(message("Q", "FROM shop.orders")))).toBe("TDDCZ");
  });

  test("rows are never sent as another type than was described", async () => {
    using client = await connectRaw(admin);
    await lake.admin.query("CREATE TABLE shop.changing AS SELECT 1 AS v");
    await client.send(parse("FROM shop.changing", "s"), message("D", Buffer.from("S"), "s"), sync);
    await lake.admin.query("CREATE OR REPLACE TABLE shop.changing AS SELECT 'one' AS v");
    expect(stateOf(await client.send(bind("s"), execute(), sync))).toBe("0A000");
    await lake.admin.query("DROP TABLE shop.changing");
  });

  test("messages with changed bytes get an answer or a goodbye, and never an internal error", async () => {
    const sound = [
      message("P", "", "SELECT $1, $2", 2, [1700], [1007]),
      message("B", "", "", 1, 1, 2, [10], 1, 0, 0, 0, 7, [28], [1], [0], [23], [1], [1], [4], [5], 1, 1),
      message("D", Buffer.from("P"), ""),
      execute(),
    ];
    const change = fc.tuple(fc.nat(3), fc.nat(70), fc.nat(255));
    const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (changes) => {
      const batch = sound.map((each) => Buffer.from(each));
      for (const [which, at, byte] of changes) {
        const bytes = batch[which] as Buffer;
        bytes[5 + (at % (bytes.length - 5))] = byte;
      }
      using client = await connectRaw(ana);
      const received = await client.send(...batch, sync);
      expect(stateOf(received)).not.toBe("XX000");
      expect(typesOf(received)).toMatch(/[ZE]$/);
    });
    await fc.assert(property, { seed: 7, numRuns: 150 });
    using client = await connectRaw(ana);
    expect(typesOf(await client.send(...sound, sync))).toBe("12TDCZ");
    expect(stateOf(await client.send(Buffer.from("Q\x7f\0\0\0", "latin1")))).toBe("08P01");
  });
});

test("a MERGE that would change a row twice fails as it does in Postgres", async () => {
  await using client = await connectPostgres(admin);
  await client.query("CREATE TABLE shop.merged AS SELECT 1 AS id");
  const merge = "MERGE INTO shop.merged t USING (VALUES (1), (1)) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE";
  await expect(client.query(merge)).rejects.toMatchObject({ code: "21000" });
  expect((await client.query("DELETE FROM shop.merged")).rowCount).toBe(1);
  await client.query("DROP TABLE shop.merged");
});

describe("settings", () => {
  test("a setting takes effect or fails", async () => {
    await using client = await connectPostgres(ana);
    for (const sql of ["ROLE admin", "DateStyle = German", "row_security = off"]) {
      await expect(client.query(`SET ${sql}`), sql).rejects.toMatchObject({ code: "0A000" });
    }
    await expect(client.query("SET LOCAL search_path TO shop")).rejects.toMatchObject({ code: "25P01" });
    await client.query("SET TIME ZONE 'Etc/UTC'; BEGIN; SET LOCAL search_path TO public, shop; FROM orders; COMMIT");
    await client.query("BEGIN; SET search_path TO shop; ROLLBACK");
    await expect(client.query("FROM orders")).rejects.toMatchObject({ code: "42P01" });
    await client.query("SET statement_timeout = '200ms'");
    await expect(client.query("SELECT max(i) FROM range(1e12::BIGINT) t(i)")).rejects.toMatchObject({ code: "57014" });
    await client.query("RESET ALL");
    expect((await client.query("SHOW TABLES FROM shop")).rows).toEqual([{ name: "orders" }, { name: "recent" }]);
  });
});

describe("stopping a statement", () => {
  const endless = (mark: string) => `SELECT max(i) AS ${mark} FROM range(1e13::BIGINT) t(i)`;
  const stateIn = async (mark: string) => {
    const { statements } = await createClient({ url: lake.url, token: ana.password }).history.listStatements({});
    return statements.find(({ sql }) => sql.includes(mark))?.state;
  };

  test("takes the connection's own key", async () => {
    using client = await connectRaw(ana);
    const key = client.greeting.find(({ type }) => type === "K")?.body as Buffer;
    const cancel = async (bytes: Buffer) => {
      using other = await connectRaw(ana, message("", 1234, 5678, bytes));
      expect(other.greeting).toEqual([]);
    };
    const answer = client.send(message("Q", endless("by_key")));
    await expect.poll(() => stateIn("by_key")).toBe(StatementState.RUNNING);
    await cancel(Buffer.concat([key.subarray(0, 4), Buffer.of(255, 0, 0, 0)]));
    expect(typesOf(await Promise.race([answer, lake.admin.query("SELECT 1").then(() => [])]))).toBe("");
    await cancel(key);
    expect(stateOf(await answer)).toBe("57014");
    expect(typesOf(await client.send(message("Q", "SELECT 1")))).toBe("TDCZ");
  });

  test("follows from hanging up", async () => {
    {
      using client = await connectRaw(ana);
      void client.send(message("Q", endless("by_leaving")));
      await expect.poll(() => stateIn("by_leaving")).toBe(StatementState.RUNNING);
    }
    await expect.poll(() => stateIn("by_leaving")).toBe(StatementState.CANCELLED);
  });

  test("is not needed for the lake to stop, which tells idle connections why", async () => {
    using client = await connectRaw(ana);
    expect(await lake.process.stop()).toBe(0);
    expect(stateOf(await client.send())).toBe("57P01");
  });
});
