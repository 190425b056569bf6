-- The text of a large statement, once for all its attempts. Their records keep only its beginning in `sql`.
CREATE TABLE catalog.large_texts (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  statement_id uuid NOT NULL,
  -- Before compression.
  bytes integer NOT NULL,
  gzip bytea NOT NULL
);
CREATE INDEX ON catalog.large_texts (statement_id);

ALTER TABLE catalog.audit_records ADD text_id bigint;

-- A text is part of the trail. Only an erasure that may rewrite its records' `sql` may rewrite it.
CREATE FUNCTION catalog.allow_only_text_redaction() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF (NEW.id, NEW.statement_id) = (OLD.id, OLD.statement_id) AND EXISTS (
    SELECT FROM catalog.erasures e JOIN catalog.audit_records r USING (project)
    WHERE e.id::text = current_setting('lakehouse.erasure', true) AND remove_literals
      AND (r.statement_id, r.text_id) = (OLD.statement_id, OLD.id)
  ) THEN
    RETURN NEW;
  END IF;
  RAISE 'the audit trail is append-only';
END
$$;
CREATE TRIGGER redaction BEFORE UPDATE ON catalog.large_texts
  FOR EACH ROW EXECUTE FUNCTION catalog.allow_only_text_redaction();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON catalog.large_texts EXECUTE FUNCTION catalog.refuse_change();

-- It expires with the last of its records.
CREATE FUNCTION catalog.expire_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM catalog.large_texts WHERE id = OLD.text_id
    AND NOT EXISTS (SELECT FROM catalog.audit_records WHERE (statement_id, text_id) = (OLD.statement_id, OLD.text_id));
  RETURN NULL;
END
$$;
CREATE TRIGGER expire_text AFTER DELETE ON catalog.audit_records
  FOR EACH ROW WHEN (OLD.text_id IS NOT NULL) EXECUTE FUNCTION catalog.expire_text();
