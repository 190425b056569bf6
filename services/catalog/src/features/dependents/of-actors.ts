/** What depends on a principal or a group, in every project. For administrators and auditors, who may see all of it. */

import { actsAs } from "../../core/governance/access.ts";
import { dottedName } from "../../core/governance/names.ts";
import type { Actor, Governance, Grant, Principal } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import type { Catalog } from "../../core/service/index.ts";
import { sourcesIn } from "../loading/source-state.ts";
import { readViews } from "../materialized-views/records.ts";
import { readShares } from "../sharing/records.ts";
import { type Found, foundIn } from "./found.ts";

async function ownedBy({ database }: Catalog, context: ProjectContext, { id }: Actor): Promise<Found[]> {
  const { project } = context;
  const owned = foundIn(context, { owned: true });
  const views = await readViews(database, project.name);
  const shares = await readShares(database, "project = $1 AND owner_id = $2 ORDER BY name", [project.name, id]);
  return [
    ...project.schemas
      .values()
      .filter(({ ownerId }) => ownerId === id)
      .map(({ name, mount }) =>
        owned(mount ? "mount" : "schema", name, "Nobody can set its policies until it has a new owner."),
      ),
    ...views
      .values()
      .filter(({ owner_id }) => owner_id === id)
      .map(({ schema, table }) =>
        owned("materialized view", `${schema}.${table}`, "Its refreshes fail, and it goes stale."),
      ),
    ...sourcesIn(project)
      .values()
      .filter(({ principalId }) => principalId === id)
      .map(({ definition }) => owned("source", definition.name, "It loads no more files.")),
    ...shares.map(({ name }) => owned("share", name, "Its recipients are refused.")),
  ];
}

export async function ofPrincipal(
  catalog: Catalog,
  contexts: ProjectContext[],
  principal: Principal,
): Promise<Found[]> {
  const owned = await Array.fromAsync(contexts, (context) => ownedBy(catalog, context, principal));
  const tokens = await catalog.database.query<Record<"id" | "label", string>>(
    `SELECT id, label FROM catalog.tokens
     WHERE principal_id = $1 AND kind = 'api' AND revoked_at IS NULL AND expires_at > now() ORDER BY position`,
    [principal.id],
  );
  const effect = "It is revoked, and enabling the account doesn't bring it back.";
  return [
    ...owned.flat(),
    ...tokens.map(({ id, label }) => ({ project: "", kind: "token", name: label || id, effect })),
  ];
}

export async function ofGroup(
  catalog: Catalog,
  governance: Governance,
  contexts: ProjectContext[],
  group: Actor,
): Promise<Found[]> {
  const owned = await Array.fromAsync(contexts, (context) => ownedBy(catalog, context, group));
  const { LAKEHOUSE_ADMINISTRATOR_GROUP: administrators, LAKEHOUSE_AUDITOR_GROUP: auditors } = catalog.settings;
  const isRole = [administrators, auditors].includes(group.groups[0]?.name);
  const effect = `They lose what the group gives them${isRole ? ", which includes a role" : ""}.`;
  const members = governance.principals.values().filter((principal) => actsAs(principal, group.id));
  return [
    ...owned.flat(),
    ...contexts.flatMap((context) => rulesNaming(context, group)),
    ...members.map(({ name }) => ({ project: "", kind: "member", name, effect })),
  ];
}

function rulesNaming(context: ProjectContext, { id }: Actor): Found[] {
  const { project } = context;
  const found = foundIn(context);
  const exempts = ({ exemptGroupIds }: { exemptGroupIds: string[] }): boolean => exemptGroupIds.includes(id);
  const exemption = "It exempts the group, whose members then get filtered and masked rows.";
  const granted = (on: string, grants: Grant[]): Found[] =>
    grants
      .filter(({ granteeId }) => granteeId === id)
      .map(({ privilege }) => found("grant", `${privilege} on ${on}`, "It is revoked."));
  return [
    ...[...project.tagPolicies]
      .filter(([, policy]) => exempts(policy))
      .map(([tag]) => found("tag policy", tag, exemption)),
    ...[...project.schemas.values()].flatMap((schema) => [
      ...[...schema.policies]
        .filter(([, policies]) => policies.some(exempts))
        .map(([table]) => found("policy", `${schema.name}.${table}`, exemption)),
      ...[...schema.grants].flatMap(([table, grants]) => granted(dottedName(schema.name, table), grants)),
    ]),
    ...granted(project.name, project.grants),
    ...project.remotes.flatMap(({ name, grants }) => granted(`the remote ${name}`, grants)),
  ];
}
