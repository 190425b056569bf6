import { type DeleteTagPolicyRequest, PolicyService, type SetTagPolicyRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator } from "../governance/access.ts";
import { policiesOn } from "../governance/effective-policy.ts";
import { validLabel } from "../governance/names.ts";
import { tagPolicyChange } from "../governance/rule-changes.ts";
import type { Governance, TagPolicy } from "../governance/state.ts";
import { inspect } from "../guard/inspect.ts";
import { misfit } from "../guard/policy.ts";
import { readExpression } from "../guard/policy-expression.ts";
import { everyRelation, fullName } from "../guard/resolve.ts";
import { commandHandlers, type Fields, projectCommand } from "../service/commands.ts";
import { runOrTry } from "../service/dry-runs.ts";
import {
  type Catalog,
  type Definition,
  inProject,
  type ProjectCaller,
  requireVersion,
  servePart,
  versionOf,
} from "../service/index.ts";
import { announceImpact } from "./impact.ts";
import { exemptionNames, maskMessage, readExemptions, readMask, requireEffect } from "./policy-messages.ts";

function definitionOf(tag: string, policy: TagPolicy | undefined): Definition {
  return { name: `the policy of the tag "${tag}"`, value: policy };
}

function toMessage(catalog: Catalog, governance: Governance, tag: string, policy: TagPolicy) {
  return {
    tag,
    filter: policy.filter,
    mask: policy.mask && maskMessage(policy.mask),
    exemptGroups: exemptionNames(governance, policy.exemptGroupIds),
    version: versionOf(catalog, definitionOf(tag, policy)),
  };
}

/** Warns of each table that the tag's policy doesn't fit. The reason is left out: it is for the table's owner. */
export async function misfits(asking: ProjectCaller, tag: string, set: TagPolicy, dryRun: boolean): Promise<string[]> {
  const context = { ...asking.context, project: tagPolicyChange(asking.context.project, tag, set).after };
  const warnings: string[] = [];
  for (const place of everyRelation(context)) {
    const policies = policiesOn(context.project, place.schema, [place.name]).filter((policy) => policy.tag === tag);
    if (await misfit(context, place, policies, asking.caller))
      warnings.push(`It doesn't fit "${fullName(place)}", whose readers ${dryRun ? "would be" : "are now"} refused.`);
  }
  return warnings;
}

export const setTagPolicy = projectCommand(
  ({ tag }: Fields<SetTagPolicyRequest>) => ({ action: "lakehouse.tag_policy.set", target: tag.toLowerCase() }),
  async (changing, request) => {
    const { catalog, governance, context, caller, transaction, act } = changing;
    const { filter, mask, exemptGroups } = request;
    requireAdministrator(caller);
    const tag = validLabel("tag", request.tag);
    requireVersion(catalog, request, definitionOf(tag, context.project.tagPolicies.get(tag)));
    requireEffect(filter, mask ? [mask] : []);
    const policy = {
      filter: filter || undefined,
      mask: mask && readMask(mask),
      exemptGroupIds: readExemptions(governance, exemptGroups),
    };
    // An expression can be bound only against a table, so here it just has to parse and pass the guard.
    const sources = [filter, mask?.expression].flatMap((text) => (text ? readExpression(text) : []));
    for (const source of sources)
      await inspect(context, source, ["SELECT (", { start: 0, end: source.text.length }, ")"]);
    await transaction.query(
      "INSERT INTO catalog.tag_policies VALUES ($1, $2, $3) ON CONFLICT (project, tag) DO UPDATE SET policy = $3",
      [context.project.name, tag, policy],
    );
    const message = toMessage(catalog, governance, tag, policy);
    act.details = { filtered: !!policy.filter, mask: policy.mask?.kind ?? "", exemptGroups: message.exemptGroups };
    const impact = await announceImpact(changing, tagPolicyChange(context.project, tag, policy));
    return { tagPolicy: message, policy, impact };
  },
);

export const deleteTagPolicy = projectCommand(
  ({ tag }: Fields<DeleteTagPolicyRequest>) => ({ action: "lakehouse.tag_policy.delete", target: tag.toLowerCase() }),
  async ({ catalog, context, caller, transaction }, request) => {
    requireAdministrator(caller);
    const tag = request.tag.toLowerCase();
    requireVersion(catalog, request, definitionOf(tag, context.project.tagPolicies.get(tag)));
    const text = "DELETE FROM catalog.tag_policies WHERE project = $1 AND tag = $2 RETURNING tag";
    const deleted = await transaction.query(text, [context.project.name, tag]);
    if (deleted.length === 0) throw new LakehouseError("NOT_FOUND", `The tag "${tag}" has no policy.`);
  },
);

export const tagPolicyApi = servePart(PolicyService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { deleteTagPolicy }),

  async setTagPolicy(request, call) {
    const { tagPolicy, policy, impact } = await runOrTry(catalog, call, setTagPolicy, request);
    const asking = await inProject(catalog, call, request.project);
    return { tagPolicy, warnings: await misfits(asking, tagPolicy.tag, policy, request.dryRun), impact };
  },

  async listTagPolicies(request, call) {
    const { governance, context, caller } = await inProject(catalog, call, request.project);
    requireAdministrator(caller);
    const { items, nextPageToken } = pageByKey(request, context.project.tagPolicies, ([tag]) => tag);
    return { tagPolicies: items.map((entry) => toMessage(catalog, governance, ...entry)), nextPageToken };
  },
}));
