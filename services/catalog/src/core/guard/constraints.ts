/** Which of a table's constraints a reader is told of. Pure. */
import { isDeepStrictEqual } from "node:util";
import { type Constraint, type ForeignKey, foldName, isKey } from "@lakehouse/sql";
import { mayRead } from "../governance/access.ts";
import { effectivePolicyFor } from "../governance/effective-policy.ts";
import type { Actor } from "../governance/state.ts";
import { closureOf } from "./closed.ts";
import type { ProjectContext } from "./context.ts";
import { hidesColumns } from "./inheritance.ts";
import { fullName, type Occupied, placesNamed } from "./resolve.ts";

/**
 * A CHECK tells of the values that a policy hides, and a key doesn't hold for masked values. A foreign key names a
 * table that the reader may not know of.
 */
export function constraintsSeen(context: ProjectContext, actor: Actor, place: Occupied): Constraint[] {
  const { schema, name, relation } = place;
  if (relation.kind !== "table" || relation.constraints.length === 0 || closureOf(context.project, relation)) return [];
  if (hidesColumns(context, actor, place)) return [];
  const policy = effectivePolicyFor(actor, context.project, schema, [name]);
  return relation.constraints.filter((constraint) => {
    if (constraint.kind === "check") return !policy;
    if (constraint.columns.some((column) => policy?.masks.has(foldName(column)))) return false;
    if (constraint.kind !== "foreign key") return true;
    const [other] = placesNamed(context, [constraint.references.schema, constraint.references.table], []);
    return !!other && mayRead(actor, other.schema, other.name) && !closureOf(context.project, other.relation);
  });
}

export type Listed<At extends Occupied> = Constraint & { table: At };

/** The constraints of these tables, each with its table. */
export function listConstraints<At extends Occupied>(
  context: ProjectContext,
  actor: Actor,
  tables: At[],
): Listed<At>[] {
  return tables.flatMap((table) => constraintsSeen(context, actor, table).map((each) => ({ ...each, table })));
}

/** The key that a foreign key refers to, if its columns are one. */
export function referencedKey<Each extends Listed<Occupied>>(
  all: Each[],
  { references }: ForeignKey,
): Each | undefined {
  const { schema, table: name, columns } = references;
  return all.find(
    (each) =>
      isKey(each) &&
      fullName(each.table) === `${schema}.${name}` &&
      isDeepStrictEqual(each.columns.toSorted(), columns.toSorted()),
  );
}
