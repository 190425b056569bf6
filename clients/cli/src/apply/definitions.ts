/** The changes to grants, sources, checks, policies and publications. A section that the file leaves out is left alone. */

import { create } from "@bufbuild/protobuf";
import { LakehouseClientError, listItems } from "@lakehouse/client";
import {
  type Grant,
  GrantSchema,
  type Policy,
  PolicySchema,
  Privilege,
  PublicationSchema,
  SourceSchema,
  TableChecksSchema,
  WriteMode,
} from "@lakehouse/proto/v1";
import { schemaOrTable, type TableName, tableName, wordsOf } from "../arguments.ts";
import type { Context } from "../context.ts";
import { keepingDormant } from "../masks.ts";
import { byName, type Change, changesOf } from "./changes.ts";
import type { ProjectFile } from "./project-file.ts";

const dotted = ({ schema, table }: TableName): string => [schema, table].filter(Boolean).join(".");

export async function grantChanges({ lake, project }: Context, { grants }: ProjectFile): Promise<Change[]> {
  if (!grants) return [];
  const words = [...wordsOf(Privilege)];
  const nameOf = (grant: Grant): string =>
    `${words.find(([, value]) => value === grant.privilege)?.[0]} on ${dotted(grant) || project} to ${grant.grantee}`;
  const present = listItems(lake.projects.listGrants, { project });
  const wanted = grants.map(({ privilege, on, to }) => create(GrantSchema, { privilege, ...on, grantee: to }));
  return changesOf({
    kind: "grant",
    present: byName(await Array.fromAsync(present), nameOf),
    wanted: byName(wanted, nameOf),
    set: ({ $typeName: _, ...grant }) => lake.projects.createGrant({ project, ...grant }),
    remove: ({ $typeName: _, ...grant }) => lake.projects.revokeGrant({ project, ...grant }),
  });
}

export async function sourceChanges({ lake, project }: Context, { sources }: ProjectFile): Promise<Change[]> {
  if (!sources) return [];
  const all = listItems(lake.sources.listSources, { project });
  const present = byName(
    await Array.fromAsync(all, (source) => ({ ...source, manageable: false, sendable: false })),
    ({ name }) => name,
  );
  const wanted = Object.entries(sources).map(([name, { table, columns = {}, expectEvery, ...alike }]) =>
    create(SourceSchema, {
      mode: WriteMode.APPEND,
      schemaChange: "evolve",
      principal: present.get(name)?.principal,
      ...alike,
      name,
      ...tableName(table),
      expectEverySeconds: expectEvery,
      columns: Object.entries(columns).map(([column, type]) => ({ name: column, type })),
    }),
  );
  return changesOf({
    kind: "source",
    present,
    wanted: byName(wanted, ({ name }) => name),
    set(source, ifVersion) {
      const principal = sources[source.name]?.principal ?? "";
      return lake.sources.setSource({ project, name: source.name, source: { ...source, principal }, ifVersion });
    },
    remove: ({ name }, ifVersion) => lake.sources.deleteSource({ project, name, ifVersion }),
  });
}

export async function checkChanges({ lake, project }: Context, { checks }: ProjectFile): Promise<Change[]> {
  if (!checks) return [];
  const present = listItems(lake.layouts.listChecks, { project });
  const wanted = Object.entries(checks)
    .filter(([, list]) => list.length > 0)
    .map(([table, list]) => create(TableChecksSchema, { ...tableName(table), checks: list }));
  return changesOf({
    kind: "checks",
    present: byName(await Array.fromAsync(present, (table) => ({ ...table, queries: [] })), dotted),
    wanted: byName(wanted, dotted),
    set: ({ schema, table, checks }, ifVersion) =>
      lake.layouts.setChecks({ project, schema, table, checks, ifVersion }),
    remove: ({ schema, table }, ifVersion) => lake.layouts.setChecks({ project, schema, table, ifVersion }),
  });
}

/** Only a table's owner sees its policies, so only those of the caller's own tables can be surplus. */
export async function policyChanges(context: Context, { policies }: ProjectFile, prune: boolean): Promise<Change[]> {
  if (!policies) return [];
  const { lake, project } = context;
  const item = (name: string, list: Policy[], version = "") => ({
    version,
    ...tableName(name),
    policies: list.map(({ filter, masks, exemptGroups }) => ({
      filter,
      masks: masks.filter(({ dormant }) => !dormant),
      exemptGroups: exemptGroups.toSorted(),
    })),
  });
  const wanted = Object.entries(policies).map(([name, { masks = {}, ...alike }]) =>
    item(name, [
      create(PolicySchema, { ...alike, masks: Object.entries(masks).map(([column, mask]) => ({ column, ...mask })) }),
    ]),
  );
  const present: typeof wanted = [];
  const stored = new Map<string, Policy[]>();
  for (const name of new Set([...Object.keys(policies), ...(prune ? await readableTables(context) : [])])) {
    const found = await lake.policies.getPolicy({ project, ...tableName(name) }).catch(unlessOutOfReach);
    if (found?.policies.length) present.push(item(name, found.policies, found.version));
    stored.set(dotted(tableName(name)), found?.policies ?? []);
  }
  return changesOf({
    kind: "policy",
    present: byName(present, dotted),
    wanted: byName(wanted, dotted),
    set({ schema, table, policies: [policy] }, ifVersion) {
      const masks = keepingDormant(policy?.masks, stored.get(dotted({ schema, table })) ?? []);
      return lake.policies.setPolicy({ project, schema, table, ...policy, masks, ifVersion });
    },
    remove: ({ schema, table }, ifVersion) => lake.policies.deletePolicy({ project, schema, table, ifVersion }),
  });
}

/** It doesn't wait for the copies, and doesn't repeat a choice: one that a new policy has undone stays undone. */
export async function publicationChanges({ lake, project }: Context, { publications }: ProjectFile): Promise<Change[]> {
  if (!publications) return [];
  const all = await Array.fromAsync(listItems(lake.delta.listPublications, { project }));
  const wanted = Object.entries(publications).map(([name, { copy }]) =>
    create(PublicationSchema, { ...schemaOrTable(name), copy }),
  );
  // That a table is left out of its schema's publication is not for the file to prune.
  const present = all.map((each) => ({ ...each, excludedTables: [] as string[] }));
  return changesOf({
    kind: "publication",
    present: byName(present, dotted),
    wanted: byName(wanted, dotted),
    set: ({ schema, table, copy }, ifVersion) => lake.delta.publishDelta({ project, schema, table, copy, ifVersion }),
    remove: ({ schema, table }, ifVersion) => lake.delta.unpublishDelta({ project, schema, table, ifVersion }),
  });
}

async function readableTables({ lake, project }: Context): Promise<string[]> {
  const sql = "SELECT table_schema || '.' || table_name FROM information_schema.tables";
  return (await lake.query(sql, { project, maxRows: 1_000_000 })).rows.map(String);
}

function unlessOutOfReach(error: unknown): undefined {
  const reasons = ["PERMISSION_DENIED", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND"];
  if (!(error instanceof LakehouseClientError && reasons.includes(error.reason))) throw error;
}
