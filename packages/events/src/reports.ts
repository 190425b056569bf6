/** A trigger queues each change of a service's rows, and the service sends them to catalog, which serves them as a view. */
import type { Database } from "@lakehouse/database";
import { ReportingService } from "@lakehouse/proto/internal";
import { type Channel, createClient } from "@lakehouse/rpc";

const batchSize = 2000;

/** `queue` is a table with `position`, `id`, `changed_at` and `reported`. Replicas may send the same changes. */
export async function sendReports(database: Database, catalog: Channel, queue: string, view: string): Promise<void> {
  const rows = await database.query<{ position: number; id: string; changeTime: string; json: string }>(
    `SELECT position, id, to_json(changed_at) AS "changeTime", coalesce(reported::text, '') AS json
     FROM ${queue} ORDER BY position LIMIT $1`,
    [batchSize],
  );
  if (rows.length === 0) return;
  await createClient(ReportingService, catalog).reportRows({ view, rows });
  await database.query(`DELETE FROM ${queue} WHERE position = ANY($1)`, [rows.map(({ position }) => position)]);
}
