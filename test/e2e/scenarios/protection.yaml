setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS FROM (VALUES
          (1, 'eu', 'SECRET-a', 'SECRET-1111', 10), (2, 'eu', 'SECRET-b', 'SECRET-2222', 20),
          (3, 'us', 'SECRET-c', 'SECRET-3333', 40)
        ) t(id, region, email, ssn, pay)
      - { grant: [read, hr, "group:pipelines"] }
  - pipe: [CREATE SCHEMA marts, { grant: [read, marts, ana] }]

scenarios:
  masks and a filter reach copies that were made before them:
    - pipe:
        - >-
          CREATE TABLE marts.staff AS
          SELECT id, region AS area, email AS contact, ssn AS code, pay * 2 AS twice FROM hr.people
        - CREATE TABLE marts.again AS FROM marts.staff
        - CREATE TABLE marts.total AS SELECT sum(id)::INT AS n FROM marts.staff
    - owner:
        policy:
          on: hr.people
          filter: region = 'eu'
          masks: { email: digest, ssn: "right(ssn, 4)", pay: blank }
          exempt: [pipelines]
    - ana: SELECT id, area, length(contact)::INT, code, twice FROM marts.again ORDER BY id
      rows: [[1, eu, 64, "1111", null], [2, eu, 64, "2222", null]]
    - ana: [FROM marts.again, SUMMARIZE marts.staff, SELECT staff FROM marts.staff]
    - ana: SELECT contact::INT FROM marts.staff
      error: INVALID_VALUE
    - ana: FROM marts.total
      error: TABLE_HELD
      says: owner@example.com
      never: [hr.people, region]
    - pipe: SELECT count(*)::INT FROM marts.again WHERE contact LIKE 'SECRET%'
      rows: [[3]]
    - owner: { release: [marts.total] }
    - ana: FROM marts.total
      rows: [[6]]
