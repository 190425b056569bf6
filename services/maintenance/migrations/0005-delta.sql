-- The folders that hold, or are about to hold, a Delta copy. The log in each is written from these rows.
CREATE TABLE maintenance.delta_copies (
  -- The Delta table's id.
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  project text NOT NULL,
  bucket text NOT NULL,
  schema_name text NOT NULL,
  table_name text NOT NULL,
  -- A new schema of an old name has another.
  target text NOT NULL,
  -- Catalog's digest of the owner's choice.
  chosen text NOT NULL,
  -- Every lake table that it has been made from.
  table_ids bigint[] NOT NULL,
  -- Its newest version, or -1; what that holds; and its log entry, until that is known to be in storage.
  version bigint NOT NULL DEFAULT -1,
  shape_key text NOT NULL DEFAULT '',
  data_version bigint NOT NULL DEFAULT 0,
  snapshot_id bigint NOT NULL DEFAULT 0,
  metadata json,
  unwritten text,
  retention_days integer NOT NULL DEFAULT 0,
  -- How many more appends it takes before it is written afresh, in fewer files.
  appends_left integer NOT NULL DEFAULT 0,
  published_at timestamptz,
  -- Since when no table has had its name.
  missing_since timestamptz,
  UNIQUE (project, schema_name, table_name)
);

CREATE TABLE maintenance.delta_files (
  copy_id uuid NOT NULL REFERENCES maintenance.delta_copies ON DELETE CASCADE,
  path text NOT NULL,
  -- The log's `add` action, while the file is part of the newest version.
  action json,
  removed_at timestamptz,
  PRIMARY KEY (copy_id, path)
);
