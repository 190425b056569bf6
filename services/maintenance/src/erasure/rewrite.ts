/** Writes the live files that hold deleted rows or dropped columns again, without them. */
import { filesWithRemnants, newestSnapshot, type RemnantFile } from "@lakehouse/ducklake";
import type { ErasedTable } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { rewrite } from "../compaction/compact.ts";
import type { Counts, Run } from "../jobs/index.ts";

/** The most that one commit rewrites, so that the table's other writers aren't blocked for long. */
const round = { files: 1000, bytes: 2 ** 30, groups: 32 };
/** An UPDATE tracks each row outside the engine's memory limit. This is a generous estimate of the cost. */
const bytesPerRow = 250;

/**
 * Groups the next commit's files, one UPDATE to a group. Returns none if a file has too many rows. Files in a group
 * lose their separate min/max ranges, so neighbours are grouped only when there are many small files.
 */
export function groupsOf(due: RemnantFile[], maxRows: number): { names: string[] }[] {
  if (due.some(({ rows }) => rows > maxRows)) return [];
  const names: string[] = [];
  let bytes = 0;
  let rows = 0;
  for (const file of due) {
    rows += file.rows;
    if (bytes < round.bytes && rows <= maxRows) names.push(file.name);
    bytes += file.bytes;
  }
  const size = Math.ceil(names.length / round.groups);
  return names.flatMap((_, index) => (index % size === 0 ? { names: names.slice(index, index + size) } : []));
}

/** From the returned `snapshot` on, no version of the table uses a file that holds data deleted before this call. */
export async function rewriteFiles(run: Run, { liveId }: ErasedTable, progress: (counts: Counts) => Promise<void>) {
  const { maintenance, job, call } = run;
  const { ledger, driver, settings } = maintenance;
  const id = Number(liveId ?? -1);
  const start = await newestSnapshot(ledger, job.project);
  const look = () => filesWithRemnants(ledger, job.project, id, start.id, round.files);
  function commit(groups: { names: string[] }[]): Promise<unknown> {
    const step = { case: "rewrite", value: { tableId: BigInt(id), groups } } as const;
    return driver.run({ project: job.project, work: { case: "erasure", value: { erasureId: job.id, step } } }, call);
  }
  // Fallbacks for files that are too large for an UPDATE, or have no live row for it to touch: first DuckLake's own
  // rewrite, which joins files and keeps dropped columns, then a rewrite of the whole table.
  const resorts = [
    () => rewrite(run, { id, fileBytes: settings.LAKEHOUSE_CLUSTER_FILE_BYTES }, undefined, 0),
    () => commit([]),
  ];

  let filesRewritten = 0;
  let stalled = false;
  for (let due = await look(); due.length > 0; ) {
    const groups = stalled ? [] : groupsOf(due, settings.LAKEHOUSE_MEMORY_LIMIT / bytesPerRow);
    const attempt = groups.length > 0 ? () => commit(groups) : resorts.shift();
    if (!attempt) throw new LakehouseError("FAILED_PRECONDITION", "DuckLake left the table's files as they were.");
    await attempt();
    const next = await look();
    const gone = new Set(due.map(({ name }) => name)).difference(new Set(next.map(({ name }) => name))).size;
    [due, stalled, filesRewritten] = [next, gone === 0, filesRewritten + gone];
    await progress({ filesRewritten });
  }
  return { filesRewritten, snapshot: (await newestSnapshot(ledger, job.project)).id };
}
