# Writes that join their target with other rows.

merge_changes_a_row_twice:
  fault: Where two source rows would change one target row, either wins.
  cure: Each clause that changes a matched row notes it, and fails on a second visit (merge.ts).
  given:
    - CREATE TABLE lab.stock AS FROM (VALUES (1, 'fig'), (2, 'lime')) v(id, fruit)
    - INSERT INTO lab.stock VALUES (3, 'date'), (3, 'kiwi')
    - CREATE TABLE lab.news AS FROM (VALUES (1, 'apple'), (1, 'pear'), (3, 'plum'), (4, 'sloe')) v(id, fruit)
    - CREATE TABLE lab.odd AS SELECT range AS id, 0 AS file_index FROM range(70000)
  checks:
    - sql: >-
        MERGE INTO lab.stock USING lab.news USING (id)
        WHEN MATCHED THEN UPDATE SET fruit = news.fruit WHEN NOT MATCHED THEN INSERT
      refused: change one row of its target twice
    - sql: MERGE INTO lab.stock s USING lab.news n ON s.id = n.id WHEN MATCHED AND n.id < 3 OR false THEN DELETE
      refused: change one row of its target twice
    - sql: MERGE INTO lab.odd USING lab.news USING (id) WHEN MATCHED THEN DELETE
      refused: change one row of its target twice
    - sql: FROM lab.stock ORDER BY ALL
      rows: [[1, fig], [2, lime], [3, date], [3, kiwi]]
    - sql: >-
        MERGE INTO lab.stock s USING lab.news n ON s.id = n.id
        WHEN MATCHED AND n.fruit = 'apple' THEN DO NOTHING WHEN MATCHED THEN UPDATE SET fruit = n.fruit
      changes: 3
    - sql: FROM lab.stock ORDER BY ALL
      rows: [[1, pear], [2, lime], [3, plum], [3, plum]]
    - sql: MERGE INTO lab.odd USING range(70000) r(id) USING (id) WHEN MATCHED THEN UPDATE SET file_index = 1
      changes: 70000

merge_clause_after_the_last:
  fault: A clause without a condition is moved behind those that follow it, which then run though none can be reached.
  cure: Such a MERGE is refused, as in Postgres (packages/sql/src/write.ts).
  given:
    - CREATE TABLE lab.stock AS SELECT 2 AS id
  checks:
    - sql: >-
        MERGE INTO lab.stock t USING (SELECT 2 AS id) s ON t.id = s.id
        WHEN MATCHED THEN DO NOTHING WHEN MATCHED AND s.id = 2 THEN DELETE
      refused: can never be reached
    - sql: >-
        MERGE INTO lab.stock t USING (SELECT 3 AS id) s ON t.id = s.id
        WHEN NOT MATCHED THEN DO NOTHING WHEN NOT MATCHED BY TARGET AND s.id = 3 THEN INSERT
      refused: can never be reached
    - sql: FROM lab.stock
      rows: [[2]]

joined_delete_counts_twice:
  fault: A DELETE with USING counts a row once for each row that it joined.
  cure: Its count is the table's rows before, less those after (services/catalog/src/core/decide/writes.ts).
  given:
    - CREATE TABLE lab.stock AS SELECT range AS id, range % 2 AS shelf FROM range(10)
  checks:
    - sql: DELETE FROM lab.stock USING (VALUES (1), (1)) v(shelf) WHERE stock.shelf = v.shelf
      changes: 5
    - sql: DELETE FROM lab.stock USING range(3) WHERE id > 2
      changes: 3
