import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import { mainSchema } from "@lakehouse/ducklake";
import {
  type CreateProjectRequest,
  type ProjectSchema,
  ProjectService,
  type SetSchemaOwnerRequest,
  type UpdateProjectRequest,
} from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import type { Keyring } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { addSchema } from "../commits/effects.ts";
import { findProject, oversees, requireAdministrator, seesProject, seesSchema } from "../governance/access.ts";
import { actorById, findActor } from "../governance/actors.ts";
import { validName } from "../governance/names.ts";
import type { Principal, ProjectRules, SchemaRules } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import { command, commandHandlers, type Fields, projectCommand } from "../service/commands.ts";
import {
  type Catalog,
  type Definition,
  inProject,
  requireVersion,
  servePart,
  signedIn,
  versionOf,
} from "../service/index.ts";
import { managedSchema } from "./managed.ts";

/** Its creator owns its first schema, and may create more and share. Query sets its DuckLake up on first use. */
export async function addProject(
  transaction: Queryable,
  keys: Keyring,
  project: { name: string; bucket: string },
  creatorId: string,
): Promise<Date> {
  const { name, bucket } = project;
  const [added] = await transaction.query<{ created_at: Date }>(
    "INSERT INTO catalog.projects (name, bucket) VALUES ($1, nullif($2, '')) ON CONFLICT DO NOTHING RETURNING created_at",
    [name, bucket],
  );
  if (!added)
    throw new LakehouseError(
      "ALREADY_EXISTS",
      `There is already a project "${name}"${bucket && ", or one in that bucket"}.`,
    );
  await addSchema(transaction, keys, name, mainSchema, { ownerId: creatorId });
  for (const privilege of ["create_schema", "share"])
    await transaction.query("INSERT INTO catalog.grants VALUES ($1, NULL, '', $2, $3)", [name, privilege, creatorId]);
  return added.created_at;
}

type Described = Pick<ProjectRules, "name" | "bucket" | "createdAt" | "personalSchemas">;

function projectDefinition({ name, personalSchemas }: Described): Definition {
  return { name: `the project "${name}"`, value: { personalSchemas } };
}

function projectMessage(
  catalog: Catalog,
  project: Described,
  caller: Principal,
): MessageInitShape<typeof ProjectSchema> {
  const { name, bucket, createdAt, personalSchemas } = project;
  const createTime = timestampFromDate(new Date(createdAt));
  const version = versionOf(catalog, projectDefinition(project));
  return { name, bucket: oversees(caller) ? bucket : "", createTime, personalSchemas, version };
}

function ownerDefinition({ id, name, ownerId }: SchemaRules): Definition {
  return { name: `the owner of the schema "${name}"`, value: { id, ownerId } };
}

function schemaMessage(catalog: Catalog, { governance, shape }: ProjectContext, schema: SchemaRules) {
  return {
    name: schema.name,
    owner: actorById(governance, schema.ownerId)?.name,
    comment: shape.schemas.get(schema.name)?.comment ?? "",
    version: versionOf(catalog, ownerDefinition(schema)),
  };
}

export const createProject = command(
  ({ name, bucket }: Fields<CreateProjectRequest>) => ({
    action: "lakehouse.project.create",
    target: name,
    details: { bucket },
  }),
  async ({ catalog, caller, transaction, act }, { name: given, bucket }) => {
    requireAdministrator(caller);
    const name = validName("project", given);
    if (bucket && !/^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/.test(bucket))
      throw new LakehouseError("INVALID_NAME", `"${bucket}" is not a bucket's name.`);
    Object.assign(act, { project: name, target: name });
    const keys = catalog.settings.LAKEHOUSE_SECRET_KEYS;
    const createdAt = await addProject(transaction, keys, { name, bucket }, caller.id);
    const project = { name, bucket, createdAt: createdAt.toISOString(), personalSchemas: false };
    return { project: projectMessage(catalog, project, caller) };
  },
);

export const updateProject = command(
  ({ name, personalSchemas: wanted }: Fields<UpdateProjectRequest>) => ({
    action: "lakehouse.project.update",
    project: name.toLowerCase(),
    target: name.toLowerCase(),
    details: { personalSchemas: wanted },
  }),
  async ({ catalog, governance, caller, transaction }, request) => {
    requireAdministrator(caller);
    const project = findProject(governance, caller, request.name);
    requireVersion(catalog, request, projectDefinition(project));
    const personalSchemas = request.personalSchemas ?? project.personalSchemas;
    await transaction.query("UPDATE catalog.projects SET personal_schemas = $2 WHERE name = $1", [
      project.name,
      personalSchemas,
    ]);
    return { project: projectMessage(catalog, { ...project, personalSchemas }, caller) };
  },
);

export const setSchemaOwner = projectCommand(
  ({ schema }: Fields<SetSchemaOwnerRequest>) => ({
    action: "lakehouse.schema.set_owner",
    target: schema.toLowerCase(),
  }),
  async (changing, request) => {
    const { catalog, governance, context, transaction, act } = changing;
    const schema = managedSchema(changing, request.schema, "owner or administrator");
    requireVersion(catalog, request, ownerDefinition(schema));
    const owner = findActor(governance, request.owner);
    act.details = { from: actorById(governance, schema.ownerId)?.name ?? "", to: owner.name };
    await transaction.query("UPDATE catalog.schemas SET owner_id = $2 WHERE id = $1", [schema.id, owner.id]);
    return { schema: schemaMessage(catalog, context, { ...schema, ownerId: owner.id }) };
  },
);

export const projectApi = servePart(ProjectService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createProject, updateProject, setSchemaOwner }),

  async listProjects(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    const visible = governance.projects.values().filter((project) => seesProject(caller, project));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    return { projects: items.map((project) => projectMessage(catalog, project, caller)), nextPageToken };
  },

  async listSchemas(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const visible = context.project.schemas.values().filter((schema) => oversees(caller) || seesSchema(caller, schema));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    return { schemas: items.map((schema) => schemaMessage(catalog, context, schema)), nextPageToken };
  },
}));
