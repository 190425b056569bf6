/** The schemas whose tables are built for each caller. */
import type { ProjectContext } from "./context.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { duckDbListings } from "./information-schema.ts";
import { pgCatalog } from "./pg-catalog.ts";
import { postgresListings } from "./pg-information-schema.ts";

/** A query that gives the table. Undefined if it is none of theirs. */
export async function builtListing(
  expansion: Expansion,
  context: ProjectContext,
  scope: Scope,
  [schema, table = "", ...rest]: string[],
): Promise<string | undefined> {
  if (rest.length > 0) return undefined;
  if (schema === "pg_catalog") return pgCatalog(expansion, context, scope, table);
  const listings = scope.dialect === "postgres" ? postgresListings : duckDbListings;
  return schema === "information_schema" && Object.hasOwn(listings, table)
    ? listings[table]?.(context, scope.reader)
    : undefined;
}
