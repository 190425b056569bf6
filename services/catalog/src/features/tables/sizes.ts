import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import { markOn } from "../../core/guard/damage.ts";
import type { Occupied } from "../../core/guard/resolve.ts";
import type { ProjectCaller } from "../../core/service/index.ts";

/** For tables that the caller may read. One that a policy narrows for them has no counts. */
export async function sizesOf({ context, caller }: ProjectCaller, tables: Occupied[]) {
  const whole = tables.filter(({ schema, name }) => !effectivePolicyFor(caller, context.project, schema, [name]));
  const known = await context.sizes(whole.map(({ relation }) => relation.id));
  return tables.map((place) => ({
    place,
    size: known.get(place.relation.id),
    missingFiles: context.project.damage.has(place.relation.id),
    rowsLost: markOn(context, caller, place).rows_lost,
  }));
}
