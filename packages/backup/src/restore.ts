/** Restores a whole lake into empty databases and empty storage. If it fails, they are left empty. */
import { Readable } from "node:stream";
import { lockUntilCommit, type Queryable } from "@lakehouse/database";
import { metadataSchema, metadataSchemaName } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";
import type { Project } from "@lakehouse/storage/keys";
import type { Backup } from "./backup.ts";
import type { Databases } from "./cut.ts";
import { damaged, inParallel } from "./files.ts";
import { type DatabaseName, isTableFile, type ObjectEntry } from "./format.ts";
import { differingTables, loadSchemas, runRestoreHooks } from "./postgres/dump.ts";
import { insertRows, transactionSettings } from "./postgres/rows.ts";

export interface Target {
  databases: Databases;
  /** Where each of the backup's projects is to lie. */
  projects: (Project & { root: Root })[];
  /** Last changes to the control database. */
  finish?(control: Queryable): Promise<void>;
}

export interface Restored {
  databaseTables: number;
  objects: number;
  bytes: number;
}

function notEmpty(what: string): LakehouseError {
  return new LakehouseError("FAILED_PRECONDITION", `${what} is not empty, and a restore never writes over anything.`, {
    hint: "Choose another --dir, or other databases and storage. For one table, use --table and --as.",
  });
}

export async function restoreLake(backup: Backup, target: Target, signal: AbortSignal): Promise<Restored> {
  const { databases, projects } = target;
  await requireEmpty(target);
  const entries = await Array.fromAsync(backup.entries());
  const byProject = Map.groupBy(entries, ({ project }) => project);
  let begun = false;
  try {
    // Both transactions stay open to the end, so a service that starts meanwhile waits for the whole restore.
    await databases.control.transaction(async (control) => {
      await load(control, backup, "control", signal);
      await databases.ducklake.transaction(async (ducklake) => {
        await load(ducklake, backup, "ducklake", signal);
        begun = true;
        for (const { name, root } of projects) {
          await restoreObjects(backup, byProject.get(name) ?? [], root, signal);
          if (backup.databases.ducklake.some((schema) => schema.name === metadataSchemaName(name))) {
            const update = `UPDATE ${metadataSchema(name)}.ducklake_metadata SET value = $1 WHERE key = 'data_path'`;
            await ducklake.query(update, [root.url("_tables/")]);
          }
        }
        await describeRestore(control, projects, byProject);
        for (const transaction of [control, ducklake]) await runRestoreHooks(transaction);
        await target.finish?.(control);
      });
    });
  } catch (error) {
    for (const { name, root } of begun ? projects : [])
      await root.delete((byProject.get(name) ?? []).map(({ key }) => key)).catch(() => {});
    throw error;
  }
  return {
    databaseTables: Object.values(backup.databases).flatMap((schemas) => schemas.flatMap(({ tables }) => tables))
      .length,
    objects: entries.length,
    bytes: entries.reduce((sum, { size }) => sum + size, 0),
  };
}

export function restoreObjects(backup: Backup, entries: ObjectEntry[], root: Root, signal: AbortSignal): Promise<void> {
  return inParallel(entries, signal, (entry) => root.put(entry.key, Readable.from(backup.read(entry))));
}

async function requireEmpty({ databases, projects }: Target): Promise<void> {
  for (const [name, database] of Object.entries(databases)) {
    const tables = await database.query(`SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'r' AND nspname !~ '^(pg_|information_schema$)'
        AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e') LIMIT 1`);
    if (tables.length > 0) throw notEmpty(name === "control" ? "The control database" : "DuckLake's database");
  }
  for (const { root } of projects) {
    await root.ensure();
    for await (const { key } of root.list("")) if (!key.startsWith("_system/")) throw notEmpty(root.url(""));
  }
}

async function load(transaction: Queryable, backup: Backup, database: DatabaseName, signal: AbortSignal) {
  await transaction.query(`${transactionSettings}; SET LOCAL idle_in_transaction_session_timeout = 0`);
  const [sole] = await transaction.query<{ locked: boolean }>(
    "SELECT pg_try_advisory_xact_lock(hashtextextended('restore', 0)) AS locked",
  );
  if (!sole?.locked) {
    const message = "The two databases are one and the same, or another restore is writing to them.";
    throw new LakehouseError("FAILED_PRECONDITION", message);
  }
  const schemas = backup.databases[database];
  for (const { name } of schemas) await lockUntilCommit(transaction, `migrate ${name}`);
  await loadSchemas(transaction, schemas, backup.folder, signal);
  const differing = await differingTables(transaction, schemas);
  if (differing.length > 0) throw damaged(`the rows of ${differing.join(", ")} came back changed`);
}

/** Fills temporary tables for the restore hooks: each project's bucket, and objects' old and new modification times. */
async function describeRestore(
  control: Queryable,
  projects: Target["projects"],
  byProject: Map<string, ObjectEntry[]>,
): Promise<void> {
  async function create(name: string, types: Record<string, string>, rows: AsyncIterable<unknown[]> | unknown[][]) {
    const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
    await control.query(`CREATE TEMP TABLE ${name} (${columns.map((c) => `${c.name} ${c.type}`)}) ON COMMIT DROP`);
    const lines = Readable.from(rows).map((row) => JSON.stringify(row));
    await insertRows(control, "pg_temp", { name, columns }, lines);
  }
  async function* objects(): AsyncIterable<unknown[]> {
    for (const { name, root } of projects) {
      const former = new Map(byProject.get(name)?.map(({ key, modifiedMs }) => [key, modifiedMs]));
      for await (const { key, modified } of root.list(""))
        if (!isTableFile(key)) yield [name, key, former.get(key), modified.getTime()];
    }
  }
  const places = projects.map(({ name, bucket }) => [name, bucket || null]);
  await create("restored_projects", { name: "text", bucket: "text" }, places);
  const objectColumns = { project: "text", key: "text", former_ms: "bigint", modified_ms: "bigint" };
  await create("restored_objects", objectColumns, objects());
}
