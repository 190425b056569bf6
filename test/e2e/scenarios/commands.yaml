setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS FROM (VALUES (1, 'eu', 'ana@example.com', 'SECRET-1'), (2, 'us', 'bob@example.com', 'SECRET-2'))
        t(id, region, boss, ssn)

scenarios:
  a grant gives what its text says, and no more:
    - owner:
        - CREATE TABLE hr.teams AS SELECT 1 AS id
        - GRANT SELECT ON hr.teams TO "Ana@example.com", "o'hara@example.com"
        - GRANT SELECT, INSERT, UPDATE, DELETE ON TABLE hr.teams TO GROUP pipelines
    - admin: SHOW GRANTS ON hr.teams
      rows:
        - [SELECT, table, hr.teams, ana@example.com]
        - [WRITE, table, hr.teams, "group:pipelines"]
        - [SELECT, table, hr.teams, "o'hara@example.com"]
    - ana: [SHOW GRANTS ON hr.teams, SHOW GRANTS ON ALL TABLES IN SCHEMA hr]
      rows: [[SELECT, table, hr.teams, ana@example.com]]
    - pipe: INSERT INTO hr.teams VALUES (2)
    - ana:
        [
          INSERT INTO hr.teams VALUES (3),
          GRANT SELECT ON hr.teams TO "bob@example.com",
          REVOKE ALL ON hr.teams FROM GROUP pipelines,
        ]
      error: PERMISSION_DENIED
    - ana: [SHOW GRANTS ON hr.people, SHOW GRANTS ON hr.nobody]
      error: TABLE_NOT_FOUND
    - bob:
        [
          GRANT SELECT ON hr.teams TO "bob@example.com",
          GRANT SELECT ON ALL TABLES IN SCHEMA hr TO "bob@example.com",
          SHOW GRANTS ON SCHEMA hr,
        ]
      error: SCHEMA_NOT_FOUND
    - owner:
        [GRANT INSERT ON hr.teams TO "bob@example.com", 'GRANT INSERT, UPDATE, DELETE ON hr.teams TO "bob@example.com"']
      error: STATEMENT_NOT_ALLOWED
      says: GRANT SELECT, INSERT, UPDATE, DELETE
    - owner:
        - GRANT SELECT (id) ON hr.people TO "bob@example.com"
        - GRANT ALL ON SCHEMA hr TO "bob@example.com"
        - GRANT SELECT ON hr.people TO PUBLIC
        - GRANT SELECT ON hr.people TO "bob@example.com" WITH GRANT OPTION
        - REVOKE DELETE ON hr.teams FROM GROUP pipelines
        - REVOKE SELECT ON hr.teams FROM GROUP pipelines
      error: STATEMENT_NOT_ALLOWED
    # One wrong name, and none of it is applied.
    - owner:
        [
          'GRANT SELECT ON hr.people TO "bob@example.com", "bobb@example.com"',
          REVOKE SELECT ON hr.teams FROM GROUP emae,
        ]
      error: NOT_FOUND
    - owner: REVOKE SELECT ON hr.team FROM "ana@example.com"
      error: TABLE_NOT_FOUND
    - bob: FROM hr.people
      error: TABLE_NOT_FOUND
    - owner: REVOKE INSERT, UPDATE, DELETE ON hr.teams FROM GROUP pipelines
    - pipe: SELECT id FROM hr.teams ORDER BY id
      rows: [[1], [2]]
    - pipe: DELETE FROM hr.teams
      error: PERMISSION_DENIED
    - owner: REVOKE SELECT ON hr.teams FROM "bob@example.com"
      warns: [nothing was revoked]
    - owner:
        [
          GRANT SELECT ON ALL TABLES IN SCHEMA hr TO "bob@example.com",
          GRANT SELECT ON SCHEMA hr TO GROUP emea,
          CREATE TABLE hr.later (id INT),
        ]
    - bob: FROM hr.later
      error: TABLE_NOT_FOUND
    - bob: SELECT count(*)::INT FROM hr.people
      rows: [[2]]
    - owner: REVOKE SELECT ON hr.teams FROM "ana@example.com"
      warns: [can still read]
    - owner: [GRANT SELECT ON hr.teams TO "ana@example.com", GRANT SELECT ON SCHEMA hr TO "bob@example.com"]
    - owner: REVOKE SELECT ON ALL TABLES IN SCHEMA hr FROM "ana@example.com"
      warns: [can still read]
    - owner: REVOKE ALL ON SCHEMA hr FROM "bob@example.com"
      warns: [by a grant on the table]
    - ana: FROM hr.later
      rows: []
    - owner: REVOKE ALL ON SCHEMA hr FROM GROUP emea
    - ana: FROM hr.teams
      error: TABLE_NOT_FOUND
    - owner: GRANT SHARE ON PROJECT TO "owner@example.com"
      error: PERMISSION_DENIED
    - admin: GRANT SHARE ON PROJECT lake TO "bob@example.com"
    - bob: SHOW GRANTS ON PROJECT
      rows: [[CREATE SCHEMA, project, lake, bob@example.com], [SHARE, project, lake, bob@example.com]]
    - admin: REVOKE SHARE ON PROJECT FROM "bob@example.com"
    - admin: { lastAudited: lakehouse.grant.revoke }
      answer: { details: { privilege: share, grantee: bob@example.com } }

  each statement changes only the part of a policy that it names:
    - owner:
        - GRANT SELECT ON SCHEMA hr TO "ana@example.com", "pipe@example.com"
        - ALTER TABLE hr.people ALTER COLUMN ssn SET MASK blank
        - ALTER TABLE hr.people SET ROW FILTER (boss = @me AND region <> 'CLASSIFIED')
        - ALTER TABLE hr.people ALTER COLUMN region SET MASK (upper(region))
        - ALTER TABLE hr.people ADD EXEMPT GROUP pipelines
    - ana: SELECT id, region, ssn FROM hr.people
      rows: [[1, EU, null]]
    - pipe: SELECT count(ssn)::INT FROM hr.people
      rows: [[2]]
    - ana: &changes
        - ALTER TABLE hr.people DROP ROW FILTER
        - ALTER TABLE hr.people SET ROW FILTER (true)
        - ALTER TABLE hr.people ALTER COLUMN ssn DROP MASK IF EXISTS
        - ALTER TABLE hr.people ALTER COLUMN ssn SET MASK (ssn)
        - ALTER TABLE hr.people ADD EXEMPT GROUP emea
        - ALTER TABLE hr.people DROP EXEMPT GROUP pipelines
        - ALTER TABLE hr.people DROP OWN POLICY
      error: PERMISSION_DENIED
    - admin: *changes
      error: PERMISSION_DENIED
    - bob: *changes
      error: SCHEMA_NOT_FOUND
    - owner: [ALTER TABLE hr.people SET ROW FILTER (CLASSIFIED = 1), ALTER TABLE hr.people SET ROW FILTER (id)]
      error: INVALID_STATEMENT
    - owner: ALTER TABLE hr.people SET ROW FILTER region = 'CLASSIFIED'
      error: SYNTAX_ERROR
    # The trail shows the setup's own text, and so its values.
    - admin: { audited: owner }
      never: [CLASSIFIED, classified, upper, SECRET-3]
    - owner: ALTER TABLE hr.people ALTER COLUMN id DROP MASK
      error: NOT_FOUND
    - owner:
        - ALTER TABLE hr.people DROP ROW FILTER
        - ALTER TABLE hr.people DROP ROW FILTER IF EXISTS
        - ALTER TABLE hr.people ALTER region DROP MASK
        - ALTER TABLE hr.people DROP EXEMPT GROUP pipelines
    - pipe: SELECT id, region, ssn FROM hr.people ORDER BY id
      rows: [[1, eu, null], [2, us, null]]
    - owner: ALTER TABLE hr.people DROP OWN POLICY
    - ana: SELECT count(ssn)::INT FROM hr.people
      rows: [[2]]

  tags and releases:
    - admin:
        - ALTER TAG pii SET MASK (@value)
        - ALTER TAG pii SET ROW FILTER (region = 'eu')
        - ALTER TAG pii ADD EXEMPT GROUP emea
        - ALTER TAG pii DROP MASK
        - ALTER TAG pii SET MASK blank
        - ALTER TAG pii DROP EXEMPT GROUP emea
    - owner:
        [
          ALTER TAG pii DROP MASK IF EXISTS,
          ALTER TAG pii ADD EXEMPT GROUP emea,
          ALTER TAG other DROP OWN POLICY IF EXISTS,
        ]
      error: PERMISSION_DENIED
    - owner:
        - CREATE TABLE hr.totals AS SELECT count(*)::INT AS n, max(length(ssn))::INT AS longest FROM hr.people
        - GRANT SELECT ON SCHEMA hr TO GROUP emea
        - ALTER TABLE hr.people ALTER COLUMN ssn SET TAG pii
    - owner: ALTER TABLE hr.people SET TAG pii
      warns: ["are held until you release them: hr.totals"]
    - ana: SELECT id, ssn FROM hr.people
      rows: [[1, null]]
    - ana: FROM hr.totals
      error: TABLE_HELD
    - ana:
        - ALTER TABLE hr.totals RELEASE
        - ALTER TABLE hr.people DROP TAG pii
        - ALTER TABLE hr.people ALTER COLUMN id SET TAG pii
        - ALTER SCHEMA hr SET TAG pii
      error: PERMISSION_DENIED
    - owner: ALTER TABLE hr.totals RELEASE
    - ana: FROM hr.totals
      rows: [[2, null]]
    - owner: ALTER TABLE hr.totals ALTER COLUMN longest RELEASE FROM hr.people
    - ana: FROM hr.totals
      rows: [[2, 8]]
    - ana: ALTER TABLE hr.totals UNRELEASE
      error: NOT_FOUND
    - owner: ALTER TABLE hr.totals UNRELEASE
    - ana: FROM hr.totals
      error: TABLE_HELD
    - owner:
        [
          ALTER TABLE hr.people DROP TAG pii,
          ALTER TABLE hr.people DROP TAG IF EXISTS pii,
          ALTER SCHEMA hr SET TAG "team:hr",
        ]
    - owner: { listTags: hr }
      answer: { tags: [{ table: "", tag: "team:hr" }, { table: people, column: ssn, tag: pii }] }

  materialized views, clustering and retention:
    - owner:
        - GRANT SELECT ON SCHEMA hr TO GROUP emea
        - CREATE MATERIALIZED VIEW hr.heads REFRESH DAILY AS SELECT count(*)::INT AS n FROM people
        - CREATE MATERIALIZED VIEW IF NOT EXISTS hr.heads AS SELECT 0 AS n
        - ALTER TABLE hr.people CLUSTER BY (region, id)
        - ALTER TABLE hr.people SET RETENTION 3 DAYS
    - ana: FROM hr.heads
      rows: [[2]]
    - owner: { arranged: hr.people }
      answer: { columns: [region, id], keep: true, days: 3 }
    - ana:
        - CREATE MATERIALIZED VIEW hr.other AS SELECT 1 AS n
        - CREATE OR REPLACE MATERIALIZED VIEW hr.heads AS SELECT 1 AS n
        - ALTER MATERIALIZED VIEW hr.heads SET REFRESH HOURLY
        - REFRESH MATERIALIZED VIEW hr.heads
        - DROP MATERIALIZED VIEW hr.heads
        - ALTER TABLE hr.people CLUSTER BY NONE
        - ALTER TABLE hr.people RESET RETENTION
        - ALTER SCHEMA hr SET RETENTION 0 DAYS
      error: PERMISSION_DENIED
    - bob: [REFRESH MATERIALIZED VIEW hr.heads, DROP MATERIALIZED VIEW hr.heads, DROP MATERIALIZED VIEW hr.missing]
      error: NOT_FOUND
    - owner: [CREATE MATERIALIZED VIEW hr.heads AS SELECT 1 AS n, CREATE MATERIALIZED VIEW hr.people AS SELECT 1 AS n]
      error: ALREADY_EXISTS
    - owner: [ALTER MATERIALIZED VIEW hr.heads SET REFRESH MANUAL, ALTER TABLE hr.people RESET RETENTION]
    # To a mere reader, it is a table.
    - ana: SHOW CREATE MATERIALIZED VIEW hr.heads
      rows: [['CREATE TABLE "hr"."heads" ("n" INTEGER)']]
    - owner: SHOW CREATE MATERIALIZED VIEW hr.heads
      rows: [['CREATE MATERIALIZED VIEW "hr"."heads" REFRESH MANUAL AS SELECT count(*)::INT AS n FROM people']]
    - owner: [DELETE FROM hr.people WHERE id = 2, REFRESH MATERIALIZED VIEW hr.heads]
    - ana: FROM hr.heads
      rows: [[1]]
    - owner:
        - ALTER MATERIALIZED VIEW hr.heads AS SELECT region::INT AS n FROM hr.people
        - ALTER TABLE hr.people CLUSTER BY NONE
    - owner: REFRESH MATERIALIZED VIEW hr.heads FORCE
      error: INVALID_VALUE
    - owner:
        [
          DROP MATERIALIZED VIEW hr.heads,
          DROP MATERIALIZED VIEW IF EXISTS hr.heads,
          CREATE TABLE hr.heads AS SELECT 5 AS n,
        ]
    - ana: FROM hr.heads
      rows: [[5]]
