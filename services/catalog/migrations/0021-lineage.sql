-- The tables that were read by the commits that wrote each table. `name` is the one that the table had then.
CREATE TABLE catalog.table_lineage (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_id bigint NOT NULL,
  table_name text NOT NULL,
  -- As schema.table.
  source text NOT NULL,
  -- False if it was read only behind a view or a policy.
  named boolean NOT NULL
);
-- An outside writer's names can be too long for an index.
CREATE UNIQUE INDEX ON catalog.table_lineage (schema_id, table_id, md5(table_name), md5(source), named);

-- When rows may have gone from one name to another. It goes by names alone, so it outlasts their tables and schemas.
CREATE TABLE catalog.row_flows (
  project text NOT NULL,
  source text NOT NULL,
  target text NOT NULL,
  first_time timestamptz NOT NULL,
  last_time timestamptz NOT NULL
);
CREATE UNIQUE INDEX ON catalog.row_flows (project, md5(source), md5(target));

-- Keeps what a version's statements read. A trigger does it, so that no replica of any release applies a commit without.
CREATE FUNCTION catalog.keep_lineage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  WITH reads AS (
    SELECT r.*, source FROM catalog.audit_records r, unnest(tables_read || tables_behind) source
    WHERE statement_id = ANY(NEW.statement_ids)
  ), lineage AS (
    INSERT INTO catalog.table_lineage
    SELECT NEW.schema_id, NEW.table_id, NEW.table_name, source, source = ANY(tables_read)
    FROM reads JOIN catalog.schemas s ON s.id = NEW.schema_id AND s.name || '.' || NEW.table_name = ANY(tables_written)
    ON CONFLICT DO NOTHING
  )
  INSERT INTO catalog.row_flows
  SELECT project, source, written, min(time), max(time) FROM reads, unnest(tables_written) written
  WHERE action <> 'lakehouse.statement.erasure' AND sql !~* '^\s*delete\s' GROUP BY 1, 2, 3
  ON CONFLICT (project, md5(source), md5(target)) DO UPDATE SET last_time = greatest(row_flows.last_time, excluded.last_time);
  RETURN NULL;
END
$$;
CREATE TRIGGER lineage AFTER INSERT ON catalog.table_versions
  FOR EACH ROW WHEN (NEW.statement_ids <> '{}') EXECUTE FUNCTION catalog.keep_lineage();

INSERT INTO catalog.table_lineage
SELECT DISTINCT schema_id, table_id, table_name, source, source = ANY(tables_read)
FROM catalog.table_versions JOIN catalog.audit_records ON statement_id = ANY(statement_ids),
  unnest(tables_read || tables_behind) source;

INSERT INTO catalog.row_flows
SELECT project, source, written, min(time), max(time)
FROM catalog.audit_records JOIN catalog.statement_outcomes USING (statement_id),
  unnest(tables_read || tables_behind) source, unnest(tables_written) written
WHERE state = 'succeeded' AND action <> 'lakehouse.statement.erasure' AND sql !~* '^\s*delete\s'
GROUP BY 1, 2, 3;
