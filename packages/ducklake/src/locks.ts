/**
 * Queues the writers of a table, across replicas. A lock is a lease, so a stalled holder may lose it and then resume.
 * Each holder therefore increments a fencing token, and its commit is refused unless that token is still current.
 */
import { hash } from "node:crypto";
import { createLockLeases, type Database, lockLeaseMs, lockQueueLength, type Queryable } from "@lakehouse/database";
import { createGate, type Gate } from "@lakehouse/runtime";

export interface Held {
  /** For the commit's note. */
  fences: Record<string, number>;
  /** The connection that holds the locks. */
  ledger: Queryable;
}

export interface TableLocks {
  hold<T>(project: string, objects: string[], signal: AbortSignal, work: (held: Held) => Promise<T>): Promise<T>;
}

interface Fence {
  object: string;
  height: number;
}

/** Raising a fence waits for a commit that has already passed the old one, so the caller's snapshot will include it. */
const lockAndFence = "SELECT object, height FROM ledger.lock_and_fence($1, $2, $3)";

/** `database` and `size` are as for `createLockLeases`. */
export function createTableLocks(database: Database, size: number): TableLocks {
  const gates = new Map<string, Gate>();
  const lease = createLockLeases(database, size);

  /** Writers in this process queue here first, so that each table takes one connection. */
  async function queue<T>([key, ...rest]: string[], signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (key === undefined) return work();
    const gate = gates.get(key) ?? createGate(1, lockQueueLength);
    gates.set(key, gate);
    try {
      return await gate.pass(signal, () => queue(rest, signal, work));
    } finally {
      if (gate.idle) gates.delete(key);
    }
  }

  return {
    hold<T>(project: string, names: string[], signal: AbortSignal, work: (held: Held) => Promise<T>): Promise<T> {
      // Sorting prevents deadlocks. Names are hashed, because a commit's note must hold no text from users.
      const objects = [...new Set(names.map((name) => digest(`${project}/${name}`)))].sort();
      const take = { text: lockAndFence, values: [project, objects, lockLeaseMs] };
      return queue(objects, signal, () =>
        lease<Fence, T>(take, signal, ({ rows, session }) => {
          const fences = Object.fromEntries(rows.map(({ object, height }) => [object, height]));
          return work({ fences, ledger: session });
        }),
      );
    },
  };
}

const digest = (text: string): string => hash("sha256", text).slice(0, 24);
