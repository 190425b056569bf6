import { type CreateTokenRequest, IdentityService, type RevokeTokenRequest } from "@lakehouse/proto/v1";
import { pageByPosition } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied, requireAdministrator, requireOverseer, requireWritingToken } from "../governance/access.ts";
import { findPrincipal } from "../governance/actors.ts";
import { isUuid } from "../governance/names.ts";
import type { Bearer, Principal } from "../governance/state.ts";
import { addToken, newSecret, type TokenRow, tokenMessage } from "../identity/token-rows.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { type Caller, servePart, signedIn } from "../service/index.ts";
import { keepingWayIn } from "./ways-in.ts";

const dayMs = 86_400_000;
const defaultLifetimeMs = 90 * dayMs;
export const maxLifetimeMs = 3653 * dayMs;

/** Returns the named principal, by default the caller. To name someone else, the caller must pass `check`. */
function holder({ governance, caller }: Caller, name: string, check: (caller: Bearer) => void): Principal {
  if (!name || name.toLowerCase() === caller.name) return caller;
  check(caller);
  return findPrincipal(governance, name);
}

/** Validates a token's requested lifetime and converts it to milliseconds. 0 means the default. */
export function lifetimeOf(seconds: number): number {
  if (seconds < 0 || seconds * 1000 > maxLifetimeMs)
    throw new LakehouseError("INVALID_REQUEST", "A token lasts up to ten years.");
  return seconds * 1000 || defaultLifetimeMs;
}

/** Returns a new token's expiry. It can't outlive an API token that creates it, but can outlive a sign-in. */
function expiryFor({ token }: Bearer, wanted: Fields<CreateTokenRequest>, now: number): Date {
  const lifetimeMs = lifetimeOf(wanted.lifetimeSeconds);
  if (token.readOnly && !wanted.readOnly) throw denied("A read-only token can make only read-only tokens.");
  const latest = token.kind === "api" ? token.expiresAt.getTime() : Number.POSITIVE_INFINITY;
  if (now + wanted.lifetimeSeconds * 1000 > latest)
    throw denied(`A token can't outlast the one that makes it, which expires at ${token.expiresAt.toISOString()}.`);
  return new Date(Math.min(now + lifetimeMs, latest));
}

export const createToken = command(
  (request: Fields<CreateTokenRequest>) => ({
    action: "lakehouse.token.create",
    target: request.principal,
    readOnlyOk: true,
  }),
  async (changing, request) => {
    const { catalog, caller, transaction, act } = changing;
    const { label, readOnly } = request;
    const principal = holder(changing, request.principal, (asking) => {
      requireWritingToken(asking);
      requireAdministrator(asking);
    });
    if (principal !== caller && principal.kind === "user" && !catalog.settings.LAKEHOUSE_TOKENS_FOR_OTHERS) {
      throw denied("On this lake, nobody makes tokens for other people.", "They can sign in and make their own.");
    }
    if (principal.disabled) throw new LakehouseError("FAILED_PRECONDITION", `"${principal.name}" is disabled.`);
    if (label.length > 200) throw new LakehouseError("INVALID_REQUEST", "A token's label has up to 200 characters.");
    const secret = newSecret();
    const expiresAt = expiryFor(caller, request, Date.now());
    const token = { principalId: principal.id, secret, kind: "api", label, readOnly, expiresAt } as const;
    const row = (await addToken(transaction, token)) as TokenRow;
    act.target = principal.name;
    act.details = { tokenId: row.id, madeWith: caller.token.id, label, readOnly, expireTime: expiresAt };
    return { token: tokenMessage(row, principal), secret };
  },
);

export const revokeToken = command(
  ({ id }: Fields<RevokeTokenRequest>) => ({
    action: "lakehouse.token.revoke",
    details: { tokenId: id },
    readOnlyOk: true,
  }),
  async (changing, { id }) => {
    const { governance, caller, transaction, act } = changing;
    if (id !== caller.token.id) requireWritingToken(caller);
    const [row] = await keepingWayIn(changing, () =>
      transaction.query<{ principal_id: string }>(
        "UPDATE catalog.tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 AND (principal_id = $2 OR $3) RETURNING principal_id",
        [isUuid(id) ? id : null, caller.id, caller.administrator],
      ),
    );
    if (!row) throw new LakehouseError("NOT_FOUND", "You have no token with this id.");
    act.target = governance.principals.get(row.principal_id)?.name;
  },
);

export const tokenApi = servePart(IdentityService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createToken, revokeToken }),

  async listTokens(request, call) {
    const principal = holder(await signedIn(catalog, call), request.principal, requireOverseer);
    const text =
      "SELECT * FROM catalog.tokens WHERE principal_id = $1 AND (position < $2) IS NOT FALSE ORDER BY position DESC LIMIT $3";
    const { items, nextPageToken } = await pageByPosition(
      request,
      ({ position }: TokenRow) => position,
      (below, limit) => catalog.database.query<TokenRow>(text, [principal.id, below, limit]),
    );
    return { tokens: items.map((row) => tokenMessage(row, principal)), nextPageToken };
  },
}));
