/** Who has a say in a policy that has followed the data. Pure. */
import { mayRead, oversees, owns } from "./access.ts";
import { actorById } from "./actors.ts";
import type { Governance, Principal, SchemaRules } from "./state.ts";

/** Whoever may change the policy. An administrator also stands in for the owner of a schema that was dropped. */
export function mayRelease(principal: Principal, { schema, tag }: { schema: SchemaRules; tag: string }): boolean {
  return owns(principal, schema) || (principal.administrator && (tag !== "" || !!schema.isDropped));
}

/** Whether the principal may be shown the policy's text. */
export function mayReadRule(principal: Principal, { schema, tag }: { schema: SchemaRules; tag: string }): boolean {
  return owns(principal, schema) || (principal.administrator && tag !== "");
}

/** The text of a table's own policy is for its schema's owner, and for auditors. */
export function readsPolicyText(principal: Principal, schema: SchemaRules | undefined): boolean {
  return principal.auditor || (!!schema && owns(principal, schema));
}

/** Whether the principal may be told a source's name. */
export function knowsOf(principal: Principal, { schema, table }: { schema: SchemaRules; table: string }): boolean {
  return oversees(principal) || mayRead(principal, schema, table);
}

/** Whom to ask for the release of what is built from a schema's tables. */
export function keeperOf(governance: Governance, { ownerId }: SchemaRules): string {
  return actorById(governance, ownerId)?.name ?? "an administrator";
}
