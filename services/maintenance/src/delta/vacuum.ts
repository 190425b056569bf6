/** Deletes what only a copy's expired versions use. */
import type { ProjectRef } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { type Counts, isOutage } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { writeCheckpoint } from "./checkpoint.ts";
import { recoverCopies } from "./claims.ts";
import { type Folder, folderOf, inTurn, isInStep, writeEntry } from "./folder.ts";
import { checkpointName, dataFilePrefix, versionIn } from "./log.ts";
import { publish } from "./publish.ts";
import { type Copy, readCopies } from "./records.ts";
import { withdraw } from "./withdraw.ts";

const dayMs = 86_400_000;

/** The caller must hold the copy's lock, so that any file of ours that no version names is a crash's leftover. */
export async function vacuum(folder: Folder, copy: Copy, keepMs = copy.retention_days * dayMs): Promise<number> {
  const { database } = folder.maintenance;
  if (!(await isInStep(folder, copy))) return 0;
  await writeEntry(folder, copy);
  await database.query(
    "DELETE FROM maintenance.delta_files WHERE copy_id = $1 AND removed_at <= now() - $2 * interval '1 ms'",
    [copy.id, keepMs],
  );
  const rows = await database.query<{ path: string }>("SELECT path FROM maintenance.delta_files WHERE copy_id = $1", [
    copy.id,
  ]);
  const needed = new Set(rows.map(({ path }) => path));
  const objects = await folder.list();
  const oldestNeeded = objects
    .filter(({ key }) => key === checkpointName(versionIn(key) ?? -1))
    .filter(({ modified }) => keepMs === 0 || modified.getTime() < Date.now() - keepMs)
    .reduce((newest, { key }) => Math.max(newest, versionIn(key) ?? 0), 0);
  const expired = objects
    .map(({ key }) => key)
    .filter((key) =>
      key.startsWith(dataFilePrefix(copy.id)) ? !needed.has(key) : (versionIn(key) ?? oldestNeeded) < oldestNeeded,
    );
  await folder.delete(expired);
  return expired.length;
}

/** After an erasure's deletes, rewrites each copy of the tables and drops its history, or else withdraws it. */
export async function eraseFromCopies(
  maintenance: Maintenance,
  project: ProjectRef,
  tableIds: number[],
  call: Call,
): Promise<Counts> {
  const counts = { rewritten: 0, withdrawn: 0 };
  await recoverCopies(maintenance, project, call.signal);
  const copies = await readCopies(maintenance.database, "project = $1 AND table_ids && $2", [project.name, tableIds]);
  for (const named of copies) {
    const written = await publish(maintenance, named, call, true).catch((error): Counts => {
      if (call.signal.aborted || isOutage(error)) throw error;
      return {};
    });
    await inTurn(maintenance, named, call.signal, async (copy) => {
      const folder = folderOf(maintenance, named);
      const fresh = copy && "rowsWritten" in written && (await isInStep(folder, copy).catch(() => false));
      counts[fresh ? "rewritten" : "withdrawn"]++;
      if (!fresh) return copy && withdraw(folder, copy);
      await writeEntry(folder, copy);
      await writeCheckpoint(folder, copy);
      await vacuum(folder, copy, 0);
    });
  }
  return counts;
}
