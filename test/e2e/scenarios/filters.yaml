setup:
  - owner:
      - CREATE SCHEMA hr
      - >-
        CREATE TABLE hr.people AS FROM (VALUES
          (1, 'Ada', 'eu', 100, 'ana@example.com'), (2, 'Ben', 'eu', 200, 'o''hara@example.com'),
          (3, '(SECRET', 'us', 9000, 'bob@example.com'), (4, '(SECRET2', NULL, 9900, NULL)
        ) t(id, name, region, pay, manager)
      - CREATE TABLE hr.access AS FROM (VALUES ('ana@example.com', 'eu'), ('bob@example.com', 'us')) t(who, area)
      - { grant: [read, hr.people, ana] }
      - { policy: { on: hr.people, filter: region = 'eu' } }

scenarios:
  a filter applies to every reference:
    - owner: SELECT id FROM hr.people ORDER BY id
      rows: [[1], [2], [3], [4]]
    - ana:
        - SELECT id FROM hr.people ORDER BY id
        - FROM lake.HR."People" SELECT id ORDER BY ALL
        - SELECT hr.people.id FROM hr.people ORDER BY lake.hr.people.id
        - SELECT p.a FROM hr.people p(a) ORDER BY 1
        - WITH c AS (FROM hr.people) SELECT id FROM c ORDER BY id
        - WITH people AS MATERIALIZED (FROM hr.people) SELECT id FROM people ORDER BY id
        - SELECT id FROM (TABLE hr.people) ORDER BY id
        - SELECT COLUMNS('^id$') FROM hr.people ORDER BY 1
        - SELECT * EXCLUDE (name, region, pay, manager) REPLACE (id + 0 AS id) FROM hr.people ORDER BY 1
        - SELECT id FROM hr.people QUALIFY rank() OVER (ORDER BY pay DESC) <= 2 ORDER BY id
        - SELECT id FROM hr.people UNION BY NAME SELECT id FROM hr.people ORDER BY id
        - SELECT id FROM hr.people WHERE id = 1 UNION ALL SELECT id FROM hr.people WHERE id > 1 ORDER BY id
        - SELECT id FROM hr.people a NATURAL JOIN hr.people b ORDER BY id
        - SELECT id FROM hr.people a FULL JOIN hr.people b USING (id) ORDER BY id
        - SELECT id FROM range(9) r JOIN hr.people ON id = range ORDER BY id
        - SELECT id FROM range(9) r, LATERAL (FROM hr.people WHERE id = r.range) ORDER BY id
        - SELECT DISTINCT id FROM range(9) r ASOF JOIN hr.people ON range >= id ORDER BY id
        - SELECT id FROM range(4) POSITIONAL JOIN hr.people WHERE id IS NOT NULL ORDER BY id
        - SELECT range::INT FROM range(9) WHERE range IN (SELECT id FROM hr.people) ORDER BY 1
        - SELECT id FROM hr.people TABLESAMPLE reservoir(3 ROWS) ORDER BY id
        - SELECT id FROM hr.people USING SAMPLE 100 PERCENT (bernoulli) ORDER BY id
        - WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT id FROM r JOIN hr.people ON id = n + 1) FROM r ORDER BY n
        - SELECT id FROM (UNPIVOT hr.people ON pay INTO NAME what VALUE much) ORDER BY id
      rows: [[1], [2]]
    - ana:
        - SELECT (SELECT max(pay) FROM hr.people)
        - SELECT max::INT FROM (SUMMARIZE hr.people) WHERE column_name = 'pay'
        - SELECT max::INT FROM (SUMMARIZE SELECT pay FROM hr.people)
        - SELECT max(p.pay) FROM (SELECT people AS p FROM hr.people)
        - SELECT max(greatest(eu, us)) FROM (PIVOT hr.people ON region IN ('eu', 'us') USING max(pay))
      rows: [[200]]
    - ana: SELECT count(*) FROM hr.people
      rows: [["2"]]
    - ana: SELECT pay FROM hr.people TABLESAMPLE reservoir(0 ROWS)
      rows: []
    - ana: SELECT name FROM people WHERE id IN (?, ?)
      with: { schema: hr, parameters: [1, 3] }
      rows: [[Ada]]

  nothing else tells of hidden rows:
    - ana:
        - SELECT rowid FROM hr.people
        - SELECT filename FROM hr.people
        - SELECT file_row_number FROM hr.people
        - SELECT snapshot_id FROM hr.people
      error: INVALID_STATEMENT
    - ana:
        [
          SELECT stats(name) FROM hr.people,
          SELECT name.stats() FROM hr.people,
          SELECT bitstring_agg(pay) FROM hr.people,
        ]
      error: STATEMENT_NOT_ALLOWED
    - ana: [EXPLAIN FROM hr.people, EXPLAIN ANALYZE FROM hr.people]
      never: [region, "'eu'", SCAN]
    - ana: DESCRIBE HISTORY hr.people
      error: PERMISSION_DENIED
    - ana: DESCRIBE HISTORY hr.people
      with: { previewAs: owner@example.com }
      error: PERMISSION_DENIED
    - ana:
        - SELECT alias(name), alias((SELECT max(id) FROM hr.people)), (SELECT 1 FROM hr.people LIMIT 1) FROM hr.people
        - DESCRIBE SELECT (SELECT max(id) FROM hr.people)
        - { ownHistory: 8 }
      never: ["'eu'"]
    - ana: SELECT (SELECT id, pay FROM hr.people)
      error: INVALID_STATEMENT
      never: ["'eu'"]
    - ana: { showPolicy: hr.people }
      error: PERMISSION_DENIED
    - admin: { showPolicy: hr.people }
      error: PERMISSION_DENIED

  a reader's failing expression never meets a hidden row:
    - owner:
        - >-
          CREATE TABLE hr.big AS SELECT i AS id, i % 4 = 0 AS hidden, if(hidden, '(SECRET', 'ok' || i % 3) AS word,
            if(hidden, ['SECRET'], ['1']) AS words, {'word': word} AS nested, if(hidden, 9000, 1) AS amount
          FROM range(20000) t(i)
        - CREATE TABLE hr.parts (word VARCHAR, hidden BOOLEAN)
        - ALTER TABLE hr.parts SET PARTITIONED BY (word)
        - INSERT INTO hr.parts SELECT if(i % 4 = 0, '(SECRET', 'ok' || i % 3), i % 4 = 0 FROM range(20000) t(i)
        - CREATE VIEW hr.shown AS FROM hr.big WHERE NOT hidden
        - { grant: [read, hr.shown, bob] }
    - bob:
        - SELECT max(regexp_replace('a', word, 'b')) = 'x' FROM hr.shown
        - SELECT count(*) > 0 FROM hr.shown WHERE regexp_full_match('a', nested.word)
      rows: [[false]]
    - owner:
        - { grant: [read, hr, ana] }
        - { policy: { on: hr.big, filter: NOT hidden } }
        - { policy: { on: hr.parts, filter: hash(hidden) = hash(false) } }
    - &probes
      ana:
        - SELECT count(*) > 0 FROM hr.big WHERE regexp_replace('a', word, 'b') = 'x'
        - SELECT count(*) > 0 FROM hr.big WHERE regexp_full_match('a', word)
        - SELECT max(string_split_regex('a', word)) = [] FROM hr.big
        - SELECT max(hamming(word, 'ok1')) > 1 FROM hr.big
        - SELECT max(regexp_replace('a', nested.word, 'b')) = 'x' FROM hr.big
        - SELECT max(words::INT[]) = [] FROM hr.big
        - SELECT max(amount::TINYINT) > 1 FROM hr.big
        - SELECT count(*) > 0 FROM hr.big JOIN (VALUES ('a')) v(x) ON regexp_full_match(x, word)
        - SELECT count(*) > 0 FROM hr.big JOIN (VALUES ('ok1')) v(x) ON x = word WHERE regexp_full_match('a', x)
        - SELECT EXISTS (FROM hr.big WHERE regexp_full_match(x, word)) FROM (VALUES ('a')) v(x)
        - SELECT count(*) > 0 FROM hr.big WHERE CASE WHEN word = '(SECRET' THEN error('reached') END
        - SELECT count(*) > 0 FROM hr.big WHERE CASE WHEN amount > 8000 THEN 'x'::INT END = 1
        - SELECT count(*) > 0 FROM hr.big WHERE amount > 8000 AND id = 'x'
        - SELECT count(*) > 0 FROM hr.big WHERE if(amount > 8000, DATE '2021-02-30', NULL) IS NOT NULL
        - SELECT count(*) > 0 FROM hr.big WHERE amount > 8000 AND id = 2147483647 + 1
        - SELECT max(regexp_replace('a', word, 'b')) = 'x' FROM hr.parts
        - SELECT count(*) > 0 FROM hr.parts WHERE regexp_full_match('a', word)
      rows: [[false]]
    # With the hidden rows' statistics, the optimiser would drop one of these conditions, and its error with it.
    - ana:
        - SELECT if(amount > 8999, 0, word::INT) + if(amount < 9000, 0, 'x'::INT) FROM hr.big
        - SELECT count(*) FROM hr.big WHERE word::INT = 1 OR amount + 0 <= 9000
        - SELECT count(*) FROM hr.big WHERE word::INT = 1 OR amount + 0 <= 8999
        - SELECT amount + 2147483647 > id AND amount > 9000 FROM hr.big
        - SELECT amount + 2147483647 > id AND amount > 8999 FROM hr.big
        - SELECT greatest(amount, amount + 2147483647) IS NULL, amount + 2147483647 IS NULL FROM hr.big
      error: INVALID_VALUE
    - owner: { policy: { on: hr.big, filter: "EXISTS (FROM hr.access WHERE who = @me AND NOT hidden)" } }
    - *probes
    - owner:
        - CREATE TABLE hr.ids AS SELECT id FROM hr.big WHERE NOT hidden
        - { policy: { on: hr.big, filter: id IN (FROM hr.ids) } }
    - *probes
    - owner: { policy: { on: hr.big, filter: "starts_with(word, 'ok') OR md5(word) = ''" } }
    - *probes
    - owner:
        policy:
          on: hr.big
          masks:
            word: if(id < 0 OR hidden, 'ok0', word)
            words: CASE WHEN NOT hidden THEN words END
            nested: CASE WHEN NOT hidden THEN nested END
            amount: least(amount, 1)
    - *probes

  the owner's own filter may fail without telling why:
    - owner: { policy: { on: hr.people, filter: "regexp_replace('a', name, 'b') = 'a'" } }
    - ana: SELECT id FROM hr.people ORDER BY id
      rows: [[1], [2]]
    - owner:
        - CREATE TABLE hr.big AS SELECT if(range % 4 = 0, '(SECRET', 'a') AS word FROM range(8000)
        - { grant: [read, hr.big, ana] }
        - { policy: { on: hr.big, filter: "regexp_replace('a', word, 'b') = 'b'" } }
    - &valid
      ana: SELECT count(word)::INT FROM hr.big
      rows: [[6000]]
    - owner: { policy: { on: hr.big, masks: { word: "regexp_replace('a', @value, 'b')" } } }
    - *valid
    - owner: { policy: { on: hr.people, filter: "EXISTS (FROM hr.access WHERE regexp_replace(who, name, 'b') = who)" } }
    - ana: FROM hr.people
      error: INVALID_VALUE
      says: withheld
    - owner:
        { policy: { on: hr.people, filter: "timezone(if(id < 3, 'UTC', name), TIMESTAMP '2020-01-01') IS NOT NULL" } }
    - ana: FROM hr.people
      error: INVALID_VALUE
      says: withheld

  a filter knows the reader, and looks rows up as the owner:
    - owner:
        - { grant: [read, hr.people, "o'hara"] }
        - { policy: { on: hr.people, filter: manager=@me AND @user_id <> '' } }
    - o'hara: SELECT id FROM hr.people
      rows: [[2]]
    - owner: { policy: { on: hr.people, filter: "list_contains(@groups, 'emea') AND id = 1" } }
    - ana: SELECT id FROM hr.people
      rows: [[1]]
    - o'hara: SELECT id FROM hr.people
      rows: []
    - owner: { policy: { on: hr.people, filter: "NULL" } }
    - ana: SELECT id FROM hr.people
      rows: []
    - owner:
        - CREATE SCHEMA acl
        - CREATE TABLE acl.rules AS FROM hr.access
        - { policy: { on: acl.rules, filter: "false" } }
        - { policy: { on: hr.people, filter: "EXISTS (FROM acl.rules WHERE who = @me AND area = people.region)" } }
    - ana: SELECT id FROM hr.people ORDER BY id
      rows: [[1], [2]]
    - ana: { ownHistory: 1 }
      never: [acl.rules]
    - ana: FROM acl.rules
      error: TABLE_NOT_FOUND

  the reader's names can't stand in for the filter's:
    - owner:
        {
          policy:
            {
              on: hr.people,
              filter: "region IN (SELECT area FROM access WHERE who = current_user) AND current_date > DATE '2001-01-01'",
            },
        }
    - ana:
        - WITH access AS (SELECT 'ana@example.com' AS who, 'us' AS area) SELECT max(id) FROM hr.people
        - WITH RECURSIVE access AS (SELECT 'ana@example.com' AS who, 'us' AS area) SELECT max(id) FROM hr.people
        - SELECT (SELECT max(id) FROM hr.people) FROM (SELECT 'bob@example.com' AS current_user, DATE '1999-01-01' AS current_date)
        - SELECT most FROM (SELECT 'bob@example.com' AS current_user, 'us' AS area), LATERAL (SELECT max(id) AS most FROM hr.people)
        - SELECT max(id) FROM (SELECT 'bob@example.com' AS current_user, id FROM hr.people)
      rows: [[2]]
    - ana: [CREATE SCHEMA mine, "CREATE TABLE mine.access AS SELECT 'ana@example.com' AS who, 'us' AS area"]
    - ana: SELECT max(id) FROM hr.people
      with: { schema: mine }
      rows: [[2]]
    - ana: [FROM hr.people JOIN __lakehouse_0 USING (id), FROM hr.people JOIN "__LAKEHOUSE_0" USING (id)]
      error: TABLE_NOT_FOUND
    - ana: WITH __lakehouse_0 AS (SELECT 1) FROM hr.people
      error: STATEMENT_NOT_ALLOWED

  a string in the reader's view can't change one in the filter:
    - owner:
        - UPDATE hr.people SET region = 'u' || chr(12288) || 's' WHERE id > 2
        - { policy: { on: hr.people, filter: "region <> 'u\u3000s'" } }
    - ana: [CREATE SCHEMA mine, "CREATE VIEW mine.v AS SELECT E'\\'' AS quote"]
    - ana: SELECT max(id) FROM hr.people
      rows: [[2]]
    - ana: FROM mine.v, hr.people
      error: STATEMENT_NOT_ALLOWED

  a filter that no longer fits refuses readers, and tells only the owner why:
    - owner:
        - { policy: { on: hr.people, filter: "region IN (SELECT area FROM hr.access)" } }
        - ALTER TABLE hr.access RENAME COLUMN area TO zone
    - ana: CREATE SCHEMA mine
    - ana:
        - FROM hr.people
        - SELECT (SELECT max(id) FROM hr.people) FROM (SELECT 'us' AS area)
        - DESCRIBE hr.people
        - CREATE VIEW mine.v AS FROM hr.people
        - CREATE TABLE mine.t AS FROM hr.people
      error: FAILED_PRECONDITION
      never: [area, access]
    - owner: SELECT 1 FROM hr.people
      warns: [area]
    - owner: DROP TABLE hr.access
    - ana: FROM hr.people
      error: FAILED_PRECONDITION
      never: [access]

  a bad policy is refused when it is saved:
    - owner:
        - { policy: { on: hr.access, filter: "area IN (SELECT region FROM hr.people)" } }
        - CREATE VIEW hr.everyone AS FROM hr.people
    - owner:
        - { policy: { on: hr.people, filter: regoin = 'eu' } }
        - { policy: { on: hr.people, filter: "region = " } }
        - { policy: { on: hr.people, filter: pay } }
        - { policy: { on: hr.people, filter: max(pay) > 1 } }
        - { policy: { on: hr.people, filter: rank() OVER () = 1 } }
        - { policy: { on: hr.people, filter: grouping(id) = 0 } }
        - { policy: { on: hr.people, filter: "unnest([true, true])" } }
        - { policy: { on: hr.people, filter: "true) OR (true" } }
        - { policy: { on: hr.people, filter: "true; SELECT 1" } }
        - { policy: { on: hr.people, filter: id = $1 } }
        - { policy: { on: hr.people, filter: "@value = 1" } }
        - { policy: { on: hr.people, filter: stats(id) = '' } }
        - { policy: { on: hr.people, filter: id IN (FROM hr.missing) } }
        - { policy: { on: hr.people, filter: id IN (SELECT id FROM hr.people) } }
        - { policy: { on: hr.people, filter: id IN (SELECT id FROM hr.everyone) } }
        - { policy: { on: hr.people, filter: region IN (SELECT area FROM hr.access) } }
        - { policy: { on: hr.people, masks: { nmae: blank } } }
        - { policy: { on: hr.people, masks: { pay: sum(pay) } } }
        - { policy: { on: hr.people, masks: { pay: COLUMNS(*) } } }
      error: INVALID_STATEMENT
    - ana: [{ policy: { on: hr.people, filter: "true" } }, { removePolicy: hr.people }]
      error: PERMISSION_DENIED
    - ana: SELECT max(id) FROM hr.people
      rows: [[2]]

  a restricted writer can only read, and an exempt group writes:
    - owner: [{ grant: [write, hr, ana] }, { grant: [write, hr, pipe] }]
    - owner: { policy: { on: hr.people, filter: region = 'eu', exempt: [pipelines] } }
    - ana: CREATE TABLE hr.other AS SELECT 1 AS id
    - ana:
        - INSERT INTO hr.people (id) VALUES (5)
        - UPDATE hr.people SET pay = 0
        - DELETE FROM hr.people
        - TRUNCATE hr.people
        - MERGE INTO hr.people USING hr.other USING (id) WHEN MATCHED THEN DELETE
        - ALTER TABLE hr.people RENAME TO free
        - ALTER TABLE hr.people RENAME COLUMN region TO was
        - ALTER TABLE hr.people ADD COLUMN more INT
        - COMMENT ON TABLE hr.people IS 'x'
        - CREATE OR REPLACE TABLE hr.people AS SELECT 'eu' AS region
        - DROP TABLE hr.people
        - RESTORE TABLE hr.people TO VERSION 1
        - ALTER TABLE hr.other RENAME TO people
        - DROP SCHEMA hr CASCADE
      error: PERMISSION_DENIED
    - pipe: UPDATE hr.people SET pay = pay + 1
      affected: 4
    - pipe: CREATE TABLE hr.copy AS SELECT id FROM hr.people
      affected: 4
      warns: ['"hr.copy" is held']
    - owner: INSERT INTO hr.copy SELECT id FROM hr.people
      warns: []
    - admin: { leave: [pipe, pipelines] }
    - pipe: UPDATE hr.people SET pay = 0
      error: PERMISSION_DENIED
    - admin: { join: [pipe, pipelines] }

  a write reads only visible rows:
    - ana: [CREATE SCHEMA mine, CREATE TABLE mine.ids AS SELECT range::INT AS id FROM range(9)]
    - ana:
        - CREATE TABLE mine.copy AS FROM hr.people
        - INSERT INTO mine.copy FROM hr.people
        - WITH p AS (FROM hr.people) INSERT INTO mine.copy FROM p
        - INSERT INTO mine.copy WITH p AS (FROM hr.people) FROM p
        - UPDATE mine.ids SET id = p.id FROM hr.people p WHERE p.id = ids.id
        - UPDATE mine.ids SET id = hr.people.id FROM hr.people WHERE hr.people.id = mine.ids.id
        - MERGE INTO mine.ids USING hr.people USING (id) WHEN MATCHED THEN UPDATE SET id = people.id
        - DELETE FROM mine.ids USING hr.people WHERE people.id = ids.id
      affected: 2
      warns: [filtered or masked for you]
    - ana: INSERT INTO mine.ids VALUES ((SELECT max(pay) FROM hr.people))
    - ana: SELECT max(id), (SELECT max(name) FROM mine.copy), (SELECT min(name) FROM mine.copy) FROM mine.ids
      rows: [[200, Ben, Ada]]

  an owner previews their own tables, and that is audited:
    - owner: SELECT id, current_user FROM hr.people ORDER BY id
      with: { previewAs: ana@example.com }
      rows: [[1, ana@example.com], [2, ana@example.com]]
      warns: []
    - admin: { lastAudited: lakehouse.statement.preview }
      answer: { principal: owner@example.com, statement: { tablesRead: [hr.people] } }
    - owner: SELECT id FROM hr.people
      with: { previewAs: bob@example.com }
      warns: [has no grant]
    - owner: DELETE FROM hr.people
      with: { previewAs: ana@example.com }
      error: STATEMENT_NOT_ALLOWED
    - ana: [CREATE SCHEMA mine, CREATE VIEW mine.v AS FROM hr.people]
    - ana: [FROM hr.people, FROM mine.v]
      with: { previewAs: owner@example.com }
      error: PERMISSION_DENIED
