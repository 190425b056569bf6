/** Typed gRPC clients. Every failure comes out as a LakehouseError, except what a stream of requests itself throws. */

import { addAbortListener } from "node:events";
import type { DescMessage, DescMethod, DescService, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { fromBinary } from "@bufbuild/protobuf";
import { type ServiceError, type StatusObject, status } from "@grpc/grpc-js";
import { type Call, writeMetadata } from "./call.ts";
import type { Channel } from "./channel.ts";
import { callInProcess, streamInProcess } from "./in-process.ts";
import { cancelled, fromStatus } from "./status.ts";
import { asIs, encode, endMark, pathOf, send } from "./wire.ts";

type Method<Kind, In extends DescMessage, Out extends DescMessage> = Kind extends "unary"
  ? (request: MessageInitShape<In>, call?: Partial<Call>) => Promise<MessageShape<Out>>
  : Kind extends "server_streaming"
    ? (request: MessageInitShape<In>, call?: Partial<Call>) => AsyncGenerator<MessageShape<Out>, void>
    : Kind extends "client_streaming"
      ? (requests: AsyncIterable<MessageInitShape<In>>, call?: Partial<Call>) => Promise<MessageShape<Out>>
      : never;

/** A server stream starts when it is first read, and leaving it early cancels it. */
export type Client<Service extends DescService> = {
  [Name in keyof Service["method"]]: Service["method"][Name] extends {
    methodKind: infer Kind;
    input: infer In extends DescMessage;
    output: infer Out extends DescMessage;
  }
    ? Method<Kind, In, Out>
    : never;
};

const overSocket = { unary, server_streaming: serverStream, client_streaming: clientStream };

export function createClient<Service extends DescService>(service: Service, channel: Channel): Client<Service> {
  const methods = service.methods.flatMap((method): [string, unknown][] => {
    if (method.methodKind === "bidi_streaming") return [];
    const { inProcess } = channel;
    if (inProcess) {
      const direct = method.methodKind === "server_streaming" ? streamInProcess : callInProcess;
      return [[method.localName, (input: never, call: Partial<Call> = {}) => direct(method, inProcess, input, call)]];
    }
    const caller = overSocket[method.methodKind];
    return [[method.localName, (input: never, call: Partial<Call> = {}) => caller(method, channel, input, call)]];
  });
  return Object.fromEntries(methods) as Client<Service>;
}

async function unary(method: DescMethod, channel: Channel, request: Message, call: Partial<Call>): Promise<Message> {
  const { replica, metadata } = await prepare(method, channel, call);
  const { answer, callback } = expectAnswer(method, call);
  const bytes = encode(method.input, request);
  const running = replica.makeUnaryRequest(pathOf(method), asIs, asIs, bytes, metadata, callback);
  using _ = cancelOnAbort(running, call.signal);
  return await answer;
}

async function* serverStream(method: DescMethod, channel: Channel, request: Message, call: Partial<Call>) {
  const { replica, metadata } = await prepare(method, channel, call);
  const running = replica.makeServerStreamRequest(pathOf(method), asIs, asIs, encode(method.input, request), metadata);
  using _ = cancelOnAbort(running, call.signal);
  const ended = new Promise<StatusObject>((resolve) => running.on("status", resolve));
  // A failure is read from the status, after the messages that came before it.
  running.on("error", () => {});
  try {
    for await (const bytes of running) {
      if (call.signal?.aborted) throw cancelled();
      yield fromBinary(method.output, bytes);
    }
  } catch (error) {
    if (!(error instanceof Error && "metadata" in error)) throw error;
  } finally {
    running.cancel();
  }
  const outcome = await ended;
  if (outcome.code !== status.OK) throw call.signal?.aborted ? cancelled() : fromStatus(outcome);
}

async function clientStream(
  method: DescMethod,
  channel: Channel,
  requests: AsyncIterable<Message>,
  call: Partial<Call>,
) {
  const { replica, metadata } = await prepare(method, channel, call);
  const { answer, callback } = expectAnswer(method, call);
  metadata.set(endMark.key, "1");
  const running = replica.makeClientStreamRequest(pathOf(method), asIs, asIs, metadata, callback);
  using _ = cancelOnAbort(running, call.signal);
  const ended = new AbortController();
  const sendAll = async () => {
    for await (const request of requests) {
      await send(running, encode(method.input, request), ended.signal);
      if (ended.signal.aborted) return answer;
    }
    running.end(endMark.message);
    return answer;
  };
  try {
    return await Promise.race([answer, sendAll()]);
  } finally {
    ended.abort();
    running.cancel();
  }
}

async function prepare(method: DescMethod, channel: Channel, call: Partial<Call>) {
  const replica = await channel.pick(call.signal);
  return { replica, metadata: writeMetadata(call, channel.prove?.(method.parent.typeName)) };
}

function expectAnswer(method: DescMethod, { signal }: Partial<Call>) {
  const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
  const callback = (error: ServiceError | null, bytes: Buffer = Buffer.alloc(0)) => {
    if (error) reject(signal?.aborted ? cancelled() : fromStatus(error));
    else resolve(bytes);
  };
  return { answer: promise.then((bytes) => fromBinary(method.output, bytes)), callback };
}

function cancelOnAbort(running: { cancel(): void }, signal: AbortSignal | undefined): Disposable | undefined {
  return signal && addAbortListener(signal, () => running.cancel());
}
