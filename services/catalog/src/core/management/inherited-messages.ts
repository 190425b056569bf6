/** Inherited rules, as far as the caller may know of them. Pure. */
import type { InheritedRule as Message } from "@lakehouse/proto/v1";
import { type InheritedRule, inheritedAmong } from "../governance/descendants.ts";
import { isExempt } from "../governance/effective-policy.ts";
import { keeperOf, knowsOf, mayReadRule, mayRelease } from "../governance/keepers.ts";
import type { AppliedPolicy } from "../governance/own-policies.ts";
import type { Fields } from "../service/commands.ts";
import type { Caller } from "../service/index.ts";

function effectOf({ here, fallback }: InheritedRule): string {
  if (here) return fallback ? "blanked" : "masked";
  return fallback ? "held" : "filtered";
}

/** Filters come first. Rules that look alike to the caller are given once. */
export function inheritedMessages(
  { governance, caller }: Caller,
  policies: AppliedPolicy[],
): Partial<Fields<Message>>[] {
  const hidesColumns = policies.some((policy) => policy.inherited?.hidesColumns && !isExempt(caller, policy));
  const rules = inheritedAmong(policies).filter(({ here }) => !here || !hidesColumns);
  const messages = rules.map((rule) => ({
    effect: effectOf(rule),
    column: rule.here,
    ...(knowsOf(caller, rule) && {
      source: `${rule.schema.name}.${rule.table}`,
      sourceColumn: rule.column,
      tag: rule.tag,
    }),
    // A mask that has no expression is kept as `@blank` or `@digest`.
    rule: mayReadRule(caller, rule) ? rule.rule.replace(/^@(blank|digest)$/, "$1") : "",
    keeper: keeperOf(governance, rule.schema),
    releasable: mayRelease(caller, rule),
  }));
  const distinct = new Map(messages.map((message) => [JSON.stringify(message), message]));
  return [...distinct.values()].sort((a, b) => a.column.localeCompare(b.column));
}
