/** A policy and a materialized view are kept in DuckDB's dialect. This gives their SQL the meaning that its session gave it. */
import type { SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Action, edited, insertAt, parseStatement, quoteName, readSource } from "@lakehouse/sql";
import { fromPostgresDialect, noConnection, requireUtc, type Surroundings, zoneNamed } from "@lakehouse/sql/dialect";
import { mayRead } from "../governance/access.ts";
import { outlineOf } from "../guard/inspect.ts";
import { keptMeaning, lookUpsFor } from "../guard/postgres-dialect.ts";
import { placesNamed } from "../guard/resolve.ts";
import { isZoned, needsUtc } from "../guard/time-zone.ts";
import type { Request, Target } from "./decision.ts";

interface Stored {
  sql?: string;
  warnings?: string[];
}

export function storedSql(request: Request, target: Target, action: Action, work: SqlWork): Promise<Stored> {
  const { kind } = action;
  const sql = "sql" in action ? action.sql : undefined;
  if (isZoned(request.expansion) && (sql !== undefined || (kind === "alterTag" && "sql" in action.change)))
    throw needsUtc("What this statement would store");
  // A tag's expression has no table whose types could be known.
  if (kind === "alterTag" && "sql" in action.change && request.scope.dialect) {
    requireUtc({ timeZone: zoneNamed(work.timeZone || "UTC") });
    return Promise.resolve({ warnings: [keptMeaning] });
  }
  if (sql === undefined) return Promise.resolve({});
  const stored =
    kind === "setFilter" || kind === "setMask"
      ? storedRule(request, sql, { ...target, column: kind === "setMask" ? action.column : undefined }, work)
      : storedQuery(request, sql, target.schema, work);
  // A position would be one in the part alone.
  return stored.catch((error) =>
    Promise.reject(error instanceof LakehouseError ? error.with({ position: undefined }) : error),
  );
}

async function translated(
  { context, scope }: Request,
  sql: string,
  searchPath: string[],
  work: SqlWork,
  rule?: Surroundings["rule"],
) {
  const translation = await fromPostgresDialect(sql, {
    timeZone: zoneNamed(work.timeZone || "UTC"),
    connection: { ...noConnection, searchPath },
    rule,
    ...lookUpsFor(context, { ...scope, searchPath }),
  });
  return { sql: translation.sql, warnings: translation.isDuckDbs ? [keptMeaning] : [] };
}

async function storedRule(
  request: Request,
  sql: string,
  rule: Target & { column?: string },
  work: SqlWork,
): Promise<Stored> {
  return request.scope.dialect ? translated(request, sql, [rule.schema], work, rule) : { sql };
}

async function storedQuery(request: Request, given: string, schema: string, work: SqlWork): Promise<Stored> {
  const { dialect, searchPath } = request.scope;
  if (!dialect) return { sql: await qualified(request, given, schema, [schema, ...searchPath]) };
  const { sql, warnings } = await translated(request, `CREATE TABLE t AS ${given}`, searchPath, work);
  const created = parseStatement(readSource(sql));
  if (created.kind !== "createTableAs") throw new Error("A translation is of another kind than its statement.");
  return {
    sql: await qualified(request, sql.slice(created.query.start, created.query.end), schema, searchPath),
    warnings,
  };
}

/** A materialized view looks only in its own schema, so each table that the path finds elsewhere gets its schema's name. */
async function qualified(
  { context, caller }: Request,
  sql: string,
  own: string,
  searchPath: string[],
): Promise<string> {
  const { relations } = await outlineOf(context, readSource(sql), [{ start: 0, end: sql.length }]);
  const edits = relations.flatMap(({ parts, offset }) => {
    const place = placesNamed(context, parts, searchPath).find(
      ({ relation, schema, name }) => relation && mayRead(caller, schema, name),
    );
    const isElsewhere = parts.length === 1 && place && place.schema.name !== own;
    return isElsewhere ? insertAt(offset, `${quoteName(place.schema.name)}.`) : [];
  });
  return edited(sql, edits);
}
