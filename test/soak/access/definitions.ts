/** For each kind of definition: the methods that change it, how to read its version, and how a colleague changes it. */
import { randomUUID } from "node:crypto";
import { listItems } from "@lakehouse/client";
import { CopyChoice, Privilege, RefreshSchedule } from "@lakehouse/proto/v1";
import { emailOf, project, type Stage } from "./stage.ts";

/** The fields by which the requests of `who-may.ts` name their objects. */
export type Named = Record<"project" | "schema" | "table" | "name" | "id" | "tag" | "share" | "label", string>;

export interface Kind {
  methods: string[];
  /** Undefined if there is no such definition. */
  read(stage: Stage, named: Named): Promise<{ version: string } | undefined>;
  change(stage: Stage, named: Named): Promise<unknown>;
}

let count = 1;
const another = () => ++count;
const bystander = emailOf("bystander");
const tableOf = ({ schema, table }: Named) => ({ project, schema, table });

async function find<Item>(items: AsyncIterable<Item>, wanted: Partial<Item>): Promise<Item | undefined> {
  const fields = Object.keys(wanted) as (keyof Item)[];
  return (await Array.fromAsync(items)).find((item) => fields.every((field) => item[field] === wanted[field]));
}

export const kinds: Kind[] = [
  {
    methods: ["UpdatePrincipal"],
    read: ({ admin }, { name }) => find(listItems(admin.identity.listPrincipals, {}), { name }),
    change: ({ admin }, { name }) => admin.identity.updatePrincipal({ name, defaultSchema: `s${another()}` }),
  },
  {
    methods: ["DeleteGroup"],
    read: ({ admin }, { name }) => find(listItems(admin.identity.listGroups, {}), { name }),
    change: ({ admin }, { name }) => admin.identity.addGroupMember({ group: name, principal: bystander }),
  },
  {
    methods: ["UpdateProject"],
    read: ({ admin }, { name }) => find(listItems(admin.projects.listProjects, {}), { name }),
    change: ({ admin }, { name }) => admin.projects.updateProject({ name, personalSchemas: true }),
  },
  {
    methods: ["SetSchemaOwner"],
    read: ({ admin }, { schema }) => find(listItems(admin.projects.listSchemas, { project }), { name: schema }),
    change: ({ admin }, { schema }) => admin.projects.setSchemaOwner({ project, schema, owner: bystander }),
  },
  {
    methods: ["SetPolicy", "DeletePolicy"],
    read: ({ owner }, named) => owner.policies.getPolicy(tableOf(named)),
    change: ({ owner }, named) => owner.policies.setPolicy({ ...tableOf(named), filter: `id > ${another()}` }),
  },
  {
    methods: ["SetTagPolicy", "DeleteTagPolicy"],
    read: ({ admin }, { tag }) => find(listItems(admin.policies.listTagPolicies, { project }), { tag }),
    change: ({ admin }, { tag }) => admin.policies.setTagPolicy({ project, tag, filter: `id > ${another()}` }),
  },
  {
    methods: ["SetSavedQuery", "DeleteSavedQuery"],
    read: ({ owner }, { id }) => find(listItems(owner.savedQueries.listSavedQueries, {}), { id }),
    change: ({ owner }, { id }) => owner.savedQueries.setSavedQuery({ id, name: "mine", sql: `SELECT ${another()}` }),
  },
  {
    methods: ["UpdateLimits"],
    read: async ({ admin }) => (await admin.limits.getLimits()).limits,
    change: ({ admin }) => admin.limits.updateLimits({ timeSeconds: 600 + another() }),
  },
  {
    methods: ["SetSecret", "DeleteSecret"],
    read: ({ admin }, { name }) => find(listItems(admin.secrets.listSecrets, {}), { name }),
    change: ({ admin }, { name }) => admin.secrets.setSecret({ name, values: { token: randomUUID() } }),
  },
  {
    methods: ["SetLayout"],
    read: ({ admin }) => admin.layouts.getLayout({ project }),
    change: ({ admin }) => admin.layouts.setLayout({ project, layout: { environment: `e${another()}` } }),
  },
  {
    methods: ["SetChecks"],
    read: ({ owner }, { table }) => find(listItems(owner.layouts.listChecks, { project }), { table }),
    change: ({ owner }, named) =>
      owner.layouts.setChecks({ ...tableOf(named), checks: [{ kind: "row_count", max: String(another()) }] }),
  },
  {
    methods: ["SetSource", "DeleteSource"],
    read: ({ admin }, { name }) => find(listItems(admin.sources.listSources, { project }), { name }),
    change: ({ owner }, { name }) =>
      owner.sources.setSource({ project, name, source: { schema: "sales", table: name, patterns: [`${another()}*`] } }),
  },
  {
    methods: ["SetRetention"],
    read: async ({ owner }, named) => (await owner.retention.listRetentions(tableOf(named))).retentions[0],
    change: ({ owner }, named) => owner.retention.setRetention({ ...tableOf(named), days: 100 + another() }),
  },
  {
    methods: ["ClusterTable", "DeleteClustering"],
    read: async ({ owner }, named) => (await owner.arrangements.getArrangement(tableOf(named))).clustering,
    change: ({ owner }, named) =>
      owner.arrangements.clusterTable({ ...tableOf(named), columns: ["id"], fileBytes: BigInt(1e6 + another()) }),
  },
  {
    methods: ["UpdateMaterializedView", "DeleteMaterializedView"],
    read: ({ owner }, { name }) =>
      find(listItems(owner.materializedViews.listMaterializedViews, { project }), { name }),
    change: ({ owner }, { schema, name }) =>
      owner.materializedViews.updateMaterializedView({ project, schema, name, refresh: RefreshSchedule.WEEKLY }),
  },
  {
    methods: ["RevokeShare", "DeleteShare"],
    read: ({ admin }, { share }) => find(listItems(admin.shares.listShares, { project }), { name: share }),
    change: ({ owner }, { share }) => owner.shares.createRecipient({ project, share, label: "newcomer" }),
  },
  {
    methods: ["SetSharedTable", "RemoveSharedTable"],
    read: async ({ admin }, { share }) => (await admin.shares.listSharedTables({ project, share })).tables[0],
    change: ({ owner }, named) =>
      owner.shares.setSharedTable({ ...tableOf(named), share: named.share, filter: "id > 0" }),
  },
  {
    methods: ["RotateRecipient", "RevokeRecipient"],
    read: async ({ admin }, { share }) => (await admin.shares.listRecipients({ project, share })).recipients[0],
    change: ({ owner }, { share, label }) => owner.shares.rotateRecipient({ project, share, label }),
  },
  {
    methods: ["PublishDelta", "UnpublishDelta"],
    read: ({ owner }, { table }) => find(listItems(owner.delta.listPublications, { project }), { table }),
    change: ({ owner }, named) => owner.delta.publishDelta({ ...tableOf(named), copy: CopyChoice.WHOLE }),
  },
  {
    methods: ["SetRemote", "DeleteRemote"],
    read: ({ admin }, { name }) => find(listItems(admin.mounts.listRemotes, { project }), { name }),
    change: ({ admin, storage }, { name }) =>
      admin.mounts.setRemote({ project, name, storage: { ...storage, location: `${storage.location}/prices` } }),
  },
  {
    methods: ["GrantRemote", "RevokeRemote"],
    async read({ admin }, { name }) {
      const remote = await find(listItems(admin.mounts.listRemotes, { project }), { name });
      return remote?.grants.find(({ grantee }) => grantee === bystander);
    },
    change: ({ admin }, { name }) =>
      admin.mounts.grantRemote({ project, name, grantee: bystander, privilege: Privilege.WRITE }),
  },
  {
    methods: ["ImportFile"],
    async read({ owner }, { table }) {
      return (await find(listItems(owner.tables.listTables, { project }), { name: table })) && { version: "" };
    },
    change: ({ owner }, { schema, table }) => owner.query(`CREATE TABLE ${schema}.${table} (word VARCHAR)`),
  },
];

/** The changing methods that take no version, by the reason why they need none. */
export const unversioned: Record<string, string[]> = {
  "it refuses what exists": [
    "CreatePrincipal",
    "CreateGroup",
    "CreateProject",
    "CreateShare",
    "CreateRecipient",
    "CreateHold",
    "CreateMount",
    "CreateMaterializedView",
    "CreateRestore",
    "ImportDataset",
    "PublishIceberg",
  ],
  "it adds or removes one fact, which it names in full": [
    "CreateToken",
    "RevokeToken",
    "CreateSignIn",
    "AddGroupMember",
    "RemoveGroupMember",
    "CreateGrant",
    "RevokeGrant",
    "SetTag",
    "RemoveTag",
    "ReleaseHold",
    "CreateRelease",
    "DeleteRelease",
  ],
  "it changes data or a table's shape, as SQL does": [
    "ExecuteStatement",
    "UploadDrop",
    "PushRows",
    "RetryLoad",
    "RetractLoad",
    "PutFile",
    "PartitionTable",
    "RefreshMount",
    "CreateErasure",
  ],
  "it starts or stops work": [
    "CancelStatement",
    "CancelJob",
    "CreateSession",
    "DeleteSession",
    "Maintain",
    "CheckIntegrity",
    "RewriteTable",
    "RefreshMaterializedView",
    "CreateBackup",
    "ReencryptSecrets",
    "ReopenTables",
  ],
  "there is no definition to read first": ["HandOver", "SetDigestSecret"],
};
