/** Finds or writes the files behind a statement's views, all at the snapshot of one transaction. */
import { mkdir } from "node:fs/promises";
import { posix } from "node:path";
import type { Queryable } from "@lakehouse/database";
import { dataPath, snapshotFiles, storedColumns } from "@lakehouse/ducklake";
import {
  cured,
  describeGuarded,
  exactParquet,
  positionalNames,
  queryGuarded,
  type Transaction,
} from "@lakehouse/executor";
import type { SparkRead, SparkTable, SparkView } from "@lakehouse/proto/internal";
import { type Column, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import { castForSpark, foldSparkName, sparkField } from "@lakehouse/sql/spark";
import { named, parquet, type Relation } from "./relations.ts";
import { hasPlainNames, isReadable, tableView, varies } from "./table-view.ts";

export interface View {
  name: string;
  relation: Relation;
  /** The keys of the files that were written for it. */
  exported: string[];
}

const exportFileBytes = 128 * 2 ** 20;

/** `prefix` is what the keys of exported files begin with. */
export async function prepareViews(
  ledger: Queryable,
  transaction: Transaction,
  read: SparkRead,
  prefix: string,
): Promise<View[]> {
  const views: View[] = [];
  for (const view of read.views) {
    const relation = view.table && (await overOwnFiles(ledger, transaction, read, view.table));
    if (relation) views.push({ name: view.name, relation, exported: [] });
    else views.push(await exported(transaction, read, view, prefix));
  }
  return views;
}

/** A view has only the columns that the statement could use, and at least one. */
function needed<Each extends Column>({ allColumns, columnNames }: SparkRead, columns: Each[]): Each[] {
  const names = new Set(columnNames);
  const used = columns.filter(({ name }) => allColumns || names.has(foldSparkName(name)));
  return used.length > 0 ? used : columns.slice(0, 1);
}

/** Undefined if Spark would not get exactly the table's values from them. */
async function overOwnFiles(
  ledger: Queryable,
  { project, root, engine, signal, snapshotId: newest }: Transaction,
  read: SparkRead,
  table: SparkTable,
): Promise<Relation | undefined> {
  const snapshotId = Number(table.snapshotId ?? newest);
  const at = [ledger, project.name, Number(table.id), snapshotId] as const;
  const stored = await storedColumns(...at);
  const all = stored.flatMap((column, index) => (table.columns[index] ? { ...table.columns[index], ...column } : []));
  const columns = needed(read, all);
  const listed = columns.every(isReadable) ? await snapshotFiles(...at) : undefined;
  if (!listed?.every(hasPlainNames)) return undefined;

  const url = (path: string): string => root.url(dataPath + path);
  const files = listed.map((file) => ({ ...file, path: url(file.path), deletes: file.deletes.map(url), types: {} }));
  const varying = columns.filter(varies).map(({ id }) => id);
  if (varying.length > 0 && files.length > 0) {
    // The catalog doesn't say which version of the columns a merged or rewritten file has.
    const byPath = new Map<unknown, Record<number, string>>(files.map(({ path, types }) => [path, types]));
    const footers = `SELECT file_name, field_id, duckdb_type FROM parquet_schema(${quoteValue(files.map(({ path }) => path))})
      WHERE field_id IN (${varying})`;
    for (const [path, id, type] of await engine.query(footers, {}, signal)) {
      const types = byPath.get(path);
      if (!types) return undefined;
      types[Number(id)] = String(type);
    }
  }
  return tableView(columns, files, snapshotId);
}

/** DuckDB runs the guarded query, with its policies and views, so the cluster is shown nothing that they hide. */
async function exported(transaction: Transaction, read: SparkRead, view: SparkView, prefix: string): Promise<View> {
  const { root, settings } = transaction;
  const runner = { ...transaction, parameters: {} };
  const { name, sql = { text: "", spans: [] } } = view;
  const all = await describeGuarded(runner, sql);
  const columns = needed(read, all);
  const names = positionalNames(columns);
  const list = columns.map(({ name, type }, index) => `${castForSpark(quoteName(name), type)} AS ${names[index]}`);
  const folder = posix.dirname(prefix);
  if (settings.LAKEHOUSE_STORAGE_DIR) await mkdir(root.url(folder), { recursive: true });
  const options = `${exactParquet(columns)}, FILE_SIZE_BYTES ${exportFileBytes}, OVERWRITE_OR_IGNORE, RETURN_FILES,
    FILENAME_PATTERN ${quoteText(`${posix.basename(prefix)}${name}-{i}`)}`;
  const before = `COPY (SELECT ${list.join(", ")} FROM (`;
  const after = `) AS result(${all.map(({ name }) => quoteName(name))})) TO ${quoteText(root.url(folder))} (${options})`;
  const [[, written] = []] = await queryGuarded(runner, [before, await cured(transaction, sql), after]);
  const keys = (written as string[]).map((path) => `${folder}/${posix.basename(path)}`);
  const fields = columns.map(({ type }, index) => sparkField(names[index] ?? "", type));
  const urls = keys.map((key) => root.url(key));
  return { name, relation: named(parquet(urls, fields), columns), exported: keys };
}
