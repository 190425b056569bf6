-- What tables were built from, as `core/lineage/` describes it. A table that is rebuilt mostly gets the same one again.
CREATE TABLE catalog.lineages (
  digest text PRIMARY KEY,
  lineage json NOT NULL,
  -- A digest of each name of each ancestor.
  ancestors text[] NOT NULL
);
CREATE INDEX ON catalog.lineages USING gin (ancestors);

-- A row for each version at which a table's lineage changed.
CREATE TABLE catalog.table_lineages (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_id bigint NOT NULL,
  table_name text NOT NULL,
  -- It holds from the first of these snapshots, up to but not at the second.
  begin_snapshot bigint NOT NULL,
  end_snapshot bigint,
  ended_at timestamptz,
  digest text NOT NULL REFERENCES catalog.lineages,
  PRIMARY KEY (schema_id, table_id, begin_snapshot)
);
CREATE INDEX ON catalog.table_lineages (schema_id) WHERE end_snapshot IS NULL;
CREATE INDEX ON catalog.table_lineages (digest);

-- The rules of a dropped schema go on protecting what was built from it.
CREATE TABLE catalog.dropped_schemas (
  id bigint PRIMARY KEY,
  project text NOT NULL,
  name text NOT NULL,
  owner_id uuid,
  digest_secret bytea NOT NULL,
  policies json NOT NULL,
  tags json NOT NULL
);

-- A derived column, or with no column a table's rows, that one policy of one ancestor no longer reaches.
CREATE TABLE catalog.releases (
  -- It outlasts its schema, for the sake of what was built from its table.
  schema_id bigint NOT NULL,
  project text NOT NULL,
  schema_name text NOT NULL,
  table_name text NOT NULL,
  column_name text NOT NULL,
  -- Its key, and the tag whose policy it is. With no tag, it is the ancestor's own.
  ancestor text NOT NULL,
  tag text NOT NULL,
  -- How the column or the rows were made. The release lapses when that changes.
  fingerprint text NOT NULL,
  released_by text NOT NULL,
  released_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (schema_id, table_name, column_name, ancestor, tag)
);

ALTER TABLE catalog.principals ADD accepts_narrowed boolean NOT NULL DEFAULT false;
ALTER TABLE catalog.materialized_views ADD accepts_narrowed boolean NOT NULL DEFAULT false;
