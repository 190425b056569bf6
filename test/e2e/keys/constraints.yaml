# Each list runs on a lake and on Postgres. Every statement must give both the same SQLSTATE, count and rows, and leave
# the same rows in the table `k.t`.

a primary key:
  - CREATE TABLE k.t (id INT PRIMARY KEY, v TEXT)
  - INSERT INTO k.t VALUES (1, 'a'), (2, 'b'), (9, 'c')
  - INSERT INTO k.t VALUES (3, 'c'), (2, 'again')
  - INSERT INTO k.t VALUES (4, 'twice'), (4, 'twice')
  - INSERT INTO k.t VALUES (NULL, 'none')
  - INSERT INTO k.t SELECT id + 1, v FROM k.t
  - INSERT INTO k.t SELECT id + 2, v FROM k.t
  - UPDATE k.t SET id = 9 WHERE id = 1
  - UPDATE k.t SET id = 7 WHERE id < 3
  - UPDATE k.t SET id = id, v = 'same'
  - DELETE FROM k.t WHERE id = 2
  - UPDATE k.t SET id = 2 WHERE id = 1
  - MERGE INTO k.t USING (VALUES (1), (1)) s(n) ON id = n WHEN NOT MATCHED THEN INSERT VALUES (n, 'merged')
  - MERGE INTO k.t USING (VALUES (2), (5)) s(n) ON id = n WHEN MATCHED THEN UPDATE SET id = 5 WHEN NOT MATCHED THEN INSERT VALUES (n, 'merged')
  - MERGE INTO k.t USING (VALUES (2), (5)) s(n) ON id = n WHEN MATCHED THEN UPDATE SET id = 6 WHEN NOT MATCHED THEN INSERT VALUES (n, 'merged')
  - TRUNCATE k.t
  - INSERT INTO k.t VALUES (9, 'anew')

NULL in a key of several columns:
  - CREATE TABLE k.t (a INT, b TEXT, c DATE, UNIQUE (a, b), CONSTRAINT one_day UNIQUE NULLS NOT DISTINCT (c))
  - INSERT INTO k.t VALUES (1, NULL, '2030-01-01'), (1, NULL, '2030-01-02'), (1, 'x', NULL), (2, 'y', 'infinity')
  - INSERT INTO k.t VALUES (1, NULL, '2030-01-03'), (1, 'y', '2030-01-04'), (2, 'x', '2030-01-05')
  - INSERT INTO k.t VALUES (2, 'y', '2030-01-06')
  - INSERT INTO k.t VALUES (3, 'z', NULL)

equal floats:
  - CREATE TABLE k.t (x FLOAT8 UNIQUE, y FLOAT4 UNIQUE)
  - INSERT INTO k.t VALUES ('0', '-0'), ('NaN', 'NaN'), (1, 1)
  - INSERT INTO k.t VALUES ('-0', 5)
  - INSERT INTO k.t VALUES (5, '0')
  - INSERT INTO k.t VALUES (5, '-0')
  - INSERT INTO k.t VALUES ('-NaN', 5)
  - INSERT INTO k.t VALUES (5, 'NaN')
  - DELETE FROM k.t WHERE x = 0
  - INSERT INTO k.t VALUES ('0', 6), ('-0', 7)
  - INSERT INTO k.t VALUES ('-0', '-0')

text that DuckLake would replace:
  - CREATE TABLE k.t (s TEXT PRIMARY KEY CHECK (s <> '{DATA_PATH}'), n INT)
  - INSERT INTO k.t VALUES ('{SNAPSHOT_ID}', 1), ('it''s', 2), ('', 3)
  - INSERT INTO k.t VALUES ('{SNAPSHOT_ID}', 4)
  - INSERT INTO k.t SELECT chr(123) || 'SNAPSHOT_ID}', 5
  - INSERT INTO k.t VALUES ('{DATA_PATH}', 6)
  - INSERT INTO k.t VALUES ('it''s', 7)
  - INSERT INTO k.t VALUES ('', 8)
  - INSERT INTO k.t VALUES ('{AUTHOR}', 9), ('IT''S', 10)

keys of other types:
  - CREATE TABLE k.t (u UUID UNIQUE, b BYTEA UNIQUE, d NUMERIC(9, 2) UNIQUE, seen TIMESTAMPTZ UNIQUE, s TEXT UNIQUE)
  - INSERT INTO k.t VALUES ('ffffffff-0000-0000-0000-000000000000', '\xff', 1.25, '2030-01-01 00:00:00.000001+00', repeat('é', 400))
  - INSERT INTO k.t (u) VALUES ('00000000-0000-0000-0000-000000000001'), ('ffffffff-0000-0000-0000-000000000000')
  - INSERT INTO k.t (b) VALUES ('\xff')
  - INSERT INTO k.t (seen) VALUES ('2030-01-01 01:00:00.000001+01')
  - INSERT INTO k.t (s) VALUES (repeat('é', 400))
  - ALTER TABLE k.t ALTER COLUMN d TYPE NUMERIC(12, 4)
  - INSERT INTO k.t (d) VALUES (1.2501)
  - INSERT INTO k.t (d) VALUES (1.25)

CHECK:
  - CREATE TABLE k.t (lo INT CHECK (lo >= 0), hi INT, date DATE, CHECK (t.lo <= "hi" AND date > date '2000-01-01'))
  - INSERT INTO k.t VALUES (1, 2, '2030-01-01'), (NULL, NULL, NULL), (5, NULL, NULL)
  - INSERT INTO k.t VALUES (-1, 2, NULL)
  - INSERT INTO k.t VALUES (3, 2, NULL)
  - UPDATE k.t SET hi = 4
  - ALTER TABLE k.t RENAME COLUMN date TO day
  - ALTER TABLE k.t RENAME COLUMN lo TO date
  - INSERT INTO k.t VALUES (1, 2, '1999-01-01')
  - INSERT INTO k.t VALUES (-1, 2, NULL)
  - ALTER TABLE k.t DROP COLUMN hi
  - INSERT INTO k.t VALUES (1, '1999-01-01')
  - ALTER TABLE k.t DROP CONSTRAINT t_lo_check
  - INSERT INTO k.t VALUES (-1, NULL)

adding and dropping:
  - CREATE TABLE k.t (id INT, v INT)
  - INSERT INTO k.t VALUES (1, 1), (1, 2), (NULL, 3)
  - ALTER TABLE k.t ADD UNIQUE (id)
  - ALTER TABLE k.t ADD CHECK (v < 3)
  - DELETE FROM k.t WHERE v = 2
  - ALTER TABLE k.t ADD PRIMARY KEY (id)
  - UPDATE k.t SET id = 3 WHERE v = 3
  - ALTER TABLE ONLY k.t ADD PRIMARY KEY (id)
  - CREATE UNIQUE INDEX by_v ON k.t (v DESC)
  - CREATE UNIQUE INDEX IF NOT EXISTS by_v ON k.t (id, v)
  - COMMENT ON TABLE k.t IS 'It keeps its keys'
  - ALTER TABLE k.t RENAME TO u
  - ALTER TABLE k.u RENAME TO t
  - INSERT INTO k.t VALUES (1, 9)
  - INSERT INTO k.t VALUES (9, 1)
  - DROP INDEX k.by_v
  - ALTER TABLE k.t RENAME CONSTRAINT t_pkey TO own
  - ALTER TABLE k.t DROP CONSTRAINT t_pkey
  - ALTER TABLE k.t DROP CONSTRAINT IF EXISTS t_pkey
  - ALTER TABLE k.t DROP CONSTRAINT own
  - INSERT INTO k.t VALUES (1, 1)
  - INSERT INTO k.t VALUES (NULL, 1)

constraints of a new column:
  - CREATE TABLE k.t (id INT)
  - INSERT INTO k.t VALUES (1), (2)
  - ALTER TABLE k.t ADD COLUMN n INT DEFAULT 1 UNIQUE
  - ALTER TABLE k.t ADD COLUMN n INT DEFAULT 1 CHECK (n > id)
  - ALTER TABLE k.t ADD COLUMN n INT PRIMARY KEY
  - ALTER TABLE k.t ADD COLUMN n INT UNIQUE
  - UPDATE k.t SET n = 1
  - ALTER TABLE k.t DROP COLUMN n
  - ALTER TABLE k.t ADD COLUMN n INT
  - UPDATE k.t SET n = 1
