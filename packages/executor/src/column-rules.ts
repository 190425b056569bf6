/** Upholds the defaults and NOT NULLs that DuckLake doesn't. */
import type { ColumnRules } from "@lakehouse/ducklake";
import { isNullByValue } from "@lakehouse/engine/faults";
import type { ColumnRule, Plan, Write } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { parquetScan } from "@lakehouse/sql";
import type { Transaction } from "./engines.ts";
import { tableName } from "./guarded-sql.ts";
import { isDataFile } from "./new-files.ts";

/** Checks that the default is valid, and that a new NOT NULL holds for all rows. A trigger stores it at commit. */
export async function checkColumnRule(transaction: Transaction, { targets }: Write, rule: ColumnRule): Promise<void> {
  const { engine, signal } = transaction;
  if (rule.defaultSql && literalIn(rule.defaultSql) === undefined) {
    // One that a plain table refuses, such as an aggregate, would fail every INSERT.
    await engine.query(`CREATE TEMP TABLE tried (c VARCHAR DEFAULT (${rule.defaultSql}))`, {}, signal);
    await engine.query("DROP TABLE temp.tried");
  }
  if (!rule.verify || !(await holdsNull(transaction, tableName(transaction, targets[0]), rule.column))) return;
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
    const literal = literalIn(defaultSql);
    // DuckLake would read the literal 'NULL' back as no value.
    const value = literal === undefined || literal === "NULL" ? { expression: defaultSql || undefined } : { literal };
    return { schema, table, column, nullable, ...value };
  });
}

function literalIn(sql: string): string | undefined {
  return /^'((?:[^']|'')*)'$/.exec(sql)?.[1]?.replaceAll("''", "'");
}

export function requiredColumnsOf({ work }: Plan): string[] {
  return work.case === "write" ? work.value.requiredColumns : [];
}

/** Only new files are looked at, so a NULL that an earlier release let in stops no write of other rows. */
export async function checkRequiredColumns(transaction: Transaction, files: string[]): Promise<void> {
  const { work } = transaction.plan;
  const dataFiles = files.filter(isDataFile);
  if (work.case !== "write" || dataFiles.length === 0) return;
  for (const column of work.value.requiredColumns) {
    if (await holdsNull(transaction, parquetScan(dataFiles), column))
      throw new LakehouseError(
        "CONSTRAINT_VIOLATED",
        `NOT NULL constraint failed: ${work.value.targets[0]?.table}.${column}`,
      );
  }
}

async function holdsNull({ engine, signal }: Transaction, rows: string, column: string): Promise<boolean> {
  return (await engine.query(`SELECT 1 FROM ${rows} WHERE ${isNullByValue(column)} LIMIT 1`, {}, signal)).length > 0;
}
