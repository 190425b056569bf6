/**
 * Decides the access rules of a restored table or schema. Nobody may see more than they could at the backup, or can of
 * the original now: policies and tags of both times apply, and a grant only if it still exists. Pure.
 */
import { isDeepStrictEqual } from "node:util";
import type { Grant, Policy, Privilege, ProjectRules, SchemaRules, Tag } from "../../core/governance/state.ts";
import type { Restore } from "./restores.ts";

/** Rows of our own tables as a backup holds them, in Postgres's text. Any release may have written them. */
export interface SavedRules {
  schema: { id: string; lake_ids: string; owner_id: string | null; digest_secret: string };
  policies: { table_name: string; policy: string }[];
  tags: { table_name: string; column_name: string; tag: string; dormant: string }[];
  grants: { table_name: string; privilege: Privilege; grantee_id: string }[];
  table_checks: { table_name: string; checks: string }[];
  tag_policies: { tag: string }[];
}

type On<Rule> = Rule & { table: string };

export interface Rules {
  policies: On<{ policy: Policy }>[];
  tags: On<Tag>[];
  grants: On<Grant>[];
  checks: On<{ checks: unknown }>[];
  /** Tags that had a policy then, and have none now. */
  disarmed: string[];
}

/** The schema that was backed up, if it is still there, under whatever name. */
export function originalOf({ schemas }: ProjectRules, { schema }: Pick<SavedRules, "schema">): SchemaRules | undefined {
  return schemas
    .values()
    .find(({ id, lakeIds }) => `${id}` === schema.id && lakeIds[0] === Number.parseInt(schema.lake_ids.slice(1), 10));
}

export function rulesOf(project: ProjectRules, restore: Restore, saved: SavedRules): Rules {
  const original = originalOf(project, saved);
  const today = <Rule>(rules: Map<string, Rule[]> | undefined): On<Rule>[] =>
    [...(rules ?? [])].flatMap(([table, list]) => list.map((rule) => ({ ...rule, table })));
  const moved = <Rule>(rules: On<Rule>[], from = [restore.table_name]): On<Rule>[] =>
    restore.table_name
      ? rules.filter(({ table }) => from.includes(table)).map((rule) => ({ ...rule, table: restore.new_table }))
      : rules;

  const policies = saved.policies.map(
    ({ table_name, policy }): On<Policy> => ({ ...JSON.parse(policy), table: table_name }),
  );
  // Today's rules may name columns that the table didn't have yet.
  const later = today(original?.policies)
    .filter((policy) => !policies.some((old) => isDeepStrictEqual(old, policy)))
    .map((policy) => ({ ...policy, masks: policy.masks.map((mask) => ({ ...mask, dormant: true })) }));
  const tags = moved(
    [
      ...saved.tags.map((row) => ({
        table: row.table_name,
        column: row.column_name,
        tag: row.tag,
        dormant: row.dormant === "true",
      })),
      ...today(original?.tags).map((tag) => ({ ...tag, dormant: tag.column !== "" })),
    ],
    // A table that is restored alone also gets its old schema's tags.
    [restore.table_name, ""],
  );
  const grants = saved.grants.map((row) => ({
    table: row.table_name,
    privilege: row.privilege,
    granteeId: row.grantee_id,
  }));
  const stands = ({ table, privilege, granteeId }: On<Grant>): boolean =>
    !original ||
    !!original.grants.get(table)?.some((now) => now.privilege === privilege && now.granteeId === granteeId);
  return {
    policies: moved([...policies, ...later]).map(({ table, ...policy }) => ({ table, policy })),
    tags,
    grants: moved(grants.filter(stands)),
    checks: moved(saved.table_checks.map((row) => ({ table: row.table_name, checks: JSON.parse(row.checks) }))),
    disarmed: saved.tag_policies
      .map(({ tag }) => tag)
      .filter((tag) => !project.tagPolicies.has(tag) && tags.some((each) => each.tag === tag)),
  };
}
