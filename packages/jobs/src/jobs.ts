/**
 * Work that any replica may do, as rows of a service's own table. Beside its own columns the table has:
 *
 * - `id`;
 * - `due_at timestamptz`: when the job may next be claimed, or NULL once it is done. A lease is a `due_at` in the future;
 * - `claims integer`: how often it has been claimed. A holder's every change compares it, so a late holder changes nothing.
 *
 * A holder that stalls can overlap with the next one, so the work itself must be safe to repeat.
 */
import type { Database, Queryable } from "@lakehouse/database";

export interface JobRow {
  id: string;
  claims: number;
}

export interface Lease<Row> extends Disposable {
  row: Row;
  /** Aborts once another holder is known to have the job. */
  signal: AbortSignal;
  /** Ends the job in one transaction with `record`. Returns false, and records nothing, if the lease has been lost. */
  finish(record: (transaction: Queryable) => Promise<unknown>): Promise<boolean>;
  /** Gives the job back, to be claimed again after a pause. */
  postpone(ms: number): Promise<void>;
}

export interface Jobs<Row> {
  /** Claims the job that has been due longest. `condition` is SQL, in which the row's alias is `job`. */
  claim(condition?: string): Promise<Lease<Row> | undefined>;
  /** Keeps renewing the lease of a row that was inserted with one, until it is disposed of. */
  hold(row: Row): Lease<Row>;
}

export function openJobs<Row extends JobRow>(database: Database, table: string, leaseMs: number): Jobs<Row> {
  async function setDue(on: Queryable, { id, claims }: Row, inMs: number | null, release: boolean): Promise<boolean> {
    const changed = await on.query(
      `UPDATE ${table} SET due_at = now() + $3 * interval '1 ms', claims = claims + $4
       WHERE id = $1 AND claims = $2 AND due_at IS NOT NULL RETURNING id`,
      // A release increments `claims`, so that a renewal that is still in flight can't undo it.
      [id, claims, inMs, Number(release)],
    );
    return changed.length > 0;
  }

  function hold(row: Row): Lease<Row> {
    const lost = new AbortController();
    const renew = async () => (await setDue(database, row, leaseMs, false)) || lost.abort();
    // A failed renewal is ignored, since the next one comes before the lease expires.
    const timer = setInterval(() => renew().catch(() => {}), leaseMs / 3);
    return {
      row,
      signal: lost.signal,
      finish: (record) =>
        database.transaction(async (transaction) => {
          const held = await setDue(transaction, row, null, true);
          if (held) await record(transaction);
          return held;
        }),
      postpone: async (ms) => void (await setDue(database, row, ms, true)),
      [Symbol.dispose]: () => clearInterval(timer),
    };
  }

  return {
    hold,
    async claim(condition = "true") {
      const [row] = await database.query<Row>(
        `UPDATE ${table} SET claims = claims + 1, due_at = now() + $1 * interval '1 ms' WHERE id = (
           SELECT id FROM ${table} job WHERE due_at <= now() AND (${condition})
           ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
         ) RETURNING *`,
        [leaseMs],
      );
      return row && hold(row);
    },
  };
}
