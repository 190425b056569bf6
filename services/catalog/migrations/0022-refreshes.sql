-- What each refresh of a materialized view was planned from, until the next one's outcome is recorded.
CREATE TABLE catalog.planned_refreshes (
  statement_id uuid PRIMARY KEY,
  schema_id bigint NOT NULL,
  table_name text NOT NULL,
  planned_at timestamptz NOT NULL,
  ran_as uuid NOT NULL,
  details jsonb NOT NULL,
  recorded boolean NOT NULL DEFAULT false,
  FOREIGN KEY (schema_id, table_name) REFERENCES catalog.materialized_views ON DELETE CASCADE
);
CREATE INDEX ON catalog.planned_refreshes (schema_id, table_name);

-- When its SQL was set, until a job to build it has been queued.
ALTER TABLE catalog.materialized_views ADD COLUMN unbuilt_since timestamptz;
