/** Deletes the staged files that crashes have left. They don't say which table they were for, so all of them go. */
import { setTimeout } from "node:timers/promises";
import type { ErasureTask } from "@lakehouse/proto/internal";
import type { Root, StoredObject } from "@lakehouse/storage";
import type { Ingest } from "../ingest.ts";
import { ofTables, tablesOf } from "./loads.ts";

/** A local write that has made no progress for this long is dead. */
const draftMs = 30_000;

/** A load is recorded before it stages a file, so a file that remains after the running loads end is an orphan. */
export async function sweepLeftovers(ingest: Ingest, root: Root, task: ErasureTask): Promise<number> {
  const { database, storage, stopping } = ingest;
  const top = storage.root({ name: "lake", bucket: "" });
  let staged = await Array.fromAsync(root.list("_system/staging/"));
  let drafts = await Array.fromAsync(top.list("_system/drafts/"));
  const underWay = `SELECT id, ${ofTables} AS own FROM ingest.loads
    WHERE project = $1 AND due_at IS NOT NULL AND (claims > 0 OR way = 'import') AND (id = ANY($3)) IS NOT FALSE`;
  let ids: string[] | undefined;
  for (;;) {
    const loads = await database.query<{ id: string; own: boolean }>(underWay, [...tablesOf(task), ids]);
    ids = loads.map(({ id }) => id);
    staged = await stillThere(root, "_system/staging/", staged);
    drafts = await stillThere(top, "_system/drafts/", drafts);
    const inUse = loads.some(({ own }) => own || staged.length > 0);
    if (!inUse && drafts.every(({ modified }) => Date.now() - +modified > draftMs)) break;
    await setTimeout(200, undefined, { signal: stopping });
  }
  await root.delete(staged.map(({ key }) => key));
  await top.delete(drafts.map(({ key }) => key));
  return staged.length + drafts.length;
}

async function stillThere(root: Root, prefix: string, before: StoredObject[]): Promise<StoredObject[]> {
  const keys = new Set(before.map(({ key }) => key));
  return keys.size === 0 ? [] : (await Array.fromAsync(root.list(prefix))).filter(({ key }) => keys.has(key));
}
