import { readdir, readFile } from "node:fs/promises";
import { StartupError } from "@lakehouse/runtime/settings";
import { type Database, escapeIdentifier } from "./database.ts";

/**
 * Brings a schema up to date with a folder of numbered SQL files, in one transaction, one replica at a time.
 * Migrations only go forward, and a database that a later release has migrated is refused.
 */
export async function migrate(database: Database, schema: string, folder: URL): Promise<void> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  const log = `${escapeIdentifier(schema)}.migrations`;
  await database.transaction(async (transaction) => {
    await transaction.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [`migrate ${schema}`]);
    await transaction.query(`CREATE SCHEMA IF NOT EXISTS ${escapeIdentifier(schema)};
      CREATE TABLE IF NOT EXISTS ${log} (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`);
    const applied = (await transaction.query<{ name: string }>(`SELECT name FROM ${log}`)).map(({ name }) => name);
    const unknown = applied.find((name) => !names.includes(name));
    if (unknown) {
      throw new StartupError(
        `The database is too new for this release: its ${schema} schema has the migration ${unknown}.`,
      );
    }
    for (const name of names.filter((each) => !applied.includes(each))) {
      await transaction.query(await readFile(new URL(name, folder), "utf8"));
      await transaction.query(`INSERT INTO ${log} (name) VALUES ($1)`, [name]);
    }
  });
}
