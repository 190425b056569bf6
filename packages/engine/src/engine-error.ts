export interface EngineFailure {
  /**
   * DuckDB's exception type, such as `Binder` or `Out of Memory`, or one of ours: `Guard` for a tree that isn't
   * understood, and `Lost` for a process that ended.
   */
  type: string;
  message: string;
  /** In the SQL that was sent. */
  offset?: number;
}

/** An engine's raw error. It may hold paths and values, so it is never shown or logged as it is. */
export class EngineError extends Error implements EngineFailure {
  override readonly name = "EngineError";
  readonly type: string;
  readonly offset: number | undefined;

  constructor({ type, message, offset }: EngineFailure) {
    super(message);
    this.type = type;
    this.offset = offset;
  }
}

export function isEngineError(error: unknown, ...types: string[]): error is EngineError {
  return error instanceof EngineError && (types.length === 0 || types.includes(error.type));
}
