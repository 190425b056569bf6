/** The steps that move a table's rows between files. Each commit is a plan, and queues with the table's other writers. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  filesToMerge,
  holedFiles,
  inlinedRows,
  liveFileCount,
  mergeableFiles,
  newestSnapshot,
} from "@lakehouse/ducklake";
import type { UpkeepWorkSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Counts, Run } from "../jobs/index.ts";
import { mergeLimits, mergeRound, rewriteThreshold, shareOf, tierBounds } from "./rounds.ts";
import type { Table } from "./tables.ts";

type Step = MessageInitShape<typeof UpkeepWorkSchema>["step"];
type Sized = Pick<Table, "id" | "fileBytes">;
type Progress = (counts: Counts) => Promise<void>;

/** DuckLake may have compacted newer files instead, or another writer may have turned `auto_compact` off. */
const passedOver = "DuckLake passed over some files. They wait for the next pass.";

function commit({ maintenance, job, call }: Run, { id }: Pick<Table, "id">, step: Step): Promise<unknown> {
  const work = { case: "upkeep", value: { tableId: BigInt(id), step } } as const;
  return maintenance.driver.run({ project: job.project, work }, call);
}

async function inlined({ maintenance, job }: Run, { id }: Pick<Table, "id">): Promise<number> {
  return (await inlinedRows(maintenance.ledger, job.project, [id])).get(id) ?? 0;
}

export async function flush(run: Run, table: Pick<Table, "id">): Promise<Counts> {
  const before = await inlined(run, table);
  if (before > 0) await commit(run, table, { case: "flush", value: {} });
  return { rows: before > 0 ? Math.max(before - (await inlined(run, table)), 0) : 0 };
}

/** Rewrites the files whose fraction of deleted rows is at least `least`. With 0, any deleted row is enough. */
export function rewrite(run: Run, table: Sized, progress?: Progress, least?: number): Promise<Counts> {
  return inRounds(run, table, progress, async (snapshotId) => {
    const files = await holedFiles(run.maintenance.ledger, run.job.project, [table.id], snapshotId);
    const threshold = rewriteThreshold(files, table.fileBytes, least);
    if (threshold === undefined) return undefined;
    const names = files.filter((file) => shareOf(file) >= threshold).map(({ name }) => name);
    return { step: { case: "rewrite", value: { threshold, files: names } }, due: files };
  });
}

export function merge(run: Run, table: Sized, progress?: Progress): Promise<Counts> {
  const { ledger } = run.maintenance;
  const { project } = run.job;
  const bounded = { id: table.id, bounds: tierBounds(table.fileBytes) };
  return inRounds(run, table, progress, async (snapshotId) => {
    const [due] = await mergeableFiles(ledger, project, [bounded], snapshotId);
    if (!due) return undefined;
    const files = await filesToMerge(ledger, project, bounded, snapshotId, mergeLimits(due, table.fileBytes));
    return { step: { case: "merge", value: { ...mergeRound(due, table.fileBytes), files } }, due };
  });
}

/** Commits rounds until `next` has none. `next` must skip files newer than `snapshotId`, or this might never end. */
async function inRounds(
  run: Run,
  table: Sized,
  progress: Progress | undefined,
  next: (snapshotId: number) => Promise<{ step: Step; due: unknown } | undefined>,
): Promise<Counts> {
  const { ledger } = run.maintenance;
  const { project } = run.job;
  const start = await newestSnapshot(ledger, project);
  const filesBefore = await liveFileCount(ledger, project, table.id);
  const counts = { commits: 0, filesBefore, filesAfter: filesBefore };
  let last = "";
  for (let round = await next(start.id); round; round = await next(start.id)) {
    if (JSON.stringify(round.due) === last) return run.note(passedOver).then(() => counts);
    last = JSON.stringify(round.due);
    // Compaction can bring back rows whose deletion is inlined.
    if ((await inlined(run, table)) > 0)
      throw new LakehouseError("FAILED_PRECONDITION", "The table has inlined rows, which must be flushed first.");
    await commit(run, table, round.step);
    counts.commits++;
    counts.filesAfter = await liveFileCount(ledger, project, table.id);
    await progress?.({ ...counts });
  }
  return counts;
}
