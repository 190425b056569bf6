/** Grants, policies and tags as system views. */
import { oversees } from "../governance/access.ts";
import { readsPolicyText } from "../governance/keepers.ts";
import type { Policy, TagPolicy } from "../governance/state.ts";
import { visibleGrants } from "../governance/visible-grants.ts";
import { type ProjectCaller, type SystemView, textColumns } from "../service/index.ts";
import { exemptionNames } from "./policy-messages.ts";
import { visibleTags } from "./tags.ts";

export const grantsView: SystemView = {
  name: "grants",
  columns: textColumns("table_schema table_name privilege grantee"),
  rows: ({ governance, context, caller }) =>
    visibleGrants(governance, context.project, caller).map(({ schema, table, privilege, grantee }) => ({
      table_schema: schema || undefined,
      table_name: table || undefined,
      privilege,
      grantee,
    })),
};

export const tagsView: SystemView = {
  name: "tags",
  columns: { ...textColumns("table_schema table_name column_name tag"), dormant: "BOOLEAN" },
  rows: (asking) =>
    visibleTags(asking).map(({ schema, table, column, tag, dormant }) => ({
      table_schema: schema,
      table_name: table || undefined,
      column_name: column || undefined,
      tag,
      dormant,
    })),
};

/** A row for its filter, and one for each mask. */
function rulesOf({ governance }: ProjectCaller, policy: Policy | TagPolicy, place: object): object[] {
  const masks = "masks" in policy ? policy.masks : policy.mask ? [{ ...policy.mask, column: undefined }] : [];
  const rules = [
    ...(policy.filter ? [{ kind: "filter", expression: policy.filter, column: undefined }] : []),
    ...masks,
  ];
  const exempt_groups = exemptionNames(governance, policy.exemptGroupIds);
  return rules.map(({ kind, expression, column }) => ({
    ...place,
    column_name: column,
    kind,
    expression,
    exempt_groups,
  }));
}

/** Tags' policies are for administrators, and the history of policies shows them to auditors too. */
export const policiesView: SystemView = {
  name: "policies",
  columns: { ...textColumns("table_schema table_name tag column_name kind expression"), exempt_groups: "VARCHAR[]" },
  rows(asking) {
    const { caller, context } = asking;
    const { schemas, tagPolicies } = context.project;
    const readable = [...schemas.values()].filter((schema) => readsPolicyText(caller, schema));
    const ofTables = readable.flatMap((schema) =>
      [...schema.policies].flatMap(([table_name, policies]) =>
        policies.flatMap((policy) => rulesOf(asking, policy, { table_schema: schema.name, table_name })),
      ),
    );
    const ofTags = oversees(caller)
      ? [...tagPolicies].flatMap(([tag, policy]) => rulesOf(asking, policy, { tag }))
      : [];
    return [...ofTables, ...ofTags];
  },
};
