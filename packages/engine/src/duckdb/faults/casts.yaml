# Casts, comparisons and formats that give wrong values. docs/architecture.md says how these entries are read and run.

long_literal_to_float:
  fault: A literal with more digits than a float holds is rounded twice, and can become the float beside its own.
  cure: It is read from text (literals.ts).
  unstored: 0.1.0 stored the float beside it.
  given:
    - CREATE TABLE lab.ratios (id INT, exact DECIMAL(18,16), x DOUBLE)
    - INSERT INTO lab.ratios VALUES (1, 0.9999999999999999, 0.9999999999999999)
    - INSERT INTO lab.ratios (X, id) VALUES (-0.9999999999999999, 2), (0.5, 3)
    - INSERT INTO lab.ratios VALUES (2 + 2, 0.9999999999999999, 0.9999999999999999)
  checks:
    - sql: SELECT 'é', 0.9999999999999999::DOUBLE, 1e0 * -0.9999999999999999, 0.9999999999999999, 0.99999994::FLOAT < 1
      rows: [["é", 0.9999999999999999, -0.9999999999999999, "0.9999999999999999", true]]
    - sql: SELECT exact, x FROM lab.ratios WHERE abs(x) = 0.9999999999999999 ORDER BY id
      rows:
        - ["0.9999999999999999", 0.9999999999999999]
        - [null, -0.9999999999999999]
        - ["0.9999999999999999", 0.9999999999999999]
    - sql: SELECT x * 0.9999999999999999 FROM lab.ratios WHERE id = 3 GROUP BY x * 0.9999999999999999
      rows: [[0.49999999999999994]]

casts_in_lists:
  fault: The elements of a list are cast as wrongly as single values are.
  cure: Each element takes the detour of its cast (casts.ts).
  checks:
    - sql: SELECT TRY_CAST([127.6::DOUBLE, 1, NULL] AS TINYINT[]), ['6e-9', '1.5']::DECIMAL(9,2)[]
      rows: [[[null, 1, null], ["0.00", "1.50"]]]
    - sql: SELECT [[127.6::DOUBLE]]::TINYINT[][]
      refused: out of range

inserted_float_to_integer:
  fault: An inserted float that rounds to just past an integer type's greatest value becomes its least.
  cure: Such an INSERT shares no commit with others, so that it takes the detour of its cast (casts.ts).
  given:
    - CREATE TABLE lab.levels (x TINYINT)
  checks:
    - sql: INSERT INTO lab.levels VALUES (1.276e2)
      refused: out of range

intervals_of_mixed_sign:
  fault: Intervals are compared part by part, so that a day less an hour is more than 23 hours.
  cure: A comparison's side that may have parts of both signs is turned into microseconds (intervals.ts).
  checks:
    - sql: SELECT INTERVAL 1 DAY - INTERVAL 1 HOUR = INTERVAL 23 HOUR, INTERVAL 23 HOUR < INTERVAL '1 day -2 hours'
      rows: [[true, false]]
    - sql: >-
        SELECT n FROM (SELECT range AS n, INTERVAL 1 DAY - to_hours(range) AS rest FROM range(4))
        WHERE rest <= '22 hours' AND rest IS DISTINCT FROM INTERVAL 21 HOUR
      rows: [["2"]]
    - sql: SELECT span > INTERVAL 1 DAY FROM (VALUES (INTERVAL 1000000 YEAR), (NULL)) v(span) ORDER BY ALL
      rows: [[true], [null]]

sorted_variants:
  fault: VARIANTs are sorted by their bytes, so that 256 comes before 1.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT x FROM unnest([256, 1]) t(x) ORDER BY x::VARIANT
      refused: sorting by a VARIANT
      rows: [[1], [256]]
    - sql: SELECT min(x::VARIANT)::INT FROM unnest([256, 1]) t(x)
      refused: sorting by a VARIANT
      rows: [[1]]
    - sql: SELECT x FROM unnest([256, 1]) t(x) ORDER BY x > 0, x::VARIANT
      refused: sorting by a VARIANT
      rows: [[1], [256]]
    - sql: SELECT list_sort([256::VARIANT, 1::VARIANT])::INT[]
      refused: sorting by a VARIANT
      rows: [[[1, 256]]]
    - sql: SELECT x FROM unnest([256, 1]) t(x) ORDER BY x, x::VARIANT
      rows: [[1], [256]]

integer_printed_as_float:
  fault: With a thousands separator, printf's %f takes an integer for unsigned, and its precision for a width.
  cure: The format is replaced by one for integers (formats.ts). With a width or a flag it is refused.
  checks:
    - sql: SELECT printf('%,6.2f', -5::BIGINT)
      refused: an integer in this format
      rows: [[" -5.00"]]
    - sql: SELECT printf('%,.0f', -5), printf('%s''s 5%% is %,.2f of %,.2f', 'Ana', 1200, 24000.5)
      rows: [["-5", "Ana's 5% is 1,200.00 of 24,000.50"]]
    - sql: SELECT printf(f, -5) FROM unnest(['%,.0f']) t(f)
      refused: can garble an integer
      rows: [["-5"]]

cast_map_keys:
  fault: A map's keys are not checked after a cast, so that they can repeat, or be NULL.
  cure: The map is built anew from keys that are cast first (casts.ts).
  checks:
    - sql: SELECT MAP(['1', '01'], [10, 20])::MAP(INT, INT)
      refused: Map keys must be unique
    - sql: SELECT TRY_CAST(MAP(['1', 'x'], [10, 20]) AS MAP(INT, INT)) IS NULL
      rows: [[true]]
    - sql: >-
        SELECT m::MAP(INT, BIGINT)::VARCHAR FROM (VALUES (1, MAP(['1', '02'], [10, NULL])), (2, MAP()), (3, NULL)) v(id, m)
        ORDER BY id
      rows: [["{1=10, 2=NULL}"], ["{}"], [null]]

ordered_bits:
  fault: BIT values are ordered by their padding first, and only then by their bits.
  cure: It is refused (refusals.ts).
  checks:
    - sql: SELECT '0'::BIT < '10101010'::BIT
      refused: the order of BIT values
      rows: [[true]]
    - sql: SELECT '0'::BIT = '00'::BIT, '0'::BIT::VARCHAR < '10101010'::BIT::VARCHAR
      rows: [[false, true]]

nul_in_ilike:
  fault: ILIKE takes a NUL in its pattern for an escape.
  cure: The statement fails when it meets one (patterns.ts).
  checks:
    - sql: SELECT 'ab' ILIKE 'a' || chr(0) || 'b'
      refused: ILIKE with chr(0) in its pattern
      rows: [[false]]
    - sql: SELECT 'ab' ILIKE p FROM unnest(['a' || chr(0) || 'b']) t(p)
      refused: ILIKE with chr(0) in its pattern
      rows: [[false]]
    - sql: SELECT lower('ab') LIKE lower('a' || chr(0) || 'b'), 'a' || chr(0) || 'b' ILIKE 'A_B'
      rows: [[false, true]]

zone_of_an_earlier_row:
  fault: Once a text has named a time zone, the texts after it that name none are read in that zone too.
  cure: The two kinds of text are cast apart (time-text.ts). In strptime it is refused (refusals.ts).
  checks:
    - sql: SELECT hour(strptime(t, ['%Y-%m-%d %H %Z', '%Y-%m-%d %H'])) FROM unnest(['2031-03-09 10 Asia/Tokyo', '2031-03-09 10']) u(t)
      refused: only some have %Z
      rows: [["1"], ["10"]]
    - sql: >-
        SELECT hour(t::TIMESTAMPTZ), hour(TRY_CAST(t AS TIMESTAMP WITH TIME ZONE)) FROM
        unnest(['2031-03-09 10:00:00 Asia/Tokyo', '2031-03-09 10:00:00', '2031-03-09 10:00:00+02', NULL]) u(t)
      rows: [["1", "1"], ["10", "10"], ["8", "8"], [null, null]]
    - sql: SELECT hour((['2031-03-09 10:00:00 Asia/Tokyo', '2031-03-09 10:00:00']::TIMESTAMPTZ[])[2])
      rows: [["10"]]
    - sql: CREATE TABLE lab.arrivals (seen TIMESTAMPTZ)
    - sql: INSERT INTO lab.arrivals FROM unnest(['2031-03-09 10:00:00 Asia/Tokyo', '2031-03-09 10:00:00'])
    - sql: SELECT hour(seen) FROM lab.arrivals ORDER BY seen
      rows: [["1"], ["10"]]

text_after_a_date:
  fault: Whatever follows a date in a text is ignored, even the BC that Postgres writes.
  cure: Such text is read as a timestamp first (time-text.ts). A literal with no cast is refused (refusals.ts).
  checks:
    - sql: >-
        SELECT TRY_CAST(t AS DATE)::VARCHAR FROM unnest(['2031-03-09 to 2031-04-01', '2031-03-09 - 2031-04-01',
        '2031-03-1O', '2031-03-09 TBC', '0044-03-15 BC', '0044-03-15 (BC)', ' 2031-3-9 ', '2031-03-09T23:00:00-05:00',
        '2031-03-09 10:00:00 Asia/Tokyo', '2031-03-09 +01', '2031-03-09Z', '5877641-06-25', 'infinity']) u(t)
      rows:
        - [null]
        - [null]
        - [null]
        - [null]
        - ["0044-03-15 (BC)"]
        - ["0044-03-15 (BC)"]
        - ["2031-03-09"]
        - ["2031-03-09"]
        - ["2031-03-09"]
        - ["2031-03-09"]
        - ["2031-03-09"]
        - ["5877641-06-25"]
        - ["infinity"]
    - sql: SELECT '2031-03-09 or so'::DATE, TIMESTAMP WITH TIME ZONE '2031-03-09'::DATE, now()::TIMESTAMP WITH TIME ZONE::DATE
      refused: 2031-03-09 or so
    - sql: >-
        SELECT t::DATE::VARCHAR, count(*), max(t)::DATE > '2031-01-01'::DATE FROM unnest(['2031-03-09', '2031-03-09 10:00']) u(t)
        WHERE t::DATE IN (SELECT t::DATE) GROUP BY t::DATE ORDER BY t::DATE
      rows: [["2031-03-09", "2", true]]
    - sql: SELECT DATE '0044-03-15 BC' < DATE '0001-01-01'
      refused: this text as a date or a time
      rows: [[true]]
    - sql: SELECT t::JSON::DATE::VARCHAR FROM unnest(['"2031-03-09"']) u(t)
      rows: [["2031-03-09"]]
    - sql: CREATE TABLE lab.deadlines (due DATE)
    - sql: INSERT INTO lab.deadlines VALUES ('2031-03-09 or so')
      refused: 2031-03-09 or so

twelve_hour_times:
  fault: AM or PM after a time's seconds is ignored.
  cure: Such text is read by strptime (time-text.ts).
  checks:
    - sql: SELECT '10:00:00 PM'::TIME_NS
      refused: Only a TIME can have AM or PM
    - sql: SELECT TRY_CAST('10:00:00 PM' AS INTERVAL)
      rows: [[null]]
    - sql: >-
        SELECT TRY_CAST(t AS TIME)::VARCHAR FROM unnest(['10:00:00 PM', '12:30:00.5am', '13:00:00 PM', '10:00:00']) u(t)
      rows: [["22:00:00"], ["00:30:00.5"], [null], ["10:00:00"]]
    - sql: SELECT '9:15:00 pm'::TIME::VARCHAR
      rows: [["21:15:00"]]

casts_in_nested_values:
  fault: The casts that go wrong by themselves also do so inside a struct, a map, an array or the text of a list.
  cure: The value is built anew, with the detour of each part (casts.ts).
  checks:
    - sql: >-
        SELECT {n: 1, s: s}::STRUCT(s DECIMAL(9,2), n INT), (s, 1)::STRUCT(a DECIMAL(9,2), b INT),
          (MAP {'k': s}::MAP(VARCHAR, DECIMAL(9,2)))['k'], ('[' || s || ']')::DECIMAL(9,2)[], ([s]::DECIMAL(9,2)[1])[1],
          cast_to_type(s, 0.01)
        FROM (SELECT '6e-9' AS s)
      rows: [[{ s: "0.00", n: 1 }, { a: "0.00", b: 1 }, "0.00", ["0.00"], "0.00", "0.00"]]
    - sql: SELECT v::STRUCT(day DATE) FROM (SELECT NULL::STRUCT(day VARCHAR) AS v)
      rows: [[null]]
    - sql: "SELECT {m: MAP {'1.001': 1, '1.002': 2}}::STRUCT(m MAP(DECIMAL(9,2), INT))"
      refused: keys must be unique
    - sql: "SELECT TRY_CAST(MAP {300: 1} AS MAP(TINYINT, INT))"
      rows: [[null]]

unspelt_casts:
  fault: So do the casts that a comparison makes, and those of a MERGE that takes its source's whole row.
  cure: The compared text takes the detour, and the MERGE's columns are written out (implicit-casts.ts).
  checks:
    - sql: CREATE TABLE lab.raw AS SELECT 1 AS id, '6e-9' AS fee, 7654321::FLOAT AS amount
    - sql: SELECT fee = 0.01, raw.fee IN (0.01, 0.5), trim(fee) = 0.00 FROM lab.raw
      rows: [[false, false, true]]
    - sql: SELECT count(*) FROM lab.raw JOIN (SELECT 0.01 AS cent) ON fee = cent
      rows: [["0"]]
    - sql: CREATE TABLE lab.clean (id INT, fee DECIMAL(9,2), amount DECIMAL(18,2))
    - sql: MERGE INTO lab.clean USING lab.raw USING (id) WHEN NOT MATCHED THEN INSERT *
    - sql: >-
        MERGE INTO lab.clean USING (SELECT amount, fee, range::INT AS id FROM lab.raw, range(2, 4)) USING (id)
        WHEN NOT MATCHED THEN INSERT BY NAME
    - sql: >-
        MERGE INTO lab.clean c USING (SELECT 3, fee, amount + 1 FROM lab.raw) r(n, f, a) ON c.id = r.n
        WHEN MATCHED AND n < 0 THEN DO NOTHING WHEN MATCHED THEN UPDATE SET *
    - sql: FROM lab.clean ORDER BY id
      rows: [[1, "0.00", "7654321.00"], [2, "0.00", "7654321.00"], [3, "0.00", "7654322.00"]]

intervals_as_keys:
  fault: Intervals whose parts differ in sign are also sorted, grouped and matched part by part.
  cure: Such a statement fails when a sum or a text gives one (intervals.ts). Beside such a literal it is refused.
  checks:
    - sql: SELECT INTERVAL 1 DAY - to_minutes(x) rest FROM unnest([1500, 30]) t(x) ORDER BY rest
      refused: An interval whose parts differ in sign
    - sql: SELECT count(DISTINCT x::INTERVAL) FROM unnest(['1 day -01:00:00', '23:00:00']) t(x)
      refused: An interval whose parts differ in sign
      rows: [["1"]]
    - sql: SELECT count(*) FROM range(3) WHERE INTERVAL 1 DAY - to_hours(range) BETWEEN '22 hours' AND '23 hours'
      refused: An interval whose parts differ in sign
      rows: [["2"]]
    - sql: SELECT max(x) FROM (VALUES (INTERVAL '1 day -1 hour'), (INTERVAL '23:30:00')) v(x)
      refused: beside one whose parts differ in sign
      rows: [["23:30:00"]]
    - sql: SELECT max(INTERVAL 1 DAY + to_hours(range)), min(to_hours(range) - INTERVAL 30 HOUR) FROM range(3)
      rows: [["1 day 02:00:00", "-30:00:00"]]

joined_variants:
  fault: A join tells a VARIANT's SMALLINT 1 from its BIGINT 1, which `=` takes for the same.
  cure: It is refused (refusals.ts).
  checks:
    - sql: >-
        SELECT count(*) FROM (SELECT range::SMALLINT::VARIANT AS v FROM range(2)) a
        JOIN (SELECT range::VARIANT AS v FROM range(2)) b ON a.v = b.v
      refused: a join by a VARIANT
      rows: [["2"]]
    - sql: >-
        SELECT count(*) FROM (SELECT range::SMALLINT::VARIANT AS v FROM range(2)) a
        JOIN (SELECT range::VARIANT AS v FROM range(2)) b ON a.v IS NOT DISTINCT FROM b.v
      refused: a join by a VARIANT
      rows: [["2"]]
    - sql: SELECT (SELECT count(*) FROM range(3) WHERE range <= v::INT) FROM (SELECT 1::VARIANT AS v)
      rows: [["2"]]

grouped_variants:
  fault: Groups, DISTINCT, set operations and searches in lists tell a VARIANT's SMALLINT 1 from its BIGINT 1.
  cure: They are refused (refusals.ts).
  checks:
    - sql: SELECT count(DISTINCT v) FROM unnest([1::SMALLINT::VARIANT, 1::BIGINT::VARIANT]) t(v)
      refused: grouping by a VARIANT
      rows: [["1"]]
    - sql: SELECT count(*) FROM unnest([1::SMALLINT::VARIANT, 1::BIGINT::VARIANT]) t(v) GROUP BY v
      refused: grouping by a VARIANT
      rows: [["2"]]
    - sql: SELECT count(*) FROM (SELECT 1::SMALLINT::VARIANT EXCEPT SELECT 1::BIGINT::VARIANT)
      refused: grouping by a VARIANT
      rows: [["0"]]
    - sql: SELECT list_contains([1::SMALLINT::VARIANT], 1::BIGINT::VARIANT)
      refused: grouping by a VARIANT
      rows: [[true]]
    - sql: SELECT count(DISTINCT v::JSON) FROM unnest([1::SMALLINT::VARIANT, 1::BIGINT::VARIANT]) t(v)
      rows: [["1"]]

text_inside_other_values:
  fault: The faults of casts from text also strike text in JSON, in a VARIANT, in the text of a struct or a map, and in USING.
  cure: The text is taken out first, and cast by itself (casts.ts). USING is refused (refusals.ts).
  checks:
    - sql: >-
        SELECT ('{a: ' || t || '}')::STRUCT(a DECIMAL(9,2)), ('{a=' || t || '}')::MAP(VARCHAR, DECIMAL(9,2)),
          to_json(t)::DECIMAL(9,2), t::VARIANT::DECIMAL(9,2), to_json([t])::DECIMAL(9,2)[]
        FROM unnest(['6e-9']) u(t)
      rows: [[{ a: "0.00" }, { a: "0.00" }, "0.00", "0.00", ["0.00"]]]
    - sql: SELECT (j -> 't')::TIME::VARCHAR, (j::STRUCT(t TIME)).t::VARCHAR FROM unnest(['{"t":"10:00:00 PM"}'::JSON]) u(j)
      rows: [["22:00:00", "22:00:00"]]
    - sql: >-
        SELECT from_json(j, '{"t":"TIME","note":"VARCHAR"}')::VARCHAR FROM unnest(['{"t":"10:00:00 PM","note":"a","more":1}']) u(j)
      rows: [["{'t': '22:00:00', 'note': a}"]]
    - sql: SELECT from_json_strict(j, '"TIME"')::VARCHAR FROM unnest(['"10:00:00 PM"']) u(j)
      refused: a strict transformation of JSON
      rows: [["22:00:00"]]
    - sql: SELECT TRY_CAST([t]::VARIANT AS DECIMAL(9,2)[]) FROM unnest(['6e-9']) u(t)
      refused: TRY_CAST of a VARIANT to a nested type
      rows: [[["0.00"]]]
    - sql: SELECT (j::STRUCT(day DATE, note VARCHAR)).note FROM unnest(['{"day":"2031-03-09","note":"a"}'::JSON]) u(j)
      rows: [["a"]]
    - sql: UNPIVOT (SELECT t::DECIMAL(9,2) FROM unnest(['6e-9']) u(t)) ON COLUMNS(*)
      refused: a cast without an alias
      rows: [["CAST(t AS DECIMAL(9, 2))", "0.00"]]
    - sql: SELECT "CAST(t AS DECIMAL(9, 2))" FROM (SELECT t::DECIMAL(9,2) FROM unnest(['6e-9']) u(t))
      refused: a cast without an alias
      rows: [["0.00"]]
    - sql: CREATE VIEW lab.prices AS SELECT t::DECIMAL(9,2) FROM unnest(['6e-9']) u(t)
    - sql: SELECT "CAST(t AS DECIMAL(9, 2))" FROM lab.prices
      rows: [["0.00"]]
    - sql: SELECT count(*) FROM (SELECT '6e-9' AS p) JOIN (SELECT 0.01 AS p) USING (p)
      refused: USING or NATURAL between text
      rows: [["0"]]

decimal_without_its_zero:
  fault: In JSON from a VARIANT, a DECIMAL that has no room before its point is written as .5, which is no JSON.
  cure: The zero is put in (packages/sql/src/conversions.ts).
  checks:
    - sql: >-
        SELECT v::JSON::VARCHAR FROM (SELECT {a: [x, -x], b: '" .5', c: 1.5}::VARIANT AS v FROM unnest([0.5::DECIMAL(1,1)]) t(x))
      rows: [['{"a":[0.5,-0.5],"b":"\" .5","c":1.5}']]
