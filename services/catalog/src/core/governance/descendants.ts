/** Finds the tables that were built from others, and the rules that they have inherited. Pure. */
import type { Ancestor, Lineage } from "../lineage/lineage.ts";
import { inheritedPolicies } from "./inherited-policies.ts";
import { knowsOf, mayRelease } from "./keepers.ts";
import type { AppliedPolicy, Inheritance } from "./own-policies.ts";
import type { Principal, ProjectRules, SchemaRules } from "./state.ts";

export interface Descendant {
  schema: SchemaRules;
  name: string;
  lineage: Lineage;
  /** The keys of its ancestors that were asked for. */
  ancestors: string[];
}

/** A table, or with no table all of a schema's, or with neither every table. */
export interface Origins {
  schemaId?: number;
  table?: string;
}

export function isAmong({ schemaId, table }: Origins, ancestor: Pick<Ancestor, "schemaId" | "names">): boolean {
  return (schemaId === undefined || ancestor.schemaId === schemaId) && (!table || ancestor.names.includes(table));
}

/** The present tables that were built from these, however many tables lie between, in order of name. */
export function descendantsOf(project: ProjectRules, origins: Origins): Descendant[] {
  const found = [...project.schemas.values()].flatMap((schema) =>
    [...schema.lineages].flatMap(([name, lineage]) => {
      const ancestors = lineage.ancestors.filter((each) => isAmong(origins, each)).map(({ key }) => key);
      return ancestors.length > 0 ? { schema, name, lineage, ancestors } : [];
    }),
  );
  return found.sort((a, b) => (`${a.schema.name}.${a.name}` < `${b.schema.name}.${b.name}` ? -1 : 1));
}

/** One inherited filter or mask. */
export interface InheritedRule extends Inheritance {
  tag: string;
  /** The column that it masks in the derived table. Empty for a filter. */
  here: string;
}

export function inheritedAmong(policies: AppliedPolicy[]): InheritedRule[] {
  return policies.flatMap(({ inherited, tag, masks }) =>
    inherited ? { ...inherited, tag, here: masks[0]?.column ?? "" } : [],
  );
}

/** What it inherits from the ancestors that were asked for. */
export function rulesOf(project: ProjectRules, { schema, name, ancestors }: Descendant): InheritedRule[] {
  const rules = inheritedAmong(inheritedPolicies(project, schema, name));
  return rules.filter(({ ancestor }) => ancestors.includes(ancestor));
}

/** The filters that hold a table, each once, but for those that held it `before` too. */
export function holdsAmong(rules: InheritedRule[], before: InheritedRule[] = []): InheritedRule[] {
  const held = (all: InheritedRule[]) =>
    new Map(all.filter(({ fallback }) => fallback === "held").map((rule) => [`${rule.ancestor} ${rule.tag}`, rule]));
  const old = held(before);
  return [...held(rules)].flatMap(([key, rule]) => (old.has(key) ? [] : rule));
}

/** The keeper of a policy may know of the tables that inherit it, without any grant on them. */
export function knowsOfDescendant(principal: Principal, project: ProjectRules, descendant: Descendant): boolean {
  return (
    knowsOf(principal, { schema: descendant.schema, table: descendant.name }) ||
    rulesOf(project, descendant).some((rule) => mayRelease(principal, rule))
  );
}
