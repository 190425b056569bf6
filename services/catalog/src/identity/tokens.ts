import { randomBytes } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database/database";
import type { IdentityService, TokenSchema } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { pageByPosition } from "@lakehouse/rpc/paging";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { requireAdministrator } from "../governance/access.ts";
import { findPrincipal } from "../governance/actors.ts";
import { isUuid } from "../governance/names.ts";
import { type Caller, change, signedIn } from "../governance/requests.ts";
import type { Principal } from "../governance/state.ts";
import { hashToken } from "./authenticate.ts";

interface Row {
  id: string;
  position: number;
  label: string;
  created_at: Date;
  expires_at: Date;
  revoked_at: Date | null;
}

const day = 86_400;
const defaultLifetimeSeconds = 90 * day;
export const maxLifetimeSeconds = 3653 * day;

function toMessage(row: Row, { name }: Principal): MessageInitShape<typeof TokenSchema> {
  return {
    tokenId: row.id,
    principal: name,
    label: row.label,
    createTime: timestampFromDate(row.created_at),
    expireTime: timestampFromDate(row.expires_at),
    revokeTime: row.revoked_at ? timestampFromDate(row.revoked_at) : undefined,
  };
}

export async function addToken(
  transaction: Queryable,
  principalId: string,
  secret: string,
  label: string,
  lifetimeSeconds: number,
): Promise<Row> {
  const [row] = await transaction.query<Row>(
    "INSERT INTO catalog.tokens (principal_id, hash, label, expires_at) VALUES ($1, $2, $3, now() + $4 * interval '1 s') RETURNING *",
    [principalId, hashToken(secret), label, lifetimeSeconds],
  );
  return row as Row;
}

/** The caller or, for an administrator, whoever is named. */
function holder({ governance, caller }: Caller, name: string): Principal {
  if (!name || name.toLowerCase() === caller.name) return caller;
  requireAdministrator(caller);
  return findPrincipal(governance, name);
}

export function tokenHandlers(
  catalog: Catalog,
): Pick<Handlers<typeof IdentityService>, "createToken" | "listTokens" | "revokeToken"> {
  return {
    createToken: ({ principal: name, label, lifetimeSeconds }, call) =>
      change(catalog, call, { action: "lakehouse.token.create", target: name }, async (changing) => {
        const principal = holder(changing, name);
        if (principal.disabled) throw new LakehouseError("FAILED_PRECONDITION", `"${principal.name}" is disabled.`);
        if (lifetimeSeconds < 0 || lifetimeSeconds > maxLifetimeSeconds || label.length > 200) {
          throw new LakehouseError(
            "INVALID_REQUEST",
            "A token lasts up to ten years, and its label has up to 200 characters.",
          );
        }
        const secret = `lh_${randomBytes(32).toString("base64url")}`;
        const row = await addToken(
          changing.transaction,
          principal.id,
          secret,
          label,
          lifetimeSeconds || defaultLifetimeSeconds,
        );
        Object.assign(changing.act, {
          target: principal.name,
          details: { tokenId: row.id, label, expireTime: row.expires_at },
        });
        return { token: toMessage(row, principal), secret };
      }),

    async listTokens(request, call) {
      const principal = holder(await signedIn(catalog, call), request.principal);
      const text =
        "SELECT * FROM catalog.tokens WHERE principal_id = $1 AND (position < $2) IS NOT FALSE ORDER BY position DESC LIMIT $3";
      const { items, nextPageToken } = await pageByPosition(
        request,
        ({ position }: Row) => position,
        (below, limit) => catalog.database.query<Row>(text, [principal.id, below, limit]),
      );
      return { tokens: items.map((row) => toMessage(row, principal)), nextPageToken };
    },

    revokeToken: ({ tokenId }, call) =>
      change(
        catalog,
        call,
        { action: "lakehouse.token.revoke", details: { tokenId } },
        async ({ governance, caller, transaction, act }) => {
          const [row] = await transaction.query<{ principal_id: string }>(
            "UPDATE catalog.tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 AND (principal_id = $2 OR $3) RETURNING principal_id",
            [isUuid(tokenId) ? tokenId : null, caller.id, caller.administrator],
          );
          if (!row) throw new LakehouseError("NOT_FOUND", "You have no token with this id.");
          act.target = governance.principals.get(row.principal_id)?.name;
          return {};
        },
      ),
  };
}
