/** What is left of a branch between transactions: its temporary tables and views. */
import { escapeLiteral, type Queryable } from "@lakehouse/database";
import { fileName } from "../stored-tables.ts";
import type { BranchRef } from "./branch.ts";
import type { BranchObject } from "./changes.ts";
import { copiedTables, rowsOf, temporarySchema } from "./layout.ts";
import { deleteBranch, freeFiles } from "./undo.ts";

/**
 * Ends a transaction that has committed, and gives the branch's version, or 0 if nothing is left. The history of the
 * remaining definitions is kept, since catalog works out their lineage from it.
 */
export async function keepOnlyTemporary(
  transaction: Queryable,
  { id, version }: BranchRef,
  objects: BranchObject[],
): Promise<number> {
  const remaining = objects.filter(({ name, isTemporary }) => name && isTemporary);
  if (remaining.every(({ kind }) => kind === "schema")) return deleteBranch(transaction, id).then(() => 0);

  const here = `branch = ${escapeLiteral(id)}`;
  const ids = `'{${remaining.map((each) => each.id)}}'`;
  const files = `(SELECT data_file_id FROM ${rowsOf("data_file")} WHERE ${here})`;
  const deletions = copiedTables.map(({ table, owner, ofFile }) => {
    const ended = table.endsWith("_file") ? "end_snapshot IS NOT NULL" : "false";
    const orphaned = ofFile || table === "delete_file" ? `data_file_id NOT IN ${files}` : "false";
    return `DELETE FROM ${rowsOf(table)} WHERE ${here} AND (${owner} <> ALL(${ids}) OR ${ended} OR ${orphaned})`;
  });
  const defining = ["table", "view", "column", "tag", "column_tag", "partition_info"].map(
    (table) => `SELECT unnest(ARRAY[begin_snapshot, coalesce(end_snapshot, 0)]) FROM ${rowsOf(table)} WHERE ${here}`,
  );
  const paths = ["data_file", "delete_file"].map(
    (table) => `SELECT ${fileName("path")} FROM ${rowsOf(table)} WHERE ${here}`,
  );
  await transaction.query(
    [
      ...deletions,
      ...[rowsOf("schema_versions"), rowsOf("files_scheduled_for_deletion")].map(
        (table) => `DELETE FROM ${table} WHERE ${here}`,
      ),
      ...["undo", "copies", "locks"].map((table) => `DELETE FROM ledger.branch_${table} WHERE ${here}`),
      `DELETE FROM ${rowsOf("snapshot")} WHERE ${here} AND snapshot_id < (SELECT max(snapshot_id) FROM ${rowsOf("snapshot")} WHERE ${here})`,
      // The engine must not find the committed tables in its cache of the branch.
      `UPDATE ${rowsOf("snapshot")} SET schema_version = nextval('ledger.branch_snapshots') WHERE ${here}`,
      `DELETE FROM ledger.branch_writes WHERE ${here} AND NOT tokens AND written NOT IN (${defining.join(" UNION ")})
         AND ((statement ->> 'derives')::bigint = ANY(${ids})) IS NOT TRUE`,
      freeFiles(`${here} AND ${fileName("path")} NOT IN (${paths.join(" UNION ALL ")})`),
      `UPDATE ledger.branches SET committed_version = ${version}, transaction_id = NULL, deadline = NULL, opened = NULL
       WHERE id = ${escapeLiteral(id)}`,
    ].join(";\n"),
  );
  return version;
}

/** The size of the files that a session's temporary tables have made, and still hold. */
export async function temporaryBytes(ledger: Queryable, { id }: BranchRef): Promise<number> {
  const [row] = await ledger.query<{ bytes: number }>(
    `SELECT coalesce(sum(file_size_bytes), 0)::bigint AS bytes FROM ${rowsOf("data_file")}
     WHERE branch = $1 AND table_id IN (SELECT table_id FROM ${rowsOf("table")} WHERE branch = $1 AND schema_id = $2)`,
    [id, temporarySchema.id],
  );
  return row?.bytes ?? 0;
}
