/** Tokens as they are stored: only ever by their hash. */
import { randomBytes } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database";
import { TokenKind, type TokenSchema } from "@lakehouse/proto/v1";
import { timestampOf } from "@lakehouse/rpc";
import type { Bearer, Principal } from "../governance/state.ts";
import { hashToken } from "./authenticate.ts";

export interface TokenRow {
  id: string;
  position: number;
  kind: Bearer["token"]["kind"];
  label: string;
  read_only: boolean;
  created_at: Date;
  expires_at: Date;
  revoked_at: Date | null;
  last_used_at: Date | null;
}

export interface NewToken {
  principalId: string;
  secret: string;
  kind: TokenRow["kind"];
  label: string;
  expiresAt: Date;
  readOnly?: boolean;
  origin?: Buffer;
}

export function newSecret(): string {
  return `lh_${randomBytes(32).toString("base64url")}`;
}

/** Undefined if there already is, or was, a token with this secret or from this origin. */
export async function addToken(transaction: Queryable, token: NewToken): Promise<TokenRow | undefined> {
  const { principalId, secret, kind, label, expiresAt, readOnly = false, origin } = token;
  const [row] = await transaction.query<TokenRow>(
    `INSERT INTO catalog.tokens (principal_id, hash, kind, label, expires_at, read_only, origin)
     VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING *`,
    [principalId, hashToken(secret), kind, label, expiresAt, readOnly, origin],
  );
  return row;
}

/** Unless it was revoked. */
export async function findToken(database: Queryable, secret: string): Promise<TokenRow | undefined> {
  const text = "SELECT * FROM catalog.tokens WHERE hash = $1 AND revoked_at IS NULL";
  return (await database.query<TokenRow>(text, [hashToken(secret)]))[0];
}

export function tokenMessage(row: TokenRow, { name }: Principal): MessageInitShape<typeof TokenSchema> {
  return {
    id: row.id,
    principal: name,
    kind: row.kind === "api" ? TokenKind.API : TokenKind.SIGN_IN,
    label: row.label,
    readOnly: row.read_only,
    createTime: timestampOf(row.created_at),
    expireTime: timestampOf(row.expires_at),
    revokeTime: timestampOf(row.revoked_at),
    lastUseTime: timestampOf(row.last_used_at),
  };
}
