/** Gives the rows of a write's RETURNING. They can't be asked for again, so the write commits only if they are whole. */
import { create } from "@bufbuild/protobuf";
import { ReadSchema, type Returning, type Write } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import type { Transaction } from "./engines.ts";
import { tableName } from "./guarded-sql.ts";
import { rowsIn } from "./new-files.ts";
import { type Result, runRead } from "./read.ts";
import { stagedRows } from "./staging.ts";

/** Call it after the write's steps, which wrote these files and changed that many rows. */
export async function readReturning(
  transaction: Transaction,
  { targets, returning }: Write & { returning: Returning },
  changed: { files: string[]; rowCount: number },
): Promise<Result> {
  const { select, alias, staged, delivery } = returning;
  const table = tableName(transaction, targets[0]);
  const rows = staged ? await stagedRowsOf(transaction, table) : await rowsIn(transaction, table, changed.files);
  const query = { text: `${select?.text} FROM ${rows} AS ${quoteName(alias)}`, spans: select?.spans ?? [] };
  const result = await runRead(transaction, create(ReadSchema, { delivery }), query);
  await transaction.skipOptimizers([]);
  if (result.outcome.truncated) {
    throw new LakehouseError("RESULT_TOO_LARGE", "RETURNING gives more than one answer holds. Nothing was applied.", {
      hint: "Change fewer rows at a time, or raise maxRows. An answer holds at most 1,000,000 rows and 64 MiB.",
    });
  }
  if (Number(result.outcome.rowCount) === changed.rowCount) return result;
  throw new LakehouseError(
    "INVALID_STATEMENT",
    "RETURNING must give one row for each row, so it takes no aggregate or unnest.",
  );
}

async function stagedRowsOf({ engine, signal }: Transaction, table: string): Promise<string> {
  const columns = await engine.describe(`FROM ${table}`, {}, signal);
  return `(SELECT ${columns.map(({ name }) => quoteName(name)).join(", ")} FROM ${stagedRows})`;
}
