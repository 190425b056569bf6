import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { bearerToken, type Call } from "@lakehouse/rpc";
import { sessionToken } from "./cookies.ts";

export function callOf({ headers, socket }: IncomingMessage, response: ServerResponse): Call {
  const hangUp = new AbortController();
  response.on("close", () => response.writableFinished || hangUp.abort());
  return {
    signal: hangUp.signal,
    requestId: randomUUID(),
    token: bearerToken(headers.authorization) ?? sessionToken(headers),
    peer: socket.remoteAddress ?? "",
  };
}
