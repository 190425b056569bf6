import type { Queryable } from "@lakehouse/database";
import { type CreateGroupRequest, type DeleteGroupRequest, IdentityService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { actsAs, requireAdministrator, requireOverseer } from "../governance/access.ts";
import { findGroup, findPrincipal } from "../governance/actors.ts";
import { validLabel } from "../governance/names.ts";
import type { Governance, Group } from "../governance/state.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { type Catalog, type Definition, requireVersion, servePart, signedIn, versionOf } from "../service/index.ts";
import { keepingWayIn } from "./ways-in.ts";

const targetOf = (group: string): string => `group:${group.toLowerCase()}`;

function membersOf({ principals }: Governance, { id }: Group): string[] {
  return [...principals.values()].flatMap((each) => (actsAs(each, id) ? each.name : [])).sort();
}

/** The members that single sign-on claims come and go as people sign in, so they are no part of it. */
async function definitionOf(database: Queryable, group: Group): Promise<Definition> {
  const text = "SELECT principal_id FROM catalog.group_members WHERE group_id = $1 AND NOT claimed ORDER BY 1";
  return { name: `the group "${group.name}"`, value: [group.id, await database.query(text, [group.id])] };
}

async function toMessage(catalog: Catalog, database: Queryable, governance: Governance, group: Group) {
  const version = versionOf(catalog, await definitionOf(database, group));
  return { name: group.name, members: membersOf(governance, group), version };
}

export const createGroup = command(
  ({ name }: Fields<CreateGroupRequest>) => ({ action: "lakehouse.group.create", target: targetOf(name) }),
  async ({ catalog, governance, caller, transaction }, request) => {
    requireAdministrator(caller);
    const name = validLabel("group", request.name);
    const [added] = await transaction.query<Group>(
      "INSERT INTO catalog.groups (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id, name",
      [name],
    );
    if (!added) throw new LakehouseError("ALREADY_EXISTS", `There is already a group "${name}".`);
    return { group: await toMessage(catalog, transaction, governance, added) };
  },
);

export const deleteGroup = command(
  ({ name }: Fields<DeleteGroupRequest>) => ({ action: "lakehouse.group.delete", target: targetOf(name) }),
  async (changing, request) => {
    const { catalog, governance, caller, transaction } = changing;
    requireAdministrator(caller);
    const group = findGroup(governance, request.name);
    requireVersion(catalog, request, await definitionOf(transaction, group));
    const owned = governance.projects
      .values()
      .flatMap(({ schemas }) => schemas.values())
      .find(({ ownerId }) => ownerId === group.id);
    if (owned) {
      throw new LakehouseError("FAILED_PRECONDITION", `The group owns the schema "${owned.name}".`, {
        hint: "Give it another owner first.",
      });
    }
    const text =
      "WITH grants AS (DELETE FROM catalog.grants WHERE grantee_id = $1) DELETE FROM catalog.groups WHERE id = $1";
    await keepingWayIn(changing, () => transaction.query(text, [group.id]));
  },
);

function membershipCommand(action: string, sql: string) {
  return command(
    ({ group, principal }: Record<"group" | "principal", string>) => ({
      action,
      target: targetOf(group),
      details: { principal: principal.toLowerCase() },
    }),
    async (changing, { group, principal }) => {
      const { governance, caller, transaction } = changing;
      requireAdministrator(caller);
      const ids = [findGroup(governance, group).id, findPrincipal(governance, principal).id];
      await keepingWayIn(changing, () => transaction.query(sql, ids));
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
    const groups = await Array.fromAsync(items, (group) => toMessage(catalog, catalog.database, governance, group));
    return { groups, nextPageToken };
  },
}));
