/** Everything that decides access, as of one value of the governance counter. It is never changed, only replaced. */

import type { Check, Privilege } from "@lakehouse/sql";
import type { Lineage } from "../lineage/lineage.ts";
import type { Layout } from "./layout.ts";
import type { MountRules, RemoteRules } from "./remotes.ts";

export interface Governance {
  version: number;
  /** By id. */
  principals: Map<string, Principal>;
  /** By id. */
  groups: Map<string, Group>;
  projects: Map<string, ProjectRules>;
  /** When the next claimed membership lapses, in milliseconds since 1970. The state holds only until then. */
  lapsesAt: number;
  limits: Limits;
  /** By the id of a principal or a group. */
  actorLimits: Map<string, Limits>;
  /** Those that tables have now, by digest, for the next reading to use again. */
  lineages: Map<string, Lineage>;
}

/** What an administrator has set. What is absent or 0 is left to the services' settings. */
export type Limits = Partial<Record<"memoryBytes" | "spillBytes" | "threads" | "timeSeconds" | "concurrency", number>>;

/** Someone whose grants or policies can apply: a principal, or a group in its role as an owner. */
export interface Actor {
  id: string;
  /** A group's is `group:NAME`. */
  name: string;
  groups: Group[];
}

export interface Principal extends Actor {
  kind: "user" | "service_account";
  /** Each by appointment, or by being in the issuer's group for the role. */
  administrator: boolean;
  auditor: boolean;
  appointed: Roles;
  /** The schema that they may have of their own, once they have signed in. */
  personalSchema: string | null;
  disabled: boolean;
  defaultSchema: string;
  /** A service account may write what policies have narrowed for it. */
  acceptsNarrowed: boolean;
  wireDialect: string;
  createdAt: string;
}

export interface Roles {
  administrator: boolean;
  auditor: boolean;
}

/** A principal, with the token that they are calling with. */
export interface Bearer extends Principal {
  token: { id: string; kind: "api" | "sign_in"; readOnly: boolean; expiresAt: Date };
}

export interface Group {
  id: string;
  name: string;
}

export type { Privilege };

export interface Grant {
  privilege: Privilege;
  granteeId: string;
}

export interface ProjectRules {
  name: string;
  bucket: string;
  createdAt: string;
  personalSchemas: boolean;
  /** The snapshot of the last DDL commit that catalog has applied to these rules. */
  shapeId: number;
  /** After a failover, commits that change no shape can close tables too, so until this time all are applied first. */
  waryUntil: number;
  /** The lineage of its earlier tables is still being worked out, so nothing in it may be read. */
  isUpgrading?: boolean;
  grants: Grant[];
  schemas: Map<string, SchemaRules>;
  /** It also has the dropped schemas whose rules still protect what was built from them. */
  schemasById: Map<number, SchemaRules>;
  tagPolicies: Map<string, TagPolicy>;
  /** What has been released from inherited policies, each as `releaseKey` gives it. */
  released: Set<string>;
  /** The names that materialized views have, each as `targetKey` gives it. */
  materialized?: Set<string>;
  layout: Layout;
  /** By `schema.table`. */
  checks: Map<string, Check[]>;
  remotes: RemoteRules[];
  /** The tables that missed files when they were last checked, by DuckLake's id. */
  damage: Map<number, { missingFiles: number; rowsLost: number }>;
  /** The tables, views and schemas for which a commit could not be applied, by DuckLake's id. */
  closed: Map<number, Closure>;
  /** What features keep here. Read it with `cachedIn`. */
  cached: Map<CachedState, unknown>;
}

/** Rows of a feature's own that are cached with governance. Every change to them must raise the counter. */
export interface CachedState<Row = never, Value = unknown> {
  /** Selects them, each with its `project`. */
  query: string;
  fromRows(rows: Row[]): Value;
}

export function cachedIn<Value>(project: ProjectRules, state: CachedState<never, Value>): Value {
  return project.cached.get(state) as Value;
}

export interface Closure {
  /** The commit that could not be applied. */
  snapshotId: number;
  /** Its present name, as `schema.table` or `schema`. Null once it has been dropped. */
  name: string | null;
  /** The commit was applied, but rules that were meant for it may be missing, as after a failover. It can be reopened. */
  inDoubt: boolean;
}

export interface SchemaRules {
  id: number;
  name: string;
  lakeIds: number[];
  ownerId: string | null;
  /** Former owners who left and had all their objects handed over. The views that they made on it keep working. */
  leaverIds: string[];
  /** Encrypted, in base64. */
  digestSecret: string;
  mount?: MountRules | null;
  /** By a table's name, which need not exist now. What is set on the schema itself is under "". */
  grants: Map<string, Grant[]>;
  tags: Map<string, Tag[]>;
  policies: Map<string, Policy[]>;
  /** Of the tables that are there now, and were built from others. */
  lineages: Map<string, Lineage>;
  isDropped?: boolean;
}

export interface Tag {
  /** In lower case, and empty on a table or a schema. */
  column: string;
  tag: string;
  /** The column was dropped or renamed, so its absence is no fault. */
  dormant: boolean;
}

export interface Mask {
  kind: "blank" | "digest" | "expression";
  expression?: string;
}

export interface ColumnMask extends Mask {
  /** In lower case. */
  column: string;
  dormant?: boolean;
}

export interface Policy {
  filter?: string;
  masks: ColumnMask[];
  exemptGroupIds: string[];
}

export interface TagPolicy {
  filter?: string;
  mask?: Mask;
  exemptGroupIds: string[];
}
