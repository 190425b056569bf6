/** Server-sent events. A failure before the first is an ordinary error, and a later one is the event `failure`. */
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { create, type DescMessage, type Message } from "@bufbuild/protobuf";
import { toRestJson } from "@lakehouse/rest";
import type { Call } from "@lakehouse/rpc";
import { stallMs } from "./request-body.ts";
import { commonHeaders, eventStreamType } from "./responses.ts";

export interface EventStream {
  schema: DescMessage;
  messages: AsyncIterable<{ event?: Message; cursor: string }>;
}

export async function sendEvents(response: ServerResponse, { schema, messages }: EventStream, call: Call) {
  for await (const { event, cursor } of messages) {
    if (!response.headersSent) {
      // The last header keeps nginx from gathering them.
      const headers = { ...commonHeaders(call.requestId), "Content-Type": eventStreamType, "X-Accel-Buffering": "no" };
      response.setTimeout(stallMs).setHeaders(new Map(Object.entries(headers)));
    }
    const data = event ? `data: ${JSON.stringify(toRestJson(schema, create(schema, event)))}\n` : "";
    if (!response.write(`id: ${cursor}\n${data}\n`)) await once(response, "drain", { signal: call.signal });
  }
  response.end();
}
