/** Mounted files as people save them: each gives the clean file's rows, or an error that names the cause. */
import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync, zstdCompressSync } from "node:zlib";
import type { Dataset } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { createBucket, int96, oneValueParquet } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startLake } from "./harness/lake.ts";
import { type Objects, objectsOf } from "./harness/objects.ts";
import { openOracle } from "./harness/oracle.ts";
import { remoteStorage } from "./harness/remotes.ts";

/** A dataset's files by name. A Parquet file is given as its query, or its bytes. */
type Files = Record<string, string | Buffer>;

const csv = 'id,name\n1,Zoë\n2,"Lee, Ann"\n';
const jsonl = '{"id":1,"name":"Zoë"}\n{"id":2,"name":"Lee, Ann"}\n';
const list = `[${jsonl.trim().replace("\n", ",\n")}]`;
const long = `id,name\n${Array.from({ length: 30_000 }, (_, id) => `${id},"line\n${id}"\n`).join("")}`;
/** Too long, even compressed, for the part that tells a file's layout. */
const noise = `code,n\n${Array.from({ length: 20_000 }, (_, n) => `x${hash("sha256", String(n))},${n}\n`).join("")}`;
const integer = (value: bigint) => ({ type: "INT64", value: Buffer.from(BigInt64Array.of(value).buffer) }) as const;

const double = (value: number) => Buffer.from(Float64Array.of(value).buffer);
/** Most writers take a file's bounds from its other values. */
const hiddenNan = oneValueParquet({ type: "DOUBLE", value: double(Number.NaN), bound: double(1) });
/** Old writers compared signed bytes, so that `z` was the greatest of some texts that held `é`. */
const signedText = {
  type: "BYTE_ARRAY",
  meaning: "text of an old writer",
  value: Buffer.from("é"),
  bound: Buffer.from("z"),
  oldBounds: true,
} as const;

/** A Delta table of one file with one column, `v`, which may have been widened from the type that the file has. */
function deltaTable(file: string | Buffer, type: string, fromType?: string): Files {
  const features = ["typeWidening", "timestampNtz"];
  const metadata = fromType ? { "delta.typeChanges": [{ fromType, toType: type }] } : {};
  const schemaString = JSON.stringify({ type: "struct", fields: [{ name: "v", type, nullable: true, metadata }] });
  const format = { provider: "parquet", options: {} };
  const log = [
    { protocol: { minReaderVersion: 3, minWriterVersion: 7, readerFeatures: features, writerFeatures: features } },
    { metaData: { id: "table", format, schemaString, partitionColumns: [], configuration: {} } },
    { add: { path: "a.parquet", partitionValues: {}, size: file.length, modificationTime: 0, dataChange: true } },
  ].map((action) => `${JSON.stringify(action)}\n`);
  return { "a.parquet": file, [`_delta_log/${"0".repeat(20)}.json`]: log.join("") };
}

const nullWords = ["Null", "null", "NULL", "__HIVE_DEFAULT_PARTITION__", "Nullah"];
const underNullWords = (file: string, body: (id: number) => string): Files =>
  Object.fromEntries(nullWords.map((word, id) => [`name=${word}/${file}`, body(id)]));

const alike: Record<string, Files> = {
  bom_crlf: { "a.csv": `\ufeff${csv.replaceAll("\n", "\r\n")}\r\n\r\n` },
  cr: { "a.csv": csv.replaceAll("\n", "\r") },
  blank_rows: { "a.csv": `\n\n${csv},\n\n` },
  blank_rows_crlf: { "a.csv": `\ufeff\n\n${csv}`.replaceAll("\n", "\r\n") },
  title: { "a.csv": `"Monthly\nreport"\n\n${csv}` },
  sep_line: { "a.csv": "sep=;\nid;name\n1;Zoë\n2;Lee, Ann" },
  spaced: { "a.csv": 'id, name\n1, Zoë\n2, "Lee, Ann"\n' },
  joined: { "a.csv": 'id,name\n1,Zoë\nid,name\n2,"Lee, Ann"\n' },
  layouts: { "a.csv": "id,name\n1,Zoë\n", "b.TSV": "NAME\tId\nLee, Ann\t2\n", "c.csv": "\r\n", "d.csv": "id,name" },
  remarks: { "a.csv": `People,\n\n${csv.replace("\n", "\n(number),(in full)\n")}` },
  zstd_frames: { "a.csv.zst": Buffer.concat([csv.slice(0, 12), csv.slice(12)].map((part) => zstdCompressSync(part))) },
  gzip: { "A.CSV.GZ": gzipSync(csv) },
  zstd: { "A.JSONL.ZST": zstdCompressSync(jsonl) },
  json_bom: { "a.json": `\ufeff${list}`, "b.json": "[]", "c.json": "\n" },
  json_indented: { "a.json": jsonl.replaceAll(',"', ',\n  "'), "b.jsonl": "\ufeff\n" },
  json_layouts: { "a.jsonl": '\ufeff{"id":1,"name":"Zoë"}\r\n\r\n', "b.json": '[{"name":"Lee, Ann",\n"id":2}]' },
};

const refused: Record<string, [Files, string]> = {
  short_row: [{ "a.csv": `${csv}3\n` }, "more or fewer values"],
  long_row: [{ "a.csv": `${long}3,a,b\n` }, "more or fewer values"],
  open_quote: [{ "a.csv": `${csv}3,"x\n4,y\n` }, "quote"],
  line_ends: [{ "a.csv": csv.replace("\n", "\r\n") }, "line ends"],
  headless: [{ "a.csv": "1,2\n3,4\n5,6\n" }, "no header"],
  latin: [{ "a.csv": Buffer.from(csv, "latin1") }, "not UTF-8"],
  utf16: [{ "a.csv": Buffer.from(csv, "utf16le") }, "not UTF-8"],
  json_latin: [{ "a.json": Buffer.from(jsonl, "latin1") }, "not UTF-8"],
  json_utf16: [{ "a.json": Buffer.from(`\ufeff${jsonl}`, "utf16le") }, "not UTF-8"],
  cut_gzip: [{ "a.csv.gz": gzipSync(csv).subarray(0, 20) }, "cut short"],
  late_cut_gzip: [{ "a.csv.gz": gzipSync(noise).subarray(0, -4) }, "cut short"],
  late_cut_json: [{ "a.jsonl.gz": gzipSync(jsonl.repeat(9000)).subarray(0, -8) }, "cut short"],
  cut_zstd: [{ "a.csv.zst": zstdCompressSync(noise).subarray(0, -1000) }, "cut short"],
  totals: [{ "a.csv": "item,qty\nlamp,3\nrug,4\nTotal,7\n" }, "row of totals"],
  late_totals: [{ "a.csv": `${long}Total,30000\n` }, "row of totals"],
  packed_totals: [{ "a.csv.gz": gzipSync(`${noise}Total,7\n`) }, "row of totals"],
  two_headers: [{ "a.csv": "Prepared by,Finance\nItem,Qty\nlamp,3\nrug,4\n" }, "line 2 doesn't fit the rows under it"],
  latin_header: [{ "a.csv": Buffer.from("année,n\n1,2\n", "latin1") }, "not UTF-8"],
  spaces_line: [{ "a.csv": `${csv}  \n` }, "only spaces"],
  cut_json: [{ "a.json": list.slice(0, -5) }, "JSON file is malformed"],
  two_lists: [{ "a.json": `${list}\n${list}` }, "JSON file is malformed"],
  scalars: [{ "a.json": "[1, 2]" }, "not an object"],
  key_twice: [{ "a.json": '{"a":1,"a":2}' }, "same key twice"],
  key_cases: [{ "a.json": '{"a":1}\n{"A":2}' }, "only in case"],
};

/** Files that only an option settles: the one that the refusal names, and the rows that it gives. */
const doubtful: Record<string, [text: string, options: string[], rows: unknown[][]]> = {
  word: [
    "name,qty\nbolt,pending\nnut,3\npin,4\n",
    ["--header"],
    [
      ["bolt", "pending"],
      ["nut", "3"],
      ["pin", "4"],
    ],
  ],
  no_names: [
    "\n1,2\n3,4\n",
    ["--no-header"],
    [
      ["1", "2"],
      ["3", "4"],
    ],
  ],
  one_name: [
    "name,\nAnn,x\nBob,y\n",
    ["--skip-rows", "0"],
    [
      ["Ann", "x"],
      ["Bob", "y"],
    ],
  ],
  remark: [
    "By;Finance\r\n\r\nItem;Qty\r\nlamp;3\r\nrug;4\r\n",
    ["--skip-rows", "2"],
    [
      ["lamp", "3"],
      ["rug", "4"],
    ],
  ],
  described: [
    "item,qty\nname,boxes\nlamp,3\nrug,4\n",
    ["--skip-after-header", "1"],
    [
      ["lamp", "3"],
      ["rug", "4"],
    ],
  ],
  brand: [
    "brand,pumps\nShell,3\nTotal,9\n",
    ["--keep-footer"],
    [
      ["Shell", "3"],
      ["Total", "9"],
    ],
  ],
};

const rounded: Record<string, [string, string]> = {
  integer: ["9007199254740993", "1.5::DOUBLE"],
  scale: ["0.12345::DECIMAL(10,5)", "1::DECIMAL(38,2)"],
  field: ["{x: [9007199254740993]}", "{x: [1.5::DOUBLE]}"],
};

/** Where a timestamp lies whose nanoseconds the bounds don't show, since it is neither the least nor the greatest. */
const hiddenNanos = { nanos_within: "t", nanos_deep: "{n: 1, m: MAP {'k': [t]}}", nanos_key: "MAP {t: 1}" };

const others: Record<string, Files> = {
  long: { "k=1/a.csv": long, "k=2/a.csv.gz": gzipSync(long), "k=3/a.csv.zst": zstdCompressSync(long) },
  one_column: { "a.csv": "name\nLee, Ann\n  \nBob\n\n" },
  csv_digits: { "a.csv": "fits,rounds\n0.30000000000000004,123456789012345.68\n" },
  json_digits: {
    "a.jsonl": String.raw`{"fits":0.30000000000000004,"long":-0.12345678901234567890,"tiny":1e-400,"in":{"a":[1.10000000000000000001,2.5,true]},"text":"\":1.10000000000000000001","big":123456789012345678901234567890}`,
  },
  widened: {
    "k=1/a.parquet": "SELECT 1 AS n, {x: 1} AS s, NULL AS t",
    "k=2/a.parquet": "SELECT 1.5::DOUBLE AS N, {x: 2, y: 3} AS s, 't' AS t, true AS added",
  },
  quotes: { "a.csv": 'json,n\n"a \\"b\\"",1\n', "b.tsv": 'json\tn\n"c" d\t2\n' },
  keys: { "k=1/a.jsonl": '{"json":1,"a.b":2,"it\'s \\"x\\"":3,"k":0}' },
  range: { "a.parquet": "SELECT TIMESTAMP_NS '2030-01-02' AS v", "b.parquet": "SELECT TIMESTAMP '9999-12-31' AS v" },
  noise: { "a.csv.gz": gzipSync(noise), "b.csv.zst": zstdCompressSync(noise) },
  thousands: { "a.csv": "qty;price;code\n1.500;1.249,5;1E5\n3;80,25;2E3\n" },
  fractions: { "a.csv": "qty;price\n1.500;2.5\n3;80.25\n" },
  split: { "a.parquet": oneValueParquet({ ...integer(7n), encoding: "BYTE_STREAM_SPLIT" }) },
  lz4: { "a.parquet": oneValueParquet({ ...integer(7n), codec: "LZ4" }) },
  micros: { "a.parquet": oneValueParquet({ ...integer(1000n), meaning: "nanoseconds in UTC" }) },
  nanos: { "k=1/a.parquet": oneValueParquet({ ...integer(1001n), meaning: "nanoseconds in UTC" }) },
  int96_micros: { "a.parquet": oneValueParquet(int96(1000n)) },
  int96_spark: { "a.parquet": oneValueParquet({ ...int96(1000n), key: "org.apache.spark.version" }) },
  int96_nanos: { "a.parquet": oneValueParquet(int96(1000n)), "b.parquet": oneValueParquet(int96(1001n)) },
  int96_nested: { "a.parquet": oneValueParquet({ ...int96(1001n), nested: true }) },
  wide: {
    "k=1/a.parquet": oneValueParquet({
      type: "FIXED_LEN_BYTE_ARRAY",
      value: Buffer.alloc(21, 1),
      meaning: "decimal of 50 digits",
    }),
  },
  old_bounds: { "a.parquet": oneValueParquet(signedText) },
  old_bounds_nested: { "a.parquet": oneValueParquet({ ...signedText, nested: true }) },
  nan: { "a.parquet": hiddenNan },
  nan_delta: deltaTable(hiddenNan, "double"),
  finer_delta: deltaTable("SELECT 4.3::DECIMAL(5,1) AS v", "decimal(9,3)", "decimal(5,1)"),
  timed_delta: deltaTable("SELECT DATE '2030-01-02' AS v", "timestamp_ntz", "date"),
  held_other: {
    "k=3/a.parquet": "SELECT 1 AS id, 50::BIGINT AS k",
    "k=4/a.parquet": "SELECT 2 AS id, 40::BIGINT AS k",
  },
  held_narrow: { "k=3/a.parquet": "SELECT 1 AS id, 3::INT AS K", "k=4/a.parquet": "SELECT 2 AS id, 4::INT AS K" },
  held_mixed: { "k=3/a.parquet": "SELECT 1 AS id, 'x' AS k", "k=4/a.parquet": "SELECT 2 AS id, 0.5 AS k" },
  null_csv: underNullWords("a.csv", (id) => `id\n${id}\n`),
  null_json: underNullWords("a.jsonl", (id) => `{"id":${id}}`),
  null_parquet: underNullWords("a.parquet", (id) => `SELECT ${id}::BIGINT AS id`),
  stray_word: { "a.csv": "name,qty\nBolt,pending\nNut,3\nPin,4\n" },
  unnamed: { "a.csv": "room,,topic\nNorth,Sales,Targets\nSouth,Legal,Leases\n" },
  later: { "a.csv": csv },
};

let lake: Lake;
let bucket: Awaited<ReturnType<typeof createBucket>>;
let theirs: Objects;
let datasets: Dataset[];

const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const crawled = (name: string) => datasets.find((each) => each.name === name);
const columnsOf = (name: string) =>
  crawled(name)?.problem || crawled(name)?.columns.map(({ name, type }) => `${name} ${type}`);

beforeAll(async () => {
  const [started, made, oracle] = await Promise.all([startLake(), createBucket(), openOracle()]);
  lake = started;
  bucket = made;
  theirs = objectsOf(bucket);
  const all = { ...alike, ...others };
  for (const [name, [files]] of Object.entries(refused)) all[name] = files;
  for (const [name, [text]] of Object.entries(doubtful)) all[`doubts/${name}`] = { "a.csv": text };
  for (const [name, [a, b]] of Object.entries(rounded))
    all[name] = { "a.parquet": `SELECT ${a} AS v`, "b.parquet": `SELECT ${b} AS v` };
  const scratch = join(lake.folder, "scratch.parquet");
  for (const [name, files] of Object.entries(all)) {
    for (const [file, body] of Object.entries(files)) {
      const isParquet = file.endsWith(".parquet") && typeof body === "string";
      if (isParquet) await oracle.run(`COPY (${body}) TO '${scratch}'`);
      await theirs.put(`data/${name}/${file}`, isParquet ? await readFile(scratch) : body);
    }
  }
  for (const [name, value] of Object.entries(hiddenNanos)) {
    const stamps = "SELECT make_timestamp_ns(unnest([0, 1001, 2000])) AS t, make_timestamp_ns(1000) AS whole";
    await oracle.run(`COPY (SELECT 'x' AS text, ${value} AS v, whole FROM (${stamps})) TO '${scratch}'`);
    // The engine writes such timestamps as local ones, so they are relabelled as being in UTC.
    const inUtc = (await readFile(scratch, "latin1")).replaceAll("\x8c\x12\x1c\x3c", "\x8c\x11\x1c\x3c");
    await theirs.put(`data/${name}/a.parquet`, Buffer.from(inUtc, "latin1"));
  }
  const variants = "SELECT unnest([1::VARIANT, [make_timestamp_ns(1001)]::VARIANT]) AS v";
  await oracle.run(`COPY (${variants}) TO '${scratch}' (COMPRESSION uncompressed, SHREDDING {v: 'INT'})`);
  await theirs.put("data/variant_local/a.parquet", await readFile(scratch));
  const relabelled = (await readFile(scratch, "latin1")).replaceAll("\x4c\xe9\x03\0", "\x48\xe9\x03\0");
  await theirs.put("data/variant_nanos/a.parquet", Buffer.from(relabelled, "latin1"));
  oracle.close();
  const storage = await remoteStorage(lake, bucket, "data");
  await lake.admin.mounts.setRemote({ project: "lake", name: "theirs", storage });
  ({ datasets } = await lake.admin.mounts.createMount({ project: "lake", schema: "ext", remote: "theirs" }));
});
afterAll(() => lake.stop());

test.each(Object.keys(alike))("%s reads as the clean file does", async (name) => {
  expect(columnsOf(name)).toEqual(["id BIGINT", "name VARCHAR"]);
  expect(await rows(`FROM ext.${name} ORDER BY id`)).toEqual([
    ["1", "Zoë"],
    ["2", "Lee, Ann"],
  ]);
});

test.each(Object.entries(refused))("%s is refused with its cause", (name, [, cause]) => {
  expect(crawled(name)?.problem).toContain(cause);
});

test("a word among figures and a column without a name need no option", async () => {
  expect(await rows("FROM ext.stray_word LIMIT 1")).toEqual([["Bolt", "pending"]]);
  expect(columnsOf("unnamed")).toEqual(["room VARCHAR", "column1 VARCHAR", "topic VARCHAR"]);
});

test("a doubt is settled by the option that its refusal names, for that mount and through later refreshes", async () => {
  const storage = await remoteStorage(lake, bucket, "data/doubts");
  await lake.admin.mounts.setRemote({ project: "lake", name: "doubts", storage });
  await lake.admin.mounts.createMount({ project: "lake", schema: "settled", remote: "doubts" });
  const refresh = (csv: Record<string, object>) =>
    lake.admin.mounts.refreshMount({ project: "lake", schema: "settled", csv });
  for (const [name, [, options]] of Object.entries(doubtful)) {
    const option = String(options[0])
      .replace(/^--(no-)?/, "")
      .replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    const named = `${options[0] === "--no-header" ? "turn off " : ""}the option ${option}`;
    expect(crawled(`doubts_${name}`)?.problem).toMatch(new RegExp(`${named}.*refreshing the mount`));
    await lake.cli(["mount", "refresh", "settled", "--dataset", name, ...options]);
  }
  await refresh({});
  for (const [name, [, , expected]] of Object.entries(doubtful))
    expect(await rows(`FROM settled.${name}`)).toEqual(expected);

  const again = await lake.admin.mounts.crawlRemote({ project: "lake", name: "doubts" });
  expect(again.datasets.filter(({ problem }) => !problem)).toEqual([]);
  expect((await refresh({ brand: {} })).datasets.find(({ name }) => name === "brand")?.problem).toContain("totals");
  await expect(refresh({ bran: { keepFooter: true } })).rejects.toMatchObject({ reason: "NOT_FOUND" });
  await expect(refresh({ word: { skipRows: 101 } })).rejects.toMatchObject({ reason: "INVALID_REQUEST" });
});

test("a file is read past the part that tells its layout", async () => {
  expect(await rows("SELECT count(*), count(DISTINCT name) FROM ext.long WHERE k > 1")).toEqual([["60000", "30000"]]);
  expect(await rows("SELECT count(*) FROM ext.noise")).toEqual([["40000"]]);
  expect(await rows("FROM ext.one_column")).toEqual([["Lee, Ann"], ["Bob"]]);
});

test.each(["nan", "nan_delta"])("a NaN that the bounds of %s leave out is greater than any number", async (name) => {
  expect(await rows(`FROM ext.${name} WHERE v > 5`)).toEqual([["NaN"]]);
  expect(await rows(`FROM ext.${name} WHERE v < 5`)).toEqual([]);
  expect(await rows(`SELECT max(v) FROM ext.${name}`)).toEqual([["NaN"]]);
});

test("the bounds of an old writer skip no text", async () => {
  expect(await rows("FROM ext.old_bounds WHERE v = 'é'")).toEqual([["é"]]);
  expect(await rows("SELECT v.v FROM ext.old_bounds_nested WHERE v.v > 'zz'")).toEqual([["é"]]);
});

test.each([
  ["finer_delta", "v > 4.26", "v = 4.26"],
  ["timed_delta", "v < '2030-01-02 09:00'", "v = '2030-01-02 09:00'"],
])("a filter on %s isn't rounded to the type that a file had before it was widened", async (name, holds, fails) => {
  expect(await rows(`FROM ext.${name} WHERE ${holds}`)).toHaveLength(1);
  expect(await rows(`FROM ext.${name} WHERE ${fails}`)).toEqual([]);
});

test.each(["held_other", "held_narrow", "held_mixed"])(
  "a partition overrides the files' column in %s",
  async (name) => {
    expect(await rows(`SELECT k FROM ext.${name} ORDER BY k`)).toEqual([["3"], ["4"]]);
    expect(await rows(`SELECT id FROM ext.${name} WHERE k = 3 OR id = 9`)).toEqual([[1]]);
    expect(await rows(`SELECT max(k) FROM ext.${name} WHERE k < 4`)).toEqual([["3"]]);
  },
);

test.each(["null_csv", "null_json", "null_parquet"])("a partition named Null is that word in %s", async (name) => {
  const values = await rows(`SELECT name FROM ext.${name} ORDER BY id`);
  expect(values.flat()).toEqual(["Null", "null", null, null, "Nullah"]);
  expect(await rows(`SELECT id FROM ext.${name} WHERE name = 'Null'`)).toEqual([["0"]]);
});

test("quotes and keys are kept as they are meant", async () => {
  expect(await rows("SELECT json FROM ext.quotes ORDER BY n")).toEqual([['a "b"'], ['"c" d']]);
  expect(await rows("FROM ext.keys")).toEqual([["1", "2", "3", "1"]]);
});

test("a plan shows no file", async () => {
  for (const name of ["long", "keys", "widened"])
    expect(JSON.stringify(await rows(`EXPLAIN ANALYZE FROM ext.${name} WHERE k = 1`))).not.toMatch(/s3:|data\//);
});

test("a faulty file that is added fails the statement, and isn't quoted", async () => {
  for (const [body, cause] of [
    [`${csv}3,hunter2,x\n`, "more or fewer values"],
    [`${csv}3,hunter2\r\n4,x\n`, "line ends"],
    [`${csv}\nhunter2,\n`, "note under the table"],
  ] as const) {
    await theirs.put("data/later/b.csv", body);
    const error = await rows("FROM ext.later").catch((thrown) => thrown);
    expect(error).toMatchObject({ reason: "REMOTE_FAILED", message: expect.stringContaining(cause) });
    expect(error.message).not.toContain("hunter2");
  }
});

test("a number that a DOUBLE would round keeps its digits as text", async () => {
  expect(await rows("FROM ext.csv_digits")).toEqual([[0.30000000000000004, "123456789012345.68"]]);
  expect(await rows("FROM ext.json_digits")).toEqual([
    [
      0.30000000000000004,
      "-0.12345678901234567890",
      "1e-400",
      '{"a":["1.10000000000000000001",2.5,true]}',
      '":1.10000000000000000001',
      "123456789012345678901234567890",
    ],
  ]);
});

test("a compressed file that is overwritten by a part of itself fails the next statement", async () => {
  await theirs.put("data/noise/a.csv.gz", gzipSync(noise).subarray(0, -4));
  await expect(rows("SELECT count(*) FROM ext.noise")).rejects.toThrow("cut short");
});

test("values that may be thousands or codes stay text", async () => {
  expect(await rows("FROM ext.thousands LIMIT 1")).toEqual([["1.500", "1.249,5", "1E5"]]);
  expect(await rows("FROM ext.fractions LIMIT 1")).toEqual([[1.5, 2.5]]);
});

test.each([
  ["split", "BYTE_STREAM_SPLIT"],
  ["lz4", "LZ4"],
  ["nanos", "nanoseconds"],
  ["int96_nanos", "nanoseconds"],
  ["variant_nanos", "nanoseconds"],
  ["int96_nested", "nanoseconds"],
  ...Object.keys(hiddenNanos).map((name) => [name, "nanoseconds"]),
  ["wide", "more than 38 digits"],
])("Parquet that the engine can't read exactly (%s) is refused with its cause", async (name, cause) => {
  const failure = { reason: "REMOTE_FAILED", message: expect.stringContaining(cause) };
  await expect(rows(`SELECT v FROM ext.${name}`)).rejects.toMatchObject(failure);
});

test("the other columns of such a file are read, and so are nanoseconds that are whole microseconds", async () => {
  expect(await rows("SELECT k FROM ext.nanos UNION ALL SELECT k FROM ext.wide")).toEqual([["1"], ["1"]]);
  expect(await rows("SELECT count(v) FROM ext.variant_local")).toEqual([["2"]]);
  for (const name of ["micros", "int96_micros", "int96_spark"])
    expect(await rows(`SELECT epoch_us(v) FROM ext.${name}`)).toEqual([["1"]]);
  for (const name of Object.keys(hiddenNanos))
    expect(await rows(`SELECT sum(epoch_us(whole)) FROM ext.${name}`)).toEqual([["3"]]);
});

test("Parquet files' columns take a common type that holds their values", async () => {
  expect(await rows("FROM ext.widened ORDER BY k")).toEqual([
    [1, { x: 1, y: null }, null, null, "1"],
    [1.5, { x: 2, y: 3 }, "t", true, "2"],
  ]);
});

test("a timestamp beyond the range of the files' common type is refused", async () => {
  await expect(rows("FROM ext.range")).rejects.toThrow("Could not convert Timestamp");
});

test.each(Object.keys(rounded))("a common Parquet type that would round (%s) is refused", async (name) => {
  await expect(rows(`FROM ext."${name}"`)).rejects.toThrow("their common type would change a value");
});
