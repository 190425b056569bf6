/** The log as one caller may see it. Their token and their grants are checked again for every page. */
import { setTimeout as sleep } from "node:timers/promises";
import { create, type JsonObject, type MessageInitShape } from "@bufbuild/protobuf";
import { timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import { EventFeedService } from "@lakehouse/proto/internal";
import { type EventSchema, type ReadEventsRequest, ReadEventsRequestSchema } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { maySee, placeOf } from "../../core/events/audience.ts";
import { eventsAfter, type LoggedEvent, source } from "../../core/events/log.ts";
import { findProject } from "../../core/governance/access.ts";
import { serve, signedIn } from "../../core/service/index.ts";

const waitMs = 4000;
/** How many events one call scans, however few of them the caller may see. */
const scanSize = 2000;

export const feedApi = serve(EventFeedService, { callers: ["gateway"] }, (catalog) => {
  const { database } = catalog;
  return {
    async pollEvents({ read = create(ReadEventsRequestSchema), wait }, call) {
      const deadline = Date.now() + waitMs;
      while (wait && catalog.events.end() <= Number(read.after) && Date.now() < deadline)
        await sleep(50, undefined, { signal: call.signal });

      const asking = await signedIn(catalog, call);
      const project = read.project && findProject(asking.governance, asking.caller, read.project).name;
      const { pageSize } = read;
      if (pageSize < 0 || pageSize > 1000)
        throw new LakehouseError("INVALID_REQUEST", "pageSize must be between 1 and 1,000.");
      const wanted = filterOf({ ...read, project });
      const { start, end } = await findStart(database, read);
      const scanned = start < end ? await eventsAfter(database, start, scanSize) : [];
      // Reload governance after the scan. Stale grants could skip an event for good, or show one after a revocation.
      const { governance, caller } = scanned.length > 0 ? await signedIn(catalog, call) : asking;
      const visible = scanned.filter((event) => wanted(event) && maySee(governance, caller, event));
      const events = visible.slice(0, pageSize || 100);
      const reached = (events.length < visible.length ? events : scanned).at(-1)?.sequence ?? end;
      const more = reached < Math.max(end, scanned.at(-1)?.sequence ?? 0);
      return { page: { events: events.map(eventMessage), cursor: String(reached), more } };
    },
  };
});

function filterOf({ project, types, table }: ReadEventsRequest): (event: LoggedEvent) => boolean {
  if (types.length > 100 || !types.every((type) => /^lakehouse(\.[a-z_]+)*$/.test(type))) {
    throw new LakehouseError(
      "INVALID_REQUEST",
      "Give up to 100 types such as lakehouse.table or lakehouse.drop.loaded.",
    );
  }
  if (table && !table.includes(".")) throw new LakehouseError("INVALID_REQUEST", "Give the table as schema.table.");
  return (event) => {
    const place = placeOf(event);
    return (
      (!project || event.project === project) &&
      (!table || foldName(table.trim()) === `${place.schema}.${place.table}`) &&
      (types.length === 0 || types.some((type) => `${event.type}.`.startsWith(`${type}.`)))
    );
  };
}

/** Refuses a cursor whose position is no longer in the log, so that a follower can't silently miss events. */
async function findStart(database: Queryable, { after, since }: ReadEventsRequest) {
  if (!/^(\d{0,15}|now)$/.test(after)) throw new LakehouseError("INVALID_REQUEST", "`after` is not a cursor.");
  const start = Number(after) || 0;
  const [found] = await database.query<{ end: number; known: boolean; first: number | null }>(
    `SELECT sequence AS end, EXISTS (SELECT FROM catalog.events WHERE sequence IN ($1::bigint, $1::bigint + 1)) AS known,
       (SELECT min(sequence + 0) FROM catalog.events WHERE $2::timestamptz IS NOT NULL AND time >= $2) AS first
     FROM catalog.event_cursors WHERE name = 'log'`,
    [start, !after && since ? timestampDate(since) : null],
  );
  const { end = 0, known, first } = found ?? {};
  if (after === "now") return { start: end, end };
  if (!after && since) return { start: first ? first - 1 : end, end };
  if (known || start === 0 || start === end) return { start, end };
  const message =
    "The log doesn't go on from this cursor: its events have expired, or the lake was restored from a backup.";
  throw new LakehouseError("FAILED_PRECONDITION", message, {
    hint: "Read the tables' present state again, and go on from `now`.",
  });
}

function eventMessage(event: LoggedEvent): MessageInitShape<typeof EventSchema> {
  return {
    specversion: "1.0",
    id: event.id,
    source,
    type: event.type,
    subject: event.subject || undefined,
    time: timestampFromDate(event.time),
    project: event.project || undefined,
    datacontenttype: "application/json",
    data: event.data as JsonObject,
    traceparent: event.traceparent ?? undefined,
    cursor: String(event.sequence),
  };
}
