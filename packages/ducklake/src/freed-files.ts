/** The only place where a table's files are deleted. */
import type { Database, Queryable } from "@lakehouse/database";
import { metadataSchema, snapshotById } from "./ledger.ts";
import { inHistoryTurn, listPins, type Pin } from "./pins.ts";
import { dataPath, fileName, foldersOf, namedFiles } from "./stored-tables.ts";

export interface Deletion {
  /** Only files that have been free for this long. Statements that began earlier may still be reading them. */
  graceMs: number;
  /** Only files in these tables' folders. */
  tableIds?: number[];
  /** Without `tableIds`, only files in these folders, which are relative to the data path. */
  folders?: string[];
  /** Only files that were free by this time, which `markFreedFiles` gave. Later ones are not counted either. */
  freedBy?: Date;
  signal?: AbortSignal;
}

export interface Deleted {
  files: number;
  /** How many freed files remain, because their grace period hasn't ended or a pin keeps them. */
  waiting: number;
  /** The pins that keep some of those. */
  blockedBy: Pin[];
}

type Scope = [project: string, folders: string[] | undefined, freedBy: Date | undefined];

const batchSize = 5000;
const inScope = "project = $1 AND ($2::text[] IS NULL OR path ^@ ANY($2)) AND (freed_at <= $3) IS NOT FALSE";

/** Deletes what cutting history has freed, and what merges and repeated deletes have replaced. It is safe to repeat. */
export async function deleteFreedFiles(
  ledger: Database,
  project: string,
  root: { delete(keys: string[]): Promise<void> },
  { graceMs, tableIds, folders: given, freedBy, signal }: Deletion,
): Promise<Deleted> {
  if (!(await snapshotById(ledger, project, 0))) return { files: 0, waiting: 0, blockedBy: [] };
  const folders = tableIds ? await foldersOf(ledger, project, tableIds) : given;
  const scope: Scope = [project, folders, freedBy];
  let files = 0;
  for (let count = batchSize; count === batchSize; files += count) {
    signal?.throwIfAborted();
    const paths = await inHistoryTurn(ledger, project, (turn) => duePaths(turn, scope, graceMs));
    // Delete the files before their rows, so that a crash between the two leaves no file untracked.
    await root.delete(paths.map((path) => dataPath + path));
    await ledger.query("DELETE FROM ledger.freed_files WHERE project = $1 AND path = ANY($2)", [project, paths]);
    count = paths.length;
  }
  const [left] = await ledger.query<{ count: number; latest: Date | null }>(
    `SELECT count(*), max(freed_at) AS latest FROM ledger.freed_files WHERE ${inScope}`,
    scope,
  );
  const keeps = ({ expiresAt, createdAt }: Pin) => expiresAt && left?.latest && createdAt <= left.latest;
  return { files, waiting: left?.count ?? 0, blockedBy: (await listPins(ledger, project)).filter(keeps) };
}

/** Returns a time for `freedBy` that covers every file that the catalog has stopped referencing so far. */
export function markFreedFiles(ledger: Database, project: string): Promise<Date | undefined> {
  return inHistoryTurn(ledger, project, async (turn) => {
    await takeOverQueue(turn, project);
    // A Date has no microseconds.
    return (await turn.query<{ time: Date }>("SELECT clock_timestamp() + interval '1 ms' AS time"))[0]?.time;
  });
}

async function duePaths(turn: Queryable, scope: Scope, graceMs: number) {
  const [project] = scope;
  await takeOverQueue(turn, project);
  // Delete expired pins before ignoring them, so that a late renewal can't revive a pin whose files are gone.
  await turn.query("DELETE FROM ledger.pins WHERE project = $1 AND expires_at <= clock_timestamp()", [project]);
  // Another writer may since have committed a file that the sweep freed as an orphan.
  await turn.query(
    `DELETE FROM ledger.freed_files f USING ${namedFiles(project)} named WHERE project = $1 AND name = ${fileName("f.path")}`,
    [project],
  );
  const due = await turn.query<{ path: string }>(
    `SELECT path FROM ledger.freed_files WHERE ${inScope} AND freed_at <= clock_timestamp() - $4 * interval '1 ms'
       AND freed_at < ALL (SELECT created_at FROM ledger.pins WHERE project = $1 AND expires_at IS NOT NULL) LIMIT $5`,
    [...scope, graceMs, batchSize],
  );
  return due.map(({ path }) => path);
}

/** Moves DuckLake's deletion queue into ours. DuckLake dates entries by their transaction's start, too early. */
async function takeOverQueue(turn: Queryable, project: string): Promise<void> {
  await turn.query(
    String.raw`WITH queued AS (DELETE FROM ${metadataSchema(project)}.ducklake_files_scheduled_for_deletion RETURNING *)
     INSERT INTO ledger.freed_files (project, path) SELECT $1, path FROM queued
     WHERE path_is_relative AND path !~ '(^|/)\.{0,2}(/|$)|[\\[:cntrl:]]' ON CONFLICT DO NOTHING`,
    [project],
  );
}
