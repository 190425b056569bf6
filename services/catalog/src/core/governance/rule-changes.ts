/** A project's rules as they will be after a change. Pure. */
import type { Origins } from "./descendants.ts";
import type { Policy, ProjectRules, SchemaRules, Tag, TagPolicy } from "./state.ts";

export interface RuleChange extends Origins {
  after: ProjectRules;
  /** Empty for a table's own policy. */
  tag: string;
  /** For a tag that is set: its column, or empty if it has none. */
  column?: string;
}

function withSchema(project: ProjectRules, schema: SchemaRules): ProjectRules {
  return {
    ...project,
    schemas: new Map(project.schemas).set(schema.name, schema),
    schemasById: new Map(project.schemasById).set(schema.id, schema),
  };
}

export function policyChange(project: ProjectRules, schema: SchemaRules, table: string, policy: Policy): RuleChange {
  const policies = new Map(schema.policies).set(table, [policy]);
  return { after: withSchema(project, { ...schema, policies }), schemaId: schema.id, table, tag: "" };
}

/** `table` is empty for a tag on the schema. */
export function tagChange(project: ProjectRules, schema: SchemaRules, table: string, added: Tag): RuleChange {
  const { tag, column } = added;
  const tags = new Map(schema.tags).set(table, [...(schema.tags.get(table) ?? []), added]);
  return { after: withSchema(project, { ...schema, tags }), schemaId: schema.id, table, tag, column };
}

export function tagPolicyChange(project: ProjectRules, tag: string, policy: TagPolicy): RuleChange {
  return { after: { ...project, tagPolicies: new Map(project.tagPolicies).set(tag, policy) }, tag };
}
