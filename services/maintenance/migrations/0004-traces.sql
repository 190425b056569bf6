-- The trace that an event or a job goes on with.
ALTER TABLE maintenance.outbox ADD traceparent text;
ALTER TABLE maintenance.jobs ADD traceparent text;
