/** Where two source rows would change one target row, DuckLake lets either win. SQL says that the MERGE fails. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Edit, foldName, insertAt, quoteName, quoteText, type Write } from "@lakehouse/sql";

/** A SQL function that each engine registers. It returns true the first time a statement gives it a pair of numbers. */
export const firstVisit = "__lakehouse_first_visit";

export const changedTwice = "The statement would change one row of its target twice, because two source rows match it.";

/**
 * Makes each clause that changes a matched row record that row, and fail if it was recorded before. Unlike a check
 * beforehand, this needs no second join, and works for a source that gives different rows each time.
 */
export function cardinalityEdits({ target, alias, matchedChanges = [] }: Write, columns: { name: string }[]): Edit[] {
  return matchedChanges.flatMap(({ condition, end }) => {
    const row = rowIdentity(alias ?? target.parts.at(-1) ?? "", columns);
    const visit = `CASE WHEN ${firstVisit}(${row}) THEN true ELSE error(${quoteText(changedTwice)}) END`;
    if (!condition) return [insertAt(end, ` AND ${visit} `)];
    return [insertAt(condition.start, " CASE WHEN ("), insertAt(end, `) THEN ${visit} END `)];
  });
}

/** A real column hides the virtual one of its name. */
function rowIdentity(table: string, columns: { name: string }[]): string {
  const isFree = (virtual: string): boolean => !columns.some(({ name }) => foldName(name) === virtual);
  const read = (virtual: string): string => `CAST(${quoteName(table, virtual)} AS BIGINT)`;
  if (isFree("file_index") && isFree("file_row_number")) return `${read("file_index")}, ${read("file_row_number")}`;
  if (isFree("rowid")) return `${read("rowid")} >> 16, ${read("rowid")} & 65535`;
  throw new LakehouseError("STATEMENT_NOT_ALLOWED", "MERGE can't tell this table's rows apart.", {
    hint: 'Rename its column "rowid", or use UPDATE and INSERT.',
  });
}
