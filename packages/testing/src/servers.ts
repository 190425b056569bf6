/** One Postgres, S3 server and NATS for a whole test run. Tests keep apart by each taking a database or a bucket. */
import { randomBytes } from "node:crypto";
import { provision, urlFor } from "@lakehouse/postgres";
import type { ServerName } from "./global-setup.ts";
import { makeBucket } from "./seaweed.ts";

async function serverUrl(name: ServerName): Promise<string> {
  const broker = process.env.LAKEHOUSE_TEST_SERVERS;
  if (!broker) throw new Error("The test servers exist only in a vitest run that uses the root's configuration.");
  const response = await fetch(`${broker}/${name}`);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

const unique = () => randomBytes(8).toString("hex");

/** The URL of an empty database. Its owner is a new role, which may create roles and is no superuser. */
export async function createDatabase(): Promise<string> {
  const server = await serverUrl("postgres");
  const name = `test_${unique()}`;
  const owner = { name, password: unique(), createsRoles: true };
  await provision(server, [owner], [{ name, owner }]);
  return urlFor(server, name, owner);
}

/** The URL of an empty database that sorts text by code point, and knows the case of all of Unicode's letters. */
export async function createUnicodeDatabase(): Promise<string> {
  const server = await serverUrl("postgres");
  const name = `test_${unique()}`;
  const owner = { name, password: unique() };
  await provision(server, [owner], [{ name, owner, locale: "C.UTF-8" }]);
  return urlFor(server, name, owner);
}

/** The variables that put a lake's storage in an empty bucket. */
export async function createBucket(): Promise<Record<string, string>> {
  const server = await serverUrl("s3");
  const bucket = `test-${unique()}`;
  await makeBucket(server, bucket);
  const { origin, username, password } = new URL(server);
  return {
    LAKE_BUCKET: bucket,
    LAKEHOUSE_S3_ENDPOINT: origin,
    LAKEHOUSE_S3_REGION: "us-east-1",
    LAKEHOUSE_S3_ACCESS_KEY_ID: username,
    LAKEHOUSE_S3_SECRET_ACCESS_KEY: password,
  };
}

export function natsUrl(): Promise<string> {
  return serverUrl("nats");
}
