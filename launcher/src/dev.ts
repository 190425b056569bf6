/** `lakehouse dev`: every service in one process, with all that they keep in one folder. */

import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { busSettings, openBus } from "@lakehouse/events";
import { inProcessPrefix } from "@lakehouse/rpc";
import {
  type Environment,
  persist,
  type RunningService,
  readSettings,
  refuseMistakes,
  StartupError,
} from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { openStorage, pingStorage, storageSettings } from "@lakehouse/storage";
import { givenDatabases, startDatabases } from "./databases.ts";
import { greeting } from "./greeting.ts";
import { randomSecret } from "./keys.ts";
import { openLakeFolder } from "./lake-folder.ts";
import { runUntilStopped } from "./lifetime.ts";
import { serviceNames, services } from "./services.ts";
import { mistakesInGiven } from "./settings.ts";

export interface DevOptions {
  dir: string;
  /** For HTTP. gRPC and the Postgres wire take the next two. */
  port: number;
  /** Runs once the lake is serving, before the greeting. The text that it returns is printed. */
  fill?(url: string, dir: string): Promise<string>;
}

const host = "127.0.0.1";

/** Resolves after a clean stop on SIGTERM or SIGINT. */
export async function runDev({ dir: givenDir, port, fill }: DevOptions): Promise<void> {
  if (!Number.isInteger(port) || port < 1 || port > 65533) throw new StartupError("The port must be from 1 to 65533.");
  const dir = resolve(givenDir);
  const environment = withDefaults(process.env, dir);
  const url = `${environment.LAKEHOUSE_TLS_CERT_FILE ? "https" : "http"}://${host}:${port}`;
  refuseMistakes(await mistakesInGiven(serviceNames, environment));

  await runUntilStopped("dev", environment, async (lifetime) => {
    const { log, shutdown, stopping } = lifetime;
    const folder = await openLakeFolder(dir);
    shutdown.add("the folder's lock", folder.release);
    for (const wanted of [port, port + 1, port + 2]) await checkPort(wanted);
    await checkStorage(environment);
    await folder.announce(url);
    const databases = givenDatabases(environment) ?? (await startDatabases(dir, folder.passwords, lifetime));
    const bus = openBus(readSettings(busSettings, environment), log);
    shutdown.add("the event bus", bus.close);

    const invitation = { code: randomSecret(), token: folder.adminToken };
    const shared = { bus, mounts: new Map(), invitation };
    const addresses: Environment = {};
    const running: RunningService[] = [];
    for (const name of serviceNames) {
      if (stopping.aborted) return;
      const scratch = join(dir, "scratch", name);
      await mkdir(scratch, { recursive: true, mode: 0o700 });
      const variables = {
        ...environment,
        LAKEHOUSE_PUBLIC_URL: environment.LAKEHOUSE_PUBLIC_URL || url,
        LAKEHOUSE_SHARING_URL: environment.LAKEHOUSE_SHARING_URL || environment.LAKEHOUSE_PUBLIC_URL || url,
        ...databases,
        ...addresses,
        ...folder.keys[name],
        LAKEHOUSE_HTTP_PORT: String(port),
        LAKEHOUSE_GRPC_PORT: String(name === "gateway" ? port + 1 : 0),
        LAKEHOUSE_PGWIRE_PORT: String(port + 2),
        LAKEHOUSE_SCRATCH_DIR: scratch,
      };
      const service = await services[name](variables, shared);
      shutdown.add(name, () => service.stop());
      running.push(service);
      await untilReady(service, stopping);
      addresses[`LAKEHOUSE_${name.toUpperCase()}_ADDRESS`] = inProcessPrefix + service.address;
    }
    if (fill) console.log(await fill(url, dir));
    return { services: running, announce: () => console.log(greeting(url, dir, process.cwd(), invitation.code)) };
  });
}

/** Catalog may be upgrading the lake's projects. After a minute the lake opens anyway, and calls say what they wait for. */
async function untilReady({ needs = {} }: RunningService, stopping: AbortSignal): Promise<void> {
  const check = () => Promise.all(Object.values(needs).map((each) => each()));
  await persist(60_000, () => !stopping.aborted, check).catch(() => {});
}

export function withDefaults(given: Environment, dir: string): Environment {
  const onS3 = given.LAKEHOUSE_S3_ENDPOINT || given.LAKE_BUCKET;
  return {
    ...given,
    LAKEHOUSE_HOST: host,
    LAKEHOUSE_DRAIN_SECONDS: given.LAKEHOUSE_DRAIN_SECONDS || "10",
    LAKEHOUSE_LOG_LEVEL: given.LAKEHOUSE_LOG_LEVEL || "warn",
    LAKEHOUSE_BACKUP_LOCATION: given.LAKEHOUSE_BACKUP_LOCATION || resolve("backups"),
    LAKEHOUSE_STORAGE_DIR: given.LAKEHOUSE_STORAGE_DIR || (onS3 ? undefined : join(dir, "storage")),
  };
}

/** Checked early, because the gateway starts last and would find a port in use only after all else had started. */
async function checkPort(port: number): Promise<void> {
  const server = createServer().listen(port, host);
  await once(server, "listening").catch((error) => {
    const problem = error.code === "EADDRINUSE" ? "is in use" : `can't be opened (${error.code})`;
    throw new StartupError(`Port ${port} ${problem}. Choose another with --port; the two after it are needed too.`);
  });
  await once(server.close(), "close");
}

async function checkStorage(environment: Environment): Promise<void> {
  const storage = openStorage(readSettings(storageSettings, environment));
  try {
    await pingStorage(storage);
  } catch (error) {
    if (!(error instanceof LakehouseError)) throw error;
    throw new StartupError(`${error.message} ${error.hint ?? error.cause}`);
  } finally {
    await storage.close();
  }
}
