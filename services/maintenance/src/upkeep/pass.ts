/** The pass: a job for each table that needs compacting, and one that tidies the whole project. */
import {
  dropAbandonedBranches,
  dropStrayBranchRoles,
  pruneReceipts,
  pruneSnapshots,
  removeFences,
} from "@lakehouse/ducklake";
import type { Root } from "@lakehouse/storage";
import { clusterAgain } from "../arrangement/cluster-job.ts";
import { flush, merge, rewrite } from "../compaction/compact.ts";
import { keptTables, upkeepOf } from "../compaction/tables.ts";
import { type Counts, enqueue, type JobKind, type Run } from "../jobs/index.ts";
import { compactionDue } from "./due.ts";
import { expireHistory, removeFiles } from "./expire.ts";

const receiptDays = 30;
const dayMs = 86_400_000;

/** Unless it is `whole`, it only compacts, and leaves the rest to the project's job. */
export const maintainJob: JobKind<{ whole: boolean }> = {
  name: "maintain",
  async perform(run, { whole }) {
    const kept = await keptTables(run.maintenance, run.job.project, run.job.target);
    const table = kept.tables.find(({ dropped }) => !dropped);
    if (table) await run.tryStep("flush", () => flush(run, table));
    if (table?.keepClustered) await run.tryStep("cluster", () => clusterAgain(run));
    else if (table) {
      // A rewrite may leave small files, so it goes first.
      await run.tryStep("rewrite", (progress) => rewrite(run, table, progress));
      await run.tryStep("merge", (progress) => merge(run, table, progress));
    }
    if (!whole) return;
    await run.tryStep("expire history", () => expireHistory(run).then(({ horizon: _, ...counts }) => counts));
    await removeFiles(run, kept);
  },
};

export const tidyJob: JobKind<{ queueTables: boolean }> = {
  name: "tidy",
  async perform(run, { queueTables }) {
    const { maintenance } = run;
    const { project } = run.job;
    const kept = await keptTables(maintenance, project);
    if (queueTables) {
      await run.tryStep("queue tables", async () => {
        const due = await compactionDue(maintenance, project, kept.tables);
        for (const table of due.keys())
          await enqueue(maintenance.database, maintainJob, { project, table, request: { whole: false } });
        return { tables: due.size };
      });
    }
    const expired = await run.tryStep("expire history", () => expireHistory(run));
    await removeFiles(run, kept);
    await run.tryStep("prune records", () => prune(run, expired?.horizon ?? 0));
    await run.tryStep("delete drafts", () => deleteDrafts(kept.root));
  },
};

async function prune({ maintenance, job: { project } }: Run, horizon: number): Promise<Counts> {
  const { ledger, settings } = maintenance;
  await dropAbandonedBranches(ledger, project);
  await dropStrayBranchRoles(ledger);
  // Remove old fences first, so that an attempt can't commit after its receipt is pruned.
  await removeFences(ledger, project, receiptDays * dayMs);
  return {
    ...(horizon > 0 ? await pruneSnapshots(ledger, project, horizon) : { snapshots: 0, tables: 0 }),
    receipts: await pruneReceipts(ledger, project, receiptDays, settings.LAKEHOUSE_IDEMPOTENCY_KEY_DAYS),
    versions: (await upkeepOf(maintenance).expireVersions({ project })).count,
  };
}

/** Deletes the partial files that dead processes left in local storage. Ingest cleans up its own staged files. */
async function deleteDrafts(root: Root): Promise<Counts> {
  const old = (await Array.fromAsync(root.list("_system/drafts/"))).filter((it) => +it.modified < Date.now() - dayMs);
  await root.delete(old.map(({ key }) => key));
  return { files: old.length };
}
