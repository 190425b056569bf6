-- The idempotency keys of the last day's changes, each with its first answer.
CREATE TABLE catalog.request_keys (
  -- A digest of the principal's id and their key.
  id text PRIMARY KEY,
  claim_id uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
  -- Both are encrypted: a request and its answer may hold a secret. The answer is NULL while the request runs.
  fingerprint bytea NOT NULL,
  answer bytea,
  renewed_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON catalog.request_keys (renewed_at);

-- Why the remote's storage failed when it was last asked. Unlike `failure`, it stops no statement.
ALTER TABLE catalog.remotes ADD storage_failure text;

-- How long each of a recipient's tokens lasts. The history knows when the present one was made.
ALTER TABLE catalog.recipients ADD lifetime_seconds integer NOT NULL DEFAULT 7776000;
UPDATE catalog.recipients r SET lifetime_seconds = least(greatest(1, round(extract(epoch FROM expires_at - made_at))), 3653 * 86400)
FROM (
  SELECT DISTINCT ON (recipient_id) recipient_id, expires_at,
    (SELECT min(started_at) FROM catalog.history WHERE source = 'recipient_tokens' AND fact ->> 'id' = t.id::text) AS made_at
  FROM catalog.recipient_tokens t ORDER BY recipient_id, position DESC
) newest WHERE recipient_id = r.id AND made_at IS NOT NULL;

-- When its SQL was last set, and the newest snapshot that its rows are known to reflect, if they are from that SQL.
ALTER TABLE catalog.materialized_views ADD defined_at timestamptz, ADD fresh_snapshot_id bigint;
UPDATE catalog.materialized_views
SET fresh_snapshot_id = CASE WHEN outcome = 'failed' THEN built_snapshot_id ELSE tried_snapshot_id END
WHERE built_at IS NOT NULL;
