/** A table's constraints name tables by id, so those that a transaction has set are corrected before it commits. */
import type { Queryable } from "@lakehouse/database";
import { type StoredConstraints, storedConstraints } from "../constraints.ts";
import { metadataSchema } from "../ledger.ts";
import type { BranchRef } from "./branch.ts";
import { rowsOf } from "./layout.ts";

/** The branch knew only its own ids, and none for a table that it refers to without having a copy. */
export async function renumberConstraints(
  transaction: Queryable,
  branch: BranchRef,
  idOf: (id: number) => number,
): Promise<void> {
  const lake = metadataSchema(branch.project);
  const isNew = "branch = $1 AND key = 'constraints' AND NOT copied AND end_snapshot IS NULL";
  const tags = await transaction.query<{ object_id: number; value: string }>(
    `SELECT * FROM ${rowsOf("tag")} WHERE ${isNew}`,
    [branch.id],
  );
  for (const { object_id, value } of tags) {
    const stored = storedConstraints(value);
    const unknown = stored.constraints
      .flatMap((constraint) => (constraint.kind === "foreign key" ? constraint.references : []))
      .filter(({ schema, table }) => !stored.ids.some((known) => known.schema === schema && known.table === table));
    const others = await transaction.query<StoredConstraints["ids"][number]>(
      `SELECT DISTINCT n.schema, n."table", column_name AS column, table_id AS "tableId", column_id AS "columnId"
       FROM json_to_recordset($1) AS n(schema text, "table" text)
       JOIN ${lake}.ducklake_schema s ON lower(schema_name COLLATE "C") = n.schema AND s.end_snapshot IS NULL
       JOIN ${lake}.ducklake_table t ON t.schema_id = s.schema_id AND lower(table_name COLLATE "C") = n."table" AND t.end_snapshot IS NULL
       JOIN ${lake}.ducklake_column c USING (table_id) WHERE parent_column IS NULL AND c.end_snapshot IS NULL`,
      [JSON.stringify(unknown)],
    );
    const ids = [...stored.ids.map((known) => ({ ...known, tableId: idOf(known.tableId) })), ...others];
    const corrected = Buffer.from(JSON.stringify({ ...stored, ids })).toString("hex");
    await transaction.query(`UPDATE ${rowsOf("tag")} SET value = $3 WHERE ${isNew} AND object_id = $2`, [
      branch.id,
      object_id,
      corrected,
    ]);
  }
}
