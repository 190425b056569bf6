import { expect, test } from "vitest";
import { readSource } from "./source.ts";
import { splice } from "./splice.ts";
import { parseStatement } from "./statement.ts";

/** The statement, with each name, range and probe as its text. */
function parse(sql: string): unknown {
  const source = readSource(sql);
  const readable = JSON.stringify(parseStatement(source), (key, value) => {
    if (key === "probe") return splice(source.text, value).text.trim();
    return value?.end === undefined ? value : sql.slice(value.start, value.end);
  });
  return JSON.parse(readable);
}

test.each([
  ["INSERT INTO s.t (a, b) VALUES (1, 2)", "SELECT 1 FROM (VALUES (1, 2))"],
  ["INSERT INTO s.t AS x BY NAME (FROM u)", "SELECT 1 FROM ((FROM u))"],
  ["INSERT INTO s.t DEFAULT VALUES", "SELECT 1"],
  [
    "WITH c(a) AS NOT MATERIALIZED (FROM u) DELETE FROM s.t USING c WHERE x",
    "WITH c(a) AS NOT MATERIALIZED (FROM u) SELECT 1, (x) FROM c",
  ],
  [
    "UPDATE s.t x SET a = b IS DISTINCT FROM c, (d, e) = (1, u.from) FROM u WHERE f",
    "SELECT 1, (b IS DISTINCT FROM c), ((1, u.from)), (f) FROM u",
  ],
  [
    "MERGE INTO s.t USING u ON CASE WHEN a THEN b END WHEN MATCHED AND c THEN UPDATE SET d = e WHEN NOT MATCHED BY SOURCE THEN ERROR f WHEN NOT MATCHED THEN INSERT (g) VALUES (h, i)",
    "SELECT 1, (c), (e), (f), (h), (i) FROM (SELECT 1) JOIN u ON CASE WHEN a THEN b END",
  ],
  ["TRUNCATE TABLE s.t", "SELECT 1"],
])("the probe of %s holds all its expressions", (sql, probe) => {
  expect(parse(sql)).toMatchObject({ class: "write", target: "s.t", probe });
});

test.each([
  [
    "EXPLAIN ANALYZE WITH c AS (SELECT 1) FROM c",
    { class: "read", explain: "analyze", query: "WITH c AS (SELECT 1) FROM c" },
  ],
  ["DESCRIBE HISTORY s.t", { class: "read", kind: "history", table: "s.t" }],
  ["DESCRIBE history.t", { class: "read", kind: "query" }],
  ["DESCRIBE history", { class: "read", kind: "query" }],
  ["CREATE SCHEMA IF NOT EXISTS s", { class: "definition", kind: "createSchema", ifExists: "skip" }],
  [
    "CREATE TABLE s.t (a DECIMAL(9, 2) DEFAULT 1 + 1 NOT NULL, b STRUCT(c INT) NULL,)",
    {
      columns: [
        { path: ["a"], type: "DECIMAL(9, 2)", default: "1 + 1", notNull: true },
        { type: "STRUCT(c INT)", notNull: false },
      ],
    },
  ],
  [
    "CREATE OR REPLACE TABLE s.t (a) AS WITH data AS (SELECT 1) FROM data WITH NO DATA",
    { ifExists: "replace", columnNames: ["a"], query: "WITH data AS (SELECT 1) FROM data", withNoData: true },
  ],
  ["CREATE VIEW s.v AS SELECT 1", { kind: "createView", query: "SELECT 1", ifExists: "fail" }],
  ["ALTER TABLE IF EXISTS s.t RENAME TO u", { kind: "rename", newName: "u", missingOk: true }],
  ["ALTER TABLE s.t RENAME a.b TO c", { alteration: { kind: "renameColumn", path: ["a", "b"], newName: "c" } }],
  ["ALTER TABLE s.t ALTER a SET DATA TYPE BIGINT", { alteration: { kind: "setType", column: "a", type: "BIGINT" } }],
  [
    "ALTER TABLE s.t SET PARTITIONED BY (year, day(a), bucket(8, b))",
    {
      alteration: {
        keys: [{ column: "year", transform: "identity" }, { transform: "day" }, { transform: "bucket(8)" }],
      },
    },
  ],
  ["DROP SCHEMA s CASCADE", { kind: "dropSchema", cascade: true, missingOk: false }],
  ["COMMENT ON COLUMN s.t.a IS NULL", { kind: "comment", object: "column", name: "s.t.a", text: "NULL" }],
  ["RESTORE TABLE s.t TO VERSION AS OF 3", { kind: "restore", to: { unit: "version", value: "3" } }],
])("takes %s apart", (sql, expected) => {
  expect(parse(sql)).toMatchObject(expected);
});

test.each([
  ["SELEC 1", "SYNTAX_ERROR"],
  ["UPDATE s.t SET a =", "SYNTAX_ERROR"],
  ["DELETE FROM s.t x y", "SYNTAX_ERROR"],
  ["TRUNCATE s.t, s.u", "SYNTAX_ERROR"],
  ["DROP TABLE s.t, s.u", "SYNTAX_ERROR"],
  ["MERGE INTO s.t USING u ON a WHEN MATCHED THEN DELETE WHERE b", "SYNTAX_ERROR"],
  ["CREATE TABLE s.t AS WITH DATA", "SYNTAX_ERROR"],
  ["COMMENT ON TABLE s.t IS 'a' || 'b'", "SYNTAX_ERROR"],
  ["UPDATE EXTENSIONS", "STATEMENT_NOT_ALLOWED"],
  ["INSERT OR REPLACE INTO s.t VALUES (1)", "STATEMENT_NOT_ALLOWED"],
  ["UPDATE s.t SET a = 1 RETURNING a FROM s.u", "SYNTAX_ERROR"],
  ["INSERT INTO s.t VALUES (1) ON CONFLICT (a) WHERE a > 0 DO NOTHING", "STATEMENT_NOT_ALLOWED"],
  ["EXPLAIN WITH c AS (SELECT 1) DELETE FROM s.t", "STATEMENT_NOT_ALLOWED"],
  ["CREATE TABLE s.t (a INT UNIQUE DEFERRABLE)", "STATEMENT_NOT_ALLOWED"],
  ["ALTER TABLE s.t ADD CHECK (a > 0) NOT VALID", "STATEMENT_NOT_ALLOWED"],
  ["CREATE UNIQUE INDEX ON s.t (lower(a))", "STATEMENT_NOT_ALLOWED"],
  ["CREATE UNIQUE INDEX ON s.t (a) WHERE a > 0", "STATEMENT_NOT_ALLOWED"],
  ["CREATE TABLE s.t (a INT, b INT AS (a))", "STATEMENT_NOT_ALLOWED"],
])("refuses %s", (sql, reason) => {
  expect(() => parse(sql)).toThrow(expect.objectContaining({ reason }));
});

test.each([
  ["REFRESH s.v", "Write REFRESH MATERIALIZED VIEW"],
  ["DROP USER ana", "users"],
  ["CREATE POLICY p ON s.t USING (true)", "SET ROW FILTER"],
  ["OPTIMIZE s.t", "CLUSTER BY, or maintain"],
])("the refusal of %s names %s", (sql, command) => {
  const refusal = { reason: "STATEMENT_NOT_ALLOWED", hint: expect.stringContaining(command) };
  expect(() => parse(sql)).toThrow(expect.objectContaining(refusal));
});
