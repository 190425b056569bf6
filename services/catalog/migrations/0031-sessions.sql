CREATE TABLE catalog.sessions (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  position bigint GENERATED ALWAYS AS IDENTITY,
  principal_id uuid NOT NULL REFERENCES catalog.principals,
  -- The token that made it.
  token_id uuid NOT NULL,
  project text NOT NULL,
  protocol text NOT NULL CHECK (protocol IN ('api', 'postgres')),
  peer text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- Set while a gateway holds it.
  lease_id uuid UNIQUE,
  renewed_at timestamptz NOT NULL DEFAULT now(),
  -- NULL while a statement runs.
  idle_since timestamptz DEFAULT now(),
  transaction text NOT NULL DEFAULT 'none' CHECK (transaction IN ('none', 'open', 'failed')),
  holds_locks boolean NOT NULL DEFAULT false,
  -- As of its last release. While a gateway holds it, it may have a branch whatever this says.
  has_branch boolean NOT NULL DEFAULT false,
  state bytea NOT NULL DEFAULT '',
  ended_at timestamptz,
  -- Why it ended, in a sentence for its client.
  ending text
);
CREATE INDEX ON catalog.sessions (principal_id) WHERE ended_at IS NULL;
CREATE INDEX ON catalog.sessions (ended_at) WHERE ended_at IS NOT NULL AND (has_branch OR lease_id IS NOT NULL);
COMMENT ON TABLE catalog.sessions IS 'not backed up';

-- 0.1.0 reads principals.writes_in_transactions during a rolling upgrade, and nothing else does.
-- The release after this one can drop it, with `-- needs: 0031-sessions.sql`.
