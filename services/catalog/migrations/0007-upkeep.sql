-- How long history is kept. It belongs to a table's name or, with none, to the schema.
CREATE TABLE catalog.retentions (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  -- NULL leaves it to the schema, or to the default.
  days integer,
  -- What was in force before the last change. It stays in force for a day, if it is the longer.
  former_days integer NOT NULL,
  changed_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (schema_id, table_name)
);

CREATE INDEX ON catalog.table_versions (schema_id, table_id, snapshot_id);
DROP INDEX catalog.table_versions_schema_id_table_id_idx;

-- The tables that missed files when they were last checked. A table that replaces one has another id.
CREATE TABLE catalog.damaged_tables (
  project text NOT NULL REFERENCES catalog.projects,
  table_id bigint NOT NULL,
  missing_files integer NOT NULL,
  rows_lost bigint NOT NULL,
  PRIMARY KEY (project, table_id)
);
