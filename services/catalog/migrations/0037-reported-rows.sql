-- What ingest and maintenance have reported for the system views. A deleted row stays for a while with nothing
-- reported, so that an earlier report which comes late doesn't bring it back.
CREATE TABLE catalog.reported_rows (
  view text NOT NULL,
  id uuid NOT NULL,
  changed_at timestamptz NOT NULL,
  reported jsonb,
  PRIMARY KEY (view, id)
);
CREATE INDEX ON catalog.reported_rows (changed_at) WHERE reported IS NULL;
