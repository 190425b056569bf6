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
