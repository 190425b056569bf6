/** Chooses a compaction's next commit, so that each is bounded in memory and in how long writers wait for it. Pure. */
import type { Holed, Mergeable } from "@lakehouse/ducklake";

type Sizes = Omit<Holed, "name">;

const maxFiles = 500;
const maxOutputs = 32;
const rewriteShare = 0.2;
const manySmallFiles = 8;

/**
 * Size limits of the merge tiers. Files merge only within a tier, so a large one isn't rewritten for each new row.
 * Files of a quarter of the target size or more are never merged, which preserves clustering.
 */
export function tierBounds(targetBytes: number): number[] {
  return [128, 16, 4].map((part) => Math.ceil(targetBytes / part));
}

export function mergeRound({ tier, groups, files, bytes, largest }: Mergeable, targetBytes: number) {
  const bounds = [0, ...tierBounds(targetBytes)];
  const average = bytes / files;
  // Only the output size limits how many files DuckLake merges into one. It skips inputs that reach that size.
  const outputBytes = Math.min(targetBytes, Math.max(Math.ceil(average * maxFiles), largest + 1));
  const inputs = Math.min(files / groups, outputBytes / average);
  const outputs = Math.min(maxOutputs, maxFiles / inputs, (2 * targetBytes) / (inputs * average));
  return {
    minBytes: BigInt(bounds[tier] ?? 0),
    maxBytes: BigInt(bounds[tier + 1] ?? 0),
    targetBytes: BigInt(outputBytes),
    maxOutputs: Math.max(1, Math.floor(outputs)),
  };
}

/** The limits for a merge that is given an explicit list of files. */
export function mergeLimits({ tier }: Mergeable, targetBytes: number) {
  return { tier, groups: maxOutputs, files: maxFiles, bytes: 2 * targetBytes };
}

export function shareOf({ deleted, rows }: Sizes): number {
  return Math.min(deleted / rows, 1);
}

/**
 * Returns the next rewrite's `delete_threshold`, or undefined if none is due. DuckLake joins all files that reach it
 * into one. `files` must be in descending order of their deleted fraction. A file with deletes is never merged, so once
 * there are many small ones, they are rewritten however few rows they have lost.
 */
export function rewriteThreshold(files: Sizes[], targetBytes: number, least = rewriteShare): number | undefined {
  const isSmall = ({ bytes }: Sizes): boolean => bytes < targetBytes / 16;
  const crowded = files.filter(isSmall).length >= manySmallFiles;
  const due = files.slice(0, files.findLastIndex((file) => shareOf(file) >= least || (crowded && isSmall(file))) + 1);
  let [threshold, bytes]: [number | undefined, number] = [undefined, 0];
  for (const file of due.slice(0, maxFiles)) {
    bytes += file.bytes * (1 - shareOf(file));
    if (threshold !== undefined && bytes > targetBytes) break;
    threshold = shareOf(file);
  }
  return threshold;
}
