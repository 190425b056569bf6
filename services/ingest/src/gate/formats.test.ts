import { int96, oneValueParquet } from "@lakehouse/testing";
import { describe, expect, test } from "vitest";
import { useGate } from "./testing/harness.ts";
import { styled, workbook, zip } from "./testing/workbook.ts";

const { load, refused, parquet } = useGate();

describe("JSON", () => {
  test.each([
    ["lines", '{"a":1}\r\n\r\n{"a":2}'],
    ["a list", '[\n {"a": 1},\n {"a": 2}\n]'],
    ["a list under the only key", '{"data": [{"a":1}, {"a":2}]}'],
  ])("records can be %s", async (_, content) => {
    expect((await load(content)).rows).toEqual([["1"], ["2"]]);
  });

  test("a document with more than its records is one row, unless their key is named", async () => {
    const content = '{"page": 1, "data": [{"a":1}, {"a":2}], "next": null}';
    expect((await load(content)).notes.join()).toContain('the option records as "data"');
    expect((await load(content, { records: "data" })).rows).toEqual([["1"], ["2"]]);
  });

  test("strings stay strings, and nested values are typed only where that is exact", async () => {
    const { types, rows } = await load(
      '{"s":"12","e":"","l":[1,2.5],"o":{"a b":[{"c":true}]},"big":[9007199254740993,0.5],"cased":{"a":1,"A":2}}',
    );
    const nested = 'STRUCT("a b" STRUCT("c" BOOLEAN)[])';
    expect(types).toEqual({ s: "VARCHAR", e: "VARCHAR", l: "DOUBLE[]", o: nested, big: "JSON", cased: "JSON" });
    expect(rows).toEqual([
      ["12", "", "[1.0, 2.5]", "{'a b': [{'c': true}]}", "[9007199254740993,0.5]", '{"a":1,"A":2}'],
    ]);
  });

  test.each([
    ['{"a":1}\n{"a":2,"a":3}', 'Line 2: "a" is a key twice in one object.'],
    ['[{"a":1},\n{"a":', "Line 2: The JSON is cut short: expected a value."],
    ['{"a":1}\n{"a":01}', 'Line 2: "1}" is not valid JSON: expected a comma or }.'],
    ['// today\n{"a": 1, "b": 2}\n{"a": 3, "b": 4}', 'Line 1: "// today" is not a JSON record.'],
    ['\nOur export\n[\n  {\n    "a": 1\n  }\n]', 'Line 2: "Our export" is not a JSON record.'],
    ['{"a":1}\n7', 'Line 2: "7" is not a record.'],
    ['{"a":"\\ud800"}', 'Line 1: "\\\\ud800" has an escape that is no character.'],
    [`{"a":${"[".repeat(5000)}`, "Line 1: The JSON is nested more than 32 deep."],
  ])("%.30s is refused", async (content, message) => {
    expect((await refused(content)).message).toBe(message);
  });
});

describe("xlsx", () => {
  test("text among number cells follows the habit of the other text, and leaves the number cells as they are", async () => {
    const sheet = (price: string, qty: string) =>
      workbook({
        S: [
          ["qty", "price"],
          [3, price],
          [1.125, price],
          [qty, price],
        ],
      });
    const quantities = async (...given: Parameters<typeof load>) => (await load(...given)).rows.map(([qty]) => qty);
    expect(await quantities(sheet("1.249,5", "1.500"))).toEqual(["3.0", "1.125", "1500.0"]);
    expect(await quantities(sheet("1.249,5", "1,500"))).toEqual(["3.0", "1.125", "1.5"]);
    expect(await quantities(sheet("1,249.5", "1.500"))).toEqual(["3.0", "1.125", "1.5"]);
    expect(await quantities(sheet("free", "1,500"))).toEqual(["3.0", "1.125", "1500.0"]);
    expect(await quantities(sheet("free", "1.500"), { decimalSeparator: "," })).toEqual(["3.0", "1.125", "1500.0"]);
    expect(await quantities(sheet("free", "1.2.3"))).toEqual(["3", "1.125", "1.2.3"]);
    expect((await refused(sheet("free", "1.500"))).findings).toMatchObject([{ line: 4, value: "1.500" }]);
  });

  test("a header is found under remarks, and under the names of groups", async () => {
    const table = [
      ["Item", "Qty", "Price", "Sold"],
      ["lamp", 3, 9.5, styled(45296, "dd")],
      ["rug", 4, 20, styled(45328, "dd")],
    ];
    for (const above of [
      [["Stock"], ["By", "Finance", "Region", "North"], []],
      [["Product", "Figures", null, "Dates"]],
    ]) {
      const { types } = await load(workbook({ S: [...above, ...table] }));
      expect(types).toEqual({ item: "VARCHAR", qty: "BIGINT", price: "DOUBLE", sold: "DATE" });
    }
  });

  test("cells are what the sheet shows them to be", async () => {
    const cell = (attributes: string, content: string) => ({ attributes, content });
    const values = [
      [styled(45306.4375, "yyyy"), "2024-01-15 10:30:00"],
      [styled(0.75, "h:mm"), "18:00:00"],
      [styled(1.5, "[h]"), "36:00:00"],
      [styled(501, "00000"), "00501"],
      [styled(2.5, "0.0"), "2.5"],
      [cell("", "<f>A1/10</f><v>0.10000000000000001</v>"), "0.1"],
      [cell('t="b"', "<v>1</v>"), "true"],
      [cell('t="e"', "<v>#DIV/0!</v>"), "#DIV/0!"],
      [cell('t="inlineStr"', "<is><r><t>a &amp;</t></r><r><t>_x000A_b</t></r><rPh><t>no</t></rPh></is>"), "a &\nb"],
    ] as const;
    const { rows } = await load(workbook({ S: [values.map((_, i) => `c${i}`), values.map(([given]) => given)] }));
    expect(rows).toEqual([values.map(([, shown]) => shown)]);
  });

  test("the first sheet with a table is read, or the one that is named", async () => {
    const file = workbook({ Cover: [["Read me"]], One: [["Title"], [], ["a", "b"], [1, 2]], Two: [["a"], [3]] });
    const first = await load(file);
    expect([first.rows, first.notes[0]]).toEqual([[["1", "2"]], 'Read the sheet "One", and not "Cover", "Two".']);
    expect((await load(file, { sheet: "two" })).rows).toEqual([["3"]]);
    expect((await refused(file, { sheet: "4" })).hint).toContain('"Cover", "One", "Two"');
  });

  test("what can't be read whole is refused", async () => {
    const file = workbook({ S: [["a"], [{ attributes: "", content: "<f>1+1</f><v/>" }]] });
    expect((await refused(file)).message).toBe('Line 2, column "A2": The formula has no saved result.');
    expect((await refused(file.subarray(0, -40))).message).toContain("damaged");
    expect((await refused(workbook({ S: [["x".repeat(9000)]] }), { limits: { workbook: 5000 } })).message).toContain(
      "5KB",
    );
    expect((await refused(zip({ "a.csv": "a\n1\n" }))).message).toContain("not an .xlsx workbook");
  });

  test("bytes after the archive are ignored, but a part must have its declared size and checksum", async () => {
    const file = workbook({ S: [["a"], [1]] });
    expect((await load(Buffer.concat([file, Buffer.from("\r\n")]))).rows).toEqual([["1"]]);
    const offsets = { checksum: 16, size: 24 };
    for (const offset of Object.values(offsets)) {
      const changed = Buffer.from(file);
      changed.writeUInt32LE(10, file.indexOf("PK\x01\x02") + offset);
      expect((await refused(changed)).message).toContain("damaged");
    }
  });

  test.each([
    ["a\vb", "disallowed character"],
    ["&nbsp;", "undefined entity"],
    ["<r>".repeat(40), "nested more than 32 deep"],
  ])("XML with %j is refused with the cause", async (text, cause) => {
    expect((await refused(workbook({ S: [["a"], [text]] }))).hint).toContain(cause);
  });

  test("a binary workbook is not called damaged", async () => {
    const file = zip({
      "_rels/.rels": '<Relationship Type="x/officeDocument" Target="xl/workbook.bin"/>',
      "xl/workbook.bin": "\x83\x01\0",
    });
    expect((await refused(file)).message).toContain("not an .xlsx workbook");
  });
});

describe("Parquet", () => {
  test("types are kept, except those that a table can't hold", async () => {
    const { types, rows } = await load(
      await parquet(`SELECT 1::INT AS "Row No", '007' AS line, INTERVAL 1 DAY AS span`),
    );
    expect([types, rows]).toEqual([{ row_no: "INTEGER", line: "VARCHAR", span: "VARCHAR" }, [["1", "007", "1 day"]]]);
  });

  test("nanoseconds in UTC aren't cut off", async () => {
    const local = await parquet("SELECT '2024-01-01 00:00:00.123456789'::TIMESTAMP_NS a, '2024-01-01'::TIMESTAMP_NS b");
    const inUtc = Buffer.from(local.toString("latin1").replaceAll("\x8c\x12\x1c\x3c", "\x8c\x11\x1c\x3c"), "latin1");
    expect((await load(inUtc)).rows).toEqual([["2024-01-01 00:00:00.123456789", "2024-01-01 00:00:00+00"]]);
  });

  test("nor are those of a time of day", async () => {
    // DuckDB writes no such times, so timestamps of the epoch's first day are relabelled.
    const stamps = await parquet("SELECT make_timestamp_ns(1500000001) a, make_timestamp_ns(1500000000) b");
    const times = Buffer.from(stamps.toString("latin1").replaceAll("\x8c\x12\x1c\x3c", "\x7c\x12\x1c\x3c"), "latin1");
    const { types, rows } = await load(times);
    expect([types, rows]).toEqual([{ a: "VARCHAR", b: "TIME" }, [["00:00:01.500000001", "00:00:01.5"]]]);
  });

  test("values convert to a table's types, or are refused", async () => {
    const file = await parquet("FROM (VALUES (1.0::DOUBLE, NULL::DATE, 'é'::VARCHAR), (2.5, NULL, 'x')) t(a, b, c)");
    const { types } = await load(file, { target: { a: "DECIMAL(4,2)", b: "BOOLEAN" } });
    expect(types).toEqual({ a: "DECIMAL(4,2)", b: "BOOLEAN", c: "VARCHAR" });
    expect((await refused(file, { target: { c: "DATE" } })).findings[0]).toMatchObject({
      line: 1,
      column: "c",
      value: "é",
    });
  });

  test("nor are those of a legacy INT96 timestamp, whose range stays whole if it has none", async () => {
    const rowsOf = async (nanoseconds: bigint, day: number) =>
      (await load(oneValueParquet(int96(nanoseconds, day)))).rows;
    expect(await rowsOf(1_000_000_001n, 2_440_589)).toEqual([["1970-01-02 00:00:01.000000001"]]);
    expect(await rowsOf(1000n, 5_373_484)).toEqual([["9999-12-31 00:00:00.000001"]]);
  });

  test("a VARIANT is refused if it has nanoseconds in UTC", async () => {
    async function file(nanoseconds: number): Promise<Buffer> {
      // A first value of another type keeps the object from being shredded.
      const values = `[1::VARIANT, {seen: [make_timestamp_ns(${nanoseconds})]}::VARIANT]`;
      const written = await parquet(
        `SELECT unnest(${values}) AS v`,
        ", COMPRESSION uncompressed, SHREDDING {v: 'INT'}",
      );
      // The engine writes only local timestamps of nanoseconds (type 19), so it is relabelled as one in UTC (18).
      const stamp = Buffer.from(BigInt64Array.of(BigInt(nanoseconds)).buffer).toString("latin1");
      return Buffer.from(written.toString("latin1").replaceAll(`\x4c${stamp}`, `\x48${stamp}`), "latin1");
    }
    expect((await load(await file(1000))).rows[1]).toEqual([expect.stringContaining("00:00:00.000001+00")]);
    expect((await refused(await file(1001))).message).toMatch(/^Column "v": .* UTC with nanoseconds/);
  });

  test("a nested INT96 timestamp is refused if it has nanoseconds", async () => {
    const file = (nanoseconds: bigint): Buffer => oneValueParquet({ ...int96(nanoseconds), nested: true });
    expect((await load(file(1000n))).rows).toEqual([["{'v': '1970-01-01 00:00:00.000001'}"]]);
    expect((await refused(file(1001n))).message).toMatch(/^Column "v": .* INT96 timestamps with nanoseconds/);
  });

  test("an encoding or a codec that can't be read is named", async () => {
    const plain = { type: "INT64", value: Buffer.from(BigInt64Array.of(7n).buffer) } as const;
    expect((await load(oneValueParquet(plain))).rows).toEqual([["7"]]);
    expect((await refused(oneValueParquet({ ...plain, encoding: "BYTE_STREAM_SPLIT" }))).message).toMatch(
      /^Column "v": .* BYTE_STREAM_SPLIT/,
    );
    expect((await refused(oneValueParquet({ ...plain, codec: "LZ4" }))).message).toMatch(/^Column "v": .* codec LZ4/);
  });

  test("geometries keep their heights and measures, also within other types", async () => {
    const texts = ["POINT M (1 2 3)", "POINT Z (1 2 3)", "LINESTRING ZM (1 2 3 4, 5 6 7 8)"];
    const values = texts.map((text, index) => `'${text}'::GEOMETRY AS g${index}`);
    const { rows } = await load(await parquet(`SELECT ${values}, [g0] AS list`));
    expect(rows).toEqual([[...texts, "['POINT M (1 2 3)']"]]);
  });

  test("a damaged file is refused without its path", async () => {
    const { message } = await refused((await parquet("SELECT 1")).subarray(0, -10));
    expect(message).toBe("The Parquet file is damaged, cut short or encrypted.");
  });
});
