/** The steps that take deleted rows out of a table's files, its history, DuckLake's statistics and storage. */
import { cutHistory } from "@lakehouse/ducklake/cut-history";
import { deleteFreedFiles, markFreedFiles } from "@lakehouse/ducklake/freed-files";
import { newestSnapshot } from "@lakehouse/ducklake/ledger";
import { unknownFiles, withListing } from "@lakehouse/ducklake/listing";
import { freeOrphans } from "@lakehouse/ducklake/orphans";
import {
  deleteDeadInlinedRows,
  filesWithRemnants,
  foldersNamed,
  forgetStaleBounds,
  type RemnantFile,
} from "@lakehouse/ducklake/remnants";
import { foldersOf } from "@lakehouse/ducklake/stored-tables";
import type { ErasedTable } from "@lakehouse/proto/lakehouse/internal/v1/erasing_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage/storage";
import type { Counts } from "../jobs/records.ts";
import type { Run } from "../jobs/run.ts";
import { rewrite } from "../upkeep/compact.ts";
import { emptyCaches } from "./elsewhere.ts";
import { blockedBy, holdsOn, idsOf } from "./scope.ts";
import { waitFor } from "./waiting.ts";

/** One commit's share, so that the table's other writers get their turns. */
const round = { files: 1000, bytes: 2 ** 30, groups: 32 };

/** Files that are written together lose their separate ranges, so only many small ones are, each with its neighbours. */
export function groupsOf(due: RemnantFile[]): { names: string[] }[] {
  const names: string[] = [];
  let bytes = 0;
  for (const file of due) {
    if (bytes < round.bytes) names.push(file.name);
    bytes += file.bytes;
  }
  const size = Math.ceil(names.length / round.groups);
  return names.flatMap((_, index) => (index % size === 0 ? { names: names.slice(index, index + size) } : []));
}

/** From the `snapshot` that it gives, no version of the table uses a file that holds what was deleted before it began. */
export async function rewriteFiles(run: Run, { liveId }: ErasedTable, progress: (counts: Counts) => Promise<void>) {
  const { maintenance, job, call } = run;
  const { ledger, driver, settings } = maintenance;
  const id = Number(liveId ?? -1);
  const start = await newestSnapshot(ledger, job.project);
  const due = async () =>
    liveId === undefined ? [] : groupsOf(await filesWithRemnants(ledger, job.project, id, start.id, round.files));
  let [files, stalls] = [0, 0];
  for (let groups = await due(); groups.length > 0; ) {
    const step = { case: "rewrite", value: { tableId: BigInt(id), groups } } as const;
    await driver.run({ project: job.project, work: { case: "erasure", value: { erasureId: job.id, step } } }, call);
    const next = await due();
    if (JSON.stringify(next) !== JSON.stringify(groups)) {
      const left = new Set(next.flatMap(({ names }) => names));
      files += groups.flatMap(({ names }) => names).filter((name) => !left.has(name)).length;
      await progress({ filesRewritten: files });
      groups = next;
      continue;
    }
    if (++stalls > 1) throw new LakehouseError("FAILED_PRECONDITION", "DuckLake left the table's files as they were.");
    // A flush can leave a file whose rows are all deleted, which no UPDATE touches.
    await rewrite(run, { id, fileBytes: settings.LAKEHOUSE_CLUSTER_FILE_BYTES }, undefined, 0);
    groups = await due();
  }
  return { files, snapshot: (await newestSnapshot(ledger, job.project)).id };
}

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
  await deleteDeadInlinedRows(ledger, job.project, idsOf(table));
  return { filesFreed: files, statistics: await forgetStaleBounds(ledger, job.project, idsOf(table)) };
}

/**
 * In place of a grace period, the statements that could be reading the files are waited for, as the caches are emptied.
 * `strangers` counts the files in the tables' folders that DuckLake didn't write, which stay.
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
  let files = 0;
  await waitFor(run, "a backup, or other work that pins the files", async () => {
    const deleted = await deleteFreedFiles(ledger, project, root, { ...within, graceMs: 0, freedBy });
    files += deleted.files;
    return deleted.waiting === 0 || undefined;
  });
  const [strangers] = await withListing(ledger, root, within, (session) =>
    session.query<{ count: number }>(`SELECT count(*) FROM ${unknownFiles(project)} unknown WHERE NOT ours`, [project]),
  );
  return { ...caches, files, orphans, strangers: strangers?.count ?? 0 };
}
