-- The tables, views and schemas for which a commit could not be settled, so that their rules may be out of step.
CREATE TABLE catalog.closed_tables (
  project text NOT NULL REFERENCES catalog.projects,
  -- DuckLake's. What replaces it has another.
  lake_id bigint NOT NULL,
  -- That commit. The versions from there on stay closed for good.
  snapshot_id bigint NOT NULL,
  -- Today's, as `schema.table` or `schema`. NULL once it has been dropped.
  name text,
  PRIMARY KEY (project, lake_id)
);
