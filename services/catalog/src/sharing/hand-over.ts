/** A leaver's shares go to the heir, with their recipients. The grant to share does not. */
import type { Queryable } from "@lakehouse/database/database";
import { mayShare } from "../governance/access.ts";
import type { Actor, Governance } from "../governance/state.ts";
import { readShares } from "./records.ts";

export async function sharesOf(database: Queryable, { projects }: Governance, leaver: Actor, heir: Actor) {
  const shares = await readShares(database, "owner_id = $1 ORDER BY project, name", [leaver.id]);
  return {
    objects: shares.map(({ project, name }) => ({ project, kind: "share", name })),
    warnings: shares
      .filter(({ project }) => !projects.values().some((each) => each.name === project && mayShare(heir, each)))
      .map(({ project, name }) => `The share "${name}" is suspended until ${heir.name} may share from "${project}".`),
  };
}

export async function handOverShares(transaction: Queryable, ownerIds: [from: string, to: string]): Promise<void> {
  await transaction.query(
    "UPDATE catalog.shares SET owner_id = $2 WHERE owner_id = $1 AND deleted_at IS NULL",
    ownerIds,
  );
}
