/** Queues scheduled jobs once across all replicas, either at an interval or when a table's state calls for one. */

import { type Database, lockUntilCommit, type Queryable } from "@lakehouse/database";
import { enqueue, type Order } from "./records.ts";
import type { JobKind } from "./run.ts";

/**
 * Runs `begin` on one replica if `everyMs` have passed since its last run, or since the schedule was created. `begin`
 * should only enqueue jobs, in the transaction that it is given, so that a crash can't lose a run.
 */
export function whenDue(
  database: Database,
  name: string,
  everyMs: number,
  begin: (transaction: Queryable) => Promise<unknown>,
): Promise<void> {
  return database.transaction(async (transaction) => {
    await transaction.query("INSERT INTO maintenance.schedules (name) VALUES ($1) ON CONFLICT DO NOTHING", [name]);
    const due = await transaction.query(
      `UPDATE maintenance.schedules SET last_at = now()
       WHERE name = $1 AND last_at <= now() - $2 * interval '1 ms' RETURNING name`,
      [name, everyMs],
    );
    if (due.length > 0) await begin(transaction);
  });
}

/**
 * Queues a job unless the table has one of that kind queued or running, and returns whether it did. `turn` names the
 * state that made it due. If a job for the same turn failed, none is queued for `retryAfterMs`. If it was cancelled,
 * none is queued until another job for the table has succeeded.
 */
export function enqueueTurn<Request extends { turn?: string }>(
  database: Database,
  kind: JobKind<Request>,
  order: Order<Request>,
  retryAfterMs: number,
): Promise<boolean> {
  return database.transaction(async (transaction) => {
    await lockUntilCommit(transaction, `turns of ${kind.name}`);
    const taken = await transaction.query(
      `WITH own AS NOT MATERIALIZED (SELECT * FROM maintenance.jobs WHERE project = $1 AND target = $2 AND kind = $3)
       SELECT FROM own job WHERE due_at IS NOT NULL OR request ->> 'turn' = $4 AND CASE state
         WHEN 'cancelled' THEN NOT EXISTS (SELECT FROM own WHERE state = 'succeeded' AND position > job.position)
         ELSE state <> 'succeeded' AND ended_at > now() - $5 * interval '1 ms' END LIMIT 1`,
      [order.project, order.table?.target, kind.name, order.request.turn, retryAfterMs],
    );
    if (taken.length === 0) await enqueue(transaction, kind, order);
    return taken.length === 0;
  });
}
