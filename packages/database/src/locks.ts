/** Advisory locks, by name: for the length of a transaction, or leased for work that lies outside one. */
import { addAbortListener } from "node:events";
import { allButOne, Gate } from "@lakehouse/runtime";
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

/** What a holder needs besides a connection. It gets them all at once, and holds none while it waits for another. */
export interface Needs {
  /** Whose share it takes them from. */
  party?: string;
  /** Admits it to an engine. It gives that place up while another process keeps it waiting for the locks. */
  engines?: Gate;
  /** How long its first try keeps that place. */
  patienceMs?: number;
  /** The locks' queues in this process, so that each lock takes one connection. */
  queues?: Gate[];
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
  needs?: Needs,
) => Promise<T>;

export const lockLeaseMs = 10_000;
export const lockQueueLength = 1000;

/** Makes Postgres notice that a lock's waiter has disconnected, and free its connection and its place in the queue. */
export const lockSessionOptions = { client_connection_check_interval: "500" };

export async function lockUntilCommit(transaction: Queryable, name: string): Promise<void> {
  await transaction.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [name]);
}

/** `database` is for locks alone, with `lockSessionOptions`, since each holder keeps one of its `size` connections. */
export function createLockLeases(database: Database, size: number): LeaseLocks {
  // Unlike a wait in the pool's own queue, a wait here can be aborted, and has no time limit.
  const connections = new Gate(size, lockQueueLength, allButOne(size, lockQueueLength));
  return async <Row, T>(
    take: Statement,
    signal: AbortSignal,
    work: (lease: LockLease<Row>) => Promise<T>,
    { party, engines, patienceMs = 500, queues = [] }: Needs = {},
  ) => {
    const gates = [...(engines ? [engines] : []), connections, ...queues];
    // Each try waits twice as long as the last, so that one wins even if engines and locks are never free together.
    for (let patience = patienceMs; ; patience *= 2) {
      using turn = await connections.enter(signal, party, gates);
      using stepAside = engines && setTimeout(() => turn.leave(engines), patience);
      const done = await underLocks(database, take, signal, async (lease: LockLease<Row>) => {
        clearTimeout(stepAside);
        return !engines || turn.rejoin(engines) ? { result: await work(lease) } : undefined;
      });
      if (done) return done.result;
    }
  };
}

async function underLocks<Row, T>(
  database: Database,
  take: Statement,
  signal: AbortSignal,
  work: (lease: LockLease<Row>) => Promise<T>,
): Promise<T> {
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
