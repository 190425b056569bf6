/** Gives the guard its view of a project. */

import {
  columnChanges,
  oldestVersionOf,
  type Snapshot,
  snapshotAtTime,
  snapshotById,
  storedTables,
  tableSizes,
} from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { openDigestSecret } from "../governance/digest-secrets.ts";
import type { Governance, ProjectRules } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import { readClustering } from "../store/clustering.ts";
import { formerLineages, lineageAt, lineagesBetween } from "../store/lineages.ts";
import { laterNames, listVersions, successorNames, upkeepBetween } from "../store/versions.ts";
import type { Catalog } from "./catalog.ts";
import { systemColumns } from "./system-view.ts";

export function requireUpgraded({ isUpgrading }: ProjectRules): void {
  if (!isUpgrading) return;
  throw new LakehouseError("UNAVAILABLE", "The project is being upgraded: its tables' lineage is being worked out.");
}

export async function openContext(
  catalog: Catalog,
  governance: Governance,
  project: ProjectRules,
): Promise<ProjectContext> {
  requireUpgraded(project);
  const { database, ledger, shapes, parser, commits, settings } = catalog;
  /** Rejects a snapshot with DDL that catalog hasn't applied to these rules yet, so the statement is planned again. */
  const known = (snapshot: Snapshot | undefined): Snapshot | undefined => {
    if (snapshot && snapshot.shapeId > project.shapeId)
      throw new LakehouseError("STALE_PLAN", "A table changed shape meanwhile.");
    return snapshot;
  };
  const context: ProjectContext = {
    governance,
    project,
    shape: await shapes(project.name, project.shapeId),
    parser,
    systemColumns: (view) => systemColumns(catalog, view),
    digestSecret: (schema) => openDigestSecret(settings.LAKEHOUSE_SECRET_KEYS, schema),
    clustering: (table, columns) => readClustering(database, table, columns),
    async definitionOf(caller, place) {
      const asking = { governance, context, caller };
      const parts = await Array.fromAsync(catalog.features, (feature) =>
        feature.definitionOf?.(catalog, asking, place),
      );
      return {
        create: parts.find((part) => part?.create)?.create,
        clauses: parts.flatMap((part) => part?.clauses ?? []),
      };
    },
    sizes: (tableIds) => tableSizes(ledger, project.name, tableIds),
    past: {
      newest: () => catalog.newestSnapshot(project.name),
      byId: (id) => snapshotById(ledger, project.name, id).then(known),
      atTime: (micros) => snapshotAtTime(ledger, project.name, micros).then(known),
      shape: (snapshot) => shapes(project.name, snapshot.shapeId),
      lineage: (schema, tableId, { id }) => lineageAt(database, { schemaId: schema.id, tableId, snapshotId: id }),
      formerLineages: (schema, table, tableId) => formerLineages(database, schema.id, table, tableId),
      lineages: (schema, tableId, from, to) =>
        lineagesBetween(database, { schemaId: schema.id, tableId, snapshotId: from }, to),
      async changes(schema, tableId, from, to) {
        await commits.apply(project.name);
        const upkeep = await upkeepBetween(database, schema.id, tableId, from.id, to.id);
        return { ...upkeep, ...(await columnChanges(ledger, project.name, tableId, to.id)) };
      },
      oldest: (tableId) => oldestVersionOf(ledger, project.name, tableId),
      laterNames: (schema, tableId, snapshot) => laterNames(database, schema.id, tableId, snapshot.id),
      successors: (schema, table) => successorNames(database, schema.id, table),
      async versions(schema, table, tableId) {
        await commits.apply(project.name);
        return listVersions(database, schema.id, table, tableId, await storedTables(ledger, project.name));
      },
    },
  };
  return context;
}

/** Opens a context that reflects every commit and governance change acknowledged before the call. */
export async function currentContext(catalog: Catalog, name: string): Promise<ProjectContext> {
  await catalog.commits.apply(name);
  const governance = await catalog.store.current();
  const project = governance.projects.get(name);
  if (!project) throw new LakehouseError("NOT_FOUND", `There is no project "${name}".`);
  return openContext(catalog, governance, project);
}
