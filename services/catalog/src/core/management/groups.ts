import { type CreateGroupRequest, type DeleteGroupRequest, IdentityService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { actsAs, requireAdministrator, requireOverseer } from "../governance/access.ts";
import { findGroup, findPrincipal } from "../governance/actors.ts";
import { validLabel } from "../governance/names.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { servePart, signedIn } from "../service/index.ts";

const targetOf = (group: string): string => `group:${group.toLowerCase()}`;

export const createGroup = command(
  ({ name }: Fields<CreateGroupRequest>) => ({ action: "lakehouse.group.create", target: targetOf(name) }),
  async ({ caller, transaction }, request) => {
    requireAdministrator(caller);
    const name = validLabel("group", request.name);
    const added = await transaction.query(
      "INSERT INTO catalog.groups (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id",
      [name],
    );
    if (added.length === 0) throw new LakehouseError("ALREADY_EXISTS", `There is already a group "${name}".`);
    return { group: { name } };
  },
);

export const deleteGroup = command(
  ({ name }: Fields<DeleteGroupRequest>) => ({ action: "lakehouse.group.delete", target: targetOf(name) }),
  async ({ governance, caller, transaction }, { name }) => {
    requireAdministrator(caller);
    const { id } = findGroup(governance, name);
    const owned = governance.projects
      .values()
      .flatMap(({ schemas }) => schemas.values())
      .find(({ ownerId }) => ownerId === id);
    if (owned) {
      throw new LakehouseError("FAILED_PRECONDITION", `The group owns the schema "${owned.name}".`, {
        hint: "Give it another owner first.",
      });
    }
    await transaction.query(
      "WITH grants AS (DELETE FROM catalog.grants WHERE grantee_id = $1) DELETE FROM catalog.groups WHERE id = $1",
      [id],
    );
  },
);

function membershipCommand(action: string, sql: string) {
  return command(
    ({ group, principal }: Record<"group" | "principal", string>) => ({
      action,
      target: targetOf(group),
      details: { principal: principal.toLowerCase() },
    }),
    async ({ governance, caller, transaction }, { group, principal }) => {
      requireAdministrator(caller);
      await transaction.query(sql, [findGroup(governance, group).id, findPrincipal(governance, principal).id]);
    },
  );
}

export const addGroupMember = membershipCommand(
  "lakehouse.group.add_member",
  "INSERT INTO catalog.group_members (group_id, principal_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
);

export const removeGroupMember = membershipCommand(
  "lakehouse.group.remove_member",
  "DELETE FROM catalog.group_members WHERE group_id = $1 AND principal_id = $2",
);

export const groupApi = servePart(IdentityService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createGroup, deleteGroup, addGroupMember, removeGroupMember }),

  async listGroups(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    requireOverseer(caller);
    const { items, nextPageToken } = pageByKey(request, governance.groups.values(), ({ name }) => name);
    const membersOf = (id: string): string[] =>
      [...governance.principals.values()].filter((each) => actsAs(each, id)).map(({ name }) => name);
    return { groups: items.map(({ id, name }) => ({ name, members: membersOf(id).sort() })), nextPageToken };
  },
}));
