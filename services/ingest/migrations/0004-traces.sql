-- The trace that an event or a drop's load goes on with.
ALTER TABLE ingest.outbox ADD traceparent text;
ALTER TABLE ingest.loads ADD traceparent text;
