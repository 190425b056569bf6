/**
 * Queues the writers of a table, across replicas. A lock is a lease: Postgres ends the session of a holder that has
 * gone quiet. That holder may wake and go on, so each also raises a fence, which its commit must still match.
 */
import { createHash } from "node:crypto";
import type { Database, Queryable, Session } from "@lakehouse/database/database";
import { createGate, type Gate } from "@lakehouse/runtime/gate";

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
          await lock(session, objects, signal);
          renewal = setInterval(() => session.query("SELECT").catch(() => {}), leaseMs / 5);
          return await work({ fences: await raiseFences(session, project, objects), ledger: session });
        } finally {
          clearInterval(renewal);
          const unlock = "SELECT pg_advisory_unlock_all(), set_config('idle_session_timeout', '0', false)";
          await session.query(unlock).then(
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

async function lock(session: Session, objects: string[], signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const giveUp = (): void => session.release(true);
  signal.addEventListener("abort", giveUp);
  try {
    // Without the check, Postgres would keep the place, and the connection, of a waiter that has given up.
    await session.query(`SET idle_session_timeout = ${leaseMs}; SET client_connection_check_interval = 500`);
    await session.query("SELECT pg_advisory_lock(hashtextextended(object, 0)) FROM unnest($1::text[]) AS object", [
      objects,
    ]);
  } finally {
    signal.removeEventListener("abort", giveUp);
    signal.throwIfAborted();
  }
}

/** Waits for a commit that has already passed the old fence, so the caller's snapshot will include it. */
async function raiseFences(ledger: Queryable, project: string, objects: string[]): Promise<Record<string, number>> {
  const raised = await ledger.query<{ object: string; height: number }>(
    `INSERT INTO ledger.fences (project, object) SELECT $1, unnest($2::text[])
     -- It need not wait for the disk: a crash that loses it also ends every transaction that it fenced off.
     WHERE set_config('synchronous_commit', 'off', true) IS NOT NULL
     ON CONFLICT (project, object) DO UPDATE SET height = fences.height + 1, raised_at = now()
     RETURNING object, height`,
    [project, objects],
  );
  return Object.fromEntries(raised.map(({ object, height }) => [object, height]));
}
