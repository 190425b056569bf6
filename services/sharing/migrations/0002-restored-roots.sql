-- A lake that is restored to other buckets must not sweep the original's.
CREATE FUNCTION sharing.after_restore_roots() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE sharing.roots SET bucket = coalesce(restored.bucket, '')
  FROM restored_projects restored WHERE restored.name = roots.name;
END
$$;
