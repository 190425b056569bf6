/** What DuckLake's catalog says of a project's tables and files, and what an engine finds in them. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Queryable } from "@lakehouse/database";
import { metadataSchema } from "@lakehouse/ducklake";
import { type Engine, isEngineError } from "@lakehouse/engine";
import { declareVariants, exactOptions, exactValue, variantsAmong } from "@lakehouse/engine/faults";
import { type LakeEngineOptions, startLakeEngine, storageSecret } from "@lakehouse/executor";
import { type Column, quoteName, quoteText } from "@lakehouse/sql";
import type { Storage } from "@lakehouse/storage";
import type { LakeTable, RowSum } from "./format.ts";

/**
 * The keys of the data and delete files of every version, or only the live ones of `tableIds`. A file that another
 * writer put outside the data path is listed by its absolute path, which is under no project's root.
 */
export async function tableFiles(ledger: Queryable, project: string, tableIds?: number[]): Promise<string[]> {
  const lake = metadataSchema(project);
  const files = (kind: string): string => `SELECT table_id, path, path_is_relative FROM ${lake}.ducklake_${kind}_file
    WHERE $1::bigint[] IS NULL OR (table_id = ANY($1) AND end_snapshot IS NULL)`;
  const rows = await ledger.query<{ key: string }>(
    `SELECT DISTINCT CASE WHEN NOT f.path_is_relative THEN f.path WHEN NOT t.path_is_relative THEN t.path || f.path
       WHEN NOT s.path_is_relative THEN s.path || t.path || f.path ELSE '_tables/' || s.path || t.path || f.path END AS key
     FROM (${files("data")} UNION ALL ${files("delete")}) f
     JOIN ${lake}.ducklake_table t USING (table_id) JOIN ${lake}.ducklake_schema s USING (schema_id)`,
    [tableIds],
  );
  return rows.map(({ key }) => key);
}

export function listTables(ledger: Queryable, project: string): Promise<LakeTable[]> {
  const lake = metadataSchema(project);
  const live = (table: string, what: string): string =>
    `SELECT ${what} FROM ${lake}.ducklake_${table} WHERE table_id = t.table_id AND end_snapshot IS NULL`;
  return ledger.query(
    `SELECT schema_name AS schema, table_name AS name,
       CASE WHEN to_regclass($1::text || table_id) IS NULL AND table_id NOT IN (SELECT table_id FROM ${lake}.ducklake_inlined_data_tables)
       THEN encode(sha256(convert_to(array(
         ${live("data_file", "path")} UNION ALL ${live("delete_file", "path")}
         UNION ALL ${live("column", "concat_ws(' ', table_id, column_id, begin_snapshot)")} ORDER BY 1
       )::text, 'UTF8')), 'hex') END AS state
     FROM ${lake}.ducklake_table t JOIN ${lake}.ducklake_schema s USING (schema_id)
     WHERE t.end_snapshot IS NULL AND s.end_snapshot IS NULL ORDER BY 1, 2`,
    [`${lake}.ducklake_inlined_delete_`],
  );
}

export interface ReaderOptions extends Pick<LakeEngineOptions, "settings" | "project" | "root"> {
  storage: Pick<Storage, "s3Access">;
  signal: AbortSignal;
}

export interface Reader extends AsyncDisposable {
  query(sql: string): ReturnType<Engine["query"]>;
  /** Writes a table's rows to a Parquet file under the root. */
  copy(table: string, columns: Column[], key: string): Promise<void>;
  /** Undefined if the table can't be read. */
  sum(table: LakeTable, snapshotId: number): Promise<RowSum | undefined>;
}

/** A read-only engine on a whole project, for SQL that this package and its callers write themselves. */
export function openReader({ storage, signal, ...options }: ReaderOptions): Reader {
  let engine: Engine | undefined;
  async function ready(): Promise<Engine> {
    const s3 = await storage.s3Access();
    if (!engine?.fit) {
      engine?.kill();
      engine = await startLakeEngine({ ...options, s3, access: "read" });
      // DuckLake keeps only current statistics, and could answer a query on an older snapshot from them alone.
      await engine.query("SET disabled_optimizers = 'statistics_propagation'");
    }
    if (s3) await engine.query(storageSecret(s3, options.root));
    return engine;
  }
  const query: Reader["query"] = async (sql) => (await ready()).query(sql, {}, signal);
  return {
    query,
    async copy(table, columns, key) {
      const variants = variantsAmong(columns);
      const path = variants.length > 0 ? join((await ready()).folder, "rows.parquet") : options.root.url(key);
      const list = columns.map(({ name, type }) => `${exactValue(type, quoteName(name))} AS ${quoteName(name)}`);
      await query(`COPY (SELECT ${list.join(", ")} FROM ${table}) TO ${quoteText(path)}
        (FORMAT parquet, COMPRESSION zstd, GEOPARQUET_VERSION 'NONE'${exactOptions(columns)})`);
      if (variants.length === 0) return;
      await declareVariants(path, variants);
      await options.root.putFile(key, path);
      await rm(path);
    },
    async sum({ schema, name }, snapshotId) {
      const table = `${quoteName(options.project, schema, name)} AT (VERSION => ${snapshotId})`;
      try {
        const [[rows, checksum] = []] = await query(
          `SELECT count(*), coalesce(sum(hash), 0) FROM (SELECT hash(*COLUMNS(*)) AS hash FROM ${table})`,
        );
        return { rows: Number(rows), checksum: String(checksum) };
      } catch (error) {
        if (signal.aborted || !isEngineError(error)) throw error;
        return undefined;
      }
    },
    async [Symbol.asyncDispose]() {
      engine?.kill();
      await engine?.ended;
    },
  };
}
