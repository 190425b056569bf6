/** The forms of ALTER that set policies and tags, by the API's commands. */
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type ImpactSchema, SetPolicyRequestSchema, SetTagPolicyRequestSchema } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { PolicyChange } from "@lakehouse/sql";
import { owns } from "../governance/access.ts";
import type { Policy } from "../governance/state.ts";
import { everyRelation } from "../guard/resolve.ts";
import { type Acted, type Acting, type ActionHandlers, type ActionOf, unlessMissing } from "../service/actions.ts";
import { versionOf } from "../service/index.ts";
import { checkColumn, existingRelation, managedSchema } from "./managed.ts";
import { changedPolicy, isEmpty, noPolicy } from "./policy-changes.ts";
import { policyMessage } from "./policy-messages.ts";
import { definitionOf, deletePolicy, setPolicy } from "./table-policies.ts";
import { deleteTagPolicy, misfits, setTagPolicy } from "./tag-policies.ts";
import { removeTag, setTag, warningsFor } from "./tags.ts";

export const policyActions: ActionHandlers = {
  setFilter: changePolicy,
  dropFilter: changePolicy,
  setMask: changePolicy,
  dropMask: changePolicy,
  setExemption: changePolicy,
  alterTag: changeTagPolicy,

  dropPolicy: (acting, action) =>
    deletePolicy(acting, { ...action, ifVersion: "" }).catch(unlessMissing(action.missingOk)),

  async setTag(acting, action) {
    const { tag, impact } = await setTag(acting, { ...action, dryRun: false });
    const schema = managedSchema(acting, action.schema, "owner");
    // Trying a policy on a whole schema is slow, and other changes wait meanwhile.
    const places = everyRelation(acting.context, [schema]).filter(({ name }) => name === action.table);
    return { warnings: [...(await warningsFor(acting, places, tag, false)), ...impactWarnings(impact)] };
  },

  dropTag: (acting, action) => removeTag(acting, action).catch(unlessMissing(action.missingOk)),
};

async function changePolicy(
  acting: Acting,
  action: ActionOf<Exclude<PolicyChange["kind"], "dropPolicy">>,
): Promise<Acted> {
  const { project, schema: schemaName, table } = action;
  const request = { project, schema: schemaName, table };
  // The command refuses anyone but the owner, and records that.
  const schema = acting.context.project.schemas.get(schemaName);
  if (!schema || !owns(acting.caller, schema)) await setPolicy(acting, create(SetPolicyRequestSchema, request));
  const place = existingRelation(acting, managedSchema(acting, schemaName, "owner"), table);
  const [before = noPolicy, other] = place.schema.policies.get(table) ?? [];
  if (other) {
    throw new LakehouseError(
      "FAILED_PRECONDITION",
      `A rename has left "${schemaName}.${table}" with several policies.`,
      {
        hint: "In one transaction, DROP OWN POLICY and set its parts again.",
      },
    );
  }
  if (action.kind === "setMask") checkColumn(acting, place, action.column);
  const policy = changedPolicy(acting.governance, before, action, `"${schemaName}.${table}"`);
  if (!policy) return {};
  const ifVersion = versionOf(acting.catalog, definitionOf(place.schema, table));
  if (isEmpty(policy)) return deletePolicy(acting, { ...request, ifVersion }).then(() => ended(policy));
  const parts = policyMessage(acting.governance, policy);
  const { impact } = await setPolicy(acting, create(SetPolicyRequestSchema, { ...request, ...parts, ifVersion }));
  return { warnings: impactWarnings(impact) };
}

async function changeTagPolicy(acting: Acting, { project, tag, change }: ActionOf<"alterTag">): Promise<Acted> {
  const request = { project, tag, ifVersion: "" };
  // The command refuses anyone but an administrator, and records that.
  if (change.kind === "dropPolicy" || !acting.caller.administrator)
    return deleteTagPolicy(acting, request)
      .catch(unlessMissing("missingOk" in change && change.missingOk))
      .then(() => ({}));
  const { mask: had, ...rest } = acting.context.project.tagPolicies.get(tag) ?? { exemptGroupIds: [] };
  const before = { ...rest, masks: had ? [{ ...had, column: "" }] : [] };
  const policy = changedPolicy(acting.governance, before, change, `The tag "${tag}"`);
  if (!policy) return {};
  if (isEmpty(policy)) return deleteTagPolicy(acting, request).then(() => ended(policy));
  const {
    masks: [mask],
    ...parts
  } = policyMessage(acting.governance, policy);
  const set = await setTagPolicy(acting, create(SetTagPolicyRequestSchema, { ...request, ...parts, mask }));
  return { warnings: [...(await misfits(acting, tag, set.policy, false)), ...impactWarnings(set.impact)] };
}

function ended({ exemptGroupIds }: Policy): Acted {
  return { warnings: exemptGroupIds.length > 0 ? ["That was the policy's last part, so its exemptions end too."] : [] };
}

function impactWarnings({
  tables = [],
  writers = [],
  hiddenWriterCount = 0,
}: MessageInitShape<typeof ImpactSchema>): string[] {
  const held = tables.filter((each) => each.held).map(({ schema, table }) => `${schema}.${table}`);
  const stopped = [
    ...writers.map(({ name }) => name),
    ...(hiddenWriterCount ? [`${hiddenWriterCount} that you can't see`] : []),
  ];
  return [
    ...(held.length > 0
      ? [`These tables were built from it, and are held until you release them: ${held.join(", ")}.`]
      : []),
    ...(stopped.length > 0 ? [`These writers read it, and will now fail: ${stopped.join(", ")}.`] : []),
  ];
}
