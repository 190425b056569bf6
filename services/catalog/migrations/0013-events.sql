ALTER TABLE catalog.audit_records ADD traceparent text;

ALTER TABLE catalog.events
  DROP published,
  ADD traceparent text,
  -- Its place in the order that every reader sees. Positions won't do: a lower one can commit after a higher.
  ADD sequence bigint,
  -- The schema that its table was in. A later schema of that name has another id, and gets none of its events.
  ADD schema_id bigint;
CREATE UNIQUE INDEX ON catalog.events (sequence) WHERE sequence IS NOT NULL;
CREATE INDEX ON catalog.events (position) WHERE sequence IS NULL;
CREATE INDEX ON catalog.events (time);

-- The last sequence that has been given out (`log`), and that each sink has taken.
CREATE TABLE catalog.event_cursors (name text PRIMARY KEY, sequence bigint NOT NULL);
INSERT INTO catalog.event_cursors VALUES ('log', 0), ('bus', 0);

-- Sequences that were given out since the backup are never given again, so a cursor that holds one is refused.
CREATE FUNCTION catalog.after_restore_events() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE catalog.event_cursors SET sequence = greatest(sequence, extract(epoch FROM now())::bigint * 100000)
  WHERE name = 'log';
END
$$;
