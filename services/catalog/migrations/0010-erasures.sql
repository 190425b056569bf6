-- An erasure that is under way. The row goes when it ends, and the audit trail keeps the record.
CREATE TABLE catalog.erasures (
  -- Its job's.
  id uuid PRIMARY KEY,
  project text NOT NULL REFERENCES catalog.projects,
  requester_id uuid NOT NULL,
  requester text NOT NULL,
  -- [{schemaId, schema, table, tableId?}], in the order in which their rows are deleted.
  tables jsonb NOT NULL,
  -- Their conditions, as a JSON array, encrypted.
  sealed bytea NOT NULL,
  remove_originals boolean NOT NULL,
  remove_literals boolean NOT NULL,
  ingest_asked boolean NOT NULL DEFAULT false,
  ingest_counts jsonb,
  created_at timestamptz NOT NULL DEFAULT now()
);
-- A backup would keep the conditions for longer than the erasure does.
COMMENT ON TABLE catalog.erasures IS 'not backed up';

-- The trail's one door. An erasure that is under way may change the column that the argument names, and nothing else:
-- it may empty a statement's message and, if it was asked to, rewrite a statement's text.
CREATE FUNCTION catalog.allow_only_redaction() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF to_jsonb(NEW) - TG_ARGV[0] = to_jsonb(OLD) - TG_ARGV[0] AND EXISTS (
    SELECT FROM catalog.erasures WHERE id::text = current_setting('lakehouse.erasure', true) AND CASE TG_ARGV[0]
      WHEN 'sql' THEN remove_literals AND project = to_jsonb(OLD) ->> 'project'
      ELSE to_jsonb(NEW) ->> TG_ARGV[0] = '' END
  ) THEN
    RETURN NEW;
  END IF;
  RAISE 'the audit trail is append-only';
END
$$;

CREATE OR REPLACE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON catalog.audit_records
  EXECUTE FUNCTION catalog.refuse_change();
CREATE OR REPLACE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON catalog.statement_outcomes
  EXECUTE FUNCTION catalog.refuse_change();
CREATE TRIGGER redaction BEFORE UPDATE ON catalog.audit_records
  FOR EACH ROW EXECUTE FUNCTION catalog.allow_only_redaction(sql);
CREATE TRIGGER redaction BEFORE UPDATE ON catalog.statement_outcomes
  FOR EACH ROW EXECUTE FUNCTION catalog.allow_only_redaction(error_message);

-- The message of an erasure's own statement can quote its condition, so it is never stored, whoever reports it.
CREATE FUNCTION catalog.withhold_erasure_message() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (
    SELECT FROM catalog.audit_records WHERE statement_id = NEW.statement_id AND action = 'lakehouse.statement.erasure'
  ) THEN
    NEW.error_message := '';
  END IF;
  RETURN NEW;
END
$$;
CREATE TRIGGER withhold BEFORE INSERT ON catalog.statement_outcomes
  FOR EACH ROW WHEN (NEW.error_message <> '') EXECUTE FUNCTION catalog.withhold_erasure_message();
