import { expect, test } from "vitest";
import { EngineError } from "./engine-error.ts";
import { explainFailure } from "./failure.ts";

const limits = { LAKEHOUSE_MEMORY_LIMIT: 2e9, LAKEHOUSE_SPILL_LIMIT: 20e9 };
const explain = (type: string, message: string) =>
  explainFailure(new EngineError({ type, message }), limits, ["/lake/_"]);

test("a caller's own fault is told in DuckDB's words, without the rewritten SQL", () => {
  expect(explain("Binder", 'Referenced column "x" not found\n\nLINE 1: SELECT x FROM (a policy)')).toMatchObject({
    reason: "INVALID_STATEMENT",
    message: 'Referenced column "x" not found',
  });
});

test.each([
  ["IO", 'Cannot open file "/lake/_tables/hidden.parquet": No such file or directory', "MISSING_DATA_FILES"],
  ["IO", 'No files found that match the pattern "/lake/_tables/hidden-delete.parquet"', "MISSING_DATA_FILES"],
  ["HTTP", "HTTP GET error on 'http://store/hidden.parquet' (HTTP 404)", "MISSING_DATA_FILES"],
  ["HTTP", "HTTP PUT error on 'http://store/hidden.parquet' (HTTP 503)", "UNAVAILABLE"],
  ["Invalid Input", "No magic bytes found at end of file '/lake/_tables/hidden.parquet'", "INTERNAL"],
  ["Binder", 'Failed to get data file list from DuckLake: Referenced column "hidden" not found', "INTERNAL"],
  ["Invalid", 'Failed to execute query "SELECT hidden": server closed the connection unexpectedly', "UNAVAILABLE"],
  ["TransactionContext", 'Failed to commit: Failed to execute query "COMMIT hidden": ', "UNAVAILABLE"],
  ["Invalid", 'Failed to execute query "SELECT hidden": SSL SYSCALL error: EOF detected', "UNAVAILABLE"],
  ["Lost", "It ended with SIGSEGV. hidden", "ENGINE_LOST"],
  ["Out of Memory", "failed to offload hidden: set by the 'max_temp_directory_size' setting", "SPILL_LIMIT"],
  ["Out of Memory", "could not allocate hidden", "MEMORY_LIMIT"],
  ["A Type Of The Future", "hidden", "INTERNAL"],
])("%s: %s is %s, and none of it is shown", (type, message, reason) => {
  const error = explain(type, message);
  expect(error.reason).toBe(reason);
  expect(`${error.message} ${error.hint}`).not.toContain("hidden");
});

test("what is logged of a failed commit holds no value", () => {
  const message = `Failed to commit: Failed to execute query "INSERT INTO stats VALUES ('Alice')": ERROR: bad 'Bob'\nDETAIL: (Carol)`;
  expect(String(explain("TransactionContext", message).cause)).toBe(
    "Error: TransactionContext: Failed to commit: Failed to execute query: ERROR: bad '…'",
  );
});
