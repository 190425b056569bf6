/** One project as the guard sees it: its rules, and the shape that they are in step with. */

import type { RelationShape, Shape, Snapshot } from "@lakehouse/ducklake";
import type { Column } from "@lakehouse/sql";
import type { Bearer, Governance, ProjectRules, SchemaRules } from "../governance/state.ts";
import type { TemporarySource } from "../governance/temporary.ts";
import type { Lineage } from "../lineage/lineage.ts";
import type { Clustering } from "../store/clustering.ts";
import type { FormerLineage } from "../store/lineages.ts";
import type { Version } from "../store/versions.ts";
import type { Parser } from "./parser.ts";
import type { Place } from "./resolve.ts";

/** For SHOW CREATE. `create` takes the place of CREATE TABLE, and each of `clauses` follows ALTER and the object's name. */
export interface FeatureDefinition {
  create?: string;
  clauses: string[];
}

/** Snapshots that matter to a table's change feed up to some version. */
export interface TableChanges {
  created: number;
  /** The last that changed its columns, or else the one that made it. */
  lastChange: number;
  /** These are from the feed's range only. 0 if there was no revert. */
  lastRevert: number;
  compactions: number[];
}

/** Given the same of these, the guard decides a statement the same way. It has no other input, and changes nothing. */
export interface ProjectContext {
  governance: Governance;
  project: ProjectRules;
  shape: Shape;
  /** Set if the rules and the shape are a session's, or a transaction has taken its snapshot. */
  session?: {
    /** Without the session's changes. */
    committed: ProjectContext;
    snapshot: Snapshot | undefined;
    /** The statement runs on an engine that has the session's branch. */
    hasBranch: boolean;
    /** The tables and views in that branch. */
    own: ReadonlySet<RelationShape>;
    /** For each temporary table, by id. */
    sources: Map<number, TemporarySource[]>;
  };
  /** It is for a listing whose rows are stored, where no lineage follows them. So it names no column that is hidden from anyone. */
  storesListing?: boolean;
  parser: Parser;
  /** Undefined if no system view has the name. */
  systemColumns(view: string): Column[] | undefined;
  digestSecret(schema: SchemaRules): string;
  clustering(table: { schema: SchemaRules; name: string }, columns: Column[]): Promise<Clustering>;
  /** What features have set on a schema, a table or a view, as far as the caller may see it. */
  definitionOf(caller: Bearer, place: Place): Promise<FeatureDefinition>;
  /** What the tables with these ids hold now. */
  sizes(tableIds: number[]): Promise<Map<number, { rows: number; bytes: number }>>;
  past: {
    newest(): Promise<Snapshot>;
    byId(id: number): Promise<Snapshot | undefined>;
    atTime(micros: string): Promise<Snapshot | undefined>;
    shape(snapshot: Snapshot): Promise<Shape>;
    lineage(schema: SchemaRules, tableId: number, snapshot: Snapshot): Promise<Lineage | undefined>;
    formerLineages(schema: SchemaRules, table: string, tableId: number | undefined): Promise<FormerLineage[]>;
    /** Each lineage that a table had from one snapshot to another, in order, with the first of them at which it held. */
    lineages(
      schema: SchemaRules,
      tableId: number,
      from: number,
      to: number,
    ): Promise<{ since: number; lineage: Lineage | null }[]>;
    changes(schema: SchemaRules, tableId: number, from: Snapshot, to: Snapshot): Promise<TableChanges>;
    oldest(tableId: number): Promise<number>;
    laterNames(schema: SchemaRules, tableId: number, snapshot: Snapshot): Promise<string[]>;
    successors(schema: SchemaRules, table: string): Promise<string[]>;
    versions(schema: SchemaRules, table: string, tableId: number | undefined): Promise<Version[]>;
  };
}
