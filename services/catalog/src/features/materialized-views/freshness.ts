/** Tells whether a rebuild would give the rows that a view's table already has. */

import type { Queryable } from "@lakehouse/database";
import type { Asker } from "../../core/decide/decision.ts";
import { digestOf, isVolatile } from "../../core/decide/shortcuts.ts";
import { dataVersions } from "../../core/store/versions.ts";
import type { GuardedView } from "./query.ts";
import type { ViewRecord } from "./records.ts";

export interface Freshness {
  /** A digest of the guarded SQL, with policies and views expanded, and of its input tables' versions. */
  builtFrom: string;
  current: boolean;
}

/** Every commit up to the plan's snapshot must have been applied. */
export async function freshnessOf(
  database: Queryable,
  { context, expansion }: Asker,
  view: ViewRecord,
  { place, query }: GuardedView,
): Promise<Freshness> {
  const inputs = expansion.scans.map(({ shape }) => shape);
  const own = place.relation?.kind === "table" ? [place.relation] : [];
  const versions = await dataVersions(database, context.project, [...inputs, ...own]);
  const [ownVersion] = versions.splice(inputs.length);
  const builtFrom = digestOf([query.text, expansion.variables, inputs.map(({ id }) => id), versions]);
  const untouched = typeof ownVersion === "number" && ownVersion <= view.built_snapshot_id;
  const repeatable = expansion.datasets.length === 0 && !versions.includes(null) && !isVolatile(query.text);
  return { builtFrom, current: untouched && repeatable && builtFrom === view.built_from };
}
