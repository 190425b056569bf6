import type { Program } from "../command.ts";
import { note, printList } from "../output/print.ts";
import { confirm, dependentsOf, yesHelp } from "../safety.ts";

export function addGroupCommands(program: Program): void {
  const group = program.subcommand("group", "Manage groups");
  group.subcommand("create <name>", "Create a group").withLake(async ({ lake }, name) => {
    await lake.identity.createGroup({ name });
    note(`Created the group ${name}.`);
  });
  group
    .subcommand("delete <name>", "Delete a group and its grants")
    .option("--yes", yesHelp)
    .withLake(async (context, name, options) => {
      await confirm(await dependentsOf(context, "group", name), options);
      await context.lake.identity.deleteGroup({ name });
      note(`Deleted the group ${name}.`);
    });
  group.subcommand("list", "List groups and their members").withLake(async ({ lake, format }) => {
    await printList(format, lake.identity.listGroups, {}, ["name", "members"]);
  });
  group
    .subcommand("add <name> <principal>", "Put a user or a service account in a group")
    .withLake(async ({ lake }, group, principal) => {
      await lake.identity.addGroupMember({ group, principal });
      note(`Added ${principal} to ${group}.`);
    });
  group
    .subcommand("remove <name> <principal>", "Take a member out of a group")
    .withLake(async ({ lake }, group, principal) => {
      await lake.identity.removeGroupMember({ group, principal });
      note(`Removed ${principal} from ${group}.`);
    });
}
