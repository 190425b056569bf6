-- One row for each change of governance, and for each attempt at a statement, written before it runs.
CREATE TABLE catalog.audit_records (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  time timestamptz NOT NULL DEFAULT now(),
  principal_id uuid,
  principal text NOT NULL,
  action text NOT NULL,
  project text NOT NULL,
  target text NOT NULL DEFAULT '',
  details jsonb NOT NULL DEFAULT '{}',
  statement_id uuid,
  attempt integer,
  sql text,
  tables_read text[] NOT NULL DEFAULT '{}',
  tables_written text[] NOT NULL DEFAULT '{}',
  -- Read through a view or by a policy, and not for the caller to know of.
  tables_behind text[] NOT NULL DEFAULT '{}',
  -- What settling must do if the statement commits, beyond what it can see in the commit.
  intent jsonb,
  -- With no outcome by then, the statement is lost.
  due_at timestamptz,
  UNIQUE (statement_id, attempt)
);
CREATE INDEX ON catalog.audit_records (principal_id, id);

CREATE TABLE catalog.statement_outcomes (
  statement_id uuid PRIMARY KEY,
  state text NOT NULL CHECK (state IN ('succeeded', 'failed', 'refused', 'cancelled')),
  snapshot_id bigint NOT NULL DEFAULT 0,
  row_count bigint NOT NULL DEFAULT 0,
  duration_ms integer NOT NULL DEFAULT 0,
  retries integer NOT NULL DEFAULT 0,
  cached boolean NOT NULL DEFAULT false,
  error_reason text NOT NULL DEFAULT '',
  error_message text NOT NULL DEFAULT ''
);

CREATE FUNCTION catalog.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'the audit trail is append-only';
END
$$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON catalog.audit_records
  EXECUTE FUNCTION catalog.refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON catalog.statement_outcomes
  EXECUTE FUNCTION catalog.refuse_change();

CREATE TABLE catalog.statement_cancellations (statement_id uuid PRIMARY KEY);

-- What each commit did to each table and view.
CREATE TABLE catalog.table_versions (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  table_id bigint NOT NULL,
  snapshot_id bigint NOT NULL,
  time timestamptz NOT NULL,
  operation text NOT NULL,
  statement_ids uuid[] NOT NULL,
  row_count bigint,
  PRIMARY KEY (schema_id, table_name, snapshot_id)
);
CREATE INDEX ON catalog.table_versions (schema_id, table_id);

CREATE TABLE catalog.events (
  position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  time timestamptz NOT NULL DEFAULT now(),
  type text NOT NULL,
  project text NOT NULL,
  subject text NOT NULL,
  data jsonb NOT NULL,
  published boolean NOT NULL DEFAULT false
);
CREATE INDEX ON catalog.events (position) WHERE NOT published;
