import type { Log } from "@lakehouse/runtime";
import { hasReason } from "@lakehouse/runtime/errors";
import type { Handler } from "./bus.ts";
import { decodeEvent } from "./event.ts";
import { inTraceOf } from "./tracing.ts";

export const redeliveryDelay = 1000;

/** Hands a message to `handler`, and answers whether it is done with or must come again. */
export async function deliver(text: string, handler: Handler, log: Log): Promise<boolean> {
  const event = decodeEvent(text);
  try {
    if (event) await inTraceOf(event, "consumer", async () => handler(event));
    else log.warn("dropped a message that is not an event");
    return true;
  } catch (err) {
    // An outage is no fault of ours, and the event comes again.
    log[hasReason(err, "UNAVAILABLE") ? "warn" : "error"]({ err, eventId: event?.id }, "an event's handler failed");
    return false;
  }
}
