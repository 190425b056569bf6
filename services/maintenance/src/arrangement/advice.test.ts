import { AdviceKind } from "@lakehouse/proto/lakehouse/v1/arrangements_pb";
import { expect, test } from "vitest";
import { advise } from "./advice.ts";
import { filesOpened } from "./look-ups.ts";

test.each([
  ["INTEGER", "1..9 10..99 100..999", 1],
  ["INTEGER", "-1..90 2..99 3..100", 3],
  ["BIGINT", "9007199254740992..9007199254740992 9007199254740993..9007199254740993", 1],
  ["DECIMAL(4,2)", "-0.50..9.99 10.00..20.00", 1],
  ["DOUBLE", "-inf..inf 1e-3..1e10", 1.5],
  ["VARCHAR", "a..b b1..\uffff 😀..😁", 1],
  ["DATE", "2029-12-30..2030-01-02 2029-12-29..2030-01-05", 2],
  ["VARCHAR", "a..b c..d ?", 2],
  ["INTEGER", "", 0],
])("a look-up on %s in %s opens %d files", (type, ranges, opened) => {
  const files = (ranges.match(/\S+/g) ?? []).map((range) => {
    const [min = null, max = null] = range === "?" ? [] : range.split("..");
    return { min, max, values: 10, bucket: null };
  });
  const onlyNulls = { min: null, max: null, values: 0, bucket: null };
  expect(filesOpened([...files, onlyNulls], type)).toBe(opened);
});

const tidy = {
  count: 20,
  bytes: 0,
  rows: 100,
  deletedRows: 0,
  partitions: 1,
  mergeable: 0,
  misplaced: 0,
  unclustered: 0,
};
const { CLUSTER, COMPACT, REWRITE } = AdviceKind;

test.each([
  ["nobody filters", {}, { a: [20, 0] }, undefined, []],
  ["the dearest filter", {}, { a: [20, 5], b: [4, 9] }, undefined, [[CLUSTER, "a"]]],
  ["a cheap filter is used more", {}, { a: [20, 5], b: [1, 9] }, undefined, []],
  ["one file in each partition", { partitions: 20 }, { a: [20, 5] }, undefined, []],
  ["another column is used more than the key", {}, { a: [20, 5], b: [1, 2] }, "b", [[CLUSTER, "a"]]],
  ["files were added", { unclustered: 3 }, { a: [4, 5] }, "a", [[REWRITE]]],
  ["files were added in order", { unclustered: 3 }, { a: [1, 5] }, "a", []],
  ["a heavy value", {}, { a: [4, 5] }, "a", []],
  ["small files", { mergeable: 19 }, {}, undefined, [[COMPACT]]],
  ["deleted rows", { deletedRows: 50 }, {}, undefined, [[COMPACT]]],
  ["deleted rows, clustered", { deletedRows: 50 }, { a: [1, 0] }, "a", [[REWRITE]]],
])("advice where %s", (_, files, columns, key, expected) => {
  const costs = Object.entries<number[]>(columns).map(([column, [opened = 0, filters = 0]]) => ({
    ...{ column, filters },
    filesOpened: opened,
  }));
  const advice = advise({ ...tidy, ...files }, costs, key);
  expect(advice.map(({ kind, column }) => (column ? [kind, column] : [kind]))).toEqual(expected);
});
