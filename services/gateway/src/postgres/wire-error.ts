import { type LakehouseError, reasons } from "@lakehouse/runtime/errors";

/** What a Postgres client is told of a failure. */
export class WireError extends Error {
  readonly sqlState: string;
  hint: string | undefined;
  detail: string | undefined;
  /** In characters of the client's text, from 1. */
  position: number | undefined;
  /** The catalogue's reason, if the failure has one. */
  reason: string | undefined;

  constructor(sqlState: string, message: string, hint?: string) {
    super(message);
    this.sqlState = sqlState;
    this.hint = hint;
  }

  static of({ reason, message, hint }: LakehouseError): WireError {
    return Object.assign(new WireError(reasons[reason].sqlState, message, hint), { reason });
  }
}

const violation = "08P01";

/** The connection can't go on after one of these. */
export const protocolViolation = (message: string): WireError => new WireError(violation, message);
export const isFatal = ({ sqlState, reason }: WireError): boolean =>
  sqlState === violation || reason === "SESSION_ENDED";

export const notSupported = (message: string, hint?: string): WireError => new WireError("0A000", message, hint);
