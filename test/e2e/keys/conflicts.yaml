# As in constraints.yaml.

DO NOTHING:
  - CREATE TABLE k.t (id INT PRIMARY KEY, code TEXT UNIQUE, n INT DEFAULT 7 CHECK (n > 0))
  - INSERT INTO k.t VALUES (1, 'a', 1), (2, NULL, DEFAULT), (1, 'b', 2) ON CONFLICT (id) DO NOTHING
  - INSERT INTO k.t VALUES (1, 'c', 3) ON CONFLICT DO NOTHING
  - INSERT INTO k.t VALUES (3, 'a', 3) ON CONFLICT (id) DO NOTHING
  - INSERT INTO k.t (code, id) VALUES ('a', 3), (NULL, 4), (NULL, 5) ON CONFLICT ON CONSTRAINT t_code_key DO NOTHING
  - INSERT INTO k.t VALUES (1, 'z', 0) ON CONFLICT DO NOTHING
  - INSERT INTO k.t VALUES (NULL, 'a', 1) ON CONFLICT DO NOTHING
  - INSERT INTO k.t VALUES (1, 'z', 1) ON CONFLICT (n) DO NOTHING
  - INSERT INTO k.t VALUES (1, 'z', 1) ON CONFLICT ON CONSTRAINT missing DO NOTHING
  # A row that is left out for one key takes none of its others.
  - INSERT INTO k.t (id, code) VALUES (1, 'p'), (10, 'p'), (10, 'q'), (11, 'q'), (11, 'r'), (12, 'r'), (13, 'r') ON CONFLICT DO NOTHING RETURNING *
  - WITH more AS (SELECT id + 1 AS id FROM k.t) INSERT INTO k.t (id) SELECT id FROM more ON CONFLICT DO NOTHING

DO UPDATE:
  - CREATE TABLE k.t (id INT PRIMARY KEY, code TEXT UNIQUE, n INT DEFAULT 7 CHECK (n < 100))
  - INSERT INTO k.t VALUES (1, 'a', 1), (2, 'b', 2) ON CONFLICT (id) DO UPDATE SET n = excluded.n
  - INSERT INTO k.t VALUES (2, 'x', 10), (3, 'c', 3) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n RETURNING *
  - INSERT INTO k.t AS old VALUES (1, 'x', 0), (2, 'y', 50) ON CONFLICT (id) DO UPDATE SET (code, n) = (excluded.code, excluded.n) WHERE excluded.n > old.n RETURNING old.id
  - INSERT INTO k.t (id, code) VALUES (9, 'a') ON CONFLICT ON CONSTRAINT t_code_key DO UPDATE SET id = excluded.id, n = DEFAULT
  - INSERT INTO k.t VALUES (3, 'c', 3), (2, 'y', 51) ON CONFLICT (id) DO UPDATE SET n = excluded.n WHERE t IS DISTINCT FROM excluded
  - INSERT INTO k.t VALUES (3, 'c', 3) ON CONFLICT (id) DO UPDATE SET n = (SELECT max(n) FROM k.t) WHERE t.id IN (SELECT id FROM k.t)
  - INSERT INTO k.t VALUES (3, 'c', 3) ON CONFLICT (id) DO UPDATE SET n = 100
  - INSERT INTO k.t VALUES (3, 'c', 100) ON CONFLICT (id) DO UPDATE SET n = 1
  - INSERT INTO k.t VALUES (3, 'c', 3) ON CONFLICT (id) DO UPDATE SET code = 'a'
  - INSERT INTO k.t VALUES (4, 'a', 3) ON CONFLICT (id) DO UPDATE SET n = 1
  - INSERT INTO k.t VALUES (4, 'd', 3) ON CONFLICT DO UPDATE SET n = 1
  - WITH next AS (SELECT id + 1 AS id FROM k.t) INSERT INTO k.t (id) SELECT id FROM next ON CONFLICT (id) DO UPDATE SET n = (SELECT count(*) FROM next)

DO UPDATE with a key that comes twice:
  - CREATE TABLE k.t (id FLOAT8 UNIQUE, n INT)
  - INSERT INTO k.t VALUES (1, 5), (1, 6) ON CONFLICT (id) DO UPDATE SET n = excluded.n WHERE false
  - INSERT INTO k.t VALUES ('-0', 5), (NULL, 1), (NULL, 2), ('NaN', 1) ON CONFLICT (id) DO UPDATE SET n = excluded.n
  - INSERT INTO k.t VALUES (0, 6), (0, 7) ON CONFLICT (id) DO UPDATE SET n = excluded.n
  - INSERT INTO k.t VALUES (0, 6), (0, 1) ON CONFLICT (id) DO UPDATE SET n = excluded.n WHERE excluded.n > t.n
  - INSERT INTO k.t VALUES (0, 1), (0, 6), ('NaN', 2) ON CONFLICT (id) DO UPDATE SET n = excluded.n WHERE excluded.n > t.n RETURNING id::TEXT LIKE '-%' AS negative, n
  - INSERT INTO k.t VALUES (0, 9), ('NaN', 9), (2, 9) ON CONFLICT DO NOTHING

RETURNING:
  - CREATE TABLE k.t (id INT, s TEXT DEFAULT 'none', tags TEXT[], day DATE)
  - INSERT INTO k.t (id) VALUES (1), (2), (3), (3) RETURNING *
  - INSERT INTO k.t DEFAULT VALUES RETURNING s
  - INSERT INTO k.t SELECT id + 10, '{SNAPSHOT_ID}', ARRAY['a'], '2030-01-01' FROM k.t WHERE id < 3 RETURNING t.id * 2 AS twice, s, tags
  - UPDATE k.t SET s = s || '!' WHERE id > 2 RETURNING *
  - UPDATE k.t AS u SET id = v.n FROM (VALUES (1, 100)) v(id, n) WHERE u.id = v.id RETURNING u.id, upper(s) AS loud
  - UPDATE k.t SET id = 0 WHERE false RETURNING id
  - DELETE FROM k.t WHERE k.t.id = 3 RETURNING k.t.id, *
  - DELETE FROM k.t AS d USING (VALUES (11), (11), (100)) v(n) WHERE d.id = n RETURNING d.id, s
  - DELETE FROM k.t WHERE id = 3 RETURNING id
  - WITH gone AS (SELECT 2 AS id) DELETE FROM k.t WHERE id IN (SELECT id FROM gone) RETURNING id
  - DELETE FROM k.t RETURNING id, day
