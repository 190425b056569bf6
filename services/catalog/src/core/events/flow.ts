/** Keeps events moving: from the log's end to the bus, and to the sinks that features add. */

import type { Database } from "@lakehouse/database";
import { eventLag } from "@lakehouse/events";
import { type Log, repeat, type Shutdown } from "@lakehouse/runtime";
import { numberEvents } from "./log.ts";
import { feed, lagOf, type Sink } from "./sinks.ts";

export interface EventFlow {
  /** The log's last sequence, as this replica last saw it. */
  end(): number;
  addSink(sink: Sink): void;
}

export async function startEventFlow(database: Database, log: Log, shutdown: Shutdown): Promise<EventFlow> {
  let last = await numberEvents(database);
  const sinks: Sink[] = [];
  const every = (ms: number, what: string, work: () => Promise<unknown>) =>
    shutdown.add(what, repeat(what, ms, log, work));

  every(200, "number events", async () => {
    last = await numberEvents(database);
  });
  const lags = async () =>
    (await lagOf(database, sinks)).map(({ name, seconds }) => ({ labels: { stage: name }, value: seconds }));
  shutdown.add("the events' lag", eventLag.follow(lags));
  return {
    end: () => last,
    addSink(sink) {
      sinks.push(sink);
      let reached = -1;
      every(100, `send events to ${sink.name}`, async () => {
        const goal = last;
        if (reached < goal && (await feed(database, sink))) reached = goal;
      });
    },
  };
}
