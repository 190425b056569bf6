through: [REST, transactions]

setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS FROM (VALUES
          (1, 'eu', 'SECRET-a', 10), (2, 'eu', 'SECRET-b', 20), (3, 'us', 'SECRET-c', 40)
        ) t(id, region, email, pay)
      - { grant: [read, hr, "group:pipelines"] }
      - {
          policy:
            { on: hr.people, filter: region = 'eu', masks: { email: digest, pay: pay // 100 }, exempt: [pipelines] },
        }
  - pipe: [CREATE SCHEMA m, { grant: [read, m, ana] }]

scenarios:
  a digest joins across copies, and what is computed is digested or blank:
    - owner: { grant: [read, hr, ana] }
    - pipe: >-
        CREATE TABLE m.t AS SELECT id, region, email, md5(email || id) AS key, length(email) AS size, pay::BIGINT AS wide,
          email || pay AS both FROM hr.people
    - ana: SELECT count(*)::INT FROM m.t JOIN hr.people USING (email)
      rows: [[2]]
      warns: []
    - ana: SELECT length(key)::INT, size, wide::INT FROM m.t WHERE id = 1
      rows: [[64, null, 0]]
      warns: ['"m.t.size" is NULL for you']
    - ana: SELECT "both" FROM m.t WHERE id = 1
      rows: [[null]]
    - pipe: CREATE TABLE m.g AS SELECT region, count(email)::INT AS n, max(email) AS last FROM hr.people GROUP BY 1
    - ana: FROM m.g
      rows: [[eu, 2, null]]

  a mask gets the other columns that it needs, or blanks:
    - owner:
        {
          policy:
            {
              on: hr.people,
              masks: { email: "CASE WHEN people.region = 'eu' THEN right(email, 1) END" },
              exempt: [pipelines],
            },
        }
    - pipe:
        - CREATE TABLE m.whole AS SELECT id, 'eu' AS region, region AS area, email AS mail FROM hr.people
        - CREATE TABLE m.part AS SELECT id, 'eu' AS region, email FROM hr.people
    - ana: SELECT mail FROM m.whole ORDER BY id
      rows: [[a], [b], [null]]
    - ana: SELECT DISTINCT email FROM m.part
      rows: [[null]]

  a filter keeps its look-ups and its reader, under other names and types:
    - owner:
        - CREATE TABLE hr.rights AS SELECT 'ana@example.com' AS who, 3 AS id
        - {
            policy:
              { on: hr.people, filter: "id < 2 OR id IN (SELECT id FROM rights WHERE who = @me)", exempt: [pipelines] },
          }
    - pipe: CREATE TABLE m.u AS SELECT id::VARCHAR AS n, 0 AS id FROM hr.people
    - ana: SELECT n FROM m.u ORDER BY n
      rows: [["1"], ["3"]]

  each kind of write adds to lineage, and emptying a table ends it:
    - pipe:
        - CREATE TABLE m.t (id INT, area TEXT, a TEXT, b TEXT, c TEXT)
        - INSERT INTO m.t VALUES (1, 'eu', 'x', 'y', 'z')
    - ana: FROM m.t
      rows: [[1, eu, x, y, z]]
    - pipe: INSERT INTO m.t (a, id, area) SELECT email, id, region FROM hr.people WHERE id > ?
      with: { parameters: [1] }
      saves: filled
    - ana: SELECT id, length(a)::INT, b FROM m.t ORDER BY id
      rows: [[1, 64, y], [2, 64, null]]
    - pipe: UPDATE m.t SET (b, id) = (a, id)
    - pipe: >-
        MERGE INTO m.t USING hr.people p ON p.id = t.id AND p.region = t.area
        WHEN MATCHED THEN UPDATE SET c = email WHEN NOT MATCHED THEN INSERT (id, area) VALUES (id, region)
    - ana: SELECT length(b)::INT, length(c)::INT FROM m.t
      rows: [[64, 64], [64, 64]]
    - pipe: INSERT INTO m.t BY NAME SELECT region AS area, id + 10 AS id FROM hr.people
      warns: []
    - pipe: UPDATE m.t SET area = 'eu'
      warns: ['"m.t" is held for those whom the filter on "hr.people" restricts']
    - ana: FROM m.t
      error: TABLE_HELD
    - ana: SELECT count(*)::INT FROM m.t AT (VERSION => <<filled>>)
      rows: [[2]]
    - pipe: [TRUNCATE m.t, "INSERT INTO m.t VALUES (9, 'us', 'x', 'y', 'z')"]
    - ana: FROM m.t
      rows: [[9, us, x, y, z]]
    - ana: SELECT count(*)::INT, max(length(a))::INT FROM m.t AT (VERSION => <<filled>>)
      rows: [[2, 64]]
    - pipe: RESTORE TABLE m.t TO VERSION <<filled>>
    - ana: SELECT count(*)::INT, max(length(a))::INT FROM m.t
      rows: [[2, 64]]

  deduplication, a watermark and a merge only choose among rows:
    - pipe:
        - >-
          CREATE TABLE m.t AS SELECT * FROM hr.people WHERE id < 2
          QUALIFY row_number() OVER (PARTITION BY id ORDER BY pay) = 1
        - CREATE TABLE m.t__dbt_tmp AS FROM hr.people WHERE id >= (SELECT max(id) FROM m.t)
        - MERGE INTO m.t USING m.t__dbt_tmp s USING (id) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT
        - >-
          MERGE INTO m.t USING m.t__dbt_tmp s ON s.id = t.id
          WHEN MATCHED THEN UPDATE SET region = s.region, email = s.email, pay = s.pay
        - INSERT INTO m.t FROM hr.people WHERE id NOT IN (SELECT id FROM m.t)
      warns: []
    - ana: SELECT id, length(email)::INT, pay FROM m.t ORDER BY id
      rows: [[1, 64, 0], [2, 64, 0]]

  nothing that happens to an ancestor lifts anything:
    - pipe:
        - CREATE TABLE m.middle AS FROM hr.people
        - CREATE TABLE m.t AS FROM m.middle
        - CREATE OR REPLACE TABLE m.middle AS SELECT 1 AS n
        - ALTER TABLE m.t RENAME COLUMN email TO mail
        - ALTER TABLE m.t RENAME TO moved
    - owner:
        - ALTER TABLE hr.people RENAME TO staff
        - ALTER TABLE hr.staff RENAME COLUMN id TO number
        - { tag: [hr.staff.number, secret] }
    - admin: { tagPolicy: { tag: secret, mask: "-@value" } }
    - ana: &protected SELECT id, length(mail)::INT FROM m.moved ORDER BY id DESC
      rows: [[-1, 64], [-2, 64]]
    - owner: [ALTER SCHEMA hr RENAME TO old, DROP SCHEMA old CASCADE]
    - ana: *protected
      rows: [[-1, 64], [-2, 64]]
    - admin: { release: [m.moved.id] }
    - ana: *protected
      rows: [[2, 64], [1, 64]]
    - pipe: ALTER TABLE m.moved DROP COLUMN region
    - ana: *protected
      error: TABLE_HELD

  a view passes lineage on, and its own policy too:
    - owner:
        - CREATE VIEW hr.v(n, area) AS SELECT id, region, upper(email) AS loud FROM hr.people
        - { policy: { on: hr.v, filter: n > 1, exempt: [pipelines] } }
    - pipe: CREATE TABLE m.t AS FROM hr.v
    - ana: SELECT n, length(loud)::INT FROM m.t
      rows: [[2, 64]]

  a table's own policy follows values that move within it:
    - owner:
        - { grant: [read, hr, ana] }
        - ALTER TABLE hr.people ADD COLUMN note TEXT
        - UPDATE hr.people SET note = email, pay = pay + 1000, region = 'eu'
    - ana: SELECT DISTINCT length(note)::INT, pay FROM hr.people
      rows: [[64, 10]]

  what can't be followed is computed from all that was read:
    - pipe: CREATE TABLE m.t AS SELECT region, rowid AS n FROM hr.people
      warns: [is held]
    - owner: { release: [m.t] }
    - ana: SELECT DISTINCT * FROM m.t
      rows: [[null, null]]

  the owner of a copy is restricted too, and learns nothing by owning it:
    - pipe:
        - CREATE TABLE m.t AS SELECT *, 'plain' AS note FROM hr.people
        - { giveSchema: [m, bob] }
    - bob: [{ grant: [read, m, pipe] }, { policy: { on: m.t, masks: { note: "coalesce(email, 'unseen')" } } }]
    - bob: &counted SELECT count(*)::INT, max(length(email))::INT FROM m.t
      rows: [[2, 64]]
    - bob: *counted
      with: { previewAs: pipe@example.com }
      rows: [[2, 64]]
    - pipe: SELECT note, email FROM m.t WHERE id = 3
      rows: [[unseen, SECRET-c]]
    - bob: { explain: [m.t, bob] }
      never: [region, "100"]
    - bob: [DELETE FROM m.t, TRUNCATE m.t, ALTER TABLE m.t DROP COLUMN region, DESCRIBE HISTORY m.t]
      error: PERMISSION_DENIED
    - bob: { release: [m.t.email] }
      error: PERMISSION_DENIED
    - bob: [ALTER TABLE m.t RENAME TO u, CREATE OR REPLACE TABLE m.u AS SELECT 1 AS n, INSERT INTO m.u VALUES (2)]

  people keep what they were shown, and others do while the rule is the same for everyone:
    - owner: { grant: [read, hr, bob] }
    - bob: [CREATE SCHEMA b, { grant: [read, b, ana] }]
    - bob: CREATE TABLE b.t AS SELECT count(*)::INT AS n, max(pay) AS top FROM hr.people
      warns: [was filtered or masked for you]
    - ana: FROM b.t
      rows: [[2, 0]]
    - owner: { policy: { on: hr.people, filter: "id = 1 OR (@me = 'bob@example.com')", masks: { pay: pay // 100 } } }
    - ana: FROM b.t
      error: TABLE_HELD
    - bob: [FROM b.t, "INSERT INTO b.t VALUES (0, 0)", CREATE TABLE b.u AS SELECT count(*)::INT AS n FROM hr.people]
    - bob: FROM b.u
      rows: [[3]]
    - ana: FROM b.u
      error: TABLE_HELD

  a release frees what is built on it, outlasts a rebuild, and lapses with a change:
    - pipe:
        - &built CREATE OR REPLACE TABLE m.t AS SELECT count(*)::INT AS n, right(max(email), 1) AS last FROM hr.people
        - CREATE TABLE m.next AS FROM m.t
    - pipe: { release: [m.t] }
      error: PERMISSION_DENIED
      says: owner@example.com
    - bob: { release: [m.t] }
      error: TABLE_NOT_FOUND
    - owner: { release: [m.t] }
      answer: { releases: [{ table: t, column: "", source: hr.people, releasedBy: owner@example.com }] }
    - ana: FROM m.next
      rows: [[3, null]]
    - owner: { release: [m.t.last] }
    - pipe: *built
    - ana: [FROM m.t, FROM m.next]
      rows: [[3, c]]
    - pipe: CREATE OR REPLACE TABLE m.t AS SELECT count(*)::INT AS n, max(email) AS last FROM hr.people WHERE id > 1
    - ana: FROM m.t
      rows: [[2, null]]
    - admin: { lastAudited: lakehouse.release.lapse }
      answer: { target: m.t.last }
    - pipe: { listReleases: m }
      answer: { releases: [{ column: "", manageable: false }] }
    - owner: { unrelease: m.t }
    - ana: FROM m.next
      error: TABLE_HELD
    - owner: { release: [m.t] }
    - pipe: CREATE OR REPLACE TABLE m.t AS SELECT count(*)::INT AS n FROM hr.people GROUP BY id
    - ana: FROM m.t
      error: TABLE_HELD

  a release covers no other grouping, no other rows, and no other read of its source:
    - pipe: CREATE TABLE m.t AS SELECT 0 AS id, max(pay) AS top FROM hr.people
    - owner: [{ release: [m.t] }, { release: [m.t.top] }]
    - pipe: CREATE TABLE m.next AS FROM m.t WHERE top IN (SELECT id * 20 FROM hr.people)
    - ana: FROM m.next
      error: TABLE_HELD
    - pipe: INSERT INTO m.t (id) SELECT id FROM hr.people
    - ana: FROM m.t
      error: TABLE_HELD
    - pipe: CREATE OR REPLACE TABLE m.t AS SELECT region, max(pay) AS top FROM hr.people GROUP BY id, region
    - ana: SELECT DISTINCT top FROM m.t
      rows: [[null]]
    - pipe: UPDATE m.t SET top = top + ?
      with: { parameters: [0] }
    - pipe:
        - UPDATE m.t SET top = top + 1
        - UPDATE m.t SET top = top + 2
        - UPDATE m.t SET top = top + 3
        - UPDATE m.t SET top = top + 4
        - UPDATE m.t SET top = top + 5
        - UPDATE m.t SET top = top + 6
        - UPDATE m.t SET top = top + 7
    - owner: { release: [m.t.top] }
      error: FAILED_PRECONDITION
      says: too many ways

  a copy of an old version is protected under today's names:
    - owner: UPDATE hr.people SET id = id
      saves: before
    - owner: [ALTER TABLE hr.people RENAME COLUMN id TO number, { tag: [hr.people.number, secret] }]
    - admin: { tagPolicy: { tag: secret, mask: blank, exempt: [pipelines] } }
    - pipe: CREATE TABLE m.t AS SELECT id, region FROM hr.people AT (VERSION => <<before>>)
    - ana: SELECT DISTINCT id FROM m.t
      rows: [[null]]

  a filter that applies is lifted only by naming its source:
    - pipe: CREATE TABLE m.t AS SELECT id, region FROM hr.people
    - owner: { release: [m.t] }
      error: FAILED_PRECONDITION
    - owner: { release: [m.t, hr.people] }
    - ana: SELECT count(*)::INT FROM m.t
      rows: [[3]]

  a release frees its own table, and no other that was made alike:
    - pipe:
        - CREATE TABLE m.a AS SELECT count(*)::INT AS n FROM hr.people
        - CREATE TABLE m.b AS SELECT count(*)::INT AS n FROM hr.people
    - owner: { release: [m.a] }
    - ana: FROM m.a
      rows: [[3]]
    - ana: FROM m.b
      error: TABLE_HELD
    - owner: { listHeld: 10 }
      answer: { tables: [{ schema: m, table: b, source: hr.people }] }
    - pipe: { listHeld: 10 }
      answer: { tables: [] }

  an inherited rule is explained, with its source and its text only for those who may know them:
    - pipe: CREATE TABLE m.t AS SELECT max(email) AS last, pay AS wage FROM hr.people GROUP BY pay
    - pipe: { explain: [m.t, ana] }
      answer:
        reach: { held: true, maskedColumns: [last, wage] }
        inherited:
          - { effect: held, source: hr.people, keeper: owner@example.com, releasable: false }
          - { effect: blanked, column: last, sourceColumn: email }
          - { effect: masked, column: wage, sourceColumn: pay }
      never: [region, "100", digest]
    - pipe: { explain: [m.t, pipe] }
      answer: { reach: { held: false }, inherited: [] }
    - owner: { security: hr.people }
      answer:
        paths:
          - { reader: ana@example.com, kind: copy, held: true, maskedColumns: [last, wage] }
          - { kind: owner }
          - { kind: grant }
    - pipe: { giveSchema: [m, bob] }
    - bob: [{ explain: [m.t, bob] }, { explain: [m.t, pipe] }, { security: m.t }, { lineage: m.t }]
      never: [people, email, region, pipelines]
    - bob: { check: [m.checked, wage > 30] }
    - bob: [{ check: [m.t, wage > 30] }, ALTER TABLE m.t RENAME TO checked]
      error: PERMISSION_DENIED
    - bob: { giveSchema: [m, owner] }
    - owner: { security: m.t }
      answer: { inherited: [{ rule: region = 'eu', releasable: true }, { rule: digest }, { rule: pay // 100 }] }

  lineage goes down to columns, and dropping what others are built from warns:
    - pipe:
        - CREATE TABLE m.a AS SELECT id, email AS mail FROM hr.people
        - CREATE TABLE m.b AS SELECT count(id) AS n, max(mail) AS last FROM m.a
    - pipe: { lineage: m.b.last }
      answer:
        sources:
          - { otherTable: m.a, otherColumn: mail, kind: computed, direct: true }
          - { otherTable: hr.people, otherColumn: email, kind: computed, direct: false }
    - ana: { lineage: m.b.n }
      answer: { sources: [{ otherTable: m.a, otherColumn: id, kind: count }] }
    - owner: { lineage: hr.people.email }
      answer: { dependents: [{ otherTable: m.a, otherColumn: mail, kind: copy }, { otherTable: m.b, direct: false }] }
    - owner: { grant: [read, hr, bob] }
    - bob: { lineage: hr.people }
      answer: { dependents: [] }
    - owner: ALTER TABLE hr.people ALTER COLUMN id TYPE BIGINT
      warns: ['Built from "hr.people.id": "m.a".']
    - owner: ALTER TABLE hr.people ALTER COLUMN pay TYPE BIGINT
      warns: []
    - pipe: [ALTER TABLE m.a DROP COLUMN mail, DROP TABLE m.a]
      warns: ['"m.b"']
    - pipe: DROP TABLE m.b
      warns: []

  a policy or a tag says what it reaches, and its dry run changes nothing:
    - pipe:
        - CREATE TABLE m.a AS SELECT id, region, -id AS minus FROM hr.people
        - CREATE TABLE m.b AS SELECT region, count(*)::INT AS n FROM m.a GROUP BY 1
    - owner: { policy: { on: hr.people, filter: id > 1, masks: { id: "0" }, dryRun: true } }
      answer:
        impact:
          tables:
            - { table: a, filtered: true, held: false, maskedColumns: [id], blankedColumns: [minus] }
            - { table: b, filtered: false, held: true, maskedColumns: [] }
    - owner: { tag: [hr.people.id, secret] }
      answer: { impact: { tables: [] } }
    - admin: { tagPolicy: { tag: secret, mask: blank, dryRun: true } }
      answer: { impact: { tables: [{ table: a, filtered: false, maskedColumns: [id, minus] }] } }
    - ana: SELECT id, n FROM m.a JOIN m.b USING (region) ORDER BY id
      rows: [[1, 2], [2, 2]]
    - admin: { tagPolicy: { tag: secret, mask: blank } }
    - owner: { tag: [hr.people.region, secret] }
      answer: { impact: { tables: [{ maskedColumns: [region] }, { maskedColumns: [region] }] } }
