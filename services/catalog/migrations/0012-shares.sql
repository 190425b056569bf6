-- A deleted share keeps its row and its recipients', so that their requests are still refused under their labels.
CREATE TABLE catalog.shares (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  project text NOT NULL REFERENCES catalog.projects,
  name text NOT NULL,
  -- A principal or, after a hand-over, a group.
  owner_id uuid NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  deleted_at timestamptz
);
CREATE UNIQUE INDEX ON catalog.shares (project, name) WHERE deleted_at IS NULL;

-- Like policies, these belong to a table's name, and a rename can give a name a second one.
CREATE TABLE catalog.shared_tables (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  share_id uuid NOT NULL REFERENCES catalog.shares,
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  -- As in catalog.policies, but it exempts nobody, and may have no filter and no mask.
  policy jsonb NOT NULL
);
CREATE INDEX ON catalog.shared_tables (share_id);
CREATE INDEX ON catalog.shared_tables (schema_id, table_name);

CREATE TABLE catalog.recipients (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  share_id uuid NOT NULL REFERENCES catalog.shares,
  label text NOT NULL,
  folded_label text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (share_id, folded_label)
);

CREATE TABLE catalog.recipient_tokens (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  position bigint GENERATED ALWAYS AS IDENTITY,
  recipient_id uuid NOT NULL REFERENCES catalog.recipients,
  -- SHA-256.
  hash bytea NOT NULL UNIQUE,
  expires_at timestamptz NOT NULL,
  revoked_at timestamptz
);
CREATE INDEX ON catalog.recipient_tokens (recipient_id, position);

-- Each recipient's requests in their present minute, over all replicas.
CREATE TABLE catalog.recipient_requests (
  recipient_id uuid NOT NULL REFERENCES catalog.recipients,
  downloads boolean NOT NULL,
  since timestamptz NOT NULL DEFAULT now(),
  count integer NOT NULL DEFAULT 1,
  last_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (recipient_id, downloads)
);

CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.shares
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, project, name, owner_id);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.shared_tables
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, share_id, schema_id, table_name, policy);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.recipients
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, share_id, folded_label);
CREATE TRIGGER history AFTER INSERT OR UPDATE OR DELETE ON catalog.recipient_tokens
  FOR EACH ROW EXECUTE FUNCTION catalog.keep_history(id, recipient_id, expires_at, revoked_at);
