/** Finds what a name means, today or at a snapshot. A hidden table gives the same error as a missing one. */
import type { RelationShape, Snapshot, TableShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { mayRead } from "../governance/access.ts";
import { didYouMean } from "../governance/near-names.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import { temporarySchemaOf } from "../governance/temporary.ts";
import { type Lineage, noLineage } from "../lineage/lineage.ts";
import type { ProjectContext } from "./context.ts";

/** A name in a schema. A table or view need not have it now. */
export interface Place {
  schema: SchemaRules;
  name: string;
  relation: RelationShape | undefined;
}

export type Occupied = Place & { relation: RelationShape };

export function fullName({ schema, name }: Pick<Place, "schema" | "name">): string {
  return `${schema.name}.${name}`;
}

export function placeIn({ shape }: ProjectContext, schema: SchemaRules, given: string): Place {
  const name = foldName(given);
  return { schema, name, relation: shape.schemas.get(schema.name)?.relations.get(name) };
}

/** The parts of a name, in lower case and without the project, if that is this one. A name has `length` of them at most. */
export function withinProject({ project }: ProjectContext, parts: string[], length: number): string[] {
  const folded = parts.map(foldName);
  return folded.length === length + 1 && folded[0] === project.name ? folded.slice(1) : folded;
}

/** The places that a table's name could mean, in order. A temporary one that has the name comes first. */
export function placesNamed(context: ProjectContext, parts: string[], searchPath: string[]): Place[] {
  const [name = "", schemaName, ...rest] = withinProject(context, parts, 2).reverse();
  if (rest.length > 0 || !name) return [];
  const schemas = (schemaName === undefined ? searchPath : [schemaName]).flatMap(
    (each) => context.project.schemas.get(each) ?? [],
  );
  const temporary = schemaName === undefined || schemaName === "temp" ? temporarySchemaOf(context.project) : undefined;
  const shadowing = temporary ? [placeIn(context, temporary, name)].filter(({ relation }) => relation) : [];
  return [...shadowing, ...schemas.map((schema) => placeIn(context, schema, name))];
}

/** Every table and view that the actor may read, in order of name. */
export function readable(context: ProjectContext, actor: Actor, schemas?: SchemaRules[]): Occupied[] {
  return everyRelation(context, schemas).filter(({ schema, name }) => mayRead(actor, schema, name));
}

export function everyRelation({ project, shape }: ProjectContext, schemas = [...project.schemas.values()]): Occupied[] {
  const places = schemas.flatMap((schema) =>
    [...(shape.schemas.get(schema.name)?.relations ?? [])].map(([name, relation]) => ({ schema, name, relation })),
  );
  return places.sort((a, b) => (fullName(a) < fullName(b) ? -1 : 1));
}

export function tableNotFound(context: ProjectContext, actor: Actor, parts: string[]): LakehouseError {
  const given = parts.join(".").slice(0, 200);
  return new LakehouseError("TABLE_NOT_FOUND", `There is no table or view "${given}" that you may read.`, {
    hint:
      didYouMean(given, readable(context, actor).map(fullName)) ??
      "SHOW ALL TABLES lists yours. A table's owner can grant access.",
  });
}

export interface PastTable {
  snapshot: Snapshot;
  then: TableShape;
  /** The same table now, under whatever name, or else whatever has taken its place. */
  today: RelationShape | undefined;
  /** Every name whose policies govern it: the one asked for, and those that it has had since. */
  names: string[];
  /** The one that it had then, with the columns' names of then. */
  lineage: Lineage;
}

/** The table that had the name at a snapshot or, if none did, the present one as it was then. */
export async function pastTable(
  context: ProjectContext,
  place: Place,
  snapshot: Snapshot,
): Promise<PastTable | undefined> {
  const past = await context.past.shape(snapshot);
  // By id, because an earlier schema of the same name was someone else's.
  const schema = past.schemas.values().find(({ id }) => place.schema.lakeIds.includes(id));
  const then = schema?.relations.get(place.name) ?? past.byId.get(place.relation?.id ?? -1);
  if (then?.kind !== "table" || then.schema !== schema) return undefined;
  const names = new Set([place.name, ...(await context.past.laterNames(place.schema, then.id, snapshot))]);
  const lineage = (await context.past.lineage(place.schema, then.id, snapshot)) ?? noLineage;
  return { snapshot, then, today: context.shape.byId.get(then.id) ?? place.relation, names: [...names], lineage };
}
