/** Refuses history that is no longer kept. DuckLake would read it as an empty table, with no error. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Expansion } from "./expansion.ts";
import { fullName, type PastTable, type Place } from "./resolve.ts";

/** Notes that a statement reads a table's past, so that its plan goes stale if the floor rises before it runs. */
export async function readPast(expansion: Expansion, place: Place, { then, snapshot }: PastTable): Promise<void> {
  const floor = await expansion.lake.past.floor(then.id);
  if (snapshot.id < floor) {
    const name = fullName(place);
    const oldest = place.relation?.id === then.id ? ` Its oldest readable version is ${floor}.` : "";
    throw new LakehouseError("VERSION_NOT_FOUND", `Version ${snapshot.id} of "${name}" is no longer kept.${oldest}`, {
      hint: `Retention or an erasure removed it. DESCRIBE HISTORY ${name} lists what is left.`,
    });
  }
  expansion.flags.readsHistory = true;
  expansion.pastReads.push({ tableId: BigInt(then.id), snapshotId: BigInt(snapshot.id) });
}
