/** Server-sent events, and following them through outages. */
import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import type { Event, EventService, FollowEventsRequestSchema } from "@lakehouse/proto/v1";
import type { CallOptions } from "./connection.ts";
import { LakehouseClientError } from "./error.ts";
import type { ServiceClient } from "./service-client.ts";

export interface FollowOptions extends CallOptions {
  /** Called once the lake has accepted the stream, and again after each outage. Nothing later will be missed. */
  onConnect?(cursor: string): void;
  /** Called before each new attempt. */
  onOutage?(error: LakehouseClientError): void;
}

/** A stream of events never just ends, so this ends only by throwing. */
export async function* readEventStream(
  body: AsyncIterable<Uint8Array>,
): AsyncGenerator<{ cursor: string; event?: JsonObject }> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of body) {
    const blocks = (rest + decoder.decode(chunk, { stream: true })).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const { id = "", event, data } = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
      if (event === "failure") throw new LakehouseClientError(JSON.parse(data).error);
      if (id) yield { cursor: id, event: data && JSON.parse(data) };
    }
  }
  throw new LakehouseClientError({ reason: "CONNECTION_FAILED", message: "The stream of events broke off." });
}

/** Gives each event once and in order. Once it has connected, it waits out any outage. */
export async function* followEvents(
  events: ServiceClient<typeof EventService>,
  request: MessageInitShape<typeof FollowEventsRequestSchema> = {},
  { signal, onConnect, onOutage }: FollowOptions = {},
): AsyncGenerator<Event, never> {
  let after: string | undefined;
  for (let failures = 0; ; failures++) {
    try {
      let first = true;
      for await (const { event, cursor } of events.followEvents({ ...request, ...(after && { after }) }, { signal })) {
        if (first) onConnect?.(cursor);
        [after, first, failures] = [cursor, false, 0];
        if (event) yield event;
      }
    } catch (error) {
      if (!after || !(error instanceof LakehouseClientError) || error.code !== "UNAVAILABLE") throw error;
      onOutage?.(error);
    }
    await new Promise((resolve) =>
      setTimeout(resolve, Math.min(100 * 2 ** failures, 2000) * (0.5 + Math.random() / 2)),
    );
  }
}
