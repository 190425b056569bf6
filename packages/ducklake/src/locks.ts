/**
 * Queues the writers of a table, across replicas. A lock is a lease: Postgres ends the session of a holder that has
 * gone quiet. That holder may wake and go on, so each also raises a fence, which its commit must still match.
 */
import { createHash } from "node:crypto";
import type { Database, Queryable, Session } from "@lakehouse/database";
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

const leaseMs = 10_000;
const queueLength = 1000;

/** Without the check, Postgres would keep the place, and the connection, of a waiter that has given up. */
export const lockSessionOptions = "-c client_connection_check_interval=500";

/** `database` is for locks alone, since each holder keeps one of its `size` connections. */
export function createTableLocks(database: Database, size: number): TableLocks {
  const gates = new Map<string, Gate>();
  // Unlike the pool's own queue, this one can be left, and has no time limit of its own.
  const connections = createGate(size, queueLength);

  /** Writers in this process queue here first, so that each table takes one connection. */
  async function queue<T>([key, ...rest]: string[], signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (key === undefined) return connections.pass(signal, work);
    const gate = gates.get(key) ?? createGate(1, queueLength);
    gates.set(key, gate);
    try {
      return await gate.pass(signal, () => queue(rest, signal, work));
    } finally {
      if (gate.idle) gates.delete(key);
    }
  }

  return {
    hold(project, names, signal, work) {
      // One order for everyone, so no deadlock. Digests, because a commit's note may hold no user's text.
      const objects = [...new Set(names.map((name) => digest(`${project}/${name}`)))].sort();
      return queue(objects, signal, async () => {
        const session = await database.session();
        let renewal: NodeJS.Timeout | undefined;
        try {
          const fences = await lockAndFence(session, project, objects, signal);
          renewal = setInterval(() => session.query("SELECT").catch(() => {}), leaseMs / 5);
          return await work({ fences, ledger: session });
        } finally {
          clearInterval(renewal);
          const unlock = "SELECT pg_advisory_unlock_all(), set_config('idle_session_timeout', '0', false)";
          // The next holder waits for this in Postgres, so nobody need wait for it here.
          void session.query(unlock).then(
            () => session.release(),
            () => session.release(true),
          );
        }
      });
    },
  };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}

/** Raising a fence waits for a commit that has already passed the old one, so the caller's snapshot will include it. */
async function lockAndFence(
  session: Session,
  project: string,
  objects: string[],
  signal: AbortSignal,
): Promise<Held["fences"]> {
  signal.throwIfAborted();
  const giveUp = (): void => session.release(true);
  signal.addEventListener("abort", giveUp);
  try {
    const text = "SELECT object, height FROM ledger.lock_and_fence($1, $2, $3)";
    const raised = await session.query<{ object: string; height: number }>(text, [project, objects, leaseMs]);
    return Object.fromEntries(raised.map(({ object, height }) => [object, height]));
  } finally {
    signal.removeEventListener("abort", giveUp);
    signal.throwIfAborted();
  }
}
