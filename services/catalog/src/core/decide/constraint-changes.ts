/** Decides what an ALTER TABLE, CREATE INDEX or DROP INDEX does to a table's constraints. */
import type { TableShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Alteration, type Constraint, foldName, isKey, quoteValue } from "@lakehouse/sql";
import { didYouMean } from "../governance/near-names.ts";
import { constraintsSeen } from "../guard/constraints.ts";
import { fullName, readable } from "../guard/resolve.ts";
import { redefinitionSteps } from "./columns.ts";
import { freeName, withConstraints } from "./constraint-definitions.ts";
import { constraintChange, foreignKeyWarnings, primaryKeyColumns } from "./constraints.ts";
import { definition, nothingToDo, type Request, type WriteDecision } from "./decision.ts";
import { engineName, existingTarget, type TablePlace, targetOf, visibleTarget } from "./targets.ts";

export type ConstraintAlteration = Extract<Alteration, { kind: `${string}Constraint` }>;

export function isOfConstraint(alteration: Alteration): alteration is ConstraintAlteration {
  return alteration.kind.endsWith("Constraint");
}

export async function alterConstraints(
  request: Request,
  place: TablePlace,
  alteration: ConstraintAlteration,
): Promise<WriteDecision> {
  const { columns, constraints } = place.relation;
  const name = alteration.kind === "addConstraint" ? alteration.constraint.name : alteration.name;
  const named = findConstraint(place.relation, name);
  if (alteration.kind === "addConstraint") {
    if (named && alteration.existingOk) return nothingToDo;
    const all = await withConstraints(request, { ...place, columns, constraints }, [alteration.constraint]);
    return setConstraints(request, place, all, all.slice(constraints.length));
  }
  if (!named && alteration.kind === "dropConstraint" && alteration.missingOk) return nothingToDo;
  if (!named) throw constraintNotFound(place, alteration.name);
  const others = constraints.filter((each) => each !== named);
  if (alteration.kind === "dropConstraint") return setConstraints(request, place, others);
  const taken = constraints.map((each) => each.name);
  return setConstraints(request, place, [...others, { ...named, name: freeName(place, alteration.newName, taken) }]);
}

export function findConstraint({ constraints }: TableShape, name: string | undefined): Constraint | undefined {
  return constraints.find((each) => foldName(each.name) === foldName(name ?? ""));
}

export function constraintNotFound(place: TablePlace, name: string): LakehouseError {
  const names = place.relation.constraints.map((each) => each.name);
  return new LakehouseError("NOT_FOUND", `"${fullName(place)}" has no constraint "${name}".`, {
    hint: didYouMean(name, names),
  });
}

function setConstraints(
  request: Request,
  place: TablePlace,
  constraints: Constraint[],
  added: Constraint[] = [],
): WriteDecision {
  const { columns, comment } = place.relation;
  const table = engineName(request, place);
  const required = columns.filter(({ name, nullable }) => nullable && primaryKeyColumns(added).includes(name));
  const steps = [
    ...required.flatMap((column) => redefinitionSteps(table, { ...column, nullable: false }, true)),
    // DuckLake knows nothing of constraints. Setting the comment again makes it commit a change of the table.
    ...(required.length === 0 ? [definition(`COMMENT ON TABLE ${table} IS ${quoteValue(comment)}`)] : []),
    constraintChange(constraints, added),
  ];
  return { steps, targets: [targetOf(place)], plainValues: true, warnings: foreignKeyWarnings(added) };
}

/** For an index that is not unique. */
export function createIndex(request: Request, table: string[]): WriteDecision {
  const place = existingTarget(request, table, "table", "shape");
  const notice = `No index was made, because a lake has none. To find rows of "${fullName(place)}" quickly, cluster it by those columns.`;
  return { ...nothingToDo, warnings: [notice] };
}

/** An index that was not unique left no trace, so a name that is unknown is no error. */
export function dropIndex(request: Request, parts: string[]): WriteDecision {
  const { context, caller } = request;
  const name = parts.at(-1) ?? "";
  const schema = parts.slice(0, -1);
  const isIndex = (each: Constraint): boolean => isKey(each) && foldName(each.name) === foldName(name);
  const [owner, another] = readable(context, caller).filter(
    (place) =>
      constraintsSeen(context, caller, place).some(isIndex) &&
      visibleTarget(request, [...schema, place.name])?.relation === place.relation,
  );
  if (!owner) return { ...nothingToDo, warnings: [`There is no unique index "${name}", so nothing was dropped.`] };
  const place = existingTarget(request, [...schema, owner.name], "table", "shape");
  if (another || findConstraint(place.relation, name)?.kind === "primary key") {
    const problem = another ? `Several tables have a key "${name}".` : `"${name}" is a primary key.`;
    throw new LakehouseError("INVALID_STATEMENT", problem, { hint: "Use ALTER TABLE … DROP CONSTRAINT." });
  }
  const others = place.relation.constraints.filter((each) => !isIndex(each));
  return setConstraints(request, place, others);
}
