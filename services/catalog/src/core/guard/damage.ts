import { LakehouseError } from "@lakehouse/runtime/errors";
import { mayRead } from "../governance/access.ts";
import { effectivePolicyFor } from "../governance/effective-policy.ts";
import type { Actor } from "../governance/state.ts";
import { closureOf } from "./closed.ts";
import type { ProjectContext } from "./context.ts";
import type { Scope } from "./expansion.ts";
import { fullName, type Place } from "./resolve.ts";

export const markColumns = { status: "VARCHAR", rows_lost: "BIGINT" };

/** The count would tell of hidden rows, so anyone whom a policy restricts doesn't get it. */
export function markOn(
  { project }: ProjectContext,
  actor: Actor,
  place: Place,
): { status?: string; rows_lost?: number } {
  const damage = place.relation && project.damage.get(place.relation.id);
  if (!damage) return closureOf(project, place.relation) ? { status: "Closed" } : {};
  const restricted = effectivePolicyFor(actor, project, place.schema, [place.name]);
  return { status: "Missing data files", rows_lost: restricted ? undefined : damage.rowsLost };
}

/** Without this, counts and cached results would still be answered, and so would reads that skip the lost files. */
export function refuseIfDamaged(context: ProjectContext, place: Place, { reader, subject, inPolicy }: Scope): void {
  if (!place.relation || !context.project.damage.has(place.relation.id)) return;
  const { rows_lost: lost } = markOn(context, subject, place);
  if (inPolicy || !mayRead(reader, place.schema, place.name)) {
    throw new LakehouseError("MISSING_DATA_FILES", "A table behind a view or a policy is missing data files.", {
      hint: "Tell whoever runs this lake.",
    });
  }
  const rows = lost === undefined ? "" : `, with ${lost.toLocaleString("en-US")} of its rows`;
  throw new LakehouseError("MISSING_DATA_FILES", `"${fullName(place)}" is missing data files${rows}.`, {
    hint: "Put the files back and check the project's integrity again, or replace or drop the table.",
  });
}
