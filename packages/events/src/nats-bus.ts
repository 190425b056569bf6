/** The bus on NATS JetStream. */

import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Bus, Handler } from "./bus.ts";
import { deliver, redeliveryDelay } from "./delivery.ts";
import { encodeEvent, subjectOf } from "./event.ts";
import { type Link, openLink, stream } from "./nats-link.ts";
import { inTraceOf } from "./tracing.ts";

const retryDelay = 1000;
/** Headers count towards the server's `max_payload`. */
const headerBytes = 512;

export function createNatsBus(url: URL, caFile: string | undefined, log: Log): Bus {
  const closing = new AbortController();
  const { signal } = closing;
  const subscriptions: Promise<void>[] = [];
  let current: Promise<Link> | undefined;

  /** Returns the open link, or starts one attempt to connect, which concurrent callers share. */
  function link(): Promise<Link> {
    signal.throwIfAborted();
    if (!current) {
      const forget = () => {
        current = undefined;
      };
      current = openLink(url, caFile);
      current.then(({ connection }) => connection.closed()).then(forget, forget);
    }
    return current;
  }

  /** Returns when the link breaks, the consumer is deleted or the bus closes. */
  async function consume(name: string, filter: string, handler: Handler, onStart: () => void): Promise<void> {
    const { connection, client, manager } = await link();
    const config = { durable_name: name, filter_subject: filter, ack_policy: "explicit" } as const;
    await manager.consumers.add(stream, config);
    const consumer = await client.consumers.get(stream, name);
    // Fetch one at a time, so that no event's ack deadline passes while it waits behind another.
    const messages = await consumer.consume({ max_messages: 1, abort_on_missing_resource: true });
    const stop = () => messages.stop();
    using _ = addAbortListener(signal, stop);
    void connection.closed().then(stop);
    onStart();
    for await (const message of messages) {
      if (await deliver(message.string(), handler, log)) message.ack();
      else message.nak(redeliveryDelay);
    }
  }

  async function keepConsuming(name: string, filter: string, handler: Handler): Promise<void> {
    let warned = false;
    while (!signal.aborted) {
      await consume(name, filter, handler, () => {
        warned = false;
      }).catch((err) => {
        if (!warned && !signal.aborted) log.warn({ err, subscription: name }, "can't receive events; still trying");
        warned = true;
      });
      await sleep(retryDelay, undefined, { signal }).catch(() => {});
    }
  }

  return {
    async publish(event) {
      const text = encodeEvent(event);
      try {
        const { connection, client, headers } = await link();
        if (Buffer.byteLength(text) + headerBytes > (connection.info?.max_payload ?? Number.POSITIVE_INFINITY))
          return log.error({ id: event.id, type: event.type }, "an event is over NATS's max_payload, and is left out");
        await inTraceOf(event, "producer", () =>
          client.publish(subjectOf(event), text, { msgID: event.id, headers: headers() }),
        );
      } catch (cause) {
        throw new LakehouseError("UNAVAILABLE", "NATS did not store the event.", { cause });
      }
    },
    subscribe(durableName, subjectFilter, handler) {
      subscriptions.push(keepConsuming(durableName, subjectFilter, handler));
    },
    check: async () => (await link()).manager.streams.info(stream),
    async close() {
      closing.abort();
      await Promise.all(subscriptions);
      await current?.then(({ connection }) => connection.close()).catch(() => {});
    },
  };
}
