/** Brings lineage into step with one table's part in a commit. */
import type { Queryable } from "@lakehouse/database";
import type { Commit, Shape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import { type Intent, recordChange } from "../audit/records.ts";
import { isScratchName } from "../decide/layers.ts";
import type { Event } from "../events/log.ts";
import { protectionEvent } from "../events/protection-events.ts";
import { holdsAmong, inheritedAmong } from "../governance/descendants.ts";
import { inheritedPolicies } from "../governance/inherited-policies.ts";
import { dottedName, placeOfKey, targetKey } from "../governance/names.ts";
import type { ProjectRules } from "../governance/state.ts";
import { type Derivation, derive, type Read, withRenames } from "../lineage/derivation.ts";
import { type Lineage, noLineage } from "../lineage/lineage.ts";
import { normalise } from "../lineage/normalise.ts";
import { type MovedAncestor, withAncestorMoved, withColumnsMoved } from "../lineage/renames.ts";
import type { TableChange } from "../store/differences.ts";
import { beginLineage, changeDescendants, endLineage, lineageAt } from "../store/lineages.ts";
import { schemaOf } from "./effects.ts";

export interface Landed {
  project: string;
  commit: Pick<Commit, "id">;
  /** The project's, after the commit. */
  shape: Shape;
  derived: Intent["derived"];
  /** As they were before the commit. */
  rules: ProjectRules | undefined;
}

/** Gives the events for the keepers of the policies that the table inherits. */
export async function followLineage(
  transaction: Queryable,
  { project, commit, shape, derived, rules }: Landed,
  change: TableChange,
): Promise<Event[]> {
  const { operation, relation, renamedFrom, columns } = change;
  const schemaId = (await schemaOf(transaction, project, relation))?.id;
  if (schemaId === undefined) return [];
  const name = foldName(relation.name);
  const key = targetKey({ id: schemaId }, name);
  const derivation = derived?.key === key ? derived : undefined;
  const moved = movedAncestor(schemaId, change);
  if (moved) await changeDescendants(transaction, schemaId, moved.name, (lineage) => withAncestorMoved(lineage, moved));
  const changes = renamedFrom || columns.length > 0 || operation === "drop" || operation === "replace" || derivation;
  if (relation.kind !== "table" || !changes) return [];

  const before = await endLineage(transaction, schemaId, renamedFrom ?? name, commit.id);
  const inherited = await Array.fromAsync(derivation?.reads ?? [], (read) => lineageOfRead(transaction, read));
  const lineage = lineageAfter(before, change, { key, derivation, inherited, shape });
  await beginLineage(transaction, { schemaId, tableId: relation.id, snapshotId: commit.id }, name, lineage);
  if (lineage.ancestors.length === 0) return [];
  const table = dottedName(relation.schema.name, name);
  const lapsed = await lapseReleases(transaction, schemaId, name, lineage);
  for (const target of new Set(lapsed.map(({ column }) => dottedName(table, column))))
    await recordChange(transaction, undefined, { action: "lakehouse.release.lapse", project, target });

  const schema = rules?.schemasById.get(schemaId);
  if (!rules || !schema || isScratchName(name)) return [];
  const rulesUnder = (each: Lineage) => inheritedAmong(inheritedPolicies(rules, schema, name, each));
  const holds = holdsAmong(rulesUnder(lineage), before && !renamedFrom ? rulesUnder(before) : []);
  return [
    ...lapsed.flatMap(({ column, ancestor, tag }) => {
      const source = placeOfKey(rules, ancestor);
      return source ? protectionEvent("lakehouse.release.lapsed", project, { ...source, tag }, table, column) : [];
    }),
    ...holds.map((hold) => protectionEvent("lakehouse.policy.held", project, hold, table)),
  ];
}

/** What the lineage of a table's descendants must learn, if it or its columns have other names now. */
export function movedAncestor(
  schemaId: number,
  { relation, renamedFrom, columns }: TableChange,
): MovedAncestor | undefined {
  const newName = foldName(relation.name);
  const isMoved = (!!renamedFrom || columns.length > 0) && !isScratchName(newName);
  return isMoved ? { schemaId, name: renamedFrom ?? newName, newName, columns } : undefined;
}

/** `inherited` has the lineage of each of the derivation's reads. Pure. */
export function lineageAfter(
  before: Lineage | undefined,
  { operation, relation, renamedFrom, columns }: TableChange,
  { key, derivation, inherited, shape }: { key: string; derivation?: Derivation; inherited: Lineage[]; shape: Shape },
): Lineage {
  const kept =
    before && operation !== "drop" && operation !== "replace" ? withColumnsMoved(before, columns) : noLineage;
  const lineage = renamedFrom ? normalise(kept, key) : kept;
  if (!derivation || relation.kind !== "table") return lineage;
  const target = { key, lineage, columns: relation.columns.map((column) => foldName(column.name)) };
  return derive({ ...derivation, reads: derivation.reads.map((read) => asNamedIn(shape, read)) }, target, inherited);
}

export async function lineageOfRead(
  transaction: Queryable,
  { schemaId, tableId, snapshotId, lineage: given }: Read,
): Promise<Lineage> {
  if (snapshotId === undefined) return given ?? noLineage;
  const lineage = await lineageAt(transaction, { schemaId, tableId, snapshotId });
  // This closes the table, which is better than leaving it unprotected.
  if (!lineage) throw new RangeError("The lineage of a table that the write has read is gone.");
  return lineage;
}

/** A table or its columns may have been renamed while the write ran. */
function asNamedIn(shape: Shape, given: Read): Read {
  const read = withRenames(shape, given);
  const name = foldName(shape.byId.get(read.tableId)?.name ?? "");
  return name && !isScratchName(name) ? { ...read, names: [...new Set([...read.names, name])] } : read;
}

/** Ends the releases of what is now made another way. What is missing for now may be back with the next write. */
function lapseReleases(transaction: Queryable, schemaId: number, table: string, { columns, fingerprint }: Lineage) {
  const made = [{ name: "", fingerprint }, ...columns].filter((each) => each.fingerprint);
  return transaction.query<Record<"column" | "ancestor" | "tag", string>>(
    `DELETE FROM catalog.releases r USING unnest($3::text[], $4::text[]) AS made(name, fingerprint)
     WHERE (schema_id, table_name, column_name) = ($1, $2, made.name) AND r.fingerprint <> made.fingerprint
     RETURNING column_name AS column, ancestor, tag`,
    [schemaId, table, made.map((each) => each.name), made.map((each) => each.fingerprint)],
  );
}
