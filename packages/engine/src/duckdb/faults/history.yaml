# Reads of the past. `$start` is the version at which an entry's checks begin.

statistics_of_the_present:
  fault: A read of the past is optimised with today's statistics.
  cure: A statement that reads history does without `statistics_propagation` (packages/executor/src/engines.ts).
  given:
    - CREATE TABLE lab.gaps AS SELECT if(range < 8, NULL, range) AS n FROM range(10)
  checks:
    - sql: DELETE FROM lab.gaps WHERE n IS NULL
      changes: 8
    - sql: { compact: lab.gaps }
    - sql: SELECT count(*) FROM lab.gaps AT (VERSION => $start) WHERE n IS NULL
      rows: [["8"]]

copied_scan_of_the_past:
  fault: When a CTE is inlined twice, the copy of a scan reads the table that has that name today.
  cure: A statement that reads history and uses a CTE twice inlines none (history.ts).
  given:
    - CREATE TABLE lab.totals AS SELECT 1 AS n
  checks:
    - sql: CREATE OR REPLACE TABLE lab.totals AS SELECT 2 AS n
    - sql: WITH was AS NOT MATERIALIZED (FROM lab.totals AT (VERSION => $start)) FROM was UNION ALL FROM was
      rows: [[1], [1]]
