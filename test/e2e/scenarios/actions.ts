/** The steps of a scenario that aren't SQL. They always go through the management API. */
import type { LakehouseClient } from "@lakehouse/client";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";

interface Rules {
  filter?: string;
  exempt?: string[];
  dryRun?: boolean;
}

const project = "lake";

/** A scenario names people by what comes before the `@`. */
export const emailOf = (name: string): string => (name.startsWith("group:") ? name : `${name}@example.com`);

function object(name: string) {
  const [schema, table, column] = name.split(".");
  return { project, schema, table, column };
}

function mask(text: string) {
  const kind = { blank: MaskKind.BLANK, digest: MaskKind.DIGEST }[text];
  return kind ? { kind } : { kind: MaskKind.EXPRESSION, expression: text };
}

function grant([word, name = "", who = ""]: string[]) {
  const { schema, table } = object(name);
  const privilege = word === "write" ? Privilege.WRITE : Privilege.READ;
  return { project, schema, table, privilege, grantee: emailOf(who) };
}

function table(name: string) {
  const { schema, table } = object(name);
  return { project, schema, table };
}

export function actionsOf({
  policies,
  releases,
  projects,
  identity,
  audit,
  history,
  tables,
  layouts,
  arrangements,
  retention,
}: LakehouseClient) {
  return {
    grant: (words: string[]) => projects.createGrant(grant(words)),
    revoke: (words: string[]) => projects.revokeGrant(grant(words)),
    giveSchema: ([schema, who = ""]: string[]) => projects.setSchemaOwner({ project, schema, owner: emailOf(who) }),
    join: ([who = "", group]: string[]) => identity.addGroupMember({ group, principal: emailOf(who) }),
    leave: ([who = "", group]: string[]) => identity.removeGroupMember({ group, principal: emailOf(who) }),
    policy: ({ on, filter, masks = {}, exempt, dryRun }: Rules & { on: string; masks?: Record<string, string> }) =>
      policies.setPolicy({
        ...table(on),
        filter,
        masks: Object.entries(masks).map(([column, text]) => ({ column, ...mask(text) })),
        exemptGroups: exempt,
        dryRun,
      }),
    showPolicy: (name: string) => policies.getPolicy(table(name)),
    removePolicy: (name: string) => policies.deletePolicy(table(name)),
    tag: ([name = "", tag]: string[]) => policies.setTag({ ...object(name), tag }),
    untag: ([name = "", tag]: string[]) => policies.removeTag({ ...object(name), tag }),
    listTags: (schema: string) => policies.listTags({ project, schema }),
    tagPolicy: ({ tag, filter, mask: text, exempt, dryRun }: Rules & { tag: string; mask?: string }) =>
      policies.setTagPolicy({
        project,
        tag,
        filter,
        mask: text ? mask(text) : undefined,
        exemptGroups: exempt,
        dryRun,
      }),
    release: ([name = "", source]: string[]) => releases.createRelease({ ...object(name), source }),
    unrelease: (name: string) => releases.deleteRelease(object(name)),
    listReleases: (schema: string) => releases.listReleases({ project, schema }),
    listHeld: (pageSize: number) => releases.listHeldTables({ project, pageSize }),
    lineage: (name: string) => tables.getLineage(object(name)),
    security: (name: string) => policies.getTableSecurity(table(name)),
    check: ([name = "", predicate]: string[]) =>
      layouts.setChecks({ ...table(name), checks: [{ kind: "predicate", predicate }] }),
    digestSecret: ([schema, sameAs]: string[]) => policies.setDigestSecret({ project, schema, sameAs }),
    explain: ([name = "", who = ""]: string[]) => policies.explainAccess({ ...table(name), principal: emailOf(who) }),
    reach: (who: string) => policies.listReach({ project, principal: emailOf(who) }),
    lastAudited: async (action: string) => (await audit.listAuditRecords({ action, pageSize: 1 })).records[0],
    audited: (who: string) => audit.listAuditRecords({ principal: emailOf(who), pageSize: 50 }),
    async arranged(name: string) {
      const { clustering } = await arrangements.getArrangement(table(name));
      return { ...clustering, days: (await retention.listRetentions(table(name))).retentions[0]?.days };
    },
    ownHistory: async (pageSize: number) => (await history.listStatements({ pageSize })).statements,
  };
}
