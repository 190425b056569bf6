import type { Database, Queryable } from "@lakehouse/database/database";

/**
 * Runs `begin` on one replica if `everyMs` have passed since it last ran, or since it was first asked about. It should
 * only enqueue jobs, in the transaction that it is given, so that a turn is never lost.
 */
export function whenDue(
  database: Database,
  name: string,
  everyMs: number,
  begin: (transaction: Queryable) => Promise<unknown>,
): Promise<void> {
  return database.transaction(async (transaction) => {
    await transaction.query("INSERT INTO maintenance.schedules (name) VALUES ($1) ON CONFLICT DO NOTHING", [name]);
    const due = await transaction.query(
      `UPDATE maintenance.schedules SET last_at = now()
       WHERE name = $1 AND last_at <= now() - $2 * interval '1 ms' RETURNING name`,
      [name, everyMs],
    );
    if (due.length > 0) await begin(transaction);
  });
}
