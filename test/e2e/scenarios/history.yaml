setup:
  - owner: CREATE SCHEMA hr
  - owner: >-
      CREATE TABLE hr.people AS SELECT *, {'city': 'Oslo', 'street': ssn} AS home
      FROM (VALUES (1, 'eu', 'SECRET-1'), (2, 'us', 'SECRET-2')) t(id, region, ssn)
    saves: first
  - owner:
      - { grant: [read, hr.people, ana] }
      - { policy: { on: hr.people, filter: region = 'eu', masks: { ssn: blank, home: blank }, exempt: [pipelines] } }

scenarios:
  today's policy governs the past, through renames:
    - owner: DELETE FROM hr.people
    - &past
      ana:
        - FROM hr.people AT (VERSION => <<first>>)
        - SELECT p.* FROM hr.people AS p AT (VERSION => <<first>> + 0)
      rows: [[1, eu, null, null]]
    - ana: FROM hr.people AT (TIMESTAMP => now())
      rows: []
    - owner: [ALTER TABLE hr.people RENAME COLUMN ssn TO tax_id, ALTER TABLE hr.people ADD COLUMN ssn VARCHAR]
    - *past
    - owner: ALTER TABLE hr.people RENAME TO staff
    - *past
    - owner: ALTER SCHEMA hr RENAME TO folk
    - ana: [FROM folk.staff AT (VERSION => <<first>>), FROM folk.people AT (VERSION => <<first>>)]
      rows: [[1, eu, null, null]]

  a restricted reader gets no column or field that is gone:
    - owner:
        - { policy: { on: hr.people, filter: region = 'eu' } }
        - ALTER TABLE hr.people DROP COLUMN ssn
        - ALTER TABLE hr.people DROP COLUMN home.street
    - &past
      ana: FROM hr.people AT (VERSION => <<first>>)
      rows: [[1, eu, { city: Oslo }]]
    - owner: ALTER TABLE hr.people ADD COLUMN ssn VARCHAR
    - *past
    - owner: CREATE OR REPLACE TABLE hr.people AS SELECT 9 AS id, 'eu' AS region
    - ana: FROM hr.people AT (VERSION => <<first>>)
      rows: [[1, eu]]
    - owner: DROP TABLE hr.people
    - ana: FROM hr.people AT (VERSION => <<first>>)
      error: TABLE_NOT_FOUND
    - owner: SELECT max(ssn) FROM hr.people AT (VERSION => <<first>>)
      rows: [[SECRET-2]]

  rules stay with the name through each way of rebuilding a table:
    - owner: [{ grant: [write, hr, pipe] }, { grant: [write, hr, bob] }]
    - pipe: CREATE OR REPLACE TABLE hr.people AS FROM hr.people
    - &same
      ana: FROM hr.people
      rows: [[1, eu, null, null]]
    - pipe: CREATE TABLE hr.people_tmp AS FROM hr.people
      saves: built
    - pipe: [ALTER TABLE hr.people RENAME TO people_old, ALTER TABLE hr.people_tmp RENAME TO people]
    - *same
    - bob:
        - FROM hr.people_old
        - FROM hr.people_tmp AT (VERSION => <<built>>)
        - FROM hr.people AT (VERSION => <<first>>)
      rows: [[1, eu, null, null]]
    - bob:
        - DESCRIBE HISTORY hr.people_tmp
        - RESTORE TABLE hr.people_tmp TO VERSION <<built>>
      error: PERMISSION_DENIED
    - pipe: DROP TABLE hr.people
    - bob: [UNDROP TABLE hr.people, CREATE TABLE hr.people (id INT), CREATE VIEW hr.people AS SELECT 1]
      error: PERMISSION_DENIED
    - pipe: [CREATE TABLE hr.people AS FROM hr.people_old, DROP TABLE hr.people_old]
    - *same
    - pipe: CREATE OR REPLACE TABLE hr.people AS SELECT * RENAME (region AS area) FROM hr.people
    - ana: FROM hr.people
      error: FAILED_PRECONDITION

  the past of a name is the table that had it then:
    - owner: [{ removePolicy: hr.people }, ALTER TABLE hr.people RENAME TO vault, { revoke: [read, hr.vault, ana] }]
    - owner: CREATE TABLE hr.people AS SELECT 9 AS id
    - ana: FROM hr.people
      rows: [[9]]
    - ana: FROM hr.people AT (VERSION => <<first>>)
      error: VERSION_NOT_FOUND
    - owner: SELECT max(id) FROM hr.people AT (VERSION => <<first>>)
      rows: [[2]]

  a new schema of the same name gets nothing of the old one's:
    - owner: DROP SCHEMA hr CASCADE
    - bob: [CREATE SCHEMA hr, CREATE TABLE hr.people AS SELECT 9 AS id]
    - bob: [FROM hr.people AT (VERSION => <<first>>), RESTORE TABLE hr.people TO VERSION <<first>>]
      error: VERSION_NOT_FOUND
    - bob: DESCRIBE HISTORY hr.people
      never: [owner@example.com]
    - bob: { showPolicy: hr.people }
      answer: { policies: [] }
    - ana: FROM hr.people
      error: TABLE_NOT_FOUND
