setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS SELECT *, {'ssn': ssn} AS card FROM (VALUES
          (1, 'SECRET-1111', 'SECRET-a', 150), (2, 'SECRET-2222', 'SECRET-a', 250), (3, NULL, NULL, 350)
        ) t(id, ssn, email, pay)
      - { grant: [read, hr, ana] }

scenarios:
  each kind of mask, in each shape of query:
    - owner: { policy: { on: hr.people, masks: { SSN: "right(ssn, 4)", email: digest, pay: blank, card: blank } } }
    - ana: FROM hr.people
      columns: [id INTEGER, ssn VARCHAR, email VARCHAR, pay INTEGER, card STRUCT(ssn VARCHAR)]
    - ana: SELECT ssn, length(email), pay, card.ssn FROM hr.people ORDER BY id
      rows: [["1111", "64", null, null], ["2222", "64", null, null], [null, null, null, null]]
    - ana:
        - SELECT count(DISTINCT email)::INT FROM hr.people
        - SELECT count(*)::INT FROM (SELECT DISTINCT pay FROM hr.people)
        - SELECT count(*)::INT FROM hr.people a JOIN hr.people b USING (email) WHERE a.id < b.id
        - SELECT id FROM hr.people WHERE ssn = '1111'
      rows: [[1]]
    - ana:
        - SELECT id FROM hr.people WHERE ssn LIKE 'S%' OR pay > 0 OR card.ssn IS NOT NULL
        - SELECT id FROM hr.people JOIN (VALUES (150)) v(pay) USING (pay)
      rows: []
    - ana:
        - SUMMARIZE hr.people
        - SELECT people, to_json(people), COLUMNS(*) FROM hr.people
        - UNPIVOT hr.people ON ssn, email
        - EXPLAIN ANALYZE FROM hr.people WHERE email = ''
        - SELECT alias(email), alias(ssn), typeof(email) FROM hr.people
      never: [sha256, right(, getvariable, "250"]
    - ana:
        [
          SELECT email::INT FROM hr.people,
          "FROM hr.people WHERE email::INT = 1",
          "FROM hr.people WHERE ssn::UUID IS NULL",
        ]
      error: INVALID_VALUE
      never: [sha256, right, getvariable]
    - owner: { grant: [write, hr, ana] }
    - ana: [UPDATE hr.people SET id = 1, INSERT INTO hr.people (id) VALUES (4)]
      error: PERMISSION_DENIED

  masks and filters see the original values:
    - owner:
        policy:
          on: hr.people
          filter: pay < 300
          masks:
            pay: pay / 100 + 0.1
            id: CASE WHEN pay > 200 THEN id END
            ssn: "'x'"
            email: (SELECT max(n) FROM range(9) r(n) WHERE n < id + length(ssn) - 11)
            card: "{'ssn': left(ssn, 1)}"
    - ana: FROM hr.people ORDER BY pay
      rows: [[null, x, "0", 2, { ssn: S }], [2, x, "1", 3, { ssn: S }]]
      columns: [id INTEGER, ssn VARCHAR, email VARCHAR, pay INTEGER, card STRUCT(ssn VARCHAR)]

  a mask that fails gives NULL, or no details:
    - owner: { policy: { on: hr.people, masks: { pay: ssn, ssn: blank, email: blank, card: blank } } }
    - ana: SELECT pay FROM hr.people
      rows: [[null], [null], [null]]
    - owner: { policy: { on: hr.people, masks: { pay: (SELECT ssn), ssn: blank, email: blank, card: blank } } }
    - ana: SELECT pay FROM hr.people
      error: INVALID_VALUE
      says: withheld
    - ana: SELECT max(id) FROM hr.people
      rows: [[3]]

  listings show the masked type, and no default:
    - owner:
        - ALTER TABLE hr.people ADD COLUMN bonus INT DEFAULT 7777
        - { policy: { on: hr.people, masks: { bonus: digest } } }
    - ana:
        - SELECT column_type, "default" FROM (DESCRIBE hr.people) WHERE column_name = 'bonus'
        - SELECT data_type, column_default FROM information_schema.columns WHERE column_name = 'bonus'
      rows: [[VARCHAR, null]]

  digests are keyed by schema, unless an administrator shares the secret:
    - owner:
        - CREATE SCHEMA crm
        - CREATE TABLE crm.people AS SELECT 'SECRET-a' AS email FROM range(2)
        - CREATE TABLE hr.again AS SELECT 'SECRET-a' AS email FROM range(2)
        - { grant: [read, crm, ana] }
        - { policy: { on: hr.people, masks: { email: digest } } }
        - { policy: { on: hr.again, masks: { email: digest } } }
        - { policy: { on: crm.people, masks: { email: digest } } }
    - ana: SELECT count(*)::INT FROM hr.people JOIN hr.again USING (email)
      rows: [[4]]
    - ana:
        - SELECT count(*)::INT FROM hr.people JOIN crm.people USING (email)
        - SELECT count(*)::INT FROM hr.people WHERE email IN (md5('SECRET-a'), sha256('SECRET-a'))
      rows: [[0]]
    - owner: { digestSecret: [crm, hr] }
      error: PERMISSION_DENIED
    - admin: { digestSecret: [crm, hr] }
    - ana: SELECT count(*)::INT FROM hr.people JOIN crm.people USING (email)
      rows: [[4]]

  tag policies fold with the table's own:
    - owner: { tag: [hr.people.ssn, pii] }
      warns: [has no policy]
    - owner: { tagPolicy: { tag: pii, mask: blank } }
      error: PERMISSION_DENIED
    - ana: { tag: [hr.people, pii] }
      error: PERMISSION_DENIED
    - admin:
        - { tagPolicy: { tag: pii, mask: "right(@value, 2)" } }
        - { tagPolicy: { tag: keyed, mask: digest } }
        - { tagPolicy: { tag: gone, mask: blank, exempt: [emea] } }
        - { tagPolicy: { tag: restricted, filter: id > 1 } }
    - &ssn
      ana: SELECT ssn FROM hr.people WHERE id = 2
      rows: [["22"]]
    - owner: [{ grant: [write, hr, bob] }, { tag: [hr.people.ssn, gone] }]
    - bob: DELETE FROM hr.people
      error: PERMISSION_DENIED
    - *ssn
    - owner: [{ tag: [hr, restricted] }, { policy: { on: hr.people, filter: id < 3, masks: { ssn: "left(ssn, 1)" } } }]
    - ana: SELECT id, ssn FROM hr.people
      rows: [[2, null]]
    - owner: { tag: [hr.people.ssn, keyed] }
    - ana: SELECT id, length(ssn) FROM hr.people
      rows: [[2, "64"]]
    - bob: SELECT id, ssn FROM hr.people
      rows: [[2, null]]
    - owner: { explain: [hr.people, ana] }
      answer:
        reach: { filtered: true, maskedColumns: [ssn] }
        reasons: [ana@example.com has read on "hr"., group:emea is exempt from the policy of the tag "gone".]
        filters: [{ filter: id < 3, tag: "" }, { filter: id > 1, tag: restricted }]
        masks: [{ tag: keyed, mask: { column: ssn } }]
    - ana: { explain: [hr.people, ana] }
      error: PERMISSION_DENIED
    - ana: { reach: ana }
      answer: { reach: [{ schema: hr, table: people, filtered: true }] }
    - ana: { reach: bob }
      error: PERMISSION_DENIED
    - owner: CREATE TABLE hr.later AS SELECT range::INT AS id FROM range(3)
    - ana: FROM hr.later
      rows: [[2]]
    - owner: { untag: [hr, restricted] }
    - ana: SELECT count(*)::INT FROM hr.later
      rows: [[3]]

  a tag's filter that doesn't fit refuses readers, and tells the owner:
    - admin: { tagPolicy: { tag: regional, filter: "region = 'eu'" } }
    - owner: { tag: [hr.people, regional] }
      warns: [Readers are now refused]
    - ana: FROM hr.people
      error: FAILED_PRECONDITION
      never: [region]
    - owner: SELECT id FROM hr.people
      warns: [The policy of the tag "regional" doesn't fit]
    - admin: { tagPolicy: { tag: regional, filter: "country = 'fr'" } }
      warns: [doesn't fit "hr.people"]
    - admin: { tagPolicy: { tag: regional, filter: stats(id) = '' } }
      error: STATEMENT_NOT_ALLOWED

  masks and tags follow a renamed column, and wait for a dropped one:
    - admin: { tagPolicy: { tag: pii, mask: blank } }
    - owner:
        - { policy: { on: hr.people, masks: { ssn: blank, card: blank } } }
        - { tag: [hr.people.email, pii] }
        - ALTER TABLE hr.people RENAME COLUMN ssn TO tax_id
        - ALTER TABLE hr.people RENAME COLUMN email TO mail
        - ALTER TABLE hr.people DROP COLUMN card
    - ana: FROM hr.people WHERE id = 1
      rows: [[1, null, null, 150]]
    - ana: { listTags: hr }
      answer: { tags: [{ column: email, dormant: true }, { column: mail, dormant: false }] }
    - owner: ALTER TABLE hr.people ADD COLUMN card VARCHAR DEFAULT 'SECRET'
    - ana: SELECT DISTINCT card FROM hr.people
      rows: [[null]]
    - owner: CREATE OR REPLACE TABLE hr.people AS SELECT id, tax_id AS number, mail FROM hr.people
    - ana: FROM hr.people
      error: FAILED_PRECONDITION
