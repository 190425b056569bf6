/** Published Delta copies, read by `deltalake` and by DuckDB's `delta_scan`, on both kinds of storage. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { CopyChoice, DeltaCopyState } from "@lakehouse/proto/lakehouse/v1/publications_pb";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type DevLake, startLake, storageKinds } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { type Oracle, openOracle } from "../e2e/harness/oracle.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { environmentOf, repository } from "../e2e/harness/programs.ts";

const project = "lake";
const environment = { LAKEHOUSE_PUBLISH_POLL_SECONDS: "1", LAKEHOUSE_PUBLISH_GRACE_SECONDS: "3" };

describe.each(storageKinds)("on %s storage", (storage) => {
  let lake: DevLake;
  let duckdb: Oracle;
  const local = storage === "local";
  const sql = (text: string) => lake.admin.query(text);
  const urlOf = (path: string) =>
    local ? `${lake.storage.LAKEHOUSE_STORAGE_DIR}/${path}` : `s3://${lake.storage.LAKE_BUCKET}/${path}`;
  const keysIn = (path: string) => objectsOf(lake.storage).list(`${path}/`);

  beforeAll(async () => {
    lake = await startLake({ storage, environment });
    await sql("CREATE SCHEMA marts");
    duckdb = await openOracle();
    for (const name of ["httpfs", "delta"])
      await duckdb.run(`LOAD '${repository}/.tools/extensions/${name}.duckdb_extension'`);
    if (local) return;
    const {
      LAKEHOUSE_S3_ENDPOINT: endpoint,
      LAKEHOUSE_S3_ACCESS_KEY_ID: id,
      LAKEHOUSE_S3_SECRET_ACCESS_KEY: key,
    } = lake.storage;
    await duckdb.run(`CREATE SECRET (TYPE s3, KEY_ID '${id}', SECRET '${key}', REGION 'us-east-1',
      ENDPOINT '${new URL(String(endpoint)).host}', URL_STYLE 'path', USE_SSL false)`);
  });
  afterAll(async () => {
    duckdb.close();
    await lake.stop();
  });

  /** Gives the value of the last line, which may use `url`. */
  async function python(path: string, ...lines: string[]) {
    const program = [
      "import json, os, sys, pyarrow as pa\nfrom deltalake import DeltaTable, write_deltalake\nurl = sys.argv[1]",
      ...lines.slice(0, -1),
      `print(json.dumps(${lines.at(-1)}, default=str), flush=True)\nos._exit(0)`,
    ];
    const s3 = {
      ...{ AWS_ENDPOINT_URL: lake.storage.LAKEHOUSE_S3_ENDPOINT, AWS_ALLOW_HTTP: "true", AWS_REGION: "us-east-1" },
      AWS_ACCESS_KEY_ID: lake.storage.LAKEHOUSE_S3_ACCESS_KEY_ID,
      AWS_SECRET_ACCESS_KEY: lake.storage.LAKEHOUSE_S3_SECRET_ACCESS_KEY,
    };
    const args = ["-c", program.join("\n"), urlOf(path)];
    const env = environmentOf(local ? {} : s3);
    return JSON.parse((await promisify(execFile)(join(repository, ".tools/python/bin/python"), args, { env })).stdout);
  }

  const rowsInPython = (path: string) =>
    python(path, "[list(row.values()) for row in DeltaTable(url).to_pyarrow_table().sort_by('id').to_pylist()]");
  const scan = async (path: string, rest = "") =>
    (await duckdb.query(`FROM delta_scan('${urlOf(path)}') ${rest} ORDER BY id`)).rows;

  async function publish(name: string, copy?: CopyChoice) {
    const [schema, table] = name.split(".");
    const { job } = await lake.admin.delta.publishDelta({ project, schema, table, copy });
    return lake.admin.waitForJob(job.id);
  }
  const copyOf = async (table: string) =>
    (await lake.admin.delta.listDeltaCopies({ project })).copies.find((copy) => copy.table === table);
  const untilCurrent = (table: string) =>
    expect.poll(async () => (await copyOf(table))?.state).toBe(DeltaCopyState.CURRENT);
  const dataFiles = async (path: string) => (await keysIn(path)).filter((key) => !key.includes("_delta_log"));

  async function expectSameRows(table: string) {
    await untilCurrent(table);
    const { rows } = await sql(`FROM marts.${table} ORDER BY id`);
    expect(await scan(`marts/${table}`)).toEqual(rows);
    expect(await rowsInPython(`marts/${table}`)).toEqual(rows);
  }

  test("a copy follows inserts, deletes and compaction, and an append only adds files", async () => {
    await sql("CREATE TABLE marts.orders AS SELECT i::INT AS id, 'Größe ' || i AS note FROM range(100) t(i)");
    expect(await lake.cli(["publish", "delta", "marts.orders"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("rows written 100"),
    });
    await expectSameRows("orders");
    const [first] = await dataFiles("marts/orders");

    for (let id = 100; id < 104; id++) await sql(`INSERT INTO marts.orders VALUES (${id}, NULL)`);
    expect((await lake.cli(["maintain", "marts.orders"])).code).toBe(0);
    await sql("INSERT INTO marts.orders VALUES (104, '')");
    await expectSameRows("orders");
    const live = await python("marts/orders", "DeltaTable(url).file_uris()");
    expect(live.length).toBeGreaterThan(1);
    expect(live).toContain(urlOf(first));

    await sql("DELETE FROM marts.orders WHERE id % 3 = 0");
    await expectSameRows("orders");
    const { deltaVersion } = await copyOf("orders");
    expect((await lake.cli(["maintain", "marts.orders"])).code).toBe(0);
    expect(await copyOf("orders")).toMatchObject({ deltaVersion, state: DeltaCopyState.CURRENT });
    await sql("ALTER TABLE marts.orders ADD COLUMN kind INT DEFAULT 7");
    await sql("INSERT INTO marts.orders VALUES (200, 'late', 8)");
    await expectSameRows("orders");
    expect(await python("marts/orders", "DeltaTable(url, version=0).to_pyarrow_table().num_rows")).toBe(100);
    expect(await keysIn("_system/copies")).toEqual([]);
  });

  test("values, partitions and retention carry over", async () => {
    await sql(
      `CREATE TABLE marts.parts (id INT, region TEXT, day DATE, amount DECIMAL(30,4), big UBIGINT, "at" TIMESTAMPTZ, tags TEXT[])`,
    );
    await sql("ALTER TABLE marts.parts SET PARTITIONED BY (region, day)");
    await sql(`INSERT INTO marts.parts VALUES (1, 'a/b=%20 東', '2026-09-07', 12345678901234567890.0001, 18446744073709551615, '2026-01-01 00:00:00.000001+00', ['x']),
      (2, NULL, NULL, -0.5, 0, NULL, []), (3, 'NULL', '2026-09-08', NULL, NULL, NULL, NULL)`);
    expect((await publish("marts.parts")).state).toBe(JobState.SUCCEEDED);
    const expected = async (where = "") => (await sql(`FROM marts.parts ${where} ORDER BY id`)).rows;
    for (const where of [
      "",
      "WHERE region = 'NULL'",
      "WHERE day IS NULL",
      "WHERE amount > 12345678901234567890",
      `WHERE "at" > '2026-01-01'`,
    ])
      expect(await scan("marts/parts", where)).toEqual(await expected(where));
    const described = "m = DeltaTable(url).metadata()";
    expect(
      await python(
        "marts/parts",
        described,
        "[m.partition_columns, m.configuration['delta.deletedFileRetentionDuration']]",
      ),
    ).toEqual([["region", "day"], "interval 7 days"]);
    expect((await rowsInPython("marts/parts")).map((row: unknown[]) => row.slice(0, 5))).toEqual(
      (await expected()).map((row) => row.slice(0, 5)),
    );

    // Delta would read this partition as NULL.
    await sql("INSERT INTO marts.parts (id, region) VALUES (4, '')");
    await untilCurrent("parts");
    expect(await scan("marts/parts")).toEqual(await expected());
    expect(await python("marts/parts", described, "m.partition_columns")).toEqual([]);
  });

  test("a layer's tables stay at their names through a rebuild, a rename and a drop", async () => {
    await sql("CREATE SCHEMA layer");
    await sql("CREATE TABLE layer.daily AS SELECT 1 AS id");
    await publish("layer");
    const idOf = () => python("layer/daily", "DeltaTable(url).metadata().id");
    const id = await idOf();
    await sql("CREATE TABLE layer.daily__dbt_tmp AS SELECT 2 AS id, 'new' AS note");
    await sql("ALTER TABLE layer.daily RENAME TO daily__dbt_backup");
    await sql("ALTER TABLE layer.daily__dbt_tmp RENAME TO daily");
    await untilCurrent("daily");
    expect([await scan("layer/daily"), await idOf()]).toEqual([[[2, "new"]], id]);
    expect(await keysIn("layer/daily__dbt_backup")).toEqual([]);

    await sql("ALTER TABLE layer.daily RENAME TO weekly");
    await untilCurrent("weekly");
    expect(await scan("layer/weekly")).toEqual([[2, "new"]]);
    await expect.poll(() => keysIn("layer/daily")).toEqual([]);
    await sql("DROP SCHEMA layer CASCADE");
    await expect.poll(() => keysIn("layer")).toEqual([]);
  });

  test("a stranger's table is never overwritten", async () => {
    await python("marts/theirs", "write_deltalake(url, pa.table({'id': [9]}))", "None");
    const before = await keysIn("marts/theirs");
    await sql("CREATE TABLE marts.theirs AS SELECT 1::BIGINT AS id");
    expect((await publish("marts.theirs")).error).toMatchObject({ reason: "ALREADY_EXISTS" });
    expect((await copyOf("theirs")).state).toBe(DeltaCopyState.FAILED);
    expect((await lake.cli(["publish", "remove", "marts.theirs"])).code).toBe(0);
    expect(await keysIn("marts/theirs")).toEqual(before);

    await sql("CREATE TABLE marts.ours AS SELECT 1::BIGINT AS id");
    await publish("marts.ours");
    await python("marts/ours", "write_deltalake(url, pa.table({'id': [9]}), mode='append')", "None");
    await sql("INSERT INTO marts.ours VALUES (2)");
    await expect.poll(async () => (await copyOf("ours")).error?.reason).toBe("ALREADY_EXISTS");
    expect(await rowsInPython("marts/ours")).toEqual([[1], [9]]);
  });

  test.runIf(local)("a new policy withdraws the copy until its owner chooses", async () => {
    const named = { project, schema: "marts", table: "people" };
    await sql(
      "CREATE TABLE marts.people AS FROM (VALUES (1, 'eu', 'SECRET1'), (2, 'us', 'SECRET2')) t(id, region, card)",
    );
    await publish("marts.people");
    await lake.admin.policies.setPolicy({
      ...named,
      filter: "region = 'eu'",
      masks: [{ column: "card", kind: MaskKind.BLANK }],
    });
    await expect.poll(() => keysIn("marts/people")).toEqual([]);
    expect(await copyOf("people")).toMatchObject({
      state: DeltaCopyState.WITHHELD,
      error: { hint: expect.stringContaining("choice of copy") },
    });
    await expect(publish("marts.people")).rejects.toMatchObject({ reason: "FAILED_PRECONDITION" });

    await publish("marts.people", CopyChoice.GOVERNED);
    await sql("INSERT INTO marts.people VALUES (3, 'eu', 'SECRET3'), (4, 'us', 'SECRET4')");
    await untilCurrent("people");
    expect(await scan("marts/people")).toEqual([
      [1, "eu", null],
      [3, "eu", null],
    ]);
    const everything = await duckdb.query(`FROM read_parquet('${urlOf("marts/people")}/*.parquet')`);
    expect(JSON.stringify(everything.rows)).not.toMatch(/SECRET|us/);

    await publish("marts.people", CopyChoice.WHOLE);
    await expectSameRows("people");
    // No old version may keep what the new choice hides.
    await publish("marts.people", CopyChoice.GOVERNED);
    expect(
      JSON.stringify((await duckdb.query(`FROM read_parquet('${urlOf("marts/people")}/*.parquet')`)).rows),
    ).not.toMatch(/SECRET/);

    await lake.admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: MaskKind.DIGEST } });
    await lake.admin.policies.setTag({ ...named, column: "id", tag: "pii" });
    await expect.poll(() => keysIn("marts/people")).toEqual([]);
    await publish("marts.people", CopyChoice.GOVERNED);
    expect(await scan("marts/people")).toEqual(Array(2).fill([expect.stringMatching(/^[\da-f]{64}$/), "eu", null]));
  });

  test.runIf(local)("only an owner with the grant to share publishes, and only they see it", async () => {
    const { client } = await lake.user("ana@example.com");
    const grant = (privilege: Privilege, schema = "") =>
      lake.admin.projects.createGrant({ project, privilege, schema, grantee: "ana@example.com" });
    await grant(Privilege.WRITE, "marts");
    await grant(Privilege.CREATE_SCHEMA);
    await client.query("CREATE SCHEMA ana");
    const denied = { reason: "PERMISSION_DENIED" };
    await expect(client.delta.publishDelta({ project, schema: "ana" })).rejects.toMatchObject(denied);
    await grant(Privilege.SHARE);
    await expect(client.delta.publishDelta({ project, schema: "marts", table: "orders" })).rejects.toMatchObject(
      denied,
    );
    await expect(client.delta.unpublishDelta({ project, schema: "marts", table: "orders" })).rejects.toMatchObject(
      denied,
    );
    expect((await client.delta.listDeltaCopies({ project })).copies).toEqual([]);
    await expect(publish("ana")).rejects.toMatchObject(denied);
  });

  test.runIf(local)("checkpoints keep it readable, and vacuuming takes only what has expired", async () => {
    await sql("CREATE TABLE marts.busy AS SELECT 0 AS id");
    for (let id = 1; id <= 27; id++) {
      await sql(id === 5 ? "DELETE FROM marts.busy WHERE id = 0" : `INSERT INTO marts.busy VALUES (${id})`);
      await publish("marts.busy");
    }
    expect(await keysIn("marts/busy")).toContain("marts/busy/_delta_log/00000000000000000025.checkpoint.parquet");
    const live = await python("marts/busy", "DeltaTable(url).file_uris()");
    expect((await dataFiles("marts/busy")).length).toBeGreaterThan(live.length);
    await askPostgres(
      lake.controlUrl,
      "UPDATE maintenance.delta_files SET removed_at = removed_at - interval '8 days'",
    );
    await askPostgres(
      lake.controlUrl,
      "INSERT INTO maintenance.jobs (project, kind, target, table_name, request, requester_id, requester) VALUES ('lake', 'vacuum', '', '', '{}', '', '')",
    );
    await expect.poll(async () => (await dataFiles("marts/busy")).length).toBe(live.length);
    await expectSameRows("busy");
  });

  test("an erasure leaves the value in no file of a copy, which stays readable", async () => {
    await sql("CREATE TABLE marts.members AS FROM (VALUES (1, 'ada'), (2, 'zz-forget-me')) t(id, name)");
    await publish("marts.members");
    await sql("INSERT INTO marts.members VALUES (3, 'ben')");
    await untilCurrent("members");
    expect(
      (
        await lake.cli([
          "erase",
          "marts.members",
          "--where",
          "id = 2",
          "--yes",
          "--keep-derived",
          "--keep-originals",
          "--keep-literals",
        ])
      ).code,
    ).toBe(0);
    for (const key of await keysIn("marts/members")) {
      const content = key.endsWith(".parquet")
        ? JSON.stringify((await duckdb.query(`FROM '${urlOf(key)}'`)).rows)
        : Buffer.from(await objectsOf(lake.storage).get(key)).toString();
      expect(content).not.toContain("zz-forget");
    }
    expect(JSON.stringify(await askPostgres(lake.controlUrl, "TABLE maintenance.delta_files"))).not.toContain(
      "zz-forget",
    );
    await expectSameRows("members");
    await sql("INSERT INTO marts.members VALUES (4, 'cy')");
    await expectSameRows("members");
  });

  test("a copy whose last versions the database has lost goes on from them", async () => {
    const read = "[[t.version(), t.metadata().id] for t in [DeltaTable(url)]][0]";
    await askPostgres(lake.controlUrl, "CREATE TABLE copies AS TABLE maintenance.delta_copies");
    await askPostgres(lake.controlUrl, "CREATE TABLE files AS TABLE maintenance.delta_files");
    for (const id of [290, 291]) {
      await sql(`INSERT INTO marts.orders VALUES (${id}, 'lost', 1)`);
      await untilCurrent("orders");
    }
    const [version, id] = await python("marts/orders", read);
    await askPostgres(
      lake.controlUrl,
      `TRUNCATE maintenance.delta_copies CASCADE;
       INSERT INTO maintenance.delta_copies TABLE copies; INSERT INTO maintenance.delta_files TABLE files`,
    );
    await expectSameRows("orders");
    expect(await python("marts/orders", read)).toEqual([version + 1, id]);
  });

  test("a copy whose log was lost, as after a restore, is written again", async () => {
    for (const key of await keysIn("marts/orders")) await objectsOf(lake.storage).delete(key);
    await sql("INSERT INTO marts.orders VALUES (300, 'after', 1)");
    await expectSameRows("orders");
  });
});
