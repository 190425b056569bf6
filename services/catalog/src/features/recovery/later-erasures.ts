import type { Queryable } from "@lakehouse/database";

/** The project's erasures that were asked for, or ended, after a backup was taken. Its name is its time. */
export async function erasuresSince(database: Queryable, project: string, backup: string): Promise<string[]> {
  const rows = await database.query<{ id: string; time: Date; tables: string[] }>(
    `SELECT details ->> 'erasureId' AS id, min(time) AS time, array_agg(DISTINCT target) AS tables
     FROM catalog.audit_records
     WHERE project = $1 AND action IN ('lakehouse.erasure.request', 'lakehouse.erasure.finish') AND time >= $2::timestamptz
     GROUP BY 1 ORDER BY 2`,
    [project, backup],
  );
  return rows.map(({ id, time, tables }) => `${tables.join(", ")} at ${time.toISOString()} (job ${id})`);
}
