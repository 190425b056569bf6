/** A failed call: the server's own error, or one of two reasons that only a client can see. */
export class LakehouseClientError extends Error {
  override readonly name = "LakehouseClientError";
  /**
   * The stable cause to branch on, such as `TABLE_NOT_FOUND`. `CONNECTION_FAILED` means that no whole answer came,
   * so a write may or may not have been applied. `UNEXPECTED_ANSWER` means that the answer was not Lakehouse's.
   */
  readonly reason: string;
  /** The gRPC status code's name. */
  readonly code: string;
  readonly hint: string | undefined;
  readonly httpStatus: number | undefined;
  readonly requestId: string | undefined;
  readonly traceId: string | undefined;
  readonly statementId: string | undefined;
  /** Where in the SQL the fault is. `offset` counts from 0, the others from 1. */
  readonly position: { offset: number; line: number; column: number } | undefined;

  constructor(fields: ErrorFields) {
    super(fields.message, { cause: fields.cause });
    this.reason = fields.reason;
    this.code = fields.code ?? "UNAVAILABLE";
    this.hint = fields.hint || undefined;
    this.httpStatus = fields.httpStatus;
    this.requestId = fields.requestId;
    this.traceId = fields.traceId || undefined;
    this.statementId = fields.statementId;
    this.position = fields.position;
  }
}

type ErrorFields = Pick<LakehouseClientError, "reason" | "message"> & Partial<LakehouseClientError>;
