-- The trace of what an event tells.
ALTER TABLE maintenance.outbox ADD traceparent text;
