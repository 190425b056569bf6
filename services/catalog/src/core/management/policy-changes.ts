/** What a statement makes of a table's policy, or of a tag's. It changes only the part that it names. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, type PolicyChange } from "@lakehouse/sql";
import { findGroup } from "../governance/actors.ts";
import type { Governance, Policy } from "../governance/state.ts";

export const noPolicy: Policy = { masks: [], exemptGroupIds: [] };

export const isEmpty = ({ filter, masks }: Policy): boolean => !filter && masks.length === 0;

/** Undefined if the policy stays as it is. A tag's mask is for the column "". `owner` is what a message calls the table or the tag. */
export function changedPolicy(
  governance: Governance,
  policy: Policy,
  change: Exclude<PolicyChange, { kind: "dropPolicy" }>,
  owner: string,
): Policy | undefined {
  function missing(what: string): undefined {
    if ("missingOk" in change && change.missingOk) return undefined;
    throw new LakehouseError("NOT_FOUND", `${owner} has ${what}.`);
  }
  const column = "column" in change ? foldName(change.column) : "";
  const masks = policy.masks.filter((mask) => mask.column !== column);
  switch (change.kind) {
    case "setFilter":
      return { ...policy, filter: change.sql };
    case "dropFilter":
      return policy.filter ? { ...policy, filter: undefined } : missing("no row filter");
    case "setMask":
      return { ...policy, masks: [...masks, { column, kind: change.mask, expression: change.sql }] };
    case "dropMask":
      return masks.length < policy.masks.length
        ? { ...policy, masks }
        : missing(`no mask${column && ` on "${column}"`}`);
    case "setExemption": {
      const { id } = findGroup(governance, change.group);
      const others = policy.exemptGroupIds.filter((each) => each !== id);
      if (isEmpty(policy)) return missing("no row filter or mask, so nobody can be exempt from one");
      if (change.exempt) return { ...policy, exemptGroupIds: [...others, id] };
      return policy.exemptGroupIds.includes(id)
        ? { ...policy, exemptGroupIds: others }
        : missing(`no exemption for "${change.group}"`);
    }
  }
}
