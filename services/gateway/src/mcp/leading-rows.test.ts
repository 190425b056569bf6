import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { leadingRows } from "./leading-rows.ts";

test("wherever the limit falls, the rows are the whole ones before it", async () => {
  const rows = [["a]", 1], ['"],[', null], ["\\", [[1], []]], ["é😀", { "]": ["["] }], []];
  const bytes = Buffer.from(JSON.stringify(rows));
  const bytesUpTo = (index: number) => Buffer.byteLength(JSON.stringify(rows.slice(0, index + 1))) - "]".length;
  for (let limit = 1; limit <= bytes.length; limit++) {
    const data = Readable.from([bytes.subarray(0, 9), bytes.subarray(9, 40), bytes.subarray(40)]);
    expect(await leadingRows(data, limit)).toEqual({
      rows: rows.filter((_, index) => bytesUpTo(index) <= limit),
      cut: limit < bytes.length,
    });
  }
});
