import { EngineError, isEngineError, within } from "@lakehouse/engine";
import type { ObjectName } from "@lakehouse/proto/internal";
import { type Column, type Json, quoteName, type Spliced, sourceOffset } from "@lakehouse/sql";
import type { Checkout, Execution } from "./engines.ts";

/** An engine error with a position. `offset` is in the caller's text, or unset if it is in SQL that the guard added. */
export class PlacedError extends EngineError {}

/** Guarded SQL, inside the executor's own. */
export type Enclosed = [before: string, sql: Spliced, after: string];

type Runner = Pick<Checkout, "engine" | "parameters" | "signal">;

/** Runs the SQL, and traces an error back to the caller's text. */
export async function runGuarded<T>([before, sql, after]: Enclosed, run: (text: string) => Promise<T>): Promise<T> {
  try {
    return await within(before, sql.text, after, run);
  } catch (error) {
    if (!isEngineError(error) || error.offset === undefined) throw error;
    throw new PlacedError({ type: error.type, message: error.message, offset: sourceOffset(sql.spans, error.offset) });
  }
}

export function queryGuarded({ engine, parameters, signal }: Runner, sql: Enclosed): Promise<Json[][]> {
  return runGuarded(sql, (text) => engine.query(text, parameters, signal));
}

export function describeGuarded({ engine, parameters, signal }: Runner, sql: Spliced): Promise<Column[]> {
  return runGuarded(["", sql, ""], (text) => engine.describe(text, parameters, signal));
}

/** The count with which a statement has answered. DDL answers with no row. */
export function countIn(rows: Json[][]): number {
  return Number(rows[0]?.[0] ?? 0);
}

/** The positional names that a query's columns get inside the executor's own SQL, where theirs might repeat. */
export function positionalNames(columns: unknown[]): string[] {
  return columns.map((_, index) => `c${index}`);
}

export function tableName({ project }: Execution, name: ObjectName | undefined): string {
  return quoteName(project.name, name?.schema ?? "", name?.table ?? "");
}
