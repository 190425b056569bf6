/** What a reader other than DuckLake needs in order to get a table's rows at a snapshot from its files. */
import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "./ledger.ts";
import { latestTables } from "./stored-tables.ts";

export interface SnapshotFile {
  /** Relative to the data path. */
  path: string;
  /** Files of the positions of its deleted rows. They may also hold later deletes, marked with their snapshots. */
  deletes: string[];
  /** The file was merged, and also holds rows of later snapshots. `snapshotColumn` gives each row's snapshot. */
  partial: boolean;
}

/** Where a file holds rows or deletes of several snapshots, this column tells them apart. */
export const snapshotColumn = "_ducklake_internal_snapshot_id";

/**
 * Returns undefined if the table can't be read from plain files, which only a writer outside Lakehouse can cause: rows
 * or deletes are inlined, or a file is foreign, encrypted or not Parquet. The caller must hold a leased pin.
 */
export async function snapshotFiles(
  ledger: Queryable,
  project: string,
  tableId: number,
  snapshotId: number,
): Promise<SnapshotFile[] | undefined> {
  const lake = metadataSchema(project);
  const live = (table: string): string =>
    `(SELECT * FROM ${lake}.ducklake_${table} WHERE table_id = $1 AND begin_snapshot <= $2 AND (end_snapshot > $2) IS NOT FALSE)`;
  const plain = (file: string, format: string): string =>
    `${file}.path_is_relative AND ${format} = 'parquet' AND ${file}.encryption_key IS NULL`;
  // One query, because a merge or a delete replaces these rows even at snapshots that are past.
  const [table] = await ledger.query<{ files: (SnapshotFile | null)[] }>(
    `SELECT array(
       SELECT CASE WHEN ${plain("f", "file_format")} AND mapping_id IS NULL AND d.plain IS NOT FALSE THEN
         json_build_object('path', folder || f.path, 'deletes', coalesce(d.paths, '{}'), 'partial', (partial_max > $2) IS TRUE) END
       FROM ${live("data_file")} f LEFT JOIN (
         SELECT data_file_id, array_agg(folder || d.path) AS paths, bool_and(${plain("d", "format")}) AS plain
         FROM ${live("delete_file")} d GROUP BY data_file_id
       ) d USING (data_file_id) ORDER BY data_file_id
     ) AS files
     FROM ${latestTables(project)} t WHERE table_id = $1 AND folder IS NOT NULL
       AND NOT EXISTS (SELECT FROM ${lake}.ducklake_inlined_data_tables WHERE table_id = $1)
       AND to_regclass($3::text || $1) IS NULL`,
    [tableId, snapshotId, `${lake}.ducklake_inlined_delete_`],
  );
  return table?.files.every((file) => file !== null) ? table.files : undefined;
}

/** A column or nested field at the snapshot, and how the table's files may differ from that definition. */
export interface StoredColumn {
  /** Its field id in files. */
  id: number;
  children: StoredColumn[];
  /** The snapshot that made it. */
  since: number;
  /** The column was added after the table was created, so some files may lack it. */
  added: boolean;
  /** Its value in the files that lack it, as DuckDB's text. */
  initialDefault: string | null;
  /** Some files may have it in another type. */
  retyped: boolean;
  /** The column was never renamed, and no other column has had its name. */
  ownsName: boolean;
}

interface ColumnVersion {
  id: number;
  parent: number | null;
  name: string;
  type: string;
  initial: string | null;
  since: number;
  live: boolean;
}

/** In the order of the table's columns at the snapshot. */
export async function storedColumns(
  ledger: Queryable,
  project: string,
  tableId: number,
  snapshotId: number,
): Promise<StoredColumn[]> {
  const versions = await ledger.query<ColumnVersion>(
    `SELECT column_id AS id, parent_column AS parent, lower(column_name) AS name, column_type AS type,
       initial_default AS initial, begin_snapshot AS since, begin_snapshot <= $2 AND (end_snapshot > $2) IS NOT FALSE AS live
     FROM ${metadataSchema(project)}.ducklake_column WHERE table_id = $1 ORDER BY column_order`,
    [tableId, snapshotId],
  );
  const created = Math.min(...versions.map(({ since }) => since));
  const byParent = Map.groupBy(versions, ({ parent }) => parent);
  const under = (parent: number | null): StoredColumn[] => {
    const siblings = byParent.get(parent) ?? [];
    return siblings
      .filter(({ live }) => live)
      .map(({ id, name, type, initial }) => {
        const own = siblings.filter((version) => version.id === id);
        const since = Math.min(...own.map((version) => version.since));
        return {
          id,
          children: under(id),
          since,
          added: since > created,
          initialDefault: initial,
          retyped: own.some((version) => version.type !== type),
          ownsName: siblings.every((other) => (other.id === id) === (other.name === name)),
        };
      });
  };
  return under(null);
}
