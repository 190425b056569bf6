-- A table's constraints are a tag of the table, so they commit, are backed up and end with it. The commit's note has
-- them by names. Beside them go the ids that those names have now, by which `constraints.ts` follows later renames.
-- The value is in hex, so that no user's text can pass through DuckLake's templates.
CREATE FUNCTION ledger.store_constraints(lake text, snapshot bigint, noted jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  ids jsonb;
  own bigint;
BEGIN
  EXECUTE format($sql$
    SELECT jsonb_agg(jsonb_build_object('schema', n.schema, 'table', n."table", 'column', c.column_name,
        'tableId', c.table_id, 'columnId', c.column_id)),
      min(c.table_id) FILTER (WHERE n.schema = $1 ->> 'schema' AND n."table" = $1 ->> 'table')
    FROM (
      SELECT $1 ->> 'schema', $1 ->> 'table'
      UNION SELECT r ->> 'schema', r ->> 'table' FROM jsonb_path_query($1, '$.constraints[*].references') r
    ) AS n(schema, "table")
    JOIN %1$I.ducklake_schema s ON lower(s.schema_name COLLATE "C") = n.schema AND s.end_snapshot IS NULL
    JOIN %1$I.ducklake_table t ON t.schema_id = s.schema_id AND lower(t.table_name COLLATE "C") = n."table" AND t.end_snapshot IS NULL
    JOIN %1$I.ducklake_column c ON c.table_id = t.table_id AND c.parent_column IS NULL AND c.end_snapshot IS NULL
  $sql$, lake) INTO ids, own USING noted;

  EXECUTE format($sql$
    WITH ended AS (
      UPDATE %1$I.ducklake_tag SET end_snapshot = $2 WHERE object_id = $1 AND key = 'constraints' AND end_snapshot IS NULL
    )
    INSERT INTO %1$I.ducklake_tag SELECT $1, $2, NULL, 'constraints', encode(convert_to($3::text, 'UTF8'), 'hex')
    WHERE $3 -> 'constraints' <> '[]'
  $sql$, lake) USING own, snapshot, noted || jsonb_build_object('ids', ids);
  RETURN own IS NOT NULL;
END
$$;

REVOKE ALL ON FUNCTION ledger.store_constraints FROM PUBLIC;

-- Completes a commit's definitions, and refuses it, whoever makes it, if DuckLake could not load them afterwards.
-- The errors hold no name, since DuckLake retries a commit whose error has certain words.
CREATE OR REPLACE FUNCTION ledger.check_definitions() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rules jsonb := '[]';
  noted jsonb;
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
    noted := convert_from(decode(NEW.commit_extra_info::jsonb -> 'lakehouse' ->> 'constraints', 'hex'), 'UTF8')::jsonb;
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
  IF noted IS NOT NULL THEN
    IF NOT ledger.store_constraints(TG_TABLE_SCHEMA, NEW.snapshot_id, noted) THEN
      problem := 'a table would lack its constraints';
    END IF;
  END IF;
  IF problem IS NOT NULL THEN
    RAISE 'lakehouse refuses the definition: %', problem;
  END IF;
  RETURN NEW;
END
$$;
