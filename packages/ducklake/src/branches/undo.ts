/** Takes a branch's writes back, and ends branches. */
import { type Database, escapeLiteral, type Queryable } from "@lakehouse/database";
import { type BranchRef, type BranchRow, lockBranch, pastDeadline, requireVersion } from "./branch.ts";
import { rowsOf, writtenTables } from "./layout.ts";

/** The time at which a branch's files count as freed. No other statement has read them, so they need no grace. */
export const freedAtOnce = new Date(0);

/** SQL that gives up the files of `ledger.branch_files` that meet the condition. */
export function freeFiles(condition: string): string {
  return `WITH freed AS (DELETE FROM ledger.branch_files WHERE ${condition} RETURNING branch, path)
    INSERT INTO ledger.freed_files SELECT project, path, '${freedAtOnce.toISOString()}'
    FROM freed JOIN ledger.branches ON id = branch ON CONFLICT DO NOTHING`;
}

/** Leaves the branch as it was at a version. The caller has locked it. */
export async function revert(transaction: Queryable, id: string, row: BranchRow, version: number): Promise<void> {
  if (row.versions.every((each) => each <= version)) return;
  const later = `branch = ${escapeLiteral(id)} AND written > ${version}`;
  const restored = writtenTables.map(
    (table) => `DELETE FROM ${rowsOf(table)} WHERE ${later};
      INSERT INTO ${rowsOf(table)} SELECT earlier.* FROM (SELECT old FROM ledger.branch_undo
        WHERE ${later} AND table_name = 'ducklake_${table}') undone, jsonb_populate_record(NULL::${rowsOf(table)}, old) earlier
      WHERE earlier.written <= ${version}`,
  );
  const forgotten = ["undo", "copies", "writes"].map((table) => `DELETE FROM ledger.branch_${table} WHERE ${later}`);
  await transaction.query([...restored, ...forgotten, freeFiles(later)].join(";\n"));
}

/** Locks the branch, and leaves it as its open transaction knows it: a failed statement or COMMIT may have got further. */
export async function resume(transaction: Queryable, branch: BranchRef): Promise<BranchRow> {
  const row = requireVersion(await lockBranch(transaction, branch.id), branch);
  if (row.transactionId !== branch.transactionId) throw pastDeadline();
  await revert(transaction, branch.id, row, branch.version);
  return row;
}

/** Takes back what is not committed, and frees the locks. The caller has locked the branch. */
export async function endTransaction(transaction: Queryable, id: string, row: BranchRow): Promise<void> {
  await revert(transaction, id, row, row.committedVersion);
  await transaction.query(
    `WITH unlocked AS (DELETE FROM ledger.branch_locks WHERE branch = $1)
     UPDATE ledger.branches SET transaction_id = NULL, deadline = NULL, waits_for = NULL, opened = NULL WHERE id = $1`,
    [id],
  );
}

export async function deleteBranch(transaction: Queryable, id: string): Promise<void> {
  const quoted = escapeLiteral(id);
  await transaction.query(`${freeFiles(`branch = ${quoted}`)}; DELETE FROM ledger.branches WHERE id = ${quoted}`);
}

/** Gives the version that the session goes on with. With no transaction, its temporary tables go too. */
export function rollBack(ledger: Database, id: string, transactionId?: string): Promise<number> {
  return ledger.transaction(async (transaction) => {
    const row = await lockBranch(transaction, id);
    if (!row) return 0;
    // The session has begun another since.
    if (transactionId && row.transactionId && row.transactionId !== transactionId) return row.committedVersion;
    const kept = transactionId ? row.committedVersion : 0;
    await (kept ? endTransaction(transaction, id, row) : deleteBranch(transaction, id));
    return kept;
  });
}

/** Ends the branches that may hold rows of these tables, and gives how many. Their sessions are told when they next use them. */
export async function dropBranchesHolding(ledger: Database, project: string, tableIds: number[]): Promise<number> {
  const holding = "SELECT id FROM ledger.branches WHERE project = $1 AND sources && $2";
  const branches = await ledger.query<{ id: string }>(holding, [project, tableIds]);
  for (const { id } of branches) await rollBack(ledger, id);
  return branches.length;
}

/** Ends the branches whose sessions were lost without a word, as with the control database's last commits. None may idle this long. */
export async function dropAbandonedBranches(ledger: Database, project: string): Promise<void> {
  const unused = `SELECT id FROM ledger.branches
    WHERE project = $1 AND greatest(opened_at, deadline, '-infinity') < now() - interval '21 days'`;
  for (const { id } of await ledger.query<{ id: string }>(unused, [project])) await rollBack(ledger, id);
}
