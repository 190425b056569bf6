/** What a feature adds to the core. Each folder of `features/` exports one of these, and `features.ts` lists them. */

import type { Queryable, QueryGauge } from "@lakehouse/database";
import type { Report, SqlWork } from "@lakehouse/proto/internal";
import type { OwnedObject } from "@lakehouse/proto/v1";
import type { Settings } from "@lakehouse/runtime";
import type { z } from "zod";
import type { TableFollower } from "../commits/effects.ts";
import type { Sink } from "../events/sinks.ts";
import type { Actor, CachedState, Governance } from "../governance/state.ts";
import type { FeatureDefinition, ProjectContext } from "../guard/context.ts";
import type { Occupied, Place } from "../guard/resolve.ts";
import type { ActionHandlers } from "./actions.ts";
import type { Api } from "./api.ts";
import type { Catalog } from "./catalog.ts";
import type { ProjectCaller } from "./requests.ts";
import type { SystemView } from "./system-view.ts";
import type { WorkKind, WorkKinds } from "./work.ts";

export interface Feature {
  /** Its own. Read them with `settingsOf`. */
  settings?: z.ZodRawShape;
  /** Its gRPC services, or methods of one, each with the services that may call it. */
  serves?: Api[];
  /** The kinds of work that it plans. */
  plans?: WorkKinds;
  /** Plans the SQL that names another engine than DuckDB, by that name. */
  engines?: Record<string, WorkKind<SqlWork>>;
  /** Its commands that SQL can give. */
  actions?: ActionHandlers;
  /** Its records, as views in `information_schema`. */
  views?: SystemView[];
  /** Every replica repeats these. */
  tasks?: PeriodicTask[];
  gauges?: QueryGauge[];
  cached?: CachedState[];
  /** Its columns that LAKEHOUSE_SECRET_KEYS encrypts. */
  encrypted?: EncryptedColumn[];
  /** Gives where else the event log goes, if anywhere. */
  openSink?(catalog: Catalog): Promise<Sink | undefined>;
  /** A table was renamed or dropped, or one of its columns was. */
  followTable?: TableFollower;
  /** What it has set on a schema, a table or a view. */
  definitionOf?(catalog: Catalog, asking: ProjectCaller, place: Place): Promise<FeatureDefinition | undefined>;
  /** A principal leaves. It changes nothing until its answer is applied. */
  handOver?(handOver: HandOver): Promise<HandOverPart>;
  /** A policy or a tag is being set. Gives the writers whose work would then be refused. */
  stoppedBy?(narrowing: Narrowing): Promise<StoppedWriter[]>;
  /** Whether people who have signed in through it can do so again, and so need no token. */
  signsIn?(catalog: Catalog): boolean;
  /** Drivers have reported how statements ended. */
  onOutcomes?(database: Queryable, reports: Report[]): Promise<void>;
}

export interface PeriodicTask {
  /** As it fits after "can't", in the log. */
  what: string;
  pauseMs: number;
  firstPauseMs?: number;
  run(catalog: Catalog): Promise<unknown>;
}

export interface EncryptedColumn {
  table: string;
  key: string;
  column: string;
  /** SQL for what an error calls a row, unless that is its `name`. */
  name?: string;
}

/** Its context has the rules from before the change. */
export interface Narrowing extends ProjectCaller {
  database: Queryable;
  /** The tables and views that the change may bear on. */
  places: Occupied[];
  /** Whether the actor got it whole, and no longer will. */
  narrows(actor: Actor, place: Occupied): boolean;
}

export interface StoppedWriter {
  kind: string;
  name: string;
  /** The caller may know of it, whether or not it inherits the rule. */
  visible: boolean;
}

export interface HandOver {
  database: Queryable;
  governance: Governance;
  leaver: Actor;
  heir: Actor;
  /** Every project, as it will be once the leaver's schemas are the heir's. */
  contexts: ProjectContext[];
}

export interface HandOverPart {
  objects: Omit<OwnedObject, "$typeName">[];
  warnings: string[];
  /** For the audit record. Empty lists are left out. */
  details: Record<string, unknown[]>;
  apply(transaction: Queryable): Promise<unknown>;
}

/** `_declared` must be among the feature's `settings`, which were checked at the start. */
export function settingsOf<Shape extends z.ZodRawShape>({ settings }: Catalog, _declared: Shape): Settings<Shape> {
  return settings as unknown as Settings<Shape>;
}
