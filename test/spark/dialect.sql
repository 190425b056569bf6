-- Each pair is one query: for Spark, then for DuckDB. A query that stands alone is the same in both.
SELECT n, lag(n) OVER w AS before, CAST(sum(n) OVER (ORDER BY n ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS INT) AS two
FROM (VALUES (1), (2), (4)) t(n) WINDOW w AS (ORDER BY n) ORDER BY n DESC NULLS LAST LIMIT 2 OFFSET 1

WITH a AS (SELECT 1 AS n), b AS (WITH a AS (SELECT n + 1 AS n FROM a) SELECT * FROM a)
(SELECT a.n FROM a) UNION ALL (SELECT n FROM b EXCEPT SELECT 7) ORDER BY 1

WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r ORDER BY n

SELECT a, b, count(*) FILTER (WHERE b > 1) AS n FROM (VALUES (1, 1), (1, 2)) t(a, b)
GROUP BY GROUPING SETS ((a, b), (a), ()) ORDER BY a NULLS FIRST, b NULLS FIRST

SELECT a, count(DISTINCT b) AS n FROM (VALUES (1, 1), (1, 2)) t(a, b) GROUP BY ALL ORDER BY ALL

SELECT * FROM (VALUES (1), (2)) a(n) LEFT JOIN (VALUES (2, 'x')) b(n, s) USING (n) NATURAL JOIN (SELECT 2 AS n) c

SELECT 1 IS DISTINCT FROM NULL AS a, NULL IS NOT DISTINCT FROM NULL AS b, NOT 2 NOT BETWEEN 1 AND 3 AS c, 1 - -1 AS d,
  'Ab' ILIKE 'a_' AS e, 'a%' LIKE 'a!%' ESCAPE '!' AS f, '7'::INT AS g, CASE 2 WHEN 1 THEN 'x' ELSE 'y' END AS h,
  trim(LEADING 'x' FROM 'xax') AS i, trim(BOTH 'x' FROM 'xax') AS j, substring('hello' FROM 2 FOR 3) AS k,
  position('l' IN 'hello')::INT AS l, CAST(extract(year FROM DATE '2020-02-03') AS INT) AS m, 'it''s' AS n

SELECT transform(array(1, 2), x -> x + 1) AS a, aggregate(array(1, 2), 0, (s, x) -> s + x) AS b, struct(1 AS f).f AS c,
  map('k', 1)['k'] AS d, from_json('{"a": 1}', 'a INT') AS e, 7 DIV 2 AS f, 1.50BD AS g, X'00ff' AS h, r'a\n' "\t" AS i,
  timestampadd(DAY, 1, TIMESTAMP_NTZ '2020-01-01 00:00:00') AS j, CAST(NULL AS MAP<STRING, ARRAY<STRUCT<a: INT>>>) AS k
-- DuckDB
SELECT [2, 3] AS a, 3 AS b, 1 AS c, 1 AS d, {a: 1} AS e, 3::BIGINT AS f, 1.50 AS g, '\x00\xFF'::BLOB AS h,
  'a\n' || chr(9) AS i, TIMESTAMP '2020-01-02' AS j, NULL::MAP(VARCHAR, STRUCT(a INT)[]) AS k

SELECT * EXCEPT (list) FROM VALUES (array(1, 2)) AS t(list) LATERAL VIEW explode(list) e AS n
-- DuckDB
SELECT unnest([1, 2]) AS n

SELECT INTERVAL '1 02:03:04.5' DAY TO SECOND AS a, INTERVAL -1 YEAR -2 MONTHS AS b, NULL AS c, '${env:HOME}' AS d
-- DuckDB
SELECT INTERVAL '1 day 02:03:04.5' AS a, INTERVAL '-14 months' AS b, NULL::INT AS c, '${env:HOME}' AS d

SELECT id FROM range(5) /*+ REPARTITION(3) */ WHERE id > 9
-- DuckDB
SELECT 1::BIGINT AS id WHERE false
