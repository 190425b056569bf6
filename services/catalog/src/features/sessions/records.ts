import { lockUntilCommit } from "@lakehouse/database";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { findProject, requireWritingToken } from "../../core/governance/access.ts";
import { isUuid } from "../../core/governance/names.ts";
import type { Bearer } from "../../core/governance/state.ts";
import { type Caller, type Catalog, settingsOf } from "../../core/service/index.ts";
import { endDueSessions } from "./endings.ts";
import { sessionSettings } from "./settings.ts";

export interface SessionRow {
  id: string;
  position: number;
  principal_id: string;
  token_id: string;
  project: string;
  protocol: "api" | "postgres";
  peer: string;
  created_at: Date;
  idle_since: Date | null;
  transaction: "none" | "open" | "failed";
  holds_locks: boolean;
  state: Buffer;
  ending: string | null;
}

/** A query of the open sessions: everyone's, or one principal's. Both arguments are SQL. */
export const listedSessions = (all: string, principalId: string): string =>
  `SELECT * FROM catalog.sessions WHERE ended_at IS NULL AND (${all} OR principal_id = ${principalId})`;

/** With a lease, it is a wire connection's. */
export async function addSession(
  catalog: Catalog,
  { governance, caller }: Caller,
  { project, leaseId, cancelKey }: { project: string; leaseId?: string; cancelKey?: string },
  { peer }: Call,
): Promise<SessionRow> {
  const limit = settingsOf(catalog, sessionSettings).LAKEHOUSE_SESSIONS_PER_PRINCIPAL;
  const { name } = findProject(governance, caller, project);
  const [row] = await catalog.database.transaction(async (transaction) => {
    await lockUntilCommit(transaction, `sessions of ${caller.id}`);
    return transaction.query<SessionRow>(
      `INSERT INTO catalog.sessions (principal_id, token_id, project, protocol, peer, lease_id, cancel_key)
       SELECT $1, $2, $3, $4, $5, $6, $8
       WHERE (SELECT count(*) FROM catalog.sessions WHERE principal_id = $1 AND ended_at IS NULL) < $7 RETURNING *`,
      [caller.id, caller.token.id, name, leaseId ? "postgres" : "api", peer, leaseId, limit, cancelKey || null],
    );
  });
  if (row) return row;
  throw new LakehouseError("TOO_MANY_SESSIONS", `"${caller.name}" has ${limit} sessions, which is the limit.`, {
    hint: "End some, or ask whoever runs this lake to raise LAKEHOUSE_SESSIONS_PER_PRINCIPAL.",
  });
}

/** Anyone's, and also one that has ended lately. */
export async function findSession(catalog: Catalog, id: string): Promise<SessionRow | undefined> {
  if (!isUuid(id)) return undefined;
  await endDueSessions(catalog, { id });
  const [row] = await catalog.database.query<SessionRow>("SELECT * FROM catalog.sessions WHERE id = $1", [id]);
  return row;
}

/** A read-only token may use and end only the sessions that it made: another's may have writes to commit. */
export function requireControl(caller: Bearer, session: SessionRow): void {
  if (session.token_id !== caller.token.id) requireWritingToken(caller);
}
