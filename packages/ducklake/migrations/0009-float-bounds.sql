-- DuckLake compares a file's bounds with a float that it has printed and read again as another type, so a value that
-- equals a bound can seem to lie outside it. It also skips a file for `x <> 1` if all but its NaNs are 1. Bounds with a
-- margin mend both. `outwards` is -1 for a lower bound and 1 for an upper one.
CREATE FUNCTION ledger.with_margin(bound text, outwards integer) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN abs(bound::float8) < 1e30 THEN bound::float8 + outwards * greatest(abs(bound::float8), 1e-24) * 1e-6 END;

CREATE FUNCTION ledger.give_bounds_a_margin() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  NEW.min_value := ledger.with_margin(NEW.min_value, -1);
  NEW.max_value := ledger.with_margin(NEW.max_value, 1);
  RETURN NEW;
END
$$;

-- Only a float's statistics say whether there is a NaN. A table's own bounds become unknown, because DuckLake may work
-- them out from those of its files, and then answer `max(x)` with one.
CREATE FUNCTION ledger.loosen_float_bounds(project text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format($sql$
    CREATE TRIGGER give_bounds_a_margin BEFORE INSERT ON %1$I.ducklake_file_column_stats
      FOR EACH ROW WHEN (NEW.contains_nan IS NOT NULL) EXECUTE FUNCTION ledger.give_bounds_a_margin();
    CREATE TRIGGER keep_float_bounds_unknown BEFORE INSERT OR UPDATE ON %1$I.ducklake_table_column_stats
      FOR EACH ROW WHEN (NEW.contains_nan IS NOT NULL) EXECUTE FUNCTION ledger.keep_bounds_unknown();
    UPDATE %1$I.ducklake_file_column_stats
      SET min_value = ledger.with_margin(min_value, -1), max_value = ledger.with_margin(max_value, 1)
      WHERE contains_nan IS NOT NULL;
    UPDATE %1$I.ducklake_table_column_stats SET min_value = NULL, max_value = NULL WHERE contains_nan IS NOT NULL
  $sql$, 'project_' || project);
END
$$;

REVOKE ALL ON FUNCTION ledger.give_bounds_a_margin, ledger.loosen_float_bounds FROM PUBLIC;

SELECT ledger.loosen_float_bounds(project) FROM ledger.commits WHERE snapshot_id = 0;
