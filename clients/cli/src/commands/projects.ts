import { listItems } from "@lakehouse/client";
import type { Program } from "../command.ts";
import { CommandError } from "../failure.ts";
import { note, printList } from "../output/print.ts";
import { findNamed, noteRemoved } from "../safety.ts";

export function addProjectCommands(program: Program): void {
  const schema = program.subcommand("schema", "See schemas and change their owners");
  schema.subcommand("list", "List the schemas that you may see").withLake(async ({ lake, project, format }) => {
    await printList(format, lake.projects.listSchemas, { project }, ["name", "owner", "comment"]);
  });
  schema
    .subcommand("set-owner <schema>", "Hand a schema over")
    .argument("<who>", "a user's email, a service account's name, or group:NAME")
    .withLake(async ({ lake, project }, schema, owner) => {
      const before = await findNamed(listItems(lake.projects.listSchemas, { project }), ({ name }) => name, schema);
      const after = await lake.projects.setSchemaOwner({ project, schema, owner, ifVersion: before?.version });
      noteRemoved([before?.owner && `the ownership of ${before.owner}`], [`the ownership of ${after.schema?.owner}`]);
      note(`${owner} now owns ${schema}.`);
    });

  const project = program.subcommand("project", "Manage projects");
  project
    .subcommand("create <name>", "Create a project")
    .option("--bucket <bucket>", "an existing bucket of its own")
    .withLake(async ({ lake }, name, { bucket }) => {
      await lake.projects.createProject({ name, bucket });
      note(`Created the project ${name}. Work in it with --project ${name}.`);
    });
  project
    .subcommand("update <name>", "Change a project")
    .option("--personal-schemas", "give everyone who signs in a schema of their own")
    .option("--no-personal-schemas", "stop giving them; those that exist stay")
    .withLake(async ({ lake }, name, { personalSchemas }) => {
      if (personalSchemas === undefined) throw new CommandError("Give at least one option.");
      await lake.projects.updateProject({ name, personalSchemas });
      note(`Updated the project ${name}.`);
    });
  project.subcommand("list", "List the projects in which you have any access").withLake(async ({ lake, format }) => {
    await printList(format, lake.projects.listProjects, {}, ["name", "bucket", "personalSchemas", "createTime"]);
  });
}
