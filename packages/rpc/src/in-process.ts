/**
 * Calls between services of one process, which skip the socket and the encoding. The same handlers run, the same
 * services may call them, and errors are made safe in the same way.
 */

import { create, type DescMethod, type Message } from "@bufbuild/protobuf";
import { type Log, span, spanOfStream } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Call } from "./call.ts";
import { type AnyHandler, type Implementation, refusalOf } from "./handlers.ts";
import { reportFailure, transportFailure } from "./status.ts";
import { pathOf } from "./wire.ts";

/** An address with this prefix is called in process. */
export const inProcessPrefix = "in-process:";

export interface InProcess {
  address: string;
  caller: string | undefined;
}

const servers = new Map<string, { implementations: Implementation[]; log: Log }>();
const neverAborted = new AbortController().signal;

/** Serves these implementations in process at `address`, until the returned function is called. */
export function offerInProcess(address: string, implementations: Implementation[], log: Log): () => void {
  servers.set(address, { implementations, log });
  return () => void servers.delete(address);
}

function connect(method: DescMethod, { address, caller }: InProcess, given: Partial<Call>) {
  const server = servers.get(address);
  if (!server) throw transportFailure(`nothing in this process serves ${address}`);
  const implementation = server.implementations.find(({ service }) => service === method.parent);
  if (!implementation) throw new LakehouseError("UNIMPLEMENTED", `There is no ${pathOf(method)} here.`);
  const refusal = refusalOf(implementation, method, caller);
  if (refusal) throw refusal;
  const handler = implementation.handlers[method.localName] as AnyHandler;
  const { signal = neverAborted, requestId = crypto.randomUUID(), token, peer = "", idempotencyKey } = given;
  return {
    run: (input: unknown) => handler(input, { signal, requestId, token, peer, idempotencyKey, service: caller }),
    failure: (thrown: unknown) =>
      reportFailure(thrown, server.log, pathOf(method), requestId).with({ cause: undefined }),
  };
}

/** For a unary method, or one that takes a stream of requests. */
export async function callInProcess(
  method: DescMethod,
  to: InProcess,
  request: Message | AsyncIterable<Message>,
  call: Partial<Call>,
): Promise<Message> {
  const { run, failure } = connect(method, to, call);
  async function* complete(requests: AsyncIterable<Message>): AsyncIterable<Message> {
    for await (const each of requests) yield create(method.input, each);
  }
  try {
    const input = Symbol.asyncIterator in request ? complete(request) : create(method.input, request);
    return create(method.output, await span(method.name, () => run(input) as Promise<Message>));
  } catch (thrown) {
    throw failure(thrown);
  }
}

export async function* streamInProcess(
  method: DescMethod,
  to: InProcess,
  request: Message,
  call: Partial<Call>,
): AsyncGenerator<Message> {
  const { run, failure } = connect(method, to, call);
  try {
    const messages = run(create(method.input, request)) as AsyncGenerator<Message>;
    for await (const message of spanOfStream(method.name, messages)) yield create(method.output, message);
  } catch (thrown) {
    throw failure(thrown);
  }
}
