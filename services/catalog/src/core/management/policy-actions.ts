/** The forms of ALTER that set policies and tags, by the API's commands. Each changes only the part that it names. */
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type ImpactSchema, SetPolicyRequestSchema } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { PlacedAction } from "../audit/records.ts";
import { owns } from "../governance/access.ts";
import { findGroup } from "../governance/actors.ts";
import type { Policy } from "../governance/state.ts";
import { everyRelation } from "../guard/resolve.ts";
import { type Acted, type Acting, type ActionHandlers, type ActionOf, unlessMissing } from "../service/actions.ts";
import { versionOf } from "../service/index.ts";
import { checkColumn, existingRelation, managedSchema } from "./managed.ts";
import { policyMessage } from "./policy-messages.ts";
import { definitionOf, deletePolicy, setPolicy } from "./table-policies.ts";
import { removeTag, setTag, warningsFor } from "./tags.ts";

const noPolicy: Policy = { masks: [], exemptGroupIds: [] };

export const policyActions: ActionHandlers = {
  setFilter: (acting, action) => editPolicy(acting, action, (policy) => ({ ...policy, filter: action.sql })),

  dropFilter: (acting, action) =>
    editPolicy(acting, action, (policy) =>
      policy.filter ? { ...policy, filter: undefined } : missing(action, "no row filter"),
    ),

  setMask: (acting, action) =>
    editPolicy(acting, action, (policy) => {
      const { schema, table, column, mask: kind, sql: expression } = action;
      checkColumn(acting, existingRelation(acting, managedSchema(acting, schema, "owner"), table), column);
      const { masks } = withoutMask(policy, column);
      return { ...policy, masks: [...masks, { column: foldName(column), kind, expression }] };
    }),

  dropMask: (acting, action) =>
    editPolicy(acting, action, (policy) => {
      const rest = withoutMask(policy, action.column);
      return rest.masks.length < policy.masks.length ? rest : missing(action, `no mask on "${action.column}"`);
    }),

  setExemption: (acting, action) =>
    editPolicy(acting, action, (policy) => {
      const { id } = findGroup(acting.governance, action.group);
      const others = policy.exemptGroupIds.filter((each) => each !== id);
      if (policy === noPolicy) return missing(action, "no row filter or mask, so nobody can be exempt from one");
      if (!action.exempt && !policy.exemptGroupIds.includes(id))
        return missing(action, `no exemption for "${action.group}"`);
      return { ...policy, exemptGroupIds: action.exempt ? [...others, id] : others };
    }),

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

function withoutMask(policy: Policy, column: string): Policy {
  return { ...policy, masks: policy.masks.filter((mask) => mask.column !== foldName(column)) };
}

function missing({ schema, table, ...action }: PlacedAction, what: string): undefined {
  if ("missingOk" in action && action.missingOk) return undefined;
  throw new LakehouseError("NOT_FOUND", `"${schema}.${table}" has ${what}.`);
}

/** `edit` gives undefined to leave the policy as it is. */
async function editPolicy(
  acting: Acting,
  { project, schema: schemaName, table }: ActionOf<PlacedAction["kind"]>,
  edit: (policy: Policy) => Policy | undefined,
): Promise<Acted> {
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
  const policy = edit(before);
  if (!policy) return {};
  const ifVersion = versionOf(acting.catalog, definitionOf(place.schema, table));
  if (!policy.filter && policy.masks.length === 0) {
    await deletePolicy(acting, { ...request, ifVersion });
    return {
      warnings: policy.exemptGroupIds.length > 0 ? ["That was the policy's last part, so its exemptions end too."] : [],
    };
  }
  const parts = policyMessage(acting.governance, policy);
  const { impact } = await setPolicy(acting, create(SetPolicyRequestSchema, { ...request, ...parts, ifVersion }));
  return { warnings: impactWarnings(impact) };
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
