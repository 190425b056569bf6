/** Deletes copies that must no longer be there. */

import type { WantedCopy } from "@lakehouse/proto/internal";
import { DeltaCopyEventSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import type { Maintenance } from "../maintenance.ts";
import { announce } from "../outbox.ts";
import { deleteClaim } from "./claims.ts";
import { type Folder, folderOf, inTurn, isOwnEntry } from "./folder.ts";
import { dataFilePrefix, lastCheckpointName, versionIn } from "./log.ts";
import { type Copy, copiesOf, isSameCopy, type Named } from "./records.ts";
import { clearStaging } from "./staging.ts";
import { wantedCopies } from "./wanted.ts";

/** Tools rebuild a table by dropping or renaming it, so a copy outlasts its table for a while. */
function verdictOn(copy: Copy, wanted: WantedCopy | undefined, graceMs: number): "keep" | "wait" | "withdraw" {
  if (!isSameCopy(copy, wanted) || wanted.undecided || wanted.standing.case === "withheld") return "withdraw";
  if (wanted.standing.case === "content" || wanted.inDoubt) return "keep";
  return copy.missing_since && Date.now() - copy.missing_since.getTime() >= graceMs ? "withdraw" : "wait";
}

export async function withdrawIfUnwanted(
  maintenance: Maintenance,
  named: Named,
  signal: AbortSignal,
): Promise<boolean> {
  const { database, settings } = maintenance;
  async function isUnwanted(copy: Copy | undefined): Promise<boolean> {
    if (!copy) return false;
    const [wanted] = await wantedCopies(maintenance, named);
    const verdict = verdictOn(copy, wanted, settings.LAKEHOUSE_PUBLISH_GRACE_SECONDS * 1000);
    if (verdict !== "withdraw" && (verdict === "wait") !== (copy.missing_since !== null)) {
      const text = "UPDATE maintenance.delta_copies SET missing_since = CASE WHEN $2 THEN now() END WHERE id = $1";
      await database.query(text, [copy.id, verdict === "wait"]);
    }
    return verdict === "withdraw";
  }
  if (!(await isUnwanted((await copiesOf(database, named))[0]))) return false;
  return inTurn(maintenance, named, signal, async (copy) => {
    if (!copy || !(await isUnwanted(copy))) return false;
    await withdraw(folderOf(maintenance, copy), copy);
    return true;
  });
}

/** The caller must hold the copy's lock. Files that another writer has added to the folder stay. */
export async function withdraw(folder: Folder, copy: Copy): Promise<void> {
  const names = (await folder.list()).map(({ key }) => key);
  await folder.delete(names.filter((name) => name.startsWith(dataFilePrefix(copy.id))));
  await clearStaging(folder, copy);
  const versions = [...new Set(names.flatMap((name) => versionIn(name) ?? []))].sort((a, b) => b - a);
  // Find our newest log entry. Another writer's entries all come after ours, unless they replaced the table.
  let newestOwn = -1;
  for (const version of versions) if (newestOwn < 0 && (await isOwnEntry(folder, copy, version))) newestOwn = version;
  const own = names.filter((name) => (versionIn(name) ?? Number.POSITIVE_INFINITY) <= newestOwn).sort();
  // Delete the newest entry last: after a crash, it proves that the remaining ones are ours.
  await folder.delete([...(newestOwn >= 0 ? [lastCheckpointName] : []), ...own.slice(0, -1)]);
  await folder.delete(own.slice(-1));
  await deleteClaim(folder, copy);

  const { id, project, schema, table } = copy;
  await folder.maintenance.database.transaction(async (transaction) => {
    await transaction.query("DELETE FROM maintenance.delta_copies WHERE id = $1", [id]);
    const event = { type: "lakehouse.delta.withdrawn", project, subject: `${schema}.${table}` };
    if (copy.version >= 0) await announce(transaction, event, DeltaCopyEventSchema, { project, schema, table });
  });
}
