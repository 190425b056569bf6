/** No definition and no commit stops a project. The lake is one that 0.1.0 stored, and that a definition had broken. */
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { createDatabase, freePorts } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { backUp } from "./harness/backups.ts";
import { untilReady } from "./harness/lake.ts";
import { newMonitor } from "./harness/monitor.ts";
import { openOracle } from "./harness/oracle.ts";
import { askPostgres } from "./harness/postgres.ts";
import { repository, type ServerProcess, startServer } from "./harness/programs.ts";

const folder = mkdtempSync(join(tmpdir(), "lakehouse-definitions-"));
const read = (file: string) => readFileSync(join(folder, file), "utf8");
const monitor = await newMonitor();
const controlUrl = await createDatabase();
const ducklakeUrl = await createDatabase();
let server: ServerProcess;
let owner: LakehouseClient;
let reader: LakehouseClient;

/** Runs SQL on plain DuckDB with the project attached, and gives the last statement's rows. */
async function outside(...statements: string[]) {
  const engine = await openOracle();
  const extensions = join(repository, ".tools/extensions");
  try {
    await engine.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
      ATTACH 'ducklake:postgres:${ducklakeUrl}' AS lake
        (METADATA_SCHEMA 'project_lake', DATA_PATH '${folder}/storage/_tables/', OVERRIDE_DATA_PATH true);
      USE lake`);
    return (await Array.fromAsync(statements, (sql) => engine.rows(sql))).at(-1);
  } finally {
    engine.close();
  }
}

async function run(...statements: string[]) {
  const answers = await Array.fromAsync(statements, (sql) => owner.query(sql));
  return answers.at(-1) as (typeof answers)[number];
}

const rows = async (sql: string, client = owner) => (await client.query(sql)).rows;
const refusal = (sql: string, client = owner) =>
  client
    .query(sql)
    .then(() => undefined)
    .catch((error) => error);

beforeAll(async () => {
  execFileSync("tar", ["-xzf", join(repository, "test/releases/0.1.0/lake.tar.gz"), "-C", folder]);
  await askPostgres(controlUrl, read("control.sql"));
  await askPostgres(ducklakeUrl, read("ducklake.sql"));
  // 0.1.0 passed each of these to this engine as it stands.
  await outside(
    "CREATE TABLE shop.tagged (id INTEGER, tags VARCHAR[] NOT NULL, s STRUCT(x INTEGER))",
    "INSERT INTO shop.tagged VALUES (1, NULL, {x: 0})",
    "ALTER TABLE shop.tagged ADD COLUMN s.y INTEGER DEFAULT 7",
    "ALTER TABLE shop.tagged RENAME COLUMN s.y TO z",
    "ALTER TABLE shop.tagged ALTER s SET DEFAULT {x: 1, z: 2}",
    "CREATE TABLE shop.broken AS SELECT 1 AS id, {a: [5]} AS s",
    "ALTER TABLE shop.broken DROP COLUMN s.a",
  );
  await expect(outside("FROM shop.orders")).rejects.toThrow();

  const [port] = await freePorts(3);
  const variables = {
    LAKEHOUSE_DATABASE_URL: controlUrl,
    LAKEHOUSE_DUCKLAKE_URL: ducklakeUrl,
    LAKEHOUSE_BACKUP_LOCATION: join(folder, "backups"),
    ...monitor.variables,
  };
  server = await startServer(["dev", "--dir", folder, "--port", String(port)], variables, "is running at");
  const url = `http://127.0.0.1:${port}`;
  await untilReady(url);
  const { administrator, analyst } = JSON.parse(read("credentials.json"));
  owner = createClient({ url, token: administrator });
  reader = createClient({ url, token: analyst });
});
afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true, force: true });
});

describe("after the upgrade", () => {
  test("the broken table is as it was before its last change, and the project takes writes", async () => {
    await run("INSERT INTO shop.broken VALUES (2, {a: [6]})");
    expect(await rows("FROM shop.broken ORDER BY id")).toEqual([
      [1, { a: [5] }],
      [2, { a: [6] }],
    ]);
    expect(await run("UPDATE shop.orders SET note = 'later' WHERE id = 4")).toMatchObject({ rowsAffected: 1 });
  });

  test("every version can be read, that of the broken change too", async () => {
    for (const [version] of await rows("DESCRIBE HISTORY shop.broken")) {
      expect(await rows(`SELECT s FROM shop.broken AT (VERSION => ${version}) WHERE id = 1`)).toEqual([[{ a: [5] }]]);
      expect(await rows(`SELECT id FROM shop.orders AT (VERSION => ${version}) WHERE id = 4`)).toEqual([[4]]);
    }
  });

  test("stored defaults and NOT NULLs hold, and a NULL that got in stops no other row", async () => {
    await run("INSERT INTO shop.tagged (id, tags) VALUES (2, ['a'])");
    expect(await refusal("INSERT INTO shop.tagged (id) VALUES (3)")).toMatchObject({ reason: "CONSTRAINT_VIOLATED" });
    expect(await rows("FROM shop.tagged ORDER BY id")).toEqual([
      [1, null, { x: 0, z: 7 }],
      [2, ["a"], { x: 1, z: 2 }],
    ]);
  });
});

describe("a definition that DuckLake could not load", () => {
  test.each([
    ["a struct would have no field", ["ALTER TABLE shop.nested DROP COLUMN l.element.a"]],
    [
      "a table or a view would be defined twice",
      ["BEGIN; ALTER TABLE shop.nested ADD c INT; ALTER TABLE shop.nested RENAME TO moved; COMMIT"],
    ],
    ["a macro would have a nested value", ["CREATE MACRO shop.first_of(items := [1]) AS items[1]"]],
  ])("is refused to another writer too: %s", async (problem, statements) => {
    await run("CREATE OR REPLACE TABLE shop.nested AS SELECT [{a: 1}] AS l");
    await expect(outside(...statements)).rejects.toThrow(`refuses the definition: ${problem}`);
    expect(await outside("FROM shop.nested")).toEqual([[[{ a: 1 }]]]);
  });
});

test("a partition's value can be any text but a NUL, which cuts DuckLake's commit short", async () => {
  await run("CREATE TABLE shop.parted (k VARCHAR)", "ALTER TABLE shop.parted SET PARTITIONED BY (k)");
  const insert = "INSERT INTO shop.parted VALUES ('a' || chr(0))";
  await expect(outside(insert)).rejects.toThrow("unterminated quoted string");
  expect(await refusal(insert)).toMatchObject({ reason: "INVALID_VALUE", message: expect.stringContaining("NUL") });

  const odd = ["", "\n", "../%s", "NULL", "__HIVE_DEFAULT_PARTITION__", "a\\", "it's", "{DATA_PATH}", "é".repeat(5000)];
  await owner.query("INSERT INTO shop.parted SELECT unnest(?)", { parameters: [odd] });
  expect((await rows("FROM shop.parted ORDER BY k")).flat()).toEqual(odd);
});

describe("defaults and NOT NULL", () => {
  beforeAll(() =>
    run("CREATE TABLE shop.ruled (id BIGINT, tags VARCHAR[] NOT NULL DEFAULT ['new'], v VARIANT NOT NULL DEFAULT 1)"),
  );

  test("hold for appends that share a commit, each by itself", async () => {
    const appends = ["(id) VALUES (1)", "(id, tags) VALUES (2, NULL)", "(id) VALUES (3)", "(id, v) VALUES (4, NULL)"];
    const refusals = await Promise.all(appends.map((append) => refusal(`INSERT INTO shop.ruled ${append}`)));
    expect(refusals.map((error) => error?.reason)).toEqual([
      undefined,
      "CONSTRAINT_VIOLATED",
      undefined,
      "CONSTRAINT_VIOLATED",
    ]);
    expect(await rows("SELECT DISTINCT tags, variant_typeof(v) FROM shop.ruled")).toEqual([[["new"], "INT32"]]);
  });

  test("hold for imports", async () => {
    const load = (lines: object[], mode: WriteMode) => {
      const file = Buffer.from(lines.map((line) => JSON.stringify(line)).join("\n"));
      const keys = mode === WriteMode.MERGE ? ["id"] : [];
      return owner.imports.importFile({ schema: "shop", table: "ruled", fileName: "rows.jsonl", mode, keys }, file);
    };
    await load([{ id: 11 }], WriteMode.APPEND);
    await load([{ id: 12 }], WriteMode.MERGE);
    await expect(load([{ id: 13, tags: ["a"] }, { id: 14 }], WriteMode.APPEND)).rejects.toThrow(/NOT NULL/);
    expect(await rows("SELECT id, tags FROM shop.ruled WHERE id > 10 ORDER BY id")).toEqual([
      ["11", ["new"]],
      ["12", ["new"]],
    ]);
  });

  test.each(["sum(1)", "row_number() OVER ()", "unnest([1])"])(
    "don't take %s, which would fail every INSERT",
    async (value) => {
      for (const sql of [
        `ALTER TABLE shop.ruled ALTER id SET DEFAULT ${value}`,
        `CREATE TABLE shop.no (n INT DEFAULT ${value})`,
      ])
        expect(await refusal(sql)).toMatchObject({ reason: "INVALID_STATEMENT" });
    },
  );

  test("come back with a dropped table", async () => {
    await run("DROP TABLE shop.ruled", "UNDROP TABLE shop.ruled", "INSERT INTO shop.ruled (id) VALUES (20)");
    expect(await rows("SELECT tags FROM shop.ruled WHERE id = 20")).toEqual([[["new"]]]);
    expect(await refusal("UPDATE shop.ruled SET tags = NULL")).toMatchObject({ reason: "CONSTRAINT_VIOLATED" });
  });

  test("reach a write BY NAME that has parameters, CTEs and joins", async () => {
    const merge = `WITH given AS (SELECT ? AS id) MERGE INTO shop.ruled
      USING given JOIN (SELECT ? AS v) more ON true ON ruled.id = given.id WHEN NOT MATCHED THEN INSERT BY NAME`;
    await owner.query(merge, { parameters: [30, "x"] });
    expect(await rows("SELECT tags, v::VARCHAR FROM shop.ruled WHERE id = 30")).toEqual([[["new"], "x"]]);
  });

  test("SET NOT NULL looks at the rows, whatever the statistics say", async () => {
    await run("CREATE TABLE shop.gaps AS FROM (VALUES (1), (NULL)) v(n)");
    const table = "(SELECT table_id FROM project_lake.ducklake_table WHERE table_name = 'gaps')";
    await askPostgres(
      ducklakeUrl,
      `UPDATE project_lake.ducklake_table_column_stats SET contains_null = false WHERE table_id = ${table};
       UPDATE project_lake.ducklake_file_column_stats SET null_count = 0 WHERE table_id = ${table}`,
    );
    expect(await refusal("ALTER TABLE shop.gaps ALTER n SET NOT NULL")).toMatchObject({
      reason: "CONSTRAINT_VIOLATED",
    });
  });
});

describe("a commit that can't be applied", () => {
  const closedTables = () => monitor.sum("lakehouse_tables_closed");
  const closed = { reason: "TABLE_CLOSED" };
  const closings = async () =>
    (
      await askPostgres(
        controlUrl,
        "SELECT subject FROM catalog.events WHERE type = 'lakehouse.table.closed' ORDER BY position",
      )
    ).map(({ subject }) => subject);

  /** A table of which the reader sees one row, with `secret` blank. Gives its version. */
  async function createGuarded(table: string): Promise<string> {
    const { snapshotId } = await run(`CREATE TABLE vault.${table} AS FROM (VALUES (1, 'a'), (2, 'b')) v(id, secret)`);
    const masks = [{ column: "secret", kind: MaskKind.BLANK }];
    await owner.policies.setPolicy({ project: "lake", schema: "vault", table, filter: "id = 1", masks });
    expect(await rows(`FROM vault.${table}`, reader)).toEqual([[1, null]]);
    return String(snapshotId);
  }

  beforeAll(async () => {
    await run("CREATE SCHEMA vault");
    const grantee = "group:analysts";
    await owner.projects.createGrant({ project: "lake", schema: "vault", privilege: Privilege.WRITE, grantee });
  });

  test("closes its own table alone, until the owner has restored and dropped it", async () => {
    const version = await createGuarded("people");
    // Too long for an index of Postgres's, so the policy can't follow the table.
    const name = `t${randomBytes(3000).toString("hex")}`;
    await outside(
      "BEGIN",
      `ALTER TABLE vault.people RENAME TO ${name}`,
      "CREATE TABLE vault.beside AS SELECT 1 AS n",
      "COMMIT",
    );

    for (const client of [reader, owner]) expect(await refusal(`FROM vault.${name}`, client)).toMatchObject(closed);
    for (const sql of [`FROM vault.people AT (VERSION => ${version})`, `DROP TABLE vault.${name}`])
      expect(await refusal(sql, reader)).toMatchObject(closed);
    expect(await refusal(`INSERT INTO vault.${name} VALUES (3, 'c')`)).toMatchObject(closed);
    expect(await rows("SELECT status FROM information_schema.tables WHERE length(table_name) > 99")).toEqual([
      ["Closed"],
    ]);
    const { sizes } = await reader.tables.listTableSizes({ project: "lake", schema: "vault" });
    expect(sizes.map(({ rowCount }) => rowCount)).toEqual([1n, undefined]);
    expect(await closings()).toEqual([`vault.${name.slice(0, 200)}`]);
    expect(await closedTables()).toBe(1);

    await reader.query("INSERT INTO vault.beside VALUES (2)");
    expect((await rows("DESCRIBE HISTORY vault.beside")).map((row) => row[2])).toEqual(["insert", "create"]);

    await run(`CREATE TABLE vault.rescued AS FROM vault.${name} AT (VERSION => ${version})`);
    expect(await rows("SELECT count(*) FROM vault.rescued")).toEqual([["2"]]);

    await run(`RESTORE TABLE vault.people TO VERSION ${version}`, `DROP TABLE vault.${name}`);
    expect(await rows("FROM vault.people", reader)).toEqual([[1, null]]);
    await expect.poll(closedTables).toBe(0);
  });

  test("leaks nothing past a mask that could not follow its column, now or in the past", async () => {
    const version = await createGuarded("cards");
    await run("CREATE VIEW vault.all_cards AS FROM vault.cards");
    await askPostgres(controlUrl, "ALTER TABLE catalog.policies ADD CHECK (policy::text NOT LIKE '%unstorable%')");
    const { snapshotId } = await run("ALTER TABLE vault.cards RENAME secret TO unstorable");
    const during = `vault.cards AT (VERSION => ${snapshotId})`;
    for (const from of ["vault.cards", "vault.all_cards", during])
      expect(await refusal(`FROM ${from}`, reader)).toMatchObject(closed);
    expect(await refusal(`RESTORE TABLE vault.cards TO VERSION ${snapshotId}`)).toMatchObject(closed);
    expect(await rows(`SELECT count(*) FROM vault.cards AT (VERSION => ${version})`)).toEqual([["2"]]);

    await run(`RESTORE TABLE vault.cards TO VERSION ${version}`);
    for (const from of ["vault.cards", `vault.cards AT (VERSION => ${version})`])
      expect(await rows(`FROM ${from}`, reader)).toEqual([[1, null]]);
    expect(await refusal(`FROM ${during}`, reader)).toMatchObject(closed);
    await expect.poll(closedTables).toBe(0);
  });

  test("can't be restored under a name that its policy never reached", async () => {
    const version = await createGuarded("keys");
    await askPostgres(controlUrl, "ALTER TABLE catalog.policies ADD CHECK (table_name <> 'unruled')");
    await run("ALTER TABLE vault.keys RENAME TO unruled");
    expect(await refusal(`RESTORE TABLE vault.unruled TO VERSION ${version}`)).toMatchObject(closed);
    const { name: backup } = await backUp(owner);
    const names = { schema: "vault", table: "unruled", newSchema: "vault", newTable: "copied" };
    const { job } = await owner.backups.createRestore({ project: "lake", backup, ...names });
    expect((await owner.waitForJob(String(job?.id))).error).toMatchObject(closed);

    await run("DROP TABLE vault.unruled");
    expect(await refusal("UNDROP TABLE vault.unruled")).toMatchObject(closed);
    expect(await refusal("FROM vault.unruled", reader)).toMatchObject({ reason: "TABLE_NOT_FOUND" });
  });

  test("of a schema, or of a view that only looks like ours, stops nothing", async () => {
    const schema = `s${randomBytes(3000).toString("hex")}`;
    await outside(`CREATE SCHEMA ${schema}`, "CREATE VIEW vault.forged AS SELECT 'junk' AS lakehouse_view_v1");
    expect(await refusal("FROM vault.forged")).toMatchObject({ reason: "FAILED_PRECONDITION" });
    expect(await rows("SELECT count(*) FROM information_schema.columns WHERE table_name = 'forged'")).toEqual([["0"]]);
    expect(await closings()).toContain(schema.slice(0, 200));
    await outside(`DROP SCHEMA ${schema}`);
    await expect.poll(closedTables).toBe(0);
  });
});
