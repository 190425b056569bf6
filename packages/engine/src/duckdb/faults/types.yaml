# Types that DuckLake takes, and then stores with other values.

huge_integer_as_double:
  fault: A HUGEINT, which a sum of integers is, is written as a DOUBLE.
  cure: It is stored as DECIMAL(38,0) (packages/sql/src/stored-types.ts).
  given:
    - CREATE TABLE lab.sums AS SELECT sum(n) AS total FROM (VALUES (9007199254740993)) v(n)
  checks:
    - sql: SELECT total::VARCHAR FROM lab.sums
      rows: [["9007199254740993"]]

interval_cut_short:
  fault: An INTERVAL is cut to milliseconds, and wraps after 49 days' worth of them.
  cure: A table can't hold one (packages/sql/src/stored-types.ts).
  checks:
    - sql: CREATE TABLE lab.spans AS SELECT INTERVAL 2000 HOURS AS span
      refused: can't hold INTERVAL
      rows: [["1"]]
    - sql: SELECT span::VARCHAR FROM lab.spans
      refused: spans
      rows: [["2000:00:00"]]
