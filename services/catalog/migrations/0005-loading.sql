-- {layers: [{name, raw, pattern}], uniqueNames, environment}. NULL is the medallion preset.
ALTER TABLE catalog.projects ADD layout jsonb;

CREATE TABLE catalog.sources (
  project text NOT NULL REFERENCES catalog.projects,
  name text NOT NULL,
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  -- A principal or, after a hand-over, perhaps a group.
  principal_id uuid NOT NULL,
  -- A `lakehouse.v1.Source`, without what the columns above say.
  definition jsonb NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project, name)
);

-- Like grants and policies, they belong to a table's name.
CREATE TABLE catalog.table_checks (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  checks jsonb NOT NULL,
  PRIMARY KEY (schema_id, table_name)
);

-- Another service may send an event twice.
CREATE UNIQUE INDEX ON catalog.events (id);
