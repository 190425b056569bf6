# Optimisers that change an answer. docs/architecture.md says how these entries are read and run.

newest_row_for_each_key:
  fault: A filter on row_number() becomes an aggregate, which loses rows that are sorted by NULL and makes one of none.
  cure: top_n_window_elimination is off (optimizer.ts).
  given:
    - >-
      CREATE TABLE lab.visits AS
      FROM (VALUES (1, 'ann', '2024-01-05'), (2, 'ann', 'unknown'), (3, 'bob', 'n/a')) v(id, who, seen)
    - >-
      CREATE VIEW lab.newest AS
      SELECT id FROM lab.visits QUALIFY row_number() OVER (PARTITION BY who ORDER BY try_cast(seen AS DATE) DESC) = 1
  checks:
    - sql: FROM lab.newest ORDER BY id
      rows: [[1], [3]]
    - sql: >-
        SELECT id FROM lab.visits
        QUALIFY row_number() OVER (PARTITION BY who ORDER BY try_cast(seen AS DATE) DESC) <= 2 ORDER BY id
      rows: [[1], [2], [3]]
    - sql: SELECT id FROM lab.visits WHERE who = 'bea' QUALIFY row_number() OVER (ORDER BY id DESC) = 1
      rows: []
    - sql: DELETE FROM lab.visits WHERE id IN (FROM lab.newest)
      changes: 2

two_arms_over_one_join:
  fault: Parts of a plan that look alike are computed once, and their columns are then mixed up.
  cure: common_subplan is off (optimizer.ts).
  given:
    - CREATE TABLE lab.stops AS FROM (VALUES (1, 'Aix'), (2, 'Bern'), (3, 'Cork')) v(id, name)
    - CREATE VIEW lab.legs AS SELECT a.id AS a, b.id AS b FROM lab.stops a JOIN lab.stops b ON a.name < b.name
  checks:
    - sql: >-
        SELECT l.a::VARCHAR FROM lab.legs l JOIN lab.stops x ON x.id = l.a JOIN lab.stops y ON y.id = l.b
        WHERE x.name < y.name
        UNION ALL
        SELECT p.name || '-' || q.name FROM lab.legs l JOIN lab.stops p ON p.id = l.a JOIN lab.stops q ON q.id = l.b
        WHERE p.name < q.name
        ORDER BY 1
      rows: [["1"], ["1"], ["2"], [Aix-Bern], [Aix-Cork], [Bern-Cork]]

window_over_a_sample:
  fault: A window becomes a join of its input with itself, and a random filter then draws two samples.
  cure: window_self_join is off (optimizer.ts).
  given:
    - CREATE TABLE lab.draws AS SELECT range AS id, range % 20 AS pot FROM range(2000)
  checks:
    - sql: >-
        SELECT bool_and(shown = summed) FROM (
          SELECT sum(id) AS shown, min(total) AS summed
          FROM (SELECT id, pot, sum(id) OVER (PARTITION BY pot) AS total FROM lab.draws WHERE random() < 0.5)
          GROUP BY pot)
      rows: [[true]]

repeated_partition_key:
  fault: A window that repeats a partition key lends its partitions to another that has as many keys.
  cure: Each list of keys gets a constant of its own (clauses.ts).
  given:
    - CREATE TABLE lab.lines AS FROM (VALUES (1, 'ann', 5), (2, 'ann', 3)) v(id, who, qty)
  checks:
    - sql: SELECT sum(qty) OVER (PARTITION BY who, who), sum(qty) OVER (PARTITION BY who, id) FROM lab.lines ORDER BY id
      rows: [["8", "5"], ["8", "3"]]
    - sql: >-
        SELECT max(qty) OVER mine, max(qty) OVER (PARTITION BY l.who, id ORDER BY id)
        FROM lab.lines l JOIN (SELECT DISTINCT who FROM lab.lines) p ON p.who = l.who
        WINDOW mine AS (PARTITION BY l.who, p.who) ORDER BY id
      rows: [[5, 5], [5, 3]]

correlated_difference:
  fault: A correlated `<>` becomes a join in which a NULL differs from everything, or which compares other columns.
  cure: Such a statement runs without the deliminator (optimizer.ts).
  given:
    - CREATE TABLE lab.parcels AS FROM (VALUES (1, 10), (2, NULL)) v(id, depot)
    - CREATE TABLE lab.scans AS FROM (VALUES (1, 11), (2, 12)) v(id, depot)
  checks:
    - sql: SELECT EXISTS (FROM lab.scans s WHERE s.id = p.id AND s.depot <> p.depot) FROM lab.parcels p ORDER BY id
      rows: [[true], [false]]

anti_join_with_nothing:
  fault: An anti join whose inequality holds for all values gives no rows, even if its other side has none.
  cure: Such a statement runs without statistics (optimizer.ts).
  given:
    - CREATE TABLE lab.bids AS SELECT range AS price FROM range(1, 3)
    - CREATE TABLE lab.asks AS SELECT range AS price, range * 2 AS lot FROM range(50, 60)
  checks:
    - sql: SELECT count(*) FROM lab.bids b ANTI JOIN (FROM lab.asks WHERE lot % 2 = 1) a ON b.price < a.price
      rows: [["2"]]
    - sql: >-
        SELECT count(*) FROM lab.bids b WHERE NOT EXISTS (
          FROM (SELECT x.price FROM lab.asks x JOIN lab.asks y ON x.lot = y.lot + 1) a WHERE b.price < a.price)
      rows: [["2"]]

join_on_geometry:
  fault: Geometries are compressed by their statistics, and then no longer match in a join.
  cure: The plan shows a geometry as a BLOB, and a statement that equates those runs without statistics (scans.ts).
  given:
    - CREATE TABLE lab.pins AS SELECT 'POINT(3 4)'::GEOMETRY AS spot FROM range(3)
  checks:
    - sql: SELECT count(*) FROM lab.pins a JOIN lab.pins b USING (spot)
      rows: [["9"]]

equal_or_both_null:
  fault: "`a = b OR (a IS NULL AND b IS NULL)` becomes IS NOT DISTINCT FROM, which is false where it should be NULL."
  cure: The tests are hidden from the rewriter (functions.ts), or else it doesn't run (optimizer.ts).
  given:
    - CREATE TABLE lab.pairs AS FROM (VALUES (1, NULL), (1, 2)) v(a, b)
  checks:
    - sql: SELECT count(*) FROM lab.pairs WHERE NOT (a = b OR (a IS NULL AND b IS NULL))
      rows: [["1"]]
    - sql: SELECT a = b OR (a ISNULL AND b ISNULL) FROM lab.pairs ORDER BY b
      rows: [[false], [null]]

truncated_date_compared:
  fault: Comparing date_trunc with a constant gives true or false for a NULL, and mistakes an infinity.
  cure: The call is hidden from the rewriter (functions.ts), or else it doesn't run (optimizer.ts).
  given:
    - CREATE TABLE lab.dues AS SELECT d::DATE AS due FROM (VALUES ('2031-03-09'), (NULL), ('infinity')) v(d)
  checks:
    - sql: SELECT count(*) FROM lab.dues WHERE date_trunc('month', due) <> DATE '2031-03-09'
      rows: [["2"]]
    - sql: SELECT count(date_trunc('month', due) = DATE '2031-03-09') FROM lab.dues
      rows: [["2"]]
    - sql: SELECT count(*) FROM lab.dues WHERE date_trunc('day', due) = TIMESTAMP 'infinity'
      rows: [["1"]]

filter_on_random_group:
  fault: A filter on a random key is moved below the grouping, where it draws the key again.
  cure: Such a statement moves no filter (optimizer.ts).
  checks:
    - sql: SELECT max(draw) < 0.5 FROM (SELECT random() AS draw FROM range(200) GROUP BY draw) WHERE draw < 0.5
      rows: [[true]]

distinct_from_in_or:
  fault: Among alternatives, IS DISTINCT FROM skips files as `<>` would, and so loses their NULLs.
  cure: The column is hidden from the optimiser (functions.ts), or else no filter is handed to a scan (optimizer.ts).
  given:
    - CREATE TABLE lab.tasks AS SELECT NULL::INT AS stage, NULL::BOOLEAN AS done FROM range(2)
    - INSERT INTO lab.tasks VALUES (1, true)
  checks:
    - sql: SELECT count(*) FROM lab.tasks WHERE stage IS DISTINCT FROM 1 OR stage > 5
      rows: [["2"]]
    - sql: SELECT count(*) FROM lab.tasks WHERE 1 IS DISTINCT FROM stage OR stage > 5
      rows: [["2"]]
    - sql: SELECT count(*) FROM lab.tasks WHERE NOT (done IS TRUE) OR NOT (done < true)
      rows: [["3"]]

many_sorted_partitions:
  fault: An aggregate over whole, ordered partitions mixes them up if over 65,536 of them have neighbouring hashes.
  cure: The frame gets a distant end instead of none (clauses.ts).
  given:
    # A million keys of any kind do the same.
    - CREATE TABLE lab.keys AS SELECT range::DOUBLE AS k FROM range(1100000) WHERE (hash(k) >> 44) & 15 = 0 LIMIT 65600
  checks:
    - sql: >-
        SELECT count(*) FILTER (total = k) FROM (
          SELECT k, sum(k) OVER (
            PARTITION BY k ORDER BY -k RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS total
          FROM lab.keys)
      rows: [["65600"]]

cast_moved_to_the_constant:
  fault: A cast is moved from a column to the constant that it is compared with, even where that changes the answer.
  cure: A statement that compares a TRY_CAST of an exact number, or a cast list or struct, does without the rewriter (optimizer.ts).
  checks:
    - sql: SELECT count(*) FROM (VALUES (-70000), (5)) v(n) WHERE TRY_CAST(n AS SMALLINT) < 10
      rows: [["1"]]
    - sql: SELECT count(*) FROM (VALUES (70000), (1)) v(n) WHERE TRY_CAST(n AS SMALLINT)::INTEGER - 1 <> 0
      rows: [["0"]]
    - sql: SELECT count(*) FROM (VALUES ([1]), ([2])) v(l) WHERE l = [1.4]
      rows: [["0"]]
    - sql: "SELECT count(*) FROM (VALUES ({a: 1.2}), ({a: 2.0})) v(s) WHERE s::STRUCT(a INTEGER) = {a: 1}"
      rows: [["1"]]

top_rows_by_cast_column:
  fault: A limited sort by a cast column skips files as if there were no cast, and loses rows that belong at the top.
  cure: Such a statement sorts all of its rows (optimizer.ts).
  checks:
    - sql: CREATE TABLE lab.levels AS SELECT (-1)::SMALLINT AS n FROM range(5000)
    - sql: INSERT INTO lab.levels SELECT -7 FROM range(5000)
    - sql: SELECT n::TINYINT AS small FROM lab.levels WHERE n % 2 <> 0 ORDER BY small NULLS FIRST, -n LIMIT 1
      rows: [[-7]]
    - sql: INSERT INTO lab.levels SELECT 32767 FROM range(5000)
    - sql: SELECT TRY_CAST(n AS TINYINT) AS small FROM lab.levels ORDER BY small NULLS FIRST LIMIT 2
      rows: [[null], [null]]

date_beyond_timestamps:
  fault: Comparing a timestamp's date with a date that no timestamp has, such as infinity, fails in the rewriter.
  cure: The statement is run again without the rewriter (scans.ts).
  checks:
    - sql: CREATE TABLE lab.visits AS FROM unnest([TIMESTAMP '2031-03-09 10:00', 'infinity']) t(seen)
    - sql: SELECT count(*) FROM lab.visits WHERE seen::DATE = 'infinity'
      rows: [["1"]]
    - sql: DELETE FROM lab.visits WHERE seen::DATE = DATE '300000-01-01'
      changes: 0

failed_assertion:
  fault: Optimisers can leave a plan that fails an assertion, as with a long IN list on a CTE that is read twice.
  cure: After any such failure, the statement is run again with nearly no optimiser (scans.ts).
  checks:
    - sql: >-
        WITH w AS (SELECT id % 7 AS v FROM (SELECT range::INT AS id FROM range(50)) GROUP BY id ORDER BY v LIMIT 10 OFFSET 3)
        SELECT DISTINCT (SELECT max(v) FROM w WHERE v = 9 OR v = v), v FROM w
        WHERE v = 1 AND v NOT IN (0, 2, 7, 8, 9, 6) AND (v IN (9.99, 1, -7) OR v = 5) ORDER BY ALL LIMIT 6
      rows: [[1, 1]]
