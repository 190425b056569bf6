/** The steps that expire a table's history, and then delete its files. */
import { cutHistory, deleteFreedFiles, freeOrphans, listPins, releasePin } from "@lakehouse/ducklake";
import { type Kept, keptTables } from "../compaction/tables.ts";
import type { Run } from "../jobs/index.ts";
import { mayExpire } from "./due.ts";

/** Its `horizon` is the snapshot before which none of the tables needs more than its oldest readable version. */
export async function expireHistory({ maintenance, job, call }: Run) {
  const { ledger } = maintenance;
  // Listed afresh, so that a retention that was lengthened while the job waited counts.
  const { tables, horizon } = await keptTables(maintenance, job.project, job.target);
  const counts = { tables: 0, filesFreed: 0, tablesHeld: 0, horizon };
  for (const table of tables.filter(mayExpire)) {
    call.signal.throwIfAborted();
    // The table's schema was dropped, which releases its holds.
    if (table.dropped && !table.target)
      for (const { id, kind } of await listPins(ledger, job.project, [table.id]))
        if (kind === "hold") await releasePin(ledger, id);
    const { oldest, files, blockedBy } = await cutHistory(ledger, job.project, table.id, table.keepFrom);
    counts.tables += Number(oldest > table.oldest);
    counts.filesFreed += files;
    counts.tablesHeld += Number(blockedBy.length > 0);
    if (blockedBy.length > 0) counts.horizon = Math.min(counts.horizon, oldest);
  }
  return counts;
}

/** In the whole project, or for a table's job in its folders. */
export async function removeFiles(run: Run, { root, tables }: Kept): Promise<void> {
  const { ledger, settings } = run.maintenance;
  const { project, target } = run.job;
  const graceMs = settings.LAKEHOUSE_FILE_GRACE_SECONDS * 1000;
  const scope = { signal: run.call.signal, tableIds: target ? tables.map(({ id }) => id) : undefined };
  await run.tryStep("delete files", async () => {
    const { files, waiting } = await deleteFreedFiles(ledger, project, root, { ...scope, graceMs });
    return { files, waiting };
  });
  await run.tryStep("sweep orphans", async () => {
    const limits = { limit: settings.LAKEHOUSE_ORPHAN_LIMIT, ceiling: settings.LAKEHOUSE_LISTING_LIMIT };
    return { filesFreed: await freeOrphans(ledger, project, root, { ...scope, ...limits, ageMs: graceMs }) };
  });
}
