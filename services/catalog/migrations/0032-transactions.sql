-- The writes that a COMMIT was to commit. They have committed if it has succeeded.
CREATE TABLE catalog.transaction_writes (
  statement_id uuid NOT NULL,
  commit_id uuid NOT NULL,
  PRIMARY KEY (statement_id, commit_id)
);
