/** Finds files left by failed writes. DuckLake's own cleanup would also delete foreign files and unfinished writes. */
import type { Database, Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { snapshotById } from "./ledger.ts";
import { type Listable, type ListingOptions, unknownFiles, withListing } from "./listing.ts";
import { foldersOf } from "./stored-tables.ts";

export interface Sweep extends ListingOptions {
  /** Only files older than this are freed. A write that has been running for half as long may have to start again. */
  ageMs: number;
  /** Only in these tables' folders. */
  tableIds?: number[];
  /** With more orphans than this, it fails and frees none. */
  limit?: number;
  /** The time to record as when the files were freed. By default, now. */
  freedAt?: Date;
}

/** Hands orphans to `deleteFreedFiles`, and gives how many. */
export async function freeOrphans(ledger: Database, project: string, root: Listable, sweep: Sweep): Promise<number> {
  const { ageMs, tableIds, limit = Infinity } = sweep;
  if (!(await snapshotById(ledger, project, 0))) return 0;
  const folders = tableIds ? await foldersOf(ledger, project, tableIds) : sweep.folders;
  const orphans = `${unknownFiles(project)} unknown WHERE ours AND ($2 = 0 OR modified < $3)`;
  const values = [project, Math.sign(ageMs), new Date(Date.now() - ageMs)];

  return withListing(ledger, root, { ...sweep, folders }, async (session) => {
    const [{ count = 0 } = {}] = await session.query<{ count: number }>(`SELECT count(*) FROM ${orphans}`, values);
    if (count === 0) return 0;
    if (count > limit) throw tooMany(count, limit);
    // Once a write's fence is gone, it has committed or never will. Halving the age allows for clock skew.
    await removeFences(session, project, ageMs / 2);
    const [freed] = await session.query<{ count: number }>(
      `WITH freed AS (
         INSERT INTO ledger.freed_files (project, path, freed_at) SELECT $1, path, coalesce($4, clock_timestamp())
         FROM ${orphans} ON CONFLICT DO NOTHING RETURNING 1
       ) SELECT count(*) FROM freed`,
      [...values, sweep.freedAt],
    );
    return freed?.count ?? 0;
  });
}

/**
 * Removes old fences, so their holders can't commit, and closes branches to the writes that have run as long. It waits
 * for commits under way, and locks in writers' order.
 */
export async function removeFences(ledger: Queryable, project: string, ageMs: number): Promise<void> {
  await ledger.query(
    `DELETE FROM ledger.fences WHERE project = $1 AND object IN (
       SELECT object FROM ledger.fences WHERE project = $1 AND raised_at <= now() - $2 * interval '1 ms'
       ORDER BY object FOR UPDATE)`,
    [project, ageMs],
  );
  const close =
    "UPDATE ledger.branches SET opened = NULL WHERE project = $1 AND opened_at <= now() - $2 * interval '1 ms'";
  await ledger.query(close, [project, ageMs]);
}

function tooMany(count: number, limit: number): LakehouseError {
  const message = `${count} files belong to no table, which is more than the limit of ${limit}. None was deleted.`;
  return new LakehouseError("FAILED_PRECONDITION", message, {
    hint: "DuckLake's database may be older than the storage. If it isn't, raise LAKEHOUSE_ORPHAN_LIMIT.",
  });
}
