/** Gives the guard a project as a writer met it, so that only the policies which narrowed a write count as shown. Pure. */
import type { Shape } from "@lakehouse/ducklake";
import type { Actor, ProjectRules, SchemaRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { noLineage } from "../../core/lineage/lineage.ts";
import type { History, Period } from "../audit/history.ts";

export const ruleSources = ["schemas", "policies", "tags", "tag_policies", "group_members"] as const;
export type RuleHistory = History<(typeof ruleSources)[number]>;

const heldAt = <Fact extends Period>(facts: Fact[], time: Date): Fact[] =>
  facts.filter(({ start, end }) => start <= +time && +time < end);

export function writerAt(history: RuleHistory, id: string, time: Date): Actor {
  const memberships = heldAt(history.group_members, time).filter(({ principal_id }) => principal_id === id);
  return { id, name: "", groups: memberships.map(({ group_id }) => ({ id: group_id, name: "" })) };
}

/** The writer may read everything, since the write did run. Nothing was inherited then. */
export function contextAt(
  today: ProjectContext,
  history: RuleHistory,
  shape: Shape,
  writer: Actor,
  time: Date,
): ProjectContext {
  const owners = new Map(heldAt(history.schemas, time).map(({ id, owner_id }) => [id, owner_id]));
  const policies = Map.groupBy(heldAt(history.policies, time), ({ schema_id }) => schema_id);
  const tags = Map.groupBy(heldAt(history.tags, time), ({ schema_id }) => schema_id);
  const schemas = [...shape.schemas].flatMap(([name, { id: lakeId }]): SchemaRules[] => {
    const schema = today.project.schemas.values().find(({ lakeIds }) => lakeIds.includes(lakeId));
    if (!schema) return [];
    return [
      {
        ...schema,
        name,
        ownerId: owners.get(schema.id) ?? schema.ownerId,
        grants: new Map([["", [{ privilege: "read", granteeId: writer.id }]]]),
        policies: byTable(policies.get(schema.id), ({ policy }) => policy),
        tags: byTable(tags.get(schema.id), ({ column_name, tag }) => ({ column: column_name, tag, dormant: false })),
        lineages: new Map(),
      },
    ];
  });
  const tagPolicies = heldAt(history.tag_policies, time).filter(({ project }) => project === today.project.name);
  const project: ProjectRules = {
    ...today.project,
    schemas: new Map(schemas.map((schema) => [schema.name, schema])),
    tagPolicies: new Map(tagPolicies.map(({ tag, policy }) => [tag, policy])),
    closed: new Map(),
  };
  // An empty lineage that is not `noLineage` itself makes a read of the past name its snapshot.
  return { ...today, project, shape, past: { ...today.past, lineage: async () => ({ ...noLineage }) } };
}

function byTable<Fact extends { table_name: string }, Rule>(facts: Fact[] | undefined, ruleOf: (fact: Fact) => Rule) {
  const groups = Map.groupBy(facts ?? [], ({ table_name }) => table_name);
  return new Map([...groups].map(([table, group]) => [table, group.map(ruleOf)]));
}
