/** The identities that a project's file gives, on a SeaweedFS that was started with them. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { S3 } from "@aws-sdk/client-s3";
import { makeBucket, startSeaweed, temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { runCommand } from "../e2e/harness/programs.ts";

const yaml = `
publications:
  marts:
storageAccess:
  bucket: lake
  pipelines: [dagster]
  engineers: [eve@example.com]
  analysts: { ana@example.com: [marts.orders], lee@example.com: [marts] }
  notebooks: [nia@example.com]
`;

const keys = [
  "marts/orders/a",
  "marts/orders_secret/a",
  "martsx/orders/a",
  "raw/orders/a",
  "_tables/marts/orders/a",
  "sandbox/nia@example.com/a",
  "sandbox/nia@example.com.au/a",
];

async function generate(text: string, storage: string) {
  const file = join(temporaryFolder(), "project.yaml");
  await writeFile(file, text);
  return runCommand(["storage-access", file, "--for", storage], {});
}

test("each role reaches just what it should", async () => {
  const { stdout, stderr } = await generate(yaml, "seaweedfs");
  expect(stderr).toContain("see everything in the bucket, unpoliced");
  const { identities } = JSON.parse(stdout);
  const server = await startSeaweed(temporaryFolder(), undefined, identities);
  onTestFinished(server.stop);
  await makeBucket(server.url, "lake");

  async function reachOf(name: string) {
    const [{ accessKey, secretKey }] = identities.find((each: { name: string }) => each.name === name).credentials;
    const credentials = { accessKeyId: accessKey, secretAccessKey: secretKey };
    const s3 = new S3({ endpoint: new URL(server.url).origin, region: "us-east-1", forcePathStyle: true, credentials });
    const allowed = async (all: string[], act: (key: string) => Promise<unknown>) => {
      const refused = (error: Error) => (error.name === "AccessDenied" ? [] : Promise.reject(error));
      return (await Promise.all(all.map((key) => act(key).then(() => [key], refused)))).flat();
    };
    const write = await allowed(keys, (Key) => s3.putObject({ Bucket: "lake", Key, Body: "x" }));
    const read = await allowed(keys, async (Key) =>
      (await s3.getObject({ Bucket: "lake", Key })).Body?.transformToString(),
    );
    const listed = new Set<string>();
    await allowed(
      ["", "marts", "marts/", "marts/orders", "sandbox/", ...keys.map((key) => key.slice(0, -1))],
      async (Prefix) => {
        for (const { Key } of (await s3.listObjectsV2({ Bucket: "lake", Prefix })).Contents ?? [])
          listed.add(String(Key));
      },
    );
    const deleted = name === "dagster" ? write : await allowed(keys, (Key) => s3.deleteObject({ Bucket: "lake", Key }));
    expect(deleted).toEqual(write);
    return { write, read, list: keys.filter((key) => listed.has(key)) };
  }

  expect(await reachOf("dagster")).toEqual({ write: keys, read: keys, list: keys });
  expect(await reachOf("eve@example.com")).toEqual({ write: [], read: keys, list: keys });
  expect(await reachOf("ana@example.com")).toEqual({ write: [], read: [keys[0]], list: [keys[0]] });
  expect(await reachOf("lee@example.com")).toEqual({ write: [], read: keys.slice(0, 2), list: keys.slice(0, 2) });
  expect(await reachOf("nia@example.com")).toEqual({ write: [keys[5]], read: [keys[5]], list: [keys[5]] });
});

test("an analyst's IAM policy names only their table's folder, which must be published", async () => {
  expect(JSON.parse((await generate(yaml, "aws")).stdout)["ana@example.com"].Statement).toEqual([
    {
      ...{ Sid: "List", Effect: "Allow", Action: ["s3:ListBucket"], Resource: ["arn:aws:s3:::lake"] },
      Condition: { StringLike: { "s3:prefix": ["marts/orders/*"] } },
    },
    { Sid: "Read", Effect: "Allow", Action: ["s3:GetObject"], Resource: ["arn:aws:s3:::lake/marts/orders/*"] },
  ]);
  expect(await generate(yaml.replace("[marts]", "[raw]"), "aws")).toMatchObject({ code: 1, stdout: "" });
  expect(await generate(yaml.replace("nia@", "*@"), "aws")).toMatchObject({ code: 1, stdout: "" });
});
