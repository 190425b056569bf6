/** Counts the statements that filtered on each of a table's columns. It parses the audit trail, so queries pay nothing. */
import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Filter, foldName, parseStatement, readSource, skeletonOf, splice } from "@lakehouse/sql";
import type { ProjectContext } from "../../core/guard/context.ts";
import { fullName, type Place, placesNamed } from "../../core/guard/resolve.ts";

const maxStatements = 10_000;
const maxShapes = 500;
const maxLength = 20_000;

/** By lower-case column name. */
export type FilterCounts = Map<string, number>;

export async function countFilters(database: Queryable, context: ProjectContext, place: Place): Promise<FilterCounts> {
  const texts = await database.query<{ sql: string; count: number }>(
    `SELECT sql, count(DISTINCT statement_id) FROM (
       SELECT sql, statement_id FROM catalog.audit_records r
       WHERE project = $1 AND time > now() - interval '7 days' AND $2 = ANY(tables_read || tables_behind)
         AND text_id IS NULL AND length(sql) <= $3
         AND NOT EXISTS (SELECT FROM catalog.statement_outcomes o WHERE o.statement_id = r.statement_id AND state = 'refused')
       ORDER BY time DESC LIMIT $4
     ) recent GROUP BY sql`,
    [context.project.name, fullName(place), maxLength, maxStatements],
  );
  const shapes = new Map<string, number>();
  for (const { sql, count } of texts) {
    const shape = queryIn(sql);
    if (shape) shapes.set(shape, (shapes.get(shape) ?? 0) + count);
  }
  const counts = new Map<string, number>();
  for (const [shape, count] of [...shapes].sort(([, a], [, b]) => b - a).slice(0, maxShapes)) {
    const filters = await context.parser.filters(shape).catch((error) => unlessRefusal(error) ?? []);
    const columns = new Set(filters.filter((filter) => mayBeOn(context, place, filter)).map(({ column }) => column));
    for (const column of columns) counts.set(column, (counts.get(column) ?? 0) + count);
  }
  return counts;
}

/** Extracts a statement's query and blanks the constants in its comparisons, so that similar queries match. */
function queryIn(sql: string): string | undefined {
  try {
    const source = readSource(sql);
    const statement = parseStatement(source);
    if (statement.class === "write") return skeletonOf(splice(source.text, statement.probe).text).text;
    return "query" in statement ? skeletonOf(splice(source.text, [statement.query]).text).text : undefined;
  } catch (error) {
    return unlessRefusal(error);
  }
}

/** Ignores parse errors: the audit trail also holds text that is not SQL, or whose literals were erased. */
function unlessRefusal(error: unknown): undefined {
  if (!(error instanceof LakehouseError) || error.code !== "INVALID_ARGUMENT") throw error;
}

/** A filter on a view, a CTE or a subquery is assumed to apply to the table's column of the same name. */
function mayBeOn(context: ProjectContext, place: Place, { sources }: Filter): boolean {
  return sources.some((parts) => {
    const [named] = placesNamed(context, parts, [place.schema.name]);
    if (named?.relation?.kind !== "table") return true;
    return named.schema === place.schema && foldName(named.name) === place.name;
  });
}
