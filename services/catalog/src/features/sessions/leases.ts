import { type SessionLease, SessionLeaseService } from "@lakehouse/proto/internal";
import { TransactionState } from "@lakehouse/proto/v1";
import { enumWord } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Catalog, serve, signedIn } from "../../core/service/index.ts";
import { endDueSessions, leaseAbandoned, leaseMs } from "./endings.ts";
import { addSession, findSession, requireControl, type SessionRow } from "./records.ts";

const transactionOf = (lease?: SessionLease): string => enumWord(TransactionState, lease?.transaction ?? 0) ?? "none";

/** The row of a session that stays idle is written only a few times in each lease. */
async function renew({ database }: Catalog, leases: SessionLease[]): Promise<void> {
  const reports = leases.map((lease) => ({ ...lease, transaction: transactionOf(lease) }));
  await database.query(
    `UPDATE catalog.sessions s SET renewed_at = now(), idle_since = now() - "idleMs" * interval '1 ms',
       transaction = report.transaction, holds_locks = "holdsLocks"
     FROM json_to_recordset($1) AS report(id uuid, transaction text, "holdsLocks" boolean, "idleMs" integer)
     WHERE lease_id = report.id AND (coalesce("idleMs", 0) < $2::int OR renewed_at < now() - $2 * interval '1 ms')`,
    [JSON.stringify(reports), leaseMs / 4],
  );
}

async function endingsOf({ database }: Catalog, leaseIds: string[]): Promise<Record<string, string>> {
  const rows = await database.query<{ lease_id: string; ending: string | null }>(
    `SELECT lease_id, ending FROM unnest($1::uuid[]) lease_id LEFT JOIN catalog.sessions USING (lease_id)
     WHERE id IS NULL OR ended_at IS NOT NULL`,
    [leaseIds],
  );
  return Object.fromEntries(rows.map((row) => [row.lease_id, row.ending ?? "Its gateway's lease on it lapsed."]));
}

async function takeCancels({ database }: Catalog, leaseIds: string[]): Promise<Record<string, number>> {
  const rows = await database.query<{ lease_id: string; ms: number }>(
    `UPDATE catalog.sessions s SET cancel_asked_at = NULL FROM catalog.sessions old
     WHERE s.id = old.id AND old.lease_id = ANY($1) AND s.cancel_asked_at = old.cancel_asked_at
     RETURNING old.lease_id, least(extract(epoch FROM clock_timestamp() - old.cancel_asked_at) * 1000, 1e9)::int AS ms`,
    [leaseIds],
  );
  return Object.fromEntries(rows.map((row) => [row.lease_id, row.ms]));
}

export const leaseApi = serve(SessionLeaseService, { callers: ["gateway"] }, (catalog) => ({
  async openConnection(request, call) {
    return { sessionId: (await addSession(catalog, await signedIn(catalog, call), request, call)).id };
  },

  async claimSession({ leaseId, sessionId }, call) {
    const { caller } = await signedIn(catalog, call);
    const found = await findSession(catalog, sessionId);
    if (found?.principal_id !== caller.id) {
      throw new LakehouseError("SESSION_ENDED", "You have no session with this id.", { hint: "Make a new one." });
    }
    requireControl(caller, found);
    if (found.protocol === "postgres") {
      throw new LakehouseError("FAILED_PRECONDITION", "Only its own connection can use a Postgres session.");
    }
    const [row] = await catalog.database.query<SessionRow>(
      `WITH claimed AS (
         UPDATE catalog.sessions SET lease_id = $2, renewed_at = now(), idle_since = NULL
         WHERE id = $1 AND ended_at IS NULL AND coalesce(lease_id, $2) = $2 RETURNING *
       ) TABLE claimed UNION ALL SELECT * FROM catalog.sessions WHERE id = $1 AND ended_at IS NOT NULL`,
      [sessionId, leaseId],
    );
    if (!row) {
      throw new LakehouseError("SESSION_BUSY", "The session is running another statement.", {
        hint: "Wait for its answer, or use a session for each thread.",
      });
    }
    return { project: row.project, defaultSchema: caller.defaultSchema, state: row.state, ending: row.ending ?? "" };
  },

  async releaseSession({ lease, state, hasBranch, ending }) {
    await catalog.database.query(
      `UPDATE catalog.sessions SET lease_id = NULL, idle_since = now(), transaction = $2, holds_locks = $3, state = $4,
         has_branch = $5, ending = coalesce(ending, $6), ended_at = coalesce(ended_at, CASE WHEN $6 IS NOT NULL THEN now() END)
       WHERE lease_id = $1`,
      [lease?.id, transactionOf(lease), lease?.holdsLocks, Buffer.from(state), hasBranch, ending || null],
    );
  },

  async renewLeases({ leases, steadyMs }) {
    const renewed = leases.map(({ id }) => id);
    if (leases.length > 0) await renew(catalog, leases);
    const receiving = leases.filter(({ receivesRows }) => receivesRows).map(({ id }) => id);
    await endDueSessions(catalog, { renewed, receiving, lapses: steadyMs >= leaseMs / 2 });
    const endings = leases.length > 0 ? await endingsOf(catalog, renewed) : {};
    const abandoned = await leaseAbandoned(catalog);
    return { endings, abandoned, cancels: leases.length > 0 ? await takeCancels(catalog, renewed) : {} };
  },

  async cancelConnection({ cancelKey }) {
    await catalog.database.query(
      "UPDATE catalog.sessions SET cancel_asked_at = now() WHERE cancel_key = $1 AND ended_at IS NULL",
      [cancelKey],
    );
  },
}));
