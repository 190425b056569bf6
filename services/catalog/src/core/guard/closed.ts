/**
 * What a closed table allows. Its policy may not have followed a rename, so nobody reads it as it is. Its owner may
 * read the versions from before it was closed, and restore, replace or drop it. One that is only in doubt its owner may
 * read, but not change: a scheduled rebuild would open it before anyone had looked. Pure.
 */
import type { RelationShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { mayRead, owns } from "../governance/access.ts";
import type { Actor, Closure, ProjectRules } from "../governance/state.ts";
import type { Scope } from "./expansion.ts";
import type { PastTable, Place } from "./resolve.ts";

/** A closed schema closes all that is in it. */
export function closureOf({ closed }: ProjectRules, relation: RelationShape | undefined): Closure | undefined {
  return relation && (closed.get(relation.id) ?? closed.get(relation.schema.id));
}

/** For a read of the table, or of its `past`. */
export function refuseIfClosed(
  project: ProjectRules,
  place: Place,
  past: PastTable | undefined,
  { reader, subject, inPolicy, unattended }: Pick<Scope, "reader" | "subject" | "inPolicy" | "unattended">,
): void {
  const closure = closureOf(project, past?.then ?? place.relation);
  if (!closure) return;
  const wasOpen = past && past.snapshot.id < closure.snapshotId;
  if (wasOpen && closure.name === null) return;
  if ((wasOpen || (closure.inDoubt && !unattended)) && owns(subject, place.schema)) return;
  if (!inPolicy && mayRead(reader, place.schema, place.name)) throw tableClosed(place, closure);
  throw new LakehouseError("TABLE_CLOSED", "A table behind a view or a policy is closed.", {
    hint: "Tell whoever runs this lake.",
  });
}

/** For a write or DDL. `ends` says that it drops or replaces the closed table, which its owner may do. */
export function refuseChangeIfClosed(project: ProjectRules, actor: Actor, place: Place, ends: boolean): void {
  const closure = closureOf(project, place.relation);
  if (closure && !(ends && !closure.inDoubt && owns(actor, place.schema))) throw tableClosed(place, closure);
}

function tableClosed({ schema, name }: Place, { snapshotId, inDoubt }: Closure): LakehouseError {
  const shown = `${schema.name}.${name}`.slice(0, 200).toWellFormed();
  if (inDoubt) {
    return new LakehouseError("TABLE_CLOSED", `"${shown}" is closed, because some of its rules may have been lost.`, {
      hint: "Its owner or an administrator can check its policies and grants, and then reopen it.",
    });
  }
  return new LakehouseError(
    "TABLE_CLOSED",
    `"${shown}" is closed from version ${snapshotId} on, because its rules could not be brought into step with that commit.`,
    { hint: "Its owner can drop it, or bring back an earlier version with RESTORE TABLE." },
  );
}
