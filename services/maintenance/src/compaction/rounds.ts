/** Chooses a compaction's next commit, so that each is bounded in memory and in how long writers wait for it. Pure. */
import type { Holed, Mergeable } from "@lakehouse/ducklake";

type Sizes = Omit<Holed, "name">;

const maxFiles = 500;
const maxOutputs = 32;
const rewriteShare = 0.2;
const manySmallFiles = 8;

/**
 * Files merge only with those of their own tier, so that a large one isn't written again for each new row. Those from
 * a quarter of the target size are left alone, which spares what clustering made.
 */
export function tierBounds(targetBytes: number): number[] {
  return [128, 16, 4].map((part) => Math.ceil(targetBytes / part));
}

export function mergeRound({ tier, groups, files, bytes, largest }: Mergeable, targetBytes: number) {
  const bounds = [0, ...tierBounds(targetBytes)];
  const average = bytes / files;
  // DuckLake has no limit on an output's inputs, other than its size. It passes over files that reach that size alone.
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

/** The most that a merge takes on when it is told its files. */
export function mergeLimits({ tier }: Mergeable, targetBytes: number) {
  return { tier, groups: maxOutputs, files: maxFiles, bytes: 2 * targetBytes };
}

export function shareOf({ deleted, rows }: Sizes): number {
  return Math.min(deleted / rows, 1);
}

/**
 * The share of deleted rows from which files are rewritten next, if any need it. DuckLake makes one file of all that
 * reach it. `files` are in descending order of that share. A file with a deleted row is never merged, so small ones are
 * rewritten for however few, once there are many.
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
