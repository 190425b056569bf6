-- A branch is one session's private copy of the metadata of the tables that its transaction writes, and of its temporary
-- tables. All of it is unlogged, so a failover ends every branch. `src/branches/prepare.ts` makes the copy's own tables.

-- Each write to a branch takes two numbers, as snapshots: one when the branch is opened for it, and the next for its
-- commit. They lie far above a project's own ids and never repeat, because engines cache by them.
CREATE SEQUENCE ledger.branch_snapshots START 281474976710656 INCREMENT 2;
CREATE SEQUENCE ledger.branch_file_ids START 281474976710656 INCREMENT 1048576;

CREATE UNLOGGED TABLE ledger.branches (
  -- The session's.
  id uuid PRIMARY KEY,
  project text NOT NULL,
  transaction_id uuid,
  -- When the transaction loses its locks.
  deadline timestamptz,
  waits_for text,
  -- The version at which its last commit left it, to which a rollback returns.
  committed_version bigint NOT NULL DEFAULT 0,
  -- Only the engine for which it was last opened can commit to it.
  opened bigint,
  opened_at timestamptz,
  -- The tables whose rows it may hold.
  sources bigint[] NOT NULL DEFAULT '{}'
);

CREATE UNLOGGED TABLE ledger.branch_locks (
  object text PRIMARY KEY,
  branch uuid NOT NULL REFERENCES ledger.branches ON DELETE CASCADE
);
CREATE INDEX ON ledger.branch_locks (branch);

-- In the next four tables, `written` is the snapshot of the write that added the row.
CREATE UNLOGGED TABLE ledger.branch_writes (
  branch uuid NOT NULL REFERENCES ledger.branches ON DELETE CASCADE,
  written bigint NOT NULL,
  -- As in a commit's note.
  statement jsonb NOT NULL,
  changes text NOT NULL DEFAULT '',
  reshapes boolean NOT NULL DEFAULT false,
  tokens boolean NOT NULL DEFAULT false,
  PRIMARY KEY (branch, written)
);

-- The project's schemas, tables and views that it has a copy of.
CREATE UNLOGGED TABLE ledger.branch_copies (
  branch uuid NOT NULL REFERENCES ledger.branches ON DELETE CASCADE,
  written bigint NOT NULL,
  id bigint NOT NULL,
  -- The project's newest snapshot when it was copied.
  snapshot_id bigint NOT NULL,
  -- It has been given rows since the transaction's snapshot, which the copy hides.
  behind boolean NOT NULL,
  PRIMARY KEY (branch, id)
);

-- Relative to the data path.
CREATE UNLOGGED TABLE ledger.branch_files (
  branch uuid NOT NULL REFERENCES ledger.branches ON DELETE CASCADE,
  written bigint NOT NULL,
  path text NOT NULL,
  PRIMARY KEY (branch, path)
);

-- Rows of the copy as they were before a write changed or deleted them.
CREATE UNLOGGED TABLE ledger.branch_undo (
  branch uuid NOT NULL REFERENCES ledger.branches ON DELETE CASCADE,
  written bigint NOT NULL,
  table_name text NOT NULL,
  old jsonb NOT NULL
);
CREATE INDEX ON ledger.branch_undo (branch, written);

-- Each engine that works on branches has a role of its own, by which it sees the one that was last opened for it.
CREATE UNLOGGED TABLE ledger.branch_engines (
  role text PRIMARY KEY,
  -- The rows of the project's `ducklake_metadata`.
  options jsonb NOT NULL DEFAULT '[]',
  branch uuid,
  opened bigint,
  used_at timestamptz NOT NULL DEFAULT now()
);

COMMENT ON TABLE ledger.branches IS 'not backed up';
COMMENT ON TABLE ledger.branch_locks IS 'not backed up';
COMMENT ON TABLE ledger.branch_writes IS 'not backed up';
COMMENT ON TABLE ledger.branch_copies IS 'not backed up';
COMMENT ON TABLE ledger.branch_files IS 'not backed up';
COMMENT ON TABLE ledger.branch_undo IS 'not backed up';
COMMENT ON TABLE ledger.branch_engines IS 'not backed up';

-- The row of the engine that is connected. An executor can act as one of its engines, by naming its role.
CREATE VIEW ledger.this_engine AS SELECT * FROM ledger.branch_engines
WHERE role = CASE WHEN starts_with(session_user, 'lakehouse__branch_') THEN session_user::text
  ELSE current_setting('lakehouse.engine', true) END;

-- Puts what an engine writes into its branch, and keeps what it replaces.
CREATE FUNCTION ledger.track_branch_row() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  engine record;
BEGIN
  SELECT branch, opened + 1 AS written INTO engine FROM ledger.this_engine;
  IF NOT FOUND THEN
    RETURN coalesce(NEW, OLD);
  END IF;
  IF TG_OP <> 'INSERT' AND OLD.written < engine.written THEN
    INSERT INTO ledger.branch_undo VALUES (engine.branch, engine.written, TG_TABLE_NAME, to_jsonb(OLD));
  END IF;
  IF TG_OP = 'DELETE' THEN
    RETURN OLD;
  END IF;
  NEW.branch := engine.branch;
  NEW.written := engine.written;
  RETURN NEW;
END
$$;

-- DuckLake has replaced the template tokens in the bounds of a commit's files, so those are false. Gives their tables.
CREATE FUNCTION ledger.drop_text_bounds(lake text, snapshot bigint) RETURNS SETOF bigint LANGUAGE plpgsql AS $$
BEGIN
  RETURN QUERY EXECUTE format($sql$
    WITH files AS (
      -- By id, since a merged file begins at the snapshot of its first rows.
      SELECT data_file_id, table_id FROM %1$I.ducklake_data_file
      WHERE data_file_id >= (SELECT next_file_id FROM %1$I.ducklake_snapshot WHERE snapshot_id = $1 - 1)
    ),
    text_columns AS (
      SELECT table_id, column_id FROM %1$I.ducklake_column
      WHERE table_id IN (SELECT table_id FROM files) AND column_type IN ('varchar', 'json')
    ),
    of_files AS (
      UPDATE %1$I.ducklake_file_column_stats SET min_value = NULL, max_value = NULL
      WHERE data_file_id IN (SELECT data_file_id FROM files) AND (table_id, column_id) IN (TABLE text_columns)
    ),
    of_tables AS (
      UPDATE %1$I.ducklake_table_column_stats SET min_value = NULL, max_value = NULL
      WHERE (table_id, column_id) IN (TABLE text_columns)
    )
    SELECT DISTINCT table_id FROM files
  $sql$, lake) USING snapshot;
END
$$;

-- Runs inside each of DuckLake's commits to a branch, in place of `record_commit`.
CREATE FUNCTION ledger.record_branch_write() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, project__branch, pg_temp AS $$
DECLARE
  note jsonb := NEW.commit_extra_info::jsonb -> 'lakehouse';
  this_branch uuid;
  before record;
  is_ddl boolean;
BEGIN
  SELECT id INTO this_branch FROM ledger.branches b JOIN ledger.this_engine e ON (e.branch, e.opened) = (b.id, b.opened)
  WHERE b.opened = NEW.snapshot_id - 1 FOR UPDATE OF b;
  IF NOT FOUND THEN
    RAISE 'lakehouse ledger: the branch is no longer open for this write';
  END IF;
  IF (note -> 'tokens')::boolean THEN
    PERFORM ledger.drop_text_bounds(TG_TABLE_SCHEMA, NEW.snapshot_id);
  END IF;

  SELECT * INTO before FROM ducklake_snapshot WHERE snapshot_id = NEW.snapshot_id - 1;
  UPDATE ducklake_snapshot SET next_file_id = next_file_id + 1,
    schema_version = CASE schema_version WHEN before.schema_version THEN schema_version ELSE snapshot_id END
  WHERE snapshot_id = NEW.snapshot_id RETURNING schema_version <> before.schema_version INTO is_ddl;
  UPDATE ledger.branch_writes SET statement = note -> 'statements' -> 0, changes = NEW.changes_made,
    reshapes = is_ddl OR note -> 'statements' -> 0 ? 'derives', tokens = (note -> 'tokens')::boolean IS TRUE
  WHERE (branch, written) = (this_branch, NEW.snapshot_id);

  INSERT INTO ledger.branch_files
  SELECT this_branch, NEW.snapshot_id, s.path || t.path || f.path FROM (
    SELECT table_id, path FROM ducklake_data_file WHERE data_file_id >= before.next_file_id
    UNION ALL SELECT table_id, path FROM ducklake_delete_file WHERE delete_file_id >= before.next_file_id
  ) f JOIN ducklake_table t USING (table_id) JOIN ducklake_schema s USING (schema_id)
  ON CONFLICT DO NOTHING;
  RETURN NULL;
END
$$;

-- Whether a transaction holds one of these locks. One that is past its deadline loses all of its own, and can't commit.
CREATE FUNCTION ledger.kept_by_transaction(objects text[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM ledger.branch_locks WHERE object = ANY(objects);
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  WITH lapsed AS (
    UPDATE ledger.branches SET transaction_id = NULL, opened = NULL
    WHERE id IN (SELECT branch FROM ledger.branch_locks WHERE object = ANY(objects)) AND deadline < clock_timestamp() RETURNING id
  ) DELETE FROM ledger.branch_locks WHERE branch IN (TABLE lapsed);
  RETURN EXISTS (SELECT FROM ledger.branch_locks WHERE object = ANY(objects));
END
$$;

-- The first in a lock's queue also waits for a transaction that holds it. That one may in turn need a lock or a connection
-- that the waiter has, so after 3 seconds the waiter must let go of those and queue again.
CREATE OR REPLACE FUNCTION ledger.lock_and_fence(of_project text, objects text[], lease_ms integer) RETURNS SETOF ledger.fences
LANGUAGE plpgsql AS $$
DECLARE
  since timestamptz;
BEGIN
  PERFORM set_config('idle_session_timeout', lease_ms::text, false);
  -- It need not wait for the disk: a crash that loses it also ends every transaction that it fenced off.
  PERFORM set_config('synchronous_commit', 'off', true);
  PERFORM pg_advisory_lock(hashtextextended(object, 0)) FROM unnest(objects) AS object;
  since := clock_timestamp();
  WHILE ledger.kept_by_transaction(objects) LOOP
    IF clock_timestamp() > since + interval '3 s' THEN
      RAISE lock_not_available;
    END IF;
    PERFORM pg_sleep(0.005);
  END LOOP;
  RETURN QUERY INSERT INTO ledger.fences (project, object) SELECT of_project, unnest(objects)
    ON CONFLICT (project, object) DO UPDATE SET height = fences.height + 1, raised_at = now() RETURNING *;
END
$$;

REVOKE ALL ON FUNCTION ledger.track_branch_row, ledger.drop_text_bounds, ledger.record_branch_write, ledger.kept_by_transaction
FROM PUBLIC;

-- A copy of a server that was shut down keeps its unlogged tables.
CREATE FUNCTION ledger.end_branches() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM ledger.branches;
  RETURN NULL;
END
$$;
CREATE TRIGGER end_branches AFTER INSERT ON ledger.failovers EXECUTE FUNCTION ledger.end_branches();
