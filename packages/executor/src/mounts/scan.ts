import type { Engine } from "@lakehouse/engine/engine";
import { remoteFailed } from "@lakehouse/remotes/failure";
import type { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName, quoteText } from "@lakehouse/sql/quote";
import type { Column } from "@lakehouse/sql/types";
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
  return remoteFailed("It names a file outside its remote's location, or one whose name isn't plain.");
}

/** For formats whose files have types. The test is of constants, so the optimiser removes it, and filters still prune. */
export function typedColumn({ name, type }: Column, changed: string): string {
  const column = quoteName(name);
  return `CASE WHEN typeof(${column}) = ${quoteText(type)} THEN CAST(${column} AS ${type}) ELSE error(${quoteText(changed)}) END AS ${column}`;
}

const fileColumn = "_lakehouse_file";

/**
 * A table whose metadata says which files are read. `checked` gives a table function's name and arguments, once it has
 * found every file within the area. Metadata can be overwritten after that, so rows from elsewhere are dropped too.
 */
export function tableScan(
  { remote, area, extensions }: Pick<Scan, "remote" | "area" | "extensions">,
  checked: (engine: Engine, signal: AbortSignal) => Promise<[name: string, ...arguments: string[]]>,
): Scan {
  return {
    remote,
    area,
    extensions,
    async survey(engine, signal) {
      const [name, ...given] = await checked(engine, signal);
      return engine.describe(`FROM ${name}(${given.join(", ")})`, {}, signal);
    },
    async query(engine, columns, changed, signal) {
      const [name, ...given] = await checked(engine, signal);
      return `SELECT ${columns.map((column) => typedColumn(column, changed)).join(", ")}
        FROM ${name}(${given.join(", ")}, filename = '${fileColumn}')
        WHERE starts_with(${fileColumn}, ${quoteText(area)}) AND NOT contains(${fileColumn}, '/../')`;
    },
  };
}
