/**
 * Reads tables out of a backup beside a live lake. The backup's DuckLake catalog is loaded into a scratch schema, and a
 * table's files into the staging area, so that DuckLake itself applies its deletes and changes of columns.
 */
import { randomBytes } from "node:crypto";
import { type Database, escapeIdentifier } from "@lakehouse/database";
import { metadataSchemaName, readShape, type Shape, type TableShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import type { Storage } from "@lakehouse/storage";
import type { Project } from "@lakehouse/storage/keys";
import type { Backup } from "./backup.ts";
import { damaged } from "./files.ts";
import { type ObjectEntry, type SchemaDump, sha256 } from "./format.ts";
import { openReader, type ReaderOptions, tableFiles } from "./lake-tables.ts";
import { deleteAll, under } from "./location.ts";
import { loadSchemas } from "./postgres/dump.ts";
import { transactionSettings } from "./postgres/rows.ts";
import { restoreObjects } from "./restore.ts";

export interface Extractor extends AsyncDisposable {
  shape: Shape;
  /** Writes the table's rows to `<stagingPrefix><its id>.parquet`, where they stay until the result is disposed of. */
  stage(table: TableShape): Promise<AsyncDisposable>;
}

export interface ExtractorOptions extends Pick<ReaderOptions, "settings" | "signal"> {
  project: Project;
  /** It ends in `_tables/`. */
  stagingPrefix: string;
  ledger: Database;
  storage: Storage;
}

/** Open only one at a time for each project, because this drops the scratch schemas of any earlier extractor. */
export async function openExtractor(backup: Backup, options: ExtractorOptions): Promise<Extractor> {
  const { project, ledger, storage, signal } = options;
  const saved = backup.projects.find(({ name }) => name === project.name);
  const catalog = backup.databases.ducklake.find(({ name }) => name === metadataSchemaName(project.name));
  if (!saved || !catalog) throw new LakehouseError("NOT_FOUND", `The backup holds no table of "${project.name}".`);

  const family = `_${sha256(project.name).slice(0, 8)}_`;
  const scratch = family + randomBytes(4).toString("hex");
  await using parts = new AsyncDisposableStack();
  await dropSchemas(ledger, family);
  parts.defer(() => dropSchemas(ledger, scratch));
  await ledger.transaction(async (transaction) => {
    await transaction.query(transactionSettings);
    await loadSchemas(transaction, [forReading(catalog, scratch)], backup.folder, signal);
    // The backup may hold a definition that DuckLake can't load.
    await transaction.query("SELECT ledger.guard_definitions($1)", [scratch]);
  });
  const shape = await readShape(ledger, scratch, saved.snapshotId);
  const entries = new Map<string, ObjectEntry>();
  for await (const entry of backup.entries()) if (entry.project === project.name) entries.set(entry.key, entry);
  const root = under(storage.root(project), options.stagingPrefix.replace(/_tables\/$/, ""));
  const reader = parts.use(openReader({ ...options, project: scratch, root }));

  async function stage({ id, schema, name, columns }: TableShape): Promise<AsyncDisposable> {
    await using files = new AsyncDisposableStack();
    files.defer(() => deleteAll(root));
    const needed = (await tableFiles(ledger, scratch, [id])).map((key) => entries.get(key));
    if (needed.includes(undefined))
      throw damaged(`storage had lost files of "${schema.name}.${name}" before it was taken`);
    await restoreObjects(backup, needed as ObjectEntry[], root, signal);
    // On folder storage, this creates the directory that the engine writes into.
    await root.put("_tables/.keep", new Uint8Array());
    await reader.copy(quoteName(scratch, schema.name, name), columns, `_tables/${id}.parquet`);
    return files.move();
  }

  const held = parts.move();
  return { shape, stage, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** Without triggers, which would write to the live ledger, or the files' statistics, which a whole scan doesn't use. */
function forReading({ before, tables }: SchemaDump, project: string): SchemaDump {
  const needed = tables.filter(({ name }) => !/^ducklake_file_\w+_stats$/.test(name));
  return { name: metadataSchemaName(project), before, after: [], tables: needed };
}

async function dropSchemas(ledger: Database, projectPrefix: string): Promise<void> {
  const text = "SELECT nspname AS name FROM pg_namespace WHERE starts_with(nspname, $1)";
  for (const { name } of await ledger.query<{ name: string }>(text, [metadataSchemaName(projectPrefix)]))
    await ledger.query(`DROP SCHEMA IF EXISTS ${escapeIdentifier(name)} CASCADE`);
}
