/** The folder of a `dev` lake: its lock, its secrets, and the files by which the CLI finds it. */
import { existsSync } from "node:fs";
import { chmod, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { StartupError } from "@lakehouse/runtime";
import { generatePasswords, type Passwords } from "./databases.ts";
import { generateKeys, type Keys } from "./keys.ts";

interface Secrets {
  keys: Keys;
  passwords: Passwords;
}

export interface LakeFolder extends Secrets {
  /** What `admin.token` holds: the bootstrap token, unless a new one has been made since. */
  adminToken: string;
  /** Records where the lake listens. */
  announce(url: string): Promise<void>;
  /** Takes over the keys of the lake that has been restored here. */
  adopt(keys: Keys): Promise<void>;
  release(): void;
}

const sqliteBusy = 5;

/** Node can lock a file only through SQLite. The system drops the lock with the process, so it is never stale. */
function lock(dir: string): () => void {
  const file = new DatabaseSync(join(dir, "lock"));
  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    file.close();
    if ((error as { errcode?: number }).errcode !== sqliteBusy) throw error;
    throw new StartupError(`A lake is already running in ${dir}. Stop it, or choose another folder with --dir.`);
  }
  return () => file.close();
}

async function writePrivate(path: string, text: string): Promise<void> {
  await writeFile(`${path}.draft`, `${text}\n`, { mode: 0o600, flush: true });
  await rename(`${path}.draft`, path);
}

export const keepAdminToken = (dir: string, token: string): Promise<void> =>
  writePrivate(join(dir, "admin.token"), token);

async function keepSecrets(dir: string): Promise<Secrets> {
  const path = join(dir, "keys.json");
  if (existsSync(path)) return JSON.parse(await readFile(path, "utf8"));
  // Starting would empty `scratch` and take over `postgres`, and without keys.json they may not be ours.
  const taken = ["scratch", "postgres"].find((name) => existsSync(join(dir, name)));
  if (taken) {
    throw new StartupError(`${dir} holds "${taken}" but no keys.json. Put that back, or choose another --dir.`);
  }
  const secrets = { keys: generateKeys(), passwords: generatePasswords() };
  await writePrivate(path, JSON.stringify(secrets, null, 2));
  return secrets;
}

/** Makes the folder if need be, and holds it until `release`. Scratch files of earlier runs are removed. */
export async function openLakeFolder(dir: string): Promise<LakeFolder> {
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    // Leave a non-empty folder's mode alone, as it may have other uses. What we put in it has its own private mode.
    if ((await readdir(dir)).length === 0) await chmod(dir, 0o700);
    await mkdir(join(dir, "storage"), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new StartupError(`A lake can't be kept in ${dir}: ${(error as Error).message}`);
  }
  const release = lock(dir);
  try {
    const secrets = await keepSecrets(dir);
    const token = join(dir, "admin.token");
    if (!existsSync(token)) await writePrivate(token, `${secrets.keys.catalog.LAKEHOUSE_BOOTSTRAP_TOKEN}`);
    await rm(join(dir, "scratch"), { recursive: true, force: true, maxRetries: 5 });
    async function adopt(keys: Keys): Promise<void> {
      await writePrivate(join(dir, "keys.json"), JSON.stringify({ ...secrets, keys }, null, 2));
      await writePrivate(token, `${keys.catalog.LAKEHOUSE_BOOTSTRAP_TOKEN}`);
    }
    return {
      ...secrets,
      adminToken: (await readFile(token, "utf8")).trim(),
      release,
      adopt,
      announce: (url) => writePrivate(join(dir, "lake.json"), JSON.stringify({ url })),
    };
  } catch (error) {
    release();
    throw error;
  }
}
