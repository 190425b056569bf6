/** Turns an engine's raw error into one that is safe to show the caller. */

import { formatBytes } from "@lakehouse/runtime/bytes";
import { archivedFile, diskFull, LakehouseError, type Reason } from "@lakehouse/runtime/errors";
import { isDiskFull } from "./duckdb/errors.ts";
import { changedTwice } from "./duckdb/faults/merge.ts";
import type { EngineError } from "./engine-error.ts";
import type { EngineSettings } from "./settings.ts";

/** DuckDB's types of error that are about the statement or its values. Messages of any other type are never shown. */
const callersFaults: Record<string, Reason | undefined> = {
  Guard: "STATEMENT_NOT_ALLOWED",
  Parser: "SYNTAX_ERROR",
  Syntax: "SYNTAX_ERROR",
  Binder: "INVALID_STATEMENT",
  Catalog: "INVALID_STATEMENT",
  Dependency: "INVALID_STATEMENT",
  "Invalid type": "INVALID_STATEMENT",
  "Mismatch Type": "INVALID_STATEMENT",
  "Not implemented": "INVALID_STATEMENT",
  "Parameter Not Allowed": "INVALID_STATEMENT",
  "Parameter Not Resolved": "INVALID_STATEMENT",
  Conversion: "INVALID_VALUE",
  Decimal: "INVALID_VALUE",
  "Divide by Zero": "INVALID_VALUE",
  "Invalid Input": "INVALID_VALUE",
  "Out of Range": "INVALID_VALUE",
  Constraint: "CONSTRAINT_VIOLATED",
};

/** Errors from DuckLake's own queries keep their type, and quote SQL, paths and statistics. */
const fromInside =
  /Failed to .*DuckLake(:| transaction)|__ducklake_metadata|Failed to (execute|prepare) query|Postgres/;
/** On a connection that broke while it was idle, a query fails with no reason at all. */
const unreachable =
  /connect|server closed|timed? ?out|HTTP (5\d\d|429)|terminating|shutting down|starting up|recovery mode|SSL SYSCALL|^Failed to .*query ".*":\s*$/is;

type Limits = Pick<EngineSettings, "LAKEHOUSE_MEMORY_LIMIT" | "LAKEHOUSE_SPILL_LIMIT">;

/** A message that holds one of the `places`, which are paths and URLs, is withheld. */
export function explainFailure({ type, message }: EngineError, limits: Limits, places: string[] = []): LakehouseError {
  if (type === "Out of Memory") return outOfRoom(message, limits);
  if (/Max expression depth|memory exhausted|Maximum call stack|stack depth/i.test(message)) {
    return new LakehouseError(
      "STATEMENT_TOO_LARGE",
      "The statement's expressions nest deeper than the limit of 1,000.",
    );
  }
  if (message === changedTwice) {
    const hint =
      "Nothing was applied. Keep one source row for each key, for example with QUALIFY row_number() OVER (…) = 1.";
    return new LakehouseError("CARDINALITY_VIOLATED", message, { hint });
  }
  const reason = callersFaults[type];
  if (reason && !fromInside.test(message) && !places.some((place) => message.includes(place))) {
    const withoutQuery = message.replace(/\n+(LINE \d+:|Did you mean "[^"]*"\?).*/s, "");
    return new LakehouseError(reason, withoutQuery.slice(0, 4000).toWellFormed().trim());
  }
  const cause = new Error(`${type}: ${withoutValues(message)}`);
  const hidden = (reason: Reason, shown: string) => new LakehouseError(reason, shown, { cause });
  if (isDiskFull({ type, message }))
    return diskFull(message.includes("/_tables/") || type === "HTTP" ? "The storage" : "The scratch disk", cause);
  if (type === "Lost")
    return hidden("ENGINE_LOST", "The engine stopped while it ran the statement. Nothing was applied.");
  const isMissing = /No such file|No files found.*-delete\.parquet|HTTP 404|404 \(?Not Found/.test(message);
  if (/^(IO|HTTP)$/.test(type) && /\.parquet/.test(message) && isMissing)
    return hidden("MISSING_DATA_FILES", "A data file that the statement needs is missing from storage.");
  if (/^(IO|HTTP)$/.test(type) && /InvalidObjectState/.test(message)) return archivedFile(cause);
  if (/^(IO|HTTP|Connection)$/.test(type) || unreachable.test(message))
    return hidden("UNAVAILABLE", "The storage or the database failed the statement. Nothing was applied.");
  return hidden("INTERNAL", "The engine failed. Nothing was applied.");
}

function outOfRoom(message: string, limits: Limits): LakehouseError {
  const hint = "Select fewer rows or columns, or ask an administrator to raise the limit.";
  const [reason, what] = /max_temp_directory_size/.test(message)
    ? (["SPILL_LIMIT", "scratch disk than the spill limit"] as const)
    : (["MEMORY_LIMIT", "memory than the limit"] as const);
  const setting = `LAKEHOUSE_${reason}` as const;
  return new LakehouseError(
    reason,
    `The statement needs more ${what} of ${formatBytes(limits[setting])} (${setting}).`,
    { hint },
  );
}

/** For logs. A failed commit quotes its whole batch, in which statistics hold rows' values. */
function withoutValues(message: string): string {
  const withoutQuery = message
    .replace(/query ".*": /s, "query: ")
    .replace(/\n+(LINE \d+:|DETAIL:|Stack Trace:).*/s, "");
  return withoutQuery.replace(/'(?!https?:|s3:)[^']*'/g, "'…'").slice(0, 1000);
}
