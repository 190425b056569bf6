import { LakehouseError } from "@lakehouse/runtime/errors";
import { owns } from "../governance/access.ts";
import { type EffectivePolicy, fold } from "../governance/effective-policy.ts";
import type { AppliedPolicy } from "../governance/own-policies.ts";
import type { Actor } from "../governance/state.ts";
import type { ProjectContext } from "./context.ts";
import { Expansion, type Scope } from "./expansion.ts";
import { hidesColumns } from "./inheritance.ts";
import { policyQuery, type Restricted } from "./policy-query.ts";
import { fullName, type Occupied } from "./resolve.ts";
import { isRefusal } from "./view.ts";

/** Adds the query as a CTE, and gives its name. If the policy doesn't bind, the read fails. Only the owner sees why. */
export async function applyPolicy(
  expansion: Expansion,
  restricted: Restricted,
  effective: EffectivePolicy,
  scope: Scope,
): Promise<string> {
  expansion.flags.restricted = true;
  expansion.influences.effectivePolicies.push(effective);
  try {
    return expansion.hoist(...(await policyQuery(expansion, restricted, effective, scope)));
  } catch (error) {
    if (!isRefusal(error) || error.reason === "TABLE_HELD" || owns(scope.reader, restricted.place.schema)) throw error;
    const message = `A policy on "${fullName(restricted.place)}" doesn't fit the table, so it can't be read.`;
    throw new LakehouseError("FAILED_PRECONDITION", message, {
      hint: "Its owner can see why in the table's policy.",
    });
  }
}

/** A misspelt mask, and text without its quotes, are both read as a column. */
const unknownWordHint = "Text goes in single quotes. A mask is blank, digest or an expression.";

/** Why these policies would refuse the table's readers, for its owner. Undefined if they fit. */
export async function misfit(
  context: ProjectContext,
  place: Occupied,
  policies: AppliedPolicy[],
  anyone: Actor,
  into = new Expansion(context),
): Promise<LakehouseError | undefined> {
  const restricted = { place, relation: place.relation, today: place.relation, from: "" };
  const scope = { reader: anyone, subject: anyone, trail: [] };
  // The text of an inherited one is not this owner's to see.
  for (const policy of policies.filter(({ inherited }) => !inherited)) {
    try {
      await policyQuery(into, restricted, fold([policy]) as EffectivePolicy, scope);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // The engine's message would name columns.
      if (hidesColumns(context, anyone, place))
        return new LakehouseError("TABLE_HELD", `"${fullName(place)}" is held for you.`);
      const which = policy.tag ? `The policy of the tag "${policy.tag}"` : "The policy";
      return new LakehouseError("INVALID_STATEMENT", `${which} doesn't fit "${fullName(place)}": ${error.message}`, {
        hint: error.hint || (error.message.startsWith("Referenced column") ? unknownWordHint : undefined),
      });
    }
  }
  return undefined;
}

/** The tables and views that these policies look up, as far as they fit. */
export async function lookedUpBy(
  context: ProjectContext,
  place: Occupied,
  policies: AppliedPolicy[],
  anyone: Actor,
): Promise<Set<string>> {
  const trial = new Expansion(context, "trial");
  await misfit(context, place, policies, anyone, trial);
  return trial.behind;
}
