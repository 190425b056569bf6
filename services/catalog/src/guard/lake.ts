/** One project as the guard sees it: its rules, and the shape that they are in step with. */

import { type Snapshot, snapshotAtTime, snapshotById } from "@lakehouse/ducklake/ledger";
import { floorOf } from "@lakehouse/ducklake/pins";
import type { Shape } from "@lakehouse/ducklake/shape";
import { storedTables } from "@lakehouse/ducklake/stored-tables";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Column } from "@lakehouse/sql/types";
import { type Clustering, readClustering } from "../arranging/clustering.ts";
import type { Catalog } from "../catalog.ts";
import { openDigestSecret } from "../governance/digest-secrets.ts";
import type { Governance, ProjectRules, SchemaRules } from "../governance/state.ts";
import { laterNames, listVersions, successorNames, type Version } from "../lake/versions.ts";
import type { Parser } from "./parser.ts";

/** Given the same of these, the guard decides a statement the same way. It has no other input, and changes nothing. */
export interface Lake {
  governance: Governance;
  project: ProjectRules;
  shape: Shape;
  parser: Parser;
  digestSecret(schema: SchemaRules): string;
  clustering(table: { schema: SchemaRules; name: string }, columns: Column[]): Promise<Clustering>;
  past: {
    newest(): Promise<Snapshot>;
    byId(id: number): Promise<Snapshot | undefined>;
    atTime(micros: string): Promise<Snapshot | undefined>;
    shape(snapshot: Snapshot): Promise<Shape>;
    floor(tableId: number): Promise<number>;
    laterNames(schema: SchemaRules, tableId: number, snapshot: Snapshot): Promise<string[]>;
    successors(schema: SchemaRules, table: string): Promise<string[]>;
    versions(schema: SchemaRules, table: string, tableId: number | undefined): Promise<Version[]>;
  };
}

export async function openLake(catalog: Catalog, governance: Governance, project: ProjectRules): Promise<Lake> {
  const { database, ledger, shapes, parser, settler, settings } = catalog;
  /** The rules know nothing of a later shape, so the statement must be planned again. */
  const known = (snapshot: Snapshot | undefined): Snapshot | undefined => {
    if (snapshot && snapshot.shapeId > project.shapeId)
      throw new LakehouseError("STALE_PLAN", "A table changed shape meanwhile.");
    return snapshot;
  };
  return {
    governance,
    project,
    shape: await shapes(project.name, project.shapeId),
    parser,
    digestSecret: (schema) => openDigestSecret(settings.LAKEHOUSE_SECRET_KEYS, schema),
    clustering: (table, columns) => readClustering(database, table, columns),
    past: {
      newest: () => catalog.newestSnapshot(project.name),
      byId: (id) => snapshotById(ledger, project.name, id).then(known),
      atTime: (micros) => snapshotAtTime(ledger, project.name, micros).then(known),
      shape: (snapshot) => shapes(project.name, snapshot.shapeId),
      floor: (tableId) => floorOf(ledger, project.name, tableId),
      laterNames: (schema, tableId, snapshot) => laterNames(database, schema.id, tableId, snapshot.id),
      successors: (schema, table) => successorNames(database, schema.id, table),
      async versions(schema, table, tableId) {
        await settler.settle(project.name);
        return listVersions(database, schema.id, table, tableId, await storedTables(ledger, project.name));
      },
    },
  };
}
