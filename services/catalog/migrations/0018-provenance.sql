-- For a read: what a replay needs besides its text, as `Circumstances` in planning.proto.
ALTER TABLE catalog.audit_records ADD circumstances bytea;

-- Beside the trail, so that an erasure can delete them: a fingerprint can confirm a guess at a result.
CREATE TABLE catalog.result_fingerprints (statement_id uuid PRIMARY KEY, fingerprint text NOT NULL);
