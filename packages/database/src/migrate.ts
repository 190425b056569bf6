import { readdir, readFile } from "node:fs/promises";
import { StartupError } from "@lakehouse/runtime";
import { type Database, escapeIdentifier } from "./database.ts";
import { lockUntilCommit } from "./locks.ts";

/**
 * Brings a schema up to date with a folder of numbered SQL files, in one transaction, one replica at a time.
 *
 * Migrations only go forward, and leave earlier releases able to run. One that takes away what they use begins with
 * `-- needs: <file>`, naming a migration of the first release that does without it. Releases that lack that file refuse
 * the database.
 */
export async function migrate(database: Database, schema: string, folder: URL): Promise<void> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  const log = `${escapeIdentifier(schema)}.migrations`;
  await database.transaction(async (transaction) => {
    await lockUntilCommit(transaction, `migrate ${schema}`);
    await transaction.query(`CREATE SCHEMA IF NOT EXISTS ${escapeIdentifier(schema)};
      CREATE TABLE IF NOT EXISTS ${log} (name text PRIMARY KEY, needs text, applied_at timestamptz NOT NULL DEFAULT now())`);
    const applied = await transaction.query<{ name: string; needs: string | null }>(`SELECT name, needs FROM ${log}`);
    const tooNew = applied.find(({ needs }) => needs && !names.includes(needs));
    if (tooNew) {
      throw new StartupError(
        `The database is too new for this release: its ${schema} schema has the migration ${tooNew.name}. ` +
          `Run a release that has ${tooNew.needs}, or restore a backup from before the upgrade.`,
      );
    }
    for (const name of names.filter((each) => !applied.some(({ name }) => name === each))) {
      const sql = await readFile(new URL(name, folder), "utf8");
      const needs = /^-- needs: (\S+)/.exec(sql)?.[1];
      if (needs && !names.includes(needs)) throw new Error(`${name} needs ${needs}, which is no migration.`);
      await transaction.query(sql);
      await transaction.query(`INSERT INTO ${log} (name, needs) VALUES ($1, $2)`, [name, needs]);
    }
  });
}
