/** Caches governance, and keeps the cache exact by way of the counter that every change raises. */

import type { Database, Queryable } from "@lakehouse/database";
import { recordChange } from "../audit/records.ts";
import type { CachedState, Governance } from "../governance/state.ts";
import { type RoleGroups, readGovernance } from "./read-governance.ts";

export interface GovernanceStore {
  /** May be stale. The caller must compare its version with the counter in the INSERT of its audit record. */
  cached(): Promise<Governance>;
  /** At least as new as every change that was acknowledged before the call. */
  current(): Promise<Governance>;
  /** Locks and raises the counter, and gives the state before the change. Call it first in `transaction`. */
  beginChange(transaction: Queryable): Promise<Governance>;
  /** With what `transaction` has changed so far. It is not cached. */
  within(transaction: Queryable): Promise<Governance>;
}

export function createGovernanceStore(
  database: Database,
  roleGroups: RoleGroups,
  cached: CachedState[],
): GovernanceStore {
  let latest: Governance | undefined;
  let reading: Promise<Governance> | undefined;

  const within = (from: Queryable): Promise<Governance> => readGovernance(from, roleGroups, cached, latest?.lineages);

  async function read(from: Queryable): Promise<Governance> {
    const state = await within(from);
    if (!latest || state.version > latest.version) latest = state;
    return latest;
  }

  async function versionOf(from: Queryable, lock = ""): Promise<number> {
    const [row] = await from.query<{ version: number }>(`SELECT version FROM catalog.governance_counter ${lock}`, []);
    return row?.version ?? 0;
  }

  async function current(): Promise<Governance> {
    const version = await versionOf(database);
    while (!latest || latest.version < version) {
      reading ??= read(database).finally(() => {
        reading = undefined;
      });
      await reading;
    }
    if (Date.now() < latest.lapsesAt) return latest;
    await database.transaction(async (transaction) => {
      await raiseCounter(transaction);
      await endLapsedMemberships(transaction, new Date());
    });
    return current();
  }

  return {
    cached: async () => (latest && Date.now() < latest.lapsesAt ? latest : current()),
    current,
    within,
    async beginChange(transaction) {
      const version = await versionOf(transaction, "FOR UPDATE");
      const state = latest?.version === version ? latest : await read(transaction);
      await raiseCounter(transaction);
      return state;
    },
  };
}

/** Also holds off every other change until the transaction ends. */
export async function raiseCounter(transaction: Queryable): Promise<void> {
  await transaction.query("UPDATE catalog.governance_counter SET version = version + 1", []);
}

/** Memberships that the issuer claimed count only for a time. */
async function endLapsedMemberships(transaction: Queryable, now: Date): Promise<void> {
  const lapsed = await transaction.query<{ principal: string; groups: string[] }>(
    `WITH ended AS (DELETE FROM catalog.group_members WHERE lapses_at <= $1 RETURNING group_id, principal_id)
     SELECT p.name AS principal, array_agg(g.name ORDER BY g.name) AS groups
     FROM ended JOIN catalog.principals p ON p.id = principal_id JOIN catalog.groups g ON g.id = group_id GROUP BY p.name`,
    [now],
  );
  for (const { principal: target, groups } of lapsed)
    await recordChange(transaction, undefined, { action: "lakehouse.group.lapse", target, details: { groups } });
}
