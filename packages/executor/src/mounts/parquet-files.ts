/** Reads Parquet files. A column takes the files' common type, and a value that this would change is an error. */
import type { Engine } from "@lakehouse/engine";
import { type Column, foldName, quoteName, quoteValue } from "@lakehouse/sql";
import { failWith } from "./failures.ts";
import { checkLayoutCount, type Files, type Folder, isPartition, unionOf } from "./files.ts";
import { findLossyColumns, suspectFields } from "./lossy-columns.ts";
import { findOldBounds, mayBeOld } from "./old-bounds.ts";
import type { Remote } from "./remote.ts";
import { opaque } from "./scan.ts";

export function parquetFiles(remote: Remote, folder: Folder): Files {
  const all = folder.files.map(({ url }) => url);
  // Other writers leave NaNs out of a file's bounds, and DuckDB would take the bounds for the whole truth.
  const read = (urls: string[], columns?: Column[], held?: string[]): string =>
    folder.read("read_parquet", urls, "union_by_name = true, can_have_nan = true", columns, held);
  const describe = (engine: Engine, urls: string[], signal: AbortSignal) =>
    engine.describe(`FROM ${read(urls)}`, {}, signal);

  async function union(
    engine: Engine,
    groups: string[][],
    columns: Column[],
    held: string[],
    signal: AbortSignal,
  ): Promise<string> {
    if (groups.length === 1) return read(all, columns, held);
    const samples = groups.flatMap((urls) => urls.slice(0, 1));
    const common = new Map((await describe(engine, samples, signal)).map(({ name, type }) => [foldName(name), type]));
    const queries: string[] = [];
    for (const urls of groups) {
      const list = (await describe(engine, urls.slice(0, 1), signal)).map((own) =>
        isPartition(folder, own.name) ? quoteName(own.name) : converted(own, common.get(foldName(own.name))),
      );
      queries.push(`SELECT ${list.join(", ")} FROM ${read(urls, columns, held)}`);
    }
    return unionOf(queries);
  }

  return {
    stored: (engine, signal) => describe(engine, all, signal),
    async from(engine, columns, signal) {
      const { groups, suspects, old, fields } = await groupBySchema(engine, all, signal);
      const held = folder.partitions.filter((name) => fields.has(foldName(name)));
      const from = await union(engine, groups, columns, held, signal);
      const suspected = folder.files.filter(({ url }) => suspects.has(url));
      const lossy = await findLossyColumns(remote, suspected, engine, signal);
      const hasOldBounds = await findOldBounds(engine, old, signal);
      const replaced = columns.flatMap(({ name, type }) => {
        const column = quoteName(name);
        const fault = lossy.get(foldName(name));
        // Only a statement that reads such a column fails.
        if (fault) return `CAST(${failWith(fault)} AS ${type}) AS ${column}`;
        return hasOldBounds(name) ? `${opaque(column)} AS ${column}` : [];
      });
      return replaced.length > 0 ? `(SELECT * REPLACE (${replaced.join(", ")}) FROM ${from})` : from;
    },
  };
}

/** The files' URLs in groups of one schema, those whose types allow a loss or old bounds, and all fields' folded names. */
async function groupBySchema(engine: Engine, urls: string[], signal: AbortSignal) {
  const schemas = `SELECT file_name, list((name, duckdb_type, num_children) ORDER BY column_id) AS fields,
    bool_or(${suspectFields}) AS suspect, ${mayBeOld} AS is_old
    FROM parquet_schema(${quoteValue(urls)}) GROUP BY file_name`;
  const sql = `SELECT to_json(list(file_name ORDER BY file_name))::VARCHAR,
    to_json(coalesce(list(file_name) FILTER (suspect), []))::VARCHAR,
    to_json(coalesce(list(file_name) FILTER (is_old), []))::VARCHAR,
    to_json([field[1] FOR field IN fields])::VARCHAR
    FROM (${schemas}) GROUP BY fields ORDER BY min(file_name)`;
  const rows = await engine.query(sql, {}, signal);
  checkLayoutCount(rows.length);
  const parse = (list: unknown): string[] => JSON.parse(String(list));
  return {
    groups: rows.map(([files]) => parse(files)),
    suspects: new Set(rows.flatMap(([, suspects]) => parse(suspects))),
    old: rows.flatMap(([, , old]) => parse(old)),
    fields: new Set(rows.flatMap(([, , , names]) => parse(names).map(foldName))),
  };
}

function converted({ name, type }: Column, common = type): string {
  const column = quoteName(name);
  if (type === common) return column;
  const cast = `TRY_CAST(${column} AS ${common})`;
  return `CASE WHEN TRY_CAST(${cast} AS ${type}) IS NOT DISTINCT FROM ${column} THEN ${cast}
    ELSE ${failWith("commonType")} END AS ${column}`;
}
