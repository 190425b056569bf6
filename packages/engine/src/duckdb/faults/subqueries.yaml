# Subqueries that give wrong values. docs/architecture.md says how these entries are read and run.

correlated_having:
  fault: A correlated subquery with HAVING and no GROUP BY gives no row where it finds none, even if HAVING holds.
  cure: The condition also counts the rows, which makes the engine keep the empty group (subqueries.ts).
  checks:
    - sql: >-
        SELECT (SELECT 1 FROM (VALUES (1)) b(y) WHERE y = x HAVING 1 = 1),
          (SELECT 1 FROM (VALUES (1)) b(y) WHERE y = x HAVING coalesce(sum(y), 0) < 1 OR x > 5 LIMIT 1),
          (SELECT max(y) FROM (VALUES (1)) b(y) WHERE y = x HAVING sum(y) > 0)
        FROM (VALUES (1), (2)) a(x) ORDER BY x
      rows: [[1, null, 1], [1, 1, null]]

correlated_cte_read_deeper:
  fault: A correlated CTE that a deeper subquery reads through another gives each outer row the rows of all of them.
  cure: It is refused (subqueries.ts).
  checks:
    - sql: >-
        SELECT (WITH own AS (SELECT x AS n) SELECT (SELECT max(n) FROM (FROM own) WHERE x > 0))
        FROM unnest([1, 2]) t(x) ORDER BY x
      refused: a CTE that reads an outer query's column
      rows: [[1], [2]]
    - sql: >-
        SELECT (WITH own AS (SELECT x AS n) SELECT (SELECT max(n) FROM own WHERE x > 0)),
          (WITH own AS (SELECT x AS n) SELECT max(n) FROM (FROM own) WHERE x > 0),
          (WITH fixed AS (SELECT 7 AS n) SELECT (SELECT max(n) FROM (FROM fixed) WHERE x > 0))
        FROM unnest([1, 2]) t(x) ORDER BY x
      rows: [[1, 1, 7], [2, 2, 7]]

row_differs_from_any:
  fault: A row's comparison with a subquery's rows is NULL if any NULL is met, also for <> ANY and before IS NULL.
  cure: The statement fails where that happens (clauses.ts).
  checks:
    - sql: SELECT count(*) FROM (VALUES (1, NULL::INT)) t(a, b) WHERE (a, b) <> ANY (SELECT 2, 1)
      refused: Use EXISTS or NOT EXISTS
      rows: [["1"]]
    - sql: SELECT count(*) FROM (VALUES (1, NULL::INT)) t(a, b) WHERE (a, b) IN (SELECT 2, 1) IS NULL
      refused: Use EXISTS or NOT EXISTS
      rows: [["0"]]
    - sql: SELECT (1, 2) <> ANY (SELECT 1, 3), (1, 2) = ALL (SELECT 1, 3)
      rows: [[true, false]]
