-- The backups that this lake has begun, until their folders are gone. Retention touches no others.
CREATE TABLE maintenance.backups (
  name text PRIMARY KEY,
  position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
  job_id uuid NOT NULL,
  taken_at timestamptz NOT NULL DEFAULT now(),
  -- NULL before it is finished, and again once it has expired.
  completed_at timestamptz,
  objects bigint NOT NULL DEFAULT 0,
  bytes bigint NOT NULL DEFAULT 0,
  copied_bytes bigint NOT NULL DEFAULT 0
);
-- A restored copy of a lake must neither lean on the original's backups nor expire them.
COMMENT ON TABLE maintenance.backups IS 'not backed up';

-- Every backup catches its own job running. A table's restore would go on in the original's storage.
CREATE FUNCTION maintenance.after_restore_jobs() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE maintenance.jobs SET state = 'cancelled', ended_at = now(), due_at = NULL
  WHERE kind IN ('backup', 'restore') AND due_at IS NOT NULL;
END
$$;
