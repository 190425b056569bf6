import { expect, test } from "vitest";
import { cellText, isNumeric, printerFor, tabSeparated } from "./values.ts";

test.each([
  ["BIGINT", "9007199254740993", "9007199254740993"],
  ["DOUBLE", -0, "-0"],
  ["BIGINT[]", ["9007199254740993", null], "[9007199254740993, NULL]"],
  ["VARCHAR[]", ["1", "NULL", "it's", null], "['1', 'NULL', 'it''s', NULL]"],
  ['STRUCT(b DECIMAL(3,2), "1" VARCHAR[])', { b: "1.50", 1: [""] }, "{'b': 1.50, '1': ['']}"],
  ["STRUCT(BIGINT, VARCHAR)", ["1", "1"], "(1, '1')"],
  ["MAP(INTEGER, DOUBLE)", { 1: "NaN" }, "{1: NaN}"],
  ["MAP(INTEGER[], VARCHAR)", { "[1]": "a" }, "{[1]: 'a'}"],
  ["UNION(n BIGINT, t VARCHAR)", { t: "2" }, "{'t': '2'}"],
])("prints a %s", (type, value, text) => {
  expect(printerFor(type)(value)).toBe(text);
});

test("only numbers are numeric", () => {
  const types = ["UBIGINT", "DECIMAL(18,3)", "INTERVAL", "INTEGER[]", "DECIMAL(2,1)[]"];
  expect(types.filter(isNumeric)).toEqual(["UBIGINT", "DECIMAL(18,3)"]);
});

test("a cell shows what would be invisible, and marks a cut", () => {
  expect(cellText("a\tb\n\0😀")).toBe("a␉b↵␀😀");
  expect(cellText("x".repeat(301))).toBe(`${"x".repeat(300)}…`);
});

test("copied cells keep their tabs, quotes and lines", () => {
  expect(
    tabSeparated([
      ["a\tb", null],
      ['"', "c"],
    ]),
  ).toBe('"a\tb"\t\n""""\tc');
});
