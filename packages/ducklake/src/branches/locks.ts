/** A transaction's locks outlast its statements, so they are rows, and any replica can take and free them. */
import { type Database, lockUntilCommit, type Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { BranchRef } from "./branch.ts";

/** Gives the transaction those of the locks that nobody holds or waits for, and returns the others. */
export async function keepFreeLocks(ledger: Database, branch: BranchRef, objects: string[]): Promise<string[]> {
  const rows = await ledger.query<{ object: string }>(
    `WITH wanted AS (SELECT unnest($4::text[]) AS object EXCEPT SELECT object FROM ledger.branch_locks WHERE branch = $1),
     free AS (SELECT object FROM wanted WHERE pg_try_advisory_xact_lock(hashtextextended(object, 0))),
     kept AS (
       INSERT INTO ledger.branch_locks SELECT object, id FROM free, ledger.branches WHERE id = $1 AND transaction_id = $2
       ORDER BY object ON CONFLICT DO NOTHING RETURNING object
     ), fenced AS (
       INSERT INTO ledger.fences (project, object) SELECT $3, object FROM kept ORDER BY object
       ON CONFLICT (project, object) DO UPDATE SET height = fences.height + 1, raised_at = now()
     ) TABLE wanted EXCEPT TABLE kept`,
    [branch.id, branch.transactionId, branch.project, objects],
  );
  return rows.map(({ object }) => object);
}

/** For one whose turn it is in the lock's queue. It does nothing if the transaction has ended meanwhile. */
export async function keepLock(holder: Queryable, { id, transactionId }: BranchRef, object: string): Promise<void> {
  await holder.query(
    `WITH waiter AS (UPDATE ledger.branches SET waits_for = NULL WHERE id = $1 AND transaction_id = $2 RETURNING id)
     INSERT INTO ledger.branch_locks SELECT $3, id FROM waiter ON CONFLICT DO NOTHING`,
    [id, transactionId, object],
  );
}

/** Notes what a transaction waits for. Only a new wait can close a circle, so the one that would is failed at once. */
export function beginWait(ledger: Database, { id }: BranchRef, object: string): Promise<void> {
  return ledger.transaction(async (transaction) => {
    await lockUntilCommit(transaction, "deadlocks");
    const circle = await transaction.query(
      `WITH RECURSIVE ahead AS (
         SELECT branch FROM ledger.branch_locks WHERE object = $2
         UNION SELECT l.branch FROM ahead JOIN ledger.branches b ON b.id = ahead.branch JOIN ledger.branch_locks l ON l.object = b.waits_for
       ), waiter AS (UPDATE ledger.branches SET waits_for = $2 WHERE id = $1)
       SELECT FROM ahead WHERE branch = $1`,
      [id, object],
    );
    if (circle.length === 0) return;
    throw new LakehouseError("DEADLOCK", "This transaction and another would wait for each other's tables for ever.", {
      hint: "Roll back, and run it again. Transactions that write their tables in the same order don't deadlock.",
    });
  });
}

export async function endWait(ledger: Queryable, { id }: BranchRef, object: string): Promise<void> {
  await ledger.query("UPDATE ledger.branches SET waits_for = NULL WHERE id = $1 AND waits_for = $2", [id, object]);
}
