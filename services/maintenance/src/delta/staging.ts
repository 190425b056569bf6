/** Has a copy's new rows written under `_system/`, where engines may write. */
import { json } from "node:stream/consumers";
import type { Queryable } from "@lakehouse/database";
import { listedChanges } from "@lakehouse/ducklake";
import { type ExportedFile, type Manifest, manifestKey, stagedCopyFolder } from "@lakehouse/plans";
import type { CopyContent } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import type { Folder } from "./folder.ts";
import { fitsPartitions } from "./log.ts";
import type { Copy } from "./records.ts";

export interface Staged {
  files: ExportedFile[];
  /** Absent if the files only add to the copy. */
  whole?: { partitionColumns: string[] };
}

/** Merged files remember the snapshot that added each row. Other rewrites may not. */
const keepsRows = ["inserted_into_table", "inlined_insert", "merge_adjacent"];

async function onlyAppended(ledger: Queryable, copy: Copy, content: CopyContent): Promise<boolean> {
  const { shapeKey, retentionDays, appendable, tableId, snapshotId } = content;
  if (!appendable || copy.appends_left <= 0 || shapeKey !== copy.shape_key || retentionDays !== copy.retention_days)
    return false;
  const [commits] = await ledger.query<{ count: number; changes: string | null }>(
    `SELECT count(*), string_agg(DISTINCT changes, ',') AS changes FROM ledger.commits
     WHERE project = $1 AND snapshot_id > $2 AND snapshot_id <= $3`,
    [copy.project, copy.snapshot_id, Number(snapshotId)],
  );
  // The oldest of them may have expired.
  if (commits?.count !== Number(snapshotId) - copy.snapshot_id) return false;
  return listedChanges(commits.changes ?? "").every(
    ([id, change]) => id !== Number(tableId) || keepsRows.includes(change),
  );
}

export async function stage(
  folder: Folder,
  copy: Copy,
  content: CopyContent,
  afresh: boolean,
  call: Call,
): Promise<Staged> {
  const { driver, settings, ledger } = folder.maintenance;
  async function write(after: number, partitioned: boolean): Promise<ExportedFile[] | undefined> {
    const { shapeKey, snapshotId } = content;
    const fileBytes = BigInt(settings.LAKEHOUSE_CLUSTER_FILE_BYTES);
    const named = { schema: copy.schema, table: copy.table, shapeKey, snapshotId };
    const value = { ...named, afterSnapshotId: BigInt(after), partitioned, fileBytes };
    const { outcome } = await driver.run({ project: copy.project, work: { case: "publish", value } }, call);
    const { files } = (await json(await folder.root.get(manifestKey(outcome.exportPrefix)))) as Manifest;
    return files.every((file) => fitsPartitions(file, content)) ? files : undefined;
  }

  const appends = !afresh && (await onlyAppended(ledger, copy, content));
  const added = appends && (await write(copy.snapshot_id, !!copy.metadata?.partitionColumns.length));
  if (added) return { files: added };
  const files = await write(0, true);
  if (files) return { files, whole: { partitionColumns: content.partitionColumns } };
  return { files: (await write(0, false)) ?? [], whole: { partitionColumns: [] } };
}

export async function clearStaging({ root }: Folder, { schema, table }: Copy): Promise<void> {
  await root.delete(await Array.fromAsync(root.list(stagedCopyFolder(schema, table)), ({ key }) => key));
}
