/** Finds the principal that a bearer token belongs to. */
import { createHash } from "node:crypto";
import type { Queryable } from "@lakehouse/database";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Bearer, Governance } from "../governance/state.ts";
import type { GovernanceStore } from "../store/governance-store.ts";
import type { FailedSignIn } from "./failures.ts";

/** Inside a transaction, pass its connection. */
export type Authenticator = (governance: Governance, call: Call, transaction?: Queryable) => Promise<Bearer>;

type Stored = Bearer["token"] & { principalId: string; revoked: boolean; lastUsedAt: Date | null };

const lookUp = `SELECT id, kind, read_only AS "readOnly", expires_at AS "expiresAt", principal_id AS "principalId",
  revoked_at IS NOT NULL AS revoked, last_used_at AS "lastUsedAt" FROM catalog.tokens WHERE hash = $1`;
const lastUseEveryMs = 60_000;

export function hashToken(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

export function createAuthenticator(
  database: Queryable,
  store: GovernanceStore,
  failedSignIn: FailedSignIn,
): Authenticator {
  // Revoking raises the governance counter, so tokens are cached per governance state, and dropped with it.
  const known = new WeakMap<Governance, Map<string, Stored>>();

  async function find(governance: Governance, token: string, from: Queryable): Promise<Stored | undefined> {
    const hash = hashToken(token);
    const tokens = known.get(governance) ?? new Map<string, Stored>();
    known.set(governance, tokens);
    const stored = tokens.get(hash.toString("hex")) ?? (await from.query<Stored>(lookUp, [hash]))[0];
    if (stored) tokens.set(hash.toString("hex"), stored);
    return stored;
  }

  return async (governance, call, transaction) => {
    const stored = await find(governance, call.token ?? "", transaction ?? database);
    let principal = stored && governance.principals.get(stored.principalId);
    // A cached state may be older than the principal, or than their being enabled again.
    if (stored && !transaction && (!principal || principal.disabled))
      principal = (await store.current()).principals.get(stored.principalId);

    if (!stored || !principal || stored.revoked || principal.disabled || stored.expiresAt.getTime() <= Date.now()) {
      const problem = !stored ? "is unknown" : stored.revoked || principal?.disabled ? "was revoked" : "has expired";
      const error = new LakehouseError("UNAUTHENTICATED", `The token ${problem}.`, {
        hint: "Sign in again, or get a new API token.",
      });
      // A command's transaction holds the governance lock, so it fails at once and doesn't wait for `failedSignIn`.
      return transaction ? Promise.reject(error) : failedSignIn(call, error, principal?.name);
    }
    if (!transaction && Date.now() - (stored.lastUsedAt?.getTime() ?? 0) > lastUseEveryMs) {
      stored.lastUsedAt = new Date();
      await database.query("UPDATE catalog.tokens SET last_used_at = now() WHERE id = $1", [stored.id]);
    }
    return { ...principal, token: stored };
  };
}
