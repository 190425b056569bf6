/** The policies that are set on a table's name: its own, and its tags'. Pure. */
import type { Actor, Policy, ProjectRules, SchemaRules, Tag, TagPolicy } from "./state.ts";

/** A policy as it bears on one table. `tag` is empty for the table's own. */
export interface AppliedPolicy extends Policy {
  tag: string;
  /** Set if it has followed the data from another table. It then has just one filter or one mask. */
  inherited?: Inheritance;
}

export interface Inheritance {
  /** The ancestor on which it is set. `column` is the masked one, and empty for a filter. */
  ancestor: string;
  schema: SchemaRules;
  table: string;
  column: string;
  /** Its filter, or its mask as `textOf` gives it. */
  rule: string;
  /** The ancestor's columns that its expression sees, each with the column here that holds its value. */
  row: { name: string; type: string; carrier: string }[];
  /** Two expressions with the same text and the same `reading` give the same. */
  reading: string;
  /** Whom it is evaluated for, if not the statement's subject. */
  reader?: Actor;
  /** What it has become, if it can't be applied as it is: a filter holds the table, and a mask blanks the column. */
  fallback?: "held" | "blank";
  /** The held table's columns are named after what it hides. */
  hidesColumns?: true;
}

export function ownPoliciesOn(project: ProjectRules, schema: SchemaRules, tables: string[]): AppliedPolicy[] {
  const own = tables.flatMap((table) => schema.policies.get(table) ?? []).map((policy) => ({ ...policy, tag: "" }));
  const byTag = ["", ...tables]
    .flatMap((table) => schema.tags.get(table) ?? [])
    .flatMap((tag) => appliedTagPolicy(project.tagPolicies.get(tag.tag), tag) ?? []);
  return [...own, ...byTag];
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
