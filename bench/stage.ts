/** What a run measures on: Postgres with its disk flushes on, an S3 server, a lake, and a bare engine on the same data. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { LakehouseClient } from "@lakehouse/client";
import { type Lake, startCluster, startLake } from "@lakehouse/e2e/harness/lake";
import { repository, type ServerProcess } from "@lakehouse/e2e/harness/programs";
import { provision, startPostgres, urlFor } from "@lakehouse/postgres";
import { Privilege } from "@lakehouse/proto/v1";
import { setup } from "@lakehouse/testing";

export interface Stage extends AsyncDisposable {
  lake: Lake;
  /** The process that serves HTTP. */
  gateway: ServerProcess;
  /** Under `lakehouse dev` it is the same process. */
  ingest: ServerProcess;
  /** Neither owns anything. `reader` may write to the schema `bench`, and policies restrict only `narrowed`. */
  reader: LakehouseClient;
  narrowed: LakehouseClient;
  readerToken: string;
  /** Has the lake's DuckLake as `lake`, and one without our trigger as `own`, for its writes. */
  bare: DuckDBConnection;
  connect(): Promise<DuckDBConnection>;
  attach(name: string, project: string, path: string): Promise<void>;
  grantRead(schema: string, project?: string): Promise<void>;
}

export const wholeGroup = "whole";

export async function setStage(separate: boolean): Promise<Stage> {
  await using stack = new AsyncDisposableStack();
  stack.defer(await setup());
  const dir = await mkdtemp(join(tmpdir(), "lakehouse-bench-"));
  stack.defer(() => rm(dir, { recursive: true, force: true }));
  const postgres = await startPostgres({
    dir: join(dir, "postgres"),
    password: crypto.randomUUID(),
    settings: { max_connections: 200 },
  });
  stack.defer(() => postgres.stop());
  const owner = { name: "bench", password: crypto.randomUUID(), createsRoles: true };
  await provision(
    postgres.url,
    [owner],
    ["control", "ducklake"].map((name) => ({ name, owner })),
  );
  const environment = {
    LAKEHOUSE_DATABASE_URL: urlFor(postgres.url, "control", owner),
    LAKEHOUSE_DUCKLAKE_URL: urlFor(postgres.url, "ducklake", owner),
  };
  const lake = await (separate ? startCluster : startLake)({ storage: "s3", environment });
  stack.defer(() => lake.stop());

  const { admin, storage } = lake;
  const [reader, narrowed] = [await lake.user("reader@example.com"), await lake.user("narrowed@example.com")];
  async function grantRead(schema: string, project = "lake"): Promise<void> {
    for (const grantee of ["reader@example.com", "narrowed@example.com"]) {
      await admin.projects.createGrant({ project, privilege: Privilege.READ, schema, grantee });
    }
  }
  await admin.identity.createGroup({ name: wholeGroup });
  await admin.identity.addGroupMember({ group: wholeGroup, principal: "reader@example.com" });
  await admin.query("CREATE SCHEMA bench");
  await grantRead("bench");
  await admin.projects.createGrant({
    project: "lake",
    privilege: Privilege.WRITE,
    schema: "bench",
    grantee: "reader@example.com",
  });

  const instance = await DuckDBInstance.create(":memory:", { memory_limit: "2GB", temp_directory: join(dir, "spill") });
  stack.defer(() => instance.closeSync());
  const bare = await instance.connect();
  for (const name of ["ducklake", "httpfs", "postgres_scanner", "tpch"]) {
    await bare.run(`LOAD '${join(repository, ".tools/extensions", name)}.duckdb_extension'`);
  }
  await bare.run(`CREATE SECRET (TYPE s3, KEY_ID '${storage.LAKEHOUSE_S3_ACCESS_KEY_ID}', SECRET '${storage.LAKEHOUSE_S3_SECRET_ACCESS_KEY}',
    ENDPOINT '${new URL(String(storage.LAKEHOUSE_S3_ENDPOINT)).host}', URL_STYLE 'path', USE_SSL false);
    SET GLOBAL ducklake_max_retry_count = 100; SET GLOBAL ducklake_retry_wait_ms = 4; SET GLOBAL ducklake_retry_backoff = 1.05`);
  async function attach(name: string, project: string, path: string): Promise<void> {
    await bare.run(`ATTACH 'ducklake:postgres:${lake.ducklakeUrl}' AS ${name}
      (METADATA_SCHEMA 'project_${project}', DATA_PATH 's3://${storage.LAKE_BUCKET}/${path}', DATA_INLINING_ROW_LIMIT 0)`);
  }
  await attach("lake", "lake", "_tables/");
  await attach("own", "bare", "bare/");
  await bare.run("CALL own.set_option('parquet_compression', 'zstd')");

  const kept = stack.move();
  return {
    lake,
    gateway: "process" in lake ? lake.process : (lake.gateway[0] as ServerProcess),
    ingest: "process" in lake ? lake.process : (lake.ingest[0] as ServerProcess),
    reader: reader.client,
    narrowed: narrowed.client,
    readerToken: reader.token,
    bare,
    connect: () => instance.connect(),
    attach,
    grantRead,
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
