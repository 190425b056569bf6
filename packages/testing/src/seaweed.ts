/** SeaweedFS as an S3 server that checks signatures. */
import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { freePorts } from "./ports.ts";
import { type Server, startProgram } from "./programs.ts";

/** Its parts take consecutive ports in this order: each one for HTTP, then one for gRPC. */
const parts = ["s3", "master", "volume", "filer"];

/** Makes a bucket, and waits until it takes a write. `url` holds the keys as its user and password. */
export async function makeBucket(url: string, bucket: string): Promise<void> {
  const { S3 } = await import("@aws-sdk/client-s3");
  const { origin, username, password } = new URL(url);
  const s3 = new S3({
    endpoint: origin,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: { accessKeyId: username, secretAccessKey: password },
  });
  try {
    await s3.createBucket({ Bucket: bucket });
    // A young master holds writes back for up to twenty seconds. That wait belongs here, not in a statement.
    await s3.putObject({ Bucket: bucket, Key: "probe", Body: "probe" });
    await s3.deleteObject({ Bucket: bucket, Key: "probe" });
  } finally {
    s3.destroy();
  }
}

/** Given the URL that it had before, it starts there again. `others` are identities besides the URL's. */
export async function startSeaweed(dir: string, earlierUrl?: string, others: object[] = []): Promise<Server> {
  const earlier = earlierUrl ? new URL(earlierUrl) : undefined;
  const accessKey = "lakehouse";
  const secretKey = earlier?.password ?? randomUUID();
  const identities = [{ name: "tests", credentials: [{ accessKey, secretKey }], actions: ["Admin"] }, ...others];
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, "s3.json"), JSON.stringify({ identities }));

  const [first] = earlier ? [Number(earlier.port)] : await freePorts(8);
  const portOf = (part: string) => first + 2 * parts.indexOf(part);
  const ports = parts.flatMap((part) => [`-${part}.port=${portOf(part)}`, `-${part}.port.grpc=${portOf(part) + 1}`]);
  const url = `http://${accessKey}:${secretKey}@127.0.0.1:${first}`;
  const kill = await startProgram({
    command: [
      "weed",
      "server",
      `-dir=${dir}`,
      "-ip=127.0.0.1",
      "-master.telemetry=false",
      "-master.volumeSizeLimitMB=256",
      "-volume.max=2000",
      "-volume.minFreeSpace=100MiB",
      "-filer.localSocket=filer.sock",
      "-s3",
      "-s3.config=s3.json",
      "-s3.localSocket=s3.sock",
      "-s3.port.iceberg=0",
      ...ports,
    ],
    dir,
    // Its data is thrown away, and a clean stop takes many seconds.
    stopSignal: "KILL",
    // Each bucket gets volumes of its own: one at a time, not seven.
    env: { WEED_MASTER_VOLUME_GROWTH_COPY_1: "1" },
    ready: () => makeBucket(url, `ready-${randomUUID()}`).then(() => true),
  });
  async function stop(): Promise<void> {
    await kill();
    // No flag moves these.
    for (const part of parts) await rm(`/tmp/seaweedfs-${part}-grpc-${portOf(part) + 1}.sock`, { force: true });
  }
  return { url, stop };
}
