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
import { inProject, servePart, signedIn } from "../service/index.ts";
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
  await addSchema(transaction, keys, name, mainSchema, creatorId);
  for (const privilege of ["create_schema", "share"])
    await transaction.query("INSERT INTO catalog.grants VALUES ($1, NULL, '', $2, $3)", [name, privilege, creatorId]);
  return added.created_at;
}

function projectMessage(project: ProjectRules, caller: Principal): MessageInitShape<typeof ProjectSchema> {
  const { name, bucket, createdAt, personalSchemas } = project;
  const createTime = timestampFromDate(new Date(createdAt));
  return { name, bucket: oversees(caller) ? bucket : "", createTime, personalSchemas };
}

function schemaMessage({ governance, shape }: ProjectContext, { name, ownerId }: SchemaRules) {
  return { name, owner: actorById(governance, ownerId)?.name, comment: shape.schemas.get(name)?.comment ?? "" };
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
    return { project: { name, bucket, createTime: timestampFromDate(createdAt) } };
  },
);

export const updateProject = command(
  ({ name, personalSchemas: wanted }: Fields<UpdateProjectRequest>) => ({
    action: "lakehouse.project.update",
    project: name.toLowerCase(),
    target: name.toLowerCase(),
    details: { personalSchemas: wanted },
  }),
  async ({ governance, caller, transaction }, { name, personalSchemas: wanted }) => {
    requireAdministrator(caller);
    const project = findProject(governance, caller, name);
    const personalSchemas = wanted ?? project.personalSchemas;
    await transaction.query("UPDATE catalog.projects SET personal_schemas = $2 WHERE name = $1", [
      project.name,
      personalSchemas,
    ]);
    return { project: projectMessage({ ...project, personalSchemas }, caller) };
  },
);

export const setSchemaOwner = projectCommand(
  ({ schema }: Fields<SetSchemaOwnerRequest>) => ({
    action: "lakehouse.schema.set_owner",
    target: schema.toLowerCase(),
  }),
  async (changing, { schema: name, owner: given }) => {
    const { governance, context, transaction, act } = changing;
    const schema = managedSchema(changing, name, "owner or administrator");
    const owner = findActor(governance, given);
    act.details = { from: actorById(governance, schema.ownerId)?.name ?? "", to: owner.name };
    await transaction.query("UPDATE catalog.schemas SET owner_id = $2 WHERE id = $1", [schema.id, owner.id]);
    return { schema: schemaMessage(context, { ...schema, ownerId: owner.id }) };
  },
);

export const projectApi = servePart(ProjectService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createProject, updateProject, setSchemaOwner }),

  async listProjects(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    const visible = governance.projects.values().filter((project) => seesProject(caller, project));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    return { projects: items.map((project) => projectMessage(project, caller)), nextPageToken };
  },

  async listSchemas(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const visible = context.project.schemas.values().filter((schema) => oversees(caller) || seesSchema(caller, schema));
    const { items, nextPageToken } = pageByKey(request, visible, ({ name }) => name);
    return { schemas: items.map((schema) => schemaMessage(context, schema)), nextPageToken };
  },
}));
