/** Memberships that the issuer claims. They are stored, so that they count for API tokens too, and they lapse. */
import type { Queryable } from "@lakehouse/database";
import type { Person } from "./person.ts";

/** Replaces the principal's claimed groups, unless newer claims are stored. Returns the groups joined and left. */
export async function storeClaimedGroups(
  transaction: Queryable,
  principalId: string,
  { groups, issuedAt }: Person,
  maxAgeSeconds: number,
): Promise<{ joined: string[]; left: string[] }> {
  const newest = await transaction.query(
    "UPDATE catalog.principals SET claims_issued_at = $2 WHERE id = $1 AND (claims_issued_at <= $2) IS NOT FALSE RETURNING id",
    [principalId, issuedAt],
  );
  if (newest.length === 0) return { joined: [], left: [] };
  const lapsesAt = new Date(issuedAt.getTime() + maxAgeSeconds * 1000);
  const names = lapsesAt.getTime() > Date.now() ? groups : [];
  await transaction.query("INSERT INTO catalog.groups (name) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING", [
    names,
  ]);
  const [changes] = await transaction.query<{ joined: string[]; left: string[] }>(
    `WITH before AS (SELECT id, name FROM catalog.groups JOIN catalog.group_members ON group_id = id WHERE principal_id = $1 AND claimed),
     ended AS (
       DELETE FROM catalog.group_members
       WHERE principal_id = $1 AND claimed AND group_id IN (SELECT id FROM before WHERE name <> ALL($2))
     ), renewed AS (
       INSERT INTO catalog.group_members (group_id, principal_id, lapses_at) SELECT id, $1, $3 FROM catalog.groups WHERE name = ANY($2)
       ON CONFLICT (group_id, principal_id, claimed) DO UPDATE SET lapses_at = $3
     )
     SELECT array(SELECT unnest($2::text[]) EXCEPT SELECT name FROM before ORDER BY 1) AS joined,
       array(SELECT name FROM before WHERE name <> ALL($2) ORDER BY 1) AS left`,
    [principalId, names, lapsesAt],
  );
  return changes ?? { joined: [], left: [] };
}
