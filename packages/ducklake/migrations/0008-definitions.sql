-- DuckLake loads all of a project's definitions or none, and commits some that it then can't load. These are the
-- rules of its loader. They are applied to the tables that have changed since a snapshot.
CREATE FUNCTION ledger.unloadable_tables(lake text, since bigint) RETURNS TABLE (id bigint, problem text)
LANGUAGE plpgsql AS $$
BEGIN
  RETURN QUERY EXECUTE format($sql$
    WITH schemas AS (
      SELECT schema_id FROM %1$I.ducklake_schema WHERE end_snapshot IS NULL
    ), tables AS (
      SELECT table_id, schema_id, table_name, begin_snapshot FROM %1$I.ducklake_table WHERE end_snapshot IS NULL
    ), relations AS (
      TABLE tables
      UNION ALL SELECT view_id, schema_id, view_name, begin_snapshot FROM %1$I.ducklake_view WHERE end_snapshot IS NULL
    ), changed AS (
      SELECT table_id FROM tables WHERE begin_snapshot >= $1
      UNION SELECT table_id FROM %1$I.ducklake_column JOIN tables USING (table_id)
      WHERE ducklake_column.begin_snapshot >= $1 OR end_snapshot >= $1
    ), columns AS (
      SELECT * FROM %1$I.ducklake_column WHERE end_snapshot IS NULL AND table_id IN (TABLE changed)
    ), families AS (
      SELECT table_id, parent_column AS column_id, count(*) AS members,
        count(DISTINCT lower(column_name COLLATE "C")) AS names
      FROM columns GROUP BY table_id, parent_column
    )
    SELECT table_id, 'a table or a view would be defined twice' FROM relations
    GROUP BY table_id HAVING count(*) > 1 AND max(begin_snapshot) >= $1
    UNION ALL
    SELECT table_id, 'a table would have no column' FROM changed
    WHERE table_id NOT IN (SELECT table_id FROM families WHERE column_id IS NULL)
    UNION ALL
    SELECT table_id, 'two columns or fields would have one name' FROM families WHERE names < members
    UNION ALL
    SELECT table_id, 'a column would be defined twice' FROM columns GROUP BY table_id, column_id HAVING count(*) > 1
    UNION ALL
    SELECT table_id, 'a field would belong to no column' FROM families f
    WHERE column_id IS NOT NULL AND NOT EXISTS (SELECT FROM columns WHERE (table_id, column_id) = (f.table_id, f.column_id))
    UNION ALL
    SELECT table_id, CASE column_type
        WHEN 'struct' THEN 'a struct would have no field'
        WHEN 'list' THEN 'a list would not have one type of element'
        WHEN 'map' THEN 'a map would not have a key and a value'
        ELSE 'a column would have an unknown type' END
    FROM columns LEFT JOIN families USING (table_id, column_id)
    WHERE CASE column_type
        WHEN 'struct' THEN members > 0
        WHEN 'list' THEN members = 1
        WHEN 'map' THEN members = 2
        ELSE members IS NULL AND column_type ~* $2 END IS NOT TRUE
    UNION ALL
    SELECT owned.id, 'a table, a view or a macro would be in no schema' FROM (
      SELECT table_id AS id, schema_id FROM relations
      UNION ALL SELECT macro_id, schema_id FROM %1$I.ducklake_macro WHERE end_snapshot IS NULL
    ) owned WHERE schema_id NOT IN (TABLE schemas)
    UNION ALL
    SELECT macro_id, 'a macro would have a nested value as a default' FROM %1$I.ducklake_macro
    JOIN %1$I.ducklake_macro_parameters USING (macro_id) WHERE end_snapshot IS NULL AND default_value_type !~* $2
    UNION ALL
    SELECT table_id, 'a partitioning or a sort order would belong to no table' FROM (
      SELECT i.table_id FROM %1$I.ducklake_partition_info i JOIN %1$I.ducklake_partition_column USING (partition_id)
      WHERE end_snapshot IS NULL
      UNION SELECT i.table_id FROM %1$I.ducklake_sort_info i JOIN %1$I.ducklake_sort_expression USING (sort_id)
      WHERE end_snapshot IS NULL
    ) arranged WHERE table_id NOT IN (SELECT table_id FROM tables)
  $sql$, lake) USING since,
    '^(boolean|u?int(8|16|32|64|128)|float(32|64)|decimal\(\d+, ?\d+\)|date|time(tz|_ns)?|timestamp(tz|_[mun]?s)?'
    '|interval|varchar|blob|uuid|json|variant|geometry|unknown)$';
END
$$;

-- Completes a commit's definitions, and refuses it, whoever makes it, if DuckLake could not load them afterwards.
-- The errors hold no name, since DuckLake retries a commit whose error has certain words.
CREATE FUNCTION ledger.check_definitions() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rules jsonb := '[]';
  applied bigint;
  problem text;
BEGIN
  -- Renaming or widening a field drops the value that it has in the rows from before it was added.
  EXECUTE format($sql$
    UPDATE %1$I.ducklake_column later SET initial_default = earlier.initial_default FROM %1$I.ducklake_column earlier
    WHERE (earlier.table_id, earlier.column_id, earlier.end_snapshot) = (later.table_id, later.column_id, $1)
      AND later.begin_snapshot = $1 AND later.initial_default IS NULL AND earlier.initial_default IS NOT NULL
  $sql$, TG_TABLE_SCHEMA) USING NEW.snapshot_id;

  -- DuckLake refuses or forgets many a default and NOT NULL, so the note has them, for columns that the commit wrote.
  IF starts_with(NEW.commit_extra_info, '{"lakehouse":') THEN
    rules := coalesce(
      convert_from(decode(NEW.commit_extra_info::jsonb -> 'lakehouse' ->> 'columnRules', 'hex'), 'UTF8')::jsonb, rules);
  END IF;
  EXECUTE format($sql$
    UPDATE %1$I.ducklake_column c SET nulls_allowed = r.nullable,
      default_value = coalesce(r.literal, r.expression, 'NULL'),
      default_value_type = CASE WHEN r.expression IS NULL THEN 'literal' ELSE 'expression' END
    FROM jsonb_to_recordset($2) AS r(schema text, "table" text, "column" text, nullable boolean, literal text, expression text)
    JOIN %1$I.ducklake_schema s ON lower(s.schema_name COLLATE "C") = r.schema AND s.end_snapshot IS NULL
    JOIN %1$I.ducklake_table t ON t.schema_id = s.schema_id AND lower(t.table_name COLLATE "C") = r."table" AND t.end_snapshot IS NULL
    WHERE c.table_id = t.table_id AND c.column_name = r."column" AND c.parent_column IS NULL
      AND c.begin_snapshot = $1 AND c.end_snapshot IS NULL
  $sql$, TG_TABLE_SCHEMA) USING NEW.snapshot_id, rules;
  GET DIAGNOSTICS applied = ROW_COUNT;

  SELECT u.problem INTO problem FROM ledger.unloadable_tables(TG_TABLE_SCHEMA, NEW.snapshot_id) u LIMIT 1;
  IF applied <> jsonb_array_length(rules) THEN
    problem := 'a column would lack its default or its NOT NULL';
  END IF;
  IF problem IS NOT NULL THEN
    RAISE 'lakehouse refuses the definition: %', problem;
  END IF;
  RETURN NEW;
END
$$;

-- Has a project's commits checked from now on, and mends what unchecked ones did. Fields get back the values that they
-- lost. A change of a table that left the project unloadable is undone: nothing can have been written since, so the
-- table is whole again. It is safe to repeat.
CREATE FUNCTION ledger.guard_definitions(project text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  lake text := 'project_' || project;
  broken bigint;
  first_change bigint;
  last_change bigint;
  part text;
  mended bigint;
BEGIN
  PERFORM FROM pg_trigger
  WHERE tgname = 'check_definitions' AND tgrelid = format('%I.ducklake_snapshot_changes', lake)::regclass;
  IF FOUND THEN
    RETURN;
  END IF;
  EXECUTE format($sql$
    CREATE TRIGGER check_definitions BEFORE INSERT ON %I.ducklake_snapshot_changes
    FOR EACH ROW WHEN (NEW.changes_made ~ '(^|,)(created|altered|dropped)_') EXECUTE FUNCTION ledger.check_definitions()
  $sql$, lake);

  EXECUTE format($sql$
    UPDATE %1$I.ducklake_column later SET initial_default = earlier.initial_default FROM %1$I.ducklake_column earlier
    WHERE (earlier.table_id, earlier.column_id) = (later.table_id, later.column_id)
      AND earlier.begin_snapshot < later.begin_snapshot AND later.initial_default IS NULL AND earlier.initial_default IS NOT NULL
  $sql$, lake);

  FOR broken IN SELECT DISTINCT id FROM ledger.unloadable_tables(lake, 0) LOOP
    EXECUTE format($sql$
      SELECT min(begin_snapshot), max(greatest(begin_snapshot, end_snapshot)) FROM (
        SELECT table_id, begin_snapshot, end_snapshot FROM %1$I.ducklake_column
        UNION ALL SELECT table_id, begin_snapshot, end_snapshot FROM %1$I.ducklake_table
      ) definitions WHERE table_id = $1
    $sql$, lake) INTO first_change, last_change USING broken;
    CONTINUE WHEN (last_change > first_change) IS NOT TRUE;
    -- In place, because other tables' history and compaction load the project as it was at that snapshot.
    FOREACH part IN ARRAY '{ducklake_column, ducklake_table}'::text[] LOOP
      EXECUTE format('DELETE FROM %I.%I WHERE table_id = $1 AND begin_snapshot = $2', lake, part) USING broken, last_change;
      EXECUTE format('UPDATE %I.%I SET end_snapshot = NULL WHERE table_id = $1 AND end_snapshot = $2', lake, part)
      USING broken, last_change;
    END LOOP;
    -- A new version of the shape, for whoever has cached the broken one.
    EXECUTE format($sql$
      INSERT INTO %1$I.ducklake_snapshot SELECT snapshot_id + 1, now(), schema_version + 1, next_catalog_id, next_file_id
      FROM %1$I.ducklake_snapshot ORDER BY snapshot_id DESC LIMIT 1 RETURNING snapshot_id
    $sql$, lake) INTO mended;
    EXECUTE format($sql$
      INSERT INTO %I.ducklake_snapshot_changes VALUES ($1, 'altered_table:' || $2, 'lakehouse', 'Undo a broken definition', NULL)
    $sql$, lake) USING mended, broken;
  END LOOP;
END
$$;

REVOKE ALL ON FUNCTION ledger.unloadable_tables, ledger.check_definitions, ledger.guard_definitions FROM PUBLIC;

SELECT ledger.guard_definitions(project) FROM ledger.commits WHERE snapshot_id = 0;
