/** An executor's side of a purge: it watches the ledger, and answers there. */
import type { Queryable } from "@lakehouse/database";
import { beat, beatMs, leave, type Purges } from "@lakehouse/ducklake";
import { shareRuns } from "@lakehouse/runtime";

/** Resolves once the executor is on record, with the function that takes it off. It must have cached nothing yet. */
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
