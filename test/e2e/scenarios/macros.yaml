setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS FROM (VALUES (1, 'eu', 'dev', '10', 'SECRET-1'), (2, 'eu', 'ops', '20', 'SECRET-2'),
        (3, 'us', 'SECRET-team', '30', 'SECRET-3')) t(id, region, team, pay, ssn)
      - GRANT SELECT ON SCHEMA hr TO GROUP emea
      - ALTER TABLE hr.people SET ROW FILTER (region = 'eu')
      - ALTER TABLE hr.people ALTER COLUMN ssn SET MASK blank

scenarios:
  a macro reads as its caller, and means the same to each:
    - owner:
        - CREATE SCHEMA vault
        - CREATE TABLE vault.keys AS SELECT 'SECRET' AS key
        - CREATE MACRO hr.heads(wanted) AS (SELECT count(*)::INT FROM people WHERE region = wanted)
        - CREATE MACRO hr.staff(least := 1) AS TABLE SELECT id, ssn FROM people WHERE id >= least
        - CREATE MACRO hr.key() AS (FROM vault.keys)
        - CREATE MACRO vault.one() AS 1
    - ana: WITH people AS (SELECT 'us' AS region) SELECT hr.heads(region), hr.heads('eu') FROM people
      rows: [[0, 2]]
    - ana: FROM hr.staff(least := 2)
      rows: [[2, null]]
    - ana: SELECT hr.key()
      error: TABLE_NOT_FOUND
    - ana: [SELECT vault.one(), SELECT vault.two()]
      error: STATEMENT_NOT_ALLOWED
      says: doesn't exist, or is not allowed
    - ana: SHOW MACROS
      never: [vault]
    - ana: [CREATE MACRO hr.mine() AS 1, CREATE OR REPLACE MACRO hr.heads(x) AS 1, DROP MACRO hr.heads]
      error: PERMISSION_DENIED
    - ana: SHOW CREATE MACRO hr.heads
      rows: [['CREATE MACRO "hr"."heads"("wanted") AS (SELECT count(*)::INT FROM "hr".people WHERE region = wanted)']]
    - ana: [SHOW CREATE MACRO vault.one, SHOW CREATE MACRO vault.two]
      error: NOT_FOUND
    - owner:
        - CREATE MACRO hr.files() AS TABLE FROM read_text('/etc/hostname')
        - CREATE MACRO hr.home() AS getenv('HOME')
      error: STATEMENT_NOT_ALLOWED
    # Whoever may replace a macro must not get at a table through the owner's view that calls it.
    - owner:
        - CREATE MACRO hr.hide(x) AS length(x)::VARCHAR
        - CREATE VIEW hr.sizes AS SELECT hr.hide(key) AS size FROM vault.keys
        - GRANT WRITE ON SCHEMA hr TO "bob@example.com"
    - bob: FROM hr.sizes
      rows: [["6"]]
    - bob: SHOW CREATE VIEW hr.sizes
      rows: [['CREATE VIEW "hr"."sizes" AS SELECT hr.hide(key) AS size FROM vault.keys']]
    - ana: SHOW CREATE VIEW hr.sizes
      error: PERMISSION_DENIED
    - bob: CREATE OR REPLACE MACRO hr.hide(x) AS x
    - bob: FROM hr.sizes
      error: PERMISSION_DENIED
    - owner: CREATE MATERIALIZED VIEW hr.copied AS SELECT hr.hide(key) AS size FROM vault.keys
      error: PERMISSION_DENIED
    - owner: ALTER TABLE hr.people SET ROW FILTER (hr.hide(region) = 'eu')
      error: INVALID_STATEMENT
    - owner: [DROP MACRO hr.heads, DROP MACRO IF EXISTS hr.heads]
    - ana: SELECT hr.heads('eu')
      error: STATEMENT_NOT_ALLOWED

  a PIVOT's columns tell of no hidden row:
    - ana: PIVOT (SELECT region, team FROM hr.people) ON team USING count(*)::INT
      columns: [region VARCHAR, dev INTEGER, ops INTEGER]
    - ana: PIVOT hr.people ON ssn USING count(*) GROUP BY region
      columns: [region VARCHAR]
    - bob: PIVOT hr.people ON team
      error: TABLE_NOT_FOUND
    - owner:
        - CREATE TABLE hr.teams AS PIVOT hr.people ON team USING count(*)::INT GROUP BY region
        - CREATE TABLE hr.copy AS FROM hr.teams
        - CREATE VIEW hr.shown AS FROM hr.copy
    - ana: [FROM hr.teams, DESCRIBE hr.copy, FROM hr.shown, SHOW CREATE TABLE hr.teams]
      error: TABLE_HELD
    # The names go where the rows don't, and can become values again.
    - owner:
        - CREATE TABLE hr.alike LIKE hr.shown
        - CREATE TABLE hr.empty AS FROM hr.teams WITH NO DATA
        - CREATE TABLE hr.emptied AS FROM hr.teams
        - TRUNCATE hr.emptied
        - CREATE TABLE hr.long (region VARCHAR, team VARCHAR, heads BIGINT)
        - INSERT INTO hr.long UNPIVOT (PIVOT hr.people ON team USING count(*) GROUP BY region) ON COLUMNS(* EXCLUDE region)
        - CREATE TABLE hr.described AS SELECT column_name FROM (DESCRIBE hr.teams)
        - CREATE TABLE hr.noted (name VARCHAR)
        - INSERT INTO hr.noted SELECT column_name FROM (DESCRIBE SELECT * FROM hr.shown)
        - CREATE TABLE hr.listed AS SELECT column_name AS name FROM information_schema.columns
        - INSERT INTO hr.listed SELECT attname FROM pg_catalog.pg_attribute
        - INSERT INTO hr.listed SELECT unnest(column_names) FROM (SHOW ALL TABLES)
    - ana: [DESCRIBE hr.alike, DESCRIBE hr.empty, DESCRIBE hr.emptied, FROM hr.long, FROM hr.described, FROM hr.noted]
      error: TABLE_HELD
    - ana: SELECT name, count(*)::INT FROM hr.listed WHERE name IN ('ssn', 'dev', 'ops') OR name ILIKE '%-team' GROUP BY name
      rows: [[ssn, 3]]
    - owner: DROP TABLE hr.listed
    - owner: CREATE TABLE hr.wide AS PIVOT information_schema.columns ON column_name USING count(*) GROUP BY table_name
      error: STATEMENT_NOT_ALLOWED
    - ana:
        - SELECT column_name FROM information_schema.columns WHERE table_name <> 'people'
        - SELECT attname FROM pg_catalog.pg_attribute WHERE attname ILIKE '%-team'
      rows: []
    - ana: { lineage: hr.copy }
    # A mask alone holds it too, until it is released. Its cells still come from a condition on the masked column.
    - owner: [ALTER TABLE hr.people DROP ROW FILTER, ALTER TABLE hr.people ALTER COLUMN team SET MASK digest]
    - ana: FROM hr.copy
      error: TABLE_HELD
    - owner: ALTER TABLE hr.teams RELEASE
    - ana: SELECT region, dev FROM hr.copy ORDER BY region
      rows: [[eu, null], [us, null]]
    - owner: [CREATE TABLE hr.again AS PIVOT hr.people ON team GROUP BY region, CREATE TABLE hr.last AS FROM hr.again]
    - owner: [ALTER TABLE hr.last RELEASE, TRUNCATE hr.last]
    - ana: SELECT region FROM hr.last
      rows: []

  a table keeps its rules when it is retyped, and gives none of its secrets to LIKE or SHOW CREATE:
    - owner:
        - CREATE TABLE hr.copy AS FROM hr.people
        - ALTER TABLE hr.copy ALTER COLUMN pay TYPE INTEGER
        - ALTER TABLE hr.people ALTER COLUMN team TYPE VARCHAR USING team || ssn
        - ALTER TABLE hr.people ALTER COLUMN ssn SET DEFAULT 'SECRET'
        - ALTER TABLE hr.people ADD CHECK (ssn LIKE 'SECRET%')
    - ana: SELECT id, pay, ssn FROM hr.copy ORDER BY id
      rows: [[1, 10, null], [2, 20, null]]
    - ana: SELECT id, team FROM hr.people ORDER BY id
      rows: [[1, null], [2, null]]
    - ana: ALTER TABLE hr.people ALTER COLUMN pay TYPE INTEGER
      error: PERMISSION_DENIED
    - ana: [CREATE SCHEMA mine, CREATE TABLE mine.t LIKE hr.people, INSERT INTO mine.t (id) VALUES (1)]
    - ana: SELECT id, ssn FROM mine.t
      rows: [[1, null]]
    - ana: [SHOW CREATE TABLE hr.people, SHOW CREATE TABLE mine.t, SHOW CREATE SCHEMA hr]
      never: [FILTER, MASK]
    - bob: [SHOW CREATE TABLE hr.people, SHOW CREATE VIEW hr.nothing]
      error: TABLE_NOT_FOUND
    - bob: SHOW CREATE SCHEMA hr
      error: SCHEMA_NOT_FOUND
    - bob: CREATE SCHEMA bobs
    - bob: CREATE TABLE bobs.t LIKE hr.people
      error: TABLE_NOT_FOUND
