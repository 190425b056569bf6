/**
 * Has every executor drop what it has cached of a project, and learns when each has. Nothing calls all replicas of
 * query, and NATS may be down, so both the order and the answers go through the ledger.
 */
import type { Queryable } from "@lakehouse/database";

/** The number of the last purge, by project. */
export type Purges = Record<string, number>;

export const beatMs = 1000;

/** Gives the purge's number. */
export async function orderPurge(ledger: Queryable, project: string): Promise<number> {
  const [row] = await ledger.query<{ count: number }>(
    "INSERT INTO ledger.purges VALUES ($1) ON CONFLICT (project) DO UPDATE SET count = purges.count + 1 RETURNING count",
    [project],
  );
  return row?.count ?? 0;
}

/** Records that an executor is alive and has done these purges, and gives those that have been ordered. */
export async function beat(ledger: Queryable, executorId: string, done: Purges): Promise<Purges> {
  const rows = await ledger.query<{ project: string; count: number }>(
    `WITH seen AS (
       INSERT INTO ledger.executors SELECT $1, $2 WHERE set_config('synchronous_commit', 'off', true) IS NOT NULL
       ON CONFLICT (id) DO UPDATE SET purged = excluded.purged, seen_at = excluded.seen_at
     ) TABLE ledger.purges`,
    [executorId, JSON.stringify(done)],
  );
  return Object.fromEntries(rows.map(({ project, count }) => [project, count]));
}

export async function leave(ledger: Queryable, executorId: string): Promise<void> {
  const text = "DELETE FROM ledger.executors WHERE id = $1 OR seen_at < now() - interval '1 hour'";
  await ledger.query(text, [executorId]);
}

/** How many executors have done a purge, are still to, or have been silent for `silenceMs` without doing it. */
export async function purgeProgress(ledger: Queryable, project: string, purge: number, silenceMs: number) {
  const [row] = await ledger.query<{ emptied: number; waiting: number; silent: number }>(
    `SELECT count(*) FILTER (WHERE done) AS emptied, count(*) FILTER (WHERE NOT done AND alive) AS waiting,
       count(*) FILTER (WHERE NOT done AND NOT alive) AS silent
     FROM (
       SELECT coalesce((purged ->> $1)::bigint, 0) >= $2 AS done, seen_at > now() - $3 * interval '1 ms' AS alive
       FROM ledger.executors WHERE seen_at > now() - interval '1 hour'
     ) executors`,
    [project, purge, Math.max(silenceMs, 3 * beatMs)],
  );
  return row ?? { emptied: 0, waiting: 0, silent: 0 };
}
