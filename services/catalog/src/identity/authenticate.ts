/** Finds whose a bearer token is. */
import { createHash } from "node:crypto";
import type { Queryable } from "@lakehouse/database/database";
import type { Call } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Governance, Principal } from "../governance/state.ts";
import type { GovernanceStore } from "../governance/store.ts";

/** Inside a transaction, pass its connection. */
export type Authenticator = (governance: Governance, call: Call, transaction?: Queryable) => Promise<Principal>;

interface Stored {
  principal_id: string;
  expires_at: Date;
}

export function hashToken(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function refused(message: string): LakehouseError {
  return new LakehouseError("UNAUTHENTICATED", message, {
    hint: "Send a valid token. An administrator can make you one.",
  });
}

export function createAuthenticator(database: Queryable, store: GovernanceStore): Authenticator {
  // Revoking raises the governance counter, so a token is remembered only for as long as one state is.
  const known = new WeakMap<Governance, Map<string, Stored>>();
  return async (governance, { token }, transaction) => {
    if (!token) throw refused("The request has no bearer token.");
    const hash = hashToken(token);
    const tokens = known.get(governance) ?? new Map<string, Stored>();
    known.set(governance, tokens);
    const lookUp = "SELECT principal_id, expires_at FROM catalog.tokens WHERE hash = $1 AND revoked_at IS NULL";
    const stored =
      tokens.get(hash.toString("hex")) ?? (await (transaction ?? database).query<Stored>(lookUp, [hash]))[0];
    if (!stored) throw refused("The token is unknown, or was revoked.");
    tokens.set(hash.toString("hex"), stored);
    if (stored.expires_at.getTime() <= Date.now()) throw refused("The token has expired.");

    const cached = governance.principals.get(stored.principal_id);
    // A cached state may be older than the principal, or than their being enabled again.
    const principal =
      transaction || (cached && !cached.disabled)
        ? cached
        : (await store.current()).principals.get(stored.principal_id);
    if (!principal || principal.disabled) throw refused("The token's principal is disabled.");
    return principal;
  };
}
