/** A leaver's shares go to the heir, with their recipients. The grant to share does not. */

import { mayShare } from "../../core/governance/access.ts";
import type { HandOver, HandOverPart } from "../../core/service/index.ts";
import { readShares } from "./records.ts";

export async function handOverShares({ database, governance, leaver, heir }: HandOver): Promise<HandOverPart> {
  const shares = await readShares(database, "owner_id = $1 ORDER BY project, name", [leaver.id]);
  return {
    objects: shares.map(({ project, name }) => ({ project, kind: "share", name })),
    warnings: shares
      .filter(
        ({ project }) => !governance.projects.values().some((each) => each.name === project && mayShare(heir, each)),
      )
      .map(({ project, name }) => `The share "${name}" is suspended until ${heir.name} may share from "${project}".`),
    details: { shares: shares.map(({ project, name }) => `${project}.${name}`) },
    apply: (transaction) =>
      transaction.query("UPDATE catalog.shares SET owner_id = $2 WHERE owner_id = $1 AND deleted_at IS NULL", [
        leaver.id,
        heir.id,
      ]),
  };
}
