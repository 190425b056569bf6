/** What the guard does about inherited policies, besides applying them like any other. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { mayRead } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import { type EffectivePolicy, fold, type Governed, holdOf, policiesFor } from "../governance/effective-policy.ts";
import { keeperOf } from "../governance/keepers.ts";
import type { AppliedPolicy, Inheritance } from "../governance/own-policies.ts";
import { inputsOf } from "../governance/rule-inputs.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import type { Lineage } from "../lineage/lineage.ts";
import { withColumnsMoved } from "../lineage/renames.ts";
import type { ProjectContext } from "./context.ts";
import { nobody, type Scope } from "./expansion.ts";
import { fullName, type PastTable, type Place, placesNamed } from "./resolve.ts";
import { definitionOf } from "./view-definition.ts";

/** An old version's lineage under the names that its columns have today, by which policies know them. */
export function lineageToday({ then, today, lineage }: PastTable): Lineage {
  if (today?.kind !== "table" || today.id !== then.id) return lineage;
  const names = new Map(today.columns.map(({ id, name }) => [id, foldName(name)]));
  return withColumnsMoved(
    lineage,
    then.columns.map(({ id, name }) => ({ from: foldName(name), to: names.get(id) })),
  );
}

/**
 * Folds the subject's policies, so that a table's owner learns nothing by them that is hidden from that owner. A preview,
 * a share or a publication is the owner's own read too, and the owner's expressions don't get what is masked for them.
 */
export function withOwnersSight(
  { governance, project }: ProjectContext,
  { reader, subject }: Pick<Scope, "reader" | "subject">,
  schema: SchemaRules,
  policies: AppliedPolicy[],
  governed: Governed,
): EffectivePolicy | undefined {
  const isPreview = reader.id !== subject.id;
  const isOwners = isPreview || !actorById(governance, subject.id);
  if (!isOwners && policies.every(({ inherited, tag }) => inherited || tag)) return fold(policies);

  const owner = isPreview ? reader : (actorById(governance, schema.ownerId) ?? nobody);
  const owners = policiesFor(owner, project, schema, ...governed).filter(({ inherited }) => inherited);
  const effective = fold([...policies, ...(isOwners ? owners.map((policy) => evaluatedFor(owner, policy)) : [])]);
  const unseen = owners.flatMap(({ masks }) => masks.map(({ column }) => column));
  return effective && unseen.length > 0 ? { ...effective, unseen } : effective;
}

function evaluatedFor(reader: Actor, policy: AppliedPolicy): AppliedPolicy {
  const inherited = policy.inherited as Inheritance;
  if (inputsOf(inherited.rule, "", []).isUniversal) return policy;
  return { ...policy, inherited: { ...inherited, reader, reading: inherited.reading + reader.id } };
}

/** Whether its columns are named after values that are hidden from the actor. A view may pass on its tables' names. */
export function hidesColumns(context: ProjectContext, actor: Actor, place: Place): boolean {
  const reads = place.relation?.kind === "view" ? (definitionOf(place.relation)?.reads ?? []) : [];
  const reader = context.storesListing ? nobody : actor;
  return [place, ...reads.flatMap((name) => placesNamed(context, name.split("."), []))].some(
    ({ schema, name }) =>
      schema.lineages.get(name)?.uses.some(({ names }) => names !== undefined) &&
      policiesFor(reader, context.project, schema, [name]).some(({ inherited }) => inherited?.hidesColumns),
  );
}

export function refuseIfHeld(
  context: ProjectContext,
  scope: Pick<Scope, "reader" | "inPolicy">,
  place: Place,
  effective: EffectivePolicy | undefined,
): void {
  const inherited = holdOf(effective)?.inherited;
  if (!inherited) return;
  const why = inherited.hidesColumns
    ? "its columns are named after values that are hidden from you"
    : "it mixes rows that a filter on its source hides from you";
  throw tableHeld(context, scope, place, inherited, why);
}

export function tableHeld(
  context: ProjectContext,
  { reader, inPolicy }: Pick<Scope, "reader" | "inPolicy">,
  place: Place,
  { schema }: Inheritance,
  why: string,
): LakehouseError {
  const isKnown = !inPolicy && mayRead(reader, place.schema, place.name);
  const what = isKnown ? `"${fullName(place)}"` : "A table behind a view or a policy";
  return new LakehouseError("TABLE_HELD", `${what} is held: ${why}.`, {
    hint: `Ask ${keeperOf(context.governance, schema)} to release it.`,
  });
}
