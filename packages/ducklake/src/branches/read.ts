/** A branch as catalog needs it, to plan a session's next statement. */
import type { Queryable } from "@lakehouse/database";
import type { CommittedStatement } from "../ledger.ts";
import { readShapeFrom } from "../read-shape.ts";
import type { Shape } from "../shape.ts";
import { type BranchRef, type BranchRow, requireVersion, selectBranch } from "./branch.ts";
import { rowsOf } from "./layout.ts";

export interface BranchState {
  /** Later versions are the open transaction's. */
  committedVersion: number;
  /** The writes that changed a definition or a lineage, in order. */
  reshapings: { version: number; changes: string; statement: CommittedStatement }[];
  /** The project's schemas, tables and views for which the branch has its own, and the version that last added one. */
  copies: number[];
  copiedAt: number;
  holdsTemplateTokens: boolean;
}

export async function readBranch(ledger: Queryable, branch: BranchRef): Promise<BranchState> {
  const upTo = (table: string): string => `ledger.branch_${table} WHERE branch = $1 AND written <= $2`;
  const [row] = await ledger.query<BranchRow & BranchState>(
    `SELECT *, array(
         SELECT json_build_object('version', written, 'changes', changes, 'statement', statement)
         FROM ${upTo("writes")} AND reshapes ORDER BY written) AS reshapings,
       to_json(array(SELECT id FROM ${upTo("copies")})) AS copies,
       (SELECT coalesce(max(written), 0) FROM ${upTo("copies")}) AS "copiedAt",
       EXISTS (SELECT FROM ${upTo("writes")} AND tokens) AS "holdsTemplateTokens"
     FROM (${selectBranch}) branch`,
    [branch.id, branch.version],
  );
  requireVersion(row, branch);
  return row as BranchState;
}

/** Only what the branch has of its own. */
export function readBranchShape(
  ledger: Queryable,
  { id, version }: BranchRef,
  project: Shape,
  holdsTokens: boolean,
): Promise<Shape> {
  const rows = (table: string): string => `(SELECT * FROM ${rowsOf(table)} WHERE branch = $2::text::uuid)`;
  return readShapeFrom(ledger, { rows, holdsTokens: String(holdsTokens), values: [version, id], others: project });
}

/** The open transaction's writes, each with DuckLake's list of its changes. */
export function transactionWrites(ledger: Queryable, { id, version }: BranchRef) {
  return ledger.query<{ statement: CommittedStatement; changes: string }>(
    `SELECT statement, changes FROM ledger.branch_writes JOIN ledger.branches ON id = branch
     WHERE id = $1 AND written > committed_version AND written <= $2 ORDER BY written`,
    [id, version],
  );
}
