import { queryGauge } from "@lakehouse/database";
export const expiringTokens = queryGauge(
  "lakehouse_recipient_tokens_expiring",
  "Recipients' tokens that expire within seven days.",
  `SELECT count(*) AS value FROM catalog.recipient_tokens
   WHERE revoked_at IS NULL AND expires_at BETWEEN now() AND now() + interval '7 days'`,
);
