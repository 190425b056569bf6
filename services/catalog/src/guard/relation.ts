/** Decides what one name in a FROM clause may be read as: the table itself, a view's query, or a policy's. */
import type { Snapshot } from "@lakehouse/ducklake/ledger";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql/quote";
import { denied, mayRead, owns } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import { narrowingFor, policiesOn } from "../governance/narrowing.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { informationSchema } from "./information-schema.ts";
import type { Lake } from "./lake.ts";
import { narrow } from "./policy.ts";
import {
  fullName,
  type Place,
  pastTable,
  placesNamed,
  tableNotFound,
  versionNotFound,
  withinProject,
} from "./resolve.ts";
import { expandView } from "./view.ts";

export interface Replacement {
  /** The name to read instead. */
  sql: string;
  /** Set, if only to "", when that is the lake table's own name and so takes the statement's `AT`. */
  atClause?: string;
  schema: string;
}

export async function expandRelation(
  expansion: Expansion,
  parts: string[],
  at: Snapshot | undefined,
  scope: Scope,
): Promise<Replacement> {
  const { lake } = expansion;
  const [first, second = "", ...rest] = withinProject(lake, parts, 2);
  const listing =
    first === "information_schema" && rest.length === 0 ? informationSchema(lake, scope.reader, second) : undefined;
  if (listing) return { sql: expansion.hoist(listing), schema: "information_schema" };

  // A dropped table has only a past.
  const places = placesNamed(lake, parts, scope.searchPath).filter((each) => mayReach(lake, scope, each));
  const place = places.find((each) => each.relation) ?? (at && places[0]);
  if (!place) throw tableNotFound(lake, scope.reader, parts);
  const schema = place.schema.name;
  noteRead(expansion, place, scope);

  const past = at && place.relation?.kind !== "view" ? await pastTable(lake, place, at) : undefined;
  if (
    at &&
    place.relation?.kind !== "view" &&
    !(past && mayReach(lake, scope, { ...place, name: foldName(past.today?.name ?? place.name) }))
  ) {
    throw versionNotFound(place, at);
  }
  const relation = past?.then ?? place.relation;
  if (!relation) throw tableNotFound(lake, scope.reader, parts);
  const names = past?.names ?? [place.name];
  const narrowing = narrowingFor(scope.subject, lake.project, place.schema, names);
  if (
    !scope.inPolicy &&
    mayRead(scope.reader, place.schema, place.name) &&
    policiesOn(lake.project, place.schema, names).length > 0
  ) {
    (narrowing ? expansion.narrowed : expansion.readWhole).add(fullName(place));
  }
  expansion.flags.readsHistory ||= !!past;
  expansion.flags.meetsTemplateTokens ||= relation.kind === "table" && relation.holdsTemplateTokens;

  const name =
    relation.kind === "view" ? await expandView(expansion, place, relation, at, scope) : expansion.tableName(relation);
  const atClause = expansion.atClause(past?.snapshot);
  if (narrowing) {
    const today = past ? past.today : relation;
    if (!today) throw tableNotFound(lake, scope.reader, parts);
    return {
      sql: await narrow(expansion, { place, relation, today, from: name + atClause }, narrowing, scope),
      schema,
    };
  }
  if (relation.kind === "view" || expansion.standIns) return { sql: name, schema };
  const keepsName = foldName(relation.name) === place.name && foldName(relation.schema.name) === schema;
  // Where the statement has no `AT` of its own to replace, or the table had another name, it needs a query of its own.
  if (past && (at === scope.at || !keepsName)) return { sql: expansion.hoist(`FROM ${name}${atClause}`), schema };
  return { sql: name, atClause, schema };
}

function mayReach(lake: Lake, scope: Scope, { schema, name }: Place): boolean {
  return mayRead(scope.reader, schema, name) || isLent(lake, scope, schema, name);
}

/**
 * A view lends access to what its own owner owns. One that a mere writer made lends what is outside its schema only
 * while that writer may read it, since it would otherwise outlast their grant.
 */
function isLent({ governance }: Lake, { view }: Scope, schema: Place["schema"], name: string): boolean {
  if (!view || schema.ownerId === null || schema.ownerId !== view.schema.ownerId) return false;
  if (view.authorId === undefined || schema.id === view.schema.id) return true;
  const author = actorById(governance, view.authorId);
  return !!author && mayRead(author, schema, name);
}

function noteRead(expansion: Expansion, place: Place, scope: Scope): void {
  const name = fullName(place);
  if (scope.trail.includes(name)) {
    throw new LakehouseError(
      "INVALID_STATEMENT",
      `"${name}" would read itself: ${[...scope.trail, name].join(" reads ")}.`,
    );
  }
  if (scope.reader !== scope.subject && !owns(scope.reader, place.schema))
    throw denied("A preview reads only tables that you own.");
  const direct = mayRead(scope.reader, place.schema, place.name);
  if (!direct) scope.view?.lent();
  (direct && !scope.inPolicy ? expansion.read : expansion.behind).add(name);
  expansion.dependsOn.set(name, { schema: place.schema.name, table: place.name });
}
