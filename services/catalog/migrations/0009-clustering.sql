-- Like grants and policies, it belongs to a table's name.
CREATE TABLE catalog.table_clustering (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  -- In lower case. Those that the table lacks count for nothing until they return.
  columns text[] NOT NULL,
  keep boolean NOT NULL,
  -- 0 leaves it to maintenance's setting.
  file_bytes bigint NOT NULL,
  -- The commit that last clustered it so, or 0.
  snapshot_id bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (schema_id, table_name)
);
