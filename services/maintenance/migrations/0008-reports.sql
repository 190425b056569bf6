-- Changes of jobs on their way to catalog, for `information_schema.jobs`. A deleted one has no row. The time is taken
-- under the row's lock, so it puts one job's changes in order.
CREATE TABLE maintenance.reports (
  position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  id uuid NOT NULL,
  changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  reported jsonb
);

-- It leaves out every message, since one can quote a value that an erasure would have to find.
CREATE FUNCTION maintenance.reported(job maintenance.jobs) RETURNS jsonb LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN jsonb_build_object('project', job.project, 'target', job.target, 'requester_id', job.requester_id,
    'kind', job.kind, 'table', job.table_name, 'state', job.state, 'requester', job.requester,
    'error_reason', job.error ->> 'reason', 'create_time', job.created_at, 'start_time', job.started_at,
    'end_time', job.ended_at);
END
$$;

CREATE FUNCTION maintenance.report_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO maintenance.reports (id, reported) SELECT coalesce(NEW.id, OLD.id), maintenance.reported(NEW)
  WHERE maintenance.reported(NEW) IS DISTINCT FROM maintenance.reported(OLD);
  RETURN NULL;
END
$$;
CREATE TRIGGER report_change AFTER INSERT OR UPDATE OR DELETE ON maintenance.jobs
  FOR EACH ROW EXECUTE FUNCTION maintenance.report_change();

INSERT INTO maintenance.reports (id, reported) SELECT id, maintenance.reported(jobs) FROM maintenance.jobs;
