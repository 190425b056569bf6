/**
 * Owns the servers of a test run. Tests run in other processes, and ask for a server over HTTP:
 * the first request starts it, so a run pays only for those that it uses.
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "@lakehouse/postgres";
import { startNats } from "./nats.ts";
import { freePorts } from "./ports.ts";
import type { Server } from "./programs.ts";
import { startSeaweed } from "./seaweed.ts";

const starters = {
  postgres: (dir) => startPostgres({ dir, password: randomUUID(), settings: { max_connections: 400, fsync: "off" } }),
  s3: startSeaweed,
  nats: async (dir) => startNats(dir, (await freePorts(1))[0]),
} satisfies Record<string, (dir: string) => Promise<Server>>;

export type ServerName = keyof typeof starters;

export async function setup(): Promise<() => Promise<void>> {
  // Each project of a run calls this, and they all use the first one's servers.
  if (process.env.LAKEHOUSE_TEST_SERVERS) return async () => {};
  process.env.AWS_EC2_METADATA_DISABLED = "true";
  const dir = await mkdtemp(join(tmpdir(), "lakehouse-servers-"));
  process.env.LAKEHOUSE_TEST_FOLDER = dir;
  const started = new Map<ServerName, Promise<Server>>();
  // The answers hold passwords, so other users of the machine must not be able to ask.
  const secret = randomUUID();

  const broker = createServer((request, response) => {
    const name = (Object.keys(starters) as ServerName[]).find((name) => request.url === `/${secret}/${name}`);
    if (!name) return void response.writeHead(404).end();
    const server = started.get(name) ?? starters[name](join(dir, name));
    started.set(name, server);
    response.setHeader("connection", "close");
    server.then(
      ({ url }) => response.end(url),
      (error) => response.writeHead(500).end(String(error)),
    );
  }).listen(0, "127.0.0.1");
  await once(broker, "listening");
  process.env.LAKEHOUSE_TEST_SERVERS = `http://127.0.0.1:${(broker.address() as AddressInfo).port}/${secret}`;

  return async () => {
    broker.close().closeAllConnections();
    await Promise.allSettled(started.values().map(async (server) => (await server).stop()));
    await rm(dir, { recursive: true, force: true });
  };
}
