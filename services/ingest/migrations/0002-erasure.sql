-- The erasure that deleted the drop's original.
ALTER TABLE ingest.loads ADD erased_by uuid;
