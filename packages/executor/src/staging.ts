/** Sets a write's rows aside in a temporary table, for ON CONFLICT and RETURNING. */
import { isEngineError } from "@lakehouse/engine";
import { appendedRows } from "@lakehouse/plans";
import type { Constraint, Stage, Write } from "@lakehouse/proto/internal";
import { keyMatch, keyPresent, quoteName } from "@lakehouse/sql";
import { requireConstraints } from "./constraints.ts";
import { cured } from "./cures.ts";
import type { Transaction } from "./engines.ts";
import { countIn, queryGuarded, tableName } from "./guarded-sql.ts";
import { columnsOf, queryOwn, survey } from "./keys.ts";
import { checkBoundPlan } from "./plan-check.ts";

export const stagedRows = quoteName(...appendedRows);

export async function runStage(transaction: Transaction, write: Write, stage: Stage): Promise<void> {
  const { columns, sql, checks, skippedKeys } = stage;
  if (!sql) throw new Error("The plan's step is incomplete.");
  await transaction.engine.query(`CREATE OR REPLACE TEMP TABLE ${stagedRows} (${columns})`);
  try {
    await checkBoundPlan(transaction, write, sql);
    await queryGuarded(transaction, ["", await cured(transaction, sql), ""]);
  } catch (error) {
    throw namingTarget(error, write);
  }
  await requireConstraints(transaction, { targets: write.targets, constraints: checks }, stagedRows);
  for (const key of skippedKeys) await skipTaken(transaction, key, tableName(transaction, write.targets[0]));
  let mayRepeat = skippedKeys.length > 0;
  while (mayRepeat) mayRepeat = (await skipRepeats(transaction, skippedKeys)) > 0 && skippedKeys.length > 1;
}

/** The engine's message names the temporary table, where the caller wrote their own. */
export function namingTarget(error: unknown, { targets }: Write): unknown {
  if (isEngineError(error)) error.message = error.message.replaceAll(appendedRows[2], targets[0]?.table ?? "");
  return error;
}

/** Removes the rows whose key the table has. */
async function skipTaken(transaction: Transaction, key: Constraint, table: string): Promise<void> {
  const keys = `(SELECT rowid AS __lakehouse_id, ${columnsOf(key)} FROM ${stagedRows} WHERE ${keyPresent(key)})`;
  const { overlaps } = await survey(transaction, key, keys);
  const near = `(SELECT ${columnsOf(key)} FROM ${table} WHERE ${overlaps})`;
  const taken = `SELECT __lakehouse_id FROM ${keys} AS new SEMI JOIN ${near} AS old ON ${keyMatch(key, "old", "new")}`;
  await queryOwn(transaction, `DELETE FROM ${stagedRows} WHERE rowid IN (${taken})`);
}

/**
 * Removes the rows that repeat a key of an earlier row that is sure to stay, and gives their number. A row that is left
 * out for one key takes none of its others, so with several keys this is repeated until it finds nothing.
 */
async function skipRepeats(transaction: Transaction, keys: Constraint[]): Promise<number> {
  const repeats = keys.map(
    (key) => `SELECT rowid AS __lakehouse_id, min(rowid) OVER (PARTITION BY ${columnsOf(key)}) AS __lakehouse_first
      FROM ${stagedRows} WHERE ${keyPresent(key)} QUALIFY __lakehouse_id > __lakehouse_first`,
  );
  const sql = `WITH repeats AS (${repeats.join(" UNION ALL ")}) DELETE FROM ${stagedRows} WHERE rowid IN (
    SELECT __lakehouse_id FROM repeats WHERE __lakehouse_first NOT IN (SELECT __lakehouse_id FROM repeats))`;
  return countIn(await queryOwn(transaction, sql));
}
