/** A Postgres server of our own, on loopback, that keeps everything in one folder. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chown, mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { StartupError } from "@lakehouse/runtime";
import { findPostgres, oldestMajor } from "./installations.js";
import { chooseRunner, type Runner } from "./runner.ts";
import { clusterName, stopSurvivor } from "./survivor.ts";
import type { Tethered } from "./tether.ts";

export interface PostgresOptions {
  /** Made if it is missing. The caller sees to it that nobody else is using it. */
  dir: string;
  /** The superuser's. It must be the same on every start. */
  password: string;
  /** Any free one by default. */
  port?: number;
  /** Server settings, such as `max_connections`. */
  settings?: Record<string, string | number>;
}

export interface Postgres {
  /** Connects as the superuser. Unless one was asked for, the port differs from start to start. */
  url: string;
  /** Resolves when the server has ended, whether or not it was asked to. */
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

/** Transient failures: another program took the port, or a killed server's backends are still finishing. */
const passing = /could not bind|shared memory block .* is still in use/;

export async function startPostgres(options: PostgresOptions): Promise<Postgres> {
  const { password, settings, port: wanted } = options;
  const dir = resolve(options.dir);
  const data = join(dir, "data");
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const major = Number(await readFile(join(data, "PG_VERSION"), "utf8").catch(() => "")) || undefined;
  const installation = findPostgres(major);
  if (!installation) {
    const wanted = major ? `${major}, which made ${data}` : `${oldestMajor} or later`;
    throw new StartupError(`Install Postgres ${wanted}, or name the folder of its programs in LAKEHOUSE_POSTGRES_BIN.`);
  }
  const runner = await chooseRunner(installation.bin, dir, join(dir, "postgres.log"));
  await (major ? stopSurvivor(data) : initialise(runner, dir, password));

  const fixed = { listen_addresses: "127.0.0.1", unix_socket_directories: "", cluster_name: await clusterName(data) };
  for (let attempt = 1; ; attempt++) {
    const port = wanted ?? (await anyPort());
    const flags = Object.entries({ ...settings, ...fixed, port }).map(([name, value]) => `--${name}=${value}`);
    const server = runner.run("postgres", ["-D", join(runner.home, "data"), ...flags]);
    if (await becomesReady(server, data, port)) {
      const url = `postgres://postgres:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;
      return { url, exited: server.exited, stop: server.stop };
    }
    if (attempt === 60 || !passing.test(server.output())) {
      throw new StartupError(`Postgres did not start:\n${server.output()}`);
    }
    await sleep(500);
  }
}

/** Builds the cluster under another name first, so that `data` is either whole or absent. */
async function initialise(runner: Runner, dir: string, password: string): Promise<void> {
  for (const name of await readdir(dir)) {
    if (name.startsWith("draft-")) await rm(join(dir, name), { recursive: true, force: true, maxRetries: 5 });
  }
  const draft = `draft-${randomUUID()}`;
  const passwordFile = `${draft}.password`;
  await writeFile(join(dir, passwordFile), password, { mode: 0o600 });
  if (runner.owner) await chown(join(dir, passwordFile), runner.owner.uid, runner.owner.gid);
  const initdb = runner.run("initdb", [
    `--pgdata=${join(runner.home, draft)}`,
    `--pwfile=${join(runner.home, passwordFile)}`,
    "--username=postgres",
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    "--locale=C",
  ]);
  const succeeded = await initdb.exited;
  await rm(join(dir, passwordFile));
  if (!succeeded) throw new StartupError(`Postgres could not make its database:\n${initdb.output()}`);
  await rename(join(dir, draft), join(dir, "data"));
  await using folder = await open(dir);
  await folder.sync();
}

/** The server states its port and its readiness on the fourth and eighth lines of its pid file. */
async function becomesReady(server: Tethered, data: string, port: number): Promise<boolean> {
  while (server.running()) {
    const lines = (await readFile(join(data, "postmaster.pid"), "utf8").catch(() => "")).split("\n");
    if (Number(lines[3]) === port && lines[7]?.trim() === "ready") return true;
    await sleep(25);
  }
  return false;
}

async function anyPort(): Promise<number> {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}
