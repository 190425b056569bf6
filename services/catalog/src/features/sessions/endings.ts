/** When a session ends by itself, and who cleans up after it. */
import { type Catalog, settingsOf } from "../../core/service/index.ts";
import { sessionSettings } from "./settings.ts";

export const leaseMs = 10_000;
const dropsAtOnce = 20;

interface Scope {
  /** Only this session. */
  id?: string;
  /** The leases that have just been renewed. Of other held sessions, the time of the last statement may be stale. */
  renewed?: string[];
  /** Those of them that are in the middle of a COPY FROM STDIN. */
  receiving?: string[];
  /** Whether a lapsed lease shows that its gateway is gone. */
  lapses?: boolean;
}

/** A failover ends every session, because it may have lost a session's newest state, and with it some of its writes. */
export async function endDueSessions(catalog: Catalog, scope: Scope): Promise<void> {
  const { id, renewed = [], receiving = [], lapses = false } = scope;
  const settings = settingsOf(catalog, sessionSettings);
  await catalog.database.query(
    `WITH judged AS (
       SELECT s.id, CASE
         WHEN p.disabled OR t.revoked_at IS NOT NULL THEN 'Its token was revoked.'
         WHEN t.id IS NULL OR t.expires_at <= now() THEN 'Its token has expired.'
         WHEN s.created_at < (SELECT max(noticed_at) FROM catalog.failovers) THEN 'The database failed over.'
         WHEN lease_id <> ALL($2) AND lease_id IS NOT NULL THEN
           CASE WHEN $3 AND renewed_at < now() - $4 * interval '1 ms' THEN 'The gateway that held it was lost.' END
         WHEN holds_locks AND idle_since < now() - $5::int * interval '1 s' THEN
           format('It was idle for over %s seconds in a transaction that had written.', $5)
         WHEN lease_id = ANY($7) AND idle_since < now() - $5::int * interval '1 s' THEN
           format('It was idle for over %s seconds in the middle of a COPY.', $5)
         WHEN idle_since < now() - $6::int * interval '1 s' THEN format('It was idle for over %s seconds.', $6)
       END AS ending
       FROM catalog.sessions s JOIN catalog.principals p ON p.id = principal_id LEFT JOIN catalog.tokens t ON t.id = token_id
       WHERE ended_at IS NULL AND ${id ? "s.id = $1" : "$1::uuid IS NULL"}
     ), due AS (
       SELECT id, judged.ending FROM judged JOIN catalog.sessions s USING (id)
       WHERE judged.ending IS NOT NULL AND ended_at IS NULL FOR UPDATE OF s SKIP LOCKED
     ) UPDATE catalog.sessions s SET ended_at = now(), ending = due.ending FROM due WHERE s.id = due.id`,
    [
      id,
      renewed,
      lapses,
      leaseMs,
      settings.LAKEHOUSE_TRANSACTION_IDLE_SECONDS,
      settings.LAKEHOUSE_SESSION_IDLE_SECONDS,
      receiving,
    ],
  );
}

/** Leases out ended sessions that may still have a branch, first those that hold locks. Gives their ids by the leases'. */
export async function leaseAbandoned({ database }: Catalog): Promise<Record<string, string>> {
  const rows = await database.query<{ id: string; lease_id: string }>(
    `WITH abandoned AS (
       SELECT id FROM catalog.sessions WHERE ended_at IS NOT NULL AND (has_branch OR lease_id IS NOT NULL)
         AND (lease_id IS NULL OR renewed_at < now() - $1 * interval '1 ms')
       ORDER BY holds_locks DESC, renewed_at DESC LIMIT $2 FOR UPDATE SKIP LOCKED
     ) UPDATE catalog.sessions s SET lease_id = gen_random_uuid(), renewed_at = now() FROM abandoned
     WHERE s.id = abandoned.id RETURNING s.id, lease_id`,
    [leaseMs, dropsAtOnce],
  );
  return Object.fromEntries(rows.map(({ id, lease_id }) => [lease_id, id]));
}

/** A session of the API is kept for a day, so that its client can learn why it ended. */
export async function forgetEnded({ database }: Catalog): Promise<void> {
  await database.query(
    `DELETE FROM catalog.sessions WHERE ended_at IS NOT NULL AND NOT has_branch AND lease_id IS NULL
       AND (protocol = 'postgres' OR ended_at < now() - interval '1 day')`,
    [],
  );
}
