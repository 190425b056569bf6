/** The log of each table's versions, which is written as commits are applied. */

import type { Queryable } from "@lakehouse/database";
import type { Commit, StoredTable, TableShape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import type { ProjectRules } from "../governance/state.ts";
import type { Operation, TableChange } from "./differences.ts";

export interface Version {
  version: number;
  /** To the microsecond, so that it finds this very version. */
  time: string;
  operation: Operation | "restore";
  principal: string | null;
  rows_affected: number | null;
  statement_id: string | null;
  readable: boolean;
}

export async function appendVersion(
  transaction: Queryable,
  project: string,
  { id, time }: Commit,
  { operation, relation }: TableChange,
  { statementIds, rowCount }: { statementIds: string[]; rowCount: number | null },
): Promise<void> {
  await transaction.query(
    `INSERT INTO catalog.table_versions SELECT id, $3, $4, $5, $6, $7, $8, $9
     FROM catalog.schemas WHERE project = $1 AND $2 = ANY(lake_ids) ON CONFLICT DO NOTHING`,
    [project, relation.schema.id, foldName(relation.name), relation.id, id, time, operation, statementIds, rowCount],
  );
}

/** Newest first: the versions of every table that has had the name, and of the present one under earlier names. */
export function listVersions(
  database: Queryable,
  schemaId: number,
  table: string,
  tableId: number | undefined,
  stored: StoredTable[],
): Promise<Version[]> {
  return database.query<Version>(
    `SELECT snapshot_id AS version, to_json(time) AS time, CASE WHEN restores THEN 'restore' ELSE operation END AS operation,
       row_count AS rows_affected, statement_ids[1] AS statement_id, principal,
       operation <> 'drop' AND (snapshot_id >= ($4::jsonb -> table_id::text)::bigint) IS TRUE AS readable
     FROM catalog.table_versions LEFT JOIN LATERAL (
       SELECT principal, details ? 'restoredVersion' AS restores FROM catalog.audit_records
       WHERE statement_id = statement_ids[1] LIMIT 1) record ON true
     WHERE schema_id = $1 AND (table_name = $2 OR table_id = $3)
     ORDER BY snapshot_id DESC LIMIT 10000`,
    [schemaId, table, tableId, Object.fromEntries(stored.map(({ id, oldest }) => [id, oldest]))],
  );
}

/** Among a table's versions after `from` and up to `to`, those that no writer made. */
export async function upkeepBetween(
  database: Queryable,
  schemaId: number,
  tableId: number,
  from: number,
  to: number,
): Promise<{ compactions: number[]; lastRevert: number }> {
  const rows = await database.query<Pick<Version, "version" | "operation">>(
    `SELECT snapshot_id AS version, operation FROM catalog.table_versions WHERE (schema_id, table_id) = ($1, $2)
       AND snapshot_id > $3 AND snapshot_id <= $4 AND operation IN ('compact', 'revert') ORDER BY snapshot_id`,
    [schemaId, tableId, from, to],
  );
  const versionsOf = (wanted: Operation): number[] =>
    rows.flatMap(({ version, operation }) => (operation === wanted ? version : []));
  return { compactions: versionsOf("compact"), lastRevert: versionsOf("revert").at(-1) ?? 0 };
}

/** The names that a table was given after a snapshot. */
export async function laterNames(
  database: Queryable,
  schemaId: number,
  tableId: number,
  snapshotId: number,
): Promise<string[]> {
  const rows = await database.query<{ table_name: string }>(
    `SELECT DISTINCT table_name FROM catalog.table_versions
     WHERE schema_id = $1 AND table_id = $2 AND snapshot_id > $3 AND operation = 'rename'`,
    [schemaId, tableId, snapshotId],
  );
  return rows.map((row) => row.table_name);
}

/** The names that any table was given after it had this one. */
export async function successorNames(database: Queryable, schemaId: number, table: string): Promise<string[]> {
  const rows = await database.query<{ table_name: string }>(
    `SELECT DISTINCT later.table_name FROM catalog.table_versions named
     JOIN catalog.table_versions later USING (schema_id, table_id)
     WHERE schema_id = $1 AND named.table_name = $2 AND named.operation IN ('create', 'replace', 'rename')
       AND later.operation = 'rename' AND later.snapshot_id > named.snapshot_id`,
    [schemaId, table],
  );
  return rows.map((row) => row.table_name);
}

/** For each table, the snapshot of its last change of data, up to `until` if that is given. Null if it has none. */
export async function dataVersions(
  database: Queryable,
  { schemas }: ProjectRules,
  tables: TableShape[],
  until?: number,
): Promise<(number | null)[]> {
  const rows = await database.query<{ version: number | null }>(
    `SELECT (SELECT max(snapshot_id) FROM catalog.table_versions
       WHERE (schema_id, table_id) = (t.schema_id, t.id) AND operation <> 'compact' AND snapshot_id <= $3) AS version
     FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY t(schema_id, id, position) ORDER BY position`,
    [
      tables.map(({ schema }) => schemas.get(foldName(schema.name))?.id),
      tables.map(({ id }) => id),
      until ?? Number.MAX_SAFE_INTEGER,
    ],
  );
  return rows.map(({ version }) => version);
}
