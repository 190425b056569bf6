/** The one error class, and the catalogue that maps each reason to gRPC, HTTP and SQLSTATE. */

/** gRPC's status codes, with the HTTP status of each. */
export const codes = {
  CANCELLED: { grpc: 1, http: 499 },
  INVALID_ARGUMENT: { grpc: 3, http: 400 },
  DEADLINE_EXCEEDED: { grpc: 4, http: 408 },
  NOT_FOUND: { grpc: 5, http: 404 },
  ALREADY_EXISTS: { grpc: 6, http: 409 },
  PERMISSION_DENIED: { grpc: 7, http: 403 },
  RESOURCE_EXHAUSTED: { grpc: 8, http: 429 },
  FAILED_PRECONDITION: { grpc: 9, http: 400 },
  ABORTED: { grpc: 10, http: 409 },
  UNIMPLEMENTED: { grpc: 12, http: 501 },
  INTERNAL: { grpc: 13, http: 500 },
  UNAVAILABLE: { grpc: 14, http: 503 },
  DATA_LOSS: { grpc: 15, http: 500 },
  UNAUTHENTICATED: { grpc: 16, http: 401 },
} as const;

export type Code = keyof typeof codes;

interface Entry {
  code: Code;
  sqlState: string;
  meaning: string;
  /** Where the code's usual HTTP status would mislead. */
  http?: number;
}

const entry = (code: Code, sqlState: string, meaning: string, http?: number): Entry => ({
  code,
  sqlState,
  meaning,
  http,
});

/** Reasons are part of the API: add to them, never rename one. */
export const reasons = {
  INVALID_REQUEST: entry("INVALID_ARGUMENT", "22023", "A field of the request is missing or malformed."),
  REQUEST_TOO_LARGE: entry("INVALID_ARGUMENT", "54000", "The request is past a stated size.", 413),
  UNAUTHENTICATED: entry("UNAUTHENTICATED", "28000", "The token is missing, unknown, expired or revoked."),
  PERMISSION_DENIED: entry("PERMISSION_DENIED", "42501", "The caller may see the object but not do this to it."),
  NOT_FOUND: entry("NOT_FOUND", "42704", "No such project, principal, group, token, statement or route."),
  SCHEMA_NOT_FOUND: entry("NOT_FOUND", "3F000", "No such schema, or the caller may not see it."),
  TABLE_NOT_FOUND: entry("NOT_FOUND", "42P01", "No such table or view, or the caller may not see it."),
  VERSION_NOT_FOUND: entry("NOT_FOUND", "22023", "The table has no readable version at that snapshot or time."),
  FEED_INTERRUPTED: entry(
    "FAILED_PRECONDITION",
    "55000",
    "Rows alone don't lead from one version to the other. The message says from which version to start again.",
  ),
  ALREADY_EXISTS: entry("ALREADY_EXISTS", "42710", "The name is taken."),
  INVALID_NAME: entry("INVALID_ARGUMENT", "42602", "The name breaks the naming rules."),
  FAILED_PRECONDITION: entry("FAILED_PRECONDITION", "55000", "The object's present state doesn't allow this."),
  SYNTAX_ERROR: entry("INVALID_ARGUMENT", "42601", "The SQL doesn't parse."),
  STATEMENT_NOT_ALLOWED: entry("INVALID_ARGUMENT", "0A000", "The guard doesn't accept this statement or a part of it."),
  STATEMENT_TOO_LARGE: entry("INVALID_ARGUMENT", "54001", "The statement is too long, deep or complex."),
  INVALID_STATEMENT: entry(
    "INVALID_ARGUMENT",
    "42000",
    "The SQL parses, but its columns, types or parameters don't fit.",
  ),
  UNSUPPORTED_TYPE: entry("INVALID_ARGUMENT", "0A000", "The type, or the change of type, could alter stored values."),
  INVALID_VALUE: entry("INVALID_ARGUMENT", "22000", "A value failed a cast, a function or arithmetic."),
  ZONE_CONFLICT: entry(
    "INVALID_ARGUMENT",
    "0A000",
    "A statement in DuckDB's dialect has another time zone than stored SQL that it needs.",
  ),
  CONSTRAINT_VIOLATED: entry("INVALID_ARGUMENT", "23502", "A NULL was written to a NOT NULL column."),
  UNIQUE_VIOLATED: entry("INVALID_ARGUMENT", "23505", "Two rows would have the same primary or unique key."),
  CHECK_VIOLATED: entry("INVALID_ARGUMENT", "23514", "A row would fail a CHECK constraint."),
  CARDINALITY_VIOLATED: entry("INVALID_ARGUMENT", "21000", "A MERGE or an ON CONFLICT would change one row twice."),
  NO_MATCHING_KEY: entry("INVALID_ARGUMENT", "42P10", "The table has no key on the columns that ON CONFLICT names."),
  RESULT_TOO_LARGE: entry("INVALID_ARGUMENT", "54000", "A write's RETURNING gives more than one answer holds."),
  FILE_REFUSED: entry("INVALID_ARGUMENT", "22P04", "The file can't be read without guessing or changing a value."),
  IDEMPOTENCY_KEY_REUSED: entry("ALREADY_EXISTS", "22023", "The key was used for a different request."),
  CANCELLED: entry("CANCELLED", "57014", "The statement was cancelled."),
  TIME_LIMIT: entry("DEADLINE_EXCEEDED", "57014", "The statement ran past its time limit."),
  MEMORY_LIMIT: entry("RESOURCE_EXHAUSTED", "53200", "The statement needs more memory than the limit.", 400),
  SPILL_LIMIT: entry("RESOURCE_EXHAUSTED", "53100", "The statement needs more scratch disk than the limit.", 400),
  DISK_FULL: entry("RESOURCE_EXHAUSTED", "53100", "The storage or the scratch disk has no room left.", 507),
  OVERLOADED: entry("RESOURCE_EXHAUSTED", "53000", "Too many statements are waiting. Try again."),
  CONFLICT: entry("ABORTED", "40001", "Other changes kept getting in first. Nothing was applied."),
  DEADLOCK: entry("ABORTED", "40P01", "Transactions were waiting for each other's tables, so this one has failed."),
  SESSION_ENDED: entry(
    "FAILED_PRECONDITION",
    "57P05",
    "The session has ended. Its transaction was rolled back, and its temporary tables are gone.",
  ),
  SESSION_BUSY: entry("ABORTED", "55006", "The session is running another statement. This one did not run."),
  TOO_MANY_SESSIONS: entry("RESOURCE_EXHAUSTED", "53300", "The principal has as many sessions as it may.", 400),
  TRANSACTION_FAILED: entry("FAILED_PRECONDITION", "25P02", "A statement of the transaction failed. Roll it back."),
  TRANSACTION_ACTIVE: entry("FAILED_PRECONDITION", "25001", "This can't be done at this point of a transaction."),
  NO_TRANSACTION: entry("FAILED_PRECONDITION", "25P01", "This needs a transaction, and none is open."),
  READ_ONLY_TRANSACTION: entry("FAILED_PRECONDITION", "25006", "A read-only transaction was given a write."),
  SAVEPOINT_NOT_FOUND: entry("NOT_FOUND", "3B001", "The transaction has no such savepoint."),
  VERSION_CONFLICT: entry("ABORTED", "40001", "The definition is not at the version that the change names."),
  STALE_PLAN: entry("ABORTED", "40001", "Between services only: the statement must be planned again."),
  ENGINE_LOST: entry("UNAVAILABLE", "57P01", "The engine stopped under the statement. Nothing was applied."),
  UNAVAILABLE: entry("UNAVAILABLE", "57P03", "A service, the database or the storage can't be reached. Try again."),
  OUTCOME_UNKNOWN: entry("UNAVAILABLE", "40003", "Whether the write committed couldn't be learnt in time."),
  MISSING_DATA_FILES: entry("DATA_LOSS", "58P01", "A file of the table is missing from storage."),
  FILE_ARCHIVED: entry("FAILED_PRECONDITION", "55000", "A file is in a storage class that must be restored first."),
  TABLE_HELD: entry(
    "PERMISSION_DENIED",
    "42501",
    "The table mixes rows that a filter on one of its sources hides from the reader.",
  ),
  NARROWED_SOURCE: entry(
    "FAILED_PRECONDITION",
    "55000",
    "A service account or a materialized view would write what a policy has filtered or masked for it.",
  ),
  TABLE_CLOSED: entry(
    "FAILED_PRECONDITION",
    "55000",
    "A commit to the table could not be applied to its rules, so it is closed.",
  ),
  REMOTE_FAILED: entry(
    "FAILED_PRECONDITION",
    "HV000",
    "Outside storage or an Iceberg catalog failed, or can't be read.",
    424,
  ),
  MODEL_NOT_CONFIGURED: entry("FAILED_PRECONDITION", "55000", "The lake has no language model."),
  MODEL_FAILED: entry("UNAVAILABLE", "58000", "The language model's endpoint can't be reached, or refused.", 502),
  MODEL_TIME_LIMIT: entry("DEADLINE_EXCEEDED", "57014", "The language model did not answer in time.", 504),
  MODEL_RATE_LIMITED: entry("RESOURCE_EXHAUSTED", "53000", "The language model's rate limit was reached. Try again."),
  DRAFT_REFUSED: entry("FAILED_PRECONDITION", "42000", "The language model gave no SELECT that plans and binds.", 422),
  UNIMPLEMENTED: entry("UNIMPLEMENTED", "0A000", "This server doesn't have the method."),
  INTERNAL: entry("INTERNAL", "XX000", "A fault in Lakehouse. The request id finds it in the logs."),
} satisfies Record<string, Entry>;

export type Reason = keyof typeof reasons;

/** A place in the caller's own SQL. Lines and columns start at 1; `offset` counts UTF-16 code units from 0. */
export interface Position {
  offset: number;
  line: number;
  column: number;
}

export interface ErrorDetails {
  /** What the caller can do about it. */
  hint?: string;
  position?: Position;
  statementId?: string;
  /** For logs only: it never leaves the process. */
  cause?: unknown;
}

/** An error whose message and hint are safe to show to the caller. */
export class LakehouseError extends Error {
  override readonly name = "LakehouseError";
  readonly reason: Reason;
  readonly hint: string | undefined;
  readonly position: Position | undefined;
  readonly statementId: string | undefined;

  constructor(reason: Reason, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.reason = reason;
    this.hint = details.hint;
    this.position = details.position;
    this.statementId = details.statementId;
  }

  get code(): Code {
    return reasons[this.reason].code;
  }

  get httpStatus(): number {
    return reasons[this.reason].http ?? codes[this.code].http;
  }

  /** A copy with some details replaced. */
  with(details: ErrorDetails): LakehouseError {
    const { hint, position, statementId, cause } = this;
    return new LakehouseError(this.reason, this.message, { hint, position, statementId, cause, ...details });
  }
}

export function hasReason(error: unknown, ...wanted: Reason[]): error is LakehouseError {
  return error instanceof LakehouseError && wanted.includes(error.reason);
}

export function archivedFile(cause: unknown): LakehouseError {
  return new LakehouseError("FILE_ARCHIVED", "A file that is needed is archived in storage, and can't be read.", {
    hint: "Restore it there first, as with `aws s3api restore-object`.",
    cause,
  });
}

/** Makes anything thrown safe to show: text that we didn't write stays in the cause. */
export function toLakehouseError(error: unknown): LakehouseError {
  if (error instanceof LakehouseError) return error;
  if (error instanceof Error && error.name === "AbortError") {
    return new LakehouseError("CANCELLED", "The request was cancelled.");
  }
  if (isOutOfSpace(error)) return diskFull("A disk", error);
  return new LakehouseError("INTERNAL", "Lakehouse hit an internal error.", {
    hint: "Give the request id to whoever runs this lake.",
    cause: error,
  });
}

/** Whether a call of the file system failed for want of room. */
export function isOutOfSpace(error: unknown): boolean {
  return error instanceof Error && "code" in error && (error.code === "ENOSPC" || error.code === "EDQUOT");
}

export function diskFull(which: "A disk" | "The storage" | "The scratch disk", cause: unknown): LakehouseError {
  return new LakehouseError("DISK_FULL", `${which} is full.`, {
    hint: "Whoever runs this lake must make room. Then try again: nothing needs a restart.",
    cause,
  });
}

export function outcomeUnknown(cause: unknown): LakehouseError {
  return new LakehouseError("OUTCOME_UNKNOWN", "Lakehouse could not learn whether the write committed.", {
    hint: "The statement's history will say. With an idempotency key it is safe to send it again.",
    cause,
  });
}
