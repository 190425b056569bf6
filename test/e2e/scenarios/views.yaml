setup:
  - owner:
      - CREATE SCHEMA hr
      - CREATE SCHEMA pub
      - CREATE TABLE hr.people AS FROM (VALUES (1, 'eu', 'SECRET-1'), (2, 'eu', 'SECRET-2'), (3, 'us', 'SECRET-3')) t(id, region, ssn)
      - CREATE VIEW pub.staff AS SELECT id, region FROM hr.people
      - { grant: [read, pub, ana] }

scenarios:
  a view gives access to its owner's tables, and policies apply to the caller:
    - ana: SELECT max(id) FROM pub.staff
      rows: [[3]]
    - ana: FROM hr.people
      error: TABLE_NOT_FOUND
    - ana: [EXPLAIN FROM pub.staff, FROM information_schema.views, SHOW ALL TABLES, { ownHistory: 1 }]
      never: [hr.people, ssn]
    - owner: { policy: { on: hr.people, filter: region = 'eu' } }
    - ana: SELECT max(id) FROM pub.staff
      rows: [[2]]
    - owner: { policy: { on: pub.staff, filter: id > 1, masks: { region: upper(region) } } }
    - ana: FROM pub.staff
      rows: [[2, EU]]
    - owner: SELECT count(*)::INT FROM pub.staff
      rows: [[3]]
    - owner: [CREATE VIEW pub.nested(n) AS SELECT id FROM staff]
    - ana: [FROM pub.nested, "WITH staff AS (SELECT 9 AS id), people AS (SELECT 9) FROM pub.nested"]
      rows: [[2]]
    - ana: [INSERT INTO pub.staff VALUES (1), DROP VIEW pub.staff]
      error: PERMISSION_DENIED

  a view gives access to nothing of another owner's:
    - owner: { grant: [read, hr.people, bob] }
    - bob: [CREATE SCHEMA bobs, CREATE VIEW bobs.leak AS FROM hr.people, { grant: [read, bobs, ana] }]
    - ana: FROM bobs.leak
      error: PERMISSION_DENIED
      never: [people]
    - owner: { revoke: [read, hr.people, bob] }
    - bob: FROM bobs.leak
      error: TABLE_NOT_FOUND
      says: In the view "bobs.leak"
    - bob: CREATE VIEW bobs.again AS FROM hr.people
      error: TABLE_NOT_FOUND

  giving a schema away doesn't open its new owner's tables:
    - bob: [CREATE SCHEMA gift, CREATE TABLE gift.people (id INT)]
    - bob: CREATE VIEW gift.v AS FROM people
      with: { schema: hr }
    - bob: [DROP TABLE gift.people, { grant: [read, gift, bob] }, { giveSchema: [gift, owner] }]
    - bob: FROM gift.v
      error: PERMISSION_DENIED

  a mere writer's view gives access outside its schema only while they may read:
    - owner: { grant: [write, pub, bob] }
    - bob: CREATE VIEW pub.ids AS SELECT id FROM hr.people
      error: TABLE_NOT_FOUND
    - owner: { grant: [read, hr.people, bob] }
    - bob: CREATE VIEW pub.ids AS SELECT max(id) FROM hr.people
    - ana: FROM pub.ids
      rows: [[3]]
    - owner: { revoke: [read, hr.people, bob] }
    - ana: FROM pub.ids
      error: PERMISSION_DENIED
    - bob: FROM pub.ids
      error: PERMISSION_DENIED

  a view gives access only to the present:
    - owner: ALTER TABLE hr.people RENAME COLUMN ssn TO tax_id
      saves: before
    - owner:
        - ALTER TABLE hr.people DROP COLUMN tax_id
        - CREATE VIEW pub.everything AS FROM hr.people
        - CREATE VIEW pub.pinned AS SELECT max(id) FROM hr.people AT (VERSION => <<before>>)
    - ana: FROM pub.everything AT (VERSION => <<before>>)
      error: VERSION_NOT_FOUND
    - ana: FROM pub.pinned
      rows: [[3]]
    - owner: SELECT max(tax_id) FROM pub.everything AT (VERSION => <<before>>)
      rows: [[SECRET-3]]

  a broken view tells only its owner why:
    - owner: CREATE VIEW pub.numbers AS SELECT ssn::INT AS n FROM hr.people
    - ana: FROM pub.numbers
      error: INVALID_VALUE
      never: [ssn]
    - owner: ALTER TABLE hr.people DROP COLUMN region
    - ana: CREATE SCHEMA mine
    - ana:
        [
          FROM pub.staff,
          CREATE VIEW mine.v AS FROM pub.staff,
          "SELECT (SELECT max(id) FROM pub.staff) FROM (SELECT 1 AS region)",
        ]
      error: PERMISSION_DENIED
      never: [ssn, people]
    - owner: FROM pub.staff
      error: INVALID_STATEMENT
      says: In the view "pub.staff"
    - owner: CREATE VIEW pub.a AS FROM pub.numbers
    - owner: CREATE OR REPLACE VIEW pub.numbers AS FROM pub.a
      error: INVALID_STATEMENT
      says: would read itself

  a view in a policy shows its author nothing that is hidden from them:
    - owner:
        - CREATE TABLE pub.notes AS SELECT 1 AS id
        - CREATE VIEW pub.allowed AS SELECT id FROM pub.staff
        - { policy: { on: pub.notes, filter: id IN (FROM pub.allowed) } }
        - { policy: { on: hr.people, masks: { ssn: blank } } }
        - { grant: [write, pub, bob] }
        - { grant: [read, hr, bob] }
    - bob: FROM pub.notes
      rows: [[1]]
    - bob: CREATE OR REPLACE VIEW pub.allowed AS SELECT id FROM hr.people WHERE ssn LIKE 'S%'
    - owner: FROM pub.notes
      rows: [[1]]
    - bob: FROM pub.notes
      error: FAILED_PRECONDITION
