/** Readies a branch for a statement. */
import type { Database, Queryable } from "@lakehouse/database";
import { type BranchRef, lockBranch, requireVersion } from "./branch.ts";
import { copyTargets, type Targets } from "./copy.ts";
import { firstBranchId, rowsOf, temporarySchema } from "./layout.ts";
import { endTransaction, resume, revert } from "./undo.ts";

export interface BranchWrite {
  statementId: string;
  targets: Targets;
  /** The ids of the project's tables that it reads. */
  sources: number[];
}

export interface Opened {
  /** The one that the branch has after the write. */
  version: number;
  /** The project has newer rows of the write's table, which the branch hides. */
  isBehind: boolean;
}

/** Makes the branch if the session has none, and starts the transaction's clock unless it has written already. */
export async function beginTransaction(ledger: Database, branch: BranchRef, seconds: number): Promise<void> {
  const { id, project, version, transactionId } = branch;
  const begun = "SELECT FROM ledger.branches WHERE id = $1 AND transaction_id = $2";
  if ((await ledger.query(begun, [id, transactionId])).length > 0) return;
  await ledger.transaction(async (transaction) => {
    if (version === 0)
      await transaction.query("INSERT INTO ledger.branches VALUES ($1, $2) ON CONFLICT DO NOTHING", [id, project]);
    // The rollback of an earlier one may have been lost.
    await endTransaction(transaction, id, requireVersion(await lockBranch(transaction, id), branch));
    await transaction.query(
      "UPDATE ledger.branches SET transaction_id = $2, deadline = clock_timestamp() + $3 * interval '1 s' WHERE id = $1",
      [id, transactionId, seconds],
    );
  });
}

/**
 * Takes back what lies past the session's version, such as a failed statement's write, and shows the branch to the engine
 * that has this role. No other can commit to it from then on.
 */
export function openBranch(ledger: Database, branch: BranchRef, role: string, write?: BranchWrite): Promise<Opened> {
  return ledger.transaction(async (transaction) => {
    if (write) await resume(transaction, branch);
    else
      await revert(
        transaction,
        branch.id,
        requireVersion(await lockBranch(transaction, branch.id), branch),
        branch.version,
      );
    const { opened, isBehind = false } = (write && (await addSnapshot(transaction, branch, write))) ?? {};
    await transaction.query(
      `WITH shown AS (UPDATE ledger.branch_engines SET branch = $1, opened = $2, used_at = now() WHERE role = $3)
       UPDATE ledger.branches SET opened = $2, opened_at = now(), waits_for = NULL,
         sources = array(SELECT DISTINCT unnest(sources || $4::bigint[])) WHERE id = $1`,
      [branch.id, opened, role, write?.sources ?? []],
    );
    return { version: opened ? opened + 1 : branch.version, isBehind };
  });
}

/** Gives the snapshot on which the write is to commit. Its file ids are new, so the engine has no statistics cached. */
async function addSnapshot(transaction: Queryable, branch: BranchRef, { statementId, targets }: BranchWrite) {
  const [next] = await transaction.query<{ opened: number }>("SELECT nextval('ledger.branch_snapshots') AS opened", []);
  const opened = next?.opened as number;
  const copied = await copyTargets(transaction, branch, targets, opened);
  await transaction.query(
    `WITH last AS (SELECT * FROM ${rowsOf("snapshot")} WHERE branch = $1 ORDER BY snapshot_id DESC LIMIT 1),
     temporary AS (
       INSERT INTO ${rowsOf("schema")}
       SELECT ${temporarySchema.id}, $1, $2, NULL, '${temporarySchema.name}', '${temporarySchema.path}', true, $1, $2
       WHERE NOT EXISTS (TABLE last)
     ), snapshot AS (
       INSERT INTO ${rowsOf("snapshot")} SELECT $2, now(), coalesce((SELECT schema_version FROM last WHERE $3::bigint[] = '{}'), $2),
         coalesce((SELECT next_catalog_id FROM last), ${firstBranchId + 1}), nextval('ledger.branch_file_ids'), $1, $2
     ), held AS (UPDATE ledger.branches SET sources = sources || $3 WHERE id = $1)
     INSERT INTO ledger.branch_writes VALUES ($1, $2 + 1, $4)`,
    [branch.id, opened, copied.ids, { id: statementId, attempt: 0, rowCount: 0 }],
  );
  return { opened, isBehind: copied.isBehind };
}

/** Runs `work` as if it were the write for which the branch was opened to this role, so that it can be taken back too. */
export function asEngine<T>(ledger: Database, role: string, work: (transaction: Queryable) => Promise<T>): Promise<T> {
  return ledger.transaction(async (transaction) => {
    await transaction.query("SELECT set_config('lakehouse.engine', $1, true)", [role]);
    const open = await transaction.query(
      "SELECT FROM ledger.branches b JOIN ledger.this_engine e ON (e.branch, e.opened) = (b.id, b.opened) FOR UPDATE OF b",
    );
    if (open.length === 0) throw new Error("lakehouse ledger: the branch is no longer open for this write");
    return work(transaction);
  });
}
