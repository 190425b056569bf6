/** Policies can't protect a copy, so the owner chooses what it holds, and again after each new policy. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { digestOf } from "../../core/decide/shortcuts.ts";
import { policiesOn } from "../../core/governance/effective-policy.ts";
import type { ProjectRules } from "../../core/governance/state.ts";
import { fullName, type Place } from "../../core/guard/resolve.ts";
import type { PublicationRecord } from "./records.ts";

/** A digest of each filter and mask on the table, regardless of exemptions. */
export function rulesOn(project: ProjectRules, { schema, name }: Place): string[] {
  return policiesOn(project, schema, [name]).flatMap(({ filter, masks }) => [
    ...(filter ? [digestOf(filter)] : []),
    ...masks.map(({ column, kind, expression }) => digestOf([column, kind, expression])),
  ]);
}

export function isUndecided(project: ProjectRules, place: Place, chosen?: Pick<PublicationRecord, "chosenUnder">) {
  return rulesOn(project, place).some((rule) => !chosen?.chosenUnder.includes(rule));
}

export function choiceNeeded(place: Place): LakehouseError {
  const name = fullName(place);
  return new LakehouseError("FAILED_PRECONDITION", `"${name}" has policies, and a published copy is outside them.`, {
    hint: "Publish it with a choice of copy: governed, which is filtered and masked, or whole.",
  });
}
