import { type ErrorDetails, LakehouseError } from "@lakehouse/runtime/errors";

/** `message` must hold nothing that the remote said, which could be a path, a credential or a hidden value. */
export function remoteFailed(message: string, details?: ErrorDetails): LakehouseError {
  return new LakehouseError("REMOTE_FAILED", message, details);
}
