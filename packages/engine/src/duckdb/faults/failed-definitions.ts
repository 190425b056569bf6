/** Commits that DuckLake sends to Postgres, although they can only fail there. */
import { LakehouseError } from "@lakehouse/runtime/errors";

/** What to tell the caller, if the message is that of such a commit. */
export function explainRefusedCommit(message: string): LakehouseError | undefined {
  const [, problem] = /ERROR: +lakehouse refuses the definition: ([^\n]*)/.exec(message) ?? [];
  if (problem) {
    return new LakehouseError(
      "INVALID_STATEMENT",
      `The definition would leave the table unreadable: ${problem}. Nothing was applied.`,
      { hint: "Make the table that you want with CREATE OR REPLACE TABLE … AS SELECT." },
    );
  }
  // A partition's value is pasted into SQL, which ends at a NUL.
  if (!/unterminated quoted string.*ducklake_file_partition_value/s.test(message)) return undefined;
  return new LakehouseError("INVALID_VALUE", "A partition's value can't hold a NUL character. Nothing was applied.", {
    hint: "Remove it with replace(value, chr(0), ''), or partition by bucket(n, column).",
  });
}
