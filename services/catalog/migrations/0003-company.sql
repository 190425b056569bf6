ALTER TABLE catalog.principals
  ADD auditor boolean NOT NULL DEFAULT false,
  -- Who the user is for single sign-on. An email only finds the account the first time.
  ADD issuer text,
  ADD subject text,
  -- When the issuer made the newest claims seen, so that an older token can't bring a group back.
  ADD claims_issued_at timestamptz,
  ADD personal_schema text UNIQUE,
  ADD UNIQUE (issuer, subject);

-- A membership is an administrator's doing, or a claim of the issuer's, or one row of each.
ALTER TABLE catalog.group_members
  ADD lapses_at timestamptz,
  ADD claimed boolean GENERATED ALWAYS AS (lapses_at IS NOT NULL) STORED,
  DROP CONSTRAINT group_members_pkey,
  ADD PRIMARY KEY (group_id, principal_id, claimed);

ALTER TABLE catalog.tokens
  ADD kind text NOT NULL DEFAULT 'api' CHECK (kind IN ('api', 'sign_in')),
  ADD read_only boolean NOT NULL DEFAULT false,
  ADD last_used_at timestamptz,
  -- A digest of what it was traded for, which is good for one token only.
  ADD origin bytea UNIQUE;

-- Leavers who owned it until all that they owned was handed over.
ALTER TABLE catalog.schemas ADD leaver_ids uuid[] NOT NULL DEFAULT '{}';

ALTER TABLE catalog.projects ADD personal_schemas boolean NOT NULL DEFAULT false;

CREATE TABLE catalog.secrets (
  name text PRIMARY KEY,
  fields text[] NOT NULL,
  -- The values, as a JSON object, encrypted.
  sealed bytea NOT NULL,
  updated_at timestamptz NOT NULL DEFAULT now()
);

-- What each view reads, as `schema.table`. Only the history of access uses it.
CREATE TABLE catalog.view_sources (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  source text NOT NULL,
  PRIMARY KEY (schema_id, table_name, source)
);
