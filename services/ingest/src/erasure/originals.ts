/** Finds the originals that may hold erased rows and, on request, deletes them. */
import { json } from "node:stream/consumers";
import type { ErasureTask } from "@lakehouse/proto/internal";
import { named } from "@lakehouse/statements";
import type { Ingest } from "../ingest.ts";
import { findOriginal } from "../loads/original.ts";
import { archiveKeyOf } from "../loads/paths.ts";
import type { LoadRow } from "../loads/records.ts";
import { ofTables, tablesOf } from "./loads.ts";

/** `load_id` and `rows` describe the load that inserted the content: for a duplicate, the one it duplicates. */
type Drop = LoadRow & { key: string; load_id: string; rows: number | null };

const batchSize = 2000;

export async function reviewOriginals(ingest: Ingest, task: ErasureTask) {
  const { database, storage, stopping } = ingest;
  const root = storage.root(named(task.project));
  let originalsKept = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const drops: Drop[] = await database.query<Drop>(
      `SELECT *, coalesce(duplicate_of, id) AS load_id, (
         SELECT row_count FROM ingest.loads twin WHERE twin.id = coalesce(loads.duplicate_of, loads.id) AND state = 'loaded'
       ) AS rows FROM ingest.loads
       WHERE ${ofTables} AND key IS NOT NULL AND erased_by IS NULL AND state <> 'landed' AND position > $3
       ORDER BY position LIMIT $4`,
      [...tablesOf(task), after, batchSize],
    );
    const present = await rowsInRaw(ingest, task, drops);
    // An original is known to hold no erased row only if all its load's rows are still in a raw table.
    for (const drop of drops.filter(({ load_id, rows }) => (present.get(load_id) ?? 0) !== rows)) {
      stopping.throwIfAborted();
      if (!task.removeOriginals) {
        originalsKept++;
        continue;
      }
      // The landing key may hold a newer drop by now. An archive copy can exist before `archive_key` is set.
      const landed = await findOriginal(root, { ...drop, archive_key: null });
      await root.delete([...(landed ? [landed.key] : []), archiveKeyOf(drop.key, drop.id)]);
      await database.query("UPDATE ingest.loads SET erased_by = $2 WHERE id = $1", [drop.id, task.id]);
    }
    after = drops.length === batchSize ? drops.at(-1)?.position : undefined;
  }
  const [removed] = await database.query<{ count: number }>("SELECT count(*) FROM ingest.loads WHERE erased_by = $1", [
    task.id,
  ]);
  return { originalsKept, originalsRemoved: removed?.count };
}

/** Counts the rows that each load still has in raw tables, by load id. */
async function rowsInRaw({ driver, stopping }: Ingest, task: ErasureTask, drops: Drop[]): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  const call = { signal: stopping, requestId: task.id, token: undefined, peer: "" };
  for (const { target } of task.targets.filter(({ raw }) => raw)) {
    const loadIds = drops.filter((drop) => drop.target === target).map(({ load_id }) => load_id);
    if (loadIds.length === 0) continue;
    const step = { case: "countLoads", value: { target, loadIds } } as const;
    const work = { case: "erasure", value: { erasureId: task.id, step } } as const;
    const { data } = await driver.run({ project: named(task.project).name, work }, call);
    for (const [id, count] of (await json(data)) as [string, string][]) counts.set(id, Number(count));
  }
  return counts;
}
