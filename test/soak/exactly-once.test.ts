/** Drops from a real S3 client load exactly once, however ingest's replicas die. */

import { createHash } from "node:crypto";
import { text } from "node:stream/consumers";
import { S3 } from "@aws-sdk/client-s3";
import { createClient } from "@lakehouse/client";
import { LoadState } from "@lakehouse/proto/lakehouse/v1/loads_pb";
import { FileService, IdentityService } from "@lakehouse/proto/v1";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectGrpc } from "../e2e/harness/grpc.ts";
import { type Cluster, startCluster } from "../e2e/harness/lake.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";

const sources = ["north", "south", "east", "west"];
const fileCount = 200;
let lake: Cluster;
let s3: S3;

beforeAll(async () => {
  const environment = {
    LAKEHOUSE_LANDING_POLL_SECONDS: "1",
    LAKEHOUSE_LANDING_QUIET_SECONDS: "1",
    LAKEHOUSE_LEASE_SECONDS: "2",
    LAKEHOUSE_TIDY_SECONDS: "2",
    LAKEHOUSE_ARCHIVE_STORAGE_CLASS: "STANDARD_IA",
  };
  lake = await startCluster({ storage: "s3", replicas: { ingest: 2, gateway: 2 }, environment });
  const { storage } = lake;
  s3 = new S3({
    endpoint: storage.LAKEHOUSE_S3_ENDPOINT,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: {
      accessKeyId: String(storage.LAKEHOUSE_S3_ACCESS_KEY_ID),
      secretAccessKey: String(storage.LAKEHOUSE_S3_SECRET_ACCESS_KEY),
    },
  });
  await lake.admin.query("CREATE SCHEMA raw");
});
afterAll(async () => {
  s3.destroy();
  await lake.stop();
});

const count = async (from: string): Promise<number> =>
  (await askPostgres<{ n: number }>(lake.controlUrl, `SELECT count(*)::int AS n FROM ${from}`))[0]?.n ?? 0;

test("a change that reaches two gateways at once with one idempotency key, over gRPC and REST, is made once", async () => {
  const rest = createClient({ url: String(lake.urls[1]), token: lake.adminToken });
  const grpc = (key: string, ...call: Parameters<ReturnType<typeof connectGrpc>["first"]>) => {
    const client = connectGrpc(lake.grpcAddress, lake.adminToken, undefined, key);
    return client.first(...call).finally(client.close);
  };
  const tokens = await Promise.all([
    grpc("token", IdentityService.method.createToken, [{}]),
    rest.identity.createToken({}, { idempotencyKey: "token" }),
  ]);
  expect(tokens[0]).toEqual(tokens[1]);

  const file = { project: "lake", path: "sandbox/admin@localhost/note.txt" };
  const parts = [{ part: { case: "header", value: file } }, { part: { case: "data", value: Buffer.from("first") } }];
  const put = () => rest.files.putFile(file, Buffer.from("first"), { idempotencyKey: "file" });
  const [answer, other] = await Promise.all([grpc("file", FileService.method.putFile, parts), put()]);
  expect(other).toEqual(answer);
  await rest.files.putFile(file, Buffer.from("second"));
  expect(await put()).toEqual(answer);
  expect(await text((await rest.files.getFile(file)).data)).toBe("second");
});

test("200 files each load once while two replicas are killed at random", { timeout: 600_000 }, async () => {
  const { admin, storage } = lake;
  for (const name of sources)
    await admin.sources.setSource({ project: "lake", name, source: { schema: "raw", table: name } });
  const files = Array.from({ length: fileCount }, (_, number) => ({
    Key: `landing/${sources[number % sources.length]}/2030/01/31/${number}.csv`,
    Body: `file,part\n${number},1\n${number},2\n${number},3\n`,
  }));

  async function drop(): Promise<void> {
    for (const file of files) await s3.putObject({ Bucket: storage.LAKE_BUCKET, ...file });
  }
  // A replica has several loads under way, each at whatever step it has reached.
  async function kill(): Promise<void> {
    for (let round = 0; round < 8; round++) {
      const progress = round * 22 + 1 + Math.floor(Math.random() * 20);
      await expect
        .poll(() => count("ingest.loads WHERE due_at IS NULL"), {
          timeout: 240_000,
          interval: 50 + Math.random() * 200,
        })
        .toBeGreaterThanOrEqual(progress);
      const victims = round === 4 ? lake.ingest : lake.ingest.toSpliced(Math.round(Math.random()), 1);
      await Promise.all(victims.map((replica) => replica.stop("SIGKILL").then(() => replica.restart())));
    }
  }
  await Promise.all([drop(), kill()]);
  await expect.poll(() => count("ingest.loads WHERE due_at IS NULL"), { timeout: 240_000 }).toBe(fileCount);
  expect(await count("ingest.loads WHERE claims > 2"), "loads that were taken over").toBeGreaterThan(0);

  const { loads } = await admin.loads.listLoads({ project: "lake", pageSize: 1000 });
  const all = sources.map((name) => `FROM raw.${name}`).join(" UNION ALL ");
  const { rows } = await admin.query(
    `SELECT _load_id, count(*)::INT FROM (${all}) GROUP BY file, _load_id ORDER BY file`,
  );
  const traced = rows.map(([id, rowsInTable]) => {
    const { path, checksum, state, rowCount } = loads.find((load) => load.id === id) ?? {};
    return { path, checksum, state, rowCount, rowsInTable };
  });
  expect(loads).toHaveLength(fileCount);
  expect(traced).toEqual(
    files.map(({ Key, Body }) => ({
      path: Key,
      checksum: createHash("sha256").update(Body).digest("hex"),
      ...{ state: LoadState.LOADED, rowCount: 3n, rowsInTable: 3 },
    })),
  );

  await expect.poll(() => count("ingest.outbox")).toBe(0);
  for (const type of ["landed", "loaded"])
    expect(await count(`catalog.events WHERE type = 'lakehouse.drop.${type}'`)).toBe(fileCount);
});

test("an old drop moves to the archive, in the operator's storage class", async () => {
  const [project, source] = ["lake", "aged"];
  await lake.admin.sources.setSource({ project, name: source, source: { schema: "raw", table: source } });
  await lake.admin.loads.uploadDrop({ project, source }, Buffer.from("n\n1\n"));
  const backdate = "UPDATE ingest.loads SET landed_at = '2001-01-01' WHERE source = 'aged' RETURNING key";
  const [drop] = await askPostgres(lake.controlUrl, backdate);
  await expect.poll(() => count("ingest.loads WHERE archive_key IS NOT NULL")).toBe(1);
  const archived = await s3.getObject({ Bucket: lake.storage.LAKE_BUCKET, Key: `archive/${drop?.key}` });
  expect([archived.StorageClass, await archived.Body?.transformToString()]).toEqual(["STANDARD_IA", "n\n1\n"]);
});
