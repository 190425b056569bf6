import { expect, test } from "vitest";
import { lines, useGate } from "./testing/harness.ts";

const { load, refused } = useGate();

/** A column's values, then the type and the values that it must get. Without the latter, they are unchanged. */
type Case = [values: string[], type: string, read?: string[]];

/** One file for all cases, since starting to read one costs far more than a column does. */
async function check(cases: Case[], given: object = {}): Promise<void> {
  const row = (index: number): string => cases.map(([values]) => values[index] ?? "").join("\t");
  const { columns, rows } = await load(`${cases.map((_, i) => `c${i}`).join("\t")}\n${lines(2, row)}`, {
    header: true,
    ...given,
  });
  const got = cases.map(([values], i) => [
    values,
    columns[i]?.type,
    rows.map((each) => each[i]).filter((value) => value !== null),
  ]);
  expect(got).toEqual(cases.map(([values, type, read]) => [values, type, read ?? values]));
}

test("a new column gets a type only if every value converts without loss", () =>
  check([
    [["-9223372036854775808", " 5 "], "BIGINT", ["-9223372036854775808", "5"]],
    [["1", "9223372036854775808"], "DECIMAL(38,0)"],
    [["0.30000000000000004", "1.5e-7"], "DOUBLE", ["0.30000000000000004", "1.5e-07"]],
    [["9007199254740993", "0.5"], "DECIMAL(17,1)", ["9007199254740993.0", "0.5"]],
    [["1.5", "NaN"], "DOUBLE", ["1.5", "nan"]],
    [["1.5", "1.0e999"], "VARCHAR"],
    [["1'234", "−5"], "BIGINT", ["1234", "-5"]],
    [["1 234,5", "7-"], "DOUBLE", ["1234.5", "-7.0"]],
    [["TRUE", "false"], "BOOLEAN", ["true", "false"]],
    ...[
      ["00501"],
      ["0E8", "1E5"],
      ["NA", "5"],
      ["+4930123"],
      ["555 123 456"],
      ["192.168.100.200"],
      ["Inf"],
      ["yes", "no"],
    ].map((values): Case => [values, "VARCHAR"]),
    [[], "VARCHAR"],
  ]));

test("dates and times are read in their usual spellings", () =>
  check([
    [["2024/1/5", "2024-02-29"], "DATE", ["2024-01-05", "2024-02-29"]],
    [["5 Jan 2024", "March 7, 2024"], "DATE", ["2024-01-05", "2024-03-07"]],
    [["1/31/2024 1:05 PM", "2/1/2024 0:00:01.5"], "TIMESTAMP", ["2024-01-31 13:05:00", "2024-02-01 00:00:01.5"]],
    [["2024-01-01 00:00:00.123456789"], "TIMESTAMP_NS"],
    [
      ["2024-01-01T10:00Z", "2024-01-01 10:00:00 +0530"],
      "TIMESTAMP WITH TIME ZONE",
      ["2024-01-01 10:00:00+00", "2024-01-01 04:30:00+00"],
    ],
    [["10:30:00"], "TIME"],
    ...[
      ["2023-02-29"],
      ["2024-01-01 10:00:00", "2024-01-01 10:00:00Z"],
      ["1/2/24"],
      ["2:1", "10:30"],
      ["1234-5-6"],
    ].map((values): Case => [values, "VARCHAR"]),
  ]));

test("a column that a table has gets its type, or one that widens it", () => {
  const cases: [string, ...Case][] = [
    ["VARCHAR", ["1.50", " 7"], "VARCHAR"],
    ["SMALLINT", ["12.0", "1e3"], "SMALLINT", ["12", "1000"]],
    ["SMALLINT", ["1", "70000"], "INTEGER"],
    ["UTINYINT", ["-1"], "SMALLINT"],
    ["INTEGER", ["1", "2.5"], "DECIMAL(11,1)", ["1.0", "2.5"]],
    ["DECIMAL(5,2)", ["1.005", "12345"], "DECIMAL(8,3)", ["1.005", "12345.000"]],
    ["FLOAT", ["0.1", "3"], "FLOAT", ["0.1", "3.0"]],
    ["DATE", ["2024-01-01 00:00:00"], "DATE", ["2024-01-01"]],
    ["TIMESTAMP", ["2024-01-01T10:00:00Z"], "TIMESTAMP", ["2024-01-01 10:00:00"]],
    ["TIMESTAMP WITH TIME ZONE", ["2024-01-01 10:00"], "TIMESTAMP WITH TIME ZONE", ["2024-01-01 10:00:00+00"]],
    ["BOOLEAN", ["Y", "0"], "BOOLEAN", ["true", "false"]],
    ["INTEGER[]", ["[1, 2]", "[3,4]"], "INTEGER[]", ["[1, 2]", "[3, 4]"]],
    ["UUID", [], "UUID"],
  ];
  const target = Object.fromEntries(cases.map(([type], i) => [`c${i}`, type]));
  return check(
    cases.map(([, ...rest]) => rest),
    { target },
  );
});

test("each value that fits no such type is named", async () => {
  const target = { a: "BIGINT", b: "DOUBLE", c: "DATE", d: "TIMESTAMP_S", e: "INTEGER[]", f: "BIGINT" };
  const good = "1,1,2024-01-01,2024-01-01,[1],1";
  const bad = `007,9007199254740993,2024-01-01 10:00,2024-01-01 00:00:00.5,[1.5],0.${"1".repeat(30)}`;
  const { findings } = await refused(`a,b,c,d,e,f\n${lines(300, () => good)}${bad}\n`, { target });
  expect(findings.map(({ line, value }) => [line, value])).toEqual(bad.split(",").map((value) => [302, value]));
  expect(findings.map(({ column }) => column)).toEqual(Object.keys(target));
});

test("headers find a table's columns in its own spelling, and a struct gains fields", async () => {
  const target = { OrderId: "INTEGER", who: "STRUCT(age INTEGER, born DATE)", raw: "JSON" };
  const { types, rows } = await load('{"order id":1,"who":{"born":"2000-01-31","nick":"Al"},"raw":"12"}', { target });
  expect(types).toEqual({ ...target, who: 'STRUCT("age" INTEGER, "born" DATE, "nick" VARCHAR)' });
  expect(rows).toEqual([["1", "{'age': NULL, 'born': 2000-01-31, 'nick': Al}", '"12"']]);
  expect((await refused('{"who":{"age":1.5}}', { target })).findings[0]?.column).toBe("who");
});

test("ambiguous dates are refused, unless an option, another column or their points settle it", async () => {
  const { message, hint } = await refused("d\n01/01/2025\n03/04/2025\n");
  expect(message).toBe('Line 3, column "d": "03/04/2025" may have the day or the month first.');
  expect(hint).toContain("the option dateFormat");
  expect((await load("d\n03.04.2025\n", { dateFormat: "mdy" })).rows).toEqual([["2025-03-04"]]);
  expect((await load("d\n03/04/25\n", { dateFormat: "%d/%m/%y" })).rows).toEqual([["2025-04-03"]]);
  expect((await load("d,e\n03/04/2025,04/30/2025\n")).rows[0]?.[0]).toBe("2025-03-04");
  expect((await load("d\n03.04.2025\n")).rows).toEqual([["2025-04-03"]]);
});

test("so are ambiguous numbers, whatever the table's type", async () => {
  expect((await refused("a;b\n1.234;x\n", { target: { a: "BIGINT" } })).hint).toContain("the option decimalSeparator");
  expect((await load("a;b\n1.234;x\n", { decimalSeparator: "," })).rows[0]?.[0]).toBe("1234");
  expect((await load("a;b\n1.234;0,5\n")).rows).toEqual([["1234", "0.5"]]);
  expect((await load('a,b\n1.234,"1,234"\n')).rows).toEqual([["1.234", "1234"]]);
});

test("a declared type is never widened", async () => {
  const columnTypes = ["Unit Price=numeric(6,2)", "zip=text"];
  expect((await load("Unit Price,zip\n1.5,10001\n", { columnTypes })).types).toEqual({
    unit_price: "DECIMAL(6,2)",
    zip: "VARCHAR",
  });
  expect((await refused("Unit Price,zip\n1.555,1\n", { columnTypes })).findings[0]?.value).toBe("1.555");
  await expect(load("a\n1\n", { columnTypes: ["a=money"] })).rejects.toThrow('There is no type "money".');
  await expect(load("a\n1\n", { columnTypes: ["a=INT), (1"] })).rejects.toThrow("takes COLUMN=TYPE");
});
