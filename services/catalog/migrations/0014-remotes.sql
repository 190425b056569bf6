CREATE TABLE catalog.remotes (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  project text NOT NULL REFERENCES catalog.projects,
  name text NOT NULL,
  -- {location, endpoint, region, secret}
  storage jsonb NOT NULL,
  -- {endpoint, warehouse, secret}
  iceberg jsonb,
  -- Why the Iceberg catalog failed when it was last asked, and when to ask it next.
  failure text,
  check_at timestamptz NOT NULL,
  UNIQUE (project, name)
);

CREATE TABLE catalog.remote_grants (
  remote_id bigint NOT NULL REFERENCES catalog.remotes ON DELETE CASCADE,
  -- A principal or a group.
  grantee_id uuid NOT NULL,
  privilege text NOT NULL CHECK (privilege IN ('read', 'write')),
  PRIMARY KEY (remote_id, grantee_id)
);

-- {remoteId, namespace}. It outlasts its remote, so that the schema stays read-only.
ALTER TABLE catalog.schemas ADD COLUMN mount jsonb;
