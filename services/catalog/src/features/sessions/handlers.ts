import type { MessageInitShape } from "@bufbuild/protobuf";
import { SessionProtocol, type SessionSchema, SessionService, TransactionState } from "@lakehouse/proto/v1";
import { enumValue, pageByPosition, timestampOf } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { recordAct } from "../../core/audit/records.ts";
import { oversees, requireAdministrator, requireOverseer } from "../../core/governance/access.ts";
import { type Caller, type Catalog, serve, signedIn } from "../../core/service/index.ts";
import { addSession, findSession, listedSessions, requireControl, type SessionRow } from "./records.ts";

const noSession = (): LakehouseError => new LakehouseError("NOT_FOUND", "You have no session with this id.");

function messageOf({ governance }: Caller, row: SessionRow): MessageInitShape<typeof SessionSchema> {
  return {
    id: row.id,
    principal: governance.principals.get(row.principal_id)?.name,
    project: row.project,
    protocol: enumValue(SessionProtocol, row.protocol),
    peer: row.peer,
    createTime: timestampOf(row.created_at),
    idleSince: timestampOf(row.idle_since),
    transaction: enumValue(TransactionState, row.transaction),
    holdsLocks: row.holds_locks,
  };
}

async function visibleSession(catalog: Catalog, { caller }: Caller, id: string): Promise<SessionRow> {
  const row = await findSession(catalog, id);
  if (row && (row.principal_id === caller.id || oversees(caller))) return row;
  throw noSession();
}

export const sessionApi = serve(SessionService, { callers: ["gateway"] }, (catalog) => ({
  async createSession({ project }, call) {
    const asking = await signedIn(catalog, call);
    return { session: messageOf(asking, await addSession(catalog, asking, { project }, call)) };
  },

  async getSession({ id }, call) {
    const asking = await signedIn(catalog, call);
    const row = await visibleSession(catalog, asking, id);
    if (row.ending) throw new LakehouseError("NOT_FOUND", `The session has ended. ${row.ending}`);
    return { session: messageOf(asking, row) };
  },

  async listSessions(request, call) {
    const asking = await signedIn(catalog, call);
    const { caller } = asking;
    if (request.all) requireOverseer(caller);
    const text = `${listedSessions("$1", "$2")} AND (position < $3) IS NOT FALSE ORDER BY position DESC LIMIT $4`;
    const { items, nextPageToken } = await pageByPosition(
      request,
      ({ position }: SessionRow) => position,
      (below, limit) => catalog.database.query<SessionRow>(text, [request.all, caller.id, below, limit]),
    );
    if (request.all) await recordAct(catalog.database, caller, { action: "lakehouse.session.list" });
    return { sessions: items.map((row) => messageOf(asking, row)), nextPageToken };
  },

  /** It is no command, because it changes no governance, and every script ends with it. */
  async deleteSession({ id }, call) {
    const asking = await signedIn(catalog, call);
    const { governance, caller } = asking;
    const row = await visibleSession(catalog, asking, id);
    const isOwn = row.principal_id === caller.id;
    if (!isOwn) requireAdministrator(caller);
    requireControl(caller, row);
    await catalog.database.transaction(async (transaction) => {
      const [ended] = await transaction.query(
        "UPDATE catalog.sessions SET ended_at = now(), ending = $2 WHERE id = $1 AND ended_at IS NULL RETURNING id",
        [id, isOwn ? "It was deleted." : "An administrator ended it."],
      );
      if (!ended || isOwn) return;
      await recordAct(transaction, caller, {
        action: "lakehouse.session.end",
        project: row.project,
        target: governance.principals.get(row.principal_id)?.name,
        details: { sessionId: row.id },
      });
    });
  },
}));
