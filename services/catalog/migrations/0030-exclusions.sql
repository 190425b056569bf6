-- The tables that are left out of their schema's publication. 0.1.0 takes every row of `publications` for a publication.
CREATE TABLE catalog.publication_exclusions (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  PRIMARY KEY (schema_id, table_name)
);

-- When a refresh was last stopped. The schedule counts that as a try, but it is not shown as a refresh.
ALTER TABLE catalog.materialized_views ADD skipped_at timestamptz;
