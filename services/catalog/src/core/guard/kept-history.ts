/** Refuses history that is no longer kept. DuckLake would read it as an empty table, with no error. */
import type { Snapshot } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { ProjectContext } from "./context.ts";
import type { Expansion } from "./expansion.ts";
import { fullName, type PastTable, type Place } from "./resolve.ts";

export async function requireKept(
  context: ProjectContext,
  place: Place,
  tableId: number,
  snapshot: Snapshot,
): Promise<void> {
  const oldest = await context.past.oldest(tableId);
  if (snapshot.id >= oldest) return;
  const name = fullName(place);
  const advice = place.relation?.id === tableId ? ` Its oldest readable version is ${oldest}.` : "";
  throw new LakehouseError("VERSION_NOT_FOUND", `That version of "${name}" is no longer kept.${advice}`, {
    hint: `Retention or an erasure removed it. DESCRIBE HISTORY ${name} lists what is left.`,
  });
}

/** For a name that had no table at a snapshot. Below the oldest readable version, that can't be known any more. */
export async function versionMissing(
  context: ProjectContext,
  place: Place,
  snapshot: Snapshot,
): Promise<LakehouseError> {
  if (place.relation) await requireKept(context, place, place.relation.id, snapshot);
  return new LakehouseError("VERSION_NOT_FOUND", `There was no table "${fullName(place)}" at version ${snapshot.id}.`, {
    hint: `DESCRIBE HISTORY ${fullName(place)} lists its versions.`,
  });
}

/** Notes that a statement reads a table's past, so that its plan goes stale if the oldest readable version rises before it runs. */
export async function readPast(
  expansion: Expansion,
  place: Place,
  { then, snapshot }: Pick<PastTable, "then" | "snapshot">,
): Promise<void> {
  await requireKept(expansion.context, place, then.id, snapshot);
  expansion.flags.readsHistory = true;
  expansion.pastReads.push({ tableId: BigInt(then.id), snapshotId: BigInt(snapshot.id) });
}
