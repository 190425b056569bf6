/** Finds what recipients would get of a shared table, without a recipient. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Column } from "@lakehouse/sql";
import { denied } from "../../core/governance/access.ts";
import { fold, policiesOn } from "../../core/governance/effective-policy.ts";
import type { AppliedPolicy } from "../../core/governance/own-policies.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion, nobody } from "../../core/guard/expansion.ts";
import { misfit } from "../../core/guard/policy.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { isRefusal } from "../../core/guard/view.ts";
import { type Hidden, hiddenBy } from "../../core/management/reach.ts";
import { sharedQuery } from "./shared-query.ts";
import { grantedTo, type SharedPlace } from "./standing.ts";

const anyRecipient = { id: "any recipient", label: "" };

function rulesFor({ project }: ProjectContext, { schema, name, policies }: SharedPlace): AppliedPolicy[] {
  const added = policies.filter(({ filter, masks }) => filter || masks.length > 0);
  return [...policiesOn(project, schema, [name]), ...added.map((policy) => ({ ...policy, tag: "" }))];
}

/** What the table's rules and the share's hide, without their text. */
export function hiddenIn(context: ProjectContext, place: SharedPlace): Hidden {
  return hiddenBy(fold(rulesFor(context, place)), place);
}

/** Why recipients are refused, if they are. The reason can quote a policy, so only the owner is given it. */
export async function refusalOf(
  context: ProjectContext,
  place: SharedPlace,
  isOwner: boolean,
): Promise<string | undefined> {
  const tried = await tryOut(context, place);
  if (!(tried instanceof LakehouseError)) return undefined;
  return isOwner ? tried.message : `"${fullName(place)}" can't be served until its owner mends it.`;
}

/** The columns that recipients get, or else why they are refused, in words for the table's owner. */
export async function tryOut(context: ProjectContext, place: SharedPlace): Promise<Column[] | LakehouseError> {
  try {
    return (await sharedQuery(new Expansion(grantedTo(context, anyRecipient, place)), anyRecipient, place)).columns;
  } catch (error) {
    if (!isRefusal(error) || !place.relation) throw error;
    if (error.reason === "TABLE_HELD") return error;
    const unfit = await misfit(context, { ...place, relation: place.relation }, rulesFor(context, place), nobody);
    if (unfit || error.reason !== "PERMISSION_DENIED") return unfit ?? error;
    return denied(`The view "${fullName(place)}" reads something that is gone, has changed, or has another owner.`);
  }
}
