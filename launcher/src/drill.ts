/** `lakehouse restore --drill`: a real restore, into targets that are made for it and removed after it. */
import { randomBytes } from "node:crypto";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  type Comparison,
  compareTables,
  drillSettings,
  openLocation,
  type Restored,
  restoreLake,
} from "@lakehouse/backup";
import { openDatabase } from "@lakehouse/database";
import { readSettings } from "@lakehouse/runtime";
import { connect, locationSettings, openNamedBackup, type Task } from "./backups.ts";
import { generatePasswords, startDatabases } from "./databases.ts";

export interface DrillResult extends Restored, Comparison {
  /** How many there are in the restored control database, whose every row was compared. */
  grants: number;
  policies: number;
}

export async function drill(path: string, task: Task): Promise<DrillResult> {
  const { shutdown, signal } = task;
  const settings = readSettings(drillSettings, process.env);
  const backup = await openNamedBackup(path, task);
  await mkdir(settings.LAKEHOUSE_SCRATCH_DIR, { recursive: true });
  const dir = await mkdtemp(join(settings.LAKEHOUSE_SCRATCH_DIR, "lakehouse-drill-"));
  shutdown.add("the drill's folder", () => rm(dir, { recursive: true, force: true, maxRetries: 5 }));

  const name = `drill_${randomBytes(6).toString("hex")}`;
  const storage = openLocation(settings.LAKEHOUSE_DRILL_LOCATION ?? dir, locationSettings());
  shutdown.add("the drill's store", storage[Symbol.asyncDispose]);
  shutdown.add("the drill's objects", () => storage.remove(name));
  await storage.create(name);
  const projects = backup.projects.map((project) => ({ ...project, root: storage.folder(`${name}/${project.name}`) }));

  const urls = settings.LAKEHOUSE_DRILL_DATABASE_URL
    ? await createDatabases(settings.LAKEHOUSE_DRILL_DATABASE_URL, name, task)
    : await startDatabases(dir, generatePasswords(), task);
  const restored = await restoreLake(backup, { databases: connect(urls, task), projects }, signal);
  const engine = { ...settings, ...urls, LAKEHOUSE_SCRATCH_DIR: dir };
  const compared = await compareTables(backup, { projects }, { settings: engine, storage, signal });
  const tables = backup.databases.control.find((schema) => schema.name === "catalog")?.tables;
  const rows = (table: string): number => tables?.find((each) => each.name === table)?.rows ?? 0;
  return { ...restored, ...compared, grants: rows("grants"), policies: rows("policies") + rows("tag_policies") };
}

async function createDatabases(url: string, prefix: string, { shutdown }: Task) {
  const server = openDatabase(url, { size: 1 });
  shutdown.add("the drill's server", server.close);
  async function create(name: string): Promise<string> {
    await server.query(`CREATE DATABASE ${name}`);
    shutdown.add(name, () => server.query(`DROP DATABASE ${name} WITH (FORCE)`));
    await server.query(`REVOKE ALL ON DATABASE ${name} FROM PUBLIC`);
    return Object.assign(new URL(url), { pathname: `/${name}` }).href;
  }
  return {
    LAKEHOUSE_DATABASE_URL: await create(`${prefix}_control`),
    LAKEHOUSE_DUCKLAKE_URL: await create(`${prefix}_ducklake`),
  };
}
