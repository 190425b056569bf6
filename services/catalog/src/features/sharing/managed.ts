/** Finds the share that a management call is about, for someone who may manage it. */

import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { Act } from "../../core/audit/records.ts";
import { actsAs, denied, oversees } from "../../core/governance/access.ts";
import { requireShareGrant } from "../../core/management/managed.ts";
import type { ProjectCaller } from "../../core/service/index.ts";
import { readShares, type Share } from "./records.ts";

/** Auditors may see a share, and administrators also narrow it. Only its owner, with the share grant, widens it. */
export async function managedShare(
  database: Queryable,
  asking: ProjectCaller,
  name: string,
  to: "see" | "narrow" | "widen",
): Promise<Share> {
  const { context, caller } = asking;
  const [share] = await readShares(database, "project = $1 AND name = $2", [context.project.name, foldName(name)]);
  const isOwner = !!share && actsAs(caller, share.ownerId);
  if (!share || !(isOwner || oversees(caller)))
    throw new LakehouseError("NOT_FOUND", `There is no share "${name.slice(0, 100)}" that you may see.`);
  if (!isOwner && to !== "see" && !(to === "narrow" && caller.administrator))
    throw denied(
      `Only the owner of the share "${share.name}"${to === "narrow" ? ", or an administrator," : ""} may do this.`,
    );
  if (to === "widen") requireShareGrant(asking);
  return share;
}

export function actOn(action: string, { share }: { share: string }, target = share): Act {
  return { action: `lakehouse.${action}`, target: foldName(target), details: { share: foldName(share) } };
}
