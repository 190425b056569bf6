/** What a restore and a drill share. Both work on a backup's files, and need no running lake. */
import { posix, resolve } from "node:path";
import {
  type Backup,
  backupStoreSettings,
  type Databases,
  type LocationSettings,
  openBackup,
  openLocation,
  place,
} from "@lakehouse/backup";
import { openDatabase } from "@lakehouse/database";
import { createLog, createShutdown, readSettings, StartupError } from "@lakehouse/runtime";
import { storageSettings } from "@lakehouse/storage";
import type { DatabaseVariables } from "./databases.ts";
import type { Lifetime } from "./lifetime.ts";

export interface Task extends Pick<Lifetime, "shutdown" | "fail"> {
  signal: AbortSignal;
}

/** Whatever `work` adds to the shutdown is run when it ends, however it ends. */
export async function runTask<T>(signal: AbortSignal, work: (task: Task) => Promise<T>): Promise<T> {
  const shutdown = createShutdown(createLog("launcher", "warn"));
  try {
    // There is no need for `fail`: if Postgres stops, the next query fails.
    return await work({ shutdown, signal, fail: () => {} });
  } finally {
    await shutdown.run();
  }
}

export const locationSettings = (): LocationSettings =>
  readSettings({ ...storageSettings, ...backupStoreSettings }, process.env);

export function openNamedBackup(path: string, { shutdown }: Task): Promise<Backup> {
  if (!place.safeParse(path).success) throw new StartupError("Name a backup's folder, or its s3:// URL.");
  const { dir, base } = posix.parse(path.startsWith("s3://") ? path : resolve(path));
  if (dir === "s3:/") throw new StartupError("Name one backup in the bucket, such as s3://backups/20300131T090000Z.");
  const location = openLocation(dir, locationSettings());
  shutdown.add("the backups' store", location[Symbol.asyncDispose]);
  return openBackup(location, base);
}

export function connect(
  urls: Pick<DatabaseVariables, "LAKEHOUSE_DATABASE_URL" | "LAKEHOUSE_DUCKLAKE_URL">,
  { shutdown }: Task,
): Databases {
  const control = openDatabase(urls.LAKEHOUSE_DATABASE_URL);
  const ducklake = openDatabase(urls.LAKEHOUSE_DUCKLAKE_URL);
  shutdown.add("the databases", () => Promise.all([control.close(), ducklake.close()]));
  return { control, ducklake };
}
