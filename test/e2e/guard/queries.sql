-- One query a line, over `items` and `sales` of the default schema, whose name is <S>.
SELECT name, sum(amount), count(*) FROM items JOIN sales ON id = item GROUP BY ALL ORDER BY ALL
SELECT id, amount FROM items LEFT JOIN sales ON id = item ORDER BY ALL
SELECT id FROM items ANTI JOIN sales ON id = item
SELECT a.day, b.day AS before FROM sales a ASOF JOIN sales b ON a.day > b.day ORDER BY ALL
SELECT id, n FROM items, LATERAL (SELECT count(*) AS n FROM sales WHERE item = id) ORDER BY id
SELECT id, tag FROM items, unnest(items.tags) AS t(tag) ORDER BY ALL
SELECT * FROM (items i JOIN sales s ON i.id = s.item) AS j ORDER BY day
SELECT day, sum(amount) OVER (ORDER BY day ROWS 1 PRECEDING), rank() OVER w FROM sales WINDOW w AS (ORDER BY amount) ORDER BY day
SELECT item, amount FROM sales QUALIFY row_number() OVER (PARTITION BY item ORDER BY day) = 1 ORDER BY 1
SELECT item, grouping(item), sum(amount) FROM sales GROUP BY ROLLUP (item) ORDER BY ALL
SELECT id FROM items EXCEPT SELECT item FROM sales
SELECT id FROM items INTERSECT ALL SELECT item FROM sales ORDER BY 1
FROM items UNION ALL BY NAME FROM sales ORDER BY id, day
SELECT size.w, size['h'], tags[1], [upper(t) FOR t IN tags], list_filter(tags, lambda t: t > 'a'), MAP {'k': id} FROM items ORDER BY id
SELECT unnest(size), items.size.w FROM items ORDER BY id
SELECT items FROM items ORDER BY id
SELECT items.* EXCLUDE (tags) RENAME (id AS key) FROM items ORDER BY 1
SELECT * LIKE 'na%' FROM items ORDER BY 1
SELECT min(COLUMNS(c -> c LIKE '%a%')), max(#1) FROM sales
SELECT name.upper().length(), 'ünï 😀' AS "é", id FROM items ORDER BY id
SELECT 0.1e0, 0.1, 1e400::VARCHAR, 9007199254740993, 170141183460469231731687303715884105727, 'a''b', E'a\'b', $q$'$q$ FROM items WHERE id = 1
VALUES (1, (SELECT max(id) FROM items))
TABLE sales ORDER BY day
FROM ONLY items SELECT items.id ORDER BY 1
FROM ONLY (items) SELECT items.id ORDER BY 1
FROM items * SELECT items.id ORDER BY 1
FROM i: items, s: <S>.sales SELECT n: i.id, s.amount WHERE n = item ORDER BY ALL
FROM items i(a, b) SELECT a, b, i.tags ORDER BY 1
FROM items AS 'i' SELECT i.id ORDER BY 1
FROM"items"SELECT"items"."id"ORDER BY 1
FROM <S> /* . */ . /**/ items SELECT id ORDER BY 1
SELECT count(*) FROM items TABLESAMPLE reservoir(2 ROWS) REPEATABLE (1)
SELECT count(*) FROM items AS i TABLESAMPLE 2 ROWS, sales
SELECT count(*) FROM items USING SAMPLE 2
SELECT <S>.items.id, lake.<S>.items.name, <S>.items.size.w, <S>.items.id + 1 FROM <S>.items ORDER BY 1
SELECT lake.items.id FROM items ORDER BY 1
SELECT <S>.items.id, other.items.id AS second FROM <S>.items, other.items ORDER BY 1
SELECT * EXCLUDE (<S>.items.tags) FROM <S>.items ORDER BY 1
SELECT (SELECT max(id) FROM items), 1 + (FROM sales SELECT min(amount) * 1.0), EXISTS (FROM <S>.items)
SELECT DISTINCT (SELECT max(id) FROM items) FROM sales
SELECT DISTINCT ON (item, day) CASE WHEN item IN (SELECT id FROM items) THEN 1 END, day FROM sales ORDER BY day
SELECT ALL [(SELECT max(id) FROM items), 2], ARRAY(SELECT id FROM items ORDER BY id)
SELECT * FROM (SELECT (SELECT max(id) FROM items))
SELECT (SELECT max(id) FROM items) UNION ALL SELECT (SELECT min(id) FROM items) ORDER BY 1
SELECT sum(amount) OVER w FROM sales WINDOW w AS (ORDER BY (SELECT max(id) FROM items))
SELECT COLUMNS('id') + (SELECT max(item) FROM sales) FROM items ORDER BY 1
SELECT unnest((SELECT tags FROM items WHERE id = 1)), (SELECT 1e400::VARCHAR FROM items LIMIT 1) AS huge
SELECT item, (SELECT name FROM items WHERE id = item) FROM sales GROUP BY ALL ORDER BY ALL
WITH items AS (SELECT id + 1 AS id FROM items) FROM items ORDER BY 1
WITH a AS (FROM items), items AS (FROM sales) SELECT (SELECT count(*) FROM a) AS a, count(*) FROM items
(WITH c AS (FROM items) SELECT id FROM c) ORDER BY id
((WITH c AS (FROM items) SELECT id FROM c)) UNION (WITH c AS (FROM sales) SELECT item FROM c) ORDER BY 1
(WITH c AS (SELECT 1 AS n) FROM c) LIMIT (SELECT count(*) FROM items)
(SELECT id FROM items) ORDER BY id
WITH recursive AS (SELECT id FROM items) FROM recursive ORDER BY 1
WITH RECURSIVE r(n) AS (SELECT min(id) FROM items UNION ALL SELECT id FROM r JOIN items ON id = n + 1) FROM r ORDER BY n
WITH RECURSIVE r(k, v) USING KEY (k) AS (SELECT id, 0 FROM items UNION SELECT r.k, r.v + 1 FROM r JOIN recurring.r o USING (k) WHERE o.v < 2) FROM r ORDER BY k
PIVOT sales ON item IN (1, 2) USING sum(amount) GROUP BY day ORDER BY day
PIVOT <S>.sales ON item IN (1 AS one, 2) USING sum(amount) AS total, count(*) GROUP BY day ORDER BY day
WITH c AS (FROM sales) PIVOT c ON item IN (1, 2) USING max(amount) ORDER BY day
FROM sales PIVOT (sum(amount) FOR item IN (1, 2)) ORDER BY day
FROM sales s PIVOT (sum(amount) FOR item IN (1, 2) GROUP BY day) p ORDER BY p.day
UNPIVOT sales ON item, amount INTO NAME what VALUE much ORDER BY ALL
FROM sales UNPIVOT INCLUDE NULLS (much FOR what IN (item, amount)) ORDER BY ALL
FROM (SUMMARIZE sales) SELECT column_name, column_type, min, max, count
FROM (DESCRIBE items)
FROM (DESCRIBE TABLE <S>.items)
FROM (SHOW items)
FROM (DESCRIBE WITH c AS (FROM sales) SELECT amount * 2, (FROM items SELECT 1 LIMIT 1) FROM c)
FROM range(2) WITH ORDINALITY, items SELECT ordinality, id ORDER BY ALL
SELECT key, value FROM items, json_each(to_json(size)) WHERE items.id = 1 ORDER BY 1
SELECT extract(year FROM day), substring('abc' FROM 2), trim(BOTH 'a' FROM 'ab'), position('b' IN 'ab'), day AT TIME ZONE 'UTC' IS NULL FROM sales ORDER BY day
SELECT name SIMILAR TO 'b.*', name ILIKE 'B%' ESCAPE '!', name GLOB 'b*', ifnull(name, ''), id IS DISTINCT FROM 1, try(name::INT), -id, id ** 2 FROM items ORDER BY id
SELECT to_json(size) -> 'w', to_json(size) ->> 'h', date_trunc('month', DATE '2024-05-06')::DATE, 'x' AS filename FROM items ORDER BY id
FROM (SELECT id + 1, -id, id::VARCHAR, (id * 10)::UHUGEINT, [id][1], {a: id}.a, id IS NULL, CASE WHEN id > 1 THEN 1 END, current_schema IS NULL AND false, unnest({b: id}), alias(id), #1, 'é' || id FROM items) ORDER BY 1
WITH c AS (FROM sales SELECT DISTINCT ON (item) item, count(*) OVER w, item IN (1, 2) WINDOW w AS (PARTITION BY item)) SELECT to_json(c) FROM c ORDER BY 1
SELECT id + 1, count(*) FROM items GROUP BY ALL UNION SELECT item * 2, sum(1) FROM sales GROUP BY 1 ORDER BY id + 1, count(*)
