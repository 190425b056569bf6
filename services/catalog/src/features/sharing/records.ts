/**
 * Shares as they are stored. They are read when they are needed, and not cached with the rest of governance. Every
 * change to them raises its counter all the same, so a plan that was made from older rows is not recorded.
 */

import type { Queryable } from "@lakehouse/database";
import { followMasks, type TableFollower } from "../../core/commits/effects.ts";
import type { Policy } from "../../core/governance/state.ts";

export interface Share {
  id: string;
  project: string;
  name: string;
  ownerId: string;
  createdAt: Date;
}

/** A table's name in a share. The table may not exist at present. */
export interface SharedName {
  schemaId: number;
  table: string;
  policies: Policy[];
}

export interface Recipient {
  id: string;
  shareId: string;
  label: string;
  createdAt: Date;
  lifetimeSeconds: number;
  tokenId: string;
  expiresAt: Date;
  revokedAt: Date | null;
  lastUsedAt: Date | null;
}

/** `condition` is SQL over the table's columns. Deleted shares are left out. */
export function readShares(database: Queryable, condition: string, values: unknown[]): Promise<Share[]> {
  return database.query<Share>(
    `SELECT id, project, name, owner_id AS "ownerId", created_at AS "createdAt"
     FROM catalog.shares WHERE deleted_at IS NULL AND ${condition}`,
    values,
  );
}

export function readSharedNames(database: Queryable, shareId: string, table?: string): Promise<SharedName[]> {
  return database.query<SharedName>(
    `SELECT schema_id AS "schemaId", table_name AS table, json_agg(policy ORDER BY id) AS policies
     FROM catalog.shared_tables WHERE share_id = $1 AND (table_name = $2) IS NOT FALSE GROUP BY 1, 2 ORDER BY 1, 2`,
    [shareId, table],
  );
}

/** Each with the newest of their tokens that meets `condition`, which is SQL over the recipient `r` and the token `t`. */
export function readRecipients(database: Queryable, condition: string, values: unknown[]): Promise<Recipient[]> {
  return database.query<Recipient>(
    `SELECT DISTINCT ON (r.id) r.id, share_id AS "shareId", label, created_at AS "createdAt", t.id AS "tokenId",
       lifetime_seconds AS "lifetimeSeconds",
       expires_at AS "expiresAt", revoked_at AS "revokedAt",
       (SELECT max(last_at) FROM catalog.recipient_requests WHERE recipient_id = r.id) AS "lastUsedAt"
     FROM catalog.recipients r JOIN catalog.recipient_tokens t ON t.recipient_id = r.id
     WHERE ${condition} ORDER BY r.id, t.position DESC`,
    values,
  );
}

/** Why their token doesn't work, if it doesn't. */
export function tokenProblem({ revokedAt, expiresAt }: Recipient): string | undefined {
  return revokedAt ? "was revoked" : expiresAt.getTime() <= Date.now() ? "has expired" : undefined;
}

/** The recipient's identity in the audit trail. No principal can have such a name. */
export function audited({ id, label }: Recipient): { id: string; name: string } {
  return { id, name: `recipient:${label.toLowerCase()}` };
}

/** A rename copies a table's shares to its new name, and their masks follow its columns. */
export const followSharedTable: TableFollower = async (transaction, { schemaId, name, renamedFrom, columns }) => {
  if (renamedFrom) {
    await transaction.query(
      `INSERT INTO catalog.shared_tables (share_id, schema_id, table_name, policy)
       SELECT share_id, schema_id, $2, policy FROM catalog.shared_tables
       WHERE schema_id = $1 AND table_name = $3 AND (share_id, policy) NOT IN (
         SELECT share_id, policy FROM catalog.shared_tables WHERE schema_id = $1 AND table_name = $2)`,
      [schemaId, name, renamedFrom],
    );
  }
  if (columns.length > 0) await followMasks(transaction, "catalog.shared_tables", [schemaId, name], columns);
};
