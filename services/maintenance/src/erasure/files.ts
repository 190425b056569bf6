/** The steps that remove a table's history from DuckLake's catalog, and its files from storage. */
import {
  cutHistory,
  deleteDeadInlinedRows,
  deleteFreedFiles,
  dropBranchesHolding,
  foldersNamed,
  foldersOf,
  followStandbys,
  forgetStaleBounds,
  freedAtOnce,
  freeOrphans,
  markFreedFiles,
  unknownFiles,
  withListing,
} from "@lakehouse/ducklake";
import type { ErasedTable } from "@lakehouse/proto/internal";
import type { Root } from "@lakehouse/storage";
import type { Counts, Run } from "../jobs/index.ts";
import { emptyCaches } from "./elsewhere.ts";
import { blockedBy, holdsOn, idsOf } from "./scope.ts";
import { waitFor } from "./waiting.ts";

export async function cutTo(run: Run, table: ErasedTable, snapshotId: number): Promise<Counts> {
  const { maintenance, job } = run;
  const { ledger } = maintenance;
  let files = 0;
  for (const id of idsOf(table)) {
    await waitFor(run, "a backup, or other work that pins the history", async () => {
      const cut = await cutHistory(ledger, job.project, id, snapshotId);
      files += cut.files;
      const holds = cut.blockedBy.some(({ expiresAt }) => !expiresAt)
        ? await holdsOn(maintenance, job.project, [table])
        : [];
      if (holds.length > 0) throw blockedBy(holds);
      return cut.blockedBy.length === 0 || undefined;
    });
  }
  // After the cut, no transaction can read the rows again at its snapshot.
  await dropBranchesHolding(ledger, job.project, idsOf(table));
  await deleteDeadInlinedRows(ledger, job.project, idsOf(table));
  return { filesFreed: files, statistics: await forgetStaleBounds(ledger, job.project, idsOf(table)) };
}

/**
 * Deletes the tables' freed files with no grace period: emptying the caches waits for the statements that could read
 * them. `strangers` counts the files in the tables' folders that DuckLake didn't write. Those are kept.
 */
export async function deleteFiles(run: Run, root: Root, tables: ErasedTable[]) {
  const { ledger } = run.maintenance;
  const { project } = run.job;
  const folders = [
    ...(await foldersOf(ledger, project, idsOf(...tables))),
    ...(await foldersNamed(ledger, project, tables)),
  ];
  const within = { folders, signal: run.call.signal };
  const freedBy = await markFreedFiles(ledger, project);
  const caches = await emptyCaches(run);
  const orphans = await freeOrphans(ledger, project, root, { ...within, ageMs: 0, freedAt: freedBy });
  const standbysHaveIt = await followStandbys(ledger);
  await waitFor(
    run,
    "a standby of Postgres, which `lakehouse doctor` checks",
    async () => (await standbysHaveIt()) || undefined,
  );
  let files = 0;
  await waitFor(run, "a backup, or other work that pins the files", async () => {
    const deleted = await deleteFreedFiles(ledger, project, root, { ...within, graceMs: 0, freedBy });
    // What sessions wrote and never committed may be a copy, in any folder.
    await deleteFreedFiles(ledger, project, root, { graceMs: 0, freedBy: freedAtOnce, signal: within.signal });
    files += deleted.files;
    return deleted.waiting === 0 || undefined;
  });
  const [strangers] = await withListing(ledger, root, within, (session) =>
    session.query<{ count: number }>(`SELECT count(*) FROM ${unknownFiles(project)} unknown WHERE NOT ours`, [project]),
  );
  return { ...caches, files, orphans, strangers: strangers?.count ?? 0 };
}
