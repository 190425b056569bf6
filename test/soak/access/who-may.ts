/** Who may call each method of the API. */

import { randomUUID } from "node:crypto";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { backUp } from "../../e2e/harness/backups.ts";
import { keepingTheRest } from "../../e2e/harness/erasure.ts";
import { emailOf, project, type Role, type Stage, schema } from "./stage.ts";

/** Sets up what the call needs, and gives a request that works once. `name` is new each time. */
type Request = (stage: Stage, name: string) => object | Promise<object>;

export type Rule = [
  /** Everyone else is refused. */
  allowed: Role[],
  request: Request,
  /** For a list that differs by caller: who finds this text in the answer. By default the text is `name`. */
  shownTo?: Role[],
  text?: string,
];

const administrator: Role[] = ["administrator"];
const overseers: Role[] = ["auditor", "administrator"];
const owner: Role[] = ["owner"];
const managers: Role[] = ["owner", "administrator"];
const writers: Role[] = ["writer", "owner"];
const readers: Role[] = ["reader", ...writers];
const anyone: Role[] = ["stranger", ...readers, ...overseers];

const bystander = emailOf("bystander");
const orders = { project, schema, table: "orders" };
const inProject = () => ({ project });
const nothing = () => ({});
const readGrant = { ...orders, privilege: Privilege.READ, grantee: bystander };
const blank = { kind: MaskKind.BLANK };

/** A request whose object must be made first. */
const after =
  (make: Request, request: Request): Request =>
  async (stage, name) => {
    await make(stage, name);
    return request(stage, name);
  };

async function newTable({ owner }: Stage, table: string) {
  await owner.query(`CREATE TABLE sales.${table} AS SELECT 1 AS id`);
  return { project, schema, table };
}

/** A copy of a masked column. */
async function newCopy(stage: Stage, name: string) {
  const source = await newTable(stage, `${name}_source`);
  await stage.owner.policies.setPolicy({ ...source, masks: [{ column: "id", ...blank }] });
  await stage.owner.query(`CREATE TABLE sales.${name} AS FROM sales.${source.table}`);
  return { project, schema, table: name, column: "id" };
}

async function newRelease(stage: Stage, name: string) {
  const column = await newCopy(stage, name);
  await stage.owner.releases.createRelease(column);
  return column;
}

async function newHeldTable(stage: Stage, name: string) {
  const source = await newTable(stage, `${name}_source`);
  await stage.owner.policies.setPolicy({ ...source, filter: "id > 0" });
  await stage.owner.query(`CREATE TABLE sales.${name} AS SELECT count(*) AS n FROM sales.${source.table}`);
  return { project };
}

async function newJob({ owner }: Stage) {
  return { project, id: (await owner.arrangements.rewriteTable(orders)).job?.id };
}

async function newLoad({ owner }: Stage, name: string, source = "feed") {
  const text = `word\n${name}\n`;
  const { load } = await owner.loads.uploadDrop({ project, source, fileName: `${name}.csv` }, Buffer.from(text));
  return { project, id: load?.id };
}

async function newShare({ owner }: Stage, share: string) {
  await owner.shares.createShare({ project, name: share });
  await owner.shares.setSharedTable({ ...orders, share });
  await owner.shares.createRecipient({ project, share, label: "partner" });
  return { project, share };
}

async function newView({ owner }: Stage, name: string) {
  const { job } = await owner.materializedViews.createMaterializedView({ project, schema, name, sql: "SELECT 1 AS n" });
  await owner.waitForJob(String(job?.id));
  return { project, schema, name };
}

async function newPublication(stage: Stage, name: string) {
  const table = await newTable(stage, name);
  await stage.owner.waitForJob(String((await stage.owner.delta.publishDelta(table)).job?.id));
  return table;
}

async function newStatement({ owner }: Stage, name: string) {
  return { statementId: (await owner.query(`SELECT id AS ${name} FROM sales.orders`)).statementId };
}

const newRead: Request = async (stage, name) => ({ id: (await newStatement(stage, name)).statementId });

const made =
  <Made extends object>(describe: (stage: Stage, name: string) => Made, make: (stage: Stage, it: Made) => unknown) =>
  async (stage: Stage, name: string) => {
    const it = describe(stage, name);
    await make(stage, it);
    return it;
  };

const named = (_: Stage, name: string) => ({ name });
const tag = (_: Stage, tag: string) => ({ ...orders, tag });
const tagPolicy = (_: Stage, tag: string) => ({ project, tag: `unused_${tag}` });
const savedQuery = (_: Stage, name: string) => ({ id: randomUUID(), name, sql: "SELECT 1" });
const hold = (_: Stage, name: string) => ({ ...orders, name });
const remote = ({ storage }: Stage, name: string) => ({ project, name, storage });
const remoteGrant = () => ({ project, name: "bucket", grantee: bystander });
const source = (_: Stage, name: string) => ({ project, name, source: { schema, table: name } });
const report = (_: Stage, name: string) => ({ project, path: `reports/${name}/2030-01-31/report.txt` });
const sandboxed = (_: Stage, name: string) => ({ project, path: `sandbox/${emailOf("owner")}/${name}.txt` });
const drop = (_: Stage, name: string) => ({ project, source: "feed", fileName: `${name}.json` });
const erasure = async (stage: Stage, name: string) => ({
  project,
  tables: [{ schema, table: (await newTable(stage, name)).table, where: "id = 1" }],
});

const newGroup = made(named, ({ admin }, it) => admin.identity.createGroup(it));
const newTag = made(tag, ({ owner }, it) => owner.policies.setTag(it));
const newTagPolicy = made(tagPolicy, ({ admin }, it) => admin.policies.setTagPolicy({ ...it, mask: blank }));
const newSavedQuery = made(savedQuery, ({ owner }, it) => owner.savedQueries.setSavedQuery(it));
const newSession = async ({ owner }: Stage) => ({ id: (await owner.session()).id });
const newHold = made(hold, ({ owner }, it) => owner.holds.createHold(it));
const newSecret = made(named, ({ admin }, it) => admin.secrets.setSecret({ ...it, values: { token: "x" } }));
const newRemote = made(remote, ({ admin }, it) => admin.mounts.setRemote(it));
const newSource = made(source, ({ owner }, it) => owner.sources.setSource(it));
const newOwnFile = made(sandboxed, ({ owner }, it) => owner.files.putFile(it, Buffer.from("text")));
const newGrant = made(
  () => readGrant,
  ({ owner }, it) => owner.projects.createGrant(it),
);
const membership = after(newGroup, (_, group) => ({ group, principal: bystander }));
const newSchema = async ({ owner }: Stage, name: string) => {
  await owner.query(`CREATE SCHEMA ${name}`);
  return { project, schema: name };
};
const plus =
  (request: Request, more: object): Request =>
  async (stage, name) => ({ ...(await request(stage, name)), ...more });
const listed = (make: Request) => after(make, inProject);

/** Other methods refuse as PERMISSION_DENIED or, for what the caller may not see, as some kind of NOT_FOUND. */
export const ownRefusals: Record<string, string> = {
  // Its bearer is a code from a login in the browser, which no role's token is.
  CreateSignIn: "UNAUTHENTICATED",
  // Whoever may read no table has nothing to ask about.
  DraftQuery: "FAILED_PRECONDITION",
};

export const rules: Record<string, Rule> = {
  ExecuteStatement: [readers, () => ({ sql: "FROM sales.orders" })],
  DownloadResult: [readers, () => ({ sql: "FROM sales.orders" })],
  ListStatements: [anyone, after(newStatement, nothing), owner],
  GetStatement: [owner, newStatement],
  CancelStatement: [managers, newStatement],
  GetProvenance: [owner, newRead],
  Replay: [owner, newRead],
  DraftQuery: [
    readers,
    after(
      ({ model }) => model.script(...Array(20).fill("FROM sales.orders")),
      () => ({ question: "Which orders are there?" }),
    ),
  ],
  SetSavedQuery: [anyone, savedQuery],
  ListSavedQueries: [anyone, after(newSavedQuery, nothing), owner],
  DeleteSavedQuery: [owner, async (stage, name) => ({ id: (await newSavedQuery(stage, name)).id })],
  CreateSession: [anyone, inProject],
  GetSession: [[...owner, ...overseers], newSession],
  ListSessions: [overseers, () => ({ all: true })],
  DeleteSession: [managers, newSession],
  ListTables: [anyone, inProject, readers, '"orders"'],
  ListTableSizes: [[...readers, ...overseers], () => ({ project, schema }), readers, '"orders"'],
  ReopenTables: [managers, () => orders],
  GetLineage: [readers, () => orders],
  ImportFile: [writers, (_, table) => ({ project, schema, table, fileName: "rows.json" })],

  CreateSignIn: [[], () => ({ verifier: randomUUID() })],
  GetCaller: [anyone, nothing],
  CreatePrincipal: [administrator, (_, name) => ({ name: emailOf(name) })],
  ListPrincipals: [overseers, nothing],
  UpdatePrincipal: [administrator, () => ({ name: bystander, defaultSchema: "main" })],
  HandOver: [administrator, () => ({ name: bystander, to: emailOf("owner") })],
  CreateGroup: [administrator, named],
  ListGroups: [overseers, nothing],
  DeleteGroup: [administrator, newGroup],
  AddGroupMember: [administrator, membership],
  RemoveGroupMember: [
    administrator,
    async (stage, name) => {
      const member = await membership(stage, name);
      await stage.admin.identity.addGroupMember(member);
      return member;
    },
  ],
  CreateToken: [administrator, () => ({ principal: bystander })],
  ListTokens: [[...owner, ...overseers], () => ({ principal: emailOf("owner") })],
  RevokeToken: [managers, async ({ owner }) => ({ id: (await owner.identity.createToken()).token?.id })],

  CreateProject: [administrator, named],
  ListProjects: [anyone, after(({ admin }, name) => admin.projects.createProject({ name }), nothing), overseers],
  UpdateProject: [administrator, () => ({ name: project, personalSchemas: false })],
  ListSchemas: [anyone, inProject, [...readers, ...overseers], '"sales"'],
  SetSchemaOwner: [managers, plus(newSchema, { owner: emailOf("owner") })],
  CreateGrant: [managers, () => readGrant],
  RevokeGrant: [managers, newGrant],
  ListGrants: [anyone, listed(newGrant), [...owner, ...overseers], bystander],

  SetPolicy: [owner, plus(newTable, { filter: "id > 0" })],
  GetPolicy: [owner, () => orders],
  DeletePolicy: [
    owner,
    async (stage, name) => {
      const table = await newTable(stage, name);
      await stage.owner.policies.setPolicy({ ...table, filter: "id > 0" });
      return table;
    },
  ],
  SetTag: [owner, tag],
  RemoveTag: [owner, newTag],
  ListTags: [anyone, listed(newTag), [...readers, ...overseers]],
  SetTagPolicy: [administrator, plus(tagPolicy, { mask: blank })],
  DeleteTagPolicy: [administrator, newTagPolicy],
  ListTagPolicies: [administrator, inProject],
  SetDigestSecret: [administrator, () => ({ project, schema })],
  ExplainAccess: [owner, () => ({ ...orders, principal: emailOf("reader") })],
  GetTableSecurity: [owner, () => orders],
  ListDependents: [[...writers, ...overseers], () => ({ kind: "table", name: "sales.orders" })],
  ListReach: [["reader", ...owner, ...overseers], () => ({ project, principal: emailOf("reader") })],

  ListAuditRecords: [overseers, nothing],
  ListTableReaders: [overseers, () => orders],
  ListPolicyHistory: [["auditor"], inProject],
  ReadEvents: [
    anyone,
    () => ({ table: "sales.orders", types: ["lakehouse.table"] }),
    [...readers, ...overseers],
    "orders",
  ],
  FollowEvents: [anyone, nothing],

  GetLimits: [overseers, nothing],
  UpdateLimits: [administrator, () => ({ threads: 0 })],
  SetSecret: [administrator, plus(named, { values: { token: "x" } })],
  ListSecrets: [overseers, nothing],
  DeleteSecret: [administrator, newSecret],
  ReencryptSecrets: [administrator, nothing],

  GetLayout: [anyone, inProject],
  SetLayout: [administrator, () => ({ project, layout: { layers: [{ name: "raw", raw: true }] } })],
  SetChecks: [owner, () => ({ ...orders, checks: [] })],
  ListChecks: [
    anyone,
    listed(async (stage, name) =>
      stage.owner.layouts.setChecks({
        ...(await newTable(stage, name)),
        checks: [{ kind: "unique", columns: ["id"] }],
      }),
    ),
    readers,
  ],
  LintProject: [
    anyone,
    listed(({ owner }, name) => owner.query(`CREATE TABLE sales.${name} ("Odd Name" INT)`)),
    readers,
  ],
  SetSource: [[...writers, ...administrator], source],
  ListSources: [anyone, listed(newSource), [...writers, ...overseers]],
  DeleteSource: [managers, after(newSource, (_, name) => ({ project, name }))],
  UploadDrop: [writers, drop],
  PushRows: [writers, drop],
  ListLoads: [anyone, listed(newLoad), readers],
  GetLoad: [readers, newLoad],
  DownloadOriginal: [writers, newLoad],
  RetryLoad: [writers, after(newLoad, newLoad)],
  RetractLoad: [
    owner,
    async (stage, name) => {
      await stage.admin.layouts.setLayout({ project, layout: { layers: [{ name: "raw", raw: true }] } });
      await stage.owner.query("CREATE SCHEMA IF NOT EXISTS raw");
      for (const [privilege, role] of [
        [Privilege.READ, "reader"],
        [Privilege.WRITE, "writer"],
      ] as const)
        await stage.owner.projects.createGrant({ project, schema: "raw", privilege, grantee: emailOf(role) });
      await stage.owner.sources.setSource({ project, name, source: { schema: "raw", table: name } });
      return newLoad(stage, name, name);
    },
  ],
  PutFile: [writers, report],
  GetFile: [owner, newOwnFile],
  ListFiles: [anyone, listed(newOwnFile), owner],

  ListJobs: [anyone, listed(newJob), [...writers, ...overseers], "sales.orders"],
  GetJob: [[...writers, ...overseers], newJob],
  CancelJob: [managers, newJob],
  Maintain: [[...writers, ...administrator], () => orders],
  CheckIntegrity: [[...writers, ...overseers], inProject],
  GetIntegrity: [anyone, inProject],
  SetRetention: [managers, () => ({ ...orders, days: 30 })],
  ListRetentions: [anyone, inProject, [...readers, ...overseers], '"sales"'],
  CreateRelease: [owner, newCopy],
  DeleteRelease: [owner, newRelease],
  ListReleases: [anyone, listed(newRelease), [...owner, ...overseers]],
  ListHeldTables: [anyone, listed(newHeldTable), [...owner, ...overseers]],
  ListUpgradedTables: [anyone, inProject],
  CreateHold: [managers, hold],
  ReleaseHold: [managers, newHold],
  ListHolds: [anyone, listed(newHold), [...owner, ...overseers]],
  GetArrangement: [readers, () => orders],
  GetFileRanges: [readers, () => ({ ...orders, column: "id" })],
  PartitionTable: [writers, plus(newTable, { keys: [{ column: "id" }] })],
  ClusterTable: [writers, plus(newTable, { columns: ["id"] })],
  RewriteTable: [writers, () => orders],
  DeleteClustering: [writers, () => orders],
  PreviewErasure: [owner, erasure],
  CreateErasure: [owner, plus(erasure, keepingTheRest)],

  CreateMaterializedView: [writers, (_, name) => ({ project, schema, name, sql: "SELECT 1 AS n" })],
  ListMaterializedViews: [anyone, listed(newView), [...readers, ...overseers]],
  GetMaterializedView: [[...readers, ...overseers], newView],
  UpdateMaterializedView: [writers, plus(newView, { sql: "SELECT 2 AS n" })],
  RefreshMaterializedView: [writers, newView],
  DeleteMaterializedView: [[...writers, ...administrator], newView],

  CreateShare: [owner, (_, name) => ({ project, name })],
  ListShares: [anyone, listed(newShare), [...owner, ...overseers]],
  RevokeShare: [managers, newShare],
  DeleteShare: [managers, newShare],
  SetSharedTable: [owner, plus(newShare, orders)],
  ListSharedTables: [[...owner, ...overseers], newShare],
  RemoveSharedTable: [managers, plus(newShare, orders)],
  CreateRecipient: [owner, plus(newShare, { label: "another" })],
  ListRecipients: [[...owner, ...overseers], newShare],
  RotateRecipient: [owner, plus(newShare, { label: "partner" })],
  RevokeRecipient: [managers, plus(newShare, { label: "partner" })],

  PublishDelta: [owner, newTable],
  UnpublishDelta: [managers, newPublication],
  ListPublications: [anyone, listed(newPublication), [...owner, ...overseers]],
  ListDeltaCopies: [anyone, listed(newPublication), [...owner, ...overseers]],
  SetRemote: [administrator, remote],
  ListRemotes: [anyone, inProject, [...owner, ...overseers], '"bucket"'],
  DeleteRemote: [administrator, after(newRemote, (_, name) => ({ project, name }))],
  GrantRemote: [administrator, plus(remoteGrant, { privilege: Privilege.READ })],
  RevokeRemote: [
    administrator,
    made(remoteGrant, ({ admin }, it) => admin.mounts.grantRemote({ ...it, privilege: Privilege.READ })),
  ],
  CrawlRemote: [owner, () => ({ project, name: "bucket" })],
  CreateMount: [owner, (_, name) => ({ project, schema: name, remote: "bucket" })],
  ListMounts: [anyone, inProject, [...owner, ...overseers], '"mounted"'],
  RefreshMount: [owner, () => ({ project, schema: "mounted" })],
  ImportDataset: [
    owner,
    (_, name) => ({ project, schema: "mounted", dataset: "prices", targetSchema: schema, targetTable: name }),
  ],
  PublishIceberg: [owner, (_, name) => ({ ...orders, remote: "ice", namespace: "ours", name })],

  ListBackups: [overseers, nothing],
  CreateRestore: [
    administrator,
    async ({ admin }, name) => ({ ...orders, backup: (await backUp(admin)).name, newSchema: schema, newTable: name }),
  ],
  CreateBackup: [administrator, nothing],
};
