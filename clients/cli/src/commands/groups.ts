import { listAll } from "@lakehouse/client";
import { GroupSchema } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import type { Command } from "commander";
import { type Context, withLake } from "../context.ts";
import { note, printMessages } from "../output/print.ts";

export function addGroupCommands(program: Command): void {
  const group = program.command("group").description("Manage groups");
  group.command("create <name>").description("Create a group").action(withLake(create));
  group.command("delete <name>").description("Delete a group and its grants").action(withLake(deleteGroup));
  group.command("list").description("List groups and their members").action(withLake(list));
  group
    .command("add <name> <principal>")
    .description("Put a user or a service account in a group")
    .action(withLake(add));
  group.command("remove <name> <principal>").description("Take a member out of a group").action(withLake(remove));
}

async function create({ lake }: Context, name: string): Promise<void> {
  await lake.identity.createGroup({ name });
  note(`Created the group ${name}.`);
}

async function deleteGroup({ lake }: Context, name: string): Promise<void> {
  await lake.identity.deleteGroup({ name });
  note(`Deleted the group ${name}.`);
}

async function list({ lake, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.identity.listGroups({ pageToken }),
    (page) => page.groups,
  );
  await printMessages(format, GroupSchema, all, ["name", "members"]);
}

async function add({ lake }: Context, group: string, principal: string): Promise<void> {
  await lake.identity.addGroupMember({ group, principal });
  note(`Added ${principal} to ${group}.`);
}

async function remove({ lake }: Context, group: string, principal: string): Promise<void> {
  await lake.identity.removeGroupMember({ group, principal });
  note(`Removed ${principal} from ${group}.`);
}
