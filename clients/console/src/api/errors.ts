/** The kinds of failure that screens tell apart. */
import { LakehouseClientError } from "@lakehouse/client";

export function hasReason(error: unknown, ...reasons: string[]): boolean {
  return error instanceof LakehouseClientError && reasons.includes(error.reason);
}

/** A change may or may not have been applied. */
export const isUnanswered = (error: unknown): boolean =>
  hasReason(error, "CONNECTION_FAILED", "UNEXPECTED_ANSWER", "OUTCOME_UNKNOWN");

/** The fault is the network's or the lake's, and says nothing about the request. */
export const isOutage = (error: unknown): boolean =>
  isUnanswered(error) || (error instanceof LakehouseClientError && (error.httpStatus ?? 0) >= 500);

/** The `ifVersion` of a definition that must not exist yet. */
export const absent = "none";

/** The definition is not at the version that the change named. */
export const isConflict = (error: unknown): boolean => hasReason(error, "VERSION_CONFLICT");
