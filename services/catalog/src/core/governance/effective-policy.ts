/** Folds a table's policies and its tags' policies into what one actor gets. Pure. */
import { actsAs, mayRead, owns } from "./access.ts";
import type { Actor, ColumnMask, Policy, ProjectRules, SchemaRules, Tag, TagPolicy } from "./state.ts";

/** A policy as it bears on one table. `tag` is empty for the table's own. */
export interface AppliedPolicy extends Policy {
  tag: string;
}

export interface EffectivePolicy {
  /** A row must pass all of them. */
  filters: { filter: string; tag: string }[];
  /** One for each column, by its name in lower case. */
  masks: Map<string, ColumnMask & { tag: string }>;
}

const strength = { expression: 0, digest: 1, blank: 2 };

/** Every policy on these table names, their own or a tag's, before exemptions are considered. */
export function policiesOn(project: ProjectRules, schema: SchemaRules, tables: string[]): AppliedPolicy[] {
  const own = tables.flatMap((table) => schema.policies.get(table) ?? []).map((policy) => ({ ...policy, tag: "" }));
  const byTag = ["", ...tables]
    .flatMap((table) => schema.tags.get(table) ?? [])
    .flatMap((tag) => appliedTagPolicy(project.tagPolicies.get(tag.tag), tag) ?? []);
  return [...own, ...byTag, ...(isClosed(project, schema, tables) ? [showsNothing] : [])];
}

/** A closed table may have lost its policies, so it gets this one, which hides every row. */
const showsNothing: AppliedPolicy = { tag: "", filter: "false", masks: [], exemptGroupIds: [] };

function isClosed({ closed }: ProjectRules, schema: SchemaRules, tables: string[]): boolean {
  return closed
    .values()
    .some(({ name }) => name === schema.name || tables.some((table) => name === `${schema.name}.${table}`));
}

/** A tag on a column brings its policy's mask, and one on a table or a schema brings its filter. */
export function appliedTagPolicy(
  policy: TagPolicy | undefined,
  { tag, column, dormant }: Tag,
): AppliedPolicy | undefined {
  const { filter, mask, exemptGroupIds = [] } = policy ?? {};
  if (column) return mask && { tag, exemptGroupIds, masks: [{ ...mask, column, dormant }] };
  return filter ? { tag, exemptGroupIds, filter, masks: [] } : undefined;
}

export function isExempt(actor: Actor, policy: Policy): boolean {
  return policy.exemptGroupIds.some((id) => actsAs(actor, id));
}

/** Undefined if the actor gets the table whole. */
export function effectivePolicyFor(
  actor: Actor,
  project: ProjectRules,
  schema: SchemaRules,
  tables: string[],
): EffectivePolicy | undefined {
  return owns(actor, schema)
    ? undefined
    : fold(policiesOn(project, schema, tables).filter((policy) => !isExempt(actor, policy)));
}

/** Whether the actor may read the table, and no policy hides any of it from them. */
export function readsWhole(actor: Actor, project: ProjectRules, schema: SchemaRules, table: string): boolean {
  return mayRead(actor, schema, table) && !effectivePolicyFor(actor, project, schema, [table]);
}

export function fold(policies: AppliedPolicy[]): EffectivePolicy | undefined {
  if (policies.length === 0) return undefined;
  const filters = policies.flatMap(({ filter, tag }) => (filter ? [{ filter, tag }] : []));
  const masks = policies.flatMap(({ masks, tag }) => masks.map((mask) => ({ ...mask, tag })));
  return {
    filters: filters.filter(({ filter }, index) => filters.findIndex((each) => each.filter === filter) === index),
    masks: new Map([...Map.groupBy(masks, ({ column }) => column)].map(([name, rivals]) => [name, strongest(rivals)])),
  };
}

function strongest<T extends ColumnMask>(rivals: T[]): T {
  const winner = rivals.reduce((best, mask) => (strength[mask.kind] > strength[best.kind] ? mask : best));
  const dormant = rivals.every((mask) => mask.dormant);
  // Either of two expressions might show what the other hides.
  const clash = winner.kind === "expression" && rivals.some((mask) => mask.expression !== winner.expression);
  return clash ? { ...winner, kind: "blank", expression: undefined, dormant } : { ...winner, dormant };
}
