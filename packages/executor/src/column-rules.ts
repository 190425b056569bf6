/** Upholds the defaults and NOT NULLs that DuckLake doesn't. */
import type { ColumnRules } from "@lakehouse/ducklake/receipts";
import { isNullByValue } from "@lakehouse/engine/duckdb/faults/column-rules";
import type { ColumnRule, Plan, Write } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName, quoteValue } from "@lakehouse/sql/quote";
import type { Transaction } from "./lakes.ts";

/** The ledger stores the rule at the commit. A new NOT NULL must hold for the rows that are there. */
export async function checkColumnRule(transaction: Transaction, { targets }: Write, rule: ColumnRule): Promise<void> {
  const { schema = "", table = "" } = targets[0] ?? {};
  if (!rule.verify || !(await holdsNull(transaction, quoteName(transaction.project.name, schema, table), rule.column)))
    return;
  throw new LakehouseError("CONSTRAINT_VIOLATED", `Column "${rule.column}" has NULL values, so it can't be NOT NULL.`, {
    hint: "Fill them with UPDATE first, or give a new column a DEFAULT.",
  });
}

export function columnRulesOf({ work }: Plan): ColumnRules {
  if (work.case !== "write") return [];
  const { schema = "", table = "" } = work.value.targets[0] ?? {};
  return work.value.steps.flatMap(({ kind }) => {
    if (kind.case !== "columnRule") return [];
    const { column, nullable, defaultSql } = kind.value;
    const literal = /^'((?:[^']|'')*)'$/.exec(defaultSql)?.[1]?.replaceAll("''", "'");
    const value = literal === undefined ? { expression: defaultSql || undefined } : { literal };
    return { schema, table, column, nullable, ...value };
  });
}

export function requiredColumnsOf({ work }: Plan): string[] {
  return work.case === "write" ? work.value.requiredColumns : [];
}

/** Only new files are looked at, so a NULL that an earlier release let in stops no write of other rows. */
export async function checkRequiredColumns(transaction: Transaction, files: string[]): Promise<void> {
  const { work } = transaction.plan;
  const dataFiles = files.filter((file) => !file.endsWith("-delete.parquet"));
  if (work.case !== "write" || dataFiles.length === 0) return;
  const scan = `read_parquet(${quoteValue(dataFiles)}, hive_partitioning = false)`;
  for (const column of work.value.requiredColumns) {
    if (await holdsNull(transaction, scan, column))
      throw new LakehouseError(
        "CONSTRAINT_VIOLATED",
        `NOT NULL constraint failed: ${work.value.targets[0]?.table}.${column}`,
      );
  }
}

async function holdsNull({ engine, signal }: Transaction, rows: string, column: string): Promise<boolean> {
  return (await engine.query(`SELECT 1 FROM ${rows} WHERE ${isNullByValue(column)} LIMIT 1`, {}, signal)).length > 0;
}
