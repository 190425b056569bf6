/** Refuses history that is no longer kept. DuckLake would read it as an empty table, with no error. */
import type { Snapshot } from "@lakehouse/ducklake/ledger";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Expansion } from "./expansion.ts";
import type { Lake } from "./lake.ts";
import { fullName, type PastTable, type Place, versionNotFound } from "./resolve.ts";

export async function requireKept(lake: Lake, place: Place, tableId: number, snapshot: Snapshot): Promise<void> {
  const floor = await lake.past.floor(tableId);
  if (snapshot.id >= floor) return;
  const name = fullName(place);
  const oldest = place.relation?.id === tableId ? ` Its oldest readable version is ${floor}.` : "";
  throw new LakehouseError("VERSION_NOT_FOUND", `That version of "${name}" is no longer kept.${oldest}`, {
    hint: `Retention or an erasure removed it. DESCRIBE HISTORY ${name} lists what is left.`,
  });
}

/** For a name that had no table at a snapshot. Below the floor, that can't be known any more. */
export async function versionMissing(lake: Lake, place: Place, snapshot: Snapshot): Promise<LakehouseError> {
  if (place.relation) await requireKept(lake, place, place.relation.id, snapshot);
  return versionNotFound(place, snapshot);
}

/** Notes that a statement reads a table's past, so that its plan goes stale if the floor rises before it runs. */
export async function readPast(expansion: Expansion, place: Place, { then, snapshot }: PastTable): Promise<void> {
  await requireKept(expansion.lake, place, then.id, snapshot);
  expansion.flags.readsHistory = true;
  expansion.pastReads.push({ tableId: BigInt(then.id), snapshotId: BigInt(snapshot.id) });
}
