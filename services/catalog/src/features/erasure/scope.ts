/** What an erasure reaches, and what it leaves. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ErasedTableSchema, ErasureScopeSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { mayRead } from "../../core/governance/access.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { Actor } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { fullName, type Place } from "../../core/guard/resolve.ts";
import type { Catalog } from "../../core/service/index.ts";
import { viewsReading } from "../materialized-views/dependents.ts";
import { readersOf } from "../materialized-views/order.ts";
import { placeOf, readViews } from "../materialized-views/records.ts";
import { copiesOf } from "./copies.ts";
import { type Past, pastOf } from "./past.ts";

export interface Scope {
  tables: Past[];
  /** The materialized views that read them, each after those that it reads. */
  views: Past[];
}

const keyOf = ({ schema, name }: Place): string => targetKey(schema, name);

export async function scopeOf(catalog: Catalog, context: ProjectContext, places: Place[]): Promise<Scope> {
  const pasts = (some: Place[]): Promise<Past[]> => Array.fromAsync(some, (place) => pastOf(catalog, context, place));
  const views = await viewsReading(catalog.database, context.project.name, places.map(keyOf));
  return { tables: await pasts(places), views: await pasts(views.flatMap((view) => placeOf(context, view) ?? [])) };
}

/** Refuses tables that can't be erased together, and returns warnings for the requester. */
export async function review({ database }: Catalog, context: ProjectContext, places: Place[]): Promise<string[]> {
  const views = await readViews(database, context.project.name);
  for (const place of places) {
    const others = places.filter((other) => other !== place).map(keyOf);
    if (others.includes(keyOf(place))) {
      throw new LakehouseError("INVALID_REQUEST", `"${fullName(place)}" is named twice.`, {
        hint: "Join its conditions with OR.",
      });
    }
    if (readersOf(views, others).some(({ target }) => target === keyOf(place))) {
      const message = `"${fullName(place)}" is a materialized view on another of these tables, so it is rebuilt.`;
      throw new LakehouseError("INVALID_REQUEST", message, { hint: "Leave it out." });
    }
  }
  return places.flatMap((place) => {
    const name = `"${fullName(place)}"`;
    if (!place.relation) return `There is no table ${name} now. All that is left of it goes, whatever the condition.`;
    return views.has(keyOf(place))
      ? `${name} is a materialized view. A refresh brings back what its inputs still hold.`
      : [];
  });
}

export async function scopeMessage(
  catalog: Catalog,
  context: ProjectContext,
  places: Place[],
  requester: Actor,
  withCopies: boolean,
): Promise<MessageInitShape<typeof ErasureScopeSchema>> {
  const { tables, views } = await scopeOf(catalog, context, places);
  const sees = ({ schema, name }: Place): boolean => mayRead(requester, schema, name);
  const message = ({ place, tableIds, names }: Past): MessageInitShape<typeof ErasedTableSchema> => ({
    schema: place.schema.name,
    table: place.name,
    target: keyOf(place),
    hidden: !sees(place),
    liveId: place.relation?.kind === "table" ? BigInt(place.relation.id) : undefined,
    tableIds: tableIds.map(BigInt),
    names: names.map(({ name }) => name),
  });
  const copies = withCopies ? await copiesOf(catalog, context, [...tables, ...views]) : [];
  return {
    project: { name: context.project.name, bucket: context.project.bucket },
    tables: tables.map(message),
    views: views.map(message),
    copies: copies.filter(sees).map(fullName),
    hiddenCopyCount: copies.filter((copy) => !sees(copy)).length,
  };
}
