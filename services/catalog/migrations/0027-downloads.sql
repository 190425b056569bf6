-- Downloads are few among the records, so the search for them needs an index of its own.
CREATE INDEX ON catalog.audit_records (id) WHERE details ? 'download';
