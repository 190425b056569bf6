/** Compares the files that tables need now with one listing of the storage. It changes neither. */
import type { Database, Queryable } from "@lakehouse/database";
import { metadataSchema, snapshotById } from "./ledger.ts";
import { type Listable, type ListingOptions, unknownFiles, withListing } from "./listing.ts";
import { latestTables } from "./stored-tables.ts";

export interface Finding {
  /** Null for files that Lakehouse didn't write and that are in no table's folder. */
  tableId: number | null;
  missingFiles: number;
  /** The rows of missing data files, and of data files whose delete file is missing. */
  rowsLost: number;
  changedFiles: number;
  strangerFiles: number;
  /** Some of the files, each as its fault and its path. For the operator's log only. */
  examples: string[];
}

export interface Comparison {
  files: number;
  findings: Finding[];
  /** How many commits other writers made in the last day. */
  outsideCommits: number;
}

export async function compareFiles(
  ledger: Database,
  project: string,
  root: Listable,
  options: Omit<ListingOptions, "folders">,
): Promise<Comparison> {
  if (!(await snapshotById(ledger, project, 0))) return { files: 0, findings: [], outsideCommits: 0 };
  // A file that was committed before the listing began, and is still live after it, was there to be listed.
  const [start] = await ledger.query<{ next_file_id: number }>(
    `SELECT next_file_id FROM ${metadataSchema(project)}.ducklake_snapshot ORDER BY snapshot_id DESC LIMIT 1`,
  );
  return withListing(ledger, root, options, (session) => compare(session, project, start?.next_file_id ?? 0));
}

async function compare(session: Queryable, project: string, nextFileId: number): Promise<Comparison> {
  const lake = metadataSchema(project);
  const [comparison] = await session.query<Comparison>(
    `WITH tables AS (SELECT * FROM ${latestTables(project)} t WHERE end_snapshot IS NULL AND folder IS NOT NULL),
     data AS (SELECT * FROM ${lake}.ducklake_data_file WHERE end_snapshot IS NULL),
     deletes AS (SELECT * FROM ${lake}.ducklake_delete_file WHERE end_snapshot IS NULL),
     needed AS (
       SELECT table_id, data_file_id, folder || f.path AS path, file_size_bytes FROM tables JOIN (
         SELECT table_id, data_file_id, path, file_size_bytes FROM data WHERE data_file_id < $2 AND path_is_relative
         UNION ALL SELECT table_id, data_file_id, path, file_size_bytes FROM deletes
         WHERE delete_file_id < $2 AND path_is_relative AND data_file_id IN (SELECT data_file_id FROM data)
       ) f USING (table_id)
     ),
     faults AS (
       SELECT table_id, data_file_id, path, CASE WHEN size IS NULL THEN 'missing' ELSE 'changed' END AS fault
       FROM needed LEFT JOIN pg_temp.listed USING (path) WHERE size IS DISTINCT FROM file_size_bytes
       UNION ALL SELECT table_id, NULL, path, 'stranger' FROM ${unknownFiles(project)} unknown
       LEFT JOIN (SELECT folder, max(table_id) AS table_id FROM tables GROUP BY 1) owners
         ON folder = substring(path FROM '^[^/]*/[^/]*/')
       WHERE NOT ours
     ),
     lost AS (
       SELECT data.table_id, sum(record_count - coalesce(delete_count, 0)) AS rows FROM data LEFT JOIN deletes USING (data_file_id)
       WHERE data_file_id IN (SELECT data_file_id FROM faults WHERE fault = 'missing') GROUP BY 1
     ),
     findings AS (
       SELECT table_id AS "tableId", coalesce(max(rows), 0) AS "rowsLost",
         count(*) FILTER (WHERE fault = 'missing') AS "missingFiles",
         count(*) FILTER (WHERE fault = 'changed') AS "changedFiles",
         count(*) FILTER (WHERE fault = 'stranger') AS "strangerFiles",
         (array_agg(fault || ' ' || path ORDER BY fault, path))[:100] AS examples
       FROM faults LEFT JOIN lost USING (table_id) GROUP BY 1 ORDER BY 1
     )
     SELECT (SELECT count(*) FROM needed) AS files, (SELECT coalesce(json_agg(findings), '[]') FROM findings) AS findings,
       (SELECT count(*) FROM ledger.commits WHERE project = $1 AND committed_at > now() - interval '1 day'
          AND snapshot_id > 0 AND statements = '[]') AS "outsideCommits"`,
    [project, nextFileId],
  );
  return comparison as Comparison;
}
