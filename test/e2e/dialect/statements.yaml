# Each runs on Lakehouse and on Postgres, in order. Both must give the same answer, or both an error.
tables:
  - CREATE TABLE people (id int PRIMARY KEY, name varchar(12), email text, born date, team int, score numeric, tags text[], extra jsonb)
  - CREATE TABLE orders (id bigint, person int, total numeric(10,2), weight float, at timestamptz, placed timestamp, paid boolean DEFAULT false, note text DEFAULT 'a' || 7 / 2)
  - >-
    INSERT INTO people VALUES (1, 'Ana', 'ana@gmail.com', '1990-02-28', 1, 1.08765, '{a,b}', '{"b": 1, "a": {"c": [1, 2]}}'),
    (2, 'bo_b', 'bo@example.org', '2000-02-29', 1, 100, '{}', '{"a": null}'), (3, 'Çem', NULL, NULL, 2, -0.5, ARRAY['b', NULL], '[1, "x"]'),
    (4, NULL, 'x@GMAIL.com', '1969-12-31', NULL, NULL, NULL, NULL)
  - >-
    INSERT INTO orders (id, person, total, weight, at, placed) VALUES (1, 1, 10.005, 0.1, '2024-03-31 00:30:00+00', '2024-03-31 02:30'),
    (2, 1, 20, 2.5, '2024-10-27 01:30:00+00', '2024-10-27 02:30'), (3, 2, 0, 1e20, '2023-12-31 23:30:00+00', '2023-12-31 23:30:01.5'),
    (4, 9, NULL, NULL, NULL, NULL), (5, 3, -7.5, -0.5, '2024-07-01 12:00', '2024-07-01 12:00')
  - UPDATE orders SET paid = true, total = total * 1.075 WHERE id % 2 = 1
  - SELECT * FROM people
  - SELECT * FROM orders

operators and casts:
  - >-
    SELECT 7 / 2, -7 / 2, 7 % -2, 7.0 / 2, 2 ^ 3 ^ 2, -2 ^ 2, 1 + 2 * 3, 5 # 3, 1 << 4, @ -5, |/ 16
  - SELECT 1 / 0
  - SELECT total / (id - 1) FROM orders
  - SELECT 2147483647 + 1
  - SELECT 16777217::float, 16777217::real, 0.00045::float8::numeric, 2.5::int, 2.5::float8::int, 3.5::float8::int, -2.5::int, '  7 '::int
  - SELECT '1.5'::int
  - SELECT 'abcdef'::varchar(3), 'ab'::char(4) || '|', 'ab'::char(4) = 'ab', 123.456::numeric(5,1), 1e3, 1.50, .5, 1e-7::float8, 1e15::float8, 100::float8
  - SELECT 1234.5::numeric(4,1)
  - SELECT 'yes'::bool, 1::bool, true::int, true::text, 12::text, 1.50::text, '2024-02-29'::date::text, '{1,2}'::int[]::text, '\x01ff'::bytea
  - SELECT weight::numeric, weight::text, total::float8, total::int, total::text, paid::int, placed::date, placed::time, at::date, at::timestamp, at::text FROM orders WHERE weight < 9
  - SELECT NULL, NULL::int, 'a', NULL IS UNKNOWN, 1 IS DISTINCT FROM NULL, 2 BETWEEN SYMMETRIC 3 AND 1, (1, 2) < (1, 3), (1, NULL) = (1, 2)
  - SELECT 1 IN (1.0, 2), 1 NOT IN (2, NULL), 'a' = ANY('{a,b}'), 1 < ALL(ARRAY[2, NULL]), 'ab' LIKE ANY(ARRAY['x%', 'a%']), 1 = ANY('{}'::int[])
  - SELECT 0.1 + 0.2 = 0.3, 0.1::float8 + 0.2 = 0.3, 0.3 / 0.1 = 3, 1 / 3.0 * 3, round(2 / 3.0, 4), 1e18::numeric * 10, score * score, score * total, score / 3 FROM people, orders
  - SELECT CASE WHEN id > 2 THEN 1 ELSE 2.5 END, CASE team WHEN 1 THEN 'one' END, coalesce(score, 0), nullif(team, 1), greatest(id, team, 2.5), least(name, 'B') FROM people
  - SELECT CASE WHEN id > 1 THEN total / (id - 1) END, total / nullif(id - 1, 0) FROM orders
  - >-
    SELECT E'a\tb\'c', $$it's$$, $x$a$$b$x$, 'a' || 1, 1 || 'a', 'a' || NULL, concat('a', NULL, 1.50, true), format('%s: %L', 'x', 'it''s')
  - SELECT 'a' + 1
  - SELECT 0x1F
  - SELECT 1001 / 1000.0 - 1, 0.3 / 3 - 0.1, 1 + -999 / 1000.0, total / 4 - total / 5, avg(total) OVER (PARTITION BY id) - total FROM orders
  - SELECT ln(0.99949452), log(1.000016, 8.45), exp(-20.29837), exp(total), 1.000000000123 ^ 2147483647, 1.05 ^ 30, 2.0 ^ 40, log(1000), log(total + 10) FROM orders
  - SELECT 1 = 'a'::text
  - SELECT pg_typeof(1)::text, pg_typeof(1.5)::text, pg_typeof(sum(id))::text, pg_typeof(avg(id))::text, pg_typeof(max(born) + 1)::text FROM people

names:
  - SELECT count(*), max(id), 1, 'a', id::text, (SELECT 1), EXISTS (SELECT 1), CASE WHEN true THEN 1 END, ARRAY[1], 1::int8, date '2024-01-01' FROM people GROUP BY id
  - SELECT id AS "Id", id AS Big, id id, id, p.name, trim(name), tags[1], extract(year FROM born), (SELECT max(id) FROM orders) FROM people p
  - SELECT * FROM (SELECT 1, 2, 3 AS a, 4 AS a) AS t
  - SELECT a, t.b FROM (VALUES (1, 'x')) t(a, b)
  - VALUES (1, 'a'), (2.5, NULL)
  - TABLE people
  - SELECT id FROM people, orders
  - SELECT nope FROM people

patterns:
  - SELECT email ~ 'gmail', email ~* 'gmail', email !~ '^a', name LIKE 'bo\_b', name LIKE 'bo!_%' ESCAPE '!', name ILIKE 'a%', name SIMILAR TO '(A|b)%', name NOT LIKE '_e_' FROM people
  - SELECT substring(email FROM '@(.*)$'), regexp_replace(email, '[aeiou]', '*', 'g'), regexp_replace(email, '(\w+)@(\w+)', '\2@\1'), split_part(email, '@', 2), regexp_match(email, '(\w+)\.(\w+)') FROM people
  - SELECT regexp_replace(email, left(email, 1) || '(.)', '<\1\2>', 'g'), regexp_replace(email, '@', name) FROM people
  - SELECT id, regexp_matches(email, '[a-z]+', 'g') FROM people
  - SELECT regexp_split_to_table('a, b,c', ',\s*'), regexp_replace(' a  b ', '\s+', ' ', 'g'), regexp_replace('(555) 12', '[^0-9]', '', 'g'), regexp_replace('  a ', '^\s+|\s+$', '', 'g')
  - SELECT name ~ left(email, 1), name LIKE left(name, 1) || '%', position('@' IN email), overlay(email PLACING '*' FROM 2 FOR 3), trim(BOTH 'A' FROM name), substring(name FROM 2 FOR 2), upper(name), initcap(email) FROM people

order and groups:
  - SELECT name FROM people ORDER BY name DESC
  - SELECT name, team FROM people ORDER BY team, 1 DESC NULLS LAST LIMIT 3 OFFSET 1
  - SELECT -id AS id FROM people ORDER BY id FETCH FIRST 2 ROWS ONLY
  - SELECT DISTINCT ON (team) team, name FROM people ORDER BY team DESC, name DESC
  - SELECT DISTINCT team / 2 FROM people ORDER BY 1
  - SELECT team, count(*), count(name), sum(id), avg(id), sum(score), string_agg(name, ', ' ORDER BY name DESC), array_agg(born ORDER BY born DESC), bool_or(id > 1) FROM people GROUP BY 1 ORDER BY 1
  - SELECT id / 2 AS half, sum(total) FILTER (WHERE paid), avg(total), count(DISTINCT person), round(avg(total), 2), sum(total) / count(*) FROM orders GROUP BY half HAVING sum(id) > 0
  - SELECT total / 3, count(*) FROM orders GROUP BY total / 3 ORDER BY total / 3
  - SELECT team, name, count(*), grouping(team, name) FROM people GROUP BY ROLLUP (team, name)
  - SELECT stddev(total), variance(total), stddev_pop(id * 50000), percentile_cont(0.5) WITHIN GROUP (ORDER BY total), percentile_disc(ARRAY[0.25, 0.75]) WITHIN GROUP (ORDER BY id DESC), mode() WITHIN GROUP (ORDER BY person), corr(id, person) FROM orders
  - SELECT sum(id), avg(id), array_agg(id), string_agg(name, ','), json_agg(id), count(*) FROM people WHERE false
  - SELECT id, rank() OVER (ORDER BY total DESC), sum(total) OVER w, avg(total) OVER (w ROWS 1 PRECEDING), lag(total, 1, 0) OVER w, 100 * total / sum(total) OVER (), ntile(2) OVER w FROM orders WINDOW w AS (ORDER BY id)
  - SELECT id, count(*) OVER (ORDER BY placed RANGE BETWEEN '200 days' PRECEDING AND CURRENT ROW), row_number() OVER (PARTITION BY person ORDER BY placed DESC) FROM orders
  - SELECT p.id, p.name, count(*) FROM people p JOIN orders o ON o.person = p.id GROUP BY p.id
  - SELECT name FROM people GROUP BY team
  - SELECT sum(10 / (id - 1)) FILTER (WHERE id > 1), variance(id + 100000000), stddev(score), var_pop(score / 4) FROM people
  - SELECT p.id, count(o.*), json_agg(o ORDER BY o.id) FROM people p LEFT JOIN orders o ON o.person = p.id GROUP BY 1

joins and subqueries:
  - SELECT * FROM people JOIN orders USING (id)
  - SELECT id, name, total FROM people FULL JOIN orders USING (id)
  - SELECT p.name, o.id FROM people p LEFT JOIN orders o ON o.person = p.id AND o.total > 1
  - SELECT name, last.id FROM people p LEFT JOIN LATERAL (SELECT id FROM orders WHERE person = p.id ORDER BY at DESC LIMIT 1) last ON true
  - SELECT id, (SELECT sum(total) FROM orders WHERE person = p.id), id IN (SELECT person FROM orders), team NOT IN (SELECT team FROM people), ARRAY(SELECT id FROM orders WHERE person = p.id ORDER BY 1 DESC) FROM people p
  - SELECT (SELECT id FROM orders)
  - SELECT id FROM people UNION SELECT total FROM orders UNION ALL SELECT NULL ORDER BY 1 DESC
  - SELECT id FROM orders EXCEPT SELECT team FROM people INTERSECT SELECT 1
  - SELECT '2024-01-01' UNION ALL SELECT born FROM people
  - WITH big AS (SELECT * FROM orders WHERE total > 1), sums(who, paid) AS (SELECT person, sum(total) FROM big GROUP BY 1) SELECT name, paid FROM sums JOIN people ON id = who
  - WITH RECURSIVE up(n, half) AS (SELECT 1, 100 UNION ALL SELECT n + 1, half / 2 FROM up WHERE n < 5) SELECT * FROM up

dates and times:
  - SELECT born + 1, born - date '1990-01-01', born + interval '1 year', age(date '2024-02-29', born), date_trunc('month', born), extract(dow FROM born), to_char(born, 'FMDD Mon YYYY') FROM people
  - SELECT at, at + interval '1 day', at - interval '1 hour', at - placed, date_trunc('day', at), date_trunc('hour', at), extract(hour FROM at), extract(epoch FROM at), to_char(at, 'YYYY-MM-DD HH24:MI OF') FROM orders
  - SELECT extract(second FROM placed), date_part('second', placed), at AT TIME ZONE 'Asia/Tokyo', placed AT TIME ZONE 'UTC', placed::timestamptz, placed::timestamp(0) FROM orders
  - SELECT id FROM orders WHERE at >= '2024-01-01' AND at < date '2024-10-27' + 1 AND at::date <> '2024-07-01'
  - SELECT interval '1.5 days', interval '1 year -2 mons 03:04:05', interval '90' minute, 2 * interval '1 mon 3 hours' / 7, -interval 'P1DT2H', interval '1 mon' = '30 days', sum(placed - '2024-01-01') FROM orders
  - SELECT to_date('29/02/2024', 'DD/MM/YYYY'), to_timestamp('2024-02-29 13:45', 'YYYY-MM-DD HH24:MI'), to_timestamp(1700000000.5), make_date(2024, 2, 29), make_interval(days => 3), date_bin('15 minutes', placed, '2001-01-01') FROM orders
  - SELECT '2023-02-29'::date
  - SELECT 'today'::date = current_date, 'now'::timestamptz = now(), 'yesterday'::timestamp < 'tomorrow', timestamptz '2024-07-01 12:00 America/New_York', timestamptz '2024-07-01 12:00:00 EST'
  - SELECT at AT TIME ZONE zone, placed AT TIME ZONE zone FROM orders, unnest(ARRAY['Asia/Kolkata', 'PST', 'UTC+2', NULL]) zone
  - SELECT day::date, count(id) FROM generate_series(date '2024-03-29', '2024-04-01', '1 day') day LEFT JOIN orders ON date_trunc('day', at) = day GROUP BY 1 ORDER BY 1
  - SELECT now() = current_timestamp, current_date = now()::date, now() - interval '1 day' < localtimestamp, current_date - current_date
  - SELECT to_char(total, 'FM$9,990.00'), to_char(id, '000'), to_char(1234567.891, '9G999G999D99'), to_char(12.5::float8, '990.0%') FROM orders

arrays and sets:
  - SELECT tags, tags[1], tags[0], tags[2:], cardinality(tags), array_length(tags, 1), 'b' = ANY(tags), tags @> '{b}', tags && ARRAY['a'], tags || 'z'::text, array_to_string(tags, '+') FROM people
  - SELECT id, unnest(tags) FROM people
  - SELECT id, tag, n FROM people, unnest(tags) WITH ORDINALITY AS t(tag, n)
  - SELECT * FROM unnest(ARRAY[1, 2], '{a}'::text[])
  - SELECT generate_series(1, 3), generate_series(5, 1, -4)
  - SELECT n, n / 2 FROM generate_series(1, 5) n
  - SELECT ARRAY[1.5, 2], ARRAY['a b', '', NULL, 'null'], ARRAY[date '2024-01-01'], ARRAY[true], ARRAY[]::int[], string_to_array('a,b', ','), ARRAY[1, 2] < ARRAY[1, 3]

json:
  - >-
    SELECT extra, extra -> 'a', extra ->> 'b', extra #>> '{a,c,1}', extra -> 0, extra ? 'b', extra @> '{"b": 1}', jsonb_typeof(extra), extra || '{"z": 1.0}', extra['a'] FROM people
  - SELECT id FROM people WHERE (extra ->> 'b')::int = 1 AND extra -> 'b' = '1.0'
  - SELECT '{"b":1,  "a":2}'::json, '{"b":1,  "a":2}'::jsonb, to_json('a"b'::text), to_jsonb(ARRAY[1.50]), json_build_object('a', 1, 'b', NULL), jsonb_build_array(1, 'x', true)
  - >-
    SELECT '{a: 1}'::jsonb
  - SELECT key, value FROM people, jsonb_each(extra) WHERE jsonb_typeof(extra) = 'object'
  - SELECT jsonb_array_elements_text(extra) FROM people WHERE id = 3
  - SELECT json_agg(p ORDER BY id), jsonb_object_agg(id, name), jsonb_agg(born ORDER BY id) FROM (SELECT id, name, born FROM people) p
  - SELECT row_to_json(o), to_jsonb(o.*) FROM orders o
  - SELECT row_to_json(p), x FROM people p(x)
  - SELECT extra -> 'a', count(*) FROM people GROUP BY 1

writes:
  - CREATE TABLE kept (n numeric, cents numeric(5,2), whole int CHECK (whole / 2 <> 4), short varchar(3), doc jsonb, day date, ratio real)
  - INSERT INTO kept VALUES (1.08765, 1.005, 2.5, 'abc', '{"b":1,"a":2}', '2024-02-29', 0.1), (0.00045::float8, 2 / 3.0, 2.5::float8, 12, NULL, timestamp '2024-02-29 23:00', 1) RETURNING *
  - INSERT INTO kept (short) VALUES ('abcd')
  - INSERT INTO kept (short) VALUES ('ab    ') RETURNING short
  - INSERT INTO kept (whole) VALUES (9)
  - INSERT INTO kept (whole) VALUES ('1.5')
  - INSERT INTO kept (whole) VALUES ('1'::text)
  - INSERT INTO kept (cents) VALUES (1000)
  - INSERT INTO kept (n, whole) SELECT total / 4, id / 2 FROM orders
  - >-
    UPDATE kept SET whole = whole / 2 + 0.5, (cents, doc) = (n, doc || '{"c": []}') WHERE short ~ 'b' RETURNING whole / 2, cents, doc
  - UPDATE kept k SET n = p.score FROM people p WHERE p.id = k.whole
  - DELETE FROM kept k USING people p WHERE p.id = k.whole / 2 AND p.name LIKE 'A%' RETURNING k.whole
  - MERGE INTO kept USING people p ON whole = p.id + 100 WHEN NOT MATCHED AND p.id / 2 = 1 THEN INSERT (whole, day) VALUES (p.id / 2, born)
  - INSERT INTO people AS p (id, score) VALUES (1, 3), (7, 1) ON CONFLICT (id) DO UPDATE SET score = p.score + excluded.id / 2 RETURNING id, score
  - DELETE FROM people WHERE id = 7
  - ALTER TABLE kept ADD COLUMN later numeric DEFAULT 1.23456
  - SELECT * FROM kept
  - CREATE TABLE coded (code char(4), seen timestamp(3), plain varchar)
  - INSERT INTO coded VALUES ('ab', '2024-01-01 00:00:00.1236', 'x'), ('abcd  ', NULL, NULL)
  - INSERT INTO coded (code) VALUES ('abcde')
  - SELECT *, code = 'ab', code LIKE 'ab', length(code), code || '|', upper(code) FROM coded ORDER BY code DESC
  - SELECT code, max(code), count(*) FROM coded WHERE code IN ('ab', 'abcd') GROUP BY code
  - CREATE TABLE copied AS SELECT code FROM coded
  - SELECT code = 'ab', length(code) FROM copied
  - CREATE TABLE made AS SELECT id / 2 AS half, avg(total), count(*), max(note) FROM orders GROUP BY 1
  - SELECT * FROM made
  - CREATE VIEW halves (half) AS SELECT id / 2, extra, name, score / 3 AS third, email ~ 'gmail' AS is_gmail FROM people
  - SELECT *, extra -> 'a', third * 3 FROM halves

tables that change:
  - CREATE TABLE grown (id int, code varchar(3), flag char(2), seen timestamp(1))
  - INSERT INTO grown VALUES (1, 'abc', 'y', '2024-01-01 00:00:00.66')
  - CREATE VIEW all_grown AS SELECT * FROM grown
  - CREATE VIEW joined AS SELECT id, team FROM grown NATURAL JOIN (SELECT 1 AS id, 5 AS team) AS teams
  - CREATE VIEW correlated AS SELECT id FROM people WHERE EXISTS (SELECT 1 FROM grown WHERE grown.id = team)
  - ALTER TABLE grown ADD COLUMN team int
  - SELECT * FROM all_grown
  - SELECT * FROM joined
  - SELECT * FROM correlated
  - ALTER TABLE grown RENAME code TO old_code
  - ALTER TABLE grown ADD COLUMN code varchar(3)
  - INSERT INTO grown (code) VALUES ('abcd')
  - INSERT INTO grown (old_code) VALUES ('abcd')
  - SELECT * FROM grown
  - CREATE TABLE narrower (code varchar(2), flag char(3), seen timestamp(0))
  - INSERT INTO narrower (code) SELECT old_code FROM grown
  - INSERT INTO narrower (flag, seen) SELECT flag, seen FROM grown RETURNING *
  - INSERT INTO narrower (flag) SELECT flag FROM narrower UNION ALL SELECT flag FROM grown RETURNING flag

names that are words of DuckDB's:
  - CREATE TABLE columns (a int)
  - INSERT INTO columns (a) VALUES ('1.5')
  - WITH pivot (a) AS (SELECT 1) SELECT '1.5'::int FROM pivot
  - WITH columns (a, b) AS (SELECT 1, 2) SELECT '1.5'::int FROM columns
  - SELECT lambda x, '1.5'::int FROM (SELECT 1 AS lambda) AS one
  - SELECT 1, (show BETWEEN 1 AND 2), '1.5'::int FROM (SELECT 1 AS show) AS one
