setup:
  - owner: CREATE SCHEMA hr
  - owner: CREATE TABLE hr.people AS FROM (VALUES (1, 'eu', 'SECRET-1'), (2, 'us', 'SECRET-2')) t(id, region, ssn)
    saves: first
  - owner:
      - { grant: [read, hr, ana] }
      - { policy: { on: hr.people, filter: region = 'eu', masks: { ssn: blank } } }

scenarios:
  a reader gets the changes of what they are shown:
    - owner: UPDATE hr.people SET ssn = 'SECRET-3'
      saves: hidden
    - ana: FROM table_changes('hr.people', <<first>>)
      columns: [id INTEGER, region VARCHAR, ssn VARCHAR, _change_type VARCHAR, _version BIGINT]
      rows: []
    - owner: SELECT count(*)::INT FROM table_changes('hr.people', <<first>>) WHERE _version = <<hidden>>
      rows: [[4]]
    - owner: UPDATE hr.people SET region = CASE id WHEN 1 THEN 'us' ELSE 'eu' END
    - ana: SELECT c.* EXCLUDE (_version) FROM table_changes('hr.people', <<first>>) c ORDER BY id
      rows: [[1, eu, null, delete], [2, eu, null, insert]]
    - ana: SELECT id, _change_type FROM table_changes('lake.HR."people"', 0, <<first>>)
      rows: [[1, insert]]
    - ana: SELECT id FROM table_changes('hr.people', $1) JOIN hr.people USING (id)
      with: { parameters: [0] }
      rows: [[2]]
    - ana:
        - SELECT table_changes.id FROM table_changes('hr.people', 0, <<first>>)
        - "SELECT c.id FROM c: table_changes('hr.people', 0, <<first>>)"
        - SELECT c.id FROM table_changes('hr.people', 0, <<first>>) c, table_changes('hr.people', 0, <<first>>)
      rows: [[1]]
    - ana: SELECT id FROM "Table_Changes"('hr.people', $1, <<first>>)
      with: { parameters: [0] }
      rows: [[1]]
    - ana: FROM table_changes('hr.people', now(), now() + INTERVAL 1 DAY)
      rows: []
    # No condition is tried on a hidden row.
    - ana: SELECT count(*)::INT FROM table_changes('hr.people', 0) WHERE CAST(replace(region, 'eu', '1') AS INT) = 1
      rows: [[3]]
    - bob:
        - FROM table_changes('hr.people', 0)
        - FROM table_changes('hr.nothing', 0)
      error: TABLE_NOT_FOUND

  a feed has each kind of mask, also through a macro:
    - owner: CREATE TABLE hr.notes AS SELECT 1 AS id, 'SECRET-1'::VARIANT AS body, 'SECRET-a' AS word
      saves: made
    - owner:
        - { policy: { on: hr.notes, masks: { body: digest, word: "right(word, 1)" } } }
        - UPDATE hr.notes SET word = 'SECRET-aa'
        - UPDATE hr.notes SET body = 'SECRET-2'::VARIANT
        - CREATE MACRO hr.since(version) AS TABLE FROM table_changes('hr.notes', version)
    - ana:
        - SELECT length(body)::INT, word, _change_type FROM table_changes('hr.notes', <<made>>) ORDER BY 3
        - SELECT length(body)::INT, word, _change_type FROM hr.since(<<made>>) ORDER BY 3
      rows: [[64, a, delete], [64, a, insert]]

  a feed follows a rename, and breaks off where rows can't tell:
    - owner:
        [ALTER TABLE hr.people RENAME TO staff, "INSERT INTO hr.staff VALUES (3, 'eu', 'SECRET-3'), (4, 'us', NULL)"]
    - owner: DELETE FROM hr.staff WHERE id < 3
    - ana: SELECT id, ssn, _change_type FROM table_changes('hr.staff', <<first>>) ORDER BY id DESC
      rows: [[3, null, insert], [1, null, delete]]
    - owner: ALTER TABLE hr.staff ADD COLUMN age INTEGER
      saves: wider
    - ana: FROM table_changes('hr.staff', <<first>>)
      error: FEED_INTERRUPTED
      says: got other columns
    - owner: DELETE FROM hr.staff
    - ana: SELECT id, age, _change_type FROM table_changes('hr.staff', <<wider>>)
      rows: [[3, null, delete]]
    - owner: CREATE OR REPLACE TABLE hr.staff AS FROM hr.staff
    - ana: FROM table_changes('hr.staff', <<wider>>)
      error: FEED_INTERRUPTED
      says: was replaced

  protection follows a feed into a table, and governs a derived table's feed:
    - owner: CREATE TABLE hr.log AS FROM table_changes('hr.people', 0)
    - owner: DELETE FROM hr.people
    - ana: FROM hr.people
      rows: []
    - owner: INSERT INTO hr.log FROM table_changes('hr.people', <<first>>)
    - ana: SELECT id, ssn, _change_type FROM hr.log ORDER BY _version
      rows: [[1, null, insert], [1, null, delete]]
    - owner: CREATE TABLE hr.copy AS SELECT id, region, ssn FROM hr.people AT (VERSION => <<first>>)
      saves: copied
    - owner: DELETE FROM hr.copy WHERE id = 1
    - ana: SELECT id, ssn, _change_type FROM table_changes('hr.copy', <<copied>>)
      rows: [[1, null, delete]]
    # Its later rows are free, and its earlier ones are not.
    - owner: TRUNCATE hr.copy
    - owner: INSERT INTO hr.copy VALUES (5, 'us', 'open')
    - ana: FROM table_changes('hr.copy', 0)
      error: FEED_INTERRUPTED
      says: other policies
    - owner: CREATE TABLE hr.again AS FROM table_changes('hr.copy', 0)
    - ana: SELECT DISTINCT id, ssn FROM hr.again
      rows: [[1, null]]

  what has no feed says why:
    - owner: [CREATE VIEW hr.seen AS FROM hr.people, CREATE TABLE hr.odd (_version INTEGER)]
    - ana: FROM table_changes('hr.seen', 0)
      error: INVALID_STATEMENT
      says: has no change feed
    - ana: FROM table_changes('hr.odd', 0)
      error: FAILED_PRECONDITION
      says: _version
    - ana:
        - FROM table_changes('people', 0)
        - FROM table_changes('hr.people; DROP', 0)
        - FROM table_changes('hr.people')
        - FROM table_changes('hr.people', <<first>>, 0)
        - FROM table_changes('hr.people', NULL)
      error: INVALID_STATEMENT
    - ana: FROM table_changes('hr.people', 0) WITH ORDINALITY
      error: INVALID_STATEMENT
      says: takes no WITH ORDINALITY
    - ana: ["FROM table_changes('hr.people', since := 0)", "FROM table_changes('hr.people', since => 0)"]
      error: INVALID_STATEMENT
      says: by position
    - owner: DELETE FROM hr.odd RETURNING (SELECT count(*) FROM table_changes('hr.people', 0))
      error: STATEMENT_NOT_ALLOWED
      says: in this part of a statement
    - ana: FROM table_changes('hr.people', 999999)
      error: VERSION_NOT_FOUND
    - ana: FROM table_changes('hr.people', (SELECT 0))
      error: STATEMENT_NOT_ALLOWED
    - owner:
        - CREATE VIEW hr.fed AS FROM table_changes('hr.people', 0)
        - CREATE MATERIALIZED VIEW hr.fed AS FROM table_changes('hr.people', 0)
      error: STATEMENT_NOT_ALLOWED
    - owner: { policy: { on: hr.people, filter: "hash(people) % 2 = 0" } }
    - ana: FROM table_changes('hr.people', 0)
      error: FAILED_PRECONDITION
      says: takes its rows whole
