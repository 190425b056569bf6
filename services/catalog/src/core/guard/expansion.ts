/**
 * What rewriting one statement has added and learnt so far.
 *
 * Views, policies and listings become CTEs at the head of the statement. There they can't bind to the caller's aliases
 * or CTEs, and they lie outside the caller's expressions, whose text an error or a column's name can show.
 */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { RelationShape, Snapshot, TableShape } from "@lakehouse/ducklake";
import { committedCatalog } from "@lakehouse/plans";
import type { ChangeScanSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, type Json, maxStatementBytes, nullRow, quoteName, type Source } from "@lakehouse/sql";
import type { EffectivePolicy } from "../governance/effective-policy.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import type { Read } from "../lineage/derivation.ts";
import type { Lineage } from "../lineage/lineage.ts";
import type { ProjectContext } from "./context.ts";
import type { ReadDataset } from "./dataset.ts";
import { ownPrefix } from "./inspect.ts";
import type { SystemScan } from "./system-views.ts";
import { UsedColumns } from "./used-columns.ts";

/** Whose SQL is being rewritten, and for whom. */
export interface Scope {
  searchPath: string[];
  /** What the SQL was written in, if not DuckDB's dialect. The guard gets its translation. */
  dialect?: "postgres";
  /** The connection's, for `pg_settings`. */
  settings?: Record<string, string>;
  /** Whose grants apply. */
  reader: Actor;
  /** Whose policies apply. */
  subject: Actor;
  /** The view that this SQL defines, which may read with its owner's rights. `coauthors` made the macros that it calls. */
  view?: { schema: SchemaRules; author: Actor; coauthors?: Actor[]; useOwnerRights(): void };
  /** The snapshot at which an enclosing view, or a replay, is being read. */
  at?: Snapshot;
  /** Only the table's definition is wanted, which is today's in a transaction too. */
  describes?: boolean;
  /** The views and policies that enclose it, outermost first. */
  trail: string[];
  /** It is part of a policy, so the caller must not learn what it reads. */
  inPolicy?: boolean;
  /** Who made the views that enclose it, and their macros, from the nearest policy inwards. */
  authors?: Actor[];
  /** It is a materialized view's query: each refresh runs as the reader, and others may replace the views in it. */
  unattended?: boolean;
  /** The reader has sent the statement, and gets its answer. Only such a statement may read system views. */
  isCallers?: boolean;
  /** Only the result's columns are asked for, perhaps with NULL for each parameter. */
  wantsColumns?: boolean;
}

/** Stands for an owner or an author who is gone. */
export const nobody: Actor = { id: "", name: "", groups: [] };

/**
 * What the new SQL is for. All but `run` replace each table by a row of typed NULLs, so that it binds in
 * an engine that has no lake. A `trial` checks one view or policy, and doesn't check those inside it again. A `trace`
 * marks each table and view for the analysis of lineage, in place of applying its policies.
 */
export type Purpose = "run" | "describe" | "trial" | "trace";

const maxCtes = 1000;

export class Expansion {
  readonly context: ProjectContext;
  readonly purpose: Purpose;
  readonly ctes: string[] = [];
  /** `ctes` without their barriers, each padded to its original's length so that swapping them moves no offset. */
  readonly ctesWithoutBarriers: string[] = [];
  readonly variables: Record<string, Json> = {};
  /** Each time that a lake table is named in the new text, under the name that it has there. */
  readonly scans: { catalog: string; schema: string; table: string; shape: TableShape }[] = [];
  /** The same for mounted datasets. They have no version, so a result that reads one must never be cached. */
  readonly datasets: ReadDataset[] = [];
  /** The same for system views. */
  readonly systemScans: SystemScan[] = [];
  /** The same for change feeds. */
  readonly changeScans: MessageInitShape<typeof ChangeScanSchema>[] = [];
  readonly dependsOn = new Map<string, { schema: string; table: string }>();
  /** As `schema.table`. `behind` has those read by a policy or with a view owner's rights, hidden from the caller. */
  readonly read = new Set<string>();
  readonly behind = new Set<string>();
  /** A policy's look-ups are left out, since their columns are part of its text. */
  readonly columns = new UsedColumns();
  /** What a policy has narrowed, but for what only a policy reads. `named` is false if it lies behind a view. */
  readonly narrowed = new Map<string, { named: boolean; effective: EffectivePolicy }>();
  /** Each table and view that a name has meant, outermost first. */
  readonly named: RelationShape[] = [];
  /** The statement, and the views in it. */
  readonly queries: Source[] = [];
  /** For a `trace`: each use of a table or a view, with its lineage. */
  readonly traced: { read: Read; lineage: Lineage }[] = [];
  readonly pastReads: { tableId: bigint; snapshotId: bigint }[] = [];
  readonly flags = {
    restricted: false,
    withholdValueErrors: false,
    readsHistory: false,
    meetsTemplateTokens: false,
    takesNoShortcut: false,
  };
  /** What shaped the statement's result besides its tables' rows, for its provenance. */
  readonly influences = {
    texts: [] as Source[],
    effectivePolicies: [] as EffectivePolicy[],
    views: [] as string[],
    listing: false,
    lookUp: false,
  };
  /** The statement's rows go into a table. */
  stores = false;
  /** It has a DESCRIBE or a SUMMARIZE, which make rows of columns' names. */
  describes = false;
  /** Set if a change feed has decided the snapshot at which the statement reads its tables. */
  snapshot?: Snapshot;
  /** Where each of the statement's feeds ends unless it names a last version. A write has this, but no `snapshot`. */
  feedsEnd?: Snapshot;
  private size = 0;
  private readonly actorIds: string[] = [];

  constructor(context: ProjectContext, purpose: Purpose = "run") {
    this.context = context;
    this.purpose = purpose;
  }

  get usesNullRows(): boolean {
    return this.purpose !== "run";
  }

  /** Adds a CTE, and gives its name. Each is used once, so the engine inlines it. */
  hoist(query: string, open = query): string {
    const name = quoteName(`${ownPrefix}${this.ctes.length}`);
    this.size += query.length;
    this.ctesWithoutBarriers.push(`${name} AS NOT MATERIALIZED (${open.padEnd(query.length)})`);
    if (this.ctes.push(`${name} AS NOT MATERIALIZED (${query})`) > maxCtes || this.size > 8 * maxStatementBytes) {
      throw new LakehouseError(
        "STATEMENT_TOO_LARGE",
        "With its views and policies, the statement is past the limit of 1,000 expansions.",
      );
    }
    return name;
  }

  /** SQL for a value that stays out of the statement's text. */
  variable(name: string, value: Json, type: string): string {
    this.variables[name] = value;
    return `CAST(getvariable('${name}') AS ${type})`;
  }

  /** Names an actor's variables by order of use, so that readers with the same values get the same SQL. */
  actorPrefix({ id }: Actor): string {
    if (!this.actorIds.includes(id)) this.actorIds.push(id);
    return `actor_${this.actorIds.indexOf(id)}`;
  }

  /** The name by which the engine finds a table. The caller adds the `AT` of a past one. */
  tableName(table: TableShape): string {
    if (this.usesNullRows) return this.hoist(nullRow(table.columns));
    const catalog = this.catalogOf(table);
    this.scans.push({ catalog, schema: foldName(table.schema.name), table: foldName(table.name), shape: table });
    return quoteName(catalog, table.schema.name, table.name);
  }

  /** On a branch's engine, the project's name stands for the branch. */
  catalogOf(table: RelationShape): string {
    const { project, session } = this.context;
    return session?.hasBranch && !session.own.has(table) ? committedCatalog : project.name;
  }

  atClause(snapshot: Snapshot | undefined): string {
    return snapshot && !this.usesNullRows ? ` AT (VERSION => ${snapshot.id})` : "";
  }

  /** A whole query of ours, with the CTEs that it uses. */
  complete(query: string): string {
    return this.ctes.length > 0 ? `WITH ${this.ctes.join(", ")} ${query}` : query;
  }
}
