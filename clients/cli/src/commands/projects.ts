import { listAll } from "@lakehouse/client";
import { ProjectSchema, SchemaSchema } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import type { Command } from "commander";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { note, printMessages } from "../output/print.ts";

export function addProjectCommands(program: Command): void {
  const schema = program.command("schema").description("See schemas and change their owners");
  schema.command("list").description("List the schemas that you may see").action(withLake(listSchemas));
  schema
    .command("set-owner <schema>")
    .description("Hand a schema over")
    .argument("<who>", "a user's email, a service account's name, or group:NAME")
    .action(withLake(setOwner));

  const project = program.command("project").description("Manage projects");
  project
    .command("create <name>")
    .description("Create a project")
    .option("--bucket <bucket>", "an existing bucket of its own")
    .action(withLake(create));
  project
    .command("update <name>")
    .description("Change a project")
    .option("--personal-schemas", "give everyone who signs in a schema of their own")
    .option("--no-personal-schemas", "stop giving them; those that exist stay")
    .action(withLake(update));
  project.command("list").description("List the projects in which you have any access").action(withLake(listProjects));
}

async function listSchemas({ lake, project, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.projects.listSchemas({ project, pageToken }),
    (page) => page.schemas,
  );
  await printMessages(format, SchemaSchema, all, ["name", "owner", "comment"]);
}

async function setOwner({ lake, project }: Context, schema: string, owner: string): Promise<void> {
  await lake.projects.setSchemaOwner({ project, schema, owner });
  note(`${owner} now owns ${schema}.`);
}

async function create({ lake }: Context, name: string, { bucket }: { bucket?: string }): Promise<void> {
  await lake.projects.createProject({ name, bucket });
  note(`Created the project ${name}. Work in it with --project ${name}.`);
}

async function update(
  { lake }: Context,
  name: string,
  { personalSchemas }: { personalSchemas?: boolean },
): Promise<void> {
  if (personalSchemas === undefined) throw new CommandError("Give at least one option.");
  await lake.projects.updateProject({ name, personalSchemas });
  note(`Updated the project ${name}.`);
}

async function listProjects({ lake, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.projects.listProjects({ pageToken }),
    (page) => page.projects,
  );
  await printMessages(format, ProjectSchema, all, ["name", "bucket", "personalSchemas", "createTime"]);
}
