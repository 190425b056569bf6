/** Lets a check that follows a write's steps see the values that the write's new rows stand for. */
import { readStandIns } from "@lakehouse/engine/faults";
import type { Write } from "@lakehouse/proto/internal";
import { type Edit, edited, quoteName, tokenize } from "@lakehouse/sql";
import type { Transaction } from "../engines.ts";
import { positionalNames } from "../guarded-sql.ts";
import { standInsOf } from "./tries.ts";

/** Catalog writes a check's SQL, and names a target there in full, in quotes, and with no alias. */
export async function withoutStandIns(transaction: Transaction, { targets }: Write, check: string): Promise<string> {
  if (standInsOf(transaction).kinds.length === 0) return check;
  const edits: Edit[] = [];
  for (const { schema, table } of targets) {
    const name = quoteName(transaction.project.name, schema, table);
    for (const { start } of tokenize(check).filter((token) => check.startsWith(name, token.start))) {
      const text = `(${await rowsOf(transaction, name)}) AS ${quoteName(table)}`;
      edits.push({ start, end: start + name.length, text });
    }
  }
  return edited(check, edits);
}

/** SQL for the table's rows, with the values that its new rows stand for. */
export async function exactRows(transaction: Transaction, table: string): Promise<string> {
  return standInsOf(transaction).kinds.length === 0 ? table : `(${await rowsOf(transaction, table)})`;
}

/** The rows that this transaction has written have no snapshot yet. */
async function rowsOf(transaction: Transaction, table: string): Promise<string> {
  const columns = await transaction.engine.describe(`FROM ${table}`, {}, transaction.signal);
  const list = columns.map(({ name, type }, index) => {
    const stored = `stored.c${index}`;
    const value = readStandIns(type, standInsOf(transaction))?.(stored);
    return `${value ? `CASE WHEN stored.snapshot_id IS NULL THEN ${value} ELSE ${stored} END` : stored} AS ${quoteName(name)}`;
  });
  return `SELECT ${list.join(", ")} FROM ${table} AS stored(${positionalNames(columns)})`;
}
