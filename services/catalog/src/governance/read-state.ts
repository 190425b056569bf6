import type { Queryable } from "@lakehouse/database/database";
import { type LoadingRow, loadingPart, loadingRules } from "../loading/rules.ts";
import { type RemoteRules, remotesPart } from "../mounts/rules.ts";
import type {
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
} from "./state.ts";

type Placed = { schemaId: number; table: string };

interface Rows {
  version: number;
  lapsesAt: Date | null;
  limits: Governance["limits"];
  principals: Omit<Principal, "groups" | "appointed">[];
  groups: Group[];
  members: { principalId: string; id: string; name: string }[];
  projects: Pick<ProjectRules, "name" | "bucket" | "createdAt" | "shapeId" | "personalSchemas">[];
  schemas: (Omit<SchemaRules, "grants" | "tags" | "policies"> & { project: string })[];
  grants: (Grant & Placed & { project: string })[];
  tags: (Tag & Placed)[];
  policies: (Placed & { policy: Policy })[];
  tagPolicies: { project: string; tag: string; policy: TagPolicy }[];
  loading: LoadingRow[];
  remotes: (RemoteRules & { project: string })[];
  damage: { project: string; tableId: number; missingFiles: number; rowsLost: number }[];
  closed: (Closure & { project: string; id: number })[];
}

const parts: Record<Exclude<keyof Rows, "version" | "lapsesAt" | "limits">, string> = {
  principals: `id, name, kind, administrator, auditor, disabled, default_schema AS "defaultSchema",
    writes_in_transactions AS "writesInTransactions",
    personal_schema AS "personalSchema", created_at AS "createdAt"    FROM catalog.principals`,
  groups: "id, name FROM catalog.groups",
  members: `DISTINCT principal_id AS "principalId", id, name
    FROM catalog.group_members JOIN catalog.groups ON id = group_id ORDER BY name`,
  projects: `name, coalesce(bucket, '') AS bucket, created_at AS "createdAt", shape_id AS "shapeId",
    personal_schemas AS "personalSchemas" FROM catalog.projects`,
  schemas: `id, project, name, lake_ids AS "lakeIds", owner_id AS "ownerId", leaver_ids AS "leaverIds",
    encode(digest_secret, 'base64') AS "digestSecret", mount
    FROM catalog.schemas`,
  grants: `project, schema_id AS "schemaId", table_name AS table, privilege, grantee_id AS "granteeId" FROM catalog.grants`,
  tags: `schema_id AS "schemaId", table_name AS table, column_name AS column, tag, dormant FROM catalog.tags ORDER BY tag`,
  policies: `schema_id AS "schemaId", table_name AS table, policy FROM catalog.policies ORDER BY id`,
  tagPolicies: "project, tag, policy FROM catalog.tag_policies",
  loading: loadingPart,
  remotes: remotesPart,
  damage: `project, table_id AS "tableId", missing_files AS "missingFiles", rows_lost AS "rowsLost" FROM catalog.damaged_tables`,
  closed: `project, lake_id AS id, snapshot_id AS "snapshotId", name FROM catalog.closed_tables`,
};

// One statement, so that all of it is from one moment.
const everything = `SELECT version, (TABLE catalog.limits), (SELECT min(lapses_at) FROM catalog.group_members) AS "lapsesAt", ${Object.entries(
  parts,
)
  .map(([name, query]) => `(SELECT coalesce(json_agg(part), '[]') FROM (SELECT ${query}) part) AS "${name}"`)
  .join(", ")} FROM catalog.governance_counter`;

/** The groups whose members have each role. */
export type RoleGroups = Record<keyof Roles, string | undefined>;

export async function readGovernance(database: Queryable, roleGroups: RoleGroups): Promise<Governance> {
  const [rows] = await database.query<Rows>(everything, []);
  if (!rows) throw new Error("The governance counter is missing.");
  const groupsOf = Map.groupBy(rows.members, (member) => member.principalId);
  const [grantsIn, tagsIn, policiesIn] = [bySchema(rows.grants), bySchema(rows.tags), bySchema(rows.policies)];
  const schemaRules = (schema: Rows["schemas"][number]): SchemaRules => ({
    ...schema,
    grants: grantsIn(schema.id),
    tags: tagsIn(schema.id),
    policies: new Map(
      [...policiesIn(schema.id)].map(([table, entries]) => [table, entries.map(({ policy }) => policy)]),
    ),
  });
  const projectRules = (project: Rows["projects"][number]): ProjectRules => {
    const own = <Row extends { project: string }>(all: Row[]): Row[] =>
      all.filter((row) => row.project === project.name);
    return {
      ...project,
      grants: own(rows.grants).filter(({ schemaId }) => schemaId === null),
      schemas: new Map(own(rows.schemas).map((schema) => [schema.name, schemaRules(schema)])),
      tagPolicies: new Map(own(rows.tagPolicies).map(({ tag, policy }) => [tag, policy])),
      remotes: own(rows.remotes),
      loading: loadingRules(own(rows.loading)[0]),
      damage: new Map(own(rows.damage).map((row) => [row.tableId, row])),
      closed: new Map(own(rows.closed).map((row) => [row.id, row])),
    };
  };
  const principal = ({ administrator, auditor, ...row }: Rows["principals"][number]): Principal => {
    const [appointed, groups] = [{ administrator, auditor }, groupsOf.get(row.id) ?? []];
    const has = (role: keyof Roles): boolean => appointed[role] || groups.some(({ name }) => name === roleGroups[role]);
    return { ...row, groups, appointed, administrator: has("administrator"), auditor: has("auditor") };
  };
  return {
    version: rows.version,
    limits: rows.limits,
    lapsesAt: rows.lapsesAt?.getTime() ?? Number.POSITIVE_INFINITY,
    principals: new Map(rows.principals.map((row) => [row.id, principal(row)])),
    groups: new Map(rows.groups.map((group) => [group.id, group])),
    projects: new Map(rows.projects.map((project) => [project.name, projectRules(project)])),
  };
}

function bySchema<Row extends Placed>(rows: Row[]): (schemaId: number) => Map<string, Row[]> {
  const groups = Map.groupBy(rows, (row) => row.schemaId);
  return (schemaId) => Map.groupBy(groups.get(schemaId) ?? [], (row) => row.table);
}
