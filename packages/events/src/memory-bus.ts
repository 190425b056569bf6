/** The bus of a lake that runs in one process. */

import type { Log } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Bus, Handler } from "./bus.ts";
import { deliver, redeliveryDelay } from "./delivery.ts";
import { encodeEvent, matches, subjectOf } from "./event.ts";

const eventsHeld = 10_000;

interface Message {
  subject: string;
  text: string;
}

interface Subscription {
  filter: string;
  handler: Handler;
  /** Settles when the last queued delivery has ended. */
  last: Promise<void>;
}

export function createMemoryBus(log: Log): Bus {
  const held = new Map<string, Message>();
  const subscriptions = new Map<string, Subscription>();
  let closed = false;

  function offer(subscription: Subscription, message: Message): void {
    if (!matches(subscription.filter, message.subject)) return;
    subscription.last = subscription.last.then(async () => {
      if (closed || (await deliver(message.text, subscription.handler, log))) return;
      setTimeout(offer, redeliveryDelay, subscription, message).unref();
    });
  }

  return {
    async publish(event) {
      const message = { subject: subjectOf(event), text: encodeEvent(event) };
      if (closed) throw new LakehouseError("UNAVAILABLE", "The event bus is closed.");
      if (held.has(event.id)) return;
      held.set(event.id, message);
      if (held.size > eventsHeld) for (const oldest of held.keys().take(1)) held.delete(oldest);
      for (const subscription of subscriptions.values()) offer(subscription, message);
    },
    subscribe(durableName, filter, handler) {
      // Subscribers with one name share its events, so the first may as well get them all.
      if (subscriptions.has(durableName)) return;
      const subscription = { filter, handler, last: Promise.resolve() };
      subscriptions.set(durableName, subscription);
      for (const message of held.values()) offer(subscription, message);
    },
    check: async () => {},
    async close() {
      closed = true;
      await Promise.all(subscriptions.values().map(({ last }) => last));
    },
  };
}
