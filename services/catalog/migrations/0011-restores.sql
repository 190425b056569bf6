-- A table or schema that an administrator has asked to have restored from a backup.
CREATE TABLE catalog.restores (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  project text NOT NULL REFERENCES catalog.projects,
  requester_id uuid NOT NULL REFERENCES catalog.principals,
  backup text NOT NULL,
  schema_name text NOT NULL,
  -- Empty, like new_table, for a whole schema.
  table_name text NOT NULL,
  new_schema text NOT NULL,
  new_table text NOT NULL,
  -- For a table, the schema that had the name when it was asked for.
  new_schema_id bigint REFERENCES catalog.schemas ON DELETE CASCADE
);

-- A whole lake may be restored to other buckets.
CREATE FUNCTION catalog.after_restore_buckets() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE catalog.projects SET bucket = NULL;
  UPDATE catalog.projects SET bucket = restored.bucket FROM restored_projects restored WHERE restored.name = projects.name;
END
$$;

-- The trail has lost its end, and says so. The lost batches may be in a bucket of their own, so their numbers are skipped.
CREATE FUNCTION catalog.after_restore_trail() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO catalog.audit_records (principal, action, project) VALUES ('', 'lakehouse.backup.restore_lake', '');
  UPDATE catalog.audit_export SET batches = greatest(batches, extract(epoch FROM now()));
END
$$;
