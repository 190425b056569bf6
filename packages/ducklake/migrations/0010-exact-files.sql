-- DuckLake would change some values, so it is given stand-ins for them, and the writer replaces the files that hold those
-- before it commits. This makes DuckLake's records true of the replacements. The bounds of text are dropped by
-- `record_commit`, and those of floats have a margin that is wider than the distance from a zero to its stand-in.
CREATE FUNCTION ledger.take_exact_files() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  exact jsonb := NEW.commit_extra_info::jsonb -> 'lakehouse' -> 'exact';
  taken bigint;
BEGIN
  EXECUTE format($sql$
    WITH files AS (
      UPDATE %1$I.ducklake_data_file
      SET path = replace(path, replaces, name), file_size_bytes = bytes, footer_size = "footerBytes"
      FROM jsonb_to_recordset($1 -> 'files') AS exact(replaces text, name text, bytes bigint, "footerBytes" bigint)
      WHERE data_file_id >= (SELECT next_file_id FROM %1$I.ducklake_snapshot WHERE snapshot_id = $2 - 1)
        AND split_part(path, '/', -1) = replaces
      RETURNING data_file_id, table_id
    ), variants AS (
      SELECT table_id, column_id FROM %1$I.ducklake_column WHERE table_id IN (SELECT table_id FROM files) AND column_type = 'variant'
    ), shredded AS (
      DELETE FROM %1$I.ducklake_file_variant_stats WHERE data_file_id IN (SELECT data_file_id FROM files)
    ), of_files AS (
      UPDATE %1$I.ducklake_file_column_stats SET extra_stats = NULL
      WHERE data_file_id IN (SELECT data_file_id FROM files) AND (table_id, column_id) IN (TABLE variants)
    ), of_tables AS (
      UPDATE %1$I.ducklake_table_column_stats SET extra_stats = NULL WHERE (table_id, column_id) IN (TABLE variants)
    ), partitions AS (
      UPDATE %1$I.ducklake_file_partition_value
      SET partition_value = CASE partition_value WHEN $1 ->> 'zero' THEN '-0.0' ELSE replace(partition_value, $1 ->> 'mark', '') END
      WHERE data_file_id IN (SELECT data_file_id FROM files)
    )
    SELECT count(*) FROM files
  $sql$, TG_TABLE_SCHEMA) INTO taken USING exact, NEW.snapshot_id;
  IF taken <> jsonb_array_length(exact -> 'files') THEN
    RAISE 'lakehouse ledger: a file that was replaced is not in the commit';
  END IF;
  RETURN NEW;
END
$$;

CREATE FUNCTION ledger.accept_exact_files(project text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  changes regclass := format('%I.ducklake_snapshot_changes', 'project_' || project);
BEGIN
  PERFORM FROM pg_trigger WHERE tgname = 'take_exact_files' AND tgrelid = changes;
  IF NOT FOUND THEN
    EXECUTE format($sql$
      CREATE TRIGGER take_exact_files BEFORE INSERT ON %s
      FOR EACH ROW WHEN (NEW.commit_extra_info LIKE '{"lakehouse":%%"exact":{%%') EXECUTE FUNCTION ledger.take_exact_files()
    $sql$, changes);
  END IF;
END
$$;

REVOKE ALL ON FUNCTION ledger.take_exact_files, ledger.accept_exact_files FROM PUBLIC;

SELECT ledger.accept_exact_files(project) FROM ledger.commits WHERE snapshot_id = 0;

-- As before, but a commit may name the files whose rows it has written again. Then only those end.
CREATE OR REPLACE FUNCTION ledger.end_replaced_files() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  replaced bigint := NEW.commit_extra_info::jsonb -> 'lakehouse' ->> 'replaces';
  names jsonb := NEW.commit_extra_info::jsonb -> 'lakehouse' -> 'replacedFiles';
  ended bigint;
  balanced boolean;
  inlined text;
BEGIN
  EXECUTE format($sql$
    WITH old AS (
      UPDATE %1$I.ducklake_data_file SET end_snapshot = $2
      WHERE table_id = $1 AND end_snapshot IS NULL AND begin_snapshot < $2 AND ($3 ? split_part(path, '/', -1)) IS NOT FALSE
      RETURNING data_file_id, record_count, file_size_bytes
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
  $sql$, TG_TABLE_SCHEMA) INTO ended, balanced USING replaced, NEW.snapshot_id, names;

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
