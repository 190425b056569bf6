/**
 * Enforces keys and CHECKs, inside the write's transaction and under its table's lock. A message names the constraint
 * and never a value, because the audit trail keeps it, and shows it to people who may not read the table.
 */
import type { CommitNote } from "@lakehouse/ducklake";
import { committedCatalog } from "@lakehouse/plans";
import type { Constraint, Plan, Write } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { checkedRow, nameList, quoteName } from "@lakehouse/sql";
import type { Checkout, Transaction } from "./engines.ts";
import { exactRows } from "./exact/checks.ts";
import { tableName } from "./guarded-sql.ts";
import { type Probed, queryOwn, repeatsKey } from "./keys.ts";
import { isDataFile, rowsIn } from "./new-files.ts";

type Constrained = Pick<Write, "targets" | "constraints">;

/**
 * Fails unless `rows`, which is SQL for a relation with the target's columns, satisfy the constraints. Their keys are
 * also looked for in `probed`. As in Postgres, CHECKs come first, and one that gives NULL passes.
 */
export async function requireConstraints(
  checkout: Checkout,
  { targets: [target], constraints }: Constrained,
  rows: string,
  probed?: Probed,
): Promise<void> {
  const table = `"${target?.schema}.${target?.table}"`;
  for (const { name, condition } of constraints.filter(isCheck)) {
    const failing = await queryOwn(checkout, `SELECT 1 FROM ${rows} AS ${checkedRow} WHERE NOT (${condition}) LIMIT 1`);
    if (failing.length > 0)
      throw new LakehouseError("CHECK_VIOLATED", `A row of ${table} violates check constraint "${name}".`);
  }
  for (const key of constraints.filter((each) => !isCheck(each))) {
    if (!(await repeatsKey(checkout, key, rows, probed))) continue;
    const message = `A duplicate key (${nameList(key.columns)}) in ${table} violates unique constraint "${key.name}".`;
    throw new LakehouseError("UNIQUE_VIOLATED", message);
  }
}

export function isCheck({ condition }: Constraint): boolean {
  return condition !== "";
}

/** Judges only the rows of the new files, so a write costs no more as its table grows. */
export async function checkNewFiles(transaction: Transaction, write: Constrained, files: string[]): Promise<void> {
  if (write.constraints.length === 0 || !files.some(isDataFile)) return;
  const name = tableName(transaction, write.targets[0]);
  const probed = { table: await exactRows(transaction, name), holdsRows: true };
  const rows = await rowsIn(transaction, name, files);
  await requireConstraints(transaction, write, rows, probed);
  if (!transaction.branch?.isBehind) return;
  // Keys are checked against the newest commit, which the transaction's snapshot doesn't show.
  const { schema = "", table = "" } = write.targets[0] ?? {};
  await requireConstraints(transaction, write, rows, {
    table: quoteName(committedCatalog, schema, table),
    holdsRows: false,
  });
}

/** For constraints that are being added. */
export async function checkAllRows(transaction: Transaction, write: Constrained): Promise<void> {
  await requireConstraints(transaction, write, await exactRows(transaction, tableName(transaction, write.targets[0])));
}

/** What the ledger's trigger is to store, if the plan changes its target's constraints. */
export function notedConstraints({ work }: Plan): CommitNote["constraints"] {
  if (work.case !== "write") return undefined;
  const { schema = "", table = "" } = work.value.targets[0] ?? {};
  const [definitions] = work.value.steps.flatMap(({ kind }) =>
    kind.case === "constraintChange" ? kind.value.definitions : [],
  );
  return definitions ? { schema, table, constraints: JSON.parse(definitions) } : undefined;
}
