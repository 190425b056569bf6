/** Holds the guard's reading of SQL against DuckDB's own parser. */
import { DuckDBInstance } from "@duckdb/node-api";
import { quoteName, quoteValue, readSource } from "@lakehouse/sql";
import { seededRandom } from "@lakehouse/testing";
import { afterAll, describe, expect, test } from "vitest";
import { definePostgresFunction } from "../child/postgres-function.ts";
import { allowedFunctions, allowedTableFunctions, builtInViews } from "./functions.ts";
import { readTree } from "./json.ts";
import { outlineTree, type TreeNode } from "./tree.ts";

const offline = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
const instance = await DuckDBInstance.create(":memory:", offline);
const connection = await instance.connect();
definePostgresFunction(connection);
afterAll(() => {
  connection.closeSync();
  instance.closeSync();
});

const rows = async (sql: string, values: string[] = []) => (await connection.runAndReadAll(sql, values)).getRowsJson();
const column = async (sql: string) => (await rows(sql)).flat();
const parse = async (sql: string) => readTree(String((await rows("SELECT json_serialize_sql($1::VARCHAR)", [sql]))[0]));
const outline = async (sql: string) => outlineTree((await parse(sql)).statements[0]);

describe("the walk", () => {
  const wide = `WITH c AS (SELECT DISTINCT * REPLACE (1 AS a) FROM t AT (VERSION => 1))
    SELECT CASE WHEN a THEN sum(b) OVER (ORDER BY c) END, (SELECT 1::INT) FROM c JOIN range(1) ON a BETWEEN 1 AND $1,
    (PIVOT t ON a IN (1)) UNION SELECT 1 ORDER BY 1 LIMIT 1`;

  /** The parts of a tree that can hold a table or a function, which are all but types and constants. */
  function nodesOf(node: TreeNode): TreeNode[] {
    const parts = Object.entries(node).filter(
      ([field, part]) =>
        part instanceof Object &&
        !["cast_type", "named_param_map", "values"].includes(field) &&
        node.class !== "CONSTANT",
    );
    return [...(Array.isArray(node) ? [] : [node]), ...parts.flatMap(([, part]) => nodesOf(part))];
  }

  test("refuses an unknown field on any node", async () => {
    const [tree] = (await parse(wide)).statements;
    expect(nodesOf(tree).length).toBeGreaterThan(40);
    for (const node of nodesOf(tree)) {
      node.novelty = null;
      expect(() => outlineTree(tree)).toThrow("the field novelty");
      delete node.novelty;
    }
  });

  test.each(["NOVELTY", "constructor"])(
    "refuses a query, table, modifier or expression of the kind %s",
    async (kind) => {
      const [tree] = (await parse(wide)).statements;
      for (const node of nodesOf(tree).filter((each) => each.type && !each.null_order)) {
        const field = node.class ? "class" : "type";
        const known = node[field];
        node[field] = kind;
        expect(() => outlineTree(tree), known).toThrow("doesn't understand");
        node[field] = known;
      }
    },
  );

  test.each([
    ["WITH a AS (FROM a), b AS (FROM a, c), c AS (FROM b) FROM C", ["a", "c"]],
    ["WITH a AS (SELECT 1) FROM s.a, a", ["s.a"]],
    ["FROM (WITH a AS (SELECT 1) FROM a), a", ["a"]],
    ["WITH RECURSIVE r AS (FROM r UNION FROM r, recurring.r) FROM r", ["r", "recurring.r"]],
    ["WITH RECURSIVE r(k) USING KEY (k) AS (SELECT 1 UNION FROM recurring.r) FROM r", []],
    ['WITH "É" AS (SELECT 1) FROM "é"', ["é"]],
  ])("minds the scope of CTEs in %s", async (sql, names) => {
    expect((await outline(sql)).relations.map(({ parts }) => parts.join(".")).sort()).toEqual(names);
  });
});

describe("the lists of names", () => {
  const functions = (condition: string) =>
    column(`SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE ${condition}`);

  test("allow only functions that exist", async () => {
    const known = new Set([...(await functions("function_type NOT LIKE 'table%'")), "unnest", "unlist"]);
    expect([...allowedFunctions].filter((name) => !known.has(name))).toEqual([]);
    expect(await functions("function_type = 'table'")).toEqual(expect.arrayContaining([...allowedTableFunctions]));
  });

  test("allow no volatile function but those that draw at random or fail", async () => {
    const volatile = (await functions("stability = 'VOLATILE'")).filter((name) => allowedFunctions.has(String(name)));
    expect(volatile.sort()).toEqual(["error", "gen_random_uuid", "random", "uuid", "uuidv4", "uuidv7"]);
  });

  test("allow no macro that reads a table or calls what is not allowed", async () => {
    const macros = await rows(
      "SELECT function_name, macro_definition FROM duckdb_functions() WHERE function_type = 'macro'",
    );
    for (const [name, body] of macros.filter(([name]) => allowedFunctions.has(String(name)))) {
      const { relations, functions: calls } = await outline(`SELECT ${body}`);
      expect([...relations, ...calls.filter((call) => !allowedFunctions.has(call.name))], String(name)).toEqual([]);
    }
  });

  test("hold every view that needs no schema", async () => {
    const views = await column("SELECT view_name FROM duckdb_views() WHERE schema_name IN ('main', 'pg_catalog')");
    expect([...builtInViews]).toEqual(expect.arrayContaining(views));
  });
});

describe("tokens", () => {
  const random = seededRandom("tokens");
  const bits = [
    "'",
    "''",
    '"',
    '""',
    "\\",
    "\\'",
    "$$",
    "$a$",
    "$",
    "--",
    "/*",
    "*/",
    "*",
    "/",
    ";",
    ",",
    "(",
    ")",
    "e",
    "x",
    "1",
    "é",
  ];
  const spaces = [" ", "\n", "\r", "\t", "\f", "\v", "\u00a0", "\u2003", "\u200b", "\u2028", "\u3000", "\ufeff"];
  const noise = () =>
    Array.from({ length: random.below(5) }, () => random.pick(random.below(4) ? bits : spaces)).join("");
  const gap = () => random.pick([" ", random.pick(spaces), `/*${noise()}*/`, `--${noise()}\n`]);
  const item = () =>
    random.pick([`'${noise()}'`, `E'${noise()}'`, `"n${noise()}"`, `$$${noise()}$$`, `$a$${noise()}$a$`, noise()]);

  test("DuckDB finds a table exactly where the tokens have one", async () => {
    let compared = 0;
    for (let count = 0; count < 2500; count++) {
      const written = `SELECT${gap()}${item()}${gap()},${gap()}(FROM marker),${gap()}${item()}${gap()}`;
      const source = await Promise.try(readSource, written).catch(() => undefined);
      const tree = source && (await parse(source.text));
      if (!source || !tree || tree.error) continue;
      compared++;
      expect(tree.statements, JSON.stringify(written)).toHaveLength(1);
      const found = outlineTree(tree.statements[0]).relations.map(({ offset }) => offset);
      const expected = source.tokens.filter(({ kind, value }) => kind === "word" && value === "marker");
      const bytes = expected.map(({ start }) => Buffer.byteLength(source.text.slice(0, start)));
      expect(found, JSON.stringify(written)).toEqual(bytes);
    }
    expect(compared).toBeGreaterThan(400);
  });

  test("a quoted name or value comes back as it was", async () => {
    for (let count = 0; count < 500; count++) {
      const [name, value] = [`n${noise()}`, `${noise()}\0${noise()}`];
      const result = await connection.runAndReadAll(
        readSource(`SELECT ':' || ${quoteValue(value)} AS ${quoteName(name)}`).text,
      );
      expect([result.columnNames(), result.getRowsJson()]).toEqual([[name], [[`:${value}`]]]);
    }
  });
});
