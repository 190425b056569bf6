/** The protocol's answers and errors, as its clients need them. Pure. */
import type { OutgoingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import { hasReason, type LakehouseError } from "@lakehouse/runtime/errors";

export interface Answer {
  status?: number;
  headers: OutgoingHttpHeaders;
  body?: string | Readable;
}

/** Escapes non-ASCII characters, because the Python client also splits lines at U+0085, U+2028 and U+2029. */
function line(value: unknown): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escaped);
}

export function jsonAnswer(value: unknown): Answer {
  return { headers: { "Content-Type": "application/json; charset=utf-8" }, body: line(value) };
}

export function linesAnswer(values: unknown[], headers: OutgoingHttpHeaders): Answer {
  return {
    headers: { "Content-Type": "application/x-ndjson; charset=utf-8", ...headers },
    body: values.map((value) => `${line(value)}\n`).join(""),
  };
}

const errorCodes: Record<number, string> = {
  400: "INVALID_PARAMETER_VALUE",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "RESOURCE_DOES_NOT_EXIST",
  429: "REQUEST_LIMIT_EXCEEDED",
  500: "INTERNAL_ERROR",
  503: "TEMPORARILY_UNAVAILABLE",
};

/** Clients try again after a 429 or a 5xx, for minutes. So what would fail again is a 400. */
export function errorAnswer(error: LakehouseError, requestId: string): Answer {
  const given = error.code === "ABORTED" ? 503 : error.httpStatus;
  const status = errorCodes[given] ? given : 400;
  const unsupported = hasReason(error, "UNIMPLEMENTED", "FAILED_PRECONDITION");
  const message = [error.message, error.hint].filter(Boolean).join(" ");
  const errorCode = unsupported ? "UNSUPPORTED_OPERATION" : errorCodes[status];
  const { headers, body } = jsonAnswer({ errorCode, message, requestId });
  if (status === 401) headers["WWW-Authenticate"] = "Bearer";
  if (status === 429) headers["Retry-After"] = "60";
  return { status, headers, body };
}
