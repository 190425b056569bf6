-- They decide nothing, so they are not in the cached state, and a change of one is not audited.
CREATE TABLE catalog.saved_queries (
  principal_id uuid NOT NULL REFERENCES catalog.principals,
  id uuid NOT NULL,
  name text NOT NULL,
  project text NOT NULL,
  sql text NOT NULL,
  engine text NOT NULL,
  updated_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (principal_id, id)
);
