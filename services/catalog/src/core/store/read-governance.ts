import type { Queryable } from "@lakehouse/database";
import type { Check } from "@lakehouse/sql";
import { releaseKey } from "../governance/inherited-policies.ts";
import { type Layout, presets } from "../governance/layout.ts";
import { targetKey } from "../governance/names.ts";
import type { RemoteRules } from "../governance/remotes.ts";
import type {
  CachedState,
  Closure,
  Governance,
  Grant,
  Group,
  Policy,
  Principal,
  ProjectRules,
  Roles,
  SchemaRules,
  Tag,
  TagPolicy,
} from "../governance/state.ts";
import { type Lineage, passage } from "../lineage/lineage.ts";

type Placed = { schemaId: number; table: string };

interface Rows {
  version: number;
  lapsesAt: Date | null;
  limits: Governance["limits"];
  actorLimits: { id: string; limits: Governance["limits"] }[];
  cached: { project: string }[][];
  principals: Omit<Principal, "groups" | "appointed">[];
  groups: Group[];
  members: { principalId: string; id: string; name: string }[];
  projects: (Pick<ProjectRules, "name" | "bucket" | "createdAt" | "shapeId" | "waryUntil" | "personalSchemas"> & {
    layout: Layout | null;
  })[];
  schemas: (Omit<SchemaRules, "grants" | "tags" | "policies" | "lineages"> & { project: string })[];
  dropped: (Pick<SchemaRules, "id" | "name" | "ownerId" | "digestSecret"> & {
    project: string;
    policies: { table: string; policy: Policy }[];
    tags: (Tag & { table: string })[];
  })[];
  lineages: (Placed & { digest: string })[];
  newLineages: { digest: string; lineage: Lineage }[];
  releases: (Placed & Record<"project" | "column" | "fingerprint" | "ancestor" | "tag", string>)[];
  materialized: (Placed & { project: string })[];
  grants: (Grant & Placed & { project: string })[];
  tags: (Tag & Placed)[];
  policies: (Placed & { policy: Policy })[];
  tagPolicies: { project: string; tag: string; policy: TagPolicy }[];
  checks: { project: string; name: string; checks: Check[] }[];
  remotes: (RemoteRules & { project: string })[];
  damage: { project: string; tableId: number; missingFiles: number; rowsLost: number }[];
  closed: (Closure & { project: string; id: number })[];
}

const parts: Record<Exclude<keyof Rows, "version" | "lapsesAt" | "limits" | "cached">, string> = {
  principals: `id, name, kind, administrator, auditor, disabled, default_schema AS "defaultSchema",
    accepts_narrowed AS "acceptsNarrowed", wire_dialect AS "wireDialect",
    personal_schema AS "personalSchema", created_at AS "createdAt"    FROM catalog.principals`,
  groups: "id, name FROM catalog.groups",
  actorLimits: "coalesce(principal_id, group_id) AS id, limits FROM catalog.actor_limits",
  members: `DISTINCT principal_id AS "principalId", id, name
    FROM catalog.group_members JOIN catalog.groups ON id = group_id ORDER BY name`,
  projects: `name, coalesce(bucket, '') AS bucket, created_at AS "createdAt", shape_id AS "shapeId",
    extract(epoch FROM wary_until) * 1000 AS "waryUntil", personal_schemas AS "personalSchemas", layout,
    traced_id IS NOT NULL AS "isUpgrading" FROM catalog.projects`,
  schemas: `id, project, name, lake_ids AS "lakeIds", owner_id AS "ownerId", leaver_ids AS "leaverIds",
    encode(digest_secret, 'base64') AS "digestSecret", mount
    FROM catalog.schemas`,
  dropped: `id, project, name, owner_id AS "ownerId", encode(digest_secret, 'base64') AS "digestSecret", policies, tags
    FROM catalog.dropped_schemas`,
  lineages: `schema_id AS "schemaId", table_name AS table, digest FROM catalog.table_lineages WHERE end_snapshot IS NULL`,
  newLineages: `digest, lineage FROM catalog.lineages WHERE digest IN (
    SELECT digest FROM catalog.table_lineages WHERE end_snapshot IS NULL EXCEPT SELECT unnest($1::text[]))`,
  releases: `project, schema_id AS "schemaId", table_name AS table, column_name AS column, fingerprint, ancestor, tag
    FROM catalog.releases`,
  materialized: `project, schema_id AS "schemaId", table_name AS table
    FROM catalog.materialized_views JOIN catalog.schemas ON id = schema_id`,
  grants: `project, schema_id AS "schemaId", table_name AS table, privilege, grantee_id AS "granteeId" FROM catalog.grants`,
  tags: `schema_id AS "schemaId", table_name AS table, column_name AS column, tag, dormant FROM catalog.tags ORDER BY tag`,
  policies: `schema_id AS "schemaId", table_name AS table, policy FROM catalog.policies ORDER BY id`,
  tagPolicies: "project, tag, policy FROM catalog.tag_policies",
  checks:
    "project, name || '.' || table_name AS name, checks FROM catalog.table_checks JOIN catalog.schemas ON id = schema_id",
  remotes: `project, id, name, storage, iceberg, failure, storage_failure AS "storageFailure",
  (SELECT coalesce(json_agg(json_build_object('granteeId', grantee_id, 'privilege', privilege)), '[]')
   FROM catalog.remote_grants WHERE remote_id = id) AS grants FROM catalog.remotes`,
  damage: `project, table_id AS "tableId", missing_files AS "missingFiles", rows_lost AS "rowsLost" FROM catalog.damaged_tables`,
  closed: `project, lake_id AS id, snapshot_id AS "snapshotId", name, in_doubt AS "inDoubt" FROM catalog.closed_tables`,
};

/** One statement, so that all of it is from one moment. */
function selectEverything(cached: CachedState[]): string {
  const asJson = (query: string): string => `(SELECT coalesce(json_agg(part), '[]') FROM (${query}) part)`;
  const own = Object.entries(parts).map(([name, query]) => `${asJson(`SELECT ${query}`)} AS "${name}"`);
  return `SELECT version, (TABLE catalog.limits), (SELECT min(lapses_at) FROM catalog.group_members) AS "lapsesAt",
    ${own.join(", ")}, json_build_array(${cached.map(({ query }) => asJson(query))}) AS cached
    FROM catalog.governance_counter`;
}

/** The groups whose members have each role. */
export type RoleGroups = Record<keyof Roles, string | undefined>;

/** Lineages are large and seldom change, so only those that are not `known` are read. */
export async function readGovernance(
  database: Queryable,
  roleGroups: RoleGroups,
  cached: CachedState[],
  known: Governance["lineages"] = new Map(),
): Promise<Governance> {
  const [rows] = await database.query<Rows>(selectEverything(cached), [[...known.keys()]]);
  if (!rows) throw new Error("The governance counter is missing.");
  const groupsOf = Map.groupBy(rows.members, (member) => member.principalId);
  const grantsIn = bySchema(rows.grants);
  const tagsIn = bySchema(rows.tags);
  const policiesIn = bySchema(rows.policies);
  const added = new Map(rows.newLineages.map(({ digest, lineage }) => [digest, lineage]));
  const lineages = new Map(
    rows.lineages.map(({ digest }) => [digest, (added.get(digest) ?? known.get(digest)) as Lineage]),
  );
  const derived = Map.groupBy(rows.lineages, ({ schemaId }) => schemaId);
  const schemaRules = (schema: Rows["schemas"][number]): SchemaRules => ({
    ...schema,
    grants: grantsIn(schema.id),
    tags: tagsIn(schema.id),
    policies: bare(policiesIn(schema.id)),
    lineages: new Map(derived.get(schema.id)?.map(({ table, digest }) => [table, lineages.get(digest) as Lineage])),
  });
  const projectRules = (project: Rows["projects"][number]): ProjectRules => {
    const own = <Row extends { project: string }>(all: Row[]): Row[] =>
      all.filter((row) => row.project === project.name);
    const schemas = own(rows.schemas).map(schemaRules);
    return {
      ...project,
      grants: own(rows.grants).filter(({ schemaId }) => schemaId === null),
      schemas: new Map(schemas.map((schema) => [schema.name, schema])),
      schemasById: new Map([...schemas, ...own(rows.dropped).map(droppedRules)].map((schema) => [schema.id, schema])),
      released: new Set(own(rows.releases).map(keyOfRelease)),
      materialized: new Set(own(rows.materialized).map(({ schemaId, table }) => targetKey({ id: schemaId }, table))),
      tagPolicies: new Map(own(rows.tagPolicies).map(({ tag, policy }) => [tag, policy])),
      remotes: own(rows.remotes),
      layout: project.layout ?? presets.medallion,
      checks: new Map(own(rows.checks).map(({ name, checks }) => [name, checks])),
      cached: new Map(cached.map((state, index) => [state, state.fromRows(own(rows.cached[index] ?? []) as never[])])),
      damage: new Map(own(rows.damage).map((row) => [row.tableId, row])),
      closed: new Map(own(rows.closed).map((row) => [row.id, row])),
    };
  };
  const principal = ({ administrator, auditor, ...row }: Rows["principals"][number]): Principal => {
    const appointed = { administrator, auditor };
    const groups = groupsOf.get(row.id) ?? [];
    const has = (role: keyof Roles): boolean => appointed[role] || groups.some(({ name }) => name === roleGroups[role]);
    return { ...row, groups, appointed, administrator: has("administrator"), auditor: has("auditor") };
  };
  return {
    version: rows.version,
    limits: rows.limits,
    actorLimits: new Map(rows.actorLimits.map(({ id, limits }) => [id, limits])),
    lineages,
    lapsesAt: rows.lapsesAt?.getTime() ?? Number.POSITIVE_INFINITY,
    principals: new Map(rows.principals.map((row) => [row.id, principal(row)])),
    groups: new Map(rows.groups.map((group) => [group.id, group])),
    projects: new Map(rows.projects.map((project) => [project.name, projectRules(project)])),
  };
}

function bare(policies: Map<string, { policy: Policy }[]>): SchemaRules["policies"] {
  return new Map([...policies].map(([table, entries]) => [table, entries.map(({ policy }) => policy)]));
}

function droppedRules({ policies, tags, ...schema }: Rows["dropped"][number]): SchemaRules {
  return {
    ...schema,
    isDropped: true,
    lakeIds: [],
    leaverIds: [],
    grants: new Map(),
    lineages: new Map(),
    tags: Map.groupBy(tags, ({ table }) => table),
    policies: bare(Map.groupBy(policies, ({ table }) => table)),
  };
}

function keyOfRelease({ schemaId, table, column, fingerprint, ancestor, tag }: Rows["releases"][number]): string {
  return releaseKey(passage(targetKey({ id: schemaId }, table), column, fingerprint), ancestor, tag);
}

function bySchema<Row extends Placed>(rows: Row[]): (schemaId: number) => Map<string, Row[]> {
  const groups = Map.groupBy(rows, (row) => row.schemaId);
  return (schemaId) => Map.groupBy(groups.get(schemaId) ?? [], (row) => row.table);
}
