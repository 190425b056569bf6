/** Serves the public services' handlers over REST, as their protos' HTTP options say. */

import type { IncomingMessage, ServerResponse } from "node:http";
import { create, type Message } from "@bufbuild/protobuf";
import { type Route, routeOf, toHttpHeaders, toRestJson } from "@lakehouse/rest";
import { type AnyHandler, type Call, reportFailure } from "@lakehouse/rpc";
import { type Log, type Served, serveRequest } from "@lakehouse/runtime";
import type { PublicApi } from "../public-api.ts";
import { callOf } from "./call.ts";
import { decodeRequest } from "./decode-request.ts";
import { type EventStream, sendEvents } from "./event-stream.ts";
import { createRouteFinder } from "./find-route.ts";
import { readJsonBody, streamBody } from "./request-body.ts";
import { type Answer, sendAnswer, sendError } from "./responses.ts";

type Part = { part: { case: "header"; value: Message } | { case: "data"; value: Uint8Array } };

export function createRouter({ implementations, jsonWriters, admit }: PublicApi, log: Log) {
  const find = createRouteFinder(
    implementations.flatMap(({ service, handlers }) =>
      service.methods.map((method) => ({ route: routeOf(method), handler: handlers[method.localName] as AnyHandler })),
    ),
  );

  async function answer(
    served: Served,
    request: IncomingMessage,
    path: string,
    query: string,
    call: Call,
  ): Promise<Answer | EventStream> {
    const { route, handler } = find(request.method ?? "", path);
    served.name = route.method.name;
    await admit(call);
    const message = decodeRequest(route, path, query, route.hasBody ? await readJsonBody(request) : undefined);
    const writeJson = jsonWriters.get(route.method);
    if (writeJson) return { body: writeJson(message, call) };
    if (route.kind === "events") {
      const after = request.headers["last-event-id"];
      const messages = handler({ ...message, ...(after && { after }) }, call) as EventStream["messages"];
      return { schema: route.response, messages };
    }
    const output = await handler(route.kind === "upload" ? uploadParts(message, request) : message, call);
    if (route.kind === "download") return download(route, output as AsyncGenerator<Part>);
    return {
      body: [Buffer.from(JSON.stringify(toRestJson(route.response, create(route.response, output as Message))))],
    };
  }

  async function serve(served: Served, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const call = { ...callOf(request, response), idempotencyKey: request.headers["idempotency-key"]?.toString() };
    const [path = "", ...query] = (request.url ?? "").split("?");
    try {
      const given = await answer(served, request, path, query.join("?"), call);
      await ("messages" in given ? sendEvents(response, given, call) : sendAnswer(response, given, call));
    } catch (thrown) {
      served.failure = reportFailure(thrown, log, served.name, call.requestId);
      sendError(response, served.failure, call.requestId);
    }
  }

  return (request: IncomingMessage, response: ServerResponse): Promise<void> =>
    serveRequest({ protocol: "http", name: "unknown", traceparent: request.headers.traceparent }, (served) =>
      serve(served, request, response),
    );
}

async function* uploadParts(header: Message, request: IncomingMessage): AsyncGenerator<Part> {
  yield { part: { case: "header", value: header } };
  for await (const value of streamBody(request)) yield { part: { case: "data", value } };
}

async function download({ response: schema }: Route, parts: AsyncGenerator<Part>): Promise<Answer> {
  const first: Part | undefined = (await parts.next()).value;
  if (first?.part.case !== "header") throw new Error("a download did not start with its header");
  async function* body() {
    for await (const { part } of parts) if (part.case === "data") yield part.value;
  }
  const headers = toHttpHeaders(schema, toRestJson(schema, create(schema, first.part.value)));
  return { headers: { "Content-Type": "application/octet-stream", ...headers }, body: body() };
}
