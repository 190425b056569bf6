-- Changes of loads on their way to catalog, for `information_schema.loads`. A deleted one has no row. The time is taken
-- under the row's lock, so it puts one drop's changes in order.
CREATE TABLE ingest.reports (
  position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  id uuid NOT NULL,
  changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  reported jsonb
);

-- It leaves out every message, since one can quote a value that an erasure would have to find.
CREATE FUNCTION ingest.reported(entry ingest.loads) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN jsonb_build_object('project', entry.project, 'target', entry.target, 'source', entry.source,
    'table', entry.table_name, 'state', entry.state, 'file_name', entry.file_name, 'size_bytes', entry.size,
    'row_count', entry.row_count, 'snapshot_id', entry.snapshot_id, 'sender', entry.sender, 'land_time', entry.landed_at);
END
$$;

CREATE FUNCTION ingest.report_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO ingest.reports (id, reported) SELECT coalesce(NEW.id, OLD.id), ingest.reported(NEW)
  WHERE ingest.reported(NEW) IS DISTINCT FROM ingest.reported(OLD);
  RETURN NULL;
END
$$;
CREATE TRIGGER report_change AFTER INSERT OR UPDATE OR DELETE ON ingest.loads
  FOR EACH ROW EXECUTE FUNCTION ingest.report_change();

INSERT INTO ingest.reports (id, reported) SELECT id, ingest.reported(loads) FROM ingest.loads;
