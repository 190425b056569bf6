/**
 * Reads simple tables straight from their files. Through DuckLake, most of a small read's time goes to asking Postgres
 * what is already known for that version of the table.
 */
import type { Queryable } from "@lakehouse/database";
import { plainFiles, type Versions } from "@lakehouse/ducklake";
import type { Read, Scan } from "@lakehouse/proto/internal";
import { edited, nullRow, parquetScan, quoteName } from "@lakehouse/sql";
import { LRUCache } from "lru-cache";
import type { Execution } from "./engines.ts";

/** An in-memory catalog in each reading engine, with a view for each table that it has read directly. */
export const directCatalog = "__direct";

export interface DirectRead {
  /** The plan's SQL, with its tables in the direct catalog. */
  text: string;
  /** The statements that make their views, by what each makes. */
  state: Record<string, string>;
}

/** Undefined unless every table of the read can be read directly. */
export type DirectScans = (execution: Execution, read: Read, versions: Versions) => Promise<DirectRead | undefined>;

export function createDirectScans(ledger: Queryable): DirectScans {
  const known = new LRUCache<string, Promise<string[] | undefined>>({ max: 10_000 });

  function filesOf(project: string, tableId: number, version: number | undefined, snapshotId: number) {
    const key = `${project} ${tableId} ${version}`;
    const files = known.get(key) ?? plainFiles(ledger, project, tableId, snapshotId);
    if (!known.has(key)) known.set(key, files);
    files.catch(() => known.delete(key));
    return files;
  }

  return async ({ project, root }, { scans, sql }, versions) => {
    if (!sql || /[*?[]/.test(root.url(""))) return undefined;
    const state: DirectRead["state"] = {};
    for (const [index, scan] of scans.entries()) {
      const files = await filesOf(project.name, Number(scan.tableId), versions.tables[index], versions.id);
      if (!files) return undefined;
      const schema = quoteName(directCatalog, scan.schema);
      const view = quoteName(directCatalog, scan.schema, scan.table);
      state[schema] = `CREATE SCHEMA IF NOT EXISTS ${schema}`;
      const urls = files.map((file) => root.url(`_tables/${file}`));
      state[view] = `CREATE OR REPLACE VIEW ${view} AS ${rowsOf(scan, urls)}`;
    }
    const edits = scans.map(({ offset }) => ({
      start: offset,
      end: offset + quoteName(project.name).length,
      text: quoteName(directCatalog),
    }));
    return { text: edited(sql.text, edits), state };
  };
}

/** Parquet has fewer types than a table, so each column is cast to its own. Most casts are dropped as needless. */
function rowsOf({ columns }: Scan, urls: string[]): string {
  if (urls.length === 0) return `${nullRow(columns)} WHERE false`;
  const list = columns.map(({ name, type }) => `CAST(${quoteName(name)} AS ${type}) AS ${quoteName(name)}`);
  return `SELECT ${list.join(", ")} FROM ${parquetScan(urls)}`;
}
