# On the Postgres wire, such a write follows the search path.
through: [REST, gRPC, MCP, transactions, a session]

setup:
  - owner: [CREATE SCHEMA hr, CREATE TABLE hr.people (id INT)]

scenarios:
  a write must name its schema, whatever the request's is:
    - owner: INSERT INTO people VALUES (3)
      with: { schema: hr }
      error: STATEMENT_NOT_ALLOWED
