import { expect, test } from "vitest";
import { type Format, type Rows, renderers } from "./formats.ts";

const render = (format: Format, names: string[], rows: Rows["rows"]) => [
  ...renderers[format]({ columns: names.map((name) => ({ name, type: name === "n" ? "BIGINT" : "VARCHAR" })), rows }),
];

test("a table aligns numbers right, and counts wide characters twice", () => {
  expect(
    render(
      "table",
      ["city", "n"],
      [
        ["東京都", "5"],
        ["Oslo", "120"],
      ],
    ),
  ).toEqual(["city      n", "------  ---", "東京都    5", "Oslo    120"]);
});

test("a table shows no two values alike, and no control character raw", () => {
  const values = [null, "NULL", '"NULL"', "", " ", "a\nb", "a\\nb", "\x1b[2J", "\x9b\u202e", { k: "\x7f" }];
  expect(
    render(
      "table",
      ["v"],
      values.map((value) => [value]),
    ).slice(2),
  ).toEqual([
    "NULL",
    '"NULL"',
    String.raw`"\"NULL\""`,
    "",
    '" "',
    String.raw`"a\nb"`,
    String.raw`a\nb`,
    '"\\u001b[2J"',
    '"\\u009b\\u202e"',
    '{"k":"\\u007f"}',
  ]);
});

test("JSON keeps every column, whatever its name", () => {
  const text = render(
    "json",
    ["a", "a", "a_1", "__proto__"],
    [
      [1, 2, [-0], null],
      [5, 6, 7, 8],
    ],
  ).join("\n");
  expect(Object.entries(JSON.parse(text)[0])).toEqual([
    ["a", 1],
    ["a_2", 2],
    ["a_1", [-0]],
    ["__proto__", null],
  ]);
  expect(render("json", ["a"], [])).toEqual(["[]"]);
});

test("CSV tells NULL from the empty string, and quotes what needs it", () => {
  expect(
    render(
      "csv",
      ["a,b", "c"],
      [
        [null, ""],
        ['say "hi"\n', [1, 2]],
      ],
    ),
  ).toEqual(['"a,b",c', ',""', '"say ""hi""\n","[1,2]"']);
});
