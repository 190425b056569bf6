/** A sink takes the log's events in order and at least once, at its own pace. One replica feeds it at a time. */
import type { Database, Queryable } from "@lakehouse/database";
import type { Bus } from "@lakehouse/events";
import { eventsAfter, type LoggedEvent, source } from "./log.ts";

export interface Sink {
  /** Of its row in `event_cursors`. */
  name: string;
  /** It has a few seconds. If it fails, the event comes again. */
  send(event: LoggedEvent, transaction: Queryable): Promise<unknown>;
}

const batchSize = 1000;
const batchMs = 2000;

export function busSink(bus: Bus): Sink {
  return {
    name: "bus",
    send: ({ id, type, project, subject, data, time, traceparent }) =>
      bus.publish({
        id,
        type,
        source,
        project,
        subject,
        data,
        time: time.toISOString(),
        traceparent: traceparent ?? undefined,
      }),
  };
}

/** Sends one batch. True if the sink has caught up; false if events remain, or another replica holds its cursor. */
export async function feed(database: Database, { name, send }: Sink): Promise<boolean> {
  const failures: unknown[] = [];
  const caughtUp = await database.transaction(async (transaction) => {
    const [cursor] = await transaction.query<{ sequence: number }>(
      "SELECT sequence FROM catalog.event_cursors WHERE name = $1 FOR UPDATE SKIP LOCKED",
      [name],
    );
    if (!cursor) return false;
    const events = await eventsAfter(transaction, cursor.sequence, batchSize);
    const deadline = Date.now() + batchMs;
    let sent: LoggedEvent | undefined;
    try {
      for (const event of events) {
        await send(event, transaction);
        sent = event;
        if (Date.now() > deadline) break;
      }
    } catch (error) {
      failures.push(error);
    }
    if (sent)
      await transaction.query("UPDATE catalog.event_cursors SET sequence = $2 WHERE name = $1", [name, sent.sequence]);
    return sent === events.at(-1) && events.length < batchSize;
  });
  if (failures.length > 0) throw failures[0];
  return caughtUp;
}

/** For each sink, the age of the oldest event that it hasn't taken. */
export function lagOf(database: Queryable, sinks: Sink[]): Promise<{ name: string; seconds: number }[]> {
  return database.query(
    `SELECT name, coalesce(extract(epoch FROM now() - least(
       (SELECT time FROM catalog.events WHERE sequence > sink.sequence ORDER BY sequence LIMIT 1),
       (SELECT time FROM catalog.events WHERE sequence IS NULL ORDER BY position LIMIT 1)
     )), 0)::float AS seconds
     FROM catalog.event_cursors sink WHERE name = ANY($1)`,
    [sinks.map(({ name }) => name)],
  );
}
