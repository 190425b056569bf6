import { describe, expect, test } from "vitest";
import { mergeRound, rewriteThreshold } from "./rounds.ts";

const target = 128 * 2 ** 20;

describe("a round of merging", () => {
  const round = (files: number, size: number, groups = 1, tier = 0) =>
    mergeRound({ tableId: 1, tier, groups, files, bytes: files * size, largest: size }, target);

  test("opens about 500 files, however many there are", () => {
    expect(round(600_000, 400)).toEqual({ minBytes: 0n, maxBytes: 2n ** 20n, targetBytes: 200_000n, maxOutputs: 1 });
  });

  test("writes about two files of the target size at most", () => {
    expect(round(1000, target / 8, 1, 2)).toMatchObject({ targetBytes: BigInt(target), maxOutputs: 2 });
  });

  test("takes many partitions at once", () => {
    expect(round(2000, 400, 1000).maxOutputs).toBe(32);
  });

  test("doesn't pass over its largest file", () => {
    const skewed = { tableId: 1, tier: 0, groups: 1, files: 10_000, bytes: 5_000_000, largest: 1_000_000 };
    expect(mergeRound(skewed, target).targetBytes).toBeGreaterThan(skewed.largest);
  });
});

describe("the threshold of a rewrite", () => {
  const files = (bytes: number, ...percents: number[]) =>
    percents.map((deleted) => ({ tableId: 1, rows: 100, deleted, bytes }));

  test.each([
    ["spares files with few deleted rows", files(target, 19, 1), undefined],
    ["takes those with a fifth", files(target / 4, 90, 20, 19), 0.2],
    ["stops where the output would pass the target size", files(target, 60, 50, 40), 0.5],
    ["takes one file, however large", files(9 * target, 30, 25), 0.3],
    ["spares a few small files", files(1000, 7, 6, 5, 4, 3, 2, 1), undefined],
    ["takes many small files, which could never be merged", files(1000, 8, 7, 6, 5, 4, 3, 2, 1), 0.01],
  ])("%s", (_, holed, threshold) => expect(rewriteThreshold(holed, target)).toBe(threshold));
});
