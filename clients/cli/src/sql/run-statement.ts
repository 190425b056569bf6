/** Runs one statement and prints what came of it. */
import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import type { QueryOptions } from "@lakehouse/client";
import type { Context } from "../context.ts";
import { CommandError, withSql } from "../failure.ts";
import { renderers } from "../output/formats.ts";
import { counted, note, printLines, warn } from "../output/print.ts";

export type StatementOptions = Omit<QueryOptions, "parameters"> & { parameters?: JsonValue[] | JsonObject };

/** The most that the server returns. CSV and JSON are read by programs, so they ask for it. */
const mostRows = 1_000_000;

export async function runStatement(
  { lake, format, project }: Context,
  sql: string,
  options: StatementOptions,
  signal: AbortSignal,
): Promise<void> {
  const wantsAll = format !== "table" && options.maxRows === undefined;
  const maxRows = wantsAll ? mostRows : options.maxRows;
  const result = await lake.query(sql, { ...options, project, maxRows, signal }).catch(withSql(sql));
  const { columns, rows, rowsAffected, snapshotId, truncated, warnings } = result;

  if (columns.length > 0 || format === "json") await printLines(renderers[format](result));
  warn(warnings);
  if (!result.statementId) return note("Done.");
  if (columns.length === 0) return note(`Done: ${counted(rowsAffected, "row")} affected, at snapshot ${snapshotId}.`);
  const count = counted(rows.length, "row");
  const cut = `The result is truncated: it has more than these ${count}.`;
  if (truncated && wantsAll) throw new CommandError(cut, "Use --output FILE for all of it.");
  if (truncated) note(`warning: ${cut} Raise --max-rows, or use --output FILE for all of it.`);
  else if (format === "table") note(`(${count})`);
}
