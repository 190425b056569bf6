-- No value of any row is kept here. An export's statistics lie in storage with its files, where an erasure finds them.

-- One row for each export, written or being written. It is a job: `due_at` is its writer's lease.
CREATE TABLE sharing.exports (
  -- The offer's content key.
  id text PRIMARY KEY,
  policy_key text NOT NULL,
  -- The statement that writes it. Objects of any other statement are swept away.
  statement_id uuid NOT NULL UNIQUE,
  -- What its keys begin with, once it is complete.
  prefix text,
  -- Its links have all expired by then.
  keep_until timestamptz NOT NULL DEFAULT now(),
  due_at timestamptz,
  claims integer NOT NULL DEFAULT 0
);

-- The projects under whose roots an export may lie.
CREATE TABLE sharing.roots (name text PRIMARY KEY, bucket text NOT NULL);

-- Each table as each recipient was last offered it.
CREATE TABLE sharing.offers (
  recipient_id uuid NOT NULL,
  schema_name text NOT NULL,
  table_name text NOT NULL,
  project text NOT NULL,
  version bigint NOT NULL DEFAULT 1,
  content_key text NOT NULL,
  reads text[] NOT NULL,
  -- Until then the table is in use: its export is kept, and the next one is written ahead of time.
  used_until timestamptz NOT NULL DEFAULT '-infinity',
  -- An event says that it may have changed.
  outdated boolean NOT NULL DEFAULT false,
  -- How many exports were written ahead since the last read, and when the next may be.
  unread integer NOT NULL DEFAULT 0,
  rest_until timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (recipient_id, schema_name, table_name)
);
CREATE INDEX ON sharing.offers (rest_until) WHERE outdated;
CREATE INDEX ON sharing.offers (content_key);

CREATE TABLE sharing.outbox (
  position bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  time timestamptz NOT NULL DEFAULT now(),
  type text NOT NULL,
  project text NOT NULL,
  subject text NOT NULL,
  data text NOT NULL,
  traceparent text
);
