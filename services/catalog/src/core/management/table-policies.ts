import {
  type DeletePolicyRequest,
  PolicyService,
  type SetDigestSecretRequest,
  type SetPolicyRequest,
} from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { Act } from "../audit/records.ts";
import { requireAdministrator } from "../governance/access.ts";
import { newDigestSecret } from "../governance/digest-secrets.ts";
import { policiesOn } from "../governance/effective-policy.ts";
import { policyChange } from "../governance/rule-changes.ts";
import type { Policy, SchemaRules } from "../governance/state.ts";
import { misfit } from "../guard/policy.ts";
import { placeIn } from "../guard/resolve.ts";
import { commandHandlers, type Fields, projectCommand } from "../service/commands.ts";
import { runOrTry } from "../service/dry-runs.ts";
import { type Definition, inProject, requireVersion, servePart, versionOf } from "../service/index.ts";
import { announceImpact } from "./impact.ts";
import { existingRelation, managedSchema } from "./managed.ts";
import { refuseCycle } from "./policy-cycles.ts";
import { policyMessage, readColumnMasks, readExemptions, requireEffect } from "./policy-messages.ts";

const onTable = "FROM catalog.policies WHERE schema_id = $1 AND table_name = $2";

export function definitionOf(schema: SchemaRules, table: string, policies = schema.policies.get(table)): Definition {
  return { name: `the policy of "${schema.name}.${table}"`, value: policies };
}

function actOf(action: string, { schema, table }: { schema: string; table: string }): Act {
  return { action, target: foldName(`${schema}.${table}`) };
}

export const setPolicy = projectCommand(
  (request: Fields<SetPolicyRequest>) => actOf("lakehouse.policy.set", request),
  async (changing, request) => {
    const { catalog, governance, context, caller, transaction, act } = changing;
    const place = existingRelation(changing, managedSchema(changing, request.schema, "owner"), request.table);
    requireVersion(catalog, request, definitionOf(place.schema, place.name));
    requireEffect(request.filter, request.masks);
    const policy: Policy = {
      filter: request.filter || undefined,
      masks: readColumnMasks(request, place.schema.policies.get(place.name) ?? [], place),
      exemptGroupIds: readExemptions(governance, request.exemptGroups),
    };
    const problem = await misfit(context, place, [{ ...policy, tag: "" }], caller);
    if (problem) throw problem;
    await refuseCycle(context, place, { ...policy, tag: "" }, caller);

    const table = [place.schema.id, place.name];
    await transaction.query(`DELETE ${onTable}`, table);
    await transaction.query("INSERT INTO catalog.policies (schema_id, table_name, policy) VALUES ($1, $2, $3)", [
      ...table,
      policy,
    ]);
    // The audit record holds the kind of policy but not its expressions, which an administrator may not read.
    const masks = Object.fromEntries(policy.masks.map(({ column, kind }) => [column, kind]));
    const message = policyMessage(governance, policy);
    act.details = { filtered: !!policy.filter, masks, exemptGroups: message.exemptGroups };
    return {
      policy: message,
      version: versionOf(catalog, definitionOf(place.schema, place.name, [policy])),
      impact: await announceImpact(changing, policyChange(context.project, place.schema, place.name, policy)),
    };
  },
);

export const deletePolicy = projectCommand(
  (request: Fields<DeletePolicyRequest>) => actOf("lakehouse.policy.delete", request),
  async (changing, request) => {
    const schema = managedSchema(changing, request.schema, "owner");
    requireVersion(changing.catalog, request, definitionOf(schema, foldName(request.table)));
    const table = [schema.id, foldName(request.table)];
    const deleted = await changing.transaction.query(`DELETE ${onTable} RETURNING id`, table);
    if (deleted.length === 0)
      throw new LakehouseError("NOT_FOUND", `"${changing.act.target}" has no policy of its own.`);
  },
);

export const setDigestSecret = projectCommand(
  ({ schema, sameAs }: Fields<SetDigestSecretRequest>) => ({
    action: "lakehouse.schema.set_digest_secret",
    target: foldName(schema),
    details: { sameAs },
  }),
  async (changing, { schema, sameAs }) => {
    const { catalog, caller, transaction } = changing;
    requireAdministrator(caller);
    const find = (name: string) => managedSchema(changing, name, "owner or administrator");
    const secret = sameAs
      ? Buffer.from(find(sameAs).digestSecret, "base64")
      : newDigestSecret(catalog.settings.LAKEHOUSE_SECRET_KEYS);
    await transaction.query("UPDATE catalog.schemas SET digest_secret = $2 WHERE id = $1", [find(schema).id, secret]);
  },
);

export const tablePolicyApi = servePart(PolicyService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { deletePolicy, setDigestSecret }),

  setPolicy: (request, call) => runOrTry(catalog, call, setPolicy, request),

  async getPolicy(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { governance, context, caller } = asking;
    const schema = managedSchema(asking, request.schema, "owner");
    const { name, relation } = placeIn(context, schema, request.table);
    // A policy outlasts its table, and can be read and deleted without it.
    const policies = schema.policies.get(name) ?? [];
    const place = relation || policies.length === 0 ? existingRelation(asking, schema, name) : undefined;
    const problem = place && (await misfit(context, place, policiesOn(context.project, schema, [name]), caller));
    return {
      policies: policies.map((policy) => policyMessage(governance, policy)),
      problem: problem?.message,
      version: versionOf(catalog, definitionOf(schema, name)),
    };
  },
}));
