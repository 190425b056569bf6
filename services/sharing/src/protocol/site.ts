/** Routes and parses a request, has catalog admit it, and only then answers it. */
import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { bearerToken, type Call, reportFailure } from "@lakehouse/rpc";
import { type Served, serveRequest, sharingPath } from "@lakehouse/runtime";
import { LakehouseError, toLakehouseError } from "@lakehouse/runtime/errors";
import type { Sharing } from "../sharing.ts";
import { readSigned } from "../signed.ts";
import { type Answer, errorAnswer } from "./answers.ts";
import { type Asked, type Respond, type Route, routes } from "./routes.ts";

/** One request to a table can be followed by many for ranges of its files. */
const downloadsPerRequest = 20;
/** How long a body, in either direction, may stand still before its connection is dropped. */
const stallMs = 60_000;

export function createSite(sharing: Sharing): RequestListener {
  return async (request, response) => {
    const hangUp = new AbortController();
    response.on("close", () => response.writableFinished || hangUp.abort());
    const token = bearerToken(request.headers.authorization);
    const call = { signal: hangUp.signal, requestId: randomUUID(), token, peer: request.socket.remoteAddress ?? "" };
    const { traceparent } = request.headers;
    await serveRequest({ protocol: "http", name: "DeltaSharing", traceparent }, async (served) => {
      const answer = await answerTo(sharing, request, served, call).catch((error) => {
        served.failure = reportFailure(error, sharing.log, served.name, call.requestId);
        return errorAnswer(served.failure, call.requestId);
      });
      await send(response, answer, call).catch(() => response.destroy());
    });
  };
}

async function answerTo(sharing: Sharing, request: IncomingMessage, served: Served, call: Call): Promise<Answer> {
  const [, target = "", search] = /^([^?]*)(.*)$/s.exec(request.url ?? "") ?? [];
  const path = target.startsWith(sharingPath) ? target.slice(sharingPath.length) : "";
  const route = routes.find((each) => each.path.test(path));
  const operation = route?.operation ?? "other";
  served.name = `DeltaSharing/${operation}`;
  const parts = Object.entries(route?.path.exec(path)?.groups ?? {});
  const { link: signed, ...names } = Object.fromEntries(parts.map(([name, part]) => [name, decoded(name, part)]));
  const link = signed ? readSigned(sharing.identity, "share link", signed) : undefined;
  const query = new URLSearchParams(search);
  const respond = await read(route, { sharing, request, query, link, call }).catch(toLakehouseError);

  const refusal = respond instanceof LakehouseError ? respond : undefined;
  const admitted = await sharing.recipients.admitRequest(
    {
      operation,
      ...(link ? { tokenId: link.tokenId, schema: link.schema, table: link.table } : names),
      perMinute: sharing.settings.LAKEHOUSE_SHARE_REQUESTS_PER_MINUTE * (signed ? downloadsPerRequest : 1),
      refusalReason: refusal?.reason,
      refusalMessage: [refusal?.message, refusal?.hint].filter(Boolean).join(" "),
    },
    // Not cancelled on hanging up, so that every request is recorded.
    { ...call, signal: undefined },
  );
  if (respond instanceof LakehouseError) throw respond;
  return respond(admitted);
}

async function read(route: Route | undefined, asked: Asked): Promise<Respond> {
  if (!route) throw new LakehouseError("NOT_FOUND", "The protocol has no such endpoint.");
  if (!route.methods.includes(asked.request.method ?? ""))
    throw new LakehouseError("INVALID_REQUEST", `This endpoint takes ${route.methods.join(" or ")}.`);
  const { socket } = asked.request;
  socket.setTimeout(stallMs);
  try {
    return await route.read(asked);
  } finally {
    socket.setTimeout(0);
  }
}

/** Truncates a long name and leaves a badly escaped one as it is. Neither then matches anything. */
function decoded(name: string, part: string): string {
  if (name === "link") return part;
  try {
    return decodeURIComponent(part).slice(0, 256).toWellFormed();
  } catch {
    return part.slice(0, 256);
  }
}

async function send(response: ServerResponse, { status = 200, headers, body = "" }: Answer, call: Call): Promise<void> {
  response.setTimeout(stallMs).writeHead(status, {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Lakehouse-Request-Id": call.requestId,
    ...(typeof body === "string" && { "Content-Length": body.length }),
    ...headers,
  });
  // What is left of a refused body is read and dropped, so that the client gets to read the answer.
  response.req.resume();
  if (typeof body === "string") return void response.end(body);
  await pipeline(body, response);
}
