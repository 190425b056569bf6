/** Ways in which DuckDB's own readers, and other tools, are known to change data or to fail on it. */
import { expect, test } from "vitest";
import { lines, useGate } from "./testing/harness.ts";
import { styled, workbook } from "./testing/workbook.ts";

const { load, refused } = useGate();
/** More rows than DuckDB samples. */
const many = 21_000;

test("a zero-led code stays text, however late it comes", async () => {
  const { types, rows, notes } = await load(`town,n\n${lines(many, (i) => `${1000 + i},1`)}0870,1\n`);
  expect([types.town, rows[0], rows.at(-1)]).toEqual(["VARCHAR", ["1000", "1"], ["0870", "1"]]);
  expect(notes).toContain(`Column "town" is text because line ${many + 2} holds "0870".`);
});

test("a late fraction or time widens its column", async () => {
  const { types, rows } = await load(`n,day\n${lines(many, (i) => `${i},2024-01-01`)}2.5,2024-01-01 10:30:00\n`);
  expect([types, rows.at(-1)]).toEqual([{ n: "DOUBLE", day: "TIMESTAMP" }, ["2.5", "2024-01-01 10:30:00"]]);
});

test("long ids keep every digit", async () => {
  const ids = ["12345678901234567890", "1".repeat(20) + "2".repeat(25)];
  expect((await load(`a,b\n${ids}\n`)).rows).toEqual([ids]);
});

test("a delimiter in one value doesn't split a single column, and rows that widen are refused", async () => {
  expect((await load("c0\nv0\na;b\n")).rows).toEqual([["v0"], ["a;b"]]);
  expect((await refused("a,b\n1,2\n3,4\n5,6,7\n8,9,10\n11,12,13\n")).findings[0]?.line).toBe(4);
  expect((await refused("a,b\nx,y\np,q,r,s\nt,u,v,w\nk,l,m,n\n")).findings[0]?.line).toBe(3);
});

test("versions that stop being numbers all load, as text", async () => {
  const { types, rows } = await load(`id,version\n${lines(many, (i) => `${i},10.50`)}1,11.0.1\n`);
  expect([types.version, rows.length, rows[0]?.[1], rows.at(-1)?.[1]]).toEqual([
    "VARCHAR",
    many + 1,
    "10.50",
    "11.0.1",
  ]);
});

test("a title is skipped, and doesn't hide the delimiter", async () => {
  expect((await load("Sales, by region\nregion;total\nNorth;5\n")).rows).toEqual([["North", "5"]]);
});

test("Windows-1252 has its euro sign and its quotes", async () => {
  const content = Buffer.from("name,note\nJos\xe9,\x80 5\nM\xfcller,\x93hi\x94\n", "latin1");
  expect((await load(content, { encoding: "windows-1252" })).rows.flat()).toEqual(["José", "€ 5", "Müller", "“hi”"]);
});

test("a late JSON key is a column, or a field", async () => {
  const { rows } = await load(`${lines(many, () => '{"a":{"x":1}}')}{"a":{"x":2,"y":3},"b":"late"}\n`);
  expect([rows[0], rows.at(-1)]).toEqual([
    ["{'x': 1, 'y': NULL}", null],
    ["{'x': 2, 'y': 3}", "late"],
  ]);
});

test("late JSON values of another kind aren't coerced", async () => {
  const { rows } = await load(`${lines(many, () => '{"a":1,"b":1,"c":true}')}{"a":1.5,"b":true,"c":7}\n`);
  expect([rows[0], rows.at(-1)]).toEqual([
    ["1.0", "1", "true"],
    ["1.5", "true", "7"],
  ]);
});

test("an object with many keys keeps an integer that no double holds", async () => {
  const object = `{${Array.from({ length: 200 }, (_, i) => `"k${i}":${i}.5`)},"id":9007199254740993}`;
  expect((await load(`{"m":${object}}`)).rows).toEqual([[object]]);
  expect((await load(object)).rows[0]?.at(-1)).toBe("9007199254740993");
});

test("hex strings don't become UUIDs", async () => {
  const hex = "0123456789abcdef0123456789abcdef";
  expect((await load(`{"h":"${hex}","l":["${hex}"]}`)).rows).toEqual([[hex, `[${hex}]`]]);
});

test("a sheet's column that starts blank keeps its text", async () => {
  const { rows } = await load(workbook({ S: [["id", "note"], [1], [2, "text"]] }));
  expect(rows).toEqual([
    ["1", null],
    ["2", "text"],
  ]);
});

test("a sheet is read past empty columns and rows", async () => {
  const { rows } = await load(workbook({ S: [["a", null, "b"], [1, null, 2], [], [3, null, 4]] }));
  expect(rows).toEqual([
    ["1", "2"],
    ["3", "4"],
  ]);
});

test("a sheet's dates are dates, whether numbers or text hold them", async () => {
  const { types, rows } = await load(workbook({ S: [["day"], [styled(45306, "dd")], ["31/01/2024"], ["2024-02-01"]] }));
  expect([types.day, ...rows.flat()]).toEqual(["DATE", "2024-01-15", "2024-01-31", "2024-02-01"]);
});

test("a column has one order of day and month", async () => {
  expect((await load("d\n02/01/2014\n31/12/2012\n")).rows.flat()).toEqual(["2014-01-02", "2012-12-31"]);
  expect((await load("d\n12/31/2012\n31/12/2012\n")).types).toEqual({ d: "VARCHAR" });
});

test("a workbook's dates may count from 1904", async () => {
  const { rows } = await load(workbook({ S: [["day"], [styled(43844, "dd")]] }, { from1904: true }));
  expect(rows).toEqual([["2024-01-15"]]);
});

test("quoted digits may turn to letters late, and the first escaped quote may come late", async () => {
  const { rows } = await load(
    `id,say\n${lines(many, (i) => `"${i}","x"`)}"A7","a ""b"", c"\n${lines(9000, () => '"1","x"')}`,
  );
  expect([rows.length, rows[many]]).toEqual([many + 9001, ["A7", 'a "b", c']]);
});
