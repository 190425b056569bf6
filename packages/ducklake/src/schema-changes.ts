/** Renames and comments on schemas. DuckDB has no SQL for either, so these commit to DuckLake's tables directly. */
import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "./ledger.ts";
import { type CommitNote, printCommitNote } from "./receipts.ts";

export type SchemaChange = { newName: string } | { comment: string };

/** Commits as the snapshot after `snapshotId`. If another writer got there first, it fails on the primary key. */
export async function commitSchemaChange(
  transaction: Queryable,
  { project, snapshotId, schema }: { project: string; snapshotId: number; schema: string },
  change: SchemaChange,
  note: CommitNote,
): Promise<void> {
  const lake = metadataSchema(project);
  const snapshot = snapshotId + 1;
  const [ids] = await transaction.query<{ old: number; fresh: number }>(
    `INSERT INTO ${lake}.ducklake_snapshot
     SELECT $1, now(), schema_version + 1, next_catalog_id + 1, next_file_id FROM ${lake}.ducklake_snapshot WHERE snapshot_id = $2
     RETURNING next_catalog_id - 1 AS fresh,
       (SELECT schema_id FROM ${lake}.ducklake_schema WHERE lower(schema_name) = $3 AND end_snapshot IS NULL) AS old`,
    [snapshot, snapshotId, schema],
  );
  if (!ids) throw new Error(`Snapshot ${snapshotId} is gone.`);

  /** Ends the live rows whose `column` is the schema's id. Given `values`, it inserts successors with them. */
  async function supersede(table: string, column: string, values?: object): Promise<void> {
    await transaction.query(
      `WITH ended AS (UPDATE ${lake}.${table} SET end_snapshot = $1 WHERE ${column} = $2 AND end_snapshot IS NULL RETURNING *)
       INSERT INTO ${lake}.${table}
       SELECT (jsonb_populate_record(NULL::${lake}.${table}, to_jsonb(ended) || $3)).* FROM ended WHERE $3::jsonb IS NOT NULL`,
      [snapshot, ids?.old, values && JSON.stringify({ ...values, begin_snapshot: snapshot, end_snapshot: null })],
    );
  }

  let changes: string;
  if ("newName" in change) {
    // DuckLake allows one row per schema id, so a rename moves everything to a new schema in the same folder.
    await supersede("ducklake_schema", "schema_id", {
      schema_id: ids.fresh,
      schema_uuid: crypto.randomUUID(),
      schema_name: change.newName,
    });
    await supersede("ducklake_table", "schema_id", { schema_id: ids.fresh });
    await supersede("ducklake_view", "schema_id", { schema_id: ids.fresh });
    await supersede("ducklake_tag", "object_id", { object_id: ids.fresh });
    changes = `dropped_schema:${ids.old},created_schema:"${change.newName}"`;
  } else {
    await supersede("ducklake_tag", "object_id");
    const tag = `INSERT INTO ${lake}.ducklake_tag VALUES ($1, $2, NULL, 'comment', nullif($3, ''))`;
    await transaction.query(tag, [ids.old, snapshot, change.comment]);
    // DuckLake has no change type for this, and can't parse an empty list. No view has this id, so nothing conflicts.
    changes = `altered_view:${ids.old}`;
  }
  const text = `INSERT INTO ${lake}.ducklake_snapshot_changes VALUES ($1, $2, NULL, NULL, $3)`;
  await transaction.query(text, [snapshot, changes, printCommitNote(note)]);
}
