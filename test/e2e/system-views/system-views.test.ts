/** The lake's own records as views. The tests share one lake, and each group leaves more in it than the one before can take. */
import { text } from "node:stream/consumers";
import type { LakehouseClient } from "@lakehouse/client";
import { Privilege, StatementState } from "@lakehouse/proto/v1";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { keepingTheRest, succeeded } from "../harness/erasure.ts";
import { startLake } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";
import { askPostgres } from "../harness/postgres.ts";
import { setUpCompany } from "./company.ts";
import { fromApi, type Row } from "./from-api.ts";

const lake = await startLake({ storage: "s3", environment: { LAKEHOUSE_SYSTEM_VIEW_LIMIT: "200KB" } });
afterAll(() => lake.stop());
const company = await setUpCompany(lake);
const { auditor, owner, reader, filtered, viewer, outsider } = company;
const project = "lake";

const rows = async (client: LakehouseClient, sql: string) => (await client.query(sql)).rows;

describe("each caller sees what the API shows them, and no more", () => {
  let cutoff: number;
  beforeAll(() => {
    cutoff = Date.now();
  });

  /** In an order of their own, and in one form for the types of SQL and of the API. */
  function comparable(all: Row[]): string[] {
    const filled = (row: Row) => Object.entries(row).filter(([, value]) => value && value !== "0");
    const spelt = (_: string, value: unknown) =>
      value instanceof Object ? (Array.isArray(value) ? value : Object.entries(value).sort()) : String(value);
    return all.map((row) => JSON.stringify(Object.fromEntries(filled(row)), spelt)).sort();
  }

  async function fromView(client: LakehouseClient, view: string): Promise<Row[]> {
    const { columns, rows } = await client.query(`FROM information_schema.${view}`);
    const read = (type: string, value: unknown) =>
      value &&
      (type.startsWith("TIMESTAMP")
        ? new Date(String(value)).getTime()
        : type === "JSON"
          ? JSON.parse(String(value))
          : value);
    const all = rows.map((row) => Object.fromEntries(columns.map(({ name, type }, at) => [name, read(type, row[at])])));
    return /^(statement|audit)/.test(view) ? all.filter((row) => (row.start_time ?? row.event_time) < cutoff) : all;
  }

  test("every view has a case", async () => {
    const views = await rows(outsider, "SELECT view_name FROM information_schema.system_views");
    expect(views.flat().sort()).toEqual([...Object.keys(fromApi), "system_views"].sort());
  });

  test.each(Object.entries(fromApi))("%s", async (view, ask) => {
    const seen = new Set<string>();
    for (const [role, client] of Object.entries(company)) {
      // Outcomes, loads and jobs are reported in the background.
      await vi.waitFor(async () => {
        const shown = comparable(await fromView(client, view));
        expect(shown, role).toEqual(comparable(await ask({ client, cutoff })));
        seen.add(JSON.stringify(shown));
      }, 10_000);
    }
    expect(seen.size, "Some role must see what another doesn't.").toBeGreaterThan(1);
  });

  test("which is neither what a narrowed read took, nor what lies behind it, nor a row in another's error", async () => {
    const firstOf = (role: string, view: string, list: string) =>
      `SELECT ${list} FROM information_schema.${view} WHERE principal = '${role}@example.com'
       AND start_time < make_timestamptz(${cutoff}000) ORDER BY ALL`;
    const usage = firstOf("filtered", "statements", "cpu_ms > 0");
    expect([await rows(filtered, usage), await rows(auditor, usage)]).toEqual([[[null]], [[true]]]);
    const columns = firstOf("viewer", "statement_columns", "table_name || '.' || column_name");
    expect([await rows(viewer, columns), await rows(auditor, columns)]).toEqual([
      [["words.*"]],
      [["secret.word"], ["words.*"]],
    ]);
    expect(await rows(auditor, firstOf("filtered", "statement_columns", "table_name, column_name"))).toEqual([
      ["people", "email"],
    ]);
    const quoting = firstOf("owner", "statements", "count_if(error_message LIKE '%hush%')::INT");
    expect([await rows(owner, quoting), await rows(auditor, quoting)]).toEqual([[[1]], [[null]]]);
  });
});

describe("a system view", () => {
  const count = "SELECT count(*)::INT FROM information_schema.statements";

  test("is joined and aggregated on each door, in both dialects", async () => {
    const sql = `SELECT t.table_name, count(*)::INT AS n FROM information_schema.statements s
      JOIN information_schema.statement_tables t USING (statement_id)
      WHERE s.label = 'model' AND s.start_time > now() - interval '1 day' GROUP BY 1 ORDER BY 1`;
    const expected = [
      ["copy", 1],
      ["people", 1],
    ];
    for (const dialect of ["duckdb", "postgres"]) {
      expect((await reader.query(sql, { dialect })).rows).toEqual(expected);
      await using wire = await connectPostgres(loginOf(lake, "admin@localhost", lake.adminToken));
      await wire.query(`SET lakehouse.dialect = ${dialect}`);
      const prepared = sql.replace("'model'", "$1");
      expect((await wire.query({ text: prepared, values: ["model"], rowMode: "array" })).rows).toEqual(expected);
    }
    expect(await text((await reader.statements.downloadResult({ sql })).data)).toBe("table_name,n\ncopy,1\npeople,1\n");
    await reader.transaction(async (transaction) => {
      await transaction.query("CREATE TEMP TABLE wanted AS SELECT 'copy' AS table_name");
      expect((await transaction.query(`FROM (${sql}) JOIN wanted USING (table_name)`)).rows).toEqual([["copy", 1]]);
    });
  });

  test("can be read whole on the wire, described, explained, and stopped by the time limit", async () => {
    const { secret } = await owner.identity.createToken({});
    await using wire = await connectPostgres(loginOf(lake, "owner@example.com", secret));
    for (const view of Object.keys(fromApi)) {
      const described = await rows(owner, `DESCRIBE information_schema.${view}`);
      const { fields } = await wire.query(`SELECT * FROM information_schema.${view}`);
      expect(fields.map(({ name }) => name)).toEqual(described.map(([name]) => name));
    }
    const plan = JSON.stringify(await rows(owner, `EXPLAIN ANALYZE ${count} WHERE label IS NULL`));
    expect([plan.includes("SCAN"), plan.includes(".json")]).toEqual([true, false]);
    await expect(owner.query(count, { timeoutMs: 1 })).rejects.toMatchObject({ reason: "TIME_LIMIT" });
  });

  test("is never answered from a cache", async () => {
    const [first, second] = [await outsider.query(count), await outsider.query(count)];
    expect([second.cached, second.rows]).toEqual([false, [[Number(first.rows[0]) + 1]]]);
  });

  test("shows each reader of a stored view their own rows", async () => {
    await owner.query("CREATE VIEW hr.who AS SELECT DISTINCT principal FROM information_schema.statements");
    await owner.projects.createGrant({
      project,
      schema: "hr",
      table: "who",
      privilege: Privilege.READ,
      grantee: "viewer@example.com",
    });
    expect(await rows(viewer, "FROM hr.who")).toEqual([["viewer@example.com"]]);
    await expect(owner.query("FROM hr.who", { previewAs: "viewer@example.com" })).rejects.toThrow(
      "A preview reads only",
    );
    await expect(owner.query("FROM information_schema.tags AT (VERSION => 1)")).rejects.toThrow("has no history");
  });

  test.each(["information_schema.statements", "hr.who"])(
    "is never stored, or read for someone else: %s",
    async (name) => {
      const query = `SELECT principal FROM ${name}`;
      const table = { project, schema: "hr", table: "secret" };
      const attempts = [
        () => owner.query(`CREATE TABLE hr.kept AS ${query}`),
        () => owner.query(`INSERT INTO hr.secret (word) ${query}`),
        () => owner.query(`DELETE FROM hr.secret WHERE word IN (${query})`),
        () => owner.transaction((transaction) => transaction.query(`CREATE TEMP TABLE kept AS ${query}`)),
        () => owner.materializedViews.createMaterializedView({ ...table, name: "kept", sql: query }),
        () => owner.policies.setPolicy({ ...table, filter: `word IN (${query})` }),
        () => owner.erasures.previewErasure({ project, tables: [{ ...table, where: `word IN (${query})` }] }),
      ];
      for (const attempt of attempts)
        await expect(attempt(), String(attempt)).rejects.toThrow("Only a query that you send");
    },
  );

  test("is not shared through a view", async () => {
    await lake.admin.projects.createGrant({ project, privilege: Privilege.SHARE, grantee: "owner@example.com" });
    await owner.shares.createShare({ project, name: "partners" });
    await expect(
      owner.shares.setSharedTable({ project, share: "partners", schema: "hr", table: "who" }),
    ).rejects.toThrow(/reads something|Only a query/);
  });

  test("keeps nothing that an erasure has removed, also in the message of a read of it", async () => {
    await owner.query("CREATE TABLE hr.leavers AS SELECT 'zebedee' AS name");
    await expect(
      owner.query("SELECT max(sql)::INT FROM information_schema.statements WHERE sql LIKE '%zebe' || 'dee%'"),
    ).rejects.toThrow("zebedee");
    const traces = `${count} WHERE concat(sql, error_message) LIKE '%zebe' || 'dee%'`;
    await expect.poll(() => rows(owner, traces)).toEqual([[2]]);
    const tables = [{ schema: "hr", table: "leavers", where: "true" }];
    await succeeded(
      lake,
      await owner.erasures.createErasure({
        project,
        ...keepingTheRest,
        keepLiterals: false,
        removeLiterals: true,
        tables,
      }),
    );
    expect(await rows(owner, traces)).toEqual([[0]]);
  });
});

describe("a statement's record", () => {
  async function recordOf(sql: string, timeoutMs?: number) {
    const statementId = crypto.randomUUID();
    await owner.query(sql, { statementId, timeoutMs }).catch(() => {});
    const read = async () => (await owner.history.getStatement({ statementId })).statement;
    await expect.poll(async () => (await read())?.usage).toBeDefined();
    const { usage, state, columnsUsed = [] } = (await read()) ?? {};
    const columns = columnsUsed.flatMap(({ table, columns }) => columns.map((name) => `${table.slice(3)}.${name}`));
    const { cpuMs = 0, queuedMs = 0, peakMemoryBytes, bytesRead } = usage ?? {};
    return {
      state,
      cpuMs,
      queuedMs,
      memory: Number(peakMemoryBytes),
      bytes: Number(bytesRead),
      columns: columns.sort().join(" "),
    };
  }

  test("has what it took of the engine, also if it failed", async () => {
    await owner.query("CREATE TABLE hr.big AS SELECT range AS id, md5(range::VARCHAR) AS noise FROM range(500000)");
    const size = Number(
      (await rows(owner, "SELECT size_bytes FROM information_schema.table_storage WHERE table_name = 'big'"))[0],
    );
    const light = await recordOf("SELECT 1");
    const heavy = await recordOf("SELECT count(DISTINCT repeat(noise, 8)) FROM hr.big");
    expect(heavy.cpuMs).toBeGreaterThan(light.cpuMs);
    expect(heavy.memory).toBeGreaterThan(500_000 * 256);
    expect([light.bytes, heavy.bytes].map((bytes) => Math.round(bytes / size))).toEqual([0, 1]);
    // An engine may have cached what it wrote, and transactions have engines of their own.
    await owner.transaction((transaction) => transaction.query("CREATE TABLE hr.bigger AS FROM hr.big"));
    const write = await recordOf("CREATE TABLE hr.longest AS SELECT max(noise || id) AS noise FROM hr.bigger");
    expect(Math.round(write.bytes / size)).toBe(1);
    const endless = await recordOf("SELECT sum(hash(range)) FROM range(1000000000000)", 1500);
    expect(endless.state).toBe(StatementState.FAILED);
    expect(endless.cpuMs).toBeGreaterThan(light.cpuMs);
  });

  test("counts the wait for another writer as queued", async () => {
    await owner.transaction(async (transaction) => {
      await transaction.query("DELETE FROM hr.leavers");
      const { queuedMs, cpuMs } = await recordOf("UPDATE hr.leavers SET name = 'x'", 500);
      expect([queuedMs > 0, cpuMs]).toEqual([true, 0]);
    });
  });

  test.each([
    [
      "SELECT p.id, count(*) FROM hr.people p JOIN hr.secret s ON s.word = email GROUP BY ALL ORDER BY ALL",
      "people.email people.id secret.word",
    ],
    ["SELECT s.*, email.lower() FROM hr.people JOIN hr.secret s USING (id)", "people.email people.id secret.*"],
    ["SELECT p FROM hr.people p WHERE EXISTS (SELECT 1 FROM hr.pay WHERE twice = p.salary)", "pay.twice people.*"],
    ["UPDATE hr.big SET noise = word FROM hr.secret WHERE word = ''", "big.noise secret.word"],
    ["INSERT INTO hr.pay (twice) SELECT salary FROM hr.people WHERE false", "pay.twice people.salary"],
    ["INSERT INTO hr.leavers VALUES ('y')", "leavers.*"],
    ["MERGE INTO hr.big USING hr.secret USING (id) WHEN MATCHED AND false THEN DELETE", "big.* secret.id"],
  ])("has the columns of %s", async (sql, columns) => {
    expect(await recordOf(sql)).toMatchObject({ state: StatementState.SUCCEEDED, columns });
  });
});

describe("in a long trail", () => {
  const view = "information_schema.statements";

  /** One for each hour from the year's start. */
  const addStatements = (year: number, textParts: number) =>
    askPostgres(
      lake.controlUrl,
      `INSERT INTO catalog.audit_records (time, principal_id, principal, action, project, statement_id, attempt, sql, due_at)
       SELECT '${year}-01-01Z'::timestamptz + n * interval '1 hour', id, name, 'lakehouse.statement.read', 'lake',
         gen_random_uuid(), 0, (SELECT string_agg(md5(n || ' ' || part), '') FROM generate_series(1, ${textParts}) part), now()
       FROM generate_series(0, 599) n, catalog.principals WHERE name = 'outsider@example.com'`,
    );
  beforeAll(() => addStatements(2020, 1));

  test.each([
    "SELECT count(*) FROM # s WHERE start_time < '2020-01-02' OR hour(start_time) = 3 AND year(start_time) = 2020",
    "SELECT count(*) FROM # s WHERE NOT start_time >= '2020-01-02'",
    "SELECT count(*) FROM # s WHERE start_time::DATE > TIMESTAMP '2020-01-02 12:00' AND start_time::DATE <= '2020-01-04'",
    "SELECT count(*) FROM # s WHERE start_time > '-infinity' AND start_time <= '2020-01-02 00:00:00.0000004'",
    "SELECT count(*) FROM # s LEFT JOIN (SELECT 1) ON s.start_time < '2020-01-02' WHERE year(s.start_time) = 2020",
    "SELECT count(*) FROM # s ANTI JOIN (SELECT 1) ON s.start_time < '2020-01-02' WHERE year(s.start_time) = 2020",
    "SELECT count(*) FROM (SELECT DATE '2030-01-01' AS start_time) SEMI JOIN # s ON year(s.start_time) = 2020 WHERE start_time > '2029-01-01'",
    "SELECT count(*) FROM (SELECT TIMESTAMPTZ '2020-01-05' AS t) ASOF JOIN # s ON t >= s.start_time WHERE s.start_time < '2020-01-02'",
    "SELECT count(*) FROM # s, (SELECT DATE '2020-01-01' AS start_time) o WHERE o.start_time < '2020-01-02' AND year(s.start_time) = 2020",
    "SELECT count(b), max(c) FROM # s(a, b, c, start_time) WHERE start_time < '2020'",
    "SELECT max(#3), max(COLUMNS('^sta.e')) FROM # s WHERE start_time < '2020-01-02'",
    "SELECT max(s) FROM # s WHERE start_time < '2020-01-02'",
    "SELECT max(state.upper()), max((SELECT s.principal)) FROM # s WHERE start_time < '2020-01-02'",
    "SELECT count(*) FROM # s NATURAL JOIN (SELECT 'lost' AS state) WHERE start_time < '2020-01-02'",
    "SELECT count(*) FROM # s JOIN (SELECT 'lost' AS state) USING (state) WHERE start_time < '2020-01-02'",
  ])("leaving out rows and columns changes nothing of %s", async (sql) => {
    const from = (source: string) => rows(outsider, sql.replace("# s", `${source} s`));
    expect(await from(view)).toEqual(await from(`(SELECT * FROM ${view})`));
  });

  describe("whose texts are past the limit", () => {
    beforeAll(() => addStatements(2021, 30));

    test("a question that needs too much is refused, and one of fewer columns is answered", async () => {
      await expect(outsider.query(`SELECT max(sql) FROM ${view}`)).rejects.toMatchObject({
        reason: "STATEMENT_TOO_LARGE",
        hint: expect.stringContaining("compare start_time"),
      });
      expect(await rows(outsider, `SELECT count(*)::INT FROM ${view} WHERE year(start_time) = 2021`)).toEqual([[600]]);
    });

    test.each([
      ["WHERE start_time >= '2021-01-02' AND start_time < DATE '2021-01-03'", 24],
      ["WHERE s.start_time BETWEEN $1 AND $1::TIMESTAMPTZ + INTERVAL '1 day'", 25],
      ["WHERE '2021-01-02 01:00:00+01' >= start_time AND '2021-01-01' <= start_time", 25],
      ["WHERE start_time::DATE = '2021-01-02'", 24],
      ["WHERE start_time > now() - INTERVAL '1 day' AND length(sql) = 960", 0],
      ["RIGHT JOIN (SELECT 1) one ON s.start_time = '2021-01-02'", 1],
    ])("only the period's rows are fetched for %s", async (rest, expected) => {
      const parameters = rest.includes("$1") ? ["2021-01-02"] : undefined;
      for (const dialect of ["duckdb", "postgres"]) {
        const sql = `SELECT count(sql)::INT FROM ${view} s ${rest}`;
        expect((await outsider.query(sql, { dialect, parameters })).rows, dialect).toEqual([[expected]]);
      }
    });
  });
});
