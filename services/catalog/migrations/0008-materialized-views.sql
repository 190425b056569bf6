-- Like grants and policies, they belong to a table's name. Other tables are named as `<schema id>.<table>`.
CREATE TABLE catalog.materialized_views (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  -- A principal or, after a hand-over, perhaps a group.
  owner_id uuid NOT NULL,
  sql text NOT NULL,
  refresh text NOT NULL CHECK (refresh IN ('manual', 'hourly', 'daily', 'weekly', 'on_change')),
  -- It was handed to someone who may see more than its author did, and doesn't run until its SQL is set again.
  stopped boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- The tables and views that it reads, also through views and policies; and all that it ever has.
  reads text[] NOT NULL,
  has_read text[] NOT NULL,
  -- The last refresh: when it began, the newest snapshot that it knew of, and how it ended.
  tried_at timestamptz,
  tried_snapshot_id bigint NOT NULL DEFAULT 0,
  outcome text CHECK (outcome IN ('rebuilt', 'skipped', 'failed')),
  -- {reason, message, hint, ranAs}
  error jsonb,
  -- The last rebuild: when it began, its commit, and a digest of all that its rows depend on.
  built_at timestamptz,
  built_snapshot_id bigint NOT NULL DEFAULT 0,
  built_from text,
  PRIMARY KEY (schema_id, table_name)
);
