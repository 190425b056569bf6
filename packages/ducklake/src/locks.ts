/**
 * Queues the writers of a table, across replicas. A lock is a lease, so a stalled holder may lose it and then resume.
 * Each holder therefore increments a fencing token, and its commit is refused unless that token is still current.
 */
import { hash } from "node:crypto";
import {
  type Database,
  type LeaseLocks,
  type LockLease,
  lockLeaseMs,
  lockQueueLength,
  type Needs,
  type Queryable,
  sqlStateOf,
} from "@lakehouse/database";
import { Gate } from "@lakehouse/runtime";
import type { BranchRef } from "./branches/branch.ts";
import { beginWait, endWait, keepFreeLocks, keepLock } from "./branches/locks.ts";

export interface Held {
  /** For the commit's note. */
  fences: Record<string, number>;
  /** The connection that holds the locks. */
  ledger: Queryable;
}

export interface TableLocks {
  hold<T>(
    project: string,
    objects: string[],
    signal: AbortSignal,
    work: (held: Held) => Promise<T>,
    needs?: Omit<Needs, "queues">,
  ): Promise<T>;
}

interface Fence {
  object: string;
  height: number;
}

/** Raising a fence waits for a commit that has already passed the old one, so the caller's snapshot will include it. */
const lockAndFence = "SELECT object, height FROM ledger.lock_and_fence($1, $2, $3)";

/** How long one that has already waited for a transaction keeps its place on an engine. */
const briefMs = 20;

export function createTableLocks(lease: LeaseLocks): TableLocks {
  const gates = new Map<string, Gate>();

  function queueOf(object: string): Gate {
    const gate = gates.get(object) ?? new Gate(1, lockQueueLength);
    gates.set(object, gate);
    return gate;
  }

  return {
    async hold(project, names, signal, work, needs) {
      // Sorting prevents deadlocks.
      const objects = [...new Set(names.map((name) => objectOf(project, name)))].sort();
      const take = { text: lockAndFence, values: [project, objects, lockLeaseMs] };
      const fenced = ({ rows, session }: LockLease<Fence>) =>
        work({ fences: Object.fromEntries(rows.map(({ object, height }) => [object, height])), ledger: session });
      try {
        for (let patienceMs: number | undefined; ; patienceMs = briefMs) {
          try {
            return await lease(take, signal, fenced, { ...needs, patienceMs, queues: objects.map(queueOf) });
          } catch (error) {
            // A transaction still holds one of them.
            if (sqlStateOf(error) !== "55P03") throw error;
          }
        }
      } finally {
        for (const object of objects) if (gates.get(object)?.idle) gates.delete(object);
      }
    },
  };
}

/** Takes locks for a transaction, which keeps them to its end. It waits for one at a time, so that a deadlock can be seen. */
export async function keepLocks(
  { ledger, locks }: { ledger: Database; locks: TableLocks },
  branch: BranchRef,
  names: string[],
  { signal, party }: { signal: AbortSignal; party: string },
): Promise<void> {
  const byObject = new Map(names.map((name) => [objectOf(branch.project, name), name]));
  for (const object of await keepFreeLocks(ledger, branch, [...byObject.keys()])) {
    await beginWait(ledger, branch, object);
    const keep = (held: Held): Promise<void> => keepLock(held.ledger, branch, object);
    await locks.hold(branch.project, [byObject.get(object) ?? ""], signal, keep, { party }).catch(async (error) => {
      await endWait(ledger, branch, object).catch(() => {});
      throw error;
    });
  }
}

/** Names are hashed, because a commit's note must hold no text from users. */
const objectOf = (project: string, name: string): string => hash("sha256", `${project}/${name}`).slice(0, 24);
