/**
 * A failover can lose a copy's whole record, and leave its rows where no withdrawal or erasure would look. So storage has
 * a claim for each copy too, from before its first file until after its last.
 */
import { json } from "node:stream/consumers";
import type { ProjectRef } from "@lakehouse/proto/internal";
import { findObject } from "@lakehouse/storage";
import type { Maintenance } from "../maintenance.ts";
import { type Folder, inTurn } from "./folder.ts";
import { type Claim, type Copy, readCopies, restoreCopy } from "./records.ts";

const claimsFolder = "_system/published/";

export function writeClaim({ root }: Folder, copy: Copy): Promise<void> {
  const { id, project, bucket, schema, table, target, chosen, table_ids } = copy;
  const claim: Claim = { id, project, bucket, schema, table, target, chosen, table_ids };
  return root.put(claimsFolder + id, Buffer.from(JSON.stringify(claim)));
}

export const deleteClaim = ({ root }: Folder, { id }: Copy): Promise<void> => root.delete([claimsFolder + id]);

/** Gives a record back to each of the project's copies that has only its claim. */
export async function recoverCopies(maintenance: Maintenance, project: ProjectRef, signal: AbortSignal): Promise<void> {
  const { database, storage } = maintenance;
  const root = storage.root(project);
  const known = new Set(
    (await readCopies(database, "project = $1", [project.name])).map(({ id }) => claimsFolder + id),
  );
  for await (const { key } of root.list(claimsFolder)) {
    if (known.has(key)) continue;
    const claim = (await json(await root.get(key))) as Claim;
    await inTurn(maintenance, claim, signal, async (copy) => {
      // It may have been claimed or withdrawn just now.
      if (copy?.id !== claim.id && (await findObject(root, key))) await restoreCopy(database, claim);
    });
  }
}
