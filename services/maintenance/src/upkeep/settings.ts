import { count } from "@lakehouse/runtime";
import { z } from "zod";

export const upkeepSettings = {
  LAKEHOUSE_UPKEEP_SECONDS: count
    .max(7 * 86_400)
    .default(3600)
    .describe("How often the pass runs, and the check of integrity."),
  LAKEHOUSE_UPKEEP_SMALL_FILES: count
    .default(100)
    .describe("A table is compacted without waiting for the pass once that would save this many files."),
  LAKEHOUSE_FILE_GRACE_SECONDS: count
    .max(366 * 86_400)
    .default(86_400)
    .describe(
      "How long a file that no version needs stays in storage. It must be more than twice the longest statement or job step.",
    ),
  LAKEHOUSE_ORPHAN_LIMIT: z.coerce
    .number()
    .int()
    .min(0)
    .default(1000)
    .describe("A sweep that finds more orphans than this deletes none, and fails."),
  LAKEHOUSE_LISTING_LIMIT: count
    .default(10_000_000)
    .describe("The most files that a check of integrity, or a sweep, lists in one project."),
  LAKEHOUSE_IDEMPOTENCY_KEY_DAYS: count
    .min(30)
    .max(36_500)
    .default(400)
    .describe("How long a write's idempotency key is remembered."),
};
