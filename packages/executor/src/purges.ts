/** Polls the ledger for orders to purge a project's caches after an erasure, and acknowledges each one there. */
import type { Queryable } from "@lakehouse/database";
import { beat, beatMs, leave, type Purges } from "@lakehouse/ducklake";
import { shareRuns } from "@lakehouse/runtime";

/** Registers the executor in the ledger, and gives a function that unregisters it. Call it before caching anything. */
export async function followPurges(
  ledger: Queryable,
  purge: (project: string) => Promise<void>,
): Promise<() => Promise<void>> {
  const id = crypto.randomUUID();
  const done: Purges = await beat(ledger, id, {});
  const begun = new Map(Object.entries(done));
  let stopped = false;

  const look = shareRuns(async () => {
    const ordered = stopped ? {} : await beat(ledger, id, done).catch((): Purges => ({}));
    for (const [project, count] of Object.entries(ordered)) {
      if (begun.get(project) === count) continue;
      begun.set(project, count);
      // Not awaited: a purge waits for running statements, and the beats must go on meanwhile.
      void purge(project).then(() => {
        if (begun.get(project) === count) done[project] = count;
        return look("");
      });
    }
  });
  const timer = setInterval(() => look(""), beatMs).unref();

  return async () => {
    stopped = true;
    clearInterval(timer);
    await look("");
    await leave(ledger, id).catch(() => {});
  };
}
