/** Postgres, S3 and NATS servers of a test's own, which it may kill and start again where they were. */
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type PostgresOptions, provision, startPostgres, urlFor } from "@lakehouse/postgres";
import type { Server } from "@lakehouse/testing";
import { freePorts, makeBucket, startNats, startSeaweed } from "@lakehouse/testing";

export interface OwnServer<Names extends string = string> {
  url: string;
  /** What a lake needs to use it. */
  variables: Record<Names, string>;
  /** As `kill -9` does. */
  kill(): Promise<unknown>;
  start(): Promise<void>;
}

async function restartable(start: (earlierUrl?: string) => Promise<Server>): Promise<Omit<OwnServer, "variables">> {
  let server = await start();
  return {
    url: server.url,
    kill: () => server.stop(),
    async start() {
      server = await start(server.url);
    },
  };
}

export async function ownPostgres(dir: string, settings: PostgresOptions["settings"] = {}) {
  const [[port], password] = [await freePorts(1), crypto.randomUUID()];
  const server = await restartable(async () => {
    const { url, exited } = await startPostgres({
      dir,
      port,
      password,
      settings: { max_connections: 200, ...settings },
    });
    const pid = Number.parseInt(await readFile(join(dir, "data/postmaster.pid"), "utf8"), 10);
    async function stop(): Promise<void> {
      process.kill(pid, "SIGSTOP");
      const children = execFileSync("pgrep", ["-P", String(pid)], { encoding: "utf8" });
      // Frozen, the server reaps none of them, so each id is still its child's.
      for (const each of [...children.trim().split("\n").map(Number), pid]) process.kill(each, "SIGKILL");
      await exited;
    }
    return { url, stop };
  });
  const owner = { name: "owner", password: crypto.randomUUID(), createsRoles: true };
  await provision(
    server.url,
    [owner],
    ["control", "ducklake"].map((name) => ({ name, owner })),
  );
  const variables = {
    LAKEHOUSE_DATABASE_URL: urlFor(server.url, "control", owner),
    LAKEHOUSE_DUCKLAKE_URL: urlFor(server.url, "ducklake", owner),
  };
  return { ...server, variables } satisfies OwnServer;
}

export async function ownS3(dir: string): Promise<OwnServer> {
  const server = await restartable((earlierUrl) => startSeaweed(dir, earlierUrl));
  await makeBucket(server.url, "lake");
  const { origin, username, password } = new URL(server.url);
  const variables = {
    LAKEHOUSE_STORAGE_DIR: "",
    LAKEHOUSE_S3_ENDPOINT: origin,
    LAKEHOUSE_S3_ACCESS_KEY_ID: username,
    LAKEHOUSE_S3_SECRET_ACCESS_KEY: password,
  };
  return { ...server, variables };
}

export async function ownNats(dir: string, flags: string[] = []): Promise<OwnServer> {
  const [port] = await freePorts(1);
  const server = await restartable(() => startNats(dir, port, flags));
  return { ...server, variables: { LAKEHOUSE_NATS_URL: server.url } };
}
