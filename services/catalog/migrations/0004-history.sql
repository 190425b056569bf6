-- Every fact of governance, with the time for which it held. Triggers keep it, so no change can pass it by.
CREATE TABLE catalog.history (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  -- The table that held the fact, and the columns of its row that make it up.
  source text NOT NULL,
  fact jsonb NOT NULL,
  started_at timestamptz NOT NULL,
  ended_at timestamptz,
  started_by text NOT NULL,
  ended_by text NOT NULL DEFAULT ''
);
CREATE INDEX ON catalog.history USING hash (fact) WHERE ended_at IS NULL;
CREATE INDEX ON catalog.history (source);

-- Its arguments name the columns.
CREATE FUNCTION catalog.keep_history() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  actor text := coalesce(current_setting('lakehouse.actor', true), '');
  before jsonb := (SELECT jsonb_object_agg(key, value) FROM jsonb_each(to_jsonb(OLD)) WHERE key = ANY(TG_ARGV));
  after jsonb := (SELECT jsonb_object_agg(key, value) FROM jsonb_each(to_jsonb(NEW)) WHERE key = ANY(TG_ARGV));
  moment timestamptz := clock_timestamp();
BEGIN
  IF before IS DISTINCT FROM after THEN
    UPDATE catalog.history SET ended_at = moment, ended_by = actor
    WHERE fact = before AND source = TG_TABLE_NAME AND ended_at IS NULL;
    INSERT INTO catalog.history (source, fact, started_at, started_by)
    SELECT TG_TABLE_NAME, after, moment, actor WHERE after IS NOT NULL;
  END IF;
  RETURN NULL;
END
$$;

CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.principals
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, name, disabled);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.groups
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, name);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.group_members
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(group_id, principal_id, claimed);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.schemas
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, project, name, owner_id);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.grants
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(project, schema_id, table_name, privilege, grantee_id);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.view_sources
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(schema_id, table_name, source);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.policies
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, schema_id, table_name, policy);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.tags
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(schema_id, table_name, column_name, tag);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.tag_policies
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(project, tag, policy);

CREATE INDEX ON catalog.audit_records (time);

-- Only retention deletes from the trail, and says so first.
CREATE OR REPLACE FUNCTION catalog.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' AND current_setting('lakehouse.expiring', true) = 'on' THEN
    RETURN NULL;
  END IF;
  RAISE 'the audit trail is append-only';
END
$$;

-- How far the trail has been exported, and the batch that is on its way.
CREATE TABLE catalog.audit_export (
  batches bigint NOT NULL DEFAULT 0,
  -- Every record up to this one is in a batch.
  through_id bigint NOT NULL DEFAULT 0,
  -- Statements that were still running then. Each is exported again when it has ended.
  unfinished bigint[] NOT NULL DEFAULT '{}',
  batch_name text,
  batch_ids bigint[] NOT NULL DEFAULT '{}'
);
INSERT INTO catalog.audit_export DEFAULT VALUES;
