-- The tables that were read by the commits that wrote each table. `name` is the one that the table had then.
CREATE TABLE catalog.table_lineage (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_id bigint NOT NULL,
  table_name text NOT NULL,
  -- As schema.table.
  source text NOT NULL,
  -- False if it was read only behind a view or a policy.
  named boolean NOT NULL,
  PRIMARY KEY (schema_id, table_id, table_name, source, named)
);

-- When rows may have gone from one name to another. It goes by names alone, so it outlasts their tables and schemas.
CREATE TABLE catalog.row_flows (
  project text NOT NULL,
  source text NOT NULL,
  target text NOT NULL,
  first_time timestamptz NOT NULL,
  last_time timestamptz NOT NULL,
  PRIMARY KEY (project, source, target)
);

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
