import { ReportingService } from "@lakehouse/proto/internal";
import { type Catalog, serve } from "../../core/service/index.ts";

export const reportingApi = serve(ReportingService, { callers: ["ingest", "maintenance"] }, ({ database }) => ({
  async reportRows({ view, rows }) {
    await database.query(
      `INSERT INTO catalog.reported_rows AS kept
       SELECT DISTINCT ON (id) $1::text, id, "changeTime", nullif("json", '')::jsonb
       FROM json_to_recordset($2) AS change(id uuid, "changeTime" timestamptz, "json" text) ORDER BY id, "changeTime" DESC
       ON CONFLICT (view, id) DO UPDATE SET changed_at = excluded.changed_at, reported = excluded.reported
       WHERE kept.changed_at < excluded.changed_at`,
      [view, JSON.stringify(rows)],
    );
  },
}));

export function forgetDeleted({ database }: Catalog): Promise<unknown> {
  return database.query(
    "DELETE FROM catalog.reported_rows WHERE reported IS NULL AND changed_at < now() - interval '1 day'",
  );
}
