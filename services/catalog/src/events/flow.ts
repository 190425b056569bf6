/** Keeps events moving: from the log's end to the bus, to OpenLineage and to followers. */
import type { Bus } from "@lakehouse/events/bus";
import { eventLag } from "@lakehouse/events/lag";
import { EventFeedService } from "@lakehouse/proto/lakehouse/internal/v1/event_feed_pb";
import { type Implementation, implement } from "@lakehouse/rpc/server";
import { repeat } from "@lakehouse/runtime/repeat";
import type { Shutdown } from "@lakehouse/runtime/service";
import type { Catalog } from "../catalog.ts";
import { feedHandlers } from "./feed.ts";
import { numberEvents } from "./log.ts";
import { openLineageSink } from "./open-lineage.ts";
import { busSink, feed, lagOf } from "./sinks.ts";

export async function startEventFlow(catalog: Catalog, bus: Bus, shutdown: Shutdown): Promise<Implementation> {
  const { database, log } = catalog;
  let last = await numberEvents(database);
  const sinks = [busSink(bus), await openLineageSink(catalog)].filter((sink) => sink !== undefined);
  const every = (ms: number, what: string, work: () => Promise<unknown>) =>
    shutdown.add(what, repeat(what, ms, log, work));

  every(200, "number events", async () => {
    last = await numberEvents(database);
  });
  for (const sink of sinks) {
    let reached = -1;
    every(100, `send events to ${sink.name}`, async () => {
      const goal = last;
      if (reached < goal && (await feed(database, sink))) reached = goal;
    });
  }
  const lags = async () =>
    (await lagOf(database, sinks)).map(({ name, seconds }) => ({ labels: { stage: name }, value: seconds }));
  shutdown.add("the events' lag", eventLag.follow(lags));
  return implement(
    EventFeedService,
    feedHandlers(catalog, () => last),
    { callers: ["gateway"] },
  );
}
