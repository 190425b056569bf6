-- Every change of governance raises this, first thing in its transaction. Replicas compare it with their cache's.
CREATE TABLE catalog.governance_counter (version bigint NOT NULL);
INSERT INTO catalog.governance_counter VALUES (0);

CREATE TABLE catalog.principals (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL UNIQUE,
  kind text NOT NULL CHECK (kind IN ('user', 'service_account')),
  administrator boolean NOT NULL DEFAULT false,
  disabled boolean NOT NULL DEFAULT false,
  default_schema text NOT NULL DEFAULT '',
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE catalog.groups (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  name text NOT NULL UNIQUE
);

CREATE TABLE catalog.group_members (
  group_id uuid NOT NULL REFERENCES catalog.groups ON DELETE CASCADE,
  principal_id uuid NOT NULL REFERENCES catalog.principals,
  PRIMARY KEY (group_id, principal_id)
);

CREATE TABLE catalog.tokens (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  position bigint GENERATED ALWAYS AS IDENTITY,
  principal_id uuid NOT NULL REFERENCES catalog.principals,
  -- SHA-256. Tokens are 256 random bits, so a slow hash would add nothing.
  hash bytea NOT NULL UNIQUE,
  label text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz NOT NULL,
  revoked_at timestamptz
);
CREATE INDEX ON catalog.tokens (principal_id, position);

CREATE TABLE catalog.projects (
  name text PRIMARY KEY,
  bucket text UNIQUE,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- The last commit that has been settled, and the shape that the rows below are in step with.
  settled_id bigint NOT NULL DEFAULT 0,
  shape_id bigint NOT NULL DEFAULT 0
);

-- A row lives as long as its schema, so a new schema of the same name inherits nothing.
CREATE TABLE catalog.schemas (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  project text NOT NULL REFERENCES catalog.projects,
  name text NOT NULL,
  -- DuckLake's ids for it, oldest first. A rename adds one.
  lake_ids bigint[] NOT NULL,
  -- A principal or a group. NULL for a schema that was made outside Lakehouse.
  owner_id uuid,
  -- Encrypted.
  digest_secret bytea NOT NULL,
  UNIQUE (project, name)
);

-- Grants, policies and tags belong to a table's name, so that they outlast a rebuild of the table.
CREATE TABLE catalog.grants (
  project text NOT NULL REFERENCES catalog.projects,
  schema_id bigint REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  privilege text NOT NULL,
  -- A principal or a group.
  grantee_id uuid NOT NULL,
  UNIQUE NULLS NOT DISTINCT (project, schema_id, table_name, privilege, grantee_id)
);

CREATE TABLE catalog.policies (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  -- {filter?, masks: [{column, kind, expression?, dormant?}], exemptGroupIds}
  policy jsonb NOT NULL
);
CREATE INDEX ON catalog.policies (schema_id, table_name);

CREATE TABLE catalog.tags (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  column_name text NOT NULL,
  tag text NOT NULL,
  dormant boolean NOT NULL DEFAULT false,
  -- In place of a primary key, whose index holds at most 2,704 bytes: a column's name can be longer.
  EXCLUDE USING hash ((ARRAY[schema_id::text, table_name, column_name, tag]) WITH =)
);
CREATE INDEX ON catalog.tags (schema_id, table_name);

CREATE TABLE catalog.tag_policies (
  project text NOT NULL REFERENCES catalog.projects,
  tag text NOT NULL,
  -- {filter?, mask?: {kind, expression?}, exemptGroupIds}
  policy jsonb NOT NULL,
  PRIMARY KEY (project, tag)
);
