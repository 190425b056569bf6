/** `lakehouse restore` of a whole lake. Each target is the one that the environment names, or else in a `dev` folder. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import {
  type Backup,
  laterErasures,
  listErasures,
  lockedSchemas,
  type Restored,
  refuseIfErased,
  renewSecrets,
  restoreLake,
} from "@lakehouse/backup";
import { type Environment, keyring, readSettings, StartupError } from "@lakehouse/runtime";
import { openStorage, storageSettings } from "@lakehouse/storage";
import { connect, openNamedBackup, type Task } from "./backups.ts";
import { givenDatabases, startDatabases } from "./databases.ts";
import { withDefaults } from "./dev.ts";
import type { Keys } from "./keys.ts";
import { type LakeFolder, openLakeFolder } from "./lake-folder.ts";

export interface RestoreOptions {
  dir?: string;
  /** A `dev` lake's keys.json. */
  keys?: string;
  lostKeys?: boolean;
  acknowledgeErasures?: boolean;
  /** As `project=bucket`. An empty bucket means the default project's. */
  bucket?: string[];
}

export interface RestoreResult extends Restored {
  time: string;
  /** The `dev` folder, if one was used. */
  dir?: string;
  /** Whether digest masks were given new secrets, because the old keys were not at hand. */
  renewed: boolean;
  /** Those to repeat, as far as the backup was told of them. Empty if there are none. */
  erasures: string;
}

const defaultDir = ".lakehouse";

export async function restore(path: string, options: RestoreOptions, task: Task): Promise<RestoreResult> {
  const { shutdown, signal } = task;
  const given = process.env;
  const backup = await openNamedBackup(path, task);
  const erasures = await laterErasures(backup.folder);
  if (!options.acknowledgeErasures) refuseIfErased(erasures);
  const external = givenDatabases(given);
  const onServers = external && (given.LAKEHOUSE_STORAGE_DIR || given.LAKEHOUSE_S3_ENDPOINT || given.LAKE_BUCKET);
  const dir = options.dir || options.keys || !onServers ? resolve(options.dir ?? defaultDir) : undefined;

  const settings = readSettings(storageSettings, dir ? withDefaults(given, dir) : given);
  const storage = openStorage(settings);
  shutdown.add("the storage", storage.close);
  const projects = placeProjects(backup, options.bucket ?? [], !settings.LAKEHOUSE_STORAGE_DIR).map((project) => ({
    ...project,
    root: storage.root(project),
  }));

  const oldKeys = dir ? await findKeys(backup, options, dir) : undefined;
  const folder = dir ? await holdFolder(dir, task) : undefined;
  const secretKeys = folder ? (oldKeys ?? folder.keys).catalog.LAKEHOUSE_SECRET_KEYS : given.LAKEHOUSE_SECRET_KEYS;
  const ring = folder ? keyring.parse(secretKeys) : keysIn(given);
  const locked = await lockedSchemas(backup, ring);
  if (locked.length > 0 && !folder && !options.lostKeys) throw wrongKeys("LAKEHOUSE_SECRET_KEYS");

  const urls = external ?? (await startDatabases(dir as string, (folder as LakeFolder).passwords, task));
  const databases = connect(urls, task);
  const restored = await restoreLake(
    backup,
    { databases, projects, finish: (control) => renewSecrets(control, locked, ring) },
    signal,
  );
  if (oldKeys) await folder?.adopt(oldKeys);
  return { ...restored, time: backup.time, dir, renewed: locked.length > 0, erasures: listErasures(erasures) };
}

const keysIn = (environment: Environment) =>
  readSettings({ LAKEHOUSE_SECRET_KEYS: keyring }, environment).LAKEHOUSE_SECRET_KEYS;

function wrongKeys(source: string): StartupError {
  return new StartupError(
    `${source} lacks the key that the lake had when it was backed up. Add it, or go on without it by --lost-keys.`,
  );
}

async function holdFolder(dir: string, { shutdown }: Task): Promise<LakeFolder> {
  const folder = await openLakeFolder(dir).catch((error) => {
    if (!/already running/.test(error.message)) throw error;
    throw new StartupError(`A lake is running in ${dir}, and a restore never writes over one. Choose another --dir.`);
  });
  shutdown.add("the folder's lock", folder.release);
  return folder;
}

/** The first keys that open the backup's secrets: those named, the target's own, or those of the lake beside it. */
async function findKeys(backup: Backup, options: RestoreOptions, dir: string): Promise<Keys | undefined> {
  const nearby = [dir, defaultDir].map((folder) => join(folder, "keys.json")).filter(existsSync);
  for (const path of options.keys ? [options.keys] : nearby) {
    const keys: Keys | undefined = await readFile(path, "utf8")
      .then((text) => JSON.parse(text).keys)
      .catch(() => undefined);
    if (!keys?.catalog && options.keys) throw new StartupError(`${path} is not a lake's keys.json.`);
    if (keys?.catalog && (await lockedSchemas(backup, keysIn(keys.catalog))).length === 0) return keys;
  }
  if (options.keys && !options.lostKeys) throw wrongKeys(options.keys);
  return undefined;
}

/** A project keeps its bucket unless it is given another. In a folder, none has one. */
function placeProjects({ projects }: Backup, moves: string[], onS3: boolean): { name: string; bucket: string }[] {
  const moved = new Map(
    moves.map((move) => {
      const [, name, bucket = ""] = /^(\w+)=(.*)$/.exec(move) ?? [];
      if (name !== "lake" && projects.some((project) => project.name === name)) return [name, bucket];
      throw new StartupError(`--bucket ${move}: expected PROJECT=BUCKET, for a project of the backup other than lake.`);
    }),
  );
  const placed = projects.map(({ name, bucket }) => ({ name, bucket: moved.get(name) ?? (onS3 ? bucket : "") }));
  const buckets = placed.map(({ bucket }) => bucket).filter(Boolean);
  if (new Set(buckets).size < buckets.length) throw new StartupError("Two projects can't share a bucket.");
  return placed;
}
