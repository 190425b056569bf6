import { EngineError, isEngineError, within } from "@lakehouse/engine";
import { type Spliced, sourceOffset } from "@lakehouse/sql";

/** An engine error with a position. `offset` is in the caller's text, or unset if it is in SQL that the guard added. */
export class PlacedError extends EngineError {}

/** Runs guarded SQL between `before` and `after`, and traces an error back to the caller's text. */
export async function runGuarded<T>(
  [before, sql, after]: [string, Spliced, string],
  run: (text: string) => Promise<T>,
): Promise<T> {
  try {
    return await within(before, sql.text, after, run);
  } catch (error) {
    if (!isEngineError(error) || error.offset === undefined) throw error;
    throw new PlacedError({ type: error.type, message: error.message, offset: sourceOffset(sql.spans, error.offset) });
  }
}

/** The positional names that a query's columns get inside the executor's own SQL, where theirs might repeat. */
export function positionalNames(columns: unknown[]): string[] {
  return columns.map((_, index) => `c${index}`);
}
