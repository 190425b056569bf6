/** Keeps the lake from locking out its administrators. */

import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Change } from "../service/commands.ts";

/** A token that is about to expire would only put the lock-out off. */
const leastMs = 7 * 86_400_000;

/** Until when some administrator can get in, by an API token that may write or by signing in at the issuer. */
async function openUntil({ catalog, transaction }: Change): Promise<number> {
  const [row] = await transaction.query<{ signsIn: boolean | null; expiresAt: Date | null }>(
    `SELECT bool_or(subject IS NOT NULL) AS "signsIn", max(t.expires_at) AS "expiresAt"
     FROM catalog.principals p
       LEFT JOIN catalog.tokens t ON t.principal_id = p.id AND t.kind = 'api' AND NOT read_only AND revoked_at IS NULL
     WHERE NOT disabled AND (administrator OR p.id IN (
       SELECT principal_id FROM catalog.group_members JOIN catalog.groups g ON g.id = group_id WHERE g.name = $1))`,
    [catalog.settings.LAKEHOUSE_ADMINISTRATOR_GROUP],
  );
  if (row?.signsIn && catalog.features.some((feature) => feature.signsIn?.(catalog))) return Number.POSITIVE_INFINITY;
  return row?.expiresAt?.getTime() ?? 0;
}

/** Runs `work`, and fails if it took the last way in. Changes of governance queue, so two can't each leave it to the other. */
export async function keepingWayIn<Result>(change: Change, work: () => Promise<Result>): Promise<Result> {
  const before = await openUntil(change);
  const result = await work();
  if ((await openUntil(change)) >= Math.min(before, Date.now() + leastMs)) return result;
  throw new LakehouseError("FAILED_PRECONDITION", "That would take the last administrator's last way in.", {
    hint: "First make a token for an administrator that may write, and lasts more than seven days.",
  });
}
