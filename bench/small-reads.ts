import { askPostgres } from "@lakehouse/e2e/harness/postgres";
import { MaskKind } from "@lakehouse/proto/v1";
import { compare, type Row, throughput } from "./measure.ts";
import { type Stage, wholeGroup } from "./stage.ts";

const rows = 10_000;
export const items = `SELECT i::INT AS id, 'item ' || i AS name, i % 7 AS kind, (i * 1.5)::DECIMAL(12,2) AS price FROM range(${rows}) t(i)`;
/** No two turns in a row ask the same. */
export const key = (turn: number): number => (turn * 7919) % rows;
export const pointRead = (turn: number): string => `SELECT * FROM bench.items WHERE id = ${key(turn)}`;
const uncached = { useCache: false };

export async function* pointReads(stage: Stage): AsyncIterable<Row> {
  const { lake, reader, narrowed, bare } = stage;
  await lake.admin.query(`CREATE OR REPLACE TABLE bench.items AS ${items}`);
  const masks = [{ column: "name", kind: MaskKind.BLANK }];
  await lake.admin.policies.setPolicy({
    project: "lake",
    schema: "bench",
    table: "items",
    filter: "kind < 5",
    masks,
    exemptGroups: [wholeGroup],
  });
  const baseline = (connection: typeof bare) => async (turn: number) =>
    (await connection.runAndReadAll(pointRead(turn).replace("bench.", "lake.bench."))).getRowsJson();

  for (const [label, client] of [
    ["", reader],
    [", under a policy", narrowed],
  ] as const) {
    const literal = await compare((turn) => client.query(pointRead(turn), uncached), baseline(bare));
    yield { work: `Point read${label}`, ...literal, atMost: 0.9 };
    const bound = (turn: number) =>
      client.query("SELECT * FROM bench.items WHERE id = ?", { ...uncached, parameters: [key(turn)] });
    yield { work: `Point read with a parameter${label}`, ...(await compare(bound, baseline(bare))), atMost: 0.7 };
  }
  yield { work: "A repeated query", ...(await compare(() => reader.query(pointRead(1)), baseline(bare))), atMost: 0.4 };

  const connections = await Promise.all(Array.from({ length: 32 }, stage.connect));
  const row = {
    work: "32 clients' point reads",
    unit: "/s",
    ours: [] as number[],
    baseline: [] as number[],
    atLeast: 1,
  };
  for (let round = 0; round <= 3; round++) {
    const ours = await throughput(connections.map(() => (turn) => reader.query(pointRead(turn), uncached)));
    const theirs = await throughput(connections.map(baseline));
    if (round > 0) [row.ours[round - 1], row.baseline[round - 1]] = [ours, theirs];
  }
  yield row;
}

/** Against a small project. The bare engine makes the large one's tables, and its snapshots are empty commits. */
export async function* largeProject(stage: Stage): AsyncIterable<Row> {
  const { lake, reader, bare } = stage;
  for (const project of ["small", "large"]) {
    await lake.admin.projects.createProject({ name: project });
    await lake.admin.query("CREATE SCHEMA bench", { project });
    await lake.admin.query(`CREATE TABLE bench.items AS ${items}`, { project });
    await stage.grantRead("bench", project);
  }
  await stage.attach("large", "large", "_projects/large/_tables/");
  for (let schema = 0; schema < 20; schema++) {
    const tables = Array.from(
      { length: 100 },
      (_, table) => `CREATE TABLE large.s${schema}.t${table} (id INT, name TEXT, day DATE);`,
    );
    await bare.run(`BEGIN; CREATE SCHEMA large.s${schema}; ${tables.join(" ")} COMMIT`);
  }
  await askPostgres(
    lake.ducklakeUrl,
    `INSERT INTO project_large.ducklake_snapshot SELECT n, now(), schema_version, next_catalog_id, next_file_id
     FROM (SELECT * FROM project_large.ducklake_snapshot ORDER BY 1 DESC LIMIT 1) last, generate_series(last.snapshot_id + 1, 20000) n;
     INSERT INTO project_large.ducklake_snapshot_changes SELECT snapshot_id, '' FROM project_large.ducklake_snapshot
     WHERE snapshot_id NOT IN (SELECT snapshot_id FROM project_large.ducklake_snapshot_changes) ORDER BY 1`,
  );
  for (let schema = 0; schema < 20; schema++) await stage.grantRead(`s${schema}`, "large");

  for (const [work, sql] of [
    ["Point read", pointRead],
    ["Listing one schema", () => "SHOW TABLES FROM bench"],
  ] as const) {
    const inProject = (project: string) => (turn: number) => reader.query(sql(turn), { ...uncached, project });
    yield {
      work: `${work} among 2,000 tables and 20,000 snapshots`,
      ...(await compare(inProject("large"), inProject("small"))),
      atMost: 1.5,
    };
  }
}

/** What each of the engines' caches gains, on a bare engine that reads one file of the lake directly. */
export async function* caches({ bare, lake }: Stage): AsyncIterable<Row> {
  const file = `s3://${lake.storage.LAKE_BUCKET}/bare/items.parquet`;
  await bare.run(`COPY (${items}) TO '${file}' (COMPRESSION zstd)`);
  const settings = [
    ["data cache", "enable_external_file_cache = true", "enable_external_file_cache = false"],
    ["Parquet metadata cache", "parquet_metadata_cache = true", "parquet_metadata_cache = false"],
    [
      "no validation",
      "validate_external_file_cache = 'NO_VALIDATION'",
      "validate_external_file_cache = 'VALIDATE_ALL'",
    ],
  ];
  const read = (turn: number) => bare.runAndReadAll(`FROM '${file}' WHERE id = ${key(turn)}`);
  const figures = async (on: number): Promise<number[]> => {
    for (const [index, [, enable, disable]] of settings.entries())
      await bare.run(`SET ${index < on ? enable : disable}`);
    return (await compare(read, async () => {}, { rounds: 3 })).ours;
  };
  for (const [index, [name]] of settings.entries()) {
    yield {
      work: `Reading a file, adding: ${name}`,
      unit: "ms",
      baseline: await figures(index),
      ours: await figures(index + 1),
    };
  }
  await bare.run("RESET parquet_metadata_cache; RESET validate_external_file_cache");
}
