/** Finds the views, shares and publications through which tables are used. */

import type { Queryable } from "@lakehouse/database";
import { actsAs, oversees } from "../../core/governance/access.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { everyRelation, fullName, type Occupied, type Place } from "../../core/guard/resolve.ts";
import { definitionOf } from "../../core/guard/view-definition.ts";
import type { ProjectCaller } from "../../core/service/index.ts";
import { readPublications } from "../publishing/records.ts";
import { type Published, publishedNames } from "../publishing/wanted.ts";
import { readSharedNames, readShares, type Share } from "../sharing/records.ts";
import { placesOf, type SharedPlace } from "../sharing/standing.ts";

export const viewReads = ({ relation }: Occupied): string[] =>
  (relation.kind === "view" && definitionOf(relation)?.reads) || [];

/** The other tables and views that lead to any of `places` by `readsOf`, directly or not. */
export function readersOf(context: ProjectContext, places: Place[], readsOf = viewReads): Occupied[] {
  const all = everyRelation(context);
  const edges = Map.groupBy(
    all.flatMap((reader) => readsOf(reader).map((read) => ({ reader, read }))),
    ({ read }) => read,
  );
  const start = new Set(places.map(fullName));
  const reached = new Set(start);
  // Iterating a Set also visits the entries that the loop adds.
  for (const name of reached) for (const { reader } of edges.get(name) ?? []) reached.add(fullName(reader));
  return all.filter((place) => reached.has(fullName(place)) && !start.has(fullName(place)));
}

export interface Sharing {
  share: Share;
  place: SharedPlace;
  /** The caller may know of the share. */
  visible: boolean;
}

export async function sharesOf(
  database: Queryable,
  { context, caller }: ProjectCaller,
  places: Place[],
): Promise<Sharing[]> {
  const names = new Set(places.map(fullName));
  const shares = await readShares(database, "project = $1 ORDER BY name", [context.project.name]);
  const found = await Array.fromAsync(shares, async (share) =>
    placesOf(context, await readSharedNames(database, share.id))
      .filter((place) => names.has(fullName(place)))
      .map((place) => ({ share, place, visible: oversees(caller) || actsAs(caller, share.ownerId) })),
  );
  return found.flat();
}

export async function publicationsOf(
  database: Queryable,
  context: ProjectContext,
  places: Place[],
): Promise<Published[]> {
  const names = new Set(places.filter(({ relation }) => relation?.kind === "table").map(fullName));
  const published = publishedNames(context, await readPublications(database, context.project.name));
  return published.filter(({ place }) => names.has(fullName(place)));
}
