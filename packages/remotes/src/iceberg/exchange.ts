/** One request to a catalog, bounded in time and size. */
import { capped } from "@lakehouse/runtime/bytes";
import { hasReason } from "@lakehouse/runtime/errors";
import { remoteFailed } from "../failure.ts";

export interface Answer {
  status: number;
  /** Undefined unless it is JSON. A whole number past 2^53, as a snapshot's id is, stays as its digits. */
  body: unknown;
}

const timeoutMs = 10_000;
const maxBytes = 64 * 2 ** 20;
const tooLarge = () => remoteFailed("The Iceberg catalog's answer is past the limit of 64 MiB.");

/** A whole number that `JSON.stringify` prints digit for digit. */
function exactNumber(digits: string): object {
  return (JSON as unknown as { rawJSON(text: string): object }).rawJSON(digits);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text, (_, value, context?: { source?: string }) =>
      typeof value === "number" && !Number.isSafeInteger(value) ? exactNumber(context?.source ?? "") : value,
    );
  } catch {
    return undefined;
  }
}

/** Redirects aren't followed, because requests may go only to URLs that an administrator registered. */
export async function exchange(url: string, request: RequestInit, signal?: AbortSignal): Promise<Answer> {
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const either = signal ? AbortSignal.any([signal, timeout]) : timeout;
    const response = await fetch(url, { ...request, redirect: "manual", signal: either });
    const chunks = await Array.fromAsync(capped(response.body ?? [], maxBytes, tooLarge));
    return { status: response.status, body: parse(Buffer.concat(chunks).toString()) };
  } catch (error) {
    signal?.throwIfAborted();
    if (hasReason(error, "REMOTE_FAILED")) throw error;
    // The error of a malformed header would quote the token, so only the network's is kept.
    const cause = (error as Error).cause;
    throw remoteFailed(`The Iceberg catalog ${timeout.aborted ? "did not answer within 10 s" : "can't be reached"}.`, {
      cause,
    });
  }
}
