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
