/** Puts a listing of the storage where SQL can compare it with the catalog, so that neither need fit in memory. */
import type { Database, Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { metadataSchema } from "./ledger.ts";
import { dataPath, fileName, namedFiles } from "./stored-tables.ts";

export interface Listable {
  list(prefix: string): AsyncIterable<{ key: string; size: number; modified: Date }>;
}

export interface ListingOptions {
  /** Relative to the data path. By default, all of it. */
  folders?: string[];
  /** The listing fails if it finds more files than this. */
  ceiling?: number;
  signal?: AbortSignal;
}

const batchSize = 5000;

/** Lists the storage into `pg_temp.listed`, with paths relative to the data path, and then calls `compare`. */
export async function withListing<T>(
  ledger: Database,
  root: Listable,
  { folders = [""], ceiling = Infinity, signal }: ListingOptions,
  compare: (session: Queryable) => Promise<T>,
): Promise<T> {
  const session = await ledger.session();
  const batch: object[] = [];
  const store = () =>
    session.query(
      "INSERT INTO pg_temp.listed SELECT * FROM json_populate_recordset(NULL::pg_temp.listed, $1) ON CONFLICT DO NOTHING",
      [JSON.stringify(batch.splice(0))],
    );
  try {
    await session.query("CREATE TEMP TABLE listed (path text PRIMARY KEY, size bigint, modified timestamptz)");
    let count = 0;
    for (const folder of new Set(folders)) {
      for await (const { key, size, modified } of root.list(dataPath + folder)) {
        signal?.throwIfAborted();
        if (++count > ceiling) throw pastCeiling(ceiling);
        const path = key.slice(dataPath.length).toWellFormed().replaceAll("\0", "\ufffd");
        // Some tools mark a folder with an empty object.
        if (!key.endsWith("/") && batch.push({ path, size, modified }) === batchSize) await store();
      }
    }
    await store();
    await session.query("ANALYZE pg_temp.listed");
    return await compare(session);
  } finally {
    session.release(true);
  }
}

function pastCeiling(ceiling: number): LakehouseError {
  return new LakehouseError("FAILED_PRECONDITION", `The storage holds more than ${ceiling} files under ${dataPath}.`, {
    hint: "Raise LAKEHOUSE_LISTING_LIMIT.",
  });
}

/** SQL for the listed files that are in no table or deletion queue. `ours` means named as DuckLake names its files. */
export function unknownFiles(project: string): string {
  const lake = metadataSchema(project);
  return String.raw`(
    SELECT *, path ~ '(^|/)ducklake-[\w-]+\.(parquet|puffin)$' AND path !~ '(^|/)\.{0,2}/|[\\[:cntrl:]]' AS ours
    FROM pg_temp.listed WHERE NOT EXISTS (
      SELECT FROM (
        SELECT name FROM ${namedFiles(project)} named
        UNION ALL SELECT ${fileName("path")} FROM ${lake}.ducklake_files_scheduled_for_deletion
        UNION ALL SELECT ${fileName("path")} FROM ledger.freed_files WHERE project = $1
      ) known WHERE name = ${fileName("listed.path")}))`;
}
