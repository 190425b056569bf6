import { createReadStream } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { WriteMode } from "@lakehouse/proto/v1";
import { compare, type Row, throughput } from "./measure.ts";
import type { Stage } from "./stage.ts";

export async function* inserts(stage: Stage): AsyncIterable<Row> {
  const { lake, reader, bare } = stage;
  await lake.admin.query("CREATE TABLE bench.events (id INT, name TEXT)");
  await bare.run("CREATE TABLE own.events (id INT, name TEXT)");
  const ours = (turn: number) =>
    reader.query("INSERT INTO bench.events VALUES (?, ?)", { parameters: [turn, `event ${turn}`] });
  const baseline = (connection: typeof bare) => (turn: number) =>
    connection.run("INSERT INTO own.events VALUES (?, ?)", [turn, `event ${turn}`]);
  yield { work: "One-row INSERT", ...(await compare(ours, baseline(bare), { turns: 40 })), atMost: 1.4 };

  const connections = await Promise.all(Array.from({ length: 32 }, stage.connect));
  const row = {
    work: "32 clients' appends, against the best of 1, 4 and 8 connections",
    unit: "rows/s",
    ours: [] as number[],
    baseline: [] as number[],
    atLeast: 5,
  };
  await throughput(connections.map(() => ours));
  for (let round = 0; round < 3; round++) {
    const rates = [];
    for (const count of [1, 4, 8]) rates.push(await throughput(connections.slice(0, count).map(baseline), 1500));
    row.baseline.push(Math.max(...rates));
    row.ours.push(await throughput(connections.map(() => ours)));
  }
  yield row;
}

/** The baseline is the lake itself, with a table that has no key. */
export async function* keys({ lake: { admin }, reader }: Stage, scale: number): AsyncIterable<Row> {
  const size = Math.round(10_000_000 * scale);
  for (const [table, key] of [
    ["keyed", "PRIMARY KEY"],
    ["keyless", "NOT NULL"],
  ]) {
    await admin.query(`CREATE TABLE bench.${table} (id BIGINT ${key}, name TEXT)`);
    await admin.query(`INSERT INTO bench.${table} SELECT range, 'event ' || range FROM range(${size})`);
  }
  const forms: Record<string, (first: number) => string> = {
    VALUES: (first) => `VALUES ${Array.from({ length: 1000 }, (_, index) => `(${first + index}, 'event')`)}`,
    "a query": (first) => `SELECT range, 'event' FROM range(${first}, ${first + 1000})`,
  };
  for (const [index, [form, rowsFrom]] of Object.entries(forms).entries()) {
    const append = (table: string) => (turn: number) =>
      reader.query(`INSERT INTO bench.${table} ${rowsFrom(size + 1_000_000 * index + 1000 * turn)}`);
    yield {
      work: `Appending 1,000 ascending keys to ${size.toLocaleString("en")} rows by ${form}, against no key`,
      ...(await compare(append("keyed"), append("keyless"), { turns: 10 })),
      atMost: 1.5,
    };
  }
}

export async function* load({ lake, bare }: Stage, scale: number): AsyncIterable<Row> {
  const file = join(lake.folder, "load.csv");
  await bare.run(`COPY (
    SELECT i AS id, 'customer ' || hash(i) % 100000 AS customer, DATE '2020-01-01' + (i % 2000)::INT AS day,
      (hash(i, 1) % 1000000 / 100)::DECIMAL(10,2) AS amount, i % 3 = 0 AS paid, md5(i::TEXT) || ', with thanks' AS note
    FROM range(${Math.round(10_300_000 * scale)}) t(i)) TO '${file}'`);
  const header = { schema: "bench", table: "loaded", fileName: "load.csv", mode: WriteMode.REPLACE };
  const ours = () => lake.admin.imports.importFile(header, createReadStream(file, { highWaterMark: 2 ** 20 }));
  const baseline = () => bare.run(`CREATE OR REPLACE TABLE own.loaded AS FROM read_csv('${file}')`);
  const gigabytes = ((await stat(file)).size / 1e9).toFixed(2);
  yield {
    work: `Loading a CSV of ${gigabytes} GB`,
    ...(await compare(ours, baseline, { rounds: 1, turns: 1 })),
    atMost: 3,
  };
  await rm(file);
}
