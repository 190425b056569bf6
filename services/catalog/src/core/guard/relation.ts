/** Decides what one name in a FROM clause may be read as: the table itself, a view's query, or a policy's. */

import type { Snapshot } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { denied, mayRead, owns } from "../governance/access.ts";
import { effectivePolicyFor, type Governed, policiesFor } from "../governance/effective-policy.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import { builtListing } from "./built-schemas.ts";
import { refuseIfClosed } from "./closed.ts";
import type { ProjectContext } from "./context.ts";
import { refuseIfDamaged } from "./damage.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { lineageToday, refuseIfHeld, withOwnersSight } from "./inheritance.ts";
import { readPast, versionMissing } from "./kept-history.ts";
import { markRead } from "./marked-reads.ts";
import { applyPolicy } from "./policy.ts";
import { fullName, type Place, pastTable, placesNamed, tableNotFound, withinProject } from "./resolve.ts";
import { asConflict, contextFor, isInSight, refuseIfSourceLost, sourcesOf, transactionSnapshot } from "./session.ts";
import { expandSystemView, systemSchema } from "./system-views.ts";
import { expandView } from "./view.ts";

export interface Replacement {
  /** The name to read instead. */
  sql: string;
  /** Set only if `sql` names the DuckLake table itself, and not a CTE: the `AT` clause to put after it, or "". */
  atClause?: string;
  /** The engine has the table in a catalog that isn't named after the project. */
  inOtherCatalog?: boolean;
  schema: string;
}

/** `columns` is as in the outline's relation. */
export async function expandRelation(
  expansion: Expansion,
  parts: string[],
  at: Snapshot | undefined,
  scope: Scope,
  columns?: string[],
): Promise<Replacement> {
  const context = contextFor(expansion.context, scope);
  const local = withinProject(context, parts, 2);
  const listing = await builtListing(expansion, { ...context, storesListing: expansion.stores }, scope, local);
  if (listing) {
    requireOwnListing(scope);
    expansion.influences.listing = true;
    return { sql: expansion.hoist(listing), schema: local[0] ?? "" };
  }

  const systemView = expandSystemView(expansion, local, at, scope, columns);
  if (systemView) return { sql: systemView, schema: systemSchema };

  // With `AT`, the name may be that of a table which has been dropped since.
  const places = placesNamed(context, parts, scope.searchPath).filter(
    (each) => isInSight(scope, each) && mayReach(scope, each),
  );
  const place = places.find((each) => each.relation) ?? (at && places[0]);
  if (!place) throw tableNotFound(context, scope.reader, parts);
  const schema = place.schema.name;
  noteRead(expansion, place, scope);
  refuseIfSourceLost(context, scope.reader, place);

  const tableAt = place.relation?.kind === "view" ? undefined : (at ?? transactionSnapshot(expansion, place, scope));
  const missing = (error: unknown): Promise<never> => Promise.reject(at ? error : asConflict(error, place));
  const past = tableAt && (await pastTable(context, place, tableAt));
  if (tableAt && !(past && mayReach(scope, { ...place, name: foldName(past.today?.name ?? place.name) })))
    return missing(await versionMissing(context, place, tableAt).catch(missing));
  const relation = past?.then ?? place.relation;
  if (!relation) throw tableNotFound(context, scope.reader, parts);
  refuseIfClosed(context.project, place, past, scope);
  expansion.named.push(relation);
  if (!scope.inPolicy && !scope.describes) expansion.columns.add(fullName(place), relation, columns, !!scope.view);
  const governed: Governed = [past?.names ?? [place.name], past && lineageToday(past)];
  requireOpenToAuthors(context, scope, place, governed);
  requireOpenToOtherAuthors(context, scope, place, governed);
  const policies = policiesFor(scope.subject, context.project, place.schema, ...governed);
  const effective = withOwnersSight(context, scope, place.schema, policies, governed);
  refuseIfHeld(context, scope, place, effective);
  if (effective && !scope.inPolicy) {
    const named = mayRead(scope.reader, place.schema, place.name);
    expansion.narrowed.set(fullName(place), { named, effective });
  }
  if (past) await readPast(expansion, place, past).catch(missing);
  else if (!expansion.usesNullRows) refuseIfDamaged(context, place, scope);
  expansion.flags.meetsTemplateTokens ||= relation.kind === "table" && relation.holdsTemplateTokens;

  const name =
    relation.kind === "view" ? await expandView(expansion, place, relation, at, scope) : expansion.tableName(relation);
  const atClause = expansion.atClause(past?.snapshot);
  const today = past ? past.today : relation;
  if (effective && !today) throw tableNotFound(context, scope.reader, parts);
  const read = { place, relation, today: today ?? relation, from: name + atClause };
  if (expansion.purpose === "trace") return { sql: await markRead(expansion, read, past, policies, scope), schema };
  if (effective) return { sql: await applyPolicy(expansion, read, effective, scope), schema };
  if (relation.kind === "view" || expansion.usesNullRows) return { sql: name, schema };
  const keepsName = foldName(relation.name) === place.name && foldName(relation.schema.name) === schema;
  // Where the statement has no `AT` of its own to replace, or the table had another name, it needs a query of its own.
  if (past && (at === scope.at || !keepsName)) return { sql: expansion.hoist(`FROM ${name}${atClause}`), schema };
  return { sql: name, atClause, inOtherCatalog: expansion.catalogOf(relation) !== context.project.name, schema };
}

function mayReach(scope: Scope, place: Place): boolean {
  return mayRead(scope.reader, place.schema, place.name) || hasOwnerRights(scope, place);
}

/**
 * A view reads the tables that its owner owns with the owner's rights, but only as they are now: the past of its tables
 * holds rows and columns that it was never written for. Outside its schema it has those rights only while its author
 * may read the table. Otherwise it would outlast a writer's grant, and giving a schema away would open its new owner's
 * tables to the views in it. Whoever made a macro that it calls could change what it shows, and so must be able to read the table.
 */
export function hasOwnerRights(
  { view, at }: { view?: { schema: SchemaRules; author: Actor; coauthors?: Actor[] }; at?: Snapshot },
  { schema, name }: Place,
): boolean {
  if (!view || at || schema.ownerId === null || schema.ownerId !== view.schema.ownerId) return false;
  const isTrusted = (author: Actor): boolean => schema.leaverIds.includes(author.id) || mayRead(author, schema, name);
  return (schema.id === view.schema.id || isTrusted(view.author)) && (view.coauthors ?? []).every(isTrusted);
}

/** A policy's subquery runs as the table's owner, so a view in it could leak hidden rows to the view's author. */
function requireOpenToAuthors({ project }: ProjectContext, scope: Scope, place: Place, governed: Governed): void {
  const { view, authors = [] } = scope;
  if (!view || !scope.inPolicy) return;
  const reached =
    hasOwnerRights(scope, place) ||
    [view.author, ...(view.coauthors ?? [])].every((author) => mayRead(author, place.schema, place.name));
  const whole = (author: Actor): boolean =>
    author.id === scope.subject.id || !effectivePolicyFor(author, project, place.schema, ...governed);
  if (reached && authors.every(whole)) return;
  throw denied(`A policy can't read "${fullName(place)}" through a view whose author may not read all of it.`);
}

/** For a materialized view: the other authors of views in it, who could replace one to copy out the reader's data. */
function otherAuthors({ unattended, authors = [], reader }: Scope): Actor[] {
  return unattended ? authors.filter(({ id }) => id !== reader.id) : [];
}

function requireOpenToOtherAuthors({ project }: ProjectContext, scope: Scope, place: Place, governed: Governed): void {
  const open = (author: Actor): boolean =>
    mayReach({ ...scope, reader: author }, place) && !effectivePolicyFor(author, project, place.schema, ...governed);
  if (otherAuthors(scope).every(open)) return;
  throw denied("A materialized view can't read a table through a view whose author may not read all of it.");
}

export function requireOwnListing(scope: Scope): void {
  if (otherAuthors(scope).length > 0) throw denied("A materialized view can't list tables through another's view.");
}

/** Only a table's owner may preview it, that is, read it under another principal's policies. */
export function checkPreview({ reader, subject }: Scope, place: Place): void {
  if (reader.id !== subject.id && !owns(reader, place.schema))
    throw denied("A preview reads only tables that you own.");
}

export function noteRead(expansion: Expansion, place: Place, scope: Scope): void {
  const name = fullName(place);
  if (scope.trail.includes(name)) {
    throw new LakehouseError(
      "INVALID_STATEMENT",
      `"${name}" would read itself: ${[...scope.trail, name].join(" reads ")}.`,
    );
  }
  checkPreview(scope, place);
  const direct = mayRead(scope.reader, place.schema, place.name);
  if (!direct) scope.view?.useOwnerRights();
  (direct && !scope.inPolicy ? expansion.read : expansion.behind).add(name);
  // Rows that pass through a temporary table are on record as coming from its sources.
  for (const { schemaId, table } of sourcesOf(expansion.context, place))
    expansion.behind.add(`${expansion.context.project.schemasById.get(schemaId)?.name}.${table}`);
  if (scope.inPolicy) expansion.influences.lookUp = true;
  expansion.dependsOn.set(name, { schema: place.schema.name, table: place.name });
}
