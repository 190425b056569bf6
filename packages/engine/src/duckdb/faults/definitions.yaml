# Definitions that are lost, refused for no reason, or taken although they break their table.

last_field_dropped:
  fault: A struct's only field can be dropped, and then no table of the project can be loaded.
  cure: Catalog refuses it, and the ledger any commit that DuckLake could not load (0008-definitions.sql).
  given:
    - "CREATE TABLE lab.t AS SELECT {a: 1} AS s, [{b: 2}] AS l"
  checks:
    - sql: ALTER TABLE lab.t DROP COLUMN s.a
      refused: only field
    - sql: ALTER TABLE lab.t DROP COLUMN l.element.b
      refused: only field
    - sql: DELETE FROM lab.t WHERE s.a = 1
      changes: 1

nested_not_null:
  fault: NOT NULL is checked by the statistics of leaves, so a list, a struct, a map or a VARIANT takes NULL.
  cure: A write's new files are searched for NULLs in such columns (column-rules.ts).
  given:
    - CREATE TABLE lab.t (l VARCHAR[] NOT NULL, s STRUCT(x INT) NOT NULL, m MAP(INT, INT) NOT NULL, v VARIANT NOT NULL)
    - "INSERT INTO lab.t VALUES ([NULL], {x: NULL}, MAP {}, 1)"
  checks:
    - sql: "INSERT INTO lab.t VALUES (NULL, {x: 1}, MAP {}, 1)"
      refused: "NOT NULL constraint failed: t.l"
    - sql: UPDATE lab.t SET s = NULL
      refused: "NOT NULL constraint failed: t.s"
    - sql: MERGE INTO lab.t USING (SELECT 1) ON true WHEN MATCHED THEN UPDATE SET m = NULL
      refused: "NOT NULL constraint failed: t.m"
    - sql: MERGE INTO lab.t USING lab.t AS old ON false WHEN NOT MATCHED THEN INSERT (l, s, m) VALUES (l, s, m)
      refused: "NOT NULL constraint failed: t.v"
    - sql: SELECT count(*) FROM lab.t
      rows: [["1"]]

nested_default:
  fault: The default of a list, a struct or a map is stored and never loaded, and is dropped when the column is renamed.
  cure: The ledger stores it, and catalog spells it out in each write (column-rules.ts).
  given:
    - CREATE TABLE lab.t (id INT, s STRUCT(x INT))
    - "ALTER TABLE lab.t ALTER s SET DEFAULT {x: 1}"
  checks:
    - sql: INSERT INTO lab.t (id) VALUES (1)
      changes: 1
    - sql: ALTER TABLE lab.t RENAME s TO point
    - sql: INSERT INTO lab.t BY NAME SELECT 2 AS id
      changes: 1
    - sql: MERGE INTO lab.t USING (SELECT 3 AS id) USING (id) WHEN NOT MATCHED THEN INSERT VALUES (id, DEFAULT)
      changes: 1
    - sql: SELECT point.x, count(*) FROM lab.t GROUP BY ALL
      rows: [[1, "3"]]
    - sql: SELECT column_name FROM (DESCRIBE lab.t) WHERE contains("default", '1')
      rows: [[point]]

default_as_text:
  fault: A default is stored as bare text, so the word NULL becomes no value, and a VARIANT's number becomes a string.
  cure: The ledger stores those as expressions (defaults.ts).
  given:
    - CREATE TABLE lab.t AS SELECT 1 AS id
  checks:
    - sql: ALTER TABLE lab.t ADD COLUMN word VARCHAR DEFAULT 'NULL'
    - sql: ALTER TABLE lab.t ADD COLUMN v VARIANT DEFAULT 42
    - sql: INSERT INTO lab.t (id) VALUES (2)
      changes: 1
    - sql: SELECT DISTINCT word, variant_typeof(v) FROM lab.t
      rows: [["NULL", "INT32"]]

default_in_update:
  fault: An UPDATE can't set a column to DEFAULT.
  cure: Catalog spells the default out (default-uses.ts).
  given:
    - CREATE TABLE lab.t (n INT DEFAULT 3, m INT)
    - INSERT INTO lab.t VALUES (1, 1)
  checks:
    - sql: UPDATE lab.t SET n = DEFAULT, m = DEFAULT
      changes: 1
    - sql: FROM lab.t
      rows: [[3, null]]

computed_default:
  fault: A column that is younger than its table can have only a literal as its default, and can't be added as NOT NULL.
  cure: The ledger stores both. The rows that are there get one literal, or else an UPDATE (alterations.ts).
  given:
    - CREATE TABLE lab.t AS SELECT range AS id FROM range(3)
    - ALTER TABLE lab.t ADD COLUMN n INT
  checks:
    - sql: ALTER TABLE lab.t ADD COLUMN seen TIMESTAMP DEFAULT now()
    - sql: ALTER TABLE lab.t ADD COLUMN key UUID DEFAULT uuid() NOT NULL
    - sql: ALTER TABLE lab.t ALTER n SET DEFAULT 1 + 1
    - sql: INSERT INTO lab.t (id) VALUES (3)
      changes: 1
    - sql: SELECT count(seen), count(DISTINCT seen), count(DISTINCT key), list(n) FILTER (n > 0) FROM lab.t
      rows: [["4", "2", "4", [2]]]

not_null_by_statistics:
  fault: SET NOT NULL fails for a column that has no statistics, such as an added or a nested one.
  cure: The rows are searched for a NULL, and the ledger stores the constraint (column-rules.ts).
  given:
    - CREATE TABLE lab.t AS SELECT range AS id, [range] AS l FROM range(3)
    - ALTER TABLE lab.t ADD COLUMN n INT
    - UPDATE lab.t SET n = 1 WHERE id > 0
  checks:
    - sql: ALTER TABLE lab.t ALTER n SET NOT NULL
      refused: has NULL values
    - sql: UPDATE lab.t SET n = 0 WHERE id = 0
      changes: 1
    - sql: ALTER TABLE lab.t ALTER n SET NOT NULL
    - sql: ALTER TABLE lab.t ALTER l SET NOT NULL
    - sql: INSERT INTO lab.t (id, l) VALUES (3, [3])
      refused: "NOT NULL constraint failed: t.n"

field_value_lost:
  fault: Renaming or widening a field turns it to NULL in the rows that had it from its default.
  cure: The ledger carries that default over (0008-definitions.sql).
  given:
    - "CREATE TABLE lab.t AS SELECT {a: 1} AS s"
    - ALTER TABLE lab.t ADD COLUMN s.b INT DEFAULT 7
    - ALTER TABLE lab.t RENAME COLUMN s.b TO c
  checks:
    - sql: SELECT s.c FROM lab.t
      rows: [[7]]
    - sql: ALTER TABLE lab.t ALTER s TYPE STRUCT(a INT, c BIGINT)
    - sql: SELECT s.c FROM lab.t
      rows: [["7"]]

fields_not_reordered:
  fault: A change of type that moves a struct's fields is taken, and leaves them where they were.
  cure: The table is written again (retyping.ts).
  given:
    - "CREATE TABLE lab.t AS SELECT {a: 1, b: 2} AS s"
  checks:
    - sql: ALTER TABLE lab.t ALTER s TYPE STRUCT(b BIGINT, a INT)
    - sql: SELECT s::VARCHAR FROM lab.t
      rows: [["{'b': 2, 'a': 1}"]]

unusable_definition:
  fault: Some names, partition keys and depths of nesting are taken, and then every INSERT fails or every read hangs.
  cure: They are refused (unusable-definitions.ts).
  given:
    - CREATE TABLE lab.t (v INT, b BLOB, l STRUCT(a INT)[][][][][][][][][][])
  checks:
    - sql: ALTER TABLE lab.t SET PARTITIONED BY (bucket(2, v), bucket(4, v), bucket(8, v))
      refused: would both be named
    - sql: ALTER TABLE lab.t SET PARTITIONED BY (b)
      refused: can only be bucketed
    - sql: CREATE TABLE lab.ids (s STRUCT(__duckdb_field_id INT))
      refused: is reserved
    - sql: CREATE TABLE lab.rows AS SELECT 1 AS _ducklake_internal_row_id
      refused: are reserved
    - sql: CREATE TABLE lab.deep (l INT[][][][][][][][][][][][][][][][][][][][][])
      refused: deeper than the limit
    - sql: ALTER TABLE lab.t ADD l.element.element.element.element.element.element.element.element.element.element.z INT[][][][][][][][][][][]
      refused: deeper than the limit
