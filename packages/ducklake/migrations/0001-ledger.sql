-- The ledger: our own tables inside DuckLake's database, so that they commit with DuckLake's.

-- The roles with which a project's engines connect. Only the database's owner can read this.
CREATE TABLE ledger.roles (
  project text NOT NULL,
  access text NOT NULL CHECK (access IN ('read', 'write')),
  name text NOT NULL UNIQUE,
  password text NOT NULL,
  PRIMARY KEY (project, access)
);

-- A writer raises the fence of each object that it has locked. Only the newest holder can commit.
CREATE TABLE ledger.fences (
  project text NOT NULL,
  object text NOT NULL,
  height bigint NOT NULL DEFAULT 1,
  PRIMARY KEY (project, object)
);

-- Every snapshot, whoever made it. A project's first row appears when it is ready for use.
CREATE TABLE ledger.commits (
  project text NOT NULL,
  snapshot_id bigint NOT NULL,
  schema_version bigint NOT NULL,
  -- The newest snapshot, up to this one, that changed the shape of a schema, table or view.
  shape_id bigint NOT NULL,
  committed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  changes text NOT NULL,
  -- Empty for a commit that Lakehouse didn't make.
  statements jsonb NOT NULL DEFAULT '[]',
  PRIMARY KEY (project, snapshot_id)
);
CREATE INDEX ON ledger.commits (project, committed_at);

-- How each attempt at a write ended. Whoever inserts the row first decides.
CREATE TABLE ledger.receipts (
  project text NOT NULL,
  statement_id uuid NOT NULL,
  attempt integer NOT NULL,
  -- NULL means that the attempt was closed before it committed, and so never will.
  snapshot_id bigint,
  row_count bigint NOT NULL DEFAULT 0,
  idempotency_key text,
  fingerprint text,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project, statement_id, attempt),
  UNIQUE (project, idempotency_key)
);

-- Tables that have held one of DuckLake's template tokens as text.
CREATE TABLE ledger.token_tables (
  project text NOT NULL,
  table_id bigint NOT NULL,
  snapshot_id bigint NOT NULL,
  PRIMARY KEY (project, table_id)
);

-- Runs inside each of DuckLake's commits, as its last step. DuckLake retries a commit whose error holds the words
-- "primary key", "unique", "conflict" or "concurrent", so these errors must not.
CREATE FUNCTION ledger.record_commit() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  this_project text := TG_ARGV[0];
  note jsonb;
  fence record;
  statement jsonb;
  previous ledger.commits;
  version bigint;
  newly_marked bigint := 0;
BEGIN
  -- A committer that freezes from here on would hold up every other writer of the project.
  PERFORM set_config('idle_in_transaction_session_timeout', '10s', true);
  IF starts_with(NEW.commit_extra_info, '{"lakehouse":') THEN
    note := NEW.commit_extra_info::jsonb -> 'lakehouse';
  END IF;

  FOR fence IN SELECT key, value FROM jsonb_each_text(note -> 'fences') ORDER BY key LOOP
    PERFORM FROM ledger.fences
    WHERE project = this_project AND object = fence.key AND height = fence.value::bigint FOR SHARE;
    IF NOT FOUND THEN
      RAISE 'lakehouse ledger: the fence has been raised';
    END IF;
  END LOOP;

  FOR statement IN SELECT jsonb_array_elements(note -> 'statements') LOOP
    INSERT INTO ledger.receipts (project, statement_id, attempt, snapshot_id, row_count, idempotency_key, fingerprint)
    VALUES (this_project, (statement ->> 'id')::uuid, (statement ->> 'attempt')::integer, NEW.snapshot_id,
      (statement ->> 'rowCount')::bigint, statement ->> 'key', statement ->> 'fingerprint')
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
      RAISE 'lakehouse ledger: there is a receipt already';
    END IF;
  END LOOP;

  -- DuckLake has replaced the tokens in these files' bounds, so the bounds are false. Without them, no file is skipped.
  IF (note -> 'tokens')::boolean THEN
    EXECUTE format($sql$
      WITH files AS (
        -- By id, since a merged file begins at the snapshot of its first rows.
        SELECT data_file_id, table_id FROM %1$I.ducklake_data_file
        WHERE data_file_id >= (SELECT next_file_id FROM %1$I.ducklake_snapshot WHERE snapshot_id = $2 - 1)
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
      INSERT INTO ledger.token_tables SELECT DISTINCT $1, table_id, $2 FROM files ON CONFLICT DO NOTHING
    $sql$, TG_TABLE_SCHEMA) USING this_project, NEW.snapshot_id;
    GET DIAGNOSTICS newly_marked = ROW_COUNT;
  END IF;

  EXECUTE format('SELECT schema_version FROM %I.ducklake_snapshot WHERE snapshot_id = $1', TG_TABLE_SCHEMA)
  INTO version USING NEW.snapshot_id;
  SELECT * INTO previous FROM ledger.commits WHERE project = this_project ORDER BY snapshot_id DESC LIMIT 1;
  INSERT INTO ledger.commits (project, snapshot_id, schema_version, shape_id, changes, statements)
  VALUES (this_project, NEW.snapshot_id, version,
    CASE WHEN version = previous.schema_version AND newly_marked = 0 THEN previous.shape_id ELSE NEW.snapshot_id END,
    coalesce(NEW.changes_made, ''), coalesce(note -> 'statements', '[]'));
  RETURN NEW;
END
$$;

REVOKE ALL ON FUNCTION ledger.record_commit FROM PUBLIC;

-- DuckLake takes a table's unknown bounds for those of an empty table, and replaces them with the next file's own.
-- Filters would then miss the older rows. Bounds become unknown when a column is widened and written in one commit,
-- and when they hold a NUL or a template token.
CREATE FUNCTION ledger.keep_bounds_unknown() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.min_value := NULL;
  NEW.max_value := NULL;
  RETURN NEW;
END
$$;
