import { Cursor, readSource } from "@lakehouse/sql";
import { typeNamed } from "@lakehouse/sql/postgres";
import { expect, test } from "vitest";
import { binaryHeader } from "./binary-format.ts";
import { BinaryReader } from "./binary-reader.ts";
import { takeOptions } from "./options.ts";
import type { Reader } from "./reader.ts";
import { TextReader } from "./text-reader.ts";

const columns = ["a", "b"].map((name) => ({ name, type: typeNamed("text"), modifier: -1 }));
const textReader = (options: string) => (): Reader =>
  new TextReader(takeOptions(new Cursor(readSource(options)), "in", new Map()), columns);
const binaryRow = "\0\x02\0\0\0\x02ab\xff\xff\xff\xff";

test.each([
  ["text", textReader("(HEADER)"), "a\tb\r\n\\\\\t\\N\r\nx\\\ny\t\\101\r\n\\.\r\n"],
  ["CSV", textReader("CSV"), '"a""\r\n",""""\r\n,"x"\r\n"",last'],
  ["CSV with an escape", textReader("CSV ESCAPE '\\'"), '"a\\"\n","\\\\"\n\\,b\n'],
  ["binary", () => new BinaryReader(columns), `${binaryHeader.toString("latin1")}${binaryRow}${binaryRow}\xff\xff`],
])("%s gives the same rows wherever its bytes are cut", (_, open, data) => {
  function stagedWithCutAt(cut: number): { rows: number; file: Buffer } {
    const reader = open();
    const bytes = Buffer.from(data, "latin1");
    reader.read(bytes.subarray(reader.read(bytes.subarray(0, cut), false)), true);
    return { rows: reader.rows.row, file: Buffer.concat(reader.rows.end()) };
  }
  const whole = stagedWithCutAt(0);
  expect(whole.rows).toBeGreaterThan(1);
  for (let cut = 1; cut <= data.length; cut++) expect(stagedWithCutAt(cut), `at ${cut}`).toEqual(whole);
});
