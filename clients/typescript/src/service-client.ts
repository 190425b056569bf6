/** A service's methods, made from its descriptor. */

import {
  create,
  type DescMessage,
  type DescService,
  fromJson,
  type JsonObject,
  type Message,
  type MessageInitShape,
  type MessageShape,
  toJson,
} from "@bufbuild/protobuf";
import { fromHttpHeaders, type Route, routeOf } from "@lakehouse/rest";
import { type CallOptions, type Connection, readJson } from "./connection.ts";
import { LakehouseClientError } from "./error.ts";
import { readEventStream } from "./events.ts";
import type { Bytes, HttpResponse } from "./transport.ts";

export interface Download<Header> {
  /** Its fields that are messages, such as `columns`, are empty: they don't travel over REST. */
  header: Header;
  /** Throws if the file breaks off. Read it to its end, or leave the loop, to free the connection. */
  data: AsyncIterable<Uint8Array>;
}

type HeaderIn<Part> =
  Extract<Part extends { part?: infer Choice } ? Choice : never, { case: "header" }> extends { value: infer Header }
    ? Header
    : never;

type Method<Kind, In extends DescMessage, Out extends DescMessage> = Kind extends "unary"
  ? (request?: MessageInitShape<In>, call?: CallOptions) => Promise<MessageShape<Out>>
  : Kind extends "server_streaming"
    ? MessageShape<Out> extends { cursor: string }
      ? (request: MessageInitShape<In>, call?: CallOptions) => AsyncGenerator<MessageShape<Out>>
      : (request: MessageInitShape<In>, call?: CallOptions) => Promise<Download<HeaderIn<MessageShape<Out>>>>
    : (header: HeaderIn<MessageInitShape<In>>, data: Bytes, call?: CallOptions) => Promise<MessageShape<Out>>;

export type ServiceClient<Service extends DescService> = {
  [Name in keyof Service["method"]]: Service["method"][Name] extends {
    methodKind: infer Kind;
    input: infer In extends DescMessage;
    output: infer Out extends DescMessage;
  }
    ? Method<Kind, In, Out>
    : never;
};

export function createServiceClient<Service extends DescService>(
  service: Service,
  connection: Connection,
): ServiceClient<Service> {
  return Object.fromEntries(
    service.methods.map((method) => [method.localName, createMethod(routeOf(method), connection)]),
  ) as ServiceClient<Service>;
}

function createMethod(route: Route, connection: Connection) {
  const send: (request: Message | undefined, call: Parameters<Connection>[2]) => Promise<HttpResponse> = (
    request,
    call,
  ) => connection(route, toJson(route.request, create(route.request, request)) as JsonObject, call);
  // A newer server may send fields that this client doesn't know.
  const decode = (json: JsonObject) => fromJson(route.response, json, { ignoreUnknownFields: true });
  return {
    unary: async (request?: Message, call: CallOptions = {}) => decode(await readJson(await send(request, call))),
    upload: async (header: Message, upload: Bytes, call: CallOptions = {}) =>
      decode(await readJson(await send(header, { ...call, upload }))),
    async download(request: Message, call: CallOptions = {}): Promise<Download<Message>> {
      const response = await send(request, call);
      return { header: decode(fromHttpHeaders(route.response, response.header)), data: whole(response) };
    },
    async *events(request: Message, call: CallOptions = {}): AsyncGenerator<Message> {
      for await (const { cursor, event } of readEventStream((await send(request, call)).body))
        yield create(route.method.output, { cursor, event: event && decode(event) });
    },
  }[route.kind];
}

async function* whole({ body, header }: HttpResponse): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    yield chunk;
  }
  const promised = Number(header("Content-Length") ?? 0);
  if (size < promised) {
    throw new LakehouseClientError({
      reason: "CONNECTION_FAILED",
      message: `The download broke off after ${size} of ${promised} bytes.`,
    });
  }
}
