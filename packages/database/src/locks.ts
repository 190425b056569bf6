/** Advisory locks, by name: for the length of a transaction, or leased for work that lies outside one. */
import { addAbortListener } from "node:events";
import { createGate } from "@lakehouse/runtime";
import type { Database, Queryable, Session } from "./database.ts";

export interface Statement {
  text: string;
  values: unknown[];
}

export interface LockLease<Row> {
  /** What the statement that took the locks gave. */
  rows: Row[];
  /** The connection that holds the locks. If it still answers a query, the locks have been held throughout. */
  session: Queryable;
  /** Aborts once the connection is known to have ended. */
  lost: AbortSignal;
}

/**
 * Runs `work` under the session locks that `take` takes. `signal` ends only the wait for them.
 *
 * `take` also sets `idle_session_timeout` to `lockLeaseMs`, so Postgres ends the session of a holder that has gone
 * quiet. That holder may wake and go on, so its work needs a fence or a last check.
 */
export type LeaseLocks = <Row, T>(
  take: Statement,
  signal: AbortSignal,
  work: (lease: LockLease<Row>) => Promise<T>,
) => Promise<T>;

export const lockLeaseMs = 10_000;
export const lockQueueLength = 1000;

/** Makes Postgres notice that a lock's waiter has disconnected, and free its connection and its place in the queue. */
export const lockSessionOptions = "-c client_connection_check_interval=500";

export async function lockUntilCommit(transaction: Queryable, name: string): Promise<void> {
  await transaction.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [name]);
}

/** `database` is for locks alone, with `lockSessionOptions`, since each holder keeps one of its `size` connections. */
export function createLockLeases(database: Database, size: number): LeaseLocks {
  // Unlike a wait in the pool's own queue, a wait here can be aborted, and has no time limit.
  const connections = createGate(size, lockQueueLength);
  return <Row, T>(take: Statement, signal: AbortSignal, work: (lease: LockLease<Row>) => Promise<T>) =>
    connections.pass(signal, async () => {
      const session = await database.session();
      const lost = new AbortController();
      let renewal: NodeJS.Timeout | undefined;
      try {
        const rows = await waitForLocks<Row>(session, take, signal);
        renewal = setInterval(() => session.query("SELECT").catch((error) => lost.abort(error)), lockLeaseMs / 5);
        return await work({ rows, session, lost: lost.signal });
      } finally {
        clearInterval(renewal);
        // Not awaited: the next holder waits for this unlock in Postgres anyway.
        void session.query("SELECT pg_advisory_unlock_all(), set_config('idle_session_timeout', '0', false)").then(
          () => session.release(),
          () => session.release(true),
        );
      }
    });
}

/** Runs a statement that waits for locks. Giving up ends the session, which is the one way to leave the queue. */
export async function waitForLocks<Row>(session: Session, take: Statement, signal: AbortSignal): Promise<Row[]> {
  signal.throwIfAborted();
  using _ = addAbortListener(signal, () => session.release(true));
  try {
    return await session.query<Row>(take.text, take.values);
  } finally {
    signal.throwIfAborted();
  }
}
