import { EventLogService } from "@lakehouse/proto/lakehouse/internal/v1/event_log_pb";
import { appendEvents } from "../events/log.ts";
import { serve } from "../service/api.ts";

export const eventLogApi = serve(EventLogService, { callers: ["ingest", "maintenance", "sharing"] }, (catalog) => ({
  async appendEvents({ events }) {
    const parsed = events.map((event) => ({ ...event, data: JSON.parse(event.data) }));
    await appendEvents(catalog.database, parsed);
  },
}));
