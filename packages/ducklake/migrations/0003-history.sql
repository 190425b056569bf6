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

-- The work that took a leased pin is not restored with it.
CREATE FUNCTION ledger.after_restore_pins() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM ledger.pins WHERE expires_at IS NOT NULL;
END
$$;

-- After a flush has committed, DuckLake drops the emptied tables of inlined rows that a newer one has superseded. An
-- engine's role may not, and on that failure DuckLake would delete the flush's files. So the commit leaves it none to
-- find. The tables stay, for engines that still know of them, until their DuckLake table is gone.
CREATE FUNCTION ledger.retire_inlined_tables() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  list text := format('%I.ducklake_inlined_data_tables', TG_TABLE_SCHEMA);
  superseded text;
BEGIN
  FOR superseded IN EXECUTE format(
    'SELECT table_name FROM %1$s t WHERE schema_version < (SELECT max(schema_version) FROM %1$s WHERE table_id = t.table_id)',
    list
  ) LOOP
    EXECUTE format('DELETE FROM %s WHERE table_name = $1 AND NOT EXISTS (TABLE %I.%I)', list, TG_TABLE_SCHEMA, superseded)
    USING superseded;
  END LOOP;
  RETURN NEW;
END
$$;

REVOKE ALL ON FUNCTION ledger.retire_inlined_tables FROM PUBLIC;
