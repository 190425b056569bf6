import type { Queryable } from "@lakehouse/database/database";
import { gauge } from "@lakehouse/runtime/metrics";

const expiring = gauge("lakehouse_recipient_tokens_expiring", "Recipients' tokens that expire within seven days.");

/** Gives the function that stops it. */
export function followExpiringTokens(database: Queryable): () => void {
  return expiring.follow(() =>
    database.query<{ value: number }>(
      `SELECT count(*) AS value FROM catalog.recipient_tokens
       WHERE revoked_at IS NULL AND expires_at BETWEEN now() AND now() + interval '7 days'`,
      [],
    ),
  );
}
