import { postgresTypes } from "@lakehouse/sql/postgres";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readOpening, readRequest } from "./frontend.ts";
import { readParameter } from "./parameters.ts";
import { csvRows, textRows } from "./rows.ts";
import { WireError } from "./wire-error.ts";

const options = { seed: 12, numRuns: 5000 };
// Zeros and small numbers make lengths and counts that fit.
const bytes = fc
  .array(fc.oneof(fc.constantFrom(0, 0, 0, 1, 3, 80, 83, 255), fc.nat(255)), { maxLength: 40 })
  .map((all) => Buffer.from(all));

function outcomeOf(read: () => unknown): "read" | "refused" {
  try {
    read();
    return "read";
  } catch (error) {
    if (error instanceof WireError) return "refused";
    throw error;
  }
}

test.each([
  ["a message", fc.tuple(fc.constantFrom(..."QpPBDCESHXF"), bytes).map((args) => () => readRequest(...args))],
  ["an opening", bytes.map((body) => () => readOpening(Buffer.concat([Buffer.of(0, 3, 0, 0), body])))],
  [
    "a parameter",
    fc.tuple(fc.constantFrom(...postgresTypes), bytes, fc.boolean()).map((args) => () => readParameter(...args)),
  ],
])("any bytes as %s are read, or refused with a reason", async (_, readings) => {
  const samples = await fc.sample(readings, options);
  expect(new Set(samples.map(outcomeOf))).toEqual(new Set(["read", "refused"]));
});

test("CSV gives the same rows wherever it is cut, and fails if it ends short", async () => {
  const cell = fc.option(fc.string({ unit: fc.constantFrom(...'",\n\ra é'), maxLength: 4 }));
  const tables = fc.integer({ min: 1, max: 3 }).chain((n) => fc.array(fc.array(cell, { minLength: n, maxLength: n })));
  const spell = (text: string | null) =>
    text === null || /^a+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
  const property = fc.asyncProperty(tables, fc.integer({ min: 1, max: 9 }), async (rows, step) => {
    const csv = Buffer.from(rows.map((row) => `${row.map(spell).join()}\n`).join(""));
    async function* cut() {
      for (let at = 0; at < csv.length; at += step) yield csv.subarray(at, at + step);
    }
    const framed = (count: number) => Array.fromAsync(csvRows(cut(), rows[0]?.length ?? 1, count));
    expect(Buffer.concat(await framed(rows.length))).toEqual(textRows(rows)[0]);
    await expect(framed(rows.length + 1)).rejects.toThrow("ended after");
  });
  await fc.assert(property, { ...options, numRuns: 300 });
});
