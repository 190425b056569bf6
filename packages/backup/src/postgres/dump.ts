/** Copies a database's schemas to a backup's folder, and back. */
import { escapeIdentifier, type Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";
import { readLines, writeLines } from "../files.ts";
import type { DatabaseName, SchemaDump, TableDump } from "../format.ts";
import { describeSchema, enterSchema, listSchemas } from "./definitions.ts";
import { fetchRows, insertRows, sumRows } from "./rows.ts";

/** `snapshot` is a transaction that sees one state throughout. */
export async function dumpDatabase(
  snapshot: Queryable,
  database: DatabaseName,
  folder: Root,
  signal: AbortSignal,
): Promise<SchemaDump[]> {
  const schemas: SchemaDump[] = [];
  for (const { name, owner } of await listSchemas(snapshot)) {
    await enterSchema(snapshot, name);
    const described = await describeSchema(snapshot);
    const tables: TableDump[] = [];
    for (const table of described.tables) {
      const sum = await sumRows(snapshot, table);
      const path = `${database}/${name}.${table.name}.jsonl.gz`;
      const file = sum.rows > 0 ? await writeLines(folder, path, fetchRows(snapshot, table, signal)) : undefined;
      tables.push({ ...table, ...sum, file });
    }
    schemas.push({ name, owner: owner ?? undefined, ...described, tables });
  }
  return schemas;
}

/** Fails if a migration ran during the dump: Postgres describes a table as it is now, not as the snapshot sees it. */
export async function requireSameMigrations(live: Queryable, schemas: SchemaDump[]): Promise<void> {
  for (const { name, tables } of schemas) {
    const then = tables.find((table) => table.name === "migrations");
    if (then && then.rows !== (await live.query(`SELECT FROM ${escapeIdentifier(name)}.migrations`)).length)
      throw new LakehouseError("UNAVAILABLE", "The database was migrated while it was being backed up.");
  }
}

/** Triggers are made after the rows are in, so none fires. */
export async function loadSchemas(
  transaction: Queryable,
  schemas: SchemaDump[],
  folder: Root,
  signal: AbortSignal,
): Promise<void> {
  await transaction.query("SET LOCAL check_function_bodies = off");
  for (const schema of schemas) {
    const owner = await ownerOf(transaction, schema);
    await transaction.query(`CREATE SCHEMA ${escapeIdentifier(schema.name)} AUTHORIZATION ${owner ?? "SESSION_USER"}`);
    await runIn(transaction, schema, schema.before);
    for (const table of schema.tables) {
      signal.throwIfAborted();
      if (table.file) await insertRows(transaction, schema.name, table, readLines(folder, table.file));
    }
  }
  for (const schema of schemas) await runIn(transaction, schema, schema.after);
}

/** The schema's original owner, if that role exists and the restoring role is a member of it. */
async function ownerOf(transaction: Queryable, { owner = "" }: SchemaDump): Promise<string | undefined> {
  const [role] = await transaction.query(
    `SELECT FROM pg_auth_members JOIN pg_roles ON pg_roles.oid = roleid
     WHERE rolname = $1 AND pg_get_userbyid(member) = session_user AND pg_has_role(roleid, 'USAGE')`,
    [owner],
  );
  return role && escapeIdentifier(owner);
}

async function runIn(transaction: Queryable, schema: SchemaDump, statements: string[]): Promise<void> {
  await enterSchema(transaction, schema.name);
  const owner = await ownerOf(transaction, schema);
  await transaction.query([`SET LOCAL ROLE ${owner ?? "NONE"}`, ...statements, "SET LOCAL ROLE NONE"].join(";\n"));
}

/** The tables, as `schema.table`, whose rows differ from those that were backed up. */
export async function differingTables(transaction: Queryable, schemas: SchemaDump[]): Promise<string[]> {
  const differing: string[] = [];
  for (const { name, tables } of schemas) {
    await enterSchema(transaction, name);
    for (const table of tables) {
      const { rows, checksum } = await sumRows(transaction, table);
      if (rows !== table.rows || checksum !== table.checksum) differing.push(`${name}.${table.name}`);
    }
  }
  return differing;
}

/** Runs each `after_restore_<topic>` function, with which a schema corrects the data that a restore invalidates. */
export async function runRestoreHooks(transaction: Queryable): Promise<void> {
  const hooks = await transaction.query<{ name: string }>(
    "SELECT format('%s.%I', pronamespace::regnamespace, proname) AS name FROM pg_proc WHERE proname ~ '^after_restore' ORDER BY 1",
  );
  for (const { name } of hooks) await transaction.query(`SELECT ${name}()`);
}
