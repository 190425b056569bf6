import type { Engine } from "@lakehouse/engine";
import { remoteFailed } from "@lakehouse/remotes";
import type { LakehouseError } from "@lakehouse/runtime/errors";
import type { Column } from "@lakehouse/sql";
import { quoteName, quoteText } from "@lakehouse/sql";
import type { Remote } from "./remote.ts";

/** A dataset as it is now, found without an engine. */
export interface Scan {
  remote: Remote;
  /** The prefix that an engine must be allowed in order to read it. */
  area: string;
  extensions: string[];
  /** The columns that it has. */
  survey(engine: Engine, signal: AbortSignal): Promise<Column[]>;
  /** A query that gives these columns, and fails with `changed` rather than alter a value to fit one. */
  query(engine: Engine, columns: Column[], changed: string, signal: AbortSignal): Promise<string>;
}

export function outOfReach(): LakehouseError {
  return remoteFailed("The table names a file outside its remote's location, or one whose name isn't plain.");
}

/** Fails with `changed` if the column's type differs. The optimiser folds the test away, so filters still prune. */
export function typedColumn({ name, type }: Column, changed: string): string {
  const column = quoteName(name);
  return `CASE WHEN typeof(${column}) = ${quoteText(type)} THEN CAST(${column} AS ${type}) ELSE error(${quoteText(changed)}) END AS ${column}`;
}

/**
 * Scans a table whose metadata lists its files. `checked` verifies that every file is within the area, and returns the
 * scan's SQL. The metadata could be overwritten after that, so rows whose `fileColumn` is outside are dropped too.
 */
export function tableScan(
  { remote, area, extensions }: Pick<Scan, "remote" | "area" | "extensions">,
  fileColumn: string | undefined,
  checked: (engine: Engine, signal: AbortSignal) => Promise<string>,
): Scan {
  const within = fileColumn
    ? `starts_with(${fileColumn}, ${quoteText(area)}) AND NOT contains(${fileColumn}, '/../')`
    : "true";
  return {
    remote,
    area,
    extensions,
    async survey(engine, signal) {
      const columns = await engine.describe(`FROM ${await checked(engine, signal)}`, {}, signal);
      return columns.filter(({ name }) => name !== fileColumn);
    },
    async query(engine, columns, changed, signal) {
      const list = columns.map((column) => typedColumn(column, changed));
      return `SELECT ${list.join(", ")} FROM ${await checked(engine, signal)} WHERE ${within}`;
    },
  };
}
