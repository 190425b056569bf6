-- The limits of one principal or of one group, in the form of `catalog.limits`.
CREATE TABLE catalog.actor_limits (
  principal_id uuid UNIQUE REFERENCES catalog.principals ON DELETE CASCADE,
  group_id uuid UNIQUE REFERENCES catalog.groups ON DELETE CASCADE,
  limits jsonb NOT NULL,
  CHECK (num_nonnulls(principal_id, group_id) = 1)
);
