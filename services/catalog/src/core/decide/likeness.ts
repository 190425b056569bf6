/** What CREATE TABLE … LIKE takes from another table or view: no more than its caller may see of that. Pure. */
import type { TableShape } from "@lakehouse/ducklake";
import { type Likeness, storedType } from "@lakehouse/sql";
import { declaredBy } from "@lakehouse/sql/dialect";
import { mayRead } from "../governance/access.ts";
import { effectivePolicyFor } from "../governance/effective-policy.ts";
import { refuseIfClosed } from "../guard/closed.ts";
import { constraintsSeen } from "../guard/constraints.ts";
import { columnsFor } from "../guard/information-schema.ts";
import { refuseIfHeld } from "../guard/inheritance.ts";
import { fullName, type Occupied, placesNamed, tableNotFound } from "../guard/resolve.ts";
import type { NewColumn } from "./columns.ts";
import type { Request } from "./decision.ts";

export type Definable = Pick<TableShape, "constraints" | "partitionKeys"> & { columns: NewColumn[] };

/** A table or view that the caller can read now. */
export function readableNow({ context, caller, scope, expansion }: Request, parts: string[]): Occupied {
  const place = placesNamed(context, parts, scope.searchPath).find(
    ({ relation, schema, name }) => relation && mayRead(caller, schema, name),
  );
  if (!place) throw tableNotFound(context, caller, parts);
  refuseIfClosed(context.project, place, undefined, scope);
  refuseIfHeld(context, scope, place, effectivePolicyFor(caller, context.project, place.schema, [place.name]));
  expansion.dependsOn.set(fullName(place), { schema: place.schema.name, table: place.name });
  return place as Occupied;
}

export function definitionSeen({ context, caller }: Request, place: Occupied): Definable {
  const { relation } = place;
  const columns = columnsFor(context, caller, place);
  const keys = relation.kind === "table" ? relation.partitionKeys : [];
  const masks = effectivePolicyFor(caller, context.project, place.schema, [place.name])?.masks;
  return { columns, constraints: constraintsSeen(context, caller, place), partitionKeys: masks?.size ? [] : keys };
}

export function likeness(request: Request, { table, including }: Likeness): Definable {
  const { columns, constraints, partitionKeys } = definitionSeen(request, readableNow(request, table.parts));
  return {
    columns: columns.map(({ name, type, nullable, default: value, comment }) => ({
      name,
      type: storedType(name, type),
      nullable,
      default: including.includes("defaults") ? value : null,
      comment: including.includes("comments") ? comment : null,
    })),
    // As in Postgres, foreign keys stay behind, and keys count as indexes.
    constraints: constraints.filter(({ kind, name }) =>
      kind === "check"
        ? declaredBy(name) || including.includes("constraints")
        : kind !== "foreign key" && including.includes("indexes"),
    ),
    partitionKeys: including.includes("partitioning") ? partitionKeys : [],
  };
}
