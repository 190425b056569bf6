-- The trace of what an event tells.
ALTER TABLE ingest.outbox ADD traceparent text;
