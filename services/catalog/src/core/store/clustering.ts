/** How each table is to be clustered. Every change raises the governance counter, so no plan is made from an outdated one. */
import type { Queryable } from "@lakehouse/database";
import { type Column, foldName, isOrdered } from "@lakehouse/sql";
import type { SchemaRules } from "../governance/state.ts";

export interface Clustering {
  columns: string[];
  keep: boolean;
  /** 0 unless the table has a size of its own. */
  fileBytes: number;
  snapshotId: number;
}

const fields = `columns, keep, file_bytes AS "fileBytes", snapshot_id AS "snapshotId"`;

/** With the columns as the table spells them, and without those that it lacks or can't be sorted by. */
export async function readClustering(
  database: Queryable,
  place: { schema: SchemaRules; name: string },
  columns: Column[],
): Promise<Clustering> {
  const [set = { columns: [], keep: false, fileBytes: 0, snapshotId: 0 }] = await database.query<Clustering>(
    `SELECT ${fields} FROM catalog.table_clustering WHERE schema_id = $1 AND table_name = $2`,
    [place.schema.id, place.name],
  );
  return fitted(set, columns);
}

export function fitted(set: Clustering, columns: Column[]): Clustering {
  const sortable = new Map(columns.filter(isOrdered).map(({ name }) => [foldName(name), name]));
  const present = [...new Set(set.columns)].flatMap((name) => sortable.get(name) ?? []);
  return { ...set, columns: present, keep: set.keep && present.length > 0 };
}

/** By target, as they were set. */
export async function readClusterings(database: Queryable, project: string): Promise<Map<string, Clustering>> {
  const rows = await database.query<Clustering & { target: string }>(
    `SELECT schema_id || '.' || table_name AS target, ${fields}
     FROM catalog.table_clustering JOIN catalog.schemas s ON s.id = schema_id WHERE project = $1`,
    [project],
  );
  return new Map(rows.map((row) => [row.target, row]));
}

export async function recordClustering(database: Queryable, target: string, snapshotId: bigint): Promise<void> {
  await database.query(
    "UPDATE catalog.table_clustering SET snapshot_id = greatest(snapshot_id, $2) WHERE schema_id || '.' || table_name = $1",
    [target, snapshotId],
  );
}

type Named = [schemaId: number | undefined, table: string];

/** A name that has a clustering keeps its own. */
export async function copyClustering(transaction: Queryable, to: Named, from: string): Promise<void> {
  await transaction.query(
    `INSERT INTO catalog.table_clustering SELECT schema_id, $2, columns, keep, file_bytes, snapshot_id
     FROM catalog.table_clustering WHERE schema_id = $1 AND table_name = $3 ON CONFLICT DO NOTHING`,
    [...to, from],
  );
}

export async function renameClusteredColumn(transaction: Queryable, table: Named, from: string, to: string) {
  await transaction.query(
    "UPDATE catalog.table_clustering SET columns = array_replace(columns, $3, $4) WHERE schema_id = $1 AND table_name = $2",
    [...table, from, to],
  );
}
