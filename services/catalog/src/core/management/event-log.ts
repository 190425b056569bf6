import { EventLogService } from "@lakehouse/proto/internal";
import { appendEvents } from "../events/log.ts";
import { serve } from "../service/index.ts";

export const eventLogApi = serve(EventLogService, { callers: ["ingest", "maintenance", "sharing"] }, (catalog) => ({
  async appendEvents({ events }) {
    const parsed = events.map((event) => ({ ...event, data: JSON.parse(event.data) }));
    await appendEvents(catalog.database, parsed);
  },
}));
