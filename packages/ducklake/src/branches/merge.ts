/** Writes the SQL that makes a project's metadata what a branch's has become. Pure. */
import { escapeLiteral } from "@lakehouse/database";
import { metadataSchema } from "../ledger.ts";
import type { BranchRef } from "./branch.ts";
import type { BranchObject } from "./changes.ts";
import { type Copied, copiedTables, firstBranchId, rowsOf } from "./layout.ts";

export interface Counters {
  /** The commit's. */
  snapshotId: number;
  nextFileId: number;
  /** What turns one of the branch's ids into the project's, and how many of those the transaction gave out. */
  idShift: number;
  usedIds: number;
  reshapes: boolean;
}

const idColumns = ["schema_id", "table_id", "view_id", "object_id", "partition_id", "sort_id"];

export function mergeSql({ id, project }: BranchRef, objects: BranchObject[], counters: Counters): string {
  const { snapshotId, nextFileId, idShift, usedIds, reshapes } = counters;
  const lake = metadataSchema(project);
  const live = `'{${objects.flatMap((each) => (each.name ? each.id : []))}}'`;
  const own = (table: string): string => `(SELECT * FROM ${rowsOf(table)} WHERE branch = ${escapeLiteral(id)})`;
  const files = `(SELECT data_file_id FROM ${own("data_file")} f WHERE table_id = ANY(${live}) AND end_snapshot IS NULL)`;
  /** The files that the commit adds, each with its id in the branch and in the project. */
  const added = `(SELECT old, ${nextFileId} - 1 + row_number() OVER (ORDER BY old) AS new FROM (
    SELECT data_file_id AS old FROM ${files} f
    UNION ALL SELECT delete_file_id FROM ${own("delete_file")} d WHERE end_snapshot IS NULL AND data_file_id IN ${files}
  ) all_files WHERE old >= ${firstBranchId})`;

  function endOld({ table, owner, key, isTotal }: Copied): string[] {
    const old = `${lake}.ducklake_${table}`;
    if (isTotal) return [`DELETE FROM ${old} WHERE table_id = ANY(${live})`];
    if (!key) return [];
    // DuckLake deletes the row of a delete file that it replaces. Here that file goes on serving the earlier snapshots.
    const hasEnded =
      table === "delete_file"
        ? `(${key}) NOT IN (SELECT ${key} FROM ${own(table)} r WHERE end_snapshot IS NULL)`
        : `(${key}) IN (SELECT ${key} FROM ${own(table)} r WHERE NOT copied OR end_snapshot >= ${firstBranchId})`;
    const owners = `'{${objects.map((each) => each.id)}}'`;
    return [
      `UPDATE ${old} SET end_snapshot = ${snapshotId} WHERE ${owner} = ANY(${owners}) AND end_snapshot IS NULL AND ${hasEnded}`,
    ];
  }

  function addNew({ table, owner, key, keepsEnded, isTotal, ofFile }: Copied): string {
    const isFile = table.endsWith("_file");
    const ids = idColumns.map(
      (column) => `'${column}', (SELECT CASE WHEN id < ${firstBranchId} THEN id ELSE id + ${idShift} END
        FROM CAST(fields ->> '${column}' AS bigint) id)`,
    );
    const patch = [
      ...ids,
      ...(key ? [`'begin_snapshot', ${table === "column" ? columnBegins : snapshotId}`] : []),
      ...(keepsEnded ? [`'end_snapshot', CASE WHEN end_snapshot IS NOT NULL THEN ${snapshotId} END`] : []),
      ...(isFile || ofFile ? [`'data_file_id', coalesce(data.new, data_file_id)`] : []),
      ...(table === "delete_file" ? ["'delete_file_id', deletes.new"] : []),
    ];
    const joins = [
      ...(table === "data_file" || ofFile ? [`JOIN ${added} data ON data.old = data_file_id`] : []),
      ...(table === "delete_file"
        ? [`JOIN ${added} deletes ON deletes.old = delete_file_id LEFT JOIN ${added} data ON data.old = data_file_id`]
        : []),
    ];
    const conditions = [
      `${owner} = ANY(${live})`,
      ...(isTotal ? [] : ["NOT copied"]),
      ...(key && !keepsEnded ? ["end_snapshot IS NULL"] : []),
    ];
    return `INSERT INTO ${lake}.ducklake_${table} SELECT (record).* FROM (
      SELECT jsonb_populate_record(NULL::${lake}.ducklake_${table}, fields || jsonb_build_object(${patch.join(", ")})) AS record
      FROM ${own(table)} r CROSS JOIN LATERAL to_jsonb(r) fields ${joins.join(" ")} WHERE ${conditions.join(" AND ")} OFFSET 0) records`;
  }

  // Readers of plain files tell from the columns' history whether all of a table's files are alike. So if a new table was
  // altered too, the columns that it was made with begin a snapshot earlier, when nothing sees them.
  const columnBegins = `(SELECT ${snapshotId} - (table_id >= ${firstBranchId} AND min(begin_snapshot) = r.begin_snapshot
      AND max(greatest(begin_snapshot, end_snapshot)) > r.begin_snapshot)::integer
    FROM ${own("column")} c WHERE c.table_id = r.table_id GROUP BY table_id)`;

  return [
    ...copiedTables.flatMap(endOld),
    ...copiedTables.map(addNew),
    // An engine caches statistics until the next file id moves, so it always does.
    `UPDATE ${lake}.ducklake_snapshot SET schema_version = schema_version + ${Number(reshapes)},
       next_catalog_id = next_catalog_id + ${usedIds}, next_file_id = next_file_id + 1 + (SELECT count(*) FROM ${added} added)
     WHERE snapshot_id = ${snapshotId}`,
    `INSERT INTO ${lake}.ducklake_schema_versions
     SELECT DISTINCT ${snapshotId}, s.schema_version, CASE WHEN table_id < ${firstBranchId} THEN table_id ELSE table_id + ${idShift} END
     FROM ${own("schema_versions")} v, ${lake}.ducklake_snapshot s WHERE s.snapshot_id = ${snapshotId} AND table_id = ANY(${live})`,
    `DELETE FROM ledger.branch_files WHERE branch = ${escapeLiteral(id)} AND split_part(path, '/', -1) IN (
       SELECT split_part(path, '/', -1) FROM (
         SELECT data_file_id AS id, path FROM ${own("data_file")} f UNION ALL SELECT delete_file_id, path FROM ${own("delete_file")} d
       ) paths JOIN ${added} added ON old = id)`,
  ].join(";\n");
}
