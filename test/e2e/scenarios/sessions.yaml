through: [a session, the Postgres wire]

setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS FROM (VALUES (1, 'eu', 'SECRET-1'), (2, 'eu', 'SECRET-2'), (3, 'us', 'SECRET-3'))
        t(id, region, ssn)
      - { grant: [read, hr, ana] }
      - { grant: [read, hr, bob] }
      - { policy: { on: hr.people, filter: region = 'eu', masks: { ssn: blank }, exempt: [pipelines] } }

scenarios:
  a name's rules hold for a table that a transaction gives that name:
    - owner: [CREATE TABLE hr.staging AS SELECT 3 AS id, DROP TABLE hr.people, { grant: [write, hr, pipe] }]
    - pipe:
        - BEGIN
        - CREATE TABLE hr.draft AS FROM (VALUES (1, 'eu', 'SECRET-1'), (3, 'us', 'SECRET-3')) t(id, region, ssn)
        - ALTER TABLE hr.draft RENAME TO people
        - ALTER TABLE hr.people RENAME COLUMN ssn TO number
        - ALTER TABLE hr.people RENAME TO staff
    - ana: FROM hr.staff
      error: TABLE_NOT_FOUND
    # The writer is restricted as soon as the exemption ends, under names that only its transaction knows.
    - admin: { leave: [pipe, pipelines] }
    - pipe: SELECT id, number FROM hr.staff
      rows: [[1, null]]
    - pipe: DELETE FROM hr.staff
      error: PERMISSION_DENIED
    - pipe: ROLLBACK
    - admin: { join: [pipe, pipelines] }
    - pipe:
        - BEGIN
        - CREATE TABLE hr.draft AS FROM (VALUES (1, 'eu', 'SECRET-1'), (3, 'us', 'SECRET-3')) t(id, region, ssn)
        - ALTER TABLE hr.draft RENAME TO people
        - ALTER TABLE hr.people RENAME COLUMN ssn TO number
        - ALTER TABLE hr.people RENAME TO staff
        - COMMIT
    - ana: SELECT id, number FROM hr.staff
      rows: [[1, null]]

  a rename that is rolled back leaves no rule behind:
    - owner:
        - BEGIN
        - ALTER TABLE hr.people RENAME TO staff
        - ROLLBACK
        - CREATE TABLE hr.staff AS SELECT 'us' AS region, 'open' AS ssn
    - ana: FROM hr.staff
      rows: [[us, open]]

  a table that is swapped in, or replaced, keeps the name's policy:
    - owner:
        - BEGIN
        - CREATE TABLE hr.rebuilt AS SELECT id + 10 AS id, region, ssn FROM hr.people
        - ALTER TABLE hr.people RENAME TO former
        - ALTER TABLE hr.rebuilt RENAME TO people
    - ana: SELECT id, ssn FROM hr.people ORDER BY id
      rows: [[1, null], [2, null]]
    - owner: COMMIT
    - ana: SELECT id, ssn FROM hr.people UNION ALL SELECT id, ssn FROM hr.former ORDER BY id
      rows: [[1, null], [2, null], [11, null], [12, null]]
    - owner:
        - BEGIN
        - CREATE OR REPLACE TABLE hr.people AS SELECT 7 AS id, 'us' AS region, 'SECRET-7' AS ssn
        - INSERT INTO hr.people VALUES (8, 'eu', 'SECRET-8')
        - COMMIT
    - ana: SELECT id, ssn FROM hr.people
      rows: [[8, null]]

  protection follows through tables and schemas that are gone by the commit:
    - owner: { grant: [read, hr, pipe] }
    - pipe:
        - BEGIN
        - CREATE SCHEMA scratch
        - CREATE SCHEMA marts
        - CREATE TABLE scratch.first AS SELECT id, region AS area, ssn AS code FROM hr.people
        - ALTER TABLE scratch.first RENAME COLUMN code TO number
        - CREATE TEMP TABLE second AS FROM scratch.first
        - CREATE TEMP VIEW third AS FROM second
        - CREATE TABLE marts.copy (id INT, area TEXT, number TEXT)
        - INSERT INTO marts.copy FROM third
        - DROP VIEW third
        - DROP TABLE second
        - DROP SCHEMA scratch CASCADE
        - ALTER SCHEMA marts RENAME TO shown
        - COMMIT
        - { grant: [read, shown, ana] }
    - ana: FROM shown.copy ORDER BY id
      rows: [[1, eu, null], [2, eu, null]]

  a revocation and a new policy hold from the next statement, at an old snapshot too:
    - ana: [BEGIN ISOLATION LEVEL REPEATABLE READ, FROM hr.people]
    - owner:
        - INSERT INTO hr.people VALUES (4, 'eu', 'SECRET-4')
        - { policy: { on: hr.people, filter: id > 1, masks: { ssn: blank, region: blank } } }
    - ana: FROM hr.people ORDER BY id
      rows: [[2, null, null], [3, null, null]]
    - owner: { revoke: [read, hr, ana] }
    - ana: FROM hr.people
      error: TABLE_NOT_FOUND
    - ana: ROLLBACK

  a writer whose grant ends halfway can't go on:
    - owner: [CREATE TABLE hr.notes (n INT), { grant: [write, hr.notes, "o'hara"] }]
    - o'hara: [BEGIN, INSERT INTO hr.notes VALUES (1)]
    - owner: { revoke: [write, hr.notes, "o'hara"] }
    - o'hara: FROM hr.notes
      error: TABLE_NOT_FOUND
    - o'hara: ROLLBACK
    - owner: FROM hr.notes
      rows: []

  a policy looks up the newest committed rows, and never the session's own:
    - owner:
        - CREATE TABLE hr.allowed AS SELECT 'eu' AS region
        - { grant: [write, hr, ana] }
        - { policy: { on: hr.people, filter: region IN (FROM allowed), masks: { ssn: blank } } }
    - ana:
        - CREATE TEMP TABLE allowed AS SELECT 'us' AS region
        - BEGIN
        - INSERT INTO hr.allowed VALUES ('us')
    - ana: SELECT id FROM hr.people ORDER BY id
      rows: [[1], [2]]
    - ana: CREATE OR REPLACE TABLE hr.allowed AS SELECT 'us' AS region
    - ana: SELECT id FROM hr.people ORDER BY id
      rows: [[1], [2]]
    - ana: [ROLLBACK, DROP TABLE allowed, BEGIN ISOLATION LEVEL REPEATABLE READ, FROM hr.people]
    - owner: DELETE FROM hr.allowed
    - ana: FROM hr.people
      rows: []
    - ana: ROLLBACK

  a temporary table shadows a name for its session's statements, and for nothing else:
    - owner: CREATE VIEW hr.ids AS SELECT id FROM people
    - ana: CREATE TEMP TABLE people AS SELECT 9 AS id
    - ana: [FROM people, FROM temp.people, FROM pg_temp.people]
      with: { schema: hr }
      rows: [[9]]
    - ana: [FROM hr.ids ORDER BY id, SELECT id FROM hr.people ORDER BY id]
      rows: [[1], [2]]
    - bob: SELECT id FROM people ORDER BY id
      with: { schema: hr }
      rows: [[1], [2]]
    - bob: [FROM pg_temp.people, FROM temp.people]
      error: TABLE_NOT_FOUND
    - ana: DELETE FROM people
      affected: 1
    - ana: [DROP SCHEMA pg_temp CASCADE, ALTER SCHEMA pg_temp RENAME TO mine]
      error: PERMISSION_DENIED
    - ana: CREATE SCHEMA own
    - ana: [CREATE VIEW own.v AS FROM people, CREATE VIEW own.v AS FROM pg_temp.people]
      error: INVALID_STATEMENT
      says: temporary
    - ana: [CREATE TEMP TABLE own.t (n INT)]
      error: INVALID_STATEMENT
    - ana: DROP TABLE people

  what a reader put in a temporary table is closed when their access to its source ends:
    - ana:
        - CREATE TEMP TABLE kept AS FROM hr.people
        - CREATE TEMP TABLE further (id INT)
        - INSERT INTO further SELECT id FROM kept
        - DROP TABLE kept
    - ana: FROM further ORDER BY id
      rows: [[1], [2]]
    - owner: { revoke: [read, hr, ana] }
    - ana: [FROM further, UPDATE further SET id = id + 1, CREATE TEMP TABLE again AS FROM further]
      error: PERMISSION_DENIED
      says: no longer read
    - owner: { grant: [read, hr, ana] }
    - ana: SELECT count(*)::INT FROM further
      rows: [[2]]
    - ana: DROP TABLE further

  a policy that is set later reaches a temporary table, also under the source's new name:
    - owner: CREATE TABLE hr.pay AS SELECT 1 AS id, 'SECRET-pay' AS amount
    - bob: CREATE TEMP TABLE mine AS FROM hr.pay
    - owner: [ALTER TABLE hr.pay RENAME TO wages, { policy: { on: hr.wages, masks: { amount: blank } } }]
    - bob: FROM mine
      rows: [[1, null]]
    - bob: DROP TABLE mine
