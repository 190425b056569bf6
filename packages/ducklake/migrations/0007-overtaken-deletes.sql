-- DuckLake replaces a data file's delete file with one that has all its deletes, each stamped with its snapshot. It
-- guesses the newest stamp before it commits, so if another commit gets in first, the rows vanish too early from the
-- past. The replaced file is therefore held until the commit's snapshot is known.
CREATE FUNCTION ledger.hold_replaced_deletes() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  in_use boolean;
BEGIN
  -- Merging and cutting history also remove these rows, but only those of data files that have gone or ended.
  EXECUTE format(
    'SELECT EXISTS (SELECT FROM %I.ducklake_data_file WHERE data_file_id = $1 AND end_snapshot IS NULL)', TG_TABLE_SCHEMA
  ) INTO in_use USING OLD.data_file_id;
  IF NOT in_use THEN
    RETURN OLD;
  END IF;
  RETURN NULL;
END
$$;

-- Where the guess was wrong, the held file serves the snapshots before this one. Elsewhere it goes, and the new one
-- takes over its snapshots. That includes tables with inlined deletes, whose flush rightly has stamps in the past.
CREATE FUNCTION ledger.settle_replaced_deletes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format($sql$
    WITH written AS MATERIALIZED (
      SELECT * FROM %1$I.ducklake_delete_file
      WHERE delete_file_id >= (SELECT next_file_id FROM %1$I.ducklake_snapshot WHERE snapshot_id = $1 - 1)
    ), pairs AS (
      SELECT held.delete_file_id AS held_id, w.delete_file_id AS written_id,
        (w.partial_max < $1 AND to_regclass('%1$I.ducklake_inlined_delete_' || table_id) IS NULL) IS TRUE AS overtaken,
        greatest(w.begin_snapshot, (
          SELECT max(end_snapshot) FROM %1$I.ducklake_delete_file WHERE (table_id, data_file_id) = (w.table_id, w.data_file_id)
        )) AS since
      FROM written w JOIN %1$I.ducklake_delete_file held USING (table_id, data_file_id)
      WHERE held.end_snapshot IS NULL AND held.delete_file_id < w.delete_file_id
    ), begun AS (
      UPDATE %1$I.ducklake_delete_file SET begin_snapshot = CASE WHEN overtaken THEN $1 ELSE since END
      FROM pairs WHERE delete_file_id = written_id
    ), ended AS (
      UPDATE %1$I.ducklake_delete_file SET end_snapshot = $1 FROM pairs WHERE delete_file_id = held_id AND overtaken
    ), kept AS (
      DELETE FROM %1$I.ducklake_files_scheduled_for_deletion USING pairs WHERE data_file_id = held_id AND overtaken
    )
    DELETE FROM %1$I.ducklake_delete_file USING pairs WHERE delete_file_id = held_id AND NOT overtaken
  $sql$, TG_TABLE_SCHEMA) USING NEW.snapshot_id;
  RETURN NEW;
END
$$;
