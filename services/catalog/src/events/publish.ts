import type { Database } from "@lakehouse/database/database";
import type { Bus } from "@lakehouse/events/bus";
import type { Event } from "./log.ts";

const batchSize = 200;

/** Publishes what the log holds, in order and at least once. One replica does it at a time. */
export async function publishEvents(database: Database, bus: Bus): Promise<void> {
  const [waiting] = await database.query("SELECT FROM catalog.events WHERE NOT published LIMIT 1", []);
  for (let more = waiting !== undefined; more; ) {
    more = await database.transaction(async (transaction) => {
      const events = await transaction.query<Event & { position: number; id: string; time: Date }>(
        `SELECT position, id, time, type, project, subject, data FROM catalog.events
         WHERE NOT published AND (SELECT pg_try_advisory_xact_lock(hashtextextended('publish events', 0)))
         ORDER BY position LIMIT $1`,
        [batchSize],
      );
      for (const { position: _, time, ...event } of events)
        await bus.publish({ ...event, source: "/lakehouse", time: time.toISOString() });
      await transaction.query("UPDATE catalog.events SET published = true WHERE position = ANY($1)", [
        events.map(({ position }) => position),
      ]);
      return events.length === batchSize;
    });
  }
}
