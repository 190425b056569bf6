-- A lake that is restored to other buckets must leave the original's copies alone.
CREATE FUNCTION maintenance.after_restore_copies() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE maintenance.delta_copies SET bucket = coalesce(restored.bucket, '')
  FROM restored_projects restored WHERE restored.name = delta_copies.project;
END
$$;
