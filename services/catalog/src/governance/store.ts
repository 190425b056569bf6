/** Caches governance, and keeps the cache exact by way of the counter that every change raises. */
import type { Database, Queryable } from "@lakehouse/database/database";
import { endLapsedMemberships } from "../sign-in/claimed-groups.ts";
import { type RoleGroups, readGovernance } from "./read-state.ts";
import type { Governance } from "./state.ts";

export interface GovernanceStore {
  /** Perhaps behind. Whoever acts on it must check its version in the statement that records the act. */
  cached(): Promise<Governance>;
  /** At least as new as every change that was acknowledged before the call. */
  current(): Promise<Governance>;
  /** Waits for other changes, and gives the state that `transaction` will change. It must be its first step. */
  beginChange(transaction: Queryable): Promise<Governance>;
}

export function createGovernanceStore(database: Database, roleGroups: RoleGroups): GovernanceStore {
  let latest: Governance | undefined;
  let reading: Promise<Governance> | undefined;

  async function read(from: Queryable): Promise<Governance> {
    const state = await readGovernance(from, roleGroups);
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
