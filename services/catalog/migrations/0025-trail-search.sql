-- Nothing may land between the first filling and the triggers. The locks are the strongest from the start: raising one
-- later would deadlock with a running replica that has read a record and waits to write its outcome.
LOCK catalog.audit_records, catalog.statement_outcomes;

-- Lets each search of the trail read its records newest first, and stop when its page is full. Names are indexed by
-- their beginnings, so that none is too long for an index, and a search compares them in full afterwards.
CREATE INDEX ON catalog.audit_records (left(principal, 100), id);
CREATE INDEX ON catalog.audit_records (left(project, 100), id);
CREATE INDEX ON catalog.audit_records (action, id);
CREATE INDEX ON catalog.audit_records (split_part(action, '.', 2), id);
CREATE INDEX ON catalog.audit_records (split_part(traceparent, '-', 2), id);
-- Times only roughly follow ids. This says exactly which blocks of 4,096 ids hold the records of a period.
CREATE INDEX ON catalog.audit_records ((id >> 12), time);

-- An inverted index, for what no index of the records can give in order: each table of a record, and its statement's
-- state unless that is `succeeded`. Triggers keep it, so it also holds what an earlier release writes.
CREATE TABLE catalog.audit_terms (term text COLLATE "C" NOT NULL, record_id bigint NOT NULL, principal_id uuid);

-- The records of statements that have no outcome: those that are running, and those that were lost.
CREATE TABLE catalog.open_records (record_id bigint PRIMARY KEY, principal_id uuid);

CREATE FUNCTION catalog.table_term(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT 'table ' || left(name, 200)
$$;

CREATE FUNCTION catalog.terms_of(tables text[], state text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
  SELECT catalog.table_term(name) FROM unnest(tables) AS name WHERE name <> '' UNION SELECT state WHERE state <> 'succeeded'
$$;

INSERT INTO catalog.audit_terms
SELECT term, id, principal_id FROM catalog.audit_records LEFT JOIN catalog.statement_outcomes USING (statement_id),
  catalog.terms_of(tables_read || tables_written || tables_behind || target, state) AS term;
ALTER TABLE catalog.audit_terms ADD PRIMARY KEY (term, record_id);
CREATE INDEX ON catalog.audit_terms (term, principal_id, record_id);

INSERT INTO catalog.open_records
SELECT id, principal_id FROM catalog.audit_records LEFT JOIN catalog.statement_outcomes USING (statement_id)
WHERE statement_id IS NOT NULL AND state IS NULL;

CREATE FUNCTION catalog.index_record() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  ended text := (SELECT state FROM catalog.statement_outcomes WHERE statement_id = NEW.statement_id);
BEGIN
  INSERT INTO catalog.audit_terms SELECT term, NEW.id, NEW.principal_id
  FROM catalog.terms_of(NEW.tables_read || NEW.tables_written || NEW.tables_behind || NEW.target, ended) AS term
  ON CONFLICT DO NOTHING;
  IF NEW.statement_id IS NOT NULL AND ended IS NULL THEN
    INSERT INTO catalog.open_records VALUES (NEW.id, NEW.principal_id);
  END IF;
  RETURN NULL;
END
$$;
CREATE TRIGGER index_record AFTER INSERT ON catalog.audit_records FOR EACH ROW EXECUTE FUNCTION catalog.index_record();

CREATE FUNCTION catalog.index_outcome() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  attempt record;
BEGIN
  FOR attempt IN SELECT id, principal_id FROM catalog.audit_records WHERE statement_id = NEW.statement_id LOOP
    DELETE FROM catalog.open_records WHERE record_id = attempt.id;
    IF NEW.state <> 'succeeded' THEN
      INSERT INTO catalog.audit_terms VALUES (NEW.state, attempt.id, attempt.principal_id) ON CONFLICT DO NOTHING;
    END IF;
  END LOOP;
  RETURN NULL;
END
$$;
CREATE TRIGGER index_outcome AFTER INSERT ON catalog.statement_outcomes
  FOR EACH ROW EXECUTE FUNCTION catalog.index_outcome();

CREATE FUNCTION catalog.unindex_record() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM catalog.audit_terms WHERE record_id = OLD.id AND term = ANY(
    ARRAY(SELECT catalog.terms_of(OLD.tables_read || OLD.tables_written || OLD.tables_behind || OLD.target, NULL))
      || ARRAY['failed', 'refused', 'cancelled']);
  DELETE FROM catalog.open_records WHERE record_id = OLD.id;
  RETURN NULL;
END
$$;
CREATE TRIGGER unindex_record AFTER DELETE ON catalog.audit_records
  FOR EACH ROW EXECUTE FUNCTION catalog.unindex_record();

-- Deleting a term would hide its record from a search.
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON catalog.audit_terms
  EXECUTE FUNCTION catalog.refuse_change();

ANALYZE catalog.audit_records, catalog.audit_terms;
