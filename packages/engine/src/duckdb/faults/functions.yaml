# Casts and functions that give wrong values. docs/architecture.md says how these entries are read and run.

float_to_decimal:
  fault: A FLOAT is scaled and then rounded to a FLOAT again, so its DECIMAL gains digits from nowhere.
  cure: It is cast to DOUBLE first (casts.ts). Where no detour reaches, it is refused (refusals.ts).
  given:
    - CREATE TABLE lab.readings AS SELECT 1 AS id, 7654321::FLOAT AS x
    - CREATE VIEW lab.exact AS SELECT 'é' AS note, r.x::DECIMAL(18,2) AS x FROM lab.readings r
    - CREATE TABLE lab.ledger (id INT, amount DECIMAL(18,2))
  checks:
    - sql: INSERT INTO lab.ledger FROM lab.readings
    - sql: INSERT INTO lab.ledger BY NAME SELECT x AS amount, 2 AS id FROM lab.readings
    - sql: INSERT INTO lab.ledger VALUES (3, 7654321::FLOAT), (4, 0), (5, DEFAULT)
    - sql: UPDATE lab.ledger SET amount = x FROM lab.readings WHERE ledger.id = 4
    - sql: >-
        MERGE INTO lab.ledger l USING lab.readings r ON l.id = r.id + 4
        WHEN MATCHED THEN UPDATE SET amount = x WHEN NOT MATCHED THEN INSERT VALUES (6, x)
    - sql: SELECT 7654321::FLOAT::DECIMAL(18,2), TRY_CAST(x AS DECIMAL(12,2)), x FROM lab.readings
      rows: [["7654321.00", "7654321.00", 7654321]]
    - sql: SELECT x, 12345678901234567.89::DECIMAL(20,2) FROM lab.exact
      rows: [["7654321.00", "12345678901234567.89"]]
    - sql: >-
        SELECT x::DECIMAL(18,2), (max(x) OVER ())::NUMERIC(18,2), CASE WHEN true THEN [x][1] END::DECIMAL(18,2)
        FROM lab.readings GROUP BY x, x::DECIMAL(18,2)
      rows: [["7654321.00", "7654321.00", "7654321.00"]]
    - sql: SELECT amount, count(*) FROM lab.ledger GROUP BY amount
      rows: [["7654321.00", "5"]]
    - sql: SELECT [x]::DECIMAL(18,2)[] FROM lab.readings
      rows: [[["7654321.00"]]]
    - sql: SELECT row(x)::STRUCT(x DECIMAL(18,2)) FROM lab.readings
      rows: [[{ x: "7654321.00" }]]
    - sql: SELECT COLUMNS(*)::DECIMAL(18,2) FROM lab.readings
      refused: this cast of a FLOAT to a DECIMAL

zone_with_minutes:
  fault: A zone such as UTC+05:30 loses its minutes.
  cure: As a constant, it is refused (refusals.ts).
  checks:
    - sql: SELECT (TIMESTAMPTZ '2024-01-01 00:00:00+00' AT TIME ZONE 'UTC+05:30')::VARCHAR
      refused: a time zone that is an offset with minutes
    - sql: SELECT (TIMESTAMPTZ '2024-01-01 00:00:00+00' AT TIME ZONE 'UTC+05:00')::VARCHAR
      rows: [["2024-01-01 05:00:00"]]

float_to_integer:
  fault: A float that rounds to just past an integer type's greatest value becomes its least.
  cure: It is cast to BIGINT first (casts.ts).
  given:
    - CREATE TABLE lab.levels AS SELECT 127.6::DOUBLE AS x
  checks:
    - sql: SELECT TRY_CAST(x AS TINYINT), TRY_CAST(x * 1e30 AS INT), x::SMALLINT FROM lab.levels
      rows: [[null, null, 128]]
    - sql: SELECT x::TINYINT FROM lab.levels
      refused: out of range

tiny_text_to_decimal:
  fault: Text such as 6e-9 is rounded by its first digit, however far behind the DECIMAL's last place that is.
  cure: Text that is too small to round up is read as zero (casts.ts).
  given:
    - CREATE TABLE lab.raw AS FROM (VALUES (1, '6e-9'), (2, '6e-3'), (3, '-1.25'), (4, NULL)) v(id, amount)
    - CREATE TABLE lab.clean (id INT, amount DECIMAL(9,2))
  checks:
    - sql: INSERT INTO lab.clean FROM lab.raw WHERE id > 1
    - sql: INSERT INTO lab.clean VALUES (1, '6e-9')
    - sql: INSERT INTO lab.clean SELECT 5, amount FROM lab.raw WHERE id = 1
    - sql: SELECT r.amount::DECIMAL(9,2), c.amount FROM lab.raw r JOIN lab.clean c USING (id) ORDER BY id
      rows: [["0.00", "0.00"], ["0.01", "0.01"], ["-1.25", "-1.25"], [null, null]]
    - sql: INSERT INTO lab.clean VALUES (6, '6.e-9')
    - sql: SELECT amount FROM lab.clean WHERE id >= 5
      rows: [["0.00"], ["0.00"]]

median_of_intervals:
  fault: The median of an even number of intervals is the lower of the two in the middle.
  cure: It is computed from those two (quantiles.ts).
  given:
    - CREATE TABLE lab.trips AS FROM (VALUES (1, 2), (2, 4), (3, 71), (4, NULL)) v(id, hours)
  checks:
    - sql: >-
        SELECT median(to_hours(hours)) FILTER (id < 3), median(to_hours(hours)), median(hours),
          median(to_hours(hours)) FILTER (id > 3), list_median([INTERVAL 1 DAY, INTERVAL 2 DAY]) FROM lab.trips
      rows: [["03:00:00", "04:00:00", 4, null, "1 day 12:00:00"]]
    - sql: SELECT median(to_hours(hours)) OVER (ORDER BY id) FROM lab.trips ORDER BY id LIMIT 2
      rows: [["02:00:00"], ["03:00:00"]]
    - sql: SELECT list_aggregate([INTERVAL 1 DAY, INTERVAL 2 DAY], 'median')
      refused: this median of intervals

counting_nans:
  fault: Functions that count equal floats take a NaN for another value, or each NaN for a new one.
  cure: They count lists of one float instead (functions.ts).
  given:
    - CREATE TABLE lab.ratios AS SELECT x::DOUBLE AS x FROM (VALUES ('1'), ('nan'), ('nan'), (NULL), ('nan'), ('1')) v(x)
  checks:
    - sql: SELECT histogram(x)::VARCHAR, mode(x), mode() WITHIN GROUP (ORDER BY x), round(entropy(x), 2) FROM lab.ratios
      rows: [["{1.0=2, nan=3}", NaN, NaN, 0.97]]
    - sql: >-
        SELECT list_sort(list_distinct(l)), list_unique(l), list_mode(l), list_aggregate(l, 'histogram')::VARCHAR
        FROM (SELECT list(x) AS l FROM lab.ratios)
      rows: [[[1, NaN], "2", NaN, "{1.0=2, nan=3}"]]
    - sql: SELECT histogram(v) IS NULL, mode(v) FROM (SELECT x AS v FROM lab.ratios) WHERE v IS NULL
      rows: [[true, null]]
    - sql: SELECT l.list_distinct() FROM (SELECT list(x) AS l FROM lab.ratios)
      refused: this way of counting equal floats

row_in_subquery:
  fault: A row is IN a subquery with the answer NULL if any NULL is met, even where another field rules a match out.
  cure: Where that differs from false, the statement fails (clauses.ts).
  given:
    - CREATE TABLE lab.seats AS FROM (VALUES (1, 1), (2, 2), (3, NULL)) v(line, seat)
  checks:
    - sql: SELECT count(*) FROM lab.seats WHERE line < 9 AND ((line, seat) IN (SELECT 1, 1) OR line = 2)
      rows: [["2"]]
    - sql: SELECT line FROM (FROM lab.seats ORDER BY line LIMIT 2) WHERE (line, seat) NOT IN (SELECT 1, 1)
      rows: [[2]]
    - sql: SELECT count(*) FROM lab.seats WHERE (line, seat) NOT IN (SELECT 1, 1)
      refused: Use EXISTS or NOT EXISTS
    - sql: SELECT count(*) FROM lab.seats WHERE NOT (line > 0 AND (line, seat) IN (SELECT 1, 1))
      refused: Use EXISTS or NOT EXISTS

atanh_of_minus_one:
  fault: atanh(-1) is positive.
  cure: That value is tested for first (functions.ts).
  checks:
    - sql: SELECT atanh(-1), atanh(0)
      rows: [[-Infinity, 0]]

variant_in_json:
  fault: The functions that make JSON turn a VARIANT into a string.
  cure: to_json casts it first (functions.ts), and the others refuse it (refusals.ts).
  checks:
    - sql: SELECT to_json(7::VARIANT)
      rows: [["7"]]
    - sql: SELECT json_array(7::VARIANT)
      refused: a VARIANT inside new JSON
    - sql: SELECT to_json(v), json_array(v::VARCHAR), json_array(CAST(v AS JSON)) FROM (VALUES (7::VARIANT), (NULL)) t(v)
      rows: [["7", '["7"]', "[7]"], [null, "[null]", "[null]"]]
    - sql: SELECT json_object('k', t.v) FROM (VALUES (7::VARIANT)) t(v)
      refused: a VARIANT inside new JSON
    - sql: SELECT to_json(t) FROM (VALUES (7::VARIANT)) t(v)
      refused: a VARIANT inside new JSON

null_variant_as_json:
  fault: A VARIANT that is NULL becomes JSON's null, which is a value.
  cure: Only other values are cast, in statements (casts.ts) and in exports (conversions.ts in packages/sql).
  checks:
    - sql: >-
        SELECT count(v::JSON), count(([v]::JSON[])[1]), count(CAST({a: v} AS STRUCT(a JSON)).a)
        FROM (VALUES ('null'::VARIANT), (NULL)) t(v)
      rows: [["1", "1", "1"]]

negative_unsigned:
  fault: The negative of an unsigned integer wraps around.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT -(5::UTINYINT)
      refused: the negative of an unsigned integer

rounding_all_digits:
  fault: Rounding a DECIMAL to just before its first digit gives zero, even if it should round up.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT round(700.5, -3)
      refused: rounding all of a DECIMAL's digits away
      rows: [["1000"]]
    - sql: SELECT round(700.5::DECIMAL(5,1), -3)
      rows: [["1000"]]

asof_with_null_keys:
  fault: An ASOF join doesn't match NULL keys, although it says IS NOT DISTINCT FROM.
  cure: It is refused (refusals.ts).
  checks:
    - sql: >-
        FROM (VALUES (NULL::INT, 5)) a(k, t) ASOF JOIN (VALUES (NULL::INT, 4)) b(k, t)
        ON a.k IS NOT DISTINCT FROM b.k AND a.t >= b.t
      refused: IS NOT DISTINCT FROM in an ASOF join
      rows: [[null, 5, null, 4]]

first_value_without_order:
  fault: In a window with no partition and no order, first_value ignores the frame.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT first_value(range) OVER (ROWS 1 PRECEDING) FROM range(3)
      refused: first_value over a moving frame that has no order
      rows: [["0"], ["0"], ["1"]]

window_ordered_twice:
  fault: A ranking or a DISTINCT aggregate takes its window's order for that of its arguments, and loses their ties.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT rank(ORDER BY range // 2) OVER (ORDER BY range // 2, range) FROM range(4)
      refused: both in its arguments and in its window
      rows: [["1"], ["1"], ["3"], ["3"]]
    - sql: SELECT list(DISTINCT range % 2 ORDER BY range % 2) OVER (ORDER BY range % 2) FROM range(40)
      refused: both in its arguments and in its window

unquoted_json_keys:
  fault: json_each and json_tree don't quote keys, so the path of the key `a.b` is that of `b` inside `a`.
  cure: A statement that reads paths fails when it meets such a key (json-paths.ts).
  checks:
    - sql: >-
        SELECT fullkey AS f FROM json_each('{"a.b": 1}')
      refused: A key has a dot
      rows: [['$."a.b"']]
    - sql: >-
        FROM json_tree('{"a[0]": 1}')
      refused: A key has a dot
    - sql: >-
        SELECT key FROM json_each('{"a.b": 1}')
      rows: [["a.b"]]
    - sql: >-
        SELECT max(fullkey) FROM json_tree('{"a": {"b": "x.y"}}')
      rows: [["$.a.b"]]

decoding_bad_bytes:
  fault: decode with a second argument leaves bad bytes in the text, or mends them in the BLOB itself.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT decode(b, 'replace'), hex(b) FROM (SELECT unhex('61ff' || repeat('62', 12 + range)) AS b FROM range(1))
      refused: decode with a way to treat bad bytes
      rows: [["a?bbbbbbbbbbbb", "61FF626262626262626262626262"]]
    - sql: SELECT try(decode('\xC3('::BLOB)), decode('ab'::BLOB)
      rows: [[null, "ab"]]
