/** Folds a table's policies, its tags' and those that it has inherited into what one actor gets. Pure. */
import type { Lineage } from "../lineage/lineage.ts";
import { actsAs, mayRead, owns } from "./access.ts";
import { inheritedPolicies } from "./inherited-policies.ts";
import { type AppliedPolicy, ownPoliciesOn } from "./own-policies.ts";
import type { Actor, ColumnMask, Policy, ProjectRules, SchemaRules } from "./state.ts";

export type Origin = Pick<AppliedPolicy, "tag" | "inherited">;

export interface EffectivePolicy {
  /** A row must pass all of them. */
  filters: ({ filter: string } & Origin)[];
  /** One for each column, by its name in lower case. */
  masks: Map<string, ColumnMask & Origin>;
  /** The columns that are masked for the table's owner. The owner's own expressions get NULL for them. */
  unseen?: string[];
}

const strength = { expression: 0, digest: 1, blank: 2 };

/** The names whose policies count. So does the first name's lineage, unless that of another version is given. */
export type Governed = [tables: string[], lineage?: Lineage];

/** Every policy on a table, before exemptions are considered. */
export function policiesOn(
  project: ProjectRules,
  schema: SchemaRules,
  ...[tables, lineage]: Governed
): AppliedPolicy[] {
  return [
    ...ownPoliciesOn(project, schema, tables),
    ...(isClosed(project, schema, tables) ? [showsNothing] : []),
    ...inheritedPolicies(project, schema, tables[0] ?? "", lineage),
  ];
}

/** A closed table may have lost its policies, so it gets this one, which hides every row. */
const showsNothing: AppliedPolicy = { tag: "", filter: "false", masks: [], exemptGroupIds: [] };

function isClosed({ closed }: ProjectRules, schema: SchemaRules, tables: string[]): boolean {
  return closed
    .values()
    .some(({ name }) => name === schema.name || tables.some((table) => name === `${schema.name}.${table}`));
}

export function isExempt(actor: Actor, policy: Policy): boolean {
  return policy.exemptGroupIds.some((id) => actsAs(actor, id));
}

/** A table's own policies never restrict its owner. Inherited ones do. */
export function policiesFor(
  actor: Actor,
  project: ProjectRules,
  schema: SchemaRules,
  ...table: Governed
): AppliedPolicy[] {
  const isOwner = owns(actor, schema);
  return policiesOn(project, schema, ...table).filter(
    (policy) => !isExempt(actor, policy) && (policy.inherited || !isOwner),
  );
}

/** Undefined if the actor gets the table whole. */
export function effectivePolicyFor(...asked: Parameters<typeof policiesFor>): EffectivePolicy | undefined {
  return fold(policiesFor(...asked));
}

/** Whether the actor may read the table, and no policy hides any of it from them. */
export function readsWhole(actor: Actor, project: ProjectRules, schema: SchemaRules, table: string): boolean {
  return mayRead(actor, schema, table) && !effectivePolicyFor(actor, project, schema, [table]);
}

export function fold(policies: AppliedPolicy[]): EffectivePolicy | undefined {
  if (policies.length === 0) return undefined;
  const originOf = ({ tag, inherited }: AppliedPolicy): Origin => ({ tag, ...(inherited && { inherited }) });
  const filters = policies.flatMap((policy) => (policy.filter ? [{ filter: policy.filter, ...originOf(policy) }] : []));
  const masks = policies.flatMap((policy) => policy.masks.map((mask) => ({ ...mask, ...originOf(policy) })));
  const meanings = filters.map(({ filter, inherited }) => meaningOf(filter, inherited));
  return {
    filters: filters.filter((_, index) => meanings.indexOf(meanings[index] ?? "") === index),
    masks: new Map([...Map.groupBy(masks, ({ column }) => column)].map(([name, rivals]) => [name, strongest(rivals)])),
  };
}

function meaningOf(expression: string | undefined, inherited: Origin["inherited"]): string {
  return JSON.stringify([expression, inherited?.reading ?? "", inherited?.fallback, inherited?.hidesColumns]);
}

function strongest<T extends ColumnMask & Origin>(rivals: T[]): T {
  // Among equals the oldest schema's wins, so that digests of one source join wherever they have gone.
  const age = ({ inherited }: T): number => inherited?.schema.id ?? Number.MAX_SAFE_INTEGER;
  const [winner] = rivals.toSorted((a, b) => strength[b.kind] - strength[a.kind] || age(a) - age(b)) as [T];
  const dormant = rivals.every((mask) => mask.dormant);
  // Either of two expressions might show what the other hides.
  const meanings = new Set(rivals.map(({ expression, inherited }) => meaningOf(expression, inherited)));
  const clash = winner.kind === "expression" && meanings.size > 1;
  return clash ? { ...winner, kind: "blank", expression: undefined, dormant } : { ...winner, dormant };
}

/** The inherited filter, if any, that can't be applied and so refuses the reader. */
export function holdOf(effective: EffectivePolicy | undefined): EffectivePolicy["filters"][number] | undefined {
  return effective?.filters.find(({ inherited }) => inherited?.fallback === "held");
}
