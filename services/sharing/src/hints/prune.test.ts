import { type ExportedFile, statisticsText } from "@lakehouse/plans";
import { deltaField } from "@lakehouse/sql";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readHints } from "./predicates.ts";
import { prune } from "./prune.ts";

type Cell = number | null;
type Tree = { json: object; holds(cell: Cell): boolean | null };

const file = (min: string, max: string): ExportedFile => ({
  ...{ key: "", size: 1, rowCount: 2 },
  columns: [{ nullCount: 0, bounds: [min, max] }],
});

test.each([
  ["long", "9007199254740993", "9007199254740993", "c > 9007199254740992", true],
  ["long", "1", "5", "(5 < `C`)", false],
  ["long", "1", "5", "c = '9'", true],
  ["long", "1", "5", "c IS NULL", false],
  ["long", "1", "5", "c = 9) OR (c = 1", true],
  ["long", "1", "5", "other = 9", true],
  ["decimal(2,2)", "-.50", ".25", "c < -0.5", false],
  ["decimal(2,2)", "-.50", ".25", "c <= -0.5", true],
  ["float", "0.1", "0.1", "c > 0.1", true],
  ["float", "0.1", "0.1", "c > 0.11", false],
  ["double", "-inf", "1.0", "c < -5", true],
  ["string", "\uffff", "\uffff", "c > '😀'", false],
  ["string", "10", "10", "c = 10.0", true],
  ["string", "a", "b", "c = 'a''s'", true],
  ["boolean", "0", "0", "c = TRUE", false],
  ["date", "2020-01-01", "2020-02-01", "c > DATE '2020-02-01'", false],
  ["date", "0044-03-15 (BC)", "2020-02-01", "c < '0001-01-01'", true],
  [
    "timestamp",
    "2020-01-01 00:00:00+00",
    "2020-01-01 10:00:00.000002+00",
    "c > '2020-01-01T12:00:00.000001+02:00'",
    true,
  ],
  ["timestamp", "2020-01-01 00:00:00+00", "2020-01-01 10:00:00+00", "c > '2020-01-01T10:00:00Z'", false],
  ["timestamp", "2020-01-01 00:00:00+00", "2020-01-01 10:00:00+00", "c > '2020-01-01 11:00:00'", true],
])("a file of %s from %s to %s is kept for %s: %s", (type, min, max, sql, kept) => {
  const fields = [deltaField("c", type)];
  expect(prune([file(min, max)], fields, readHints([sql], ""))).toHaveLength(Number(kept));
  expect(JSON.parse(statisticsText(file(min, max), fields))).toMatchObject({ numRecords: 2, nullCount: { c: 0 } });
});

const column = { op: "column", name: "c", valueType: "int" };
const comparisons: Record<string, (a: number, b: number) => boolean> = {
  equal: (a, b) => a === b,
  lessThan: (a, b) => a < b,
  lessThanOrEqual: (a, b) => a <= b,
  greaterThan: (a, b) => a > b,
  greaterThanOrEqual: (a, b) => a >= b,
};
const small = fc.integer({ min: -3, max: 3 });

const { tree } = fc.letrec<{ tree: Tree }>((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    fc
      .tuple(fc.constantFrom(...Object.entries(comparisons)), small, fc.boolean())
      .map(([[op, holds], value, flipped]): Tree => {
        const children = [column, { op: "literal", value: String(value), valueType: "int" }];
        return {
          json: { op, children: flipped ? children.toReversed() : children },
          holds: (cell) => (cell === null ? null : flipped ? holds(value, cell) : holds(cell, value)),
        };
      }),
    fc.constant<Tree>({ json: { op: "isNull", children: [column] }, holds: (cell) => cell === null }),
    fc.constant<Tree>({ json: { op: "isEven", children: [column] }, holds: (cell) => cell !== null && cell % 2 === 0 }),
    tie("tree").map(
      ({ json, holds }): Tree => ({
        json: { op: "not", children: [json] },
        holds: (cell) => (holds(cell) === null ? null : !holds(cell)),
      }),
    ),
    fc.tuple(fc.boolean(), tie("tree"), tie("tree")).map(
      ([decisive, ...parts]): Tree => ({
        json: { op: decisive ? "or" : "and", children: parts.map(({ json }) => json) },
        holds(cell) {
          const values = parts.map(({ holds }) => holds(cell));
          return values.includes(decisive) ? decisive : values.includes(null) ? null : !decisive;
        },
      }),
    ),
  ),
}));

test("whatever the predicate and the limit, enough matching rows are left", async () => {
  const tables = fc.array(fc.array(fc.option(small), { minLength: 1, maxLength: 3 }), { maxLength: 5 });
  let pruned = 0;
  const property = fc.property(
    tables,
    tree,
    fc.option(fc.nat(6), { nil: undefined }),
    (table, { json, holds }, limit) => {
      const files = table.map((cells) => {
        const values = cells.filter((cell) => cell !== null);
        const bounds: [string, string] = [String(Math.min(...values)), String(Math.max(...values))];
        const columns = [{ nullCount: cells.length - values.length, bounds: values.length > 0 ? bounds : undefined }];
        return { key: "", size: cells.filter(holds).length, rowCount: cells.length, columns };
      });
      const kept = prune(files, [deltaField("c", "integer")], readHints([], JSON.stringify(json)), limit);
      const matches = (some: ExportedFile[]) => some.reduce((sum, { size }) => sum + size, 0);
      expect(matches(kept)).toBeGreaterThanOrEqual(Math.min(matches(files), limit ?? Number.POSITIVE_INFINITY));
      pruned += files.length - kept.length;
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 2000 });
  expect(pruned).toBeGreaterThan(1000);
});
