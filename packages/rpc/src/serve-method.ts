/** Runs one handler for grpc-js: admits the call, codes its messages, and turns a failure into a status. */

import { setTimeout as sleep } from "node:timers/promises";
import { type DescMessage, type DescMethod, fromBinary, type Message } from "@bufbuild/protobuf";
import { Metadata, type ServerDuplexStream, type sendUnaryData } from "@grpc/grpc-js";
import { currentTraceId, type Log, type Served, serveRequest } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { readCall } from "./call.ts";
import type { AnyHandler } from "./handlers.ts";
import { cancelled, reportFailure, toStatus } from "./status.ts";
import { encode, endMark, pathOf, send } from "./wire.ts";

const resetGraceMs = 100;

/** The union of what grpc-js passes for the four kinds of method. */
type ServerCall = ServerDuplexStream<Buffer, Buffer> & { request?: Buffer };

/** Gives the calling service's name. Throws unless it is one that may make the call. */
export type Admit = (method: DescMethod, metadata: Metadata) => string;

export function serveMethod(method: DescMethod, handler: AnyHandler, log: Log, admit: Admit | undefined) {
  async function serve(served: Served, stream: ServerCall, respond?: sendUnaryData<Buffer>): Promise<void> {
    const hangUp = new AbortController();
    const { signal } = hangUp;
    // grpc-js also says "cancelled" after a complete answer, so this listens only until then.
    const abort = () => hangUp.abort();
    stream.once("cancelled", abort);
    const call = readCall(stream.metadata, stream.getPeer(), signal, admit !== undefined);
    try {
      if (admit) call.service = admit(method, stream.metadata);
      const input = stream.request ? decode(method.input, stream.request) : receive(method.input, stream);
      const output = await handler(input, call);
      if (respond) return respond(null, encode(method.output, output as Message), trailers());
      for await (const message of output as AsyncIterable<Message>) {
        await send(stream, encode(method.output, message), signal);
        if (signal.aborted) return;
      }
      stream.end(trailers());
    } catch (thrown) {
      served.failure = reportFailure(thrown, log, pathOf(method), call.requestId);
      const status = toStatus(served.failure, call.requestId);
      if (respond) respond(status);
      else stream.emit("error", status);
    } finally {
      stream.off("cancelled", abort);
    }
  }

  function trailers(): Metadata | undefined {
    if (admit) return undefined;
    const metadata = new Metadata();
    metadata.set("lakehouse-trace-id", currentTraceId() ?? "");
    return metadata;
  }

  const isProbe = method.parent.typeName.startsWith("grpc.");
  return (stream: ServerCall, respond?: sendUnaryData<Buffer>): Promise<void> => {
    const [traceparent] = stream.metadata.get("traceparent");
    const untraced = isProbe || (admit && !traceparent);
    return serveRequest({ protocol: "grpc", name: method.name, traceparent, untraced }, (served) =>
      serve(served, stream, respond),
    );
  };
}

function decode(schema: DescMessage, bytes: Buffer): Message {
  try {
    return fromBinary(schema, bytes);
  } catch {
    throw new LakehouseError("INVALID_REQUEST", `The request is not a valid ${schema.typeName}.`);
  }
}

async function* receive(schema: DescMessage, stream: ServerCall): AsyncGenerator<Message> {
  const marksEnd = stream.metadata.get(endMark.key).length > 0;
  try {
    for await (const bytes of stream.iterator({ destroyOnReturn: false })) {
      if (marksEnd && endMark.message.equals(bytes)) return;
      yield decode(schema, bytes);
    }
  } catch (error) {
    if (!stream.cancelled) throw error;
  }
  // Third-party clients send no end mark. If one cancelled, its reset follows the end of the stream closely.
  if (!marksEnd) await sleep(resetGraceMs);
  if (marksEnd || stream.cancelled) throw cancelled();
}
