import type { EventLogService } from "@lakehouse/proto/lakehouse/internal/v1/event_log_pb";
import type { Handlers } from "@lakehouse/rpc";
import { appendEvents } from "../events/log.ts";
import type { Catalog } from "../service/catalog.ts";

export function eventLogHandlers(catalog: Catalog): Handlers<typeof EventLogService> {
  return {
    async appendEvents({ events }) {
      await appendEvents(
        catalog.database,
        events.map((event) => ({ ...event, data: JSON.parse(event.data) })),
      );
      return {};
    },
  };
}
