-- A table's oldest readable snapshot. Without a row, all of its history is there.
CREATE TABLE ledger.floors (
  project text NOT NULL,
  table_id bigint NOT NULL,
  snapshot_id bigint NOT NULL,
  PRIMARY KEY (project, table_id)
);

-- No floor rises above a pin.
CREATE TABLE ledger.pins (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  project text NOT NULL,
  -- NULL pins every table.
  table_id bigint,
  snapshot_id bigint NOT NULL,
  kind text NOT NULL,
  name text NOT NULL,
  creator text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- A pin that lapses belongs to running work, which may have listed files. So it keeps those too.
  expires_at timestamptz
);
CREATE UNIQUE INDEX ON ledger.pins (project, table_id, name) WHERE kind = 'hold';

-- Files that the catalog no longer names, until they are deleted. Paths are relative to the data path.
CREATE TABLE ledger.freed_files (
  project text NOT NULL,
  path text NOT NULL,
  freed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (project, path)
);

-- An old fence is removed, which keeps its holder from committing. A new one starts above any height that it had.
ALTER TABLE ledger.fences
  ADD raised_at timestamptz NOT NULL DEFAULT now(),
  ALTER height SET DEFAULT extract(epoch FROM clock_timestamp()) * 1000000;
