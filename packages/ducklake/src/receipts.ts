/** A receipt is the final record of how a write attempt ended. A commit inserts its receipt in its own transaction. */
import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { NotedConstraints } from "./constraints.ts";
import type { CommittedStatement } from "./ledger.ts";

export interface Attempt {
  project: string;
  id: string;
  attempt: number;
  key?: string;
  fingerprint?: string;
}

export interface Receipt {
  snapshotId: number;
  rowCount: number;
}

/** Defaults and NOT NULLs, for columns that a commit defines anew. Schemas and tables are named in lower case. */
export type ColumnRules = {
  schema: string;
  table: string;
  column: string;
  nullable: boolean;
  literal?: string;
  expression?: string;
}[];

/** Names are without their folder. */
export interface ExactFile {
  replaces: string;
  name: string;
  bytes: number;
  footerBytes: number;
}

/** What a commit tells the ledger's trigger. It goes through DuckLake's templates, so it holds no user's text. */
export interface CommitNote {
  fences: Record<string, number>;
  statements: CommittedStatement[];
  /** The new files hold template tokens. */
  tokens?: boolean;
  /** The new files hold all the rows of the table with this id, so the ledger's trigger ends its other files. */
  replaces?: number;
  /** Narrows `replaces`: the new files hold only the rows of these files, so the trigger ends only these. */
  replacedFiles?: string[];
  /** The rewritten files that replace those with stand-ins, and the stand-ins, which partition values may also hold. */
  exact?: { files: ExactFile[]; zero: string; mark: string };
  /** Printed in hex. */
  columnRules?: ColumnRules;
  /** Printed in hex. */
  constraints?: NotedConstraints;
}

export function printCommitNote({ columnRules: rules, constraints, ...note }: CommitNote): string {
  const hex = (value: object): string => Buffer.from(JSON.stringify(value)).toString("hex");
  const columnRules = rules?.length ? hex(rules) : undefined;
  return JSON.stringify({ lakehouse: { ...note, columnRules, constraints: constraints && hex(constraints) } });
}

/** Whether a failed commit's message is the trigger's refusal. */
export function isLedgerRefusal(message: string): boolean {
  return message.includes("lakehouse ledger: ");
}

const receipts = `SELECT snapshot_id AS "snapshotId", row_count AS "rowCount", fingerprint FROM ledger.receipts`;

/** The receipt of the write that already used this idempotency key. Fails if that was a different request. */
export async function receiptForKey(
  ledger: Queryable,
  { project, key, fingerprint }: Pick<Attempt, "project" | "key" | "fingerprint">,
): Promise<Receipt | undefined> {
  if (!key) return undefined;
  const text = `${receipts} WHERE project = $1 AND idempotency_key = $2`;
  const [receipt] = await ledger.query<Receipt & { fingerprint: string }>(text, [project, key]);
  if (receipt && receipt.fingerprint !== fingerprint) {
    throw new LakehouseError(
      "IDEMPOTENCY_KEY_REUSED",
      "This idempotency key was already used for a different request.",
    );
  }
  return receipt && { snapshotId: receipt.snapshotId, rowCount: receipt.rowCount };
}

/**
 * Prevents an attempt from committing later, and returns its receipt if it has committed. A commit under way inserts
 * the same row, so this waits for it; one that starts later is refused. `unchanged` is the receipt to store for a write
 * that succeeded without changing anything, and so made no commit.
 */
export async function closeAttempt(
  ledger: Queryable,
  attempt: Attempt,
  unchanged?: Receipt,
): Promise<Receipt | undefined> {
  const row = [attempt.project, attempt.id, attempt.attempt];
  const text = `${receipts} WHERE project = $1 AND statement_id = $2 AND attempt = $3 AND snapshot_id IS NOT NULL`;
  let [own] = unchanged ? await ledger.query<Receipt>(text, row) : [];
  if (!own) {
    await ledger.query(
      `INSERT INTO ledger.receipts (project, statement_id, attempt, snapshot_id, row_count, idempotency_key, fingerprint)
     VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
      [...row, unchanged?.snapshotId, unchanged?.rowCount ?? 0, unchanged && attempt.key, attempt.fingerprint],
    );
    [own] = await ledger.query<Receipt>(text, row);
  }
  return own ? { snapshotId: own.snapshotId, rowCount: own.rowCount } : receiptForKey(ledger, attempt);
}

/** The receipts that these attempts' commits have written, by statement id. */
export async function receiptsOf(ledger: Queryable, attempts: Attempt[]): Promise<Map<string, Receipt>> {
  const rows = await ledger.query<Receipt & { id: string }>(
    `SELECT statement_id AS id, snapshot_id AS "snapshotId", row_count AS "rowCount" FROM ledger.receipts
     JOIN unnest($1::text[], $2::uuid[], $3::integer[]) AS asked(project, statement_id, attempt)
     USING (project, statement_id, attempt) WHERE snapshot_id IS NOT NULL`,
    (["project", "id", "attempt"] as const).map((field) => attempts.map((attempt) => attempt[field])),
  );
  return new Map(rows.map(({ id, ...receipt }) => [id, receipt]));
}
