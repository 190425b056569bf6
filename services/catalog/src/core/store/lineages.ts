/** Keeps each table's lineage, version by version. Whoever changes a present one must have raised the governance counter. */
import { hash } from "node:crypto";
import type { Queryable } from "@lakehouse/database";
import { digest, type Lineage } from "../lineage/lineage.ts";

export interface TableVersion {
  schemaId: number;
  tableId: number;
  snapshotId: number;
}

const stored = "catalog.table_lineages JOIN catalog.lineages USING (digest)";

export async function lineageAt(
  database: Queryable,
  { schemaId, tableId, snapshotId }: TableVersion,
): Promise<Lineage | undefined> {
  const [row] = await database.query<{ lineage: Lineage }>(
    `SELECT lineage FROM ${stored} WHERE (schema_id, table_id) = ($1, $2) AND $3::bigint <@ int8range(begin_snapshot, end_snapshot)`,
    [schemaId, tableId, snapshotId],
  );
  return row?.lineage;
}

/** In order, the lineages from a version up to the snapshot `to`, each with the first of those snapshots at which it held. */
export function lineagesBetween(
  database: Queryable,
  { schemaId, tableId, snapshotId }: TableVersion,
  to: number,
): Promise<{ since: number; lineage: Lineage | null }[]> {
  return database.query(
    `WITH spans AS (
       SELECT * FROM catalog.table_lineages WHERE (schema_id, table_id) = ($1, $2)
         AND int8range(begin_snapshot, end_snapshot) && int8range($3, $4, '[]')
     ), edges AS (
       SELECT since FROM (SELECT $3 UNION SELECT unnest(ARRAY[begin_snapshot, end_snapshot]) FROM spans) edge(since)
       WHERE since BETWEEN $3 AND $4
     ), held AS (
       SELECT since, digest, lag(coalesce(digest, '')) OVER (ORDER BY since) AS earlier
       FROM edges LEFT JOIN spans ON since <@ int8range(begin_snapshot, end_snapshot)
     )
     SELECT since, lineage FROM held LEFT JOIN catalog.lineages USING (digest)
     WHERE earlier IS DISTINCT FROM coalesce(digest, '') ORDER BY since`,
    [schemaId, tableId, snapshotId, to],
  );
}

export interface FormerLineage {
  lineage: Lineage;
  /** For each time that it held, the snapshots that began and ended that. */
  spans: [number, number][];
}

/** Those of the tables that have had the name, and of this one under any name. */
export function formerLineages(
  database: Queryable,
  schemaId: number,
  table: string,
  tableId: number | undefined,
): Promise<FormerLineage[]> {
  return database.query<FormerLineage>(
    `SELECT lineage, spans FROM catalog.lineages JOIN (
       SELECT digest, json_agg(json_build_array(begin_snapshot, end_snapshot)) AS spans FROM catalog.table_lineages
       WHERE schema_id = $1 AND (table_name = $2 OR table_id = $3) AND end_snapshot IS NOT NULL GROUP BY 1
     ) former USING (digest)`,
    [schemaId, table, tableId],
  );
}

/** Ends the lineage of the table that has this name, and gives it. */
export async function endLineage(
  transaction: Queryable,
  schemaId: number,
  table: string,
  snapshotId: number,
): Promise<Lineage | undefined> {
  const [row] = await transaction.query<{ lineage: Lineage }>(
    `UPDATE catalog.table_lineages t SET end_snapshot = $3, ended_at = now() FROM catalog.lineages l
     WHERE l.digest = t.digest AND (schema_id, table_name) = ($1, $2) AND end_snapshot IS NULL RETURNING lineage`,
    [schemaId, table, snapshotId],
  );
  return row?.lineage;
}

export async function beginLineage(
  transaction: Queryable,
  { schemaId, tableId, snapshotId }: TableVersion,
  table: string,
  lineage: Lineage,
): Promise<void> {
  if (lineage.ancestors.length === 0) return;
  await transaction.query(
    // Only the last that a transaction gives a table is ever read.
    `INSERT INTO catalog.table_lineages (schema_id, table_id, table_name, begin_snapshot, digest) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (schema_id, table_id, begin_snapshot) DO UPDATE SET table_name = $3, digest = $5, end_snapshot = NULL, ended_at = NULL`,
    [schemaId, tableId, table, snapshotId, await save(transaction, lineage)],
  );
}

async function save(transaction: Queryable, lineage: Lineage): Promise<string> {
  const text = JSON.stringify(lineage);
  const id = hash("sha256", text, "base64url");
  const ancestors = lineage.ancestors.flatMap(({ schemaId, names }) => names.map((name) => digest(schemaId, name)));
  await transaction.query("INSERT INTO catalog.lineages VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", [
    id,
    text,
    ancestors,
  ]);
  return id;
}

/** Changes each lineage, past or present, that has this ancestor. */
export async function changeDescendants(
  transaction: Queryable,
  schemaId: number,
  table: string,
  change: (lineage: Lineage) => Lineage,
): Promise<void> {
  const rows = await transaction.query<{ digest: string; lineage: Lineage }>(
    `SELECT digest, lineage FROM catalog.lineages l
     WHERE ancestors @> $1 AND EXISTS (SELECT FROM catalog.table_lineages WHERE digest = l.digest)`,
    [[digest(schemaId, table)]],
  );
  const saved = await Array.fromAsync(rows, ({ lineage }) => save(transaction, change(lineage)));
  await transaction.query(
    "UPDATE catalog.table_lineages SET digest = new FROM unnest($1::text[], $2::text[]) AS changed(old, new) WHERE digest = old",
    [rows.map((row) => row.digest), saved],
  );
}

/** Takes back what was recorded for the project's commits after this one. */
export async function revertLineages(transaction: Queryable, project: string, snapshotId: number): Promise<void> {
  const ofProject = "schema_id IN (SELECT id FROM catalog.schemas WHERE project = $1)";
  const values = [project, snapshotId];
  await transaction.query(`DELETE FROM catalog.table_lineages WHERE ${ofProject} AND begin_snapshot > $2`, values);
  await transaction.query(
    `UPDATE catalog.table_lineages SET end_snapshot = NULL, ended_at = NULL WHERE ${ofProject} AND end_snapshot > $2`,
    values,
  );
}

/** Forgets the lineage of versions that can't be read any more. A write that read one may take a day to commit. */
export async function expireLineages(
  transaction: Queryable,
  project: string,
  tables: { id: number; oldest: number }[],
): Promise<void> {
  await transaction.query(
    `DELETE FROM catalog.table_lineages
     WHERE schema_id IN (SELECT id FROM catalog.schemas WHERE project = $1) AND ended_at < now() - interval '1 day'
       AND NOT EXISTS (
         SELECT FROM json_to_recordset($2) AS kept(id bigint, oldest bigint) WHERE id = table_id AND oldest < end_snapshot)`,
    [project, JSON.stringify(tables)],
  );
  // A commit that is being applied holds this row, and may be about to use one of these again.
  await transaction.query("SELECT FROM catalog.governance_counter FOR SHARE", []);
  await transaction.query(
    "DELETE FROM catalog.lineages WHERE digest NOT IN (SELECT digest FROM catalog.table_lineages)",
    [],
  );
}
