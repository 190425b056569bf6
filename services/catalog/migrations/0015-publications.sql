-- Like grants and policies, a publication belongs to a table's name. With an empty name it is the whole schema's.
CREATE TABLE catalog.publications (
  schema_id bigint NOT NULL REFERENCES catalog.schemas ON DELETE CASCADE,
  table_name text NOT NULL,
  copy text CHECK (copy IN ('governed', 'whole')),
  -- A digest of each filter and mask that the table had when the owner made that choice.
  chosen_under text[] NOT NULL,
  PRIMARY KEY (schema_id, table_name)
);
