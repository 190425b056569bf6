import { expect, test } from "vitest";
import { namedTables } from "./named-tables.ts";

test.each([
  ['SELECT a, b FROM HR."People" p, t JOIN x.y USING (id) WHERE c IN (FROM z) ORDER BY a, b', "hr.people t x.y z"],
  ["WITH c AS (SELECT 1 FROM a.b), d AS (FROM c) FROM d, range(3), (SELECT e, f FROM g) q, h", "a.b g h"],
  [
    "SELECT extract(year FROM day), a IS DISTINCT FROM b, 'FROM s.t' /* FROM u.v */ FROM (a.b JOIN c.d ON x)",
    "a.b c.d",
  ],
  ["INSERT INTO a.b (x, y) SELECT x, y FROM c.d", ">a.b c.d"],
  ["WITH n AS (FROM c.d) UPDATE a.b SET x = 1, y = 2 FROM n, e.f", "c.d >a.b e.f"],
  ["DELETE FROM a.b USING c.d, e.f", ">a.b c.d e.f"],
  ["MERGE INTO a.b USING (FROM c.d) s ON x WHEN MATCHED THEN UPDATE SET x = 1, y = 2", ">a.b c.d"],
  ["CREATE OR REPLACE VIEW a.b AS FROM c.d", ">a.b c.d"],
  ["DROP TABLE IF EXISTS a.b", ">a.b"],
  ["EXPLAIN UPDATE a.b SET x = 1", ">a.b"],
  ["EXPLAIN ANALYZE DELETE FROM a.b", ">a.b"],
  ["SELECT 1; UPDATE a.b SET x = 1; TRUNCATE c.d; DESCRIBE e.f", ">a.b >c.d e.f"],
  ["TRUNCATE a.b", ">a.b"],
  ["DESCRIBE HISTORY a.b", "a.b"],
  ["COPY a.b TO 'x.csv'", "a.b"],
  ["SELEC * FROM a.b WHERE x = 'unclosed", "a.b"],
  ["FROM history.events", "history.events"],
  ["FROM 'file.csv'", ""],
])("%s", (sql, names) => {
  expect(
    namedTables(sql)
      .map(({ parts, written }) => (written ? ">" : "") + parts.join("."))
      .join(" "),
  ).toBe(names);
});
