/** A branch's own row, and the errors for a branch that is no longer as its session left it. Pure but for `lockBranch`. */
import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";

/** A branch as a session knows it. */
export interface BranchRef {
  id: string;
  project: string;
  /** The snapshot of its last write that counts. With 0, there has been none. */
  version: number;
  transactionId?: string;
}

export interface BranchRow {
  project: string;
  /** Null once the transaction is past its deadline. */
  transactionId: string | null;
  committedVersion: number;
  opened: number | null;
  /** Of its writes, in order. */
  versions: number[];
}

export const selectBranch = `SELECT project, committed_version AS "committedVersion", opened,
    CASE WHEN deadline > clock_timestamp() THEN transaction_id END AS "transactionId",
    (SELECT coalesce(json_agg(written ORDER BY written), '[]') FROM ledger.branch_writes
     WHERE branch = id AND written > committed_version) AS versions
  FROM ledger.branches WHERE id = $1`;

/** Whoever changes a branch holds this lock, and so does each of DuckLake's commits to it. */
export async function lockBranch(transaction: Queryable, id: string): Promise<BranchRow | undefined> {
  // Two statements, so that the second sees a write that the first has waited for.
  await transaction.query("SELECT FROM ledger.branches WHERE id = $1 FOR UPDATE", [id]);
  return (await transaction.query<BranchRow>(selectBranch, [id]))[0];
}

/** Fails unless the branch still has all that the session has written up to its version. */
export function requireVersion(row: BranchRow | undefined, { project, version, transactionId }: BranchRef): BranchRow {
  if (!row || version < row.committedVersion) throw branchLost();
  if (row.project !== project) {
    const message = `A transaction and temporary tables lie in one project, and this session's are in "${row.project}".`;
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", message);
  }
  if (version === row.committedVersion) return row;
  if (row.transactionId !== transactionId) throw pastDeadline();
  if (!row.versions.includes(version)) throw branchLost();
  return row;
}

function branchLost(): LakehouseError {
  return new LakehouseError("SESSION_ENDED", "The session's uncommitted writes and temporary tables are gone.", {
    hint: "An erasure of what they were built from does this, and so does a failover of Postgres.",
  });
}

export function pastDeadline(): LakehouseError {
  return new LakehouseError("TIME_LIMIT", "The transaction ran past its time limit, and can only be rolled back.", {
    hint: "The limit is LAKEHOUSE_TRANSACTION_SECONDS.",
  });
}

export function serializationFailure(what: string): LakehouseError {
  return new LakehouseError("CONFLICT", `${what} since this transaction took its snapshot.`, {
    hint: "Roll back, and run the transaction again.",
  });
}
