/** Writes responses. If one fails after its headers were sent, the connection is dropped, so it can't look complete. */

import { once } from "node:events";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { finished } from "node:stream";
import { ErrorSchema } from "@lakehouse/proto/v1";
import { toRestJson } from "@lakehouse/rest";
import { type Call, toWireError } from "@lakehouse/rpc";
import { currentTraceId } from "@lakehouse/runtime";
import type { LakehouseError } from "@lakehouse/runtime/errors";
import { WrongMethodError } from "./find-route.ts";
import { stallMs } from "./request-body.ts";

/** An answer is held back up to this size, so that a failure on the way can still be sent as an error. */
const heldBytes = 2 ** 20;
const discardMs = 30_000;

export interface Answer {
  /** JSON, unless these say otherwise. */
  headers?: OutgoingHttpHeaders;
  body: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

export const eventStreamType = "text/event-stream";

export const commonHeaders = (requestId: string) => ({
  "Content-Type": "application/json",
  "Cache-Control": "no-store",
  "X-Content-Type-Options": "nosniff",
  "Lakehouse-Request-Id": requestId,
  "Lakehouse-Trace-Id": currentTraceId() ?? "",
});

export async function sendAnswer(response: ServerResponse, answer: Answer, { requestId, signal }: Call): Promise<void> {
  const headers = { ...commonHeaders(requestId), ...answer.headers };
  const held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of answer.body) {
    held.push(chunk);
    size += chunk.length;
    if (size <= heldBytes) continue;
    if (!response.headersSent) response.setTimeout(stallMs).writeHead(200, headers);
    for (const part of held.splice(0)) response.write(part);
    signal.throwIfAborted();
    if (response.writableNeedDrain) await once(response, "drain", { signal });
  }
  if (!response.headersSent) response.writeHead(200, { ...headers, "Content-Length": size });
  response.end(Buffer.concat(held));
}

export function errorBody(error: LakehouseError, requestId: string = crypto.randomUUID()): Buffer {
  return Buffer.from(JSON.stringify({ error: toRestJson(ErrorSchema, toWireError(error, requestId)) }));
}

export function sendError(response: ServerResponse, error: LakehouseError, requestId: string): void {
  const body = errorBody(error, requestId);
  if (response.getHeader("Content-Type") === eventStreamType)
    return void response.end(`event: failure\ndata: ${body}\n\n`);
  if (response.headersSent || response.destroyed) return void response.destroy();
  response.writeHead(error.httpStatus, {
    ...commonHeaders(requestId),
    "Content-Length": body.length,
    ...(error.httpStatus === 401 && { "WWW-Authenticate": "Bearer" }),
    ...((error.httpStatus === 429 || error.reason === "UNAVAILABLE") && { "Retry-After": "1" }),
    ...(error instanceof WrongMethodError && { Allow: error.allowed.join(", ") }),
  });
  const request = response.req;
  if (request.complete) return void response.end(body);

  // Closing on a caller that is still sending would reset the connection, and it might never read the error.
  response.write(body);
  const deadline = setTimeout(() => response.destroy(), discardMs).unref();
  finished(
    request.on("data", () => {}),
    () => {
      clearTimeout(deadline);
      response.end();
    },
  );
}
