/**
 * Gives an engine the rows that came into a table or left it between two snapshots, for as long as a plan has the engine.
 * DuckLake reads the values, so that they are those of time travel. Only the files that changed are opened.
 */
import type { Queryable } from "@lakehouse/database";
import { type ChangedFiles, changedFiles, dataPath, snapshotColumn, type ThinnedFile } from "@lakehouse/ducklake";
import { changeColumns, changeTable, committedCatalog } from "@lakehouse/plans";
import type { ChangeScan } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { inlineRows, nullRow, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import type { Checkout } from "./engines.ts";
import { positionalNames } from "./guarded-sql.ts";

type Borrowed = Pick<Checkout, "engine" | "plan" | "project" | "root" | "signal">;

export async function withChangeTables<T>(ledger: Queryable, borrowed: Borrowed, work: () => Promise<T>): Promise<T> {
  const { engine, plan, signal } = borrowed;
  const tables = plan.changeScans.map((_, index) => quoteName(...changeTable(index)));
  const onlyDescribes = plan.work.case === "read" && plan.work.value.delivery?.form.case === "columns";
  try {
    for (const [index, scan] of plan.changeScans.entries()) {
      const empty = `${nullRow([...scan.columns, ...changeColumns])} LIMIT 0`;
      await engine.query(`CREATE OR REPLACE TEMP TABLE ${tables[index]} AS ${empty}`, {}, signal);
      for (const rows of onlyDescribes ? [] : changeQueries(borrowed, scan, await filesOf(ledger, borrowed, scan)))
        await engine.query(`INSERT INTO ${tables[index]} ${rows}`, {}, signal);
    }
    return await work();
  } finally {
    for (const table of tables) await engine.query(`DROP TABLE IF EXISTS ${table}`).catch(() => engine.kill());
  }
}

async function filesOf(ledger: Queryable, { project }: Borrowed, scan: ChangeScan): Promise<ChangedFiles> {
  const [tableId, from, to] = [Number(scan.tableId), Number(scan.from), Number(scan.to)];
  const files = await changedFiles(ledger, project.name, {
    tableId,
    from,
    to,
    compactions: scan.compactions.map(Number),
  });
  if (files) return files;
  throw new LakehouseError(
    "FAILED_PRECONDITION",
    "The table has no change feed, because another writer has inlined its rows or stored its deletes in another way.",
  );
}

/** One query for the rows that were there at `from` and went, and one for those that came after it. */
function changeQueries(
  borrowed: Borrowed,
  scan: ChangeScan,
  { firstSnapshot, thinned, moved }: ChangedFiles,
): string[] {
  const { from, to, before, after, columns, compactions } = scan;
  const lake = borrowed.plan.branch ? committedCatalog : borrowed.project.name;
  // Columns go by position, so that none hides DuckLake's own.
  const values = positionalNames(columns);
  const fileName = "split_part(filename, '/', -1)";
  const isAmong = (names: string[]): string => `${fileName} IN (${names.map(quoteText)})`;
  const changes = (source: string, came: string, files: string): string => `SELECT ${values}, sign, version FROM (
    SELECT ${values}, unnest([1, -1]) AS sign, unnest([came, least(deleted, ended)]) AS version
    FROM (
      SELECT ${values}, ${came} AS came, ${fileName} AS file, file_row_number AS pos FROM ${source} AS stored(${values}) WHERE ${files}
    ) LEFT JOIN (${deletedPositions(borrowed, thinned)}) USING (file, pos) LEFT JOIN (${fileEnds(thinned)}) USING (file)
  ) WHERE version > ${from} AND version <= ${to} AND version NOT IN (${[-1, ...compactions]})`;

  const queries: string[] = [];
  if (before && thinned.length > 0) {
    const old = `${quoteName(lake, before.schema, before.table)}`;
    const source = `(FROM ${old} AS stored(${values}) AT (VERSION => ${from}) SELECT ${values}, filename, file_row_number)`;
    queries.push(changes(source, "NULL", isAmong(thinned.map(({ name }) => name))));
  }
  if (after && firstSnapshot !== null) {
    const table = [lake, after.schema, after.table].map(quoteText);
    const inserted = `ducklake_table_insertions(${table}, ${firstSnapshot}, ${to})`;
    queries.push(changes(inserted, "snapshot_id", moved.length > 0 ? `NOT ${isAmong(moved)}` : "true"));
  }
  return queries;
}

function fileEnds(thinned: ThinnedFile[]): string {
  const rows = thinned.map(({ name, end }) => ({ file: name, ended: end }));
  return inlineRows({ file: "VARCHAR", ended: "BIGINT" }, rows);
}

/**
 * A position is deleted from the first snapshot at which a delete file has it in force: the file's own first, or the later
 * one that it is stamped with. A delete file names its data file by a whole path, which is wrong once the lake has moved.
 */
function deletedPositions({ root }: Borrowed, thinned: ThinnedFile[]): string {
  const rows = thinned.flatMap(({ name, deletes }) =>
    deletes.map(({ path, begin }) => ({ file: name, url: root.url(dataPath + path), since: begin })),
  );
  const none = nullRow([
    { name: "filename", type: "VARCHAR" },
    { name: "pos", type: "BIGINT" },
    { name: snapshotColumn, type: "BIGINT" },
  ]);
  // DuckDB would take some characters of a path for a pattern.
  const urls = rows.map(({ url }) => url.replace(/[*?[]/g, "[$&]"));
  const read = `FROM read_parquet(${quoteValue(urls)}, union_by_name = true, filename = true, hive_partitioning = false)`;
  return `SELECT file, pos, min(greatest(since, ${snapshotColumn})) AS deleted
    FROM (${none}${rows.length > 0 ? ` UNION ALL BY NAME ${read}` : ""})
    JOIN (${inlineRows({ file: "VARCHAR", url: "VARCHAR", since: "BIGINT" }, rows)}) ON url = filename GROUP BY ALL`;
}
