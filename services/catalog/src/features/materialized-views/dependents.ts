import type { Queryable } from "@lakehouse/database";
import { readersOf } from "./order.ts";
import { readViews, type ViewRecord } from "./records.ts";

/** The materialized views that may hold rows derived from `targets`, in dependency order. */
export async function viewsReading(database: Queryable, project: string, targets: string[]): Promise<ViewRecord[]> {
  const earlierNames = await database.query<{ target: string }>(
    `SELECT DISTINCT schema_id || '.' || earlier.table_name AS target
     FROM catalog.table_versions named JOIN catalog.table_versions earlier USING (schema_id, table_id)
     WHERE named.operation = 'rename' AND schema_id || '.' || named.table_name = ANY($1)
       AND earlier.snapshot_id < named.snapshot_id`,
    [targets],
  );
  return readersOf(await readViews(database, project), [...targets, ...earlierNames.map(({ target }) => target)]);
}
