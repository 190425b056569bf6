import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { lines, useGate } from "./testing/harness.ts";

const { load, refused } = useGate();
const clean = "id,name,amount\n1,Zoë,1234.5\n2,Li,-3.25\n";
const semicolons = clean.replaceAll(",", ";");

test.each<[string, string | Buffer]>([
  ["a byte-order mark and mixed line ends", `\ufeff${clean.replace("\n", "\r\n").replace("5\n", "5\r")}`],
  ["UTF-16 with tabs", iconv.encode(clean.replaceAll(",", "\t"), "utf-16le", { addBOM: true })],
  ["UTF-32", iconv.encode(clean, "utf-32le", { addBOM: true })],
  ["gzip", gzipSync(clean)],
  ["decimal commas", `sep=;\n${semicolons.replace("1234.5", "1.234,5").replace("3.25", "3,25")}`],
  ["accountants' numbers", clean.replace("1234.5", '"1,234.50"').replace("-3.25", "(3.25)")],
  ["spaces, and headers in capitals", 'ID | Name | Amount\n1  | "Zoë" | 1234.5\n2  | Li   | -3.25'],
  ["remarks and blank rows", `Exported:,today\n,,\n${clean.replace("\n2", "\n  \n2")},,\n`],
  ["names of groups and a row of units", `Who,,Money\n${clean.replace("\n", "\n,,€\n")}`],
  ["a repeated header and a last delimiter", clean.replace("\n2", "\nid,name,amount\n2").replaceAll("\n", ",\n")],
])("a file with %s gives the same table", async (_, content) => {
  const { types, rows } = await load(content);
  expect(types).toEqual({ id: "BIGINT", name: "VARCHAR", amount: "DOUBLE" });
  expect(rows.flat()).toEqual(["1", "Zoë", "1234.5", "2", "Li", "-3.25"]);
});

test("any text comes out as it went in, in the parsed rows and in the copied ones", async () => {
  const unit = fc.constantFrom(...'ab1 ,;"\\\t\n\r\0\x1en\u00a0é😀');
  const texts = await fc.sample(fc.string({ unit, minLength: 1, maxLength: 6 }), { numRuns: 20_000, seed: 1 });
  const written = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const { rows } = await load(`id,text,end\n${lines(texts.length, (i) => `${i},${written(texts[i] ?? "")},.`)}`);
  expect(rows.map((row) => row[1])).toEqual(texts);
});

test("rows that cross the reader's buffers are whole, and lines are counted across them", async () => {
  const row = `"${"é".repeat(5000)}\n${"x".repeat(5000)}"`;
  const content = `id,text\n${lines(2600, (i) => `${i},${row}`)}`;
  expect((await refused(`${content}1,2,3\n`)).findings[0]?.line).toBe(5202);
});

test("headers become distinct snake_case names, and stay as comments", async () => {
  const { columns } = await load("Order ID,orderId,order_id,_dlt_id,Größe (%),,userIDs\n1,2,3,4,5,6,7\n");
  expect(columns.map(({ name }) => name).join()).toBe(
    "order_id_2,order_id_3,order_id,_dlt_id,größe_pct,column_6,user_ids",
  );
  expect(columns.map(({ comment }) => comment).join()).toBe("Order ID,orderId,,,Größe (%),,userIDs");
});

test("years can be headers, but a first row of data needs a word from the user", async () => {
  expect(Object.keys((await load("land,2019,2020\nNO,5,6\n")).types)).toEqual(["2019", "2020", "land"]);
  expect((await refused("1,a\n2,b\n")).hint).toContain("turn off the option header");
  expect((await load("1,a\n2,b\n", { header: false })).types).toEqual({ column_1: "BIGINT", column_2: "VARCHAR" });
});

test("a file of one row is not taken for a header if that would lose a figure", async () => {
  expect((await refused("Bolt,East,365\n")).hint).toContain("turn off the option header");
  expect((await load("land,2019,2020\n")).rows).toEqual([]);
});

test("totals are neither loaded nor dropped unasked", async () => {
  const content = `${clean}Total,,1231.25\n`;
  expect((await refused(content)).message).toBe('Line 4: "Total, 1231.25" looks like a row of totals.');
  expect((await load(content, { skipFooter: 1 })).types.id).toBe("BIGINT");
  expect((await load(content, { skipFooter: 0 })).rowCount).toBe(3);
});

test("short rows and broken quotes are refused", async () => {
  expect((await refused(`${clean}3,Al`)).message).toBe('Line 4: "3, Al" has 2 values, but the table has 3 columns.');
  expect((await load(`${clean}3,Al`, { padRows: true })).rows[2]).toEqual(["3", "Al", null]);
  expect((await refused(`${clean}3,"Al,5\n4,Bo,6\n`)).message).toMatch(/^Line 4: .* has no closing quote/);
});

test("other habits of quoting are found", async () => {
  expect((await load('a,b\n"say \\"hi\\"",5" nail\n')).rows).toEqual([['say "hi"', '5" nail']]);
  expect((await load('a\tb\n"Weird Al" Y.\t1\n')).rows).toEqual([['"Weird Al" Y.', "1"]]);
});

test("options override what would be detected", async () => {
  const options = { skipRows: 2, delimiter: ":", trim: true, nullMarkers: ["n/a"], encoding: "windows-1251" };
  const { types, rows } = await load(iconv.encode("a,b\n1,2\nname:n\nИван :n/a\nОля:5\n", "windows-1251"), options);
  expect([types.n, ...rows.flat()]).toEqual(["BIGINT", "Иван", null, "Оля", "5"]);
});

test.each([
  ["windows-1252", "€ “José”", 3],
  ["windows-1254", "Iğdır", 3],
  ["cp850", "Müller", 3],
  ["shift_jis", "東京", 3],
  ["utf-16le", "Oslo", 1],
  ["utf-16be", "Oslo", 1],
])("%s is read if it is named, and otherwise refused with the line", async (encoding, name, line) => {
  const content = iconv.encode(`name,n\r\nRome,1\r\n${name},2\r\n`, encoding);
  expect((await load(content, { encoding })).rows[1]).toEqual([name, "2"]);
  expect(await refused(content)).toMatchObject({
    findings: [{ line }],
    hint: expect.stringContaining("the option encoding"),
  });
});

test("a byte that the encoding lacks is found, however late, and a byte-order mark goes before the option", async () => {
  const long = Buffer.from(`name\r\n${"Zoë\ufffd\r\n".repeat(30_000)}`);
  expect((await refused(Buffer.concat([long, Buffer.from("Jos\xe9\r\n", "latin1")]))).findings[0]?.line).toBe(30_002);
  expect((await refused(long.subarray(0, -3))).findings[0]?.line).toBe(30_001);
  expect((await load(`\ufeff${clean}`, { encoding: "windows-1252" })).rows[0]?.[1]).toBe("Zoë");
  expect((await refused(clean, { encoding: "klingon" })).message).toBe('There is no encoding "klingon".');
});

test("a row between the header and the data is skipped or loaded as the user says", async () => {
  const content = "item,qty\nname,boxes\nlamp,3\nrug,4\n";
  expect((await refused(content)).message).toMatch(/^Line 2: "name, boxes" doesn't fit the rows under it/);
  expect((await load(content, { skipAfterHeader: 1 })).types).toEqual({ item: "VARCHAR", qty: "BIGINT" });
  expect((await load(content, { skipRows: 1 })).types).toEqual({ name: "VARCHAR", boxes: "BIGINT" });
  expect((await load(content, { header: true })).rowCount).toBe(3);
});

test("totals are found under a long table too", async () => {
  const content = `id,amount\n${lines(20_000, (i) => `${i + 1},2.5`)},50000\n`;
  expect((await refused(content)).message).toBe('Line 20002: "50000" looks like a row of totals.');
});

test("1.500 among whole numbers is not taken for one and a half", async () => {
  expect((await refused("item\tqty\na\t12\nb\t1.500\n")).hint).toContain("the option decimalSeparator");
  expect((await load("item\tqty\na\t12.000\nb\t1.500\n")).rows[1]).toEqual(["b", "1.5"]);
});

test.each<[string, string | Buffer, RegExp]>([
  ["nothing", "", /is empty/],
  ["blank lines", "\n\n", /no rows/],
  ["a cut gzip stream", gzipSync(clean).subarray(0, -12), /cut short/],
  ["a web page", "<!DOCTYPE html><p>Sign in", /HTML/],
  ["bytes", Buffer.from(Array.from({ length: 128 }, (_, i) => (i * 37 + 2) % 128)), /not text/],
  ["too many columns", lines(2, () => "a,".repeat(2001)), /more than 2000 columns/],
  ["too long a value", `a,b\n1,${"x".repeat(8_000_001)}\n`, /^Line 2: .* 8000000 characters/],
])("a file of %s is refused", async (_, content, message) => {
  expect((await refused(content)).message).toMatch(message);
});

test("unpacking stops at its limit", async () => {
  expect((await refused(gzipSync(clean.repeat(1000)), { limits: { unpacked: 1000 } })).message).toContain("1KB");
});

test("real data needs no options", async () => {
  const dataset = (name: string) =>
    readFileSync(new URL(`../../../../node_modules/vega-datasets/data/${name}`, import.meta.url));
  const airports = await load(dataset("airports.csv"));
  expect([airports.rowCount, airports.types.latitude]).toEqual([3376, "DOUBLE"]);
  expect(airports.rows.map(([code]) => code)).toContain("0E8");
  const flights = await load(dataset("flights-2k.json"));
  expect(flights.rows[0]).toEqual(["2001-01-01 06:55:00", "-19", "1797", "LAX", "BNA"]);
});
