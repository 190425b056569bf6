/** What a session changes about the names in a statement. Pure. */
import { type Snapshot, serializationFailure } from "@lakehouse/ducklake";
import { hasReason } from "@lakehouse/runtime/errors";
import { denied, mayRead } from "../governance/access.ts";
import type { Actor } from "../governance/state.ts";
import { isTemporary, type TemporarySource } from "../governance/temporary.ts";
import type { ProjectContext } from "./context.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { fullName, type Place } from "./resolve.ts";

/** A policy looks up the newest committed rows, so that no session can show it others. */
export function contextFor(context: ProjectContext, { inPolicy }: Scope): ProjectContext {
  return (inPolicy && context.session?.committed) || context;
}

/** A view that others read too must mean the same to each, so only a temporary one sees temporary tables. */
export function isInSight({ view }: Scope, { schema }: Place): boolean {
  return !isTemporary(schema) || !view || isTemporary(view.schema);
}

/** The snapshot at which a transaction, or a read beside a change feed, reads a table that the session hasn't written. */
export function transactionSnapshot(expansion: Expansion, { relation }: Place, scope: Scope): Snapshot | undefined {
  const { session } = contextFor(expansion.context, scope);
  if (!relation || scope.describes || session?.own.has(relation)) return undefined;
  return session?.snapshot ?? (scope.inPolicy ? undefined : expansion.snapshot);
}

/** The table is younger than the transaction's snapshot, or that version of it is no longer kept. */
export function asConflict(error: unknown, place: Place): unknown {
  return hasReason(error, "VERSION_NOT_FOUND")
    ? serializationFailure(`"${fullName(place)}" has been made or rewritten`)
    : error;
}

export function sourcesOf({ session }: ProjectContext, { relation }: Place): TemporarySource[] {
  return (relation && session?.sources.get(relation.id)) ?? [];
}

export function refuseIfSourceLost(context: ProjectContext, reader: Actor, place: Place): void {
  const isLost = ({ schemaId, table }: TemporarySource): boolean => {
    const schema = context.project.schemasById.get(schemaId);
    return !schema || !mayRead(reader, schema, table);
  };
  if (!sourcesOf(context, place).some(isLost)) return;
  throw denied(
    `"${fullName(place)}" holds rows of a table that you may no longer read.`,
    "Drop it, or ask for the grant again.",
  );
}
