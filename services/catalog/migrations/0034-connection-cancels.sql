ALTER TABLE catalog.sessions
  -- For a wire connection, a digest of the key with which its client cancels statements.
  ADD COLUMN cancel_key text,
  -- Set until the gateway that holds the connection has been told.
  ADD COLUMN cancel_asked_at timestamptz;
CREATE INDEX ON catalog.sessions (cancel_key) WHERE ended_at IS NULL;
