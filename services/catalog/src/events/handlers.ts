import type { EventLogService } from "@lakehouse/proto/lakehouse/internal/v1/event_log_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import type { Catalog } from "../catalog.ts";

export function eventLogHandlers(catalog: Catalog): Handlers<typeof EventLogService> {
  return {
    async appendEvents({ events }) {
      await catalog.database.query(
        `INSERT INTO catalog.events (id, time, type, project, subject, data)
         SELECT id, time, type, project, subject, data::jsonb
         FROM json_to_recordset($1) AS event(id uuid, time timestamptz, type text, project text, subject text, data text)
         ON CONFLICT (id) DO NOTHING`,
        [JSON.stringify(events)],
      );
      return {};
    },
  };
}
