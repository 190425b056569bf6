-- The question that a statement was drafted from. It lies beside the trail, so that an erasure can delete it.
CREATE TABLE catalog.statement_questions (statement_id uuid PRIMARY KEY, question text NOT NULL);
