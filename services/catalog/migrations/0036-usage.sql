-- For each `schema.table`, the columns that the statement's own text names, and those that the views in it name.
-- With `restricted`, it read what its caller may not see, so what it took is not for them to know.
ALTER TABLE catalog.audit_records ADD columns_named jsonb, ADD columns_behind jsonb, ADD restricted boolean;

-- Beside the outcome, because a write's outcome may come from its commit before its driver reports.
CREATE TABLE catalog.statement_usage (
  statement_id uuid PRIMARY KEY,
  cpu_ms double precision NOT NULL,
  peak_memory_bytes bigint NOT NULL,
  bytes_read bigint NOT NULL,
  queued_ms double precision NOT NULL
);
