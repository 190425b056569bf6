-- How often executors have been told to drop all that they hold of a project.
CREATE TABLE ledger.purges (project text PRIMARY KEY, count bigint NOT NULL DEFAULT 1);

-- Each running executor says here that it is alive, and which purges it has done.
CREATE TABLE ledger.executors (
  id uuid PRIMARY KEY,
  -- {project: count}
  purged jsonb NOT NULL,
  seen_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE ledger.executors IS 'not backed up';

-- An erasure also makes the bounds of variants and geometries unknown, and they must stay so for the same reason.
CREATE OR REPLACE FUNCTION ledger.keep_bounds_unknown() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.min_value := NULL;
  NEW.max_value := NULL;
  IF OLD.extra_stats IS NULL THEN
    NEW.extra_stats := NULL;
  END IF;
  RETURN NEW;
END
$$;
