/** Finds and authorises what a write or a definition changes. Pure. */

import type { RelationShape, TableShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import { denied, findSchema, mayRead, mayWrite, seesSchema } from "../governance/access.ts";
import { policiesFor } from "../governance/effective-policy.ts";
import { targetKey, validName } from "../governance/names.ts";
import { refuseOnMount } from "../governance/remotes.ts";
import { refuseChangeIfClosed } from "../guard/closed.ts";
import type { Occupied, Place } from "../guard/resolve.ts";
import { fullName, placeIn, placesNamed, tableNotFound, withinProject } from "../guard/resolve.ts";
import { refuseIfSourceLost } from "../guard/session.ts";
import type { Asker, Target } from "./decision.ts";
import { checkLayerName, refuseOnRaw } from "./layers.ts";

/** "rows" (DML) needs write on the table or its schema. "shape" (ALTER), "name" and "being" (CREATE, DROP), on the schema. */
type Changing = "rows" | "shape" | "name" | "being";

export type TablePlace = Place & { relation: TableShape };

export function targetOf({ schema, name }: Place): Target {
  return { schema: schema.name, table: name };
}

export function engineName({ context }: Asker, { schema, name }: Place): string {
  return quoteName(context.project.name, schema.name, name);
}

/** As in Postgres, a schema of the path that is missing, or that the caller may not see, is passed over. */
function firstSchema({ context, caller, writePath = [] }: Asker): string[] {
  const schemas = writePath.flatMap((name) => context.project.schemas.get(name) ?? []);
  const first = schemas.find((schema) => seesSchema(caller, schema));
  return first ? [first.name] : writePath.slice(0, 1);
}

export function schemaAndName(asker: Asker, parts: string[]): [string, string] {
  const { context } = asker;
  const [schema, name, ...rest] = withinProject(
    context,
    parts.length === 1 ? [...firstSchema(asker), ...parts] : parts,
    2,
  );
  if (schema === undefined || name === undefined) {
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "A write must name its table's schema.", {
      hint: `Write <schema>.${parts[0]}.`,
    });
  }
  if (rest.length > 0)
    throw new LakehouseError(
      "STATEMENT_NOT_ALLOWED",
      `A statement sees one project, and this one is in "${context.project.name}".`,
    );
  return [schema, name];
}

/** The place of a table or view, if one is there that the caller may see. */
export function visibleTarget(asker: Asker, parts: string[]): Place | undefined {
  const { context, caller, writePath = [] } = asker;
  const isVisible = ({ relation, schema, name }: Place): boolean => !!relation && mayRead(caller, schema, name);
  const onPath = parts.length === 1 ? placesNamed(context, parts, writePath).find(isVisible) : undefined;
  return onPath ?? placesNamed(context, schemaAndName(asker, parts), []).slice(0, 1).find(isVisible);
}

/** A table or view that the caller may read. A hidden one gives the same error as a missing one. */
export function readablePlace({ context, caller }: Pick<Asker, "context" | "caller">, parts: string[]): Occupied {
  const [place] = placesNamed(context, parts, []);
  if (place?.relation && mayRead(caller, place.schema, place.name)) return place as Occupied;
  throw tableNotFound(context, caller, parts);
}

export function existingTarget<Kind extends RelationShape["kind"]>(
  asker: Asker,
  parts: string[],
  kind: Kind,
  changing: Changing,
): Place & { relation: Extract<RelationShape, { kind: Kind }> } {
  const place = visibleTarget(asker, parts);
  if (!place) throw tableNotFound(asker.context, asker.caller, parts);
  authorise(asker, place, changing);
  requireKind(place, kind);
  return place as Place & { relation: Extract<RelationShape, { kind: Kind }> };
}

/** A place where the caller may create something, whether or not it is taken. */
export function newTarget(asker: Asker, parts: string[]): Place {
  const [schemaName, name] = schemaAndName(asker, parts);
  const schema = findSchema(asker.context.project, schemaName, (each) => seesSchema(asker.caller, each));
  const place = placeIn(asker.context, schema, name);
  authorise(asker, place, "being");
  validName("table", parts.at(-1) ?? "");
  if (!place.relation) checkLayerName(asker.context, place);
  return place;
}

export function requireKind(place: Place, kind: RelationShape["kind"]): void {
  if (!place.relation || place.relation.kind === kind) return;
  throw new LakehouseError("INVALID_STATEMENT", `"${fullName(place)}" is a ${place.relation.kind}, not a ${kind}.`);
}

/** An erasure may still delete there. */
export function refuseIfMaterialized({ context, rawAct }: Asker, place: Place): void {
  if (rawAct === "removal" || !context.project.materialized?.has(targetKey(place.schema, place.name))) return;
  const message = `"${fullName(place)}" is a materialized view, so its next refresh would undo this write.`;
  throw new LakehouseError("FAILED_PRECONDITION", message, {
    hint: "Change its SQL or what it reads. Or remove the view, which leaves an ordinary table.",
  });
}

export function alreadyExists(place: Place): LakehouseError {
  return new LakehouseError("ALREADY_EXISTS", `There is already a ${place.relation?.kind} "${fullName(place)}".`);
}

function authorise(asker: Asker, place: Place, changing: Changing): void {
  const { context, caller } = asker;
  const { schema, name } = place;
  refuseOnMount(schema);
  if (changing === "rows" && !mayWrite(caller, schema, name)) {
    throw denied(`You may read "${fullName(place)}", but not write to it.`, "Its owner can grant write.");
  }
  if (changing !== "rows" && !mayWrite(caller, schema)) {
    throw denied(
      `You may not create, alter or drop tables in the schema "${schema.name}".`,
      "Its owner can grant write on the schema.",
    );
  }
  refuseChangeIfClosed(context.project, caller, place, changing === "being");
  // Inherited policies belong to the rows, so whoever they restrict can still rebuild the table, as tools do by renaming.
  const touchesRows = changing === "rows" || changing === "shape";
  if (touchesRows) refuseIfSourceLost(context, caller, place);
  if (policiesFor(caller, context.project, schema, [name]).some(({ inherited }) => touchesRows || !inherited)) {
    throw denied(
      `A policy restricts what you see of "${fullName(place)}", so it is read-only for you.`,
      "Its owner can exempt one of your groups.",
    );
  }
  refuseOnRaw(asker, place);
}
