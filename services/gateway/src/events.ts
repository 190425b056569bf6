/** Events are catalog's. Following them is asking it again and again, so a follower outlasts catalog's restarts. */
import { EventFeedService } from "@lakehouse/proto/internal";
import type { EventService, ReadEventsResponse } from "@lakehouse/proto/v1";
import { type Channel, createClient, type Handlers } from "@lakehouse/rpc";
import { persist } from "@lakehouse/runtime";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";

const outageMs = 30_000;

/** `stopping` ends the streams, which would otherwise keep the gateway from leaving. */
export function eventHandlers(catalog: Channel, stopping: AbortSignal): Handlers<typeof EventService> {
  const feed = createClient(EventFeedService, catalog);
  const poll = async (...args: Parameters<typeof feed.pollEvents>) =>
    (await feed.pollEvents(...args)).page as ReadEventsResponse;
  return {
    readEvents: (read, call) => poll({ read }, call),

    async *followEvents({ after, since, project, types, table }, hangUp) {
      const call = { ...hangUp, signal: AbortSignal.any([hangUp.signal, stopping]) };
      const filter = { project, types, table, pageSize: 1000 };
      const away = (error: unknown): boolean => hasReason(error, "UNAVAILABLE") && !call.signal.aborted;
      try {
        let page = await poll({ read: { ...filter, since, after: after || (since ? "" : "now") } }, call);
        for (;;) {
          const { events, cursor, more } = page;
          for (const event of events) yield { event, cursor: event.cursor };
          if (events.at(-1)?.cursor !== cursor) yield { cursor };
          call.signal.throwIfAborted();
          page = await persist(outageMs, away, () => poll({ read: { ...filter, after: cursor }, wait: !more }, call));
        }
      } catch (error) {
        if (!stopping.aborted) throw error;
        throw new LakehouseError("UNAVAILABLE", "This gateway is stopping.", {
          hint: "Follow on from the last cursor.",
        });
      }
    },
  };
}
