-- A commit that writes all of a table's rows again names the table, and this ends its earlier files. DuckLake's DELETE
-- would do that too, but holds about 50 bytes for each row of a file, outside the engine's memory limit.
CREATE FUNCTION ledger.end_replaced_files() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  replaced bigint := NEW.commit_extra_info::jsonb -> 'lakehouse' ->> 'replaces';
  ended bigint;
  balanced boolean;
  inlined text;
BEGIN
  EXECUTE format($sql$
    WITH old AS (
      UPDATE %1$I.ducklake_data_file SET end_snapshot = $2
      WHERE table_id = $1 AND end_snapshot IS NULL AND begin_snapshot < $2 RETURNING data_file_id, record_count, file_size_bytes
    ), deleted AS (
      UPDATE %1$I.ducklake_delete_file SET end_snapshot = $2
      WHERE table_id = $1 AND end_snapshot IS NULL AND data_file_id IN (SELECT data_file_id FROM old) RETURNING delete_count
    ), written AS (
      SELECT coalesce(sum(record_count), 0) AS record_count FROM %1$I.ducklake_data_file WHERE table_id = $1 AND begin_snapshot = $2
    ), estimates AS (
      -- DuckLake trusts a table's bounds only while this count is its true one, so the count must stay as it was.
      UPDATE %1$I.ducklake_table_stats SET record_count = record_count - (TABLE written),
        file_size_bytes = greatest(file_size_bytes - (SELECT coalesce(sum(file_size_bytes), 0) FROM old), 0)
      WHERE table_id = $1
    )
    SELECT (SELECT count(*) FROM old),
      (SELECT coalesce(sum(record_count), 0) FROM old) - (SELECT coalesce(sum(delete_count), 0) FROM deleted) = (TABLE written)
  $sql$, TG_TABLE_SCHEMA) INTO ended, balanced USING replaced, NEW.snapshot_id;

  -- Rows that another writer left in the catalog would then be there twice.
  FOR inlined IN EXECUTE format('SELECT table_name FROM %I.ducklake_inlined_data_tables WHERE table_id = $1', TG_TABLE_SCHEMA)
    USING replaced
  LOOP
    EXECUTE format('SELECT $1 AND NOT EXISTS (SELECT FROM %I.%I WHERE end_snapshot IS NULL)', TG_TABLE_SCHEMA, inlined)
    INTO balanced USING balanced;
  END LOOP;
  IF NOT balanced THEN
    RAISE 'lakehouse ledger: the new files do not hold as many rows as the table';
  END IF;
  IF ended > 0 THEN
    NEW.changes_made := NEW.changes_made || ',deleted_from_table:' || replaced;
  END IF;
  RETURN NEW;
END
$$;

REVOKE ALL ON FUNCTION ledger.end_replaced_files FROM PUBLIC;

-- An engine caches a table's statistics until the project's next file id moves. Those of a column's earlier type fail
-- every filter on it, so a commit that alters a table uses up an id.
CREATE FUNCTION ledger.void_cached_statistics() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('UPDATE %I.ducklake_snapshot SET next_file_id = next_file_id + 1 WHERE snapshot_id = $1', TG_TABLE_SCHEMA)
  USING NEW.snapshot_id;
  RETURN NEW;
END
$$;
