/** Mounts of object storage: what they read, who may read it, and what they can't be led to. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { DatasetFormat } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { createBucket } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startLake, type User } from "./harness/lake.ts";
import { type Objects, objectsOf } from "./harness/objects.ts";
import { type Oracle, openOracle } from "./harness/oracle.ts";
import { remoteStorage } from "./harness/remotes.ts";

const project = "lake";
let lake: Lake;
let oracle: Oracle;
let bucket: Record<string, string>;
let theirs: Objects;
let mona: User;
let rita: User;

async function parquet(sql: string): Promise<Buffer> {
  const path = join(lake.folder, `${crypto.randomUUID()}.parquet`);
  await oracle.run(`COPY (${sql}) TO '${path}'`);
  return readFile(path);
}

function deltaLog(...files: { path: string; size: number }[]): string {
  const fields = [{ name: "word", type: "string", nullable: true, metadata: {} }];
  const schemaString = JSON.stringify({ type: "struct", fields });
  const format = { provider: "parquet", options: {} };
  const actions = [
    { protocol: { minReaderVersion: 1, minWriterVersion: 2 } },
    { metaData: { id: crypto.randomUUID(), format, schemaString, partitionColumns: [], configuration: {} } },
    ...files.map((file) => ({ add: { ...file, partitionValues: {}, modificationTime: 0, dataChange: true } })),
  ];
  return actions.map((action) => JSON.stringify(action)).join("\n");
}

async function putDelta(objects: Objects, folder: string, word: string): Promise<void> {
  const data = await parquet(`SELECT '${word}' AS word`);
  await objects.put(`${folder}/live.parquet`, data);
  await objects.put(`${folder}/removed.parquet`, await parquet("SELECT 'removed' AS word"));
  await objects.put(`${folder}/${firstCommit}`, deltaLog({ path: "live.parquet", size: data.length }));
}

const firstCommit = `_delta_log/${"0".repeat(20)}.json`;
const rows = async (sql: string, { client } = mona) => (await client.query(sql)).rows;
const refresh = ({ client } = mona) => client.mounts.refreshMount({ project, schema: "ext" });

/** Gives the error, which must show no path and no credential. */
async function failure(work: Promise<unknown>): Promise<Error> {
  const error = await work.then(() => expect.unreachable()).catch((thrown) => thrown);
  expect(error.reason).toBeDefined();
  for (const hidden of [
    bucket.LAKE_BUCKET,
    lake.storage.LAKE_BUCKET,
    bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY,
    "127.0.0.1",
  ])
    expect(`${error.message} ${error.hint}`).not.toContain(hidden);
  return error;
}

beforeAll(async () => {
  [lake, bucket, oracle] = await Promise.all([startLake({ storage: "s3" }), createBucket(), openOracle()]);
  [mona, rita] = [await lake.user("mona@example.com"), await lake.user("rita@example.com")];
  theirs = objectsOf(bucket);
  const files = {
    "sales/orders/year=2030/a.parquet": await parquet("SELECT 1 AS id, 'ann' AS who"),
    "sales/orders/year=2031/b [1].parquet": await parquet("SELECT 2 AS id, 'bob' AS who"),
    "sales/orders/_temporary/c.parquet": await parquet("SELECT 3 AS id, 'unfinished' AS who"),
    "people/a.csv": "id,zip,born,ssn\n1,007,2001-02-03,ssn-1\n2,10115,,ssn-2\n",
    "events/day=2030-01-02/a.jsonl": '{"n":1,"code":"12","tags":{"a":1}}\n{"n":2.5,"code":"13","ok":true}\n',
    "broken/a.parquet": "This is no Parquet file.",
    "_dlt_loads/a.jsonl": '{"load":1}\n',
    init: "x",
  };
  await Promise.all(Object.entries(files).map(([key, body]) => theirs.put(`data/${key}`, body)));
  await putDelta(theirs, "data/words", "live");
  await theirs.put("datax/secret.parquet", await parquet("SELECT 'hunter2' AS word"));
  await lake.admin.query("CREATE SCHEMA own");
  await lake.admin.query("CREATE TABLE own.names AS SELECT 1 AS id, 'hunter2' AS word");
  await lake.admin.projects.createGrant({
    project,
    grantee: "mona@example.com",
    privilege: Privilege.WRITE,
    schema: "own",
  });
});
afterAll(() => lake.stop().then(oracle.close));

test("an administrator registers a remote, and whoever is granted it mounts it", async () => {
  const storage = await remoteStorage(lake, bucket, "data");
  await expect(mona.client.mounts.setRemote({ project, name: "theirs", storage })).rejects.toMatchObject({
    reason: "PERMISSION_DENIED",
  });
  const options = ["--location", storage.location, "--endpoint", String(storage.endpoint), "--secret", "keys"];
  expect((await lake.cli(["remote", "set", "theirs", ...options])).stderr).toContain("Registered");
  const mount = { project, schema: "ext", remote: "theirs" };
  await expect(mona.client.mounts.createMount(mount)).rejects.toMatchObject({ reason: "NOT_FOUND" });
  await lake.admin.mounts.grantRemote({
    project,
    name: "theirs",
    grantee: "mona@example.com",
    privilege: Privilege.READ,
  });
  expect(
    (await mona.client.mounts.listRemotes({ project })).remotes.map(({ name, storage }) => [name, storage]),
  ).toEqual([["theirs", undefined]]);
  expect((await rita.client.mounts.listRemotes({ project })).remotes).toEqual([]);

  const { datasets } = await mona.client.mounts.createMount(mount);
  expect(
    datasets.map(({ name, format, columns, problem }) => [
      name,
      format,
      problem || columns.map(({ name, type }) => `${name} ${type}`).join(),
    ]),
  ).toEqual([
    ["broken", DatasetFormat.PARQUET, expect.stringContaining("malformed")],
    ["events", DatasetFormat.JSON, "n DOUBLE,code VARCHAR,tags JSON,ok BOOLEAN,day DATE"],
    ["people", DatasetFormat.CSV, "id BIGINT,zip VARCHAR,born DATE,ssn VARCHAR"],
    ["sales_orders", DatasetFormat.PARQUET, "id INTEGER,who VARCHAR,year BIGINT"],
    ["words", DatasetFormat.DELTA, "word VARCHAR"],
  ]);
  expect((await mona.client.mounts.listMounts({ project })).mounts).toMatchObject([
    { schema: "ext", remote: "theirs", owner: "mona@example.com" },
  ]);
  await expect(lake.admin.query("FROM ext.people")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
});

test("every format is read in place, and joins with the lake's tables", async () => {
  expect(await rows("FROM ext.people")).toEqual([
    ["1", "007", "2001-02-03", "ssn-1"],
    ["2", "10115", null, "ssn-2"],
  ]);
  expect(await rows("SELECT n, code, tags.a::INT, ok, day FROM ext.events")).toEqual([
    [1, "12", 1, null, "2030-01-02"],
    [2.5, "13", null, true, "2030-01-02"],
  ]);
  expect(await rows("FROM ext.sales_orders ORDER BY id")).toEqual([
    [1, "ann", "2030"],
    [2, "bob", "2031"],
  ]);
  expect(
    await rows("SELECT who, n.word, words.word FROM ext.sales_orders JOIN own.names n USING (id), ext.words"),
  ).toEqual([["ann", "hunter2", "live"]]);
  const plan = await rows("EXPLAIN ANALYZE FROM ext.sales_orders, ext.words WHERE year = 2031");
  expect(plan[0]?.[7]).toBe(2);
  expect(JSON.stringify(plan)).not.toContain(bucket.LAKE_BUCKET);
  for (const sql of [
    "SELECT filename FROM ext.sales_orders",
    "FROM temp.main.__lakehouse_dataset_0",
    "FROM ext.people AT (VERSION => 1)",
  ])
    await failure(rows(sql));
});

test("a file that is overwritten or added is seen by the next query", async () => {
  const sql = "SELECT string_agg(who ORDER BY who) FROM ext.sales_orders";
  expect(await rows(sql)).toEqual([["ann,bob"]]);
  await theirs.put("data/sales/orders/year=2030/a.parquet", await parquet("SELECT 1 AS id, 'amy' AS who"));
  expect(await rows(sql)).toEqual([["amy,bob"]]);
  await theirs.put("data/sales/orders/year=2032/a.parquet", await parquet("SELECT 4 AS id, 'cat' AS who"));
  expect(await mona.client.query(sql)).toMatchObject({ rows: [["amy,bob,cat"]], cached: false });
});

test("a materialized view of a dataset is rebuilt at every refresh", async () => {
  const view = { project, schema: "own", name: "who" };
  const views = mona.client.materializedViews;
  const created = await views.createMaterializedView({ ...view, sql: "SELECT max(who) AS who FROM ext.sales_orders" });
  await mona.client.waitForJob(created.job?.id ?? "");
  await theirs.put("data/sales/orders/year=2032/a.parquet", await parquet("SELECT 4 AS id, 'dan' AS who"));
  await mona.client.waitForJob((await views.refreshMaterializedView(view)).job?.id ?? "");
  expect(await rows("FROM own.who")).toEqual([["dan"]]);
});

test("a write is refused with the reason, and a dataset can be imported", async () => {
  for (const sql of ["INSERT INTO ext.words VALUES ('x')", "DROP VIEW ext.words", "CREATE TABLE ext.t (i INT)"])
    await expect(rows(sql)).rejects.toThrow(/is a mount .* read-only/);
  const request = { project, schema: "ext", dataset: "words", targetSchema: "own", targetTable: "words" };
  expect(await mona.client.mounts.importDataset(request)).toMatchObject({ rowCount: 1n });
  await expect(mona.client.mounts.importDataset(request)).rejects.toMatchObject({ reason: "ALREADY_EXISTS" });
  await rows("INSERT INTO own.words SELECT zip FROM ext.people");
  expect(await rows("FROM own.words ORDER BY 1")).toEqual([["007"], ["10115"], ["live"]]);
});

test("grants, policies and tags apply, and survive a crawl that finds other columns", async () => {
  const people = { project, schema: "ext", table: "people" };
  await mona.client.projects.createGrant({ ...people, grantee: "rita@example.com", privilege: Privilege.READ });
  await mona.client.policies.setPolicy({ ...people, filter: "zip = '007'" });
  await lake.admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: MaskKind.BLANK } });
  await mona.client.policies.setTag({ ...people, column: "ssn", tag: "pii" });
  expect(await rows("SELECT id, ssn FROM ext.people", rita)).toEqual([["1", null]]);
  await expect(refresh(rita)).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });

  await theirs.put("data/people/b.csv", "id,zip,born,ssn\n3.5,007,,ssn-3\n");
  expect((await failure(rows("SELECT id FROM ext.people", rita))).message).toContain('"ext.people" no longer fits');
  await theirs.delete("data/events/day=2030-01-02/a.jsonl");
  expect((await failure(rows("FROM ext.events"))).message).toContain("Its files are gone");
  expect((await refresh()).warnings).toEqual([expect.stringContaining('"ext.events" is gone')]);
  expect(await rows("SELECT id, ssn FROM ext.people ORDER BY id", rita)).toEqual([
    [1, null],
    [3.5, null],
  ]);
});

test("a Parquet column whose type has changed is not rounded to the old one", async () => {
  await theirs.put("data/sales/orders/year=2033/a.parquet", await parquet("SELECT 1.5::DOUBLE AS id, 'x' AS who"));
  expect((await failure(rows("SELECT sum(id) FROM ext.sales_orders"))).message).toContain("no longer fits");
});

test("a Delta log can't lead outside its remote", async () => {
  const [table = ""] = await objectsOf(lake.storage).list("_tables/own/names/");
  const own = `s3://${lake.storage.LAKE_BUCKET}/${table}`;
  const local = join(lake.folder, "local.parquet");
  await oracle.run(`COPY (SELECT 'hunter2' AS word) TO '${local}'`);
  for (const path of [
    own,
    local,
    `file://${local}`,
    "../../datax/secret.parquet",
    "%2e%2E/%2e./datax/secret.parquet",
  ]) {
    await theirs.put(`data/words/${firstCommit}`, deltaLog({ path, size: 100 }));
    expect((await failure(rows("FROM ext.words"))).message).toContain("outside its remote's location");
  }
});

test("of the lake's own bucket, a remote reaches nothing private", async () => {
  const ours = objectsOf(lake.storage);
  await putDelta(ours, "marts/words", "ours");
  await ours.put("sandbox/ann/a.csv", "a,b\n1,2\n");
  const set = async (prefix: string) =>
    lake.admin.mounts.setRemote({ project, name: "ours", storage: await remoteStorage(lake, lake.storage, prefix) });
  for (const prefix of ["_tables", "_projects/other", "landing", "sandbox/ann", "marts/../_tables"])
    await failure(set(prefix));
  await set("");
  const { datasets } = await lake.admin.mounts.createMount({ project, schema: "old", remote: "ours" });
  expect(datasets.map(({ name }) => name)).toEqual(["marts_words"]);
  expect((await lake.admin.query("SELECT w.word, n.word FROM old.marts_words w, own.names n")).rows).toEqual([
    ["ours", "hunter2"],
  ]);
});

test("a secret and a remote name what depends on them, and a remote that is made again revives its mount", async () => {
  const dependents = async (kind: string, name: string) =>
    (await lake.admin.dependents.listDependents({ kind, name })).dependents.map((each) => `${each.kind} ${each.name}`);
  const remote = { project, name: "theirs" };
  const storage = await remoteStorage(lake, bucket, "data");
  expect(await dependents("secret", "keys")).toEqual(expect.arrayContaining(["remote theirs", "mount ext"]));
  expect(await dependents("remote", "theirs")).toContain("mount ext");
  await lake.admin.mounts.deleteRemote(remote);
  expect((await lake.admin.mounts.setRemote({ ...remote, storage })).remote?.problem).toBe("");
  await expect(rows("FROM ext.people")).rejects.toThrow("its owner has no grant");
  await lake.admin.mounts.grantRemote({ ...remote, grantee: "mona@example.com", privilege: Privilege.READ });
  expect(await rows("FROM ext.people")).not.toEqual([]);
});

test("a remote says when its keys are refused or its store hangs, and a crawl gives up", async () => {
  const storage = await remoteStorage(lake, bucket, "data");
  await lake.admin.secrets.setSecret({
    name: "wrong",
    values: { access_key_id: "lakehouse", secret_access_key: "wrong" },
  });
  await lake.admin.mounts.setRemote({ project, name: "locked", storage: { ...storage, secret: "wrong" } });
  const silent = createServer((socket) => socket.resume().on("error", () => {}))
    .listen(0, "127.0.0.1")
    .unref();
  await once(silent, "listening");
  const endpoint = `http://127.0.0.1:${(silent.address() as AddressInfo).port}`;
  await lake.admin.mounts.setRemote({ project, name: "hanging", storage: { ...storage, endpoint } });
  expect((await lake.admin.mounts.listRemotes({ project })).remotes.slice(0, 2)).toMatchObject([
    { name: "hanging", problem: expect.stringContaining("did not answer") },
    { name: "locked", problem: expect.stringContaining("refused its credentials") },
  ]);
  await expect(lake.admin.mounts.crawlRemote({ project, name: "hanging" })).rejects.toThrow("within 15 seconds");
  silent.close();
});

test("a mount stops with its remote's keys, or its owner's grant", async () => {
  await lake.admin.secrets.setSecret({
    name: "keys",
    values: { access_key_id: "lakehouse", secret_access_key: "wrong" },
  });
  expect((await failure(rows("FROM ext.people"))).message).toContain("refused its credentials");
  await lake.admin.mounts.revokeRemote({ project, name: "theirs", grantee: "mona@example.com" });
  await expect(rows("FROM ext.people", rita)).rejects.toThrow("its owner has no grant");
  await rows("DROP SCHEMA ext CASCADE");
  expect((await mona.client.mounts.listMounts({ project })).mounts).toEqual([]);
});
