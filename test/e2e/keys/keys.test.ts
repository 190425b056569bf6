/** What Postgres can't be the oracle of: a lake's other ways in, its listings, its protocols and its governance. */
import { Readable } from "node:stream";
import { MaskKind, Privilege, WriteMode } from "@lakehouse/proto/v1";
import { afterAll, describe, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { succeeded } from "../harness/erasure.ts";
import { connectGrpc } from "../harness/grpc.ts";
import { connectPostgres, loginOf, psql } from "../harness/pgwire.ts";
import { askPostgres } from "../harness/postgres.ts";

const lake = await borrowLake();
afterAll(() => lake.stop());
const { admin } = lake;
const ana = await lake.user("ana@example.com");
const project = "lake";
const login = loginOf(lake, "admin@localhost", lake.adminToken);

const rows = async (sql: string, client = admin): Promise<unknown[][]> => (await client.query(sql)).rows;
const run = async (...statements: string[]): Promise<void> => {
  for (const sql of statements) await admin.query(sql);
};
const reasonOf = (attempt: Promise<unknown> | string): Promise<string> =>
  (typeof attempt === "string" ? admin.query(attempt) : attempt).then(
    () => "ok",
    ({ reason }) => reason,
  );
const definitions = async (table: string, client = admin): Promise<unknown[]> => {
  const list = "SELECT constraint_name || ' ' || constraint_definition FROM information_schema.table_constraints";
  return (await rows(`${list} WHERE table_name = '${table}' ORDER BY 1`, client)).flat();
};

await run("CREATE SCHEMA k", "CREATE SCHEMA vault");
await admin.projects.createGrant({ project, schema: "k", privilege: Privilege.WRITE, grantee: "ana@example.com" });

describe("every way in", () => {
  test("appends that share a commit fail alone", async () => {
    await run(
      "CREATE TABLE k.shared (id INT PRIMARY KEY, n TEXT CHECK (n::INT > 0))",
      "INSERT INTO k.shared VALUES (0, 1)",
    );
    const good = Array.from({ length: 20 }, (_, index) => `(${index + 1}, '1')`);
    const bad = ["(0, '1')", "(50, '1'), (50, '1')", "(51, '0')", "(52, 'x')"];
    const sent = [...good.slice(0, 10), "(99, '1')", ...bad, "(99, '1')", ...good.slice(10)];
    const answers = sent.map((values) => admin.query(`INSERT INTO k.shared VALUES ${values}`));
    const reasons = await Promise.all(answers.map(reasonOf));
    expect(reasons.slice(11, 15)).toEqual(["UNIQUE_VIOLATED", "UNIQUE_VIOLATED", "CHECK_VIOLATED", "INVALID_VALUE"]);
    expect([reasons[10], reasons[15]].sort()).toEqual(["UNIQUE_VIOLATED", "ok"]);
    expect(await rows("SELECT count(*)::INT, sum(id)::INT FROM k.shared")).toEqual([[22, 309]]);
    const landed = await Promise.all(answers.filter((_, index) => reasons[index] === "ok"));
    expect(new Set(landed.map(({ snapshotId }) => snapshotId)).size).toBeLessThan(landed.length);
  });

  test("a CHECK that asks who is writing judges each append by its own writer", async () => {
    await run("CREATE TABLE k.signed (name TEXT CHECK (name = current_user))");
    const writers = Array.from({ length: 8 }, (_, index) => (index % 2 ? admin : ana.client));
    const reasons = writers.map((client) => reasonOf(client.query("INSERT INTO k.signed VALUES ('ana@example.com')")));
    expect(await Promise.all(reasons)).toEqual(writers.map((client) => (client === admin ? "CHECK_VIOLATED" : "ok")));
  });

  test("imports, also one that replaces the table", async () => {
    await run("CREATE TABLE k.imported (id INT PRIMARY KEY, n BIGINT UNIQUE CHECK (n > 0))");
    const load = (lines: string, mode: WriteMode, keys: string[] = []): Promise<string> => {
      const header = { schema: "k", table: "imported", fileName: "rows.csv", mode, keys };
      return reasonOf(admin.imports.importFile(header, Readable.from([Buffer.from(`id,n\n${lines}\n`)])));
    };
    expect(await load("1,1\n2,2", WriteMode.APPEND)).toBe("ok");
    expect(await load("2,3", WriteMode.APPEND)).toBe("UNIQUE_VIOLATED");
    expect(await load("3,-1", WriteMode.APPEND)).toBe("CHECK_VIOLATED");
    expect(await load("2,1", WriteMode.MERGE, ["id"])).toBe("UNIQUE_VIOLATED");
    expect(await load("2,5", WriteMode.MERGE, ["id"])).toBe("ok");
    expect(await load("7,1\n7,2", WriteMode.REPLACE)).toBe("UNIQUE_VIOLATED");
    expect(await load("2,1", WriteMode.REPLACE)).toBe("ok");
    expect(await definitions("imported")).toHaveLength(3);
  });

  test("RESTORE keeps today's constraints, a replacement ends them, and UNDROP brings them back", async () => {
    const { snapshotId: twice } = await admin.query("CREATE TABLE k.past AS FROM (VALUES (1, 1), (1, 2)) t(id, n)");
    const { snapshotId: once } = await admin.query("DELETE FROM k.past WHERE n = 2");
    await run("ALTER TABLE k.past RENAME COLUMN id TO key", "ALTER TABLE k.past ADD PRIMARY KEY (key)");
    expect(await reasonOf(`RESTORE TABLE k.past TO VERSION ${twice}`)).toBe("UNIQUE_VIOLATED");
    await run(`RESTORE TABLE k.past TO VERSION ${once}`, "DROP TABLE k.past", "UNDROP TABLE k.past");
    expect(await definitions("past")).toEqual(["past_pkey PRIMARY KEY (id)"]);
    expect(await reasonOf("INSERT INTO k.past VALUES (1, 3)")).toBe("UNIQUE_VIOLATED");
    await run("CREATE OR REPLACE TABLE k.past AS FROM k.past", "INSERT INTO k.past VALUES (1, 3)");
    expect(await definitions("past")).toEqual([]);
  });

  test("a materialized view's refresh, which fails and leaves the rows as they were", async () => {
    await run("CREATE TABLE k.source AS SELECT 1 AS id");
    const view = { project, schema: "k", name: "refreshed" };
    await succeeded(lake, await admin.materializedViews.createMaterializedView({ ...view, sql: "FROM k.source" }));
    await run("ALTER TABLE k.refreshed ADD PRIMARY KEY (id)", "INSERT INTO k.source VALUES (1)");
    const { job } = await admin.materializedViews.refreshMaterializedView(view);
    expect((await admin.waitForJob(job?.id ?? "")).error?.reason).toBe("UNIQUE_VIOLATED");
    expect(await rows("FROM k.refreshed")).toEqual([[1]]);
    await admin.materializedViews.deleteMaterializedView(view);
  });

  test("a transaction, which sees its own keys and those committed since it began", async () => {
    await run("CREATE TABLE k.open (id INT PRIMARY KEY)", "CREATE TABLE k.first (n INT)");
    await using wire = await connectPostgres(login);
    const stateAfter = async (other: string, own: string): Promise<string> => {
      await wire.query("BEGIN; INSERT INTO k.first VALUES (1)");
      await run(other);
      return wire
        .query(own)
        .then(
          () => "ok",
          ({ code }) => code,
        )
        .finally(() => wire.query("ROLLBACK"));
    };
    expect(await stateAfter("INSERT INTO k.open VALUES (1)", "INSERT INTO k.open VALUES (1)")).toBe("23505");
    expect(
      await stateAfter("INSERT INTO k.open VALUES (2)", "INSERT INTO k.open VALUES (2) ON CONFLICT DO NOTHING"),
    ).toBe("40001");
    await wire.query("BEGIN; INSERT INTO k.open VALUES (3)");
    expect((await wire.query("INSERT INTO k.open VALUES (3), (4) ON CONFLICT DO NOTHING RETURNING id")).rows).toEqual([
      { id: 4 },
    ]);
    expect((await wire.query("DELETE FROM k.open WHERE id IN (1, 3) RETURNING id")).rowCount).toBe(2);
    await wire.query("INSERT INTO k.open VALUES (1); COMMIT");
    expect((await rows("FROM k.open ORDER BY id")).flat()).toEqual([1, 2, 4]);
  });

  test("constraints outlast their schema's renaming, and leave no record once their table is gone", async () => {
    const live =
      "SELECT count(*)::INT AS n FROM project_lake.ducklake_tag WHERE key = 'constraints' AND end_snapshot IS NULL";
    const before = await askPostgres(lake.ducklakeUrl, live);
    await run("CREATE SCHEMA early", "CREATE TABLE early.moved (id INT UNIQUE)", "ALTER SCHEMA early RENAME TO late");
    expect(await reasonOf("INSERT INTO late.moved VALUES (1), (1)")).toBe("UNIQUE_VIOLATED");
    await run("CREATE OR REPLACE TABLE late.moved (id INT PRIMARY KEY)", "DROP SCHEMA late CASCADE");
    expect(await askPostgres(lake.ducklakeUrl, live)).toEqual(before);
  });

  test("a partitioned table's key holds across partitions, and RETURNING keeps an INSERT's order", async () => {
    await run(
      "CREATE TABLE k.parts (id INT PRIMARY KEY, part INT, v VARIANT)",
      "ALTER TABLE k.parts SET PARTITIONED BY (part, bucket(4, id))",
    );
    expect(
      (await rows("INSERT INTO k.parts SELECT range, range % 3, range FROM range(9) RETURNING id")).flat(),
    ).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
    expect(await reasonOf("INSERT INTO k.parts VALUES (4, 9, NULL)")).toBe("UNIQUE_VIOLATED");
    const moved =
      "INSERT INTO k.parts BY NAME SELECT 9 AS part, 4 AS id ON CONFLICT DO UPDATE SET part = excluded.part";
    expect(await rows(`${moved} RETURNING id, part, v::INT`)).toEqual([[4, 9, 4]]);
  });
});

describe("listings", async () => {
  await run(
    "CREATE TABLE vault.owners (id INT PRIMARY KEY)",
    `CREATE TABLE k.pets (id INT PRIMARY KEY, chip TEXT UNIQUE, legs INT CHECK (legs < 9),
       owner INT REFERENCES vault.owners ON DELETE CASCADE, mother INT, FOREIGN KEY (mother) REFERENCES pets (id))`,
    "ALTER TABLE vault.owners RENAME COLUMN id TO number",
    "ALTER TABLE vault.owners RENAME TO keepers",
  );

  test("name each constraint, and a foreign key follows renames but stops no write", async () => {
    expect(await definitions("pets")).toEqual([
      "pets_chip_key UNIQUE (chip)",
      "pets_legs_check CHECK (legs < 9)",
      "pets_mother_fkey FOREIGN KEY (mother) REFERENCES k.pets(id)",
      "pets_owner_fkey FOREIGN KEY (owner) REFERENCES vault.keepers(number) ON DELETE CASCADE",
      "pets_pkey PRIMARY KEY (id)",
    ]);
    await run("INSERT INTO k.pets VALUES (1, 'a', 4, 77, 88)");
    expect((await rows("SELECT key FROM (DESCRIBE k.pets)")).flat()).toEqual(["PRI", "UNI", null, null, null]);
    expect(
      await rows(`SELECT column_name, unique_constraint_name, delete_rule FROM information_schema.key_column_usage
        JOIN information_schema.referential_constraints USING (constraint_schema, constraint_name) ORDER BY 1`),
    ).toEqual([
      ["mother", "pets_pkey", "NO ACTION"],
      ["owner", "owners_pkey", "CASCADE"],
    ]);
    const checks = "SELECT check_clause FROM information_schema.check_constraints WHERE constraint_name LIKE 'pets%'";
    expect(await rows(checks)).toEqual([["legs < 9"]]);
    expect((await lake.cli(["table", "constraints", "k.pets"])).stdout).toContain("UNIQUE (chip)");
    const { stdout, stderr } = await psql(login, "-c", "\\d k.pets");
    expect(stderr).toBe("");
    expect(stdout).toContain('"pets_pkey" PRIMARY KEY, btree (id)');
    expect(stdout).toContain('"pets_legs_check" CHECK (legs < 9)');
    expect(stdout).toContain("REFERENCES vault.keepers(number) ON DELETE CASCADE");
  });

  test("tell nothing of a hidden table, a masked column or filtered rows", async () => {
    await admin.policies.setPolicy({
      project,
      schema: "k",
      table: "pets",
      masks: [{ column: "chip", kind: MaskKind.BLANK }],
    });
    const seen = ["pets_pkey", "pets_mother_fkey"];
    const { tables } = await ana.client.tables.listTables({ project });
    expect(tables.find(({ name }) => name === "pets")?.constraints.map(({ name }) => name)).toEqual(seen);
    const listed = "SELECT conname FROM pg_catalog.pg_constraint WHERE regexp_matches(conname, 'pets|owners')";
    expect((await rows(listed, ana.client)).flat()).toEqual(seen);
    expect(await reasonOf(ana.client.query("CREATE TABLE k.spy (a INT REFERENCES vault.keepers)"))).toBe(
      "TABLE_NOT_FOUND",
    );
    expect((await ana.client.query("DROP INDEX vault.owners_pkey")).warnings).toEqual([
      expect.stringContaining("no unique index"),
    ]);
    for (const sql of ["DELETE FROM k.pets RETURNING chip", "ALTER TABLE k.pets ADD CHECK (chip <> 'a')"])
      expect(await reasonOf(ana.client.query(sql))).toBe("PERMISSION_DENIED");
  });

  test("a plain index is a notice", async () => {
    const { warnings } = await admin.query(
      "CREATE INDEX by_legs ON k.pets USING btree (lower(chip), legs) WHERE legs > 2",
    );
    expect(warnings).toEqual([expect.stringContaining("cluster")]);
    expect(await reasonOf("DROP INDEX k.by_legs")).toBe("ok");
  });
});

test.each([
  ["CREATE TABLE k.bad (a INT PRIMARY KEY, b INT PRIMARY KEY)", "only one primary key"],
  ["CREATE TABLE k.bad (a INT, UNIQUE (b))", 'no column "b"'],
  ["CREATE TABLE k.bad (a INT[] UNIQUE)", "can't be part of a key"],
  ["CREATE TABLE k.bad (a INT CONSTRAINT c UNIQUE CONSTRAINT c CHECK (a > 0))", 'already has a constraint "c"'],
  ["CREATE TABLE k.bad (a INT CHECK (a + 1))", "true or false"],
  ["CREATE TABLE k.bad (a INT CHECK (sum(a) > 0))", "aggregate"],
  ["CREATE TABLE k.bad (a INT CHECK (b > 0))", '"b" not found'],
  ["CREATE TABLE k.bad (a INT CHECK (COLUMNS(*) > 0))", "plainly"],
  ["CREATE TABLE k.bad (a TEXT CHECK (a.lower() = a))", "plainly"],
  ["ALTER TABLE k.pets ALTER COLUMN id DROP NOT NULL", "primary key"],
  ["DROP INDEX k.pets_pkey", "primary key"],
  ["DELETE FROM k.pets WHERE false RETURNING count(*)", "one row for each row"],
  ["DELETE FROM k.pets RETURNING filename", "filename"],
  ["INSERT INTO k.pets (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET chip = pets.filename", "filename"],
  ["MERGE INTO k.pets USING (SELECT 1 AS id) USING (id) WHEN MATCHED THEN DELETE RETURNING *", "RETURNING"],
])("%s is refused", async (sql, words) => {
  await expect(admin.query(sql)).rejects.toThrow(words);
});

test("a CHECK can read fields, JSON and lists, and a violation's message holds no value", async () => {
  await run(
    `CREATE TABLE k.nested (s STRUCT(a INT, b INT) CHECK (s.a < s.b), j JSON CHECK (j ->> 'é' <> 'secret'),
       l INT[] CHECK (list_bool_and([x > 0 FOR x IN l])), word TEXT UNIQUE)`,
    "ALTER TABLE k.nested RENAME COLUMN l TO x",
    `INSERT INTO k.nested VALUES ({a: 1, b: 2}, '{"é": 1}', [1], 'secret')`,
  );
  for (const row of [
    "(s) VALUES ({a: 2, b: 1})",
    `(j) VALUES ('{"é": "secret"}')`,
    "(x) VALUES ([1, 0])",
    "(word) VALUES ('secret')",
  ])
    await expect(admin.query(`INSERT INTO k.nested ${row}`)).rejects.toThrow(/^(?!.*secret).*violates/);
  await expect(admin.query("ALTER TABLE k.nested RENAME COLUMN s.a TO c")).rejects.toThrow("nested_s_check");
});

describe("RETURNING", async () => {
  await run("CREATE TABLE k.counts (word TEXT PRIMARY KEY, n INT)");
  const upsert =
    "INSERT INTO k.counts VALUES ($1, $2) ON CONFLICT (word) DO UPDATE SET n = counts.n + $2 RETURNING n + $3 AS n";

  test("takes parameters, and gives its rows once", async () => {
    const options = { parameters: ["a", 2, 10], idempotencyKey: crypto.randomUUID() };
    expect(await admin.query(upsert, options)).toMatchObject({ rows: [[12]], rowsAffected: 1, truncated: false });
    const again = await admin.query(upsert, options);
    expect(again).toMatchObject({
      rows: [],
      rowsAffected: 1,
      truncated: true,
      warnings: [expect.stringContaining("applied")],
    });
    await using wire = await connectPostgres(login);
    expect(await wire.query(upsert.replace("$3", "$3::INT").replace("+ $2", "+ $2::INT"), ["a", 2, 10])).toMatchObject({
      command: "INSERT",
      rowCount: 1,
      rows: [{ n: 14 }],
    });
    const grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
    const answer = await grpc.query(upsert, { parameters: ["a", 0, 1] }).finally(grpc.close);
    expect(answer).toMatchObject({ rows: [[5]], rowsAffected: 1 });
    const merge = "MERGE INTO k.counts USING (VALUES ('a'), ('b')) s(w) ON word = w WHEN MATCHED THEN UPDATE SET n = 0";
    expect((await rows(`${merge} WHEN NOT MATCHED THEN INSERT VALUES (w, 1) RETURNING *`)).sort()).toEqual([
      ["a", 0],
      ["b", 1],
    ]);
  });

  test("applies nothing if its rows don't fit the answer", async () => {
    expect(await reasonOf(admin.query("DELETE FROM k.counts RETURNING *", { maxRows: 1 }))).toBe("RESULT_TOO_LARGE");
    expect(await rows("SELECT count(*)::INT FROM k.counts")).toEqual([[2]]);
  });
});

test("what ON CONFLICT writes inherits its sources' masks, column by column", async () => {
  await run(
    "CREATE TABLE vault.cards AS SELECT 1 AS id, '4111' AS card, 'gold' AS tier",
    "CREATE TABLE k.copies (id INT PRIMARY KEY, inserted TEXT, updated TEXT, looked_up TEXT, tier TEXT)",
    "CREATE TABLE k.skipped (id INT PRIMARY KEY, card TEXT)",
    "INSERT INTO k.copies (id) VALUES (1)",
    `INSERT INTO k.copies (inserted, id, tier) SELECT card, id, tier FROM vault.cards
     ON CONFLICT (id) DO UPDATE SET updated = excluded.inserted, tier = excluded.tier`,
    "INSERT INTO k.copies (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET looked_up = (SELECT max(card) FROM vault.cards)",
    "INSERT INTO k.copies VALUES (1, DEFAULT, NULL, NULL, 'new') ON CONFLICT (id) DO UPDATE SET tier = copies.tier || excluded.tier",
    "INSERT INTO k.skipped SELECT id, card FROM vault.cards ON CONFLICT DO NOTHING RETURNING id",
  );
  await admin.policies.setPolicy({
    project,
    schema: "vault",
    table: "cards",
    masks: [{ column: "card", kind: MaskKind.BLANK }],
  });
  expect(await rows("FROM k.copies")).toEqual([[1, null, "4111", "4111", "goldnew"]]);
  expect(await rows("FROM k.copies", ana.client)).toEqual([[1, null, null, null, "goldnew"]]);
  expect(await rows("FROM k.skipped", ana.client)).toEqual([[1, null]]);

  await ana.client.query("CREATE TABLE k.own (id INT PRIMARY KEY, card TEXT)");
  const peek = "INSERT INTO k.own VALUES (1) ON CONFLICT (id) DO UPDATE SET card = (SELECT max(card) FROM vault.cards)";
  expect(await reasonOf(ana.client.query(peek))).toBe("TABLE_NOT_FOUND");
  await ana.client.query("INSERT INTO k.own VALUES (1, 'x')");
  const masked =
    "INSERT INTO k.own VALUES (1, 'y') ON CONFLICT (id) DO UPDATE SET card = (SELECT max(card) FROM k.skipped)";
  expect(await rows(`${masked} RETURNING card`, ana.client)).toEqual([[null]]);
});
