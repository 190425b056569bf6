/** Finds the schema or table that a management call is about, for someone who may manage it. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { denied, findSchema, mayShare, owns, seesSchema } from "../governance/access.ts";
import { didYouMean } from "../governance/near-names.ts";
import type { SchemaRules } from "../governance/state.ts";
import { hidesColumns } from "../guard/inheritance.ts";
import { fullName, type Occupied, placeIn, tableNotFound } from "../guard/resolve.ts";
import { columnsOf } from "../guard/view-definition.ts";
import type { ProjectCaller } from "../service/index.ts";

/** Administrators may manage a schema's grants and owner, but only its owner may set its tables' policies. */
export function managedSchema(
  { context, caller }: ProjectCaller,
  name: string,
  by: "owner" | "owner or administrator",
): SchemaRules {
  const schema = findSchema(context.project, name, (each) => caller.administrator || seesSchema(caller, each));
  if (owns(caller, schema) || (caller.administrator && by !== "owner")) return schema;
  throw denied(
    `Only the owner of the schema "${schema.name}"${by === "owner" ? "" : ", or an administrator,"} may do this.`,
  );
}

export function existingRelation({ context, caller }: ProjectCaller, schema: SchemaRules, table: string): Occupied {
  const { relation, ...place } = placeIn(context, schema, table);
  if (!relation) throw tableNotFound(context, caller, [schema.name, table]);
  return { ...place, relation };
}

export function checkColumn({ context, caller }: ProjectCaller, place: Occupied | undefined, column: string): void {
  const isShown = place && !hidesColumns(context, caller, place);
  const names = isShown ? columnsOf(place.relation).map(({ name }) => name) : [];
  if (!column || names.some((name) => foldName(name) === foldName(column))) return;
  throw new LakehouseError(
    "INVALID_REQUEST",
    `${place ? `"${fullName(place)}"` : "A schema"} has no column "${column}".`,
    { hint: didYouMean(column, names) },
  );
}

export function requireShareGrant({ context, caller }: ProjectCaller): void {
  if (mayShare(caller, context.project)) return;
  throw denied(
    `You may not share from the project "${context.project.name}".`,
    "An administrator can grant share on the project.",
  );
}
