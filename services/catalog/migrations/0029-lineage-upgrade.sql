-- Set while the lineage of a project's earlier commits is being worked out: the last commit that is done.
ALTER TABLE catalog.projects ADD traced_id bigint;
UPDATE catalog.projects SET traced_id = 0 WHERE settled_id > 0 AND NOT EXISTS (TABLE catalog.table_lineages);

-- The tables that this protected, or could not trace, as they were when it ended.
CREATE TABLE catalog.upgraded_tables (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  masked_columns text[] NOT NULL,
  filtered boolean NOT NULL,
  held boolean NOT NULL,
  traced boolean NOT NULL,
  PRIMARY KEY (schema_id, table_name)
);

-- Meanwhile, the writes that have left the log of versions, and that the trail still has.
CREATE TABLE catalog.unlogged_versions (LIKE catalog.table_versions, PRIMARY KEY (schema_id, table_name, snapshot_id));
