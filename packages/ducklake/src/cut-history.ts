/** Removes one table's history. DuckLake's own expiry can only remove every table's at once. */
import type { Database, Queryable } from "@lakehouse/database";
import { metadataSchema, newestSnapshot } from "./ledger.ts";
import { inHistoryTurn, listPins, oldestVersionOf, type Pin } from "./pins.ts";
import { latestTables } from "./stored-tables.ts";

export interface Cut {
  oldest: number;
  /** How many files only the removed history used. They are still in storage. */
  files: number;
  /** The pins that kept the oldest readable version from reaching the requested snapshot. */
  blockedBy: Pin[];
}

/**
 * Makes `snapshotId`, by default the newest, the oldest snapshot at which a table can be read, or gets as near as its
 * pins allow. The table may have been dropped. The oldest readable version rises in the transaction that frees the
 * files, because DuckLake would read the snapshots below it as empty.
 */
export function cutHistory(ledger: Database, project: string, tableId: number, snapshotId = Infinity): Promise<Cut> {
  return inHistoryTurn(ledger, project, async (transaction) => {
    const wanted = Math.min(snapshotId, (await newestSnapshot(transaction, project)).id);
    const blockedBy = (await listPins(transaction, project, [tableId])).filter((pin) => pin.snapshotId < wanted);
    const allowed = Math.min(wanted, ...blockedBy.map((pin) => pin.snapshotId));
    const oldest = Math.max(allowed, await oldestVersionOf(transaction, project, tableId));
    await transaction.query(
      "INSERT INTO ledger.floors VALUES ($1, $2, $3) ON CONFLICT (project, table_id) DO UPDATE SET snapshot_id = $3",
      [project, tableId, oldest],
    );
    return { oldest, files: await freeEndedFiles(transaction, project, tableId, oldest), blockedBy };
  });
}

async function freeEndedFiles(transaction: Queryable, project: string, tableId: number, oldest: number) {
  const lake = metadataSchema(project);
  const ofEndedFiles = ["file_column_stats", "file_variant_stats", "file_partition_value"].map(
    (table) => `${table} AS (
      DELETE FROM ${lake}.ducklake_${table} WHERE table_id = $2 AND data_file_id IN (SELECT data_file_id FROM data))`,
  );
  const [freed] = await transaction.query<{ count: number }>(
    `WITH own AS (SELECT * FROM ${latestTables(project)} t WHERE table_id = $2),
     data AS (DELETE FROM ${lake}.ducklake_data_file WHERE table_id = $2 AND end_snapshot <= $3 RETURNING *),
     deletes AS (
       DELETE FROM ${lake}.ducklake_delete_file
       WHERE table_id = $2 AND (end_snapshot <= $3 OR data_file_id IN (SELECT data_file_id FROM data)) RETURNING *
     ), ${ofEndedFiles.join(", ")},
     bounds AS (
       DELETE FROM ${lake}.ducklake_table_column_stats WHERE table_id IN (SELECT table_id FROM own WHERE end_snapshot <= $3)
     ),
     totals AS (
       DELETE FROM ${lake}.ducklake_table_stats WHERE table_id IN (SELECT table_id FROM own WHERE end_snapshot <= $3)
     ),
     freed AS (
       INSERT INTO ledger.freed_files (project, path)
       SELECT $1, folder || file.path
       FROM own, (SELECT path, path_is_relative FROM data UNION ALL SELECT path, path_is_relative FROM deletes) file
       WHERE file.path_is_relative AND folder IS NOT NULL ON CONFLICT DO NOTHING RETURNING path
     ) SELECT count(*) FROM freed`,
    [project, tableId, oldest],
  );
  return freed?.count ?? 0;
}
