# Scans that skip rows which match. docs/architecture.md says how these entries are read and run.

blob_bloom_filter:
  fault: A Parquet bloom filter is asked for a BLOB's escaped text, so an equality misses the rows.
  cure: No equality of BLOBs is handed to a scan (scans.ts, shields.ts).
  given:
    - CREATE TABLE lab.events AS SELECT range AS id, unhex(md5((range % 2)::VARCHAR)) AS k FROM range(40)
    - CREATE TABLE lab.wanted AS SELECT unhex(md5('1')) AS k
  checks:
    - sql: SELECT count(*) FROM lab.events WHERE k = unhex(md5('1'))
      rows: [["20"]]
    - sql: SELECT count(*) FROM lab.events JOIN lab.wanted USING (k)
      rows: [["20"]]
    - sql: WITH e AS MATERIALIZED (SELECT k AS z FROM lab.events) SELECT count(*) FROM e WHERE z IN (unhex(md5('0')))
      rows: [["20"]]
    - sql: { by: share, table: lab.events, where: "k = unhex(md5('1'))" }
      rows: [[20]]
    - sql: MERGE INTO lab.events e USING lab.wanted w ON e.k = w.k WHEN MATCHED THEN UPDATE SET id = -1
      changes: 20
    - sql: DELETE FROM lab.events WHERE k = unhex(md5('0'))
      changes: 20
    - sql: { by: erasure, table: lab.events, where: "k = unhex(md5('1'))" }
      rows: [[20]]
    - sql: SELECT count(*) FROM lab.events
      rows: [["0"]]

float_bloom_filter:
  fault: A bloom filter holds the bits of one zero or one NaN, so an equality misses those with the other sign.
  cure: No equality of floats is handed to a scan (scans.ts, shields.ts).
  given:
    - CREATE TABLE lab.moves AS SELECT round(if(range % 2 = 0, -0.01, 1.5)::DOUBLE, 1) AS x FROM range(40)
    - CREATE TABLE lab.ratios AS SELECT if(range % 2 = 0, -('nan'::FLOAT), 1.5) AS x FROM range(40)
  checks:
    - sql: SELECT count(*) FROM lab.moves WHERE x = 0
      rows: [["20"]]
    - sql: SELECT count(*) FROM lab.ratios WHERE x = 'nan'
      rows: [["20"]]
    - sql: SELECT count(*) FROM lab.moves WHERE x IN (SELECT min(x) + 0 FROM lab.moves)
      rows: [["20"]]
    - sql: SELECT count(*) FROM (SELECT x, 0::DOUBLE AS zero FROM lab.moves) WHERE x = zero
      rows: [["20"]]
    - sql: SELECT count(*) FROM (SELECT x = 0 AS still FROM lab.moves) WHERE still
      rows: [["20"]]
    - sql: SELECT count(*) FROM lab.moves WHERE x = coalesce(0, x + 1)
      rows: [["20"]]
    - sql: SELECT count(*) FROM lab.moves a, (SELECT DISTINCT abs(x) AS y FROM lab.moves) b WHERE a.x = b.y AND NOT b.y <> 0
      rows: [["20"]]
    - sql: { by: policy, table: lab.moves, where: x = 0 }
      rows: [[20]]
    - sql: DELETE FROM lab.moves WHERE x = 0
      changes: 20

nested_filter_shuffles_text:
  fault: A scan that filters a list or a struct by IS DISTINCT FROM gives rows the text of other rows, or fails.
  cure: No such comparison is handed to a scan (scans.ts, shields.ts).
  given:
    - >-
      CREATE TABLE lab.posts AS SELECT range::INT AS id, 'post ' || range AS title, [[1, 2, 3], [5], [1]][range % 3 + 1] AS tags,
        if(range % 5 > 0, {up: range % 2, down: range % 3}, NULL) AS votes FROM range(6000)
  checks:
    - sql: SELECT count(*) FILTER (title = 'post ' || id) FROM lab.posts WHERE tags IS DISTINCT FROM [1]
      rows: [["4000"]]
    - sql: >-
        SELECT count(*) FILTER (title = 'post ' || id)
        FROM (FROM lab.posts WHERE tags IS NOT DISTINCT FROM list_filter(tags, lambda tag: tag < 5) LIMIT 1000)
      rows: [["1000"]]
    - sql: { by: policy, table: lab.posts, where: "votes IS DISTINCT FROM {up: 1, down: 1}" }
      rows: [[5200]]
    - sql: UPDATE lab.posts SET tags = [] WHERE tags IS DISTINCT FROM [1]
      changes: 4000
    - sql: SELECT count(*) FROM lab.posts WHERE title = 'post ' || id
      rows: [["6000"]]

range_of_nested_values:
  fault: A lower and an upper bound on a list or a row are merged into a BETWEEN, which fails.
  cure: The statement runs again without moving filters (scans.ts).
  checks:
    - sql: SELECT count(*) FROM range(30) t(n) WHERE (n // 12, n % 12) >= (0, 10) AND (n // 12, n % 12) < (2, 1)
      rows: [["15"]]
    - sql: SELECT count(*) FROM range(30) t(n) WHERE [n, 1] BETWEEN [3] AND [7]
      rows: [["4"]]

rounded_constant:
  fault: After a column has gained decimal places, a filter's constant is rounded to the type of each older file.
  cure: Where such a table is read, no comparison of decimals is handed to a scan (scans.ts, shields.ts).
  given:
    - "CREATE TABLE lab.price AS SELECT range::INT AS p, {q: (range / 10)::DECIMAL(4,1)} AS s FROM range(1, 21)"
    - ALTER TABLE lab.price ALTER p TYPE DECIMAL(18,2)
    - ALTER TABLE lab.price ALTER s TYPE STRUCT(q DECIMAL(9,3))
    - ALTER TABLE lab.price RENAME TO prices
  checks:
    - sql: SELECT max(p) FROM lab.prices WHERE p <= 2.5
      rows: [["2.00"]]
    - sql: SELECT count(*) FROM lab.prices WHERE p = 3.25
      rows: [["0"]]
    - sql: SELECT count(*) FROM lab.prices WHERE s.q < 0.125
      rows: [["1"]]
    - sql: SELECT count(*) FROM lab.prices JOIN (SELECT 4.4 AS bound FROM range(1)) ON p < bound
      rows: [["4"]]
    - sql: SELECT count(*) FROM lab.prices WHERE p BETWEEN 1.4 AND 3.6
      rows: [["2"]]
    - sql: { by: share, table: lab.prices, where: p <= 2.5 }
      rows: [[2]]
    - sql: { by: policy, table: lab.prices, where: p <= 2.5 }
      rows: [[2]]
    - sql: DELETE FROM lab.prices WHERE p <= 9.99
      changes: 9

join_filter_on_widened_column:
  fault: A large join's filter can't be applied to a file that has the column in a narrower type.
  cure: The statement runs again without join filters (scans.ts).
  given:
    - CREATE TABLE lab.orders AS SELECT (range * 100)::INT AS cust FROM range(100000)
    - CREATE TABLE lab.customers AS SELECT range * 10000 AS id, range % 2 AS region FROM range(1000)
    - ALTER TABLE lab.orders ALTER cust TYPE BIGINT
  checks:
    - sql: SELECT count(*) FROM lab.orders WHERE cust IN (SELECT id FROM lab.customers WHERE region = 1)
      rows: [["500"]]
    - sql: DELETE FROM lab.orders WHERE cust IN (SELECT id FROM lab.customers WHERE region = 1)
      changes: 500

float_bounds:
  fault: DuckLake compares a file's bounds with a float that it has printed and read again as another type.
  cure: The bounds of floats get a margin (the ledger's float-bounds migration).
  given:
    - CREATE TABLE lab.f AS SELECT p::FLOAT AS p FROM (VALUES (0.00001), (0.000002)) v(p)
    - INSERT INTO lab.f VALUES (1e17), (3e17)
  checks:
    - sql: SELECT count(*) FROM lab.f WHERE p >= 0.00001 AND p < 1
      rows: [["1"]]
    - sql: SELECT count(*) FROM lab.f WHERE p >= 3e17::FLOAT
      rows: [["1"]]
    - sql: SELECT min(p), max(p) FROM lab.f
      rows: [[0.000002, 3e17]]
    - sql: DELETE FROM lab.f WHERE p = 0.00001
      changes: 1

nan_outside_bounds:
  fault: DuckLake skips a file for `x <> 1` if all of its values but the NaNs are 1.
  cure: The bounds of floats get a margin (the ledger's float-bounds migration).
  given:
    - CREATE TABLE lab.f AS SELECT x::DOUBLE AS x FROM (VALUES ('1'), ('nan')) v(x)
  checks:
    - sql: DELETE FROM lab.f WHERE x <> 1
      changes: 1

unknown_bounds_replaced:
  fault: DuckLake takes a table's unknown bounds for an empty table's, and replaces them with those of the next file.
  cure: A trigger keeps them unknown (the ledger's `keep_bounds_unknown`).
  given:
    - CREATE TABLE lab.notes AS SELECT repeat('é', 300) AS note
    - INSERT INTO lab.notes VALUES ('a')
  checks:
    - sql: DELETE FROM lab.notes WHERE note > 'b'
      changes: 1

files_before_buckets:
  fault: After `bucket` is set, every file is taken for one of the new buckets, so look-ups miss the rows of older ones.
  cure: That ALTER rewrites the table in its commit (services/catalog/src/core/decide/partitioning.ts).
  given:
    - CREATE TABLE lab.people AS SELECT range AS id FROM range(10)
    - ALTER TABLE lab.people SET PARTITIONED BY (bucket(4, id))
  checks:
    - sql: DELETE FROM lab.people WHERE id = 3
      changes: 1

statistics_of_a_narrower_type:
  fault: After a column is widened, the statistics that an engine has cached fail every filter on it.
  cure: A commit that alters a table voids those caches (the ledger's `void_cached_statistics`).
  given:
    - CREATE TABLE lab.counts AS SELECT range::INTEGER AS n FROM range(10)
  checks:
    - sql: SELECT count(*) FROM lab.counts WHERE n > 4 AND rowid >= 0
      rows: [["5"]]
    - sql: ALTER TABLE lab.counts ALTER n TYPE BIGINT
    - sql: SELECT count(*) FROM lab.counts WHERE n > 4
      rows: [["5"]]

float_bounds_as_doubles:
  fault: After a FLOAT column becomes a DOUBLE, its files' bounds are read as other numbers.
  cure: The table is written again (packages/sql/src/stored-types.ts).
  given:
    - CREATE TABLE lab.f AS SELECT 0.1::FLOAT AS x
  checks:
    - sql: ALTER TABLE lab.f ALTER x TYPE DOUBLE
    - sql: SELECT count(*) FROM lab.f WHERE x > 0.1::DOUBLE
      rows: [["1"]]
