/** Iceberg in both directions with pyiceberg and Apache's REST catalog, and Delta as deltalake writes it. */

import { join } from "node:path";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { CopyChoice } from "@lakehouse/proto/lakehouse/v1/publications_pb";
import type { Server } from "@lakehouse/testing";
import { createBucket } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startLake } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { openOracle } from "../e2e/harness/oracle.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { remoteStorage } from "../e2e/harness/remotes.ts";
import { type Python, startPython } from "./iceberg/python.ts";
import { type Front, startFront, startIceberg } from "./iceberg/servers.ts";

const project = "lake";
const administrator = "admin@localhost";
let lake: Lake;
let bucket: Record<string, string>;
let iceberg: Server;
let front: Front;
let python: Python;

beforeAll(async () => {
  [lake, bucket] = await Promise.all([startLake(), createBucket()]);
  iceberg = await startIceberg(join(lake.folder, "iceberg"), bucket);
  front = await startFront(iceberg.url);
  python = startPython(iceberg.url, bucket);
  await rows("CREATE SCHEMA own");
  await rows("CREATE TABLE own.people AS FROM (VALUES (1, 'eu', 'ssn-1'), (2, 'us', 'ssn-2')) t(id, region, ssn)");
}, 240_000);
afterAll(async () => {
  python.stop();
  await Promise.all([front.stop(), iceberg.stop()]);
  await lake.stop();
});

const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const read = (table: string) => python.run(`result = catalog.load_table("${table}").scan().to_arrow().to_pylist()`);
const publish = (table: string, options = {}, client = lake.admin) =>
  client.mounts.publishIceberg({ project, schema: "own", table, remote: "ice", namespace: "ours", ...options });

async function audited(action: string) {
  const [record] = (await lake.admin.audit.listAuditRecords({ action: `lakehouse.iceberg.${action}` })).records;
  return { ...record?.details, rows: record?.statement?.rowCount };
}

async function register(values?: Record<string, string>, endpoint = front.url) {
  if (values) await lake.admin.secrets.setSecret({ name: "ice", values });
  const storage = await remoteStorage(lake, bucket, "warehouse");
  return lake.admin.mounts.setRemote({ project, name: "ice", storage, iceberg: { endpoint, secret: values && "ice" } });
}

test("a catalog is saved only once it has listed its namespaces, with no auth, a token or OAuth2", async () => {
  await python.run(`catalog.create_namespace("theirs")`);
  const wrong: (Record<string, string> | undefined)[] = [
    undefined,
    { token: "wrong" },
    { client_id: "lakehouse", client_secret: "wrong" },
  ];
  for (const values of wrong) await expect(register(values)).rejects.toThrow("refused its credentials");
  await expect(register({ token: "“pasted”" })).rejects.toThrow("a character that HTTP can't send");
  expect((await lake.admin.mounts.listRemotes({ project })).remotes).toEqual([]);
  expect((await register(undefined, iceberg.url)).namespaces).toEqual(["theirs"]);
  expect((await register({ token: front.token })).namespaces).toEqual(["theirs"]);
  expect((await register({ client_id: "lakehouse", client_secret: "sesame" })).namespaces).toEqual(["theirs"]);
  front.token = "second";
  expect((await lake.cli(["remote", "crawl", "ice"])).stdout).toContain("theirs");
});

test("what pyiceberg writes is read: appends, deletes, partitions and renamed columns", async () => {
  await python.run(`
    data = pa.table({"id": [1, 2, 3], "city": ["São Paulo", "a/b", None]})
    table = catalog.create_table("theirs.visits", data.schema)
    table.append(data)
    with table.update_spec() as spec: spec.add_identity("city")
    table.append(pa.table({"id": [4, 5], "city": ["São Paulo", "a/b"]}))
    catalog.create_table("theirs.Empty", data.schema)`);
  const mounted = await lake.cli(["mount", "create", "theirs", "--remote", "ice", "--namespace", "theirs"]);
  expect(mounted.stderr).toContain("Mounted 2 datasets");
  expect(await audited("mount")).toMatchObject({ catalog: "ice", namespace: "theirs", tables: ["empty", "visits"] });
  expect(await rows("FROM theirs.empty")).toEqual([]);
  expect(await rows("SELECT count(*) FROM theirs.visits")).toEqual([["5"]]);
  expect(await rows("SELECT city, ssn FROM theirs.visits JOIN own.people USING (id) ORDER BY id")).toEqual([
    ["São Paulo", "ssn-1"],
    ["a/b", "ssn-2"],
  ]);

  const plan = JSON.stringify(await rows("EXPLAIN ANALYZE FROM theirs.visits WHERE id = 1"));
  for (const path of [bucket.LAKE_BUCKET, lake.folder]) expect(plan).not.toContain(path);

  await python.run(`table.delete("id = 2")`);
  expect(await rows("SELECT id FROM theirs.visits WHERE city = 'a/b'")).toEqual([["5"]]);
  await python.run(`with table.update_schema() as schema: schema.rename_column("id", "visit")`);
  await expect(rows("FROM theirs.visits")).rejects.toThrow("no longer fits");
  await lake.admin.mounts.refreshMount({ project, schema: "theirs" });
  expect(await audited("refresh")).toMatchObject({ catalog: "ice", namespace: "theirs" });
  expect((await lake.cli(["mount", "import", "theirs.visits", "own.visits"])).stderr).toContain("Imported 4 rows");
  expect(await rows("SELECT sum(visit) FROM own.visits")).toEqual([["13"]]);
  await expect
    .poll(() => audited("import"))
    .toEqual({ catalog: "ice", namespace: "theirs", table: "visits", rows: 4n });
});

test("a manifest can't lead outside its remote, and nor can a table's location", async () => {
  const [own = ""] = await objectsOf(lake.storage).list("_tables/own/people/");
  await python.run(`
    from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
    from pyiceberg.typedef import Record
    schema = pa.schema({"id": pa.int32(), "region": pa.string(), "ssn": pa.string()})
    catalog.create_namespace("astray")
    catalog.create_table("astray.moved", schema, location="s3://${bucket.LAKE_BUCKET}/elsewhere")
    with catalog.create_table("astray.leak", schema).transaction() as change, change.update_snapshot().fast_append() as append:
        file = DataFile.from_args(content=DataFileContent.DATA, file_path="${lake.storage.LAKEHOUSE_STORAGE_DIR}/${own}",
            file_format=FileFormat.PARQUET, partition=Record(), record_count=2, file_size_in_bytes=1)
        file.spec_id = 0
        append.append_data_file(file)`);
  const { datasets } = await lake.admin.mounts.crawlRemote({ project, name: "ice", namespace: "astray" });
  expect(datasets.map(({ problem }) => problem)).toEqual(
    Array(2).fill(expect.stringContaining("outside its remote's location")),
  );
});

test("only an owner with both grants publishes, and must choose what a policed table's copy holds", async () => {
  const wes = await lake.user("wes@example.com");
  await lake.admin.projects.createGrant({
    project,
    grantee: "wes@example.com",
    privilege: Privilege.WRITE,
    schema: "own",
  });
  await expect(publish("people", {}, wes.client)).rejects.toThrow("Only the owner");
  await lake.admin.projects.revokeGrant({ project, grantee: administrator, privilege: Privilege.SHARE });
  await expect(publish("people")).rejects.toThrow("may not publish from the project");
  await lake.admin.projects.createGrant({ project, grantee: administrator, privilege: Privilege.SHARE });
  await expect(publish("people")).rejects.toThrow("may not publish to the remote");
  await lake.admin.mounts.grantRemote({ project, name: "ice", grantee: administrator, privilege: Privilege.WRITE });

  const masks = [{ column: "ssn", kind: MaskKind.BLANK }];
  await lake.admin.policies.setPolicy({ project, schema: "own", table: "people", filter: "region = 'eu'", masks });
  await expect(publish("people")).rejects.toThrow("has policies");
  const governed = await lake.cli([
    "publish",
    "iceberg",
    "own.people",
    "--remote",
    "ice",
    "--namespace",
    "ours",
    "--copy",
    "governed",
  ]);
  expect(governed.stderr).toContain("Published 1 row as ours.people");
  expect(await read("ours.people")).toEqual([{ id: 1, region: "eu", ssn: null }]);
  await expect
    .poll(() => audited("publish"))
    .toMatchObject({ catalog: "ice", namespace: "ours", table: "people", copy: "governed", rows: 1n });

  await expect(publish("people", { copy: CopyChoice.WHOLE })).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });
  await publish("people", { copy: CopyChoice.WHOLE, replace: true });
  expect(await read("ours.people")).toEqual([
    { id: 1, region: "eu", ssn: "ssn-1" },
    { id: 2, region: "us", ssn: "ssn-2" },
  ]);
});

test("every type reaches pyiceberg, and comes back through a mount, unchanged", async () => {
  await rows(`CREATE TABLE own.kinds AS SELECT true AS yes, (-128)::TINYINT AS tiny, 18446744073709551615::UBIGINT AS big,
    0.1::DOUBLE AS "a ""b"".c", 1.50::DECIMAL(5,2) AS price, 'é' AS filename, '\\xFF'::BLOB AS bytes, DATE '2030-01-02' AS day,
    TIME '01:02:03.000004' AS clock, TIMESTAMP '2030-01-02 03:04:05.000006' AS local, TIMESTAMPTZ '2030-01-02 03:04:05+01' AS instant,
    '2030-01-02 03:04:05.123456789'::TIMESTAMP_NS AS nanos, '{"a": 1}'::JSON AS doc, UUID '00000000-0000-0000-0000-00000000002a' AS uid,
    [{'n': 1::SMALLINT}, NULL] AS list, MAP {'k': [1]} AS map`);
  await publish("kinds");
  expect(await read("ours.kinds")).toEqual([
    {
      ...{
        yes: true,
        tiny: -128,
        big: "18446744073709551615",
        'a "b".c': 0.1,
        price: "1.50",
        filename: "é",
        bytes: "b'\\xff'",
      },
      ...{
        day: "2030-01-02",
        clock: "01:02:03.000004",
        local: "2030-01-02 03:04:05.000006",
        instant: "2030-01-02 02:04:05+00:00",
      },
      ...{ nanos: "2030-01-02 03:04:05.123456789", doc: '{"a": 1}', uid: "00000000-0000-0000-0000-00000000002a" },
      ...{ list: [{ n: 1 }, null], map: [["k", [1]]] },
    },
  ]);
  await lake.admin.mounts.createMount({ project, schema: "back", remote: "ice", namespace: "ours" });
  const asText = (schema: string) => rows(`SELECT COLUMNS(*)::VARCHAR FROM ${schema}.kinds`);
  expect(await asText("back")).toEqual(await asText("own"));
});

test("a VARIANT is published as JSON, and its NULL as no value", async () => {
  await rows("CREATE TABLE own.variants AS FROM (VALUES ('null'::VARIANT), (NULL)) t(v)");
  await publish("variants");
  expect(await read("ours.variants")).toEqual([{ v: '"null"' }, { v: null }]);
});

test("rows that another engine has deleted by position are not read", async () => {
  await rows("CREATE TABLE own.numbers AS SELECT range AS n FROM range(4)");
  await publish("numbers");
  const duckdb = await openOracle();
  const extensions = join(import.meta.dirname, "../../.tools/extensions");
  for (const name of ["httpfs", "avro", "iceberg"]) await duckdb.run(`LOAD '${extensions}/${name}.duckdb_extension'`);
  await duckdb.run(`
    CREATE SECRET (TYPE s3, KEY_ID '${bucket.LAKEHOUSE_S3_ACCESS_KEY_ID}', SECRET '${bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY}',
      ENDPOINT '${new URL(String(bucket.LAKEHOUSE_S3_ENDPOINT)).host}', REGION 'us-east-1', URL_STYLE 'path', USE_SSL false);
    ATTACH '' AS ice (TYPE iceberg, ENDPOINT '${iceberg.url}', AUTHORIZATION_TYPE 'none', ACCESS_DELEGATION_MODE 'none');
    DELETE FROM ice.ours.numbers WHERE n = 1`);
  duckdb.close();
  await lake.admin.mounts.refreshMount({ project, schema: "back" });
  expect(await rows("SELECT list(n::INT ORDER BY n) FROM back.numbers")).toEqual([[[0, 2, 3]]]);
  expect(await rows("SELECT count(*) FROM back.numbers")).toEqual([["3"]]);
});

test("a replace is one commit: it takes any columns, and one that fails leaves the table as it was", async () => {
  const target = { namespace: "theirs", name: "visits", replace: true };
  const files = () => objectsOf(bucket).list("warehouse/theirs/visits/");
  const [before, filesBefore] = [await read("theirs.visits"), await files()];
  await rows("CREATE TABLE own.other AS SELECT 'x' AS visit, 1.5::DOUBLE AS score");
  front.fault = "refuse commits";
  await expect(publish("other", target)).rejects.toThrow("Nothing was applied");
  expect([await read("theirs.visits"), await files()]).toEqual([before, filesBefore]);

  front.fault = "lose replies to commits";
  expect(await publish("other", target)).toMatchObject({ rowCount: 1n });
  front.fault = undefined;
  expect(await read("theirs.visits")).toEqual([{ visit: "x", score: 1.5 }]);
  await python.run(`catalog.load_table("theirs.visits").append(pa.table({"visit": ["y"], "score": [2.5]}))`);
  await lake.admin.mounts.refreshMount({ project, schema: "theirs" });
  expect(await rows("FROM theirs.visits ORDER BY 1")).toEqual([
    ["x", 1.5],
    ["y", 2.5],
  ]);
  await rows("DELETE FROM own.other");
  await publish("other", target);
  expect([await read("theirs.visits"), await rows("FROM theirs.visits")]).toEqual([[], []]);
});

test("a catalog that fails is marked and skipped, and tried again after five minutes", async () => {
  const failure = async () => (await lake.admin.mounts.listRemotes({ project })).remotes[0]?.problem;
  front.fault = "down";
  await expect(rows("FROM theirs.empty")).rejects.toMatchObject({ reason: "REMOTE_FAILED" });
  await expect.poll(failure, { timeout: 30_000 }).toContain("HTTP 503");
  front.fault = undefined;
  const { requests } = front;
  await expect(rows("FROM theirs.empty")).rejects.toThrow("marked as failing");
  expect(await rows("SELECT count(*) FROM information_schema.tables WHERE table_schema = 'theirs'")).toEqual([["2"]]);
  expect(front.requests).toBe(requests);
  await askPostgres(lake.controlUrl, "UPDATE catalog.remotes SET check_at = check_at - interval '5 minutes'");
  await expect.poll(failure, { timeout: 30_000 }).toBe("");
  expect(await rows("FROM theirs.empty")).toEqual([]);
});

test("a table that deltalake wrote is mounted, and followed through deletes, compaction and a checkpoint", async () => {
  await python.run(`
    from deltalake import DeltaTable, write_deltalake
    path = "s3://${bucket.LAKE_BUCKET}/delta/raw/trips"
    def write(ids, cities): write_deltalake(path, pa.table({"id": ids, "city": cities}), mode="append", partition_by=["city"], storage_options=storage)
    write([1, 2, 3], ["São Paulo", "a/b", None])`);
  await lake.admin.mounts.setRemote({ project, name: "delta", storage: await remoteStorage(lake, bucket, "delta") });
  await lake.admin.mounts.createMount({ project, schema: "trips", remote: "delta" });
  expect(await rows("FROM trips.raw_trips ORDER BY id")).toEqual([
    ["1", "São Paulo"],
    ["2", "a/b"],
    ["3", null],
  ]);
  await python.run(`
    write([4, 5], ["São Paulo", "a/b"])
    DeltaTable(path, storage_options=storage).delete("id = 2")
    DeltaTable(path, storage_options=storage).optimize.compact()
    DeltaTable(path, storage_options=storage).create_checkpoint()
    write([6], ["Oslo"])`);
  expect(await rows("SELECT list(id::INT ORDER BY id), count(*) FROM trips.raw_trips")).toEqual([
    [[1, 3, 4, 5, 6], "5"],
  ]);
  expect(await rows("SELECT id FROM trips.raw_trips WHERE city = 'a/b'")).toEqual([["5"]]);
});

test("a partitioned Delta table with column mapping is refused, since DuckDB loses its partitions' values", async () => {
  const metaData = { partitionColumns: ["city"], configuration: { "delta.columnMapping.mode": "name" } };
  await objectsOf(bucket).put(`delta/mapped/_delta_log/${"0".repeat(20)}.json`, JSON.stringify({ metaData }));
  const { datasets } = await lake.admin.mounts.refreshMount({ project, schema: "trips" });
  expect(datasets.map(({ problem }) => problem)).toEqual([expect.stringContaining("column mapping"), ""]);
});
