/** What would break if these tables and views were gone. */

import { mayRead, oversees, owns } from "../../core/governance/access.ts";
import { policiesOn } from "../../core/governance/effective-policy.ts";
import { targetKey } from "../../core/governance/names.ts";
import { lookedUpBy } from "../../core/guard/policy.ts";
import { everyRelation, fullName, type Place } from "../../core/guard/resolve.ts";
import type { Catalog, ProjectCaller } from "../../core/service/index.ts";
import { sourcesIn } from "../loading/source-state.ts";
import { sees } from "../loading/sources.ts";
import { readViews } from "../materialized-views/records.ts";
import { seesView } from "../materialized-views/sight.ts";
import { type Found, foundIn } from "./found.ts";
import { publicationsOf, readersOf, sharesOf } from "./uses.ts";

export async function ofTables({ database }: Catalog, asking: ProjectCaller, places: Place[]): Promise<Found[]> {
  const { context, caller } = asking;
  const found = foundIn(context);
  const views = readersOf(context, places);
  const broken = [...places, ...views];
  const targets = new Set(broken.map(({ schema, name }) => targetKey(schema, name)));
  const names = new Set(places.map(fullName));
  const materialized = (await readViews(database, context.project.name)).values();
  return [
    ...views.map((view) =>
      found("view", fullName(view), "It can't be read.", oversees(caller) || mayRead(caller, view.schema, view.name)),
    ),
    ...materialized
      .filter(({ reads }) => reads.some((read) => targets.has(read)))
      .map((view) =>
        found(
          "materialized view",
          `${view.schema}.${view.table}`,
          "Its refreshes fail, and it goes stale.",
          seesView(asking, view),
        ),
      ),
    ...(await policiesLookingUp(asking, broken)),
    ...(await sharesOf(database, asking, broken)).map(({ share, place, visible }) =>
      found("share", share.name, `It no longer serves ${fullName(place)}.`, visible),
    ),
    ...(await publicationsOf(database, context, places)).map(({ place }) =>
      found(
        "publication",
        fullName(place),
        "Its Delta copy is no longer kept current.",
        oversees(caller) || owns(caller, place.schema),
      ),
    ),
    ...sourcesIn(context.project)
      .values()
      .filter(({ definition }) => names.has(`${definition.schema}.${definition.table}`))
      .map((source) =>
        found("source", source.definition.name, "Its next load has to create the table again.", sees(asking, source)),
      ),
  ];
}

/** What a policy looks up is part of its text, so only its table's owner is told which policy it is. */
async function policiesLookingUp({ context, caller }: ProjectCaller, places: Place[]): Promise<Found[]> {
  const names = new Set(places.map(fullName));
  const found: Found[] = [];
  for (const place of everyRelation(context).filter((each) => !names.has(fullName(each)))) {
    const lookedUp = await lookedUpBy(context, place, policiesOn(context.project, place.schema, [place.name]), caller);
    if (lookedUp.isDisjointFrom(names)) continue;
    found.push(
      foundIn(context)(
        "policy",
        fullName(place),
        "Its look-up fails, so the table's readers are refused.",
        owns(caller, place.schema),
      ),
    );
  }
  return found;
}
