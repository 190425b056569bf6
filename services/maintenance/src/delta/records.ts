/** The records of Delta copies. Each log entry is stored here first, so every lease holder writes the same one. */
import type { Database, Queryable } from "@lakehouse/database";
import type { CopyContent, WantedCopy } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Entry, entryText, type Metadata } from "./log.ts";

export interface Copy {
  id: string;
  project: string;
  bucket: string;
  schema: string;
  table: string;
  target: string;
  chosen: string;
  table_ids: string[];
  version: number;
  shape_key: string;
  data_version: number;
  snapshot_id: number;
  metadata: Metadata | null;
  unwritten: string | null;
  retention_days: number;
  appends_left: number;
  published_at: Date | null;
  missing_since: Date | null;
}

export type Named = Pick<Copy, "project" | "schema" | "table">;

export type Claim = Named & Pick<Copy, "id" | "bucket" | "target" | "chosen" | "table_ids">;

const columns = `*, schema_name AS schema, table_name AS "table"`;
const minAppends = 100;

export function readCopies(database: Queryable, condition = "true", values: unknown[] = []): Promise<Copy[]> {
  return database.query<Copy>(`SELECT ${columns} FROM maintenance.delta_copies WHERE ${condition}`, values);
}

/** An empty `table` selects all of the schema's copies. */
export function copiesOf(database: Queryable, { project, schema, table }: Named): Promise<Copy[]> {
  return readCopies(database, "project = $1 AND schema_name = $2 AND $3 IN ('', table_name)", [project, schema, table]);
}

/** If not, the copy can't be continued: its old versions may hold rows that the wanted copy must not show. */
export function isSameCopy(copy: Copy, wanted: WantedCopy | undefined): wanted is WantedCopy {
  return wanted?.target === copy.target && copy.chosen === wanted.chosen;
}

/** Call it before anything is written, so that whatever a crash leaves is known to be ours. */
export async function claimCopy(database: Queryable, wanted: WantedCopy, { tableIds }: CopyContent): Promise<Copy> {
  const { project, schema, table, target, chosen } = wanted;
  const [copy] = await database.query<Copy>(
    `INSERT INTO maintenance.delta_copies AS c (project, bucket, schema_name, table_name, target, table_ids, chosen)
     VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (project, schema_name, table_name)
     DO UPDATE SET table_ids = array(SELECT DISTINCT unnest(c.table_ids || $6)), missing_since = NULL
     RETURNING ${columns}`,
    [project?.name, project?.bucket, schema, table, target, tableIds.map(Number), chosen],
  );
  return copy as Copy;
}

/** A record of the same name is of a copy whose withdrawal was lost too, so it makes way. */
export function restoreCopy(database: Database, claim: Claim): Promise<void> {
  const { id, project, bucket, schema, table, target, table_ids, chosen } = claim;
  return database.transaction(async (transaction) => {
    await transaction.query(
      "DELETE FROM maintenance.delta_copies WHERE project = $1 AND schema_name = $2 AND table_name = $3",
      [project, schema, table],
    );
    await transaction.query(
      `INSERT INTO maintenance.delta_copies (id, project, bucket, schema_name, table_name, target, table_ids, chosen)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
      [id, project, bucket, schema, table, target, table_ids, chosen],
    );
  });
}

/** Records a version of which only the number is known. The next one is written whole, and removes all of `files`. */
export async function adoptLog(database: Queryable, { id }: Copy, version: number, files: string[]): Promise<Copy> {
  const [copy] = await database.query<Copy>(
    `WITH files AS (INSERT INTO maintenance.delta_files (copy_id, path) SELECT $1, unnest($3::text[]) ON CONFLICT DO NOTHING)
     UPDATE maintenance.delta_copies SET version = $2, shape_key = '', unwritten = NULL WHERE id = $1 RETURNING ${columns}`,
    [id, version, files],
  );
  return copy as Copy;
}

export function isCurrent(copy: Copy | undefined, content: CopyContent): boolean {
  return (
    copy?.shape_key === content.shapeKey &&
    copy.data_version === Number(content.dataVersion) &&
    copy.retention_days === content.retentionDays &&
    copy.unwritten === null
  );
}

export const overtaken = (): LakehouseError => new LakehouseError("CONFLICT", "The copy kept changing meanwhile.");

/** With `metadata`, the added files replace all others. */
export async function recordVersion(
  transaction: Queryable,
  copy: Copy,
  content: CopyContent,
  { metadata, added }: Pick<Entry, "metadata" | "added">,
): Promise<Copy> {
  const removed = await transaction.query<{ path: string }>(
    `UPDATE maintenance.delta_files SET action = NULL, removed_at = now()
     WHERE copy_id = $1 AND removed_at IS NULL AND $2 RETURNING path`,
    [copy.id, !!metadata],
  );
  await transaction.query("INSERT INTO maintenance.delta_files SELECT $1, unnest($2::text[]), unnest($3::json[])", [
    copy.id,
    added.map(({ path }) => path),
    added.map((add) => JSON.stringify(add)),
  ]);
  const snapshotId = Number(content.snapshotId);
  const entry = { copyId: copy.id, snapshotId, metadata, added, removed: removed.map(({ path }) => path) };
  const [next] = await transaction.query<Copy>(
    `UPDATE maintenance.delta_copies SET version = version + 1, shape_key = $3, data_version = $4, snapshot_id = $5,
       metadata = coalesce($6, metadata), unwritten = $7, retention_days = $8, appends_left = $9, published_at = now()
     WHERE id = $1 AND version = $2 RETURNING ${columns}`,
    [
      copy.id,
      copy.version,
      content.shapeKey,
      Number(content.dataVersion),
      snapshotId,
      metadata && JSON.stringify(metadata),
      entryText(entry, Date.now()),
      content.retentionDays,
      metadata ? Math.max(minAppends, added.length) : copy.appends_left - 1,
    ],
  );
  if (!next) throw overtaken();
  return next;
}
